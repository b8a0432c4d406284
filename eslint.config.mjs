// What the community directory scans is held to its rules: package.json, and every .ts and .js file outside tests/ and
// scripts/. Code that never runs in Obsidian is in .mts and .mjs files, which it skips, and gets the general rules.
import js from "@eslint/js";
import obsidianmd from "eslint-plugin-obsidianmd";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const typed = { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } };

export default defineConfig([
  globalIgnores(["dist", "pkg", "target", "demo", ".cache", "screenshots", "examples", "tests/fixtures"]),
  {
    files: ["**/*.{ts,js}", "package.json"],
    ignores: ["{tests,scripts}/**"],
    extends: [obsidianmd.configs.recommendedWithLocalesEn],
  },
  {
    files: ["plugin/**/*.ts"],
    languageOptions: typed,
  },
  {
    files: ["plugin/**/en{,-*}.ts", "plugin/**/en/**/*.ts"],
    rules: {
      // Names, addresses, quoted labels, the rest of a sentence that a link starts, and a prompt's key hints, which
      // Obsidian itself writes in lower case.
      "obsidianmd/ui/sentence-case-locale-module": [
        "warn",
        {
          ignoreRegex: [
            "Catena Wiki",
            "Hacker News",
            "LM Studio",
            "Notion",
            "“[A-Z]",
            "^is stale",
            "X archive",
            "https?://",
            "^to ",
            "^(esc|ctrl)",
            "Open Knowledge",
            "GraphML",
          ],
        },
      ],
    },
  },
  {
    // The one exception, and only a warning to the directory: the command line runs these too, and Node has no `window`.
    files: ["plugin/model/{retry,transport,programs/run}.ts", "plugin/sources/web.ts"],
    rules: { "obsidianmd/prefer-window-timers": "off" },
  },
  {
    files: ["cli/**/*.mts", "site/*.mts"],
    extends: [js.configs.recommended, tseslint.configs.recommendedTypeChecked],
    languageOptions: typed,
  },
  {
    files: ["{tests,bench,scripts}/**/*.{ts,mts,js,mjs}", "*.mjs"],
    extends: [js.configs.recommended, tseslint.configs.recommended],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    // What Obsidian, and so its stand-in, adds to the window.
    files: ["tests/obsidian/**", "tests/plugin/**"],
    languageOptions: {
      globals: Object.fromEntries(["app", "standIn", "createEl", "createDiv"].map((name) => [name, "readonly"])),
    },
  },
]);
