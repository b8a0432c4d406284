"""Embeds with all-MiniLM-L6-v2: a JSON list of texts on each line of stdin, a JSON list of vectors back.

Needs: pip install onnxruntime 'tokenizers<0.23' numpy huggingface_hub
"""

import json
import sys

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
TRAINED_TOKENS = 256

tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
tokenizer.enable_truncation(TRAINED_TOKENS)
tokenizer.no_padding()
model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))


def embed(text: str) -> list[float]:
    ids = numpy.array([tokenizer.encode(text).ids], dtype=numpy.int64)
    inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
    return model.run(None, inputs)[0][0].mean(axis=0).tolist()


for line in sys.stdin.buffer:
    print(json.dumps([embed(text) for text in json.loads(line)]), flush=True)
