// Copies of the vaults that release 040b3bd stored. tests/fixtures/format-1/README.md says what they hold.
import { cpSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { temporaryVault } from "./cli.mts";

/** A checkout dates each file anew. This puts back that the sources were there before the wiki was written. */
const SOURCES_WRITTEN = new Date("2020-01-01T12:00:00Z");

export function format1Vault(t: TestContext, name: "vault" | "adopted" = "vault") {
  const vault = temporaryVault(t);
  cpSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), vault.root, { recursive: true });
  for (const path of readdirSync(vault.root, { recursive: true, encoding: "utf8" })) {
    if (!path.startsWith("wiki")) utimesSync(join(vault.root, path), SOURCES_WRITTEN, SOURCES_WRITTEN);
  }
  return vault;
}
