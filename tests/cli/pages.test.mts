// Rebuilding, creating and splitting pages through the built command line. `lint.test.mts` renames and merges.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TEA, UNCITED } from "../support/uncited-wiki.mts";
import { withModel } from "./harness.mts";

test("an adopted page gets citations, a wanted one is written, and a section becomes a page", async (t) => {
  const { vault, model, env } = await withModel(t, UNCITED);
  const pageOf = async (...args) => (await vault.run([...args, "--json"], { env })).json.page;
  await vault.run(["adopt"]);

  assert.equal(await pageOf("rebuild", TEA, ...model), TEA);
  assert.match(vault.read(TEA), /80 degrees\.\[\^c-[^]*“Green tea is steeped at 80 degrees\.”/);

  assert.match(vault.read(await pageOf("create", "Oolong", ...model)), /Oolong comes from Fujian\.\[\^c-/);

  assert.match(vault.read(await pageOf("split", TEA, "Cups", "Teacups")), /Warm them at the/);
  assert.doesNotMatch(vault.read(TEA), /Warm them/);
});
