// Installs Ollama and a small model into .cache/ollama, for the test that compiles through a real server.
//   node scripts/ollama.mjs          installs Ollama and imports SmolLM2-135M as `smollm2-135m`
//   node scripts/ollama.mjs 1.7b     the same with SmolLM2-1.7B, as `smollm2-1.7b`; or with 360m
//   node scripts/ollama.mjs serve    serves what was imported until it is stopped
// CATENA_OLLAMA names another folder.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { at, fail, isEntry } from "./project.mjs";

const home = process.env.CATENA_OLLAMA ?? at(".cache", "ollama");
const ownBinary = join(home, "env", "bin", "ollama");

const MODELS = {
  // It runs beside other tests, and on busy cores several threads mostly wait for each other.
  "135m": { repository: "HuggingFaceTB/SmolLM2-135M-Instruct", options: [], parameters: "PARAMETER num_thread 1\n" },
  "360m": {
    repository: "HuggingFaceTB/SmolLM2-360M-Instruct",
    options: ["--quantize", "q8_0"],
    parameters: "PARAMETER num_thread 1\nPARAMETER temperature 0\n",
  },
  "1.7b": { repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct", options: ["--quantize", "q4_K_M"] },
};
const FILES = [
  "config.json",
  "generation_config.json",
  "special_tokens_map.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "model.safetensors",
];
const MODELFILE = `FROM .
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
`;

const runs = (command) => !spawnSync(command, ["--version"]).error;
const findBinary = () => [ownBinary, "ollama"].find(runs);

/** Whether Ollama is installed and has imported the model, such as `smollm2-135m`. */
export function hasModel(name) {
  return existsSync(join(home, `${name}.imported`)) && findBinary() !== undefined;
}

/** Starts a server of our own on a free loopback port. */
export async function startOllama() {
  const binary = findBinary();
  const host = `127.0.0.1:${await freePort()}`;
  const env = { ...process.env, OLLAMA_HOST: host, OLLAMA_MODELS: join(home, "models"), OLLAMA_NO_CLOUD: "1" };
  const server = spawn(binary, ["serve"], { env, stdio: "ignore" });
  const exited = once(server, "exit");
  const stop = async () => {
    server.kill();
    await exited;
  };
  const url = `http://${host}`;
  for (let tries = 0; tries < 300 && server.exitCode === null; tries++) {
    if ((await fetch(`${url}/api/version`).catch(() => undefined))?.ok) return { url, env, binary, stop };
    await sleep(200);
  }
  await stop();
  throw new Error(`Ollama did not start. Run "${binary} serve" to see why.`);
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

function installOllama() {
  if (findBinary()) return;
  const conda = ["micromamba", "mamba", "conda"].find(runs);
  if (!conda) throw new Error("Install Ollama (ollama.com) or micromamba, then run this again.");
  const options = ["create", "--yes", "--quiet", "--prefix", join(home, "env"), "--channel", "conda-forge"];
  execFileSync(conda, [...options, "ollama=*=cpu*"], { stdio: "inherit" });
}

async function importModel(size) {
  const name = `smollm2-${size}`;
  if (hasModel(name)) return;
  const { repository, options, parameters = "" } = MODELS[size];
  const folder = join(home, "download", name);
  mkdirSync(folder, { recursive: true });
  for (const file of FILES) {
    const url = `${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/${repository}/resolve/main/${file}`;
    execFileSync("curl", ["-fsSL", "--retry", "3", "--output", join(folder, file), url], { stdio: "inherit" });
  }
  writeFileSync(join(folder, "Modelfile"), MODELFILE + parameters);
  const { binary, env, stop } = await startOllama();
  try {
    execFileSync(binary, ["create", name, ...options], { cwd: folder, env, stdio: "pipe", maxBuffer: 1 << 28 });
  } finally {
    await stop();
  }
  rmSync(folder, { recursive: true });
  writeFileSync(join(home, `${name}.imported`), "");
}

if (isEntry(import.meta.url)) {
  const [what = "135m"] = process.argv.slice(2);
  if (what !== "serve" && !Object.hasOwn(MODELS, what)) fail("Give one of: 135m, 360m, 1.7b, serve.", 2);
  mkdirSync(home, { recursive: true });
  installOllama();
  if (what === "serve") {
    const { url, stop } = await startOllama();
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, stop);
    console.log(`Ollama listens at ${url}`);
  } else {
    await importModel(what);
    console.log(`Ollama has smollm2-${what}.`);
  }
}
