// Two devices edit one page by hand, compile into it, and pull from each other with real git, at random. Each sentence
// has a word of its own, which an edit replaces. In the end the page has every latest word, and no other.
import assert from "node:assert/strict";
import { test } from "node:test";
import { temporaryVault } from "../support/cli.mts";
import { repository } from "../support/git.mts";
import { startModelServer } from "../support/model-server.mts";
import { scriptedModel } from "../support/scripted-model.mts";

const PAGE = "wiki/entities/Bridge.md";
const STEPS = 24;
const WORD = /\bzq\d+x\b/g;
const SENTENCE = /(?:The Bridge|I saw) [^.\n]*\.(?:\[\^[\w-]+\])*/g;
const PULLS = [["--rebase"], ["--no-rebase"], ["--rebase", "--no-rebase"]];

function device(t, name, server) {
  const vault = temporaryVault(t, { ".gitignore": ".obsidian\n" });
  const git = repository(vault.root);
  const body = () => /^---\n.*?\n---\n(.*?)\n\n(?:\[\^|<!-- catena)/s.exec(vault.read(PAGE))[1];
  const trace = (what) => process.env.CATENA_TRACE && console.log(`\n== ${name}: ${what}\n${body()}`);
  let commits = 0;
  const commit = (what) => {
    git("add", "--all");
    git("commit", "--allow-empty", "--message", `${what} (${name} ${++commits})`);
    trace(what);
  };
  return {
    vault,
    git,
    body,
    write(what, change) {
      const tidy = change(body()).replace(/^- *\n|\n- *$|^ +| +$|(?<= ) +/gm, "");
      vault.write(PAGE, vault.read(PAGE).replace(body(), tidy));
      commit(what);
    },
    async compile() {
      const result = await vault.run(["compile", "--model", "compatible:scripted", "--base-url", server]);
      assert.equal(result.exit, 0, result.stderr);
      commit("compile");
    },
    sync(remote, way) {
      git("pull", "--quiet", "--no-edit", way, remote, "main");
      git("push", "--quiet", remote, "main");
      trace(`pull ${way}`);
    },
  };
}

async function walk(t, seed) {
  let state = seed * 7919 + 1;
  const pick = (items) => items[((state = (state * 48_271) % 2_147_483_647) >> 4) % items.length];
  const server = await startModelServer(scriptedModel(["Bridge"]));
  t.after(() => server.close());
  const [laptop, phone] = ["laptop", "phone"].map((name) => device(t, name, server.url("compatible")));
  const remote = temporaryVault(t).root;
  repository(remote)("config", "receive.denyCurrentBranch", "ignore");

  let count = 0;
  const [wanted, allowed, moved, replaced] = [new Set(), new Set(), new Set(), new Map()];
  const word = () => (wanted.add(`zq${++count}x`), `zq${count}x`);
  const remarks = (length) => Array.from({ length }, () => `I saw ${word()} there.`);
  /** One that the other device has not changed, since then both versions would stay. The person changes every copy. */
  const sentence = (on) => {
    const all = on.body().match(SENTENCE) ?? [];
    const isOwn = (text) => (own) =>
      wanted.has(own) && !moved.has(own) && all.every((other) => other === text || !other.includes(own));
    return pick(all.filter((text) => text.match(WORD).every(isOwn(text))));
  };
  const edit = (on, old) => {
    const [before, after] = [old.match(WORD)[0], word()];
    wanted.delete(before);
    replaced.set(after, [before, ...(replaced.get(before) ?? [])]);
    on.write(`edit ${before}`, (body) => body.replaceAll(old, old.replace(before, after)));
  };
  const remove = (on, old) => {
    for (const own of old.match(WORD)) {
      wanted.delete(own);
      // To delete a sentence's new version and leave the old one may be to choose that.
      replaced.get(own)?.forEach((earlier) => on.body().includes(earlier) && allowed.add(earlier));
    }
    on.write(`delete ${old}`, (body) => body.replaceAll(old, ""));
  };
  const add = (on, old) => on.write("add", (body) => body.replace(old, `${old} ${remarks(1)}`));
  const move = (on, old, other = sentence(on)) => {
    if (old === other) return;
    old.match(WORD).forEach((own) => moved.add(own));
    on.write(`move ${old}`, (body) => body.replaceAll(old, "").replace(other, `${other} ${old}`));
  };
  const addSource = (on, _, length = 2) => {
    on.vault.write(`raw/Source ${count}.md`, Array.from({ length }, () => `The Bridge has ${word()}.`).join(" "));
    return on.compile();
  };
  const compile = (on) => on.compile();
  const sync = (on) => on.sync(remote, pick(PULLS[seed % PULLS.length]));

  await addSource(laptop, null, 3);
  await addSource(laptop, null, 4);
  laptop.write("write", (body) => `${body}\n\n## Mine\n\n${remarks(3).join(" ")}\n\n- ${remarks(3).join("\n- ")}`);
  laptop.git("push", "--quiet", remote, "main");
  phone.git("fetch", "--quiet", remote, "main");
  phone.git("reset", "--hard", "FETCH_HEAD");
  for (let step = 0; step < STEPS; step++) {
    const on = pick([laptop, phone]);
    const old = sentence(on);
    if (old) await pick([edit, edit, remove, remove, add, move, addSource, compile, sync, sync, sync])(on, old);
  }
  for (const on of [laptop, phone, laptop]) {
    sync(on);
    await on.compile();
    sync(on);
  }

  const found = laptop.body().match(WORD);
  // Only a real writer makes one of two sentences that overlap.
  const sentences = laptop
    .body()
    .match(SENTENCE)
    .map((text) => text.match(WORD).join());
  const faults = {
    lost: [...wanted].filter((own) => !found.includes(own)),
    back: found.filter((own) => !wanted.has(own) && !allowed.has(own)),
    twice: sentences.filter((own, at) => sentences.indexOf(own) < at),
  };
  assert.deepEqual(faults, { lost: [], back: [], twice: [] });
}

const [first, end] = (process.env.CATENA_SEEDS ?? "0..3").split("..").map(Number);
for (let seed = first; seed < end; seed++) {
  test(`edits, deletions and compiles hold through random pulls, with seed ${seed}`, (t) => walk(t, seed));
}
