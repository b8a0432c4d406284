// The commands that change one page. A PAGE is a path or a page's name.
import { CatenaError } from "../../plugin/core/errors";
import type { Command } from "../command.mts";
import { pageOutcome } from "../outcomes.mts";
import { REVIEW_OPTION, wantsReview } from "../review.mts";
import { MODEL_OPTIONS } from "../settings.mts";
import { estimateOutcome } from "./compile.mts";

export const rename: Command = {
  summary: "Rename or move a page, and keep the links to it",
  operands: "PAGE NAME",
  writes: true,
  async run({ call, operands: [page = "", name = ""], dryRun, pathOf }) {
    return pageOutcome(await call("rename_page", { page: pathOf(page), name, dry_run: dryRun }), dryRun);
  },
};

export const merge: Command = {
  summary: "Merge a page into another, with its links, aliases and citations",
  operands: "PAGE INTO",
  writes: true,
  async run({ call, operands: [page = "", into = ""], dryRun, pathOf }) {
    return pageOutcome(await call("merge_pages", { page: pathOf(page), into: pathOf(into), dry_run: dryRun }), dryRun);
  },
};

export const split: Command = {
  summary: "Move a section to a page of its own",
  operands: "PAGE HEADING [NAME]",
  writes: true,
  async run({ call, operands: [page = "", heading = "", name], dryRun, pathOf }) {
    return pageOutcome(await call("split_page", { page: pathOf(page), heading, name, dry_run: dryRun }), dryRun);
  },
};

export const create: Command = {
  summary: "Write a wanted page from the sources that the wiki has",
  operands: "NAME",
  writes: true,
  options: { type: { value: "TYPE", help: "One of the schema's page types" }, ...MODEL_OPTIONS },
  async run({ call, operands: [name = ""], flags, dryRun }) {
    return pageOutcome(await call("create_page", { name, kind: flags.text("type"), dry_run: dryRun }), dryRun);
  },
};

export const rebuild: Command = {
  summary: "Give an adopted page citations from its sources",
  operands: "PAGE",
  writes: true,
  options: MODEL_OPTIONS,
  async run({ call, operands: [page = ""], dryRun, pathOf }) {
    return pageOutcome(await call("rebuild_page", { page: pathOf(page), dry_run: dryRun }), dryRun);
  },
};

export const revise: Command = {
  summary: "Write a page again from its quotes, as you say or to fit the schema",
  operands: "[PAGE] [INSTRUCTION]",
  writes: true,
  options: {
    all: { help: "Revise every page; the only operand is then the instruction" },
    estimate: { help: "Tell what it would cost, without calling the model" },
    ...MODEL_OPTIONS,
    ...REVIEW_OPTION,
  },
  async run({ call, operands, flags, dryRun, pathOf }) {
    const all = flags.has("all");
    if (all ? operands.length > 1 : operands.length === 0) {
      throw new CatenaError("usage", "Name one page, or give --all.");
    }
    const [page, instruction] = all ? [undefined, ...operands] : operands;
    const request = { page: page && pathOf(page), all, instruction, review: wantsReview(flags), dry_run: dryRun };
    if (flags.has("estimate")) return estimateOutcome(await call("estimate_revision", request), "page");
    return pageOutcome(await call("revise", request), dryRun);
  },
};

export const compare: Command = {
  summary: "Make a comparison page that follows its subjects",
  operands: "PAGE PAGE…",
  writes: true,
  options: { name: { value: "NAME", help: "The new page's name" }, ...MODEL_OPTIONS },
  async run({ call, operands, flags, dryRun, pathOf }) {
    const request = { pages: operands.map(pathOf), name: flags.text("name"), dry_run: dryRun };
    return pageOutcome(await call("compare", request), dryRun);
  },
};
