// Code that ships inside something else, so that no package list names it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { at } from "../project.mjs";

/** @typedef {import("./licences.mjs").Component} Component */

/** @param {...string} parts */
const read = (...parts) => readFileSync(join(...parts), "utf8");

/** @type {(name: string, licence: string, ...texts: string[]) => Component} */
const component = (name, licence, ...texts) => ({ name, licence, files: Object.fromEntries(texts.entries()) });

/**
 * What rustc links into every wasm. Its compiler builtins waive attribution in compiled code.
 * @type {Component[]}
 */
export const RUST_LIBRARY = [
  component("Rust standard library", "MIT", "Copyright (c) The Rust Project Developers"),
  component("Rust standard library: Unicode data", "Unicode-3.0", "Copyright © 1991-2024 Unicode, Inc."),
  component("Rust standard library: cfg-if, dlmalloc, rustc-demangle", "MIT", "Copyright (c) 2014 Alex Crichton"),
  component("Rust standard library: hashbrown", "MIT", "Copyright (c) 2016 Amanieu d'Antras"),
];

/**
 * By the package that holds it. Each takes that package's folder.
 * @type {Record<string, (folder: string) => Component[]>}
 */
export const VENDORED = {
  "@ai-sdk/provider-utils": (folder) => [
    component(
      "@ai-sdk/provider-utils: secure-json-parse",
      "BSD-3-Clause",
      read(folder, "src/secure-json-parse.ts").split("\n\n")[0].replace(/^\/\//gm, ""),
    ),
    component(
      "@ai-sdk/provider-utils: zod-to-json-schema",
      "ISC",
      read(folder, "src/to-json-schema/zod3-to-json-schema/LICENSE"),
    ),
  ],
  "pdfjs-dist": (folder) => [
    component("pdfjs-dist: PDF.js", "Apache-2.0", /Copyright \d+ Mozilla.*/.exec(read(folder, "build/pdf.mjs"))[0]),
    component(
      "pdfjs-dist: character maps",
      "BSD-3-Clause",
      read(folder, "cmaps/LICENSE").replace(/^%%Copyright:( -+)?/gm, ""),
    ),
    component("pdfjs-dist: core-js", "MIT", "Copyright (c) 2014-2024 Denis Pushkarev"),
    component(
      "pdfjs-dist: OpenJPEG",
      "BSD-2-Clause",
      read(at("scripts/notices/texts/openjpeg.txt")),
      read(at("scripts/notices/texts/pdfjs-openjpeg.txt")),
    ),
  ],
};
