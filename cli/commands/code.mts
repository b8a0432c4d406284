import { basename } from "node:path";
import type { Command } from "../command.mts";
import { REVIEW_OPTION } from "../review.mts";
import { MODEL_OPTIONS } from "../settings.mts";
import { located } from "./add.mts";
import { runCompile } from "./compile.mts";

export const code: Command = {
  summary: "Compile a code repository, in the vault or outside it, or what changed in it",
  operands: "FOLDER",
  writes: true,
  options: {
    ...MODEL_OPTIONS,
    name: { value: "NAME", help: "Call it this, and not by its folder's name" },
    upgrade: { help: "Have the model redo what builtin drafted" },
    estimate: { help: "Tell what it would cost, without calling the model" },
    ...REVIEW_OPTION,
  },
  run(context) {
    const path = located(context.operands[0] ?? "");
    let folder = path;
    try {
      // By its path in the vault, a repository is found again on other devices.
      folder = context.pathOf(path);
    } catch {
      // It is outside.
    }
    const name = context.flags.text("name") ?? (folder === "" ? basename(path) : undefined);
    return runCompile(context, { code: [{ folder, name }] });
  },
};
