// Finds the third-party code that ships: packages from the bundler's own account, and crates from cargo's.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { downloadedCrates } from "../build-wasm.mjs";
import { bundleCommandLine, bundlePdfDrawing, bundlePlugin, bundleSite } from "../build/bundles.mjs";
import { PDF_JS } from "../build/pdf-tools.mjs";
import { at, output, readJson, root, WASM_TARGET } from "../project.mjs";
import { RUST_LIBRARY, VENDORED } from "./vendored.mjs";

/** @typedef {import("./licences.mjs").Component} Component */

/** @returns {Promise<Record<import("./document.mjs").Product, Component[]>>} */
export async function shippedComponents() {
  const nothing = new Uint8Array();
  const parts = { wasm: nothing, packedSite: nothing, minify: true };
  const [site, plugin, cli] = await Promise.all([bundleSite(), bundlePlugin(parts), bundleCommandLine(parts)]);
  return {
    site: packagesOf(site.inputs),
    plugin: [...packagesOf(plugin.inputs), ...crates(), ...RUST_LIBRARY],
    cli: packagesOf([...cli.inputs, ...(await bundlePdfDrawing()).inputs, `${PDF_JS}/`]),
  };
}

/** @type {(inputs: string[]) => Component[]} */
function packagesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders].flatMap((path) => {
    const folder = resolve(root, path);
    const { name, version, license } = readJson(join(folder, "package.json"));
    const own = { name: `${name} ${version}`, licence: license, files: licenceFiles(folder) };
    return [own, ...(VENDORED[name]?.(folder) ?? [])];
  });
}

/**
 * Macros, build scripts and the tests' crates run on the machine that builds, and are not in the wasm.
 * @returns {Component[]}
 */
function crates() {
  const options = ["--locked", "--target", WASM_TARGET, "--edges", "normal,no-proc-macro", "--prefix", "none"];
  const tree = output("cargo", [
    "tree",
    "--manifest-path",
    at("Cargo.toml"),
    "--package",
    "catena",
    "--color",
    "never",
    ...options,
  ]);
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  return downloadedCrates()
    .filter(({ name, version }) => linked.has(`${name} v${version}`))
    .map(({ name, version, license, repository, manifest_path }) => ({
      name: `${name} ${version}`,
      licence: license,
      unmodifiedSource: repository,
      files: licenceFiles(dirname(manifest_path)),
    }));
}

/** @type {(folder: string) => Record<string, string>} */
function licenceFiles(folder) {
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /licen[cs]e|^copying|^notice/i.test(entry.name))
    .map((entry) => entry.name);
  return Object.fromEntries(names.sort().map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}
