// Keeps the parts of zod that nothing calls out of the bundles.
import { readFile } from "node:fs/promises";
import { ZodFirstPartyTypeKind } from "zod/v3";

/** @type {import("esbuild").Plugin} */
export const slimZod = {
  name: "slim-zod",
  setup(esbuild) {
    // Its translations would add 265 kB. The English messages are imported apart.
    esbuild.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: "export {};" }));

    // The AI SDK takes one enum from the whole of zod 3. Were it to import more, the build would fail.
    esbuild.onResolve({ filter: /^zod\/v3$/ }, ({ path, importer }) =>
      importer.includes("@ai-sdk") ? { path, namespace: "zod-3" } : undefined,
    );
    esbuild.onLoad({ filter: /./, namespace: "zod-3" }, () => ({
      contents: `export const ZodFirstPartyTypeKind = ${JSON.stringify(ZodFirstPartyTypeKind)};`,
    }));

    // `z` is the whole of zod as one object. Imported as a namespace it means the same, and esbuild sees what is used.
    esbuild.onLoad({ filter: /@ai-sdk[\\/][\w-]+[\\/]dist[\\/](internal[\\/])?index\.mjs$/ }, async ({ path }) => {
      const code = await readFile(path, "utf8");
      return {
        contents: code.replace(/^import \{ (?:z as )?(z\d*) \} from "zod\/v4";$/gm, 'import * as $1 from "zod/v4";'),
      };
    });
  },
};
