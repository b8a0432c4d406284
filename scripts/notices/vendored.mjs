// Code that ships inside something else, so that no package list names it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { at } from "../project.mjs";

/** @typedef {import("./licences.mjs").Component} Component */

/** @param {...string} parts */
const read = (...parts) => readFileSync(join(...parts), "utf8");

/** @param {string} name */
const text = (name) => read(at("scripts/notices/texts", `${name}.txt`));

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
  "@hyzyla/pdfium": () =>
    [
      ["PDFium", "BSD-3-Clause", text("pdfium")],
      ["Abseil", "Apache-2.0", "Copyright 2017 The Abseil Authors"],
      ["Anti-Grain Geometry", "LicenseRef-AGG-2.3", "Copyright (C) 2002-2005 Maxim Shemanarev"],
      ["Emscripten", "MIT", "Copyright (c) 2010-2014 Emscripten authors"],
      ["fast_float", "MIT", "Copyright (c) 2021 The fast_float authors"],
      ["FreeType", "FTL", "Copyright © The FreeType Project (www.freetype.org), on whose work this is based in part"],
      ["ICU", "Unicode-3.0", "Copyright © 2016-2023 Unicode, Inc."],
      ["libjpeg", "IJG", "Copyright © the Independent JPEG Group, on whose work this software is based in part"],
      ["libjpeg-turbo", "BSD-3-Clause", text("libjpeg-turbo")],
      ["Little CMS", "MIT", "Copyright (c) 1998-2023 Marti Maria Saguer"],
      ["musl", "MIT", "Copyright © 2005-2020 Rich Felker, et al."],
      ["OpenJPEG", "BSD-2-Clause", text("openjpeg")],
      ["zlib", "Zlib", "Copyright (C) 1995-2024 Jean-loup Gailly and Mark Adler"],
    ].map(([name, licence, terms]) => component(`@hyzyla/pdfium: ${name}`, licence, terms)),
  "jpeg-js": (folder) => [
    component("jpeg-js: encoder", "BSD-3-Clause", read(folder, "lib/encoder.js").split("*/")[0]),
    component("jpeg-js: decoder", "Apache-2.0", "Copyright 2011 notmasteryet"),
  ],
  "pdfjs-dist": (folder) => [
    component("pdfjs-dist: PDF.js", "Apache-2.0", /Copyright \d+ Mozilla.*/.exec(read(folder, "build/pdf.mjs"))[0]),
    component(
      "pdfjs-dist: character maps",
      "BSD-3-Clause",
      read(folder, "cmaps/LICENSE").replace(/^%%Copyright:( -+)?/gm, ""),
    ),
    component("pdfjs-dist: core-js", "MIT", "Copyright (c) 2014-2024 Denis Pushkarev"),
    component("pdfjs-dist: OpenJPEG", "BSD-2-Clause", text("openjpeg"), text("pdfjs-openjpeg")),
  ],
};
