// The machine under the stand-in: a loopback server that serves its page, its disk and its requests without CORS.
import * as fs from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const APP = fileURLToPath(new URL("app", import.meta.url));
/** A real watcher is not instant either. */
const WATCHER_DELAY = 50;
let script;

export async function startMachine(root, network) {
  const machine = {
    url: "",
    /** What went through `requestUrl`. */
    requests: [],
    /** Called before each write. Throw from it to fail that write, as a full disk would. */
    beforeWrite: undefined,
    /** Gets the paths that changed on disk. */
    onChange: undefined,
    /** Answers a list of calls, each a function's name and its arguments. Both lists are JSON. */
    ask: async (calls: string) => JSON.stringify(await Promise.all(JSON.parse(calls).map(answer))),
    close() {
      watcher.close();
      server.closeAllConnections();
      server.close();
    },
  };
  const functions = {
    ...disk(root, machine),
    probe: (pid) => process.kill(pid, 0),
    request: (url, init) => request(machine, network, url, init),
  };
  const answer = async ([name, ...args]) => {
    try {
      return { value: (await functions[name](...args)) ?? null };
    } catch ({ code, message }) {
      return { error: { code, message } };
    }
  };
  const server = createServer(async (incoming, response) => {
    if (incoming.url.startsWith("/lib/pdfjs/")) {
      const file = join(APP, "../../../node_modules/pdfjs-dist", incoming.url.slice("/lib/pdfjs/".length));
      return fs.readFile(file, (error, bytes) =>
        response.writeHead(error ? 404 : 200, { "content-type": "text/javascript" }).end(bytes),
      );
    }
    if (incoming.url.startsWith("/nothing/")) return response.writeHead(404).end();
    if (incoming.url === "/app.js")
      return response.setHeader("content-type", "text/javascript").end((script ??= buildScript()));
    if (incoming.url !== "/machine") return response.setHeader("content-type", "text/html").end(buildPage());
    const calls = await text(incoming).catch(() => "[]");
    response.setHeader("content-type", "application/octet-stream");
    response.end(await machine.ask(calls));
  });
  const watcher = watch(root, (paths) => machine.onChange?.(paths));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  machine.url = `http://127.0.0.1:${server.address().port}/`;
  return machine;
}

function buildScript() {
  return buildSync({ entryPoints: [join(APP, "main.js")], bundle: true, write: false }).outputFiles[0].text;
}

function buildPage() {
  const theme = ["theme.css", "note.css"].map((name) => fs.readFileSync(join(APP, name), "utf8")).join("");
  return `<!doctype html><html lang="en"><meta charset="utf-8"><style>${theme}</style><body><script src="app.js"></script>`;
}

function disk(root, machine) {
  const at = (path) => {
    if (path.split("/").includes("..")) throw new Error(`${path} is outside the vault.`);
    return join(root, path);
  };
  const stat = (path) => {
    const found = fs.existsSync(at(path)) && fs.statSync(at(path));
    if (!found) return null;
    const [ctime, mtime] = [found.birthtimeMs, found.mtimeMs].map(Math.round);
    return { type: found.isFile() ? "file" : "folder", ctime, mtime, size: found.size };
  };
  return {
    stat,
    scan: () => visible(root, "").map((path) => [path, stat(path)]),
    list(path) {
      const entries = fs.readdirSync(at(path), { withFileTypes: true });
      const paths = (folders) =>
        entries.filter((entry) => entry.isDirectory() === folders).map(({ name }) => inside(path, name));
      return { files: paths(false), folders: paths(true) };
    },
    read: (path) => fs.readFileSync(at(path), "base64"),
    async write(path, base64) {
      await machine.beforeWrite?.(path);
      fs.writeFileSync(at(path), base64, "base64");
    },
    mkdir: (path) => void fs.mkdirSync(at(path), { recursive: true }),
    remove: (path) => fs.unlinkSync(at(path)),
    rename: (from, to) => fs.renameSync(at(from), at(to)),
    trash(path) {
      fs.mkdirSync(dirname(at(`.trash/${path}`)), { recursive: true });
      fs.renameSync(at(path), at(`.trash/${path}`));
    },
  };
}

async function request(machine, network, url, init) {
  if (!network.reaches(url)) throw new Error("net::ERR_CONNECTION_REFUSED");
  machine.requests.push(url);
  const response = await fetch(url, { ...init, redirect: "manual" });
  const body = Buffer.from(await response.arrayBuffer()).toString("base64");
  return { status: response.status, headers: Object.fromEntries(response.headers), body };
}

const inside = (folder, name) => (folder ? `${folder}/${name}` : name);

/** The files and folders under `folder` that the app would show, parents first. */
export function visible(root, folder) {
  return fs.readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = inside(folder, entry.name);
    return entry.name.startsWith(".") ? [] : [path, ...(entry.isDirectory() ? visible(root, path) : [])];
  });
}

/** A watcher for each folder: Node's recursive one misses files on Linux. */
function watch(root, report) {
  const watchers = new Map();
  const changed = new Set();
  let timer;
  const isFolder = (path) => fs.statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory();
  const add = (folder) => {
    watchers.get(folder)?.close();
    const noticed = (_, name) => {
      if (!name || name.startsWith(".")) return;
      changed.add(inside(folder, name));
      timer ??= setTimeout(flush, WATCHER_DELAY);
    };
    watchers.set(
      folder,
      fs.watch(join(root, folder), noticed).on("error", () => {}),
    );
  };
  const flush = () => {
    timer = undefined;
    for (const path of changed) {
      if (!isFolder(path)) continue;
      add(path);
      for (const name of fs.readdirSync(join(root, path))) if (!name.startsWith(".")) changed.add(inside(path, name));
    }
    report([...changed]);
    changed.clear();
  };
  ["", ...visible(root, "").filter(isFolder)].forEach(add);
  return {
    close() {
      clearTimeout(timer);
      for (const watcher of watchers.values()) watcher.close();
    },
  };
}
