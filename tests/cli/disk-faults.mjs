// Loaded into the real CLI with --import, to make its disk fail at a chosen write. FAULT is one of:
//   kill:N    the process gets SIGKILL just before its Nth file lands
//   full:N    from the Nth file on, a write stops halfway with ENOSPC
//   readonly  no file can be created
//   trace:F   each file lands slowly, and is noted in the file F with the writer's pid
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const [, fault, value] = /^(\w+):?(.*)$/.exec(process.env.FAULT);
const real = { ...fs };
const failure = (code) => Object.assign(new Error(code), { code });
let landed = 0;

fs.renameSync = (from, to) => {
  if (fault === "kill" && landed + 1 === Number(value)) process.kill(process.pid, "SIGKILL");
  if (fault === "trace") {
    real.appendFileSync(value, `${process.pid} ${to}\n`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  real.renameSync(from, to);
  landed++;
};
fs.writeFileSync = (file, bytes, options) => {
  if (fault !== "full" || landed + 1 < Number(value)) return real.writeFileSync(file, bytes, options);
  real.writeFileSync(file, bytes.slice(0, bytes.length / 2));
  throw failure("ENOSPC");
};
fs.openSync = (file, flags, mode) => {
  if (fault === "readonly" && /w/.test(flags)) throw failure("EROFS");
  return real.openSync(file, flags, mode);
};
syncBuiltinESMExports();
