// Runs programs side by side, each as soon as those that it needs have passed.
import { spawn } from "node:child_process";
import { root } from "./project.mjs";

/**
 * @typedef {object} Step
 * @property {string} name
 * @property {string[]} command A program and its arguments.
 * @property {string[]} [needs] Names of earlier steps. If one fails, this one does not run.
 * @property {boolean} [isLive] Prints as it goes. The others print when they end, so that no lines interleave.
 * @typedef {{ name: string, outcome: "passed" | "FAILED" | "not run", seconds: number }} StepResult
 */

/**
 * Runs every step that can run, prints how each went, and says whether all passed.
 * @param {Step[]} steps
 */
export async function runSteps(steps) {
  /** @type {Map<string, Promise<StepResult>>} */
  const results = new Map();
  for (const step of steps) {
    const needed = (step.needs ?? []).map((name) => {
      if (!results.has(name)) throw new Error(`"${step.name}" needs "${name}", which is no earlier step.`);
      return results.get(name);
    });
    results.set(step.name, runAfter(step, needed));
  }
  const all = await Promise.all(results.values());
  console.log();
  for (const { name, outcome, seconds } of all) {
    console.log(`${outcome.padEnd(8)}${String(seconds).padStart(4)} s  ${name}`);
  }
  return all.every(({ outcome }) => outcome === "passed");
}

/** @type {(step: Step, needed: Promise<StepResult>[]) => Promise<StepResult>} */
async function runAfter({ name, command: [program, ...args], isLive }, needed) {
  const before = await Promise.all(needed);
  if (before.some(({ outcome }) => outcome !== "passed")) return { name, outcome: "not run", seconds: 0 };

  const started = Date.now();
  const output = isLive ? "inherit" : "pipe";
  const child = spawn(program, args, { cwd: root, stdio: ["ignore", output, output] });
  const printed = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk) => printed.push(chunk));
  child.on("error", (error) => printed.push(Buffer.from(`${program} could not be started: ${error.message}\n`)));
  const status = await new Promise((resolve) => child.on("close", resolve));
  if (printed.length > 0) process.stdout.write(`\n== ${name}\n${Buffer.concat(printed)}`);
  return { name, outcome: status === 0 ? "passed" : "FAILED", seconds: Math.round((Date.now() - started) / 1000) };
}
