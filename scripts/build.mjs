// Builds dist/: the plugin's three files and the command line. Two builds of one commit give the same bytes.
// The core is compiled unless pkg/ holds a release build of these very sources, as it does in a release tag.
//   --dev        an unoptimised wasm and readable JavaScript, in seconds
//   --no-cargo   takes the wasm that was last compiled into pkg/
import { existsSync } from "node:fs";
import { at, switches } from "./project.mjs";
import { installPackages } from "./setup.mjs";

const { dev = false, "no-cargo": noCargo } = switches("dev", "no-cargo");
if (!existsSync(at("node_modules", "esbuild"))) installPackages();
// Imported only now, since it imports packages.
const { buildDist } = await import("./build/dist.mjs");
await buildDist({ dev, cargo: !noCargo });
