// Answers as cargo or rustc, whichever it is told to be, in a moment. Its wasm is the smallest that holds a text:
// the file src/wasm/lib.rs and the compiler's version, so that it changes when a real one would.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { at, sha256, WASM_TARGET } from "../../scripts/project.mjs";

const [program, command, ...rest] = process.argv.slice(2);
const version = process.env.STAND_IN_RUST ?? "1.0.0";

if (program === "rustc") {
  console.log(command === "-vV" ? `commit-hash: abc\nhost: stand-in\nrelease: ${version}` : "/sysroot");
} else if (command === "metadata") {
  console.log('{ "packages": [] }');
} else if (command === "build") {
  const text = Buffer.from(sha256(readFileSync("src/wasm/lib.rs"), version));
  const customSection = [0, text.length + 2, 1, 0x78, ...text];
  const folder = join("target", WASM_TARGET, rest.at(-1));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "catena.wasm"), Buffer.from([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, ...customSection]));
} else if (command === "run") {
  const [wasm, folder] = rest.slice(rest.indexOf("--") + 1);
  copyFileSync(wasm, join(folder, "catena_bg.wasm"));
  for (const name of ["catena.js", "catena.d.ts"]) copyFileSync(at("pkg", name), join(folder, name));
}
