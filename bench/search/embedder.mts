// A real embedding model for the hybrid figure. Each text is embedded once, and its vector kept under .cache/.
import { spawn, spawnSync, type ChildProcessByStdio } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import type { EmbedRequest } from "../../pkg/catena";
import { ROOT } from "../suite.mts";

const PYTHON = process.env.CATENA_PYTHON ?? "python3";
const CACHE = join(ROOT, ".cache", "all-MiniLM-L6-v2.vectors");

export class Embedder {
  private readonly vectors = new Map<string, Float32Array>();
  private model?: { process: ChildProcessByStdio<Writable, Readable, null>; replies: AsyncIterator<string> };

  /** Nothing where there is neither a cache nor a Python that can run the model. */
  static open(): Embedder | undefined {
    if (existsSync(CACHE) || spawnSync(PYTHON, ["-c", "import onnxruntime, tokenizers"]).status === 0) {
      return new Embedder();
    }
    console.log("Skipped hybrid search: set CATENA_PYTHON to a Python with what bench/search/embed.py needs.");
    return undefined;
  }

  private constructor() {
    mkdirSync(dirname(CACHE), { recursive: true });
    for (const line of existsSync(CACHE) ? readFileSync(CACHE, "utf8").split("\n").slice(0, -1) : []) {
      const [key = "", values = ""] = line.split(" ");
      this.vectors.set(key, new Float32Array(new Uint8Array(Buffer.from(values, "base64")).buffer));
    }
  }

  readonly embed = async ({ texts }: EmbedRequest): Promise<Float32Array[]> => {
    const missing = texts.filter((text) => !this.vectors.has(keyOf(text)));
    const fresh = missing.length > 0 ? await this.run(missing) : [];
    missing.forEach((text, at) => {
      const vector = Float32Array.from(fresh[at] ?? []);
      this.vectors.set(keyOf(text), vector);
      appendFileSync(CACHE, `${keyOf(text)} ${Buffer.from(vector.buffer).toString("base64")}\n`);
    });
    return texts.flatMap((text) => this.vectors.get(keyOf(text)) ?? []);
  };

  close(): void {
    this.model?.process.stdin.end();
  }

  private async run(texts: string[]): Promise<number[][]> {
    if (!this.model) {
      const script = fileURLToPath(new URL("embed.py", import.meta.url));
      const process = spawn(PYTHON, [script], { stdio: ["pipe", "pipe", "inherit"] });
      this.model = { process, replies: createInterface(process.stdout)[Symbol.asyncIterator]() };
    }
    this.model.process.stdin.write(`${JSON.stringify(texts)}\n`);
    const reply = await this.model.replies.next();
    if (reply.done) throw new Error("embed.py ended. Set CATENA_PYTHON to a Python with what it needs.");
    return JSON.parse(reply.value) as number[][];
  }
}

function keyOf(text: string): string {
  return createHash("sha256").update(text).digest("base64");
}
