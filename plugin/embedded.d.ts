// The modules that scripts/build.mjs makes up.

/** The wasm's bytes, for the command line. */
declare module "catena:wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

/** The wasm for the plugin: compressed, then in base64. Only the worker unpacks it. */
declare module "catena:packed-wasm" {
  export default function base64(): string;
}

/** The worker's script, packed likewise. As a string it costs nothing to evaluate while the app starts. */
declare module "catena:packed-worker" {
  export default function base64(): string;
}

/** The texts of each file in strings/languages by its name, and their `keys`: each compressed, then in base64. */
declare module "catena:languages" {
  export default function byLanguage(): Record<string, string>;
}

/** The script of an exported site: compressed, then in base64. */
declare module "catena:packed-site" {
  const base64: string;
  export default base64;
}
