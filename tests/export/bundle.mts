// Reads and checks an Open Knowledge Format bundle, with a YAML parser that is not the core's.
import assert from "node:assert/strict";
import { posix } from "node:path";
import { parse } from "yaml";

type Files = Record<string, string>;

export const isReserved = (path: string) => /(^|\/)(index|log)\.md$/.test(path);

export function split(text: string) {
  const [, yaml, body] = /^---\n([^]*?)^---\n([^]*)$/m.exec(text.startsWith("---\n") ? text : "") ?? [];
  return yaml === undefined ? { body: text } : { front: parse(yaml, { uniqueKeys: true }), body };
}

/** Where a link or a path field leads by the rule of version 0.3. */
export function reach(from: string, target: string): string {
  if (/^[a-z][\w+.-]*:/i.test(target)) return target;
  const path = decodeURIComponent(target.split("#")[0]);
  return path === "" ? from : posix.join(path.startsWith("/") ? "." : posix.dirname(from), path);
}

export function linksOf(path: string, text: string): string[] {
  const prose = split(text).body.replace(/^```[^]*?^```/gm, "");
  return [...prose.matchAll(/\]\(([^)\s]+)\)/g)].map(([, target]) => reach(path, target));
}

/** The format's two conditions, and that every concept has a type and is in its folder's index. */
export function assertConformant(files: Files) {
  assert.equal(split(files["index.md"]).front.okf_version, "0.3");
  for (const [path, text] of Object.entries(files).filter(([path]) => path.endsWith(".md"))) {
    const { front, body } = split(text);
    if (!isReserved(path)) {
      assert.ok(typeof front?.type === "string" && front.type !== "", `${path} has no type`);
      const index = posix.join(posix.dirname(path), "index.md");
      assert.ok(linksOf(index, files[index]).includes(path), `${index} lacks ${path}`);
      continue;
    }
    assert.ok(path === "index.md" || front === undefined, `${path} has front matter`);
    if (path.endsWith("index.md")) assert.match(body, /^\s*# .*\n[^]*^[*-] \[/m, path);
    const days = path.endsWith("log.md") ? (body.match(/^## .*/gm) ?? []) : [];
    for (const day of days) assert.match(day, /^## \d{4}-\d\d-\d\d$/);
    assert.deepEqual(days, [...new Set(days)].sort().reverse());
  }
}
