// Text stays text on a terminal and in a suggested command, and a reviewer's answers are read as meant.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { shellWord } from "../../cli/format.mts";
import { decide } from "../../cli/review.mts";
import { harmless } from "../../plugin/core/harmless";

test("control characters are shown instead of obeyed, and other text is left alone", () => {
  assert.equal(harmless("\x1b[2JTea\x07\r\n\x9b\u202e"), "\\u001b[2JTea\\u0007 \\u009b\\u202e");
  assert.equal(harmless("緑茶 👩‍🍳 شاي"), "緑茶 👩‍🍳 شاي");
});

test("a page's name stays one word in a shell", { skip: process.platform === "win32" }, () => {
  for (const name of ["wiki/Tea.md", "wiki/Earl's $(echo grey) `tea` *;.md"]) {
    assert.equal(execFileSync("sh", ["-c", `printf %s ${shellWord(name)}`], { encoding: "utf8" }), name);
  }
});

test("a review's answer becomes a decision, or is asked for again", () => {
  const changes = [{ id: "a" }, { id: "b" }, { id: "c", required: true }];
  assert.deepEqual(decide(" A ", changes), { action: "accept", declined: [] });
  assert.deepEqual(decide("w 2, 1", changes), { action: "accept", declined: ["b", "a"] });
  assert.deepEqual(decide("t leave out the cost", changes), { action: "retry", note: "leave out the cost" });
  assert.deepEqual(decide("reject", changes), { action: "reject" });
  assert.match(decide("w 3", changes), /cannot be left out/);
  assert.match(decide("w 9", changes), /no change 9/);
  for (const unclear of ["", "abort", "a 2", "w", "t"]) assert.equal(typeof decide(unclear, changes), "string");
});
