// What the app gets from its machine: the disk, requests without CORS, and processes. The test's server provides them.
let batch = [];

/** Calls a function of ../machine.mts. Calls made together travel together. */
export function machine(name, ...args) {
  if (batch.length === 0) queueMicrotask(flush);
  return new Promise((resolve, reject) => batch.push({ call: [name, ...args], resolve, reject }));
}

async function flush() {
  const calls = batch;
  batch = [];
  const answers = await window.askMachine(JSON.stringify(calls.map(({ call }) => call)));
  JSON.parse(answers).forEach(({ value, error }, index) => {
    if (error) calls[index].reject(Object.assign(new Error(error.message), { code: error.code }));
    else calls[index].resolve(value);
  });
}

// By script, a megabyte holds up the window for longer than anything that the plugin does. Chromium 140 has it built in.
export function toBase64(buffer) {
  const bytes = new Uint8Array(buffer);
  return bytes.toBase64?.() ?? btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text) {
  return (Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))).buffer;
}

/** As in the app, it cannot be aborted, and what it throws for a status lacks the body. */
export async function requestUrl(request) {
  const {
    url,
    method = "GET",
    headers = {},
    contentType,
    body,
    throw: throws = true,
  } = typeof request === "string" ? { url: request } : request;
  const sent = { ...headers, ...(contentType && { "content-type": contentType }) };
  const response = await machine("request", url, { method, headers: sent, body });
  if (throws && response.status >= 400) throw new Error(`Request failed, status ${response.status}`);
  const arrayBuffer = fromBase64(response.body);
  return {
    status: response.status,
    headers: response.headers,
    arrayBuffer,
    get text() {
      return new TextDecoder().decode(arrayBuffer);
    },
    get json() {
      return JSON.parse(this.text);
    },
  };
}

/** Electron's `process`, as far as a plugin may look for another one. */
export function desktopProcess(pid) {
  return {
    pid,
    kill(other, signal) {
      if (signal !== 0) throw new Error("The stand-in sends no signals.");
      const request = new XMLHttpRequest();
      request.open("POST", "/machine", false);
      request.send(JSON.stringify([["probe", other]]));
      const [{ error }] = JSON.parse(request.responseText);
      if (error) throw Object.assign(new Error(error.message), { code: error.code });
      return true;
    },
  };
}

/** The npm build, served where the app keeps its own. */
export async function loadPdfJs() {
  const library = await import(`${location.origin}/lib/pdfjs/legacy/build/pdf.min.mjs`);
  library.GlobalWorkerOptions.workerSrc = "/lib/pdfjs/legacy/build/pdf.worker.min.mjs";
  return library;
}
