// Runs the specs in the real Obsidian, which the service downloads. OBSIDIAN_VERSION names another than the latest.
import { fileURLToPath } from "node:url";

export const config: WebdriverIO.Config = {
  runner: "local",
  framework: "mocha",
  specs: ["./*.spec.mts"],
  maxInstances: 1,
  // The app updates without its Electron shell, so one version of it runs on old and new Chromium.
  capabilities: ["earliest", "latest"].map((installerVersion) => ({
    browserName: "obsidian",
    browserVersion: process.env.OBSIDIAN_VERSION || "latest",
    "wdio:obsidianOptions": { installerVersion, plugins: ["../../dist"] },
  })),
  services: ["obsidian"],
  cacheDir: fileURLToPath(new URL("../../.cache/obsidian", import.meta.url)),
  reporters: ["spec"],
  logLevel: "warn",
  waitforTimeout: 30_000,
  // A spec's steps build on each other, so the first failure is the one to read.
  mochaOpts: { timeout: 120_000, bail: true },
};
