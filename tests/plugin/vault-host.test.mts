// What the window does with the vault's files on the core's behalf.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openObsidian, skip } from "../obsidian/index.mts";

const WINDOWS_NOTE = "\uFEFF# Té\r\n\r\nSteep it.\r\n";

/** The host's methods, with text in place of bytes. */
function hostOf({ page }) {
  const call = (name, ...args) =>
    page.evaluate(
      async ([method, values]) => {
        const decoded = values.map((value) => (value?.bytes ? new Uint8Array(value.bytes) : (value ?? undefined)));
        const result = await standIn.plugin.catena.core.services[method](...decoded);
        return method === "read" ? result.map((bytes) => bytes && [...bytes]) : result;
      },
      [name, args],
    );
  const bytes = (text) => (text === null ? null : { bytes: [...Buffer.from(text)] });
  return {
    call,
    read: (path) => call("read", [path]).then(([found]) => found && Buffer.from(found).toString()),
    write: (path, expected, text) => call("write", path, bytes(expected), bytes(text)),
    stat: async (path) => (await call("list")).find((file) => file.path === path),
  };
}

test("the vault host", { skip }, async (t) => {
  const obsidian = await openObsidian(t, {
    files: { "Closed.md": WINDOWS_NOTE, "Open.md": WINDOWS_NOTE, "Typed.md": "One.\nTwo.\nThree.\n" },
  });
  const host = hostOf(obsidian);

  await t.test("writes only over what the core expects, and keeps every byte", async () => {
    assert.equal(await host.read("Closed.md"), WINDOWS_NOTE);
    assert.equal(await host.write("Closed.md", "Something else", "New"), false);
    assert.equal(await host.write("Closed.md", null, "New"), false);
    assert.equal(await host.write("Closed.md", WINDOWS_NOTE, `${WINDOWS_NOTE}Pour.\r\n`), true);
    assert.equal(obsidian.read("Closed.md"), `${WINDOWS_NOTE}Pour.\r\n`);
  });

  await t.test("reads a file that appears just after it was found missing", async () => {
    await obsidian.page.evaluate(() => {
      const { adapter } = app.vault;
      const stat = adapter.stat.bind(adapter);
      adapter.stat = async (path) => {
        if (path === "Late.md") await (delete adapter.stat, adapter.write(path, "Here."));
        return stat(path);
      };
    });
    assert.equal(await host.read("Late.md"), "Here.");
  });

  await t.test("creates folders, deletes into the trash, and stays inside the vault", async () => {
    assert.equal(await host.read("a/b/New.md"), null);
    assert.equal(await host.write("a/b/New.md", null, "New"), true);
    assert.equal(await host.write("a/b/New.md", "Old", null), false);
    assert.equal(await host.write("a/b/New.md", "New", null), true);
    assert.deepEqual([obsidian.exists("a/b/New.md"), obsidian.read(".trash/a/b/New.md")], [false, "New"]);
    await assert.rejects(host.write("a/../Up.md", null, "New"), /not a path inside the vault/);
  });

  await t.test("restores bytes that are not UTF-8", async () => {
    const latin = Buffer.from("Caf\xe9", "latin1");
    obsidian.write("Latin.md", "Café");
    assert.equal(await host.write("Latin.md", "Café", latin), true);
    assert.deepEqual(readFileSync(join(obsidian.vault, "Latin.md")), latin);
  });

  await t.test("keeps the line ends and the byte order mark of an open note", async () => {
    await obsidian.openNote("Open.md");
    assert.equal(await host.read("Open.md"), WINDOWS_NOTE);
    assert.equal(await host.write("Open.md", WINDOWS_NOTE, `${WINDOWS_NOTE}Pour.\r\n`), true);
    assert.equal(await obsidian.editor.inputValue(), "# Té\n\nSteep it.\nPour.\n");
    assert.equal(obsidian.read("Open.md"), `${WINDOWS_NOTE}Pour.\r\n`);
  });

  await t.test("does not take an editor that is behind the disk for unsaved typing", async () => {
    const { onChange } = obsidian.machine;
    obsidian.machine.onChange = undefined;
    const before = await host.read("Open.md");
    obsidian.write("Open.md", "From another program.\n");
    assert.equal(await host.read("Open.md"), "From another program.\n");
    assert.equal(await host.write("Open.md", before, "Lost?"), false);
    assert.equal(obsidian.read("Open.md"), "From another program.\n");
    obsidian.machine.onChange = onChange;
  });

  await t.test("sees unsaved typing, and writes around the cursor", async () => {
    await obsidian.openNote("Typed.md");
    await obsidian.holdAutosave();
    const saved = await host.stat("Typed.md");
    await obsidian.editor.goAfter("Two");
    await obsidian.page.keyboard.type(" or so");
    const typed = "One.\nTwo or so.\nThree.\n";

    assert.equal(await host.read("Typed.md"), typed);
    assert.notDeepEqual(await host.stat("Typed.md"), saved);
    assert.deepEqual(await host.stat("Typed.md"), await host.stat("Typed.md"));
    assert.equal(await host.write("Typed.md", obsidian.read("Typed.md"), "Lost?"), false);
    assert.equal(await host.write("Typed.md", typed, `Zero.\n${typed}Four.\n`), true);
    assert.equal(obsidian.read("Typed.md"), `Zero.\n${typed}Four.\n`);
    assert.deepEqual(await obsidian.page.evaluate(() => app.workspace.activeEditor.editor.getCursor()), {
      line: 2,
      ch: 9,
    });
  });

  await t.test("tells a running holder from a dead one", async () => {
    const child = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
    assert.equal(await host.call("isAlive", `pid-${child.pid}-a`), true);
    child.stdin.end();
    await once(child, "exit");
    assert.equal(await host.call("isAlive", `pid-${child.pid}-a`), false);
    assert.equal(await host.call("isAlive", `pid-${process.pid}-earlier`), false);
  });
});

test("on a phone every other holder is dead", { skip }, async (t) => {
  const host = hostOf(await openObsidian(t, { mobile: true }));
  assert.equal(await host.call("isAlive", `pid-${process.pid}-a`), false);
});
