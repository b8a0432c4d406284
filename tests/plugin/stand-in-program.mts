// Lends the page a make-believe machine on which only Claude Code is installed. No real program is looked for or run:
// `reply` gets each call, and its text comes back in the lines that the real one writes.

export const PROGRAM_PATH = "/home/someone/.local/bin/claude";

export async function lendProgram(page, reply: (call: { system: string; prompt: string }) => string | Promise<string>) {
  const machine = { started: [], killed: 0 };
  await page.exposeFunction("programStarted", (file, args) => void machine.started.push([file, ...args]));
  await page.exposeFunction("programKilled", () => void machine.killed++);
  await page.exposeFunction("programReply", reply);
  // As text, since the test runner's helpers for named functions do not exist in the page.
  await page.evaluate(`{
    const files = new Map();
    const stream = () => ({ setEncoding() { return this; }, on(name, listener) { this[name] = listener; return this; } });
    const spawn = (file, args) => {
      programStarted(file, args);
      const child = { ...stream(), stdout: stream(), stderr: stream(), stdin: stream() };
      const write = (line) => child.stdout.data(JSON.stringify(line) + "\\n");
      child.kill = () => programKilled().then(() => child.close(null));
      child.stdin.end = async (input) => {
        if (!input) return child.stdout.data("2.1.358 (Claude Code)"), child.close(0);
        write({ type: "system", subtype: "init", tools: [] });
        const system = files.get(args.find((arg) => arg.startsWith("--system-prompt-file=")).split("=")[1]);
        const text = await programReply({ system, prompt: JSON.parse(input).message.content[0].text });
        write({ type: "stream_event", event: { type: "content_block_delta", delta: { text } } });
        write({ type: "result", result: text, usage: { input_tokens: 120, output_tokens: 30 } });
        child.close(0);
      };
      return child;
    };
    const modules = {
      child_process: { spawn },
      "fs/promises": {
        stat: async (path) => ({ isFile: () => path === "${PROGRAM_PATH}" }),
        readdir: async () => [],
        mkdtemp: async (prefix) => prefix + Math.random(),
        mkdir: async () => {},
        rm: async () => {},
        writeFile: async (path, text) => void files.set(path, text),
      },
      os: { homedir: () => "/home/someone", tmpdir: () => "/tmp" },
      path: { delimiter: ":", join: (...parts) => parts.join("/"), isAbsolute: (path) => path.startsWith("/"), dirname: (path) => path.replace(/.[^/]*$/, "") },
      process: { env: { PATH: "/usr/bin" }, platform: "linux" },
    };
    window.require = (name) => modules[name];
    undefined;
  }`);
  return machine;
}
