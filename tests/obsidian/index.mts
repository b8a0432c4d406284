// Runs the built plugin in Chromium under a stand-in for Obsidian: the real worker, the real wasm, real HTTP,
// and a vault in a temporary folder. The page can reach the servers that the test has started, and nothing else.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { launchBrowser } from "../support/browser.mts";
import { startMachine, visible } from "./machine.mts";
import { Network } from "./network.mts";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const PLUGIN_FOLDER = ".obsidian/plugins/catena-wiki";
const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 800 };
const PATIENCE = Number(process.env.CATENA_PATIENCE ?? 30_000);

export { skip } from "../support/browser.mts";

let browser;
let open = 0;
let closing;

/**
 * Opens a vault with the plugin installed. It closes after the test `t`, which fails if the page threw anything.
 * Options: `files` (path to text or bytes), `settings` (data.json; `null` for a first run), `secrets` (name to key),
 * `localServers` (where the first screen looks for Ollama and LM Studio), `mobile`, `language`.
 */
export async function openObsidian(t, { files = {}, settings = { welcomed: true }, ...options } = {}) {
  const defaults = { secrets: {}, localServers: {}, mobile: false, language: "en" };
  const obsidian = new Obsidian(fs.mkdtempSync(join(tmpdir(), "catena-obsidian-")), { ...defaults, ...options });
  for (const name of ["main.js", "manifest.json", "styles.css"]) {
    obsidian.write(`${PLUGIN_FOLDER}/${name}`, fs.readFileSync(join(PROJECT, "dist", name)));
  }
  if (settings) obsidian.write(`${PLUGIN_FOLDER}/data.json`, JSON.stringify(settings));
  for (const [path, content] of Object.entries(files)) obsidian.write(path, content);
  t.after(() => obsidian.close());
  await obsidian.launch();
  return obsidian;
}

class Obsidian {
  /** What the page threw or logged as an error. A test that expects some takes them out. */
  errors = [];
  network = new Network();

  constructor(vault, options) {
    this.vault = vault;
    this.options = options;
  }

  async launch() {
    clearTimeout(closing);
    open++;
    browser ??= launchBrowser();
    this.machine = await startMachine(this.vault, this.network);
    const proxy = { server: await this.network.start(), bypass: "<-loopback>" };
    this.page = await (
      await browser
    ).newPage({ viewport: this.options.mobile ? PHONE : DESKTOP, hasTouch: this.options.mobile, proxy });
    this.page.setDefaultTimeout(PATIENCE);
    await this.page.exposeFunction("askMachine", this.machine.ask);
    this.page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    // The browser's own lines about failed requests have no arguments.
    this.page.on(
      "console",
      (line) => line.type() === "error" && line.args().length > 0 && this.errors.push(line.text()),
    );
    this.machine.onChange = (paths) =>
      this.page.evaluate((all) => app.vault.adapter.change(all), paths).catch(() => {});
    await this.restart();
  }

  /** Starts the app anew with no warning to the plugin, as after a crash. */
  async restart() {
    await this.page.goto(this.machine.url);
    const { ollama, lmStudio } = this.options.localServers;
    const nothing = `${this.machine.url}nothing/`;
    const storage = {
      "catena-wiki-local-servers": [
        { name: "Ollama", provider: "ollama", url: ollama ?? `${nothing}ollama` },
        { name: "LM Studio", provider: "compatible", url: lmStudio ?? `${nothing}v1` },
      ],
    };
    await this.page.evaluate((options) => standIn.start(options), { ...this.options, storage, pid: process.pid });
    // The plugin starts its first job from a timer, and this one fires after it.
    await this.page.evaluate(() => window.sleep(0));
    await this.idle();
  }

  async close() {
    await this.page?.context().close();
    this.machine?.close();
    this.network.close();
    fs.rmSync(this.vault, { recursive: true, force: true });
    // The next test, if there is one, reuses the browser.
    if (--open === 0) closing = setTimeout(() => void [browser, (browser = undefined)][0].then((b) => b.close()), 500);
    assert.deepEqual({ errors: this.errors, refused: this.network.refused }, { errors: [], refused: [] });
  }

  /** Writes as another program would. The app notices a moment later; `noticed` waits for that. */
  write(path, content) {
    fs.mkdirSync(dirname(join(this.vault, path)), { recursive: true });
    fs.writeFileSync(join(this.vault, path), content);
  }

  noticed(path) {
    return this.page.evaluate((changed) => app.vault.adapter.change([changed]), path);
  }

  read(path) {
    return fs.readFileSync(join(this.vault, path), "utf8");
  }

  exists(path) {
    return fs.existsSync(join(this.vault, path));
  }

  /** The text of every file that the app would show, by path. */
  files() {
    const paths = visible(this.vault, "").filter((path) => fs.statSync(join(this.vault, path)).isFile());
    return Object.fromEntries(paths.map((path) => [path, this.read(path)]));
  }

  openNote(path) {
    return this.page.evaluate((note) => app.workspace.getLeaf(false).openFile(app.vault.getFileByPath(note)), path);
  }

  /** Keeps what is typed into the active note unsaved, however slow the test is. */
  holdAutosave() {
    return this.page.evaluate(() => void (app.workspace.activeEditor.editor.onChange = null));
  }

  /** Takes the command's id without the plugin's. */
  command(id) {
    return this.page.evaluate((command) => standIn.runCommand(command), id);
  }

  /** Opens the menu of a file or folder, and resolves to its items' titles. */
  async fileMenu(path) {
    await this.page.evaluate((file) => standIn.openFileMenu(file), path);
    return this.page.getByRole("menuitem").allInnerTexts();
  }

  openSettings() {
    return this.page.evaluate(() => (app.setting.open(), app.setting.openTabById("catena-wiki")));
  }

  setting(heading, name) {
    return this.page.locator(`[data-heading="${heading}"] [data-name="${name}"]`);
  }

  get ribbon() {
    return this.page.locator(".workspace-ribbon > *");
  }
  get dialog() {
    return this.page.getByRole("dialog");
  }
  get notices() {
    return this.page.locator(".notice");
  }
  get statusBar() {
    return this.page.locator(".status-bar-item");
  }
  /** The editor that is on screen. CodeMirror draws only part of a note, so its text is asked of the editor itself. */
  get editor() {
    const content = this.page.locator(".cm-content:visible");
    const run = (work, argument) => content.waitFor().then(() => this.page.evaluate(work, argument));
    return {
      content,
      inputValue: () => run(() => app.workspace.rootSplit.shown.view.editor.getValue()),
      /** Replaces the whole text, as if it was typed. */
      fill: (insert) =>
        run((insert) => {
          const { cm } = app.workspace.rootSplit.shown.view.editor;
          cm.dispatch({ changes: { from: 0, to: cm.state.doc.length, insert } });
          cm.focus();
        }, insert),
      /** Puts the cursor after the first place where these words stand. */
      goAfter: (words) =>
        run((words) => {
          const { editor } = app.workspace.rootSplit.shown.view;
          if (!editor.getValue().includes(words)) throw new Error(`The note lacks ${words}`);
          editor.setCursor(editor.offsetToPos(editor.getValue().indexOf(words) + words.length));
          editor.focus();
        }, words),
    };
  }

  /** Switches the note on screen: `{ mode: "preview" }`, `{ mode: "source" }` or `{ mode: "source", source: true }`. */
  setMode(state) {
    return this.page.evaluate((state) => app.workspace.rootSplit.shown.view.setState(state), state);
  }

  view(type) {
    return this.page.locator(`[data-type="${type}"]`);
  }

  /** Clicks the visible button with exactly this text, or whose text matches. */
  click(name, within = this.page) {
    return within.getByRole("button", { name, exact: true }).click();
  }

  /** Waits until no job runs or waits. */
  idle() {
    return this.until(() => this.page.evaluate(() => standIn.plugin.catena.jobs.queue.length === 0));
  }

  async until(condition) {
    for (const end = Date.now() + PATIENCE; !(await condition()); await new Promise((done) => setTimeout(done, 25))) {
      if (Date.now() > end) assert.fail(`Never true: ${condition}\n${await this.page.locator("body").innerText()}`);
    }
  }

  /** With SCREENSHOTS set, saves screenshots/NAME-{light,dark,narrow}.png. Always checks that nothing spills sideways. */
  async screenshots(name) {
    const before = await this.page.evaluate(() => document.body.className);
    const looks = { light: "theme-light", dark: "theme-dark", narrow: "theme-light is-mobile is-phone" };
    for (const [look, classes] of Object.entries(looks)) {
      if (look !== "narrow" && !process.env.SCREENSHOTS) continue;
      await this.#dress(classes);
      if (process.env.SCREENSHOTS)
        await this.page.screenshot({ path: join(PROJECT, "screenshots", `${name}-${look}.png`) });
      const spilling = await this.page
        .locator(".view-content, .catena-scroll, .modal, .prompt, .notice")
        .evaluateAll((all) => all.filter((el) => el.scrollWidth > el.clientWidth + 1).map((el) => el.className));
      assert.deepEqual(spilling, [], `${name} spills sideways (${look})`);
    }
    await this.#dress(before);
  }

  async #dress(classes) {
    await this.page.setViewportSize(classes.includes("is-phone") ? PHONE : DESKTOP);
    await this.page.evaluate((names) => (document.body.className = names), classes);
    await this.page.evaluate(() => app.workspace.trigger("css-change"));
  }
}
