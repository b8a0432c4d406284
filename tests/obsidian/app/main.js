// Starts the stand-in in the app's own order: plugins first, then the vault's files, then the layout.
import * as editorState from "@codemirror/state";
import * as editorView from "@codemirror/view";
import * as controls from "./controls.js";
import { setIcon, setTooltip } from "./dom.js";
import { editorInfoField, editorLivePreviewField } from "./editor.js";
import { Component, Events, debounce, subscriptions } from "./events.js";
import { MarkdownRenderChild, MarkdownRenderer, math } from "./markdown.js";
import { Plugin } from "./plugin.js";
import * as popups from "./popups.js";
import { PluginSettingTab, Setting, SettingsWindow } from "./settings.js";
import { desktopProcess, loadPdfJs, requestUrl } from "./system.js";
import { FileSystemAdapter, TAbstractFile, TFile, TFolder, Vault, normalizePath } from "./vault.js";
import { FileView, ItemView, MarkdownView, View } from "./views.js";
import { Workspace, WorkspaceLeaf } from "./workspace.js";

const PLUGIN_FOLDER = ".obsidian/plugins/catena-wiki";

function createModule({ mobile, language }) {
  const exports = {
    ...controls,
    ...popups,
    ...math,
    setIcon,
    setTooltip,
    Component,
    Events,
    debounce,
    Plugin,
    PluginSettingTab,
    Setting,
    requestUrl,
    loadPdfJs,
    FileSystemAdapter,
    TAbstractFile,
    TFile,
    TFolder,
    normalizePath,
    FileView,
    ItemView,
    MarkdownView,
    MarkdownRenderer,
    MarkdownRenderChild,
    editorInfoField,
    editorLivePreviewField,
    View,
    WorkspaceLeaf,
    Platform: {
      isDesktop: !mobile,
      isDesktopApp: !mobile,
      isMobile: mobile,
      isMobileApp: mobile,
      isPhone: mobile,
      isMacOS: false,
    },
    Keymap: { isModEvent: (event) => (event?.ctrlKey || event?.metaKey ? "tab" : false) },
    getLanguage: () => language,
  };
  return new Proxy(exports, {
    get(_, name) {
      if (name in exports || name === "__esModule") return exports[name];
      throw new Error(`The stand-in has no obsidian.${String(name)}. Add it in tests/obsidian/app.`);
    },
  });
}

function createApp() {
  const stored = (key) => JSON.parse(localStorage.getItem(key));
  const vault = new Vault();
  const app = {
    vault,
    commands: new Map(),
    cliHandlers: new Map(),
    editorExtensions: new Set(),
    postProcessors: [],
    fileManager: { trashFile: (file) => vault.adapter.trashLocal(file.path) },
    loadLocalStorage: (key) => stored(`vault-${key}`),
    saveLocalStorage: (key, value) => localStorage.setItem(`vault-${key}`, JSON.stringify(value)),
    secretStorage: {
      getSecret: (id) => stored("secrets")?.[id] ?? null,
      listSecrets: () => Object.keys(stored("secrets") ?? {}),
      setSecret(id, secret) {
        if (!/^[a-z0-9-]+$/.test(id)) throw new Error("Secret ID is invalid.");
        localStorage.setItem("secrets", JSON.stringify({ ...stored("secrets"), [id]: secret }));
      },
    },
  };
  const frame = document.body.createDiv("workspace");
  frame.createDiv("workspace-ribbon");
  app.workspace = new Workspace(app, frame);
  app.setting = new SettingsWindow(app);
  return app;
}

/** The timers that are set and have not fired. */
function watchTimers() {
  const timers = new Set();
  for (const kind of ["Timeout", "Interval"]) {
    const [set, clear] = [window[`set${kind}`], window[`clear${kind}`]];
    window[`set${kind}`] = (callback, delay) => {
      const id = set(() => (kind === "Timeout" && timers.delete(id), callback()), delay);
      timers.add(id);
      return id;
    };
    window[`clear${kind}`] = (id) => (timers.delete(id), clear(id));
  }
  return timers;
}

const timers = watchTimers();
let obsidian;

window.standIn = {
  plugin: undefined,
  /** How long the bundle took to evaluate, and `onload` to run. */
  loadMilliseconds: 0,

  async start({ mobile, language, pid, secrets, storage }) {
    obsidian = createModule({ mobile, language });
    document.body.className = `theme-light ${mobile ? "is-mobile is-phone" : ""}`;
    window.app = createApp();
    if (!mobile) window.process = desktopProcess(pid);
    if (!mobile) document.body.createDiv("status-bar");
    for (const secret of Object.entries(secrets)) app.secretStorage.setSecret(...secret);
    for (const entry of Object.entries(storage)) app.saveLocalStorage(...entry);
    await this.enable();
    await app.vault.load();
    app.workspace.finishLayout();
  },

  /** Evaluates main.js as text, with only the modules that the app lends it. */
  async enable() {
    const read = (name) => app.vault.adapter.read(`${PLUGIN_FOLDER}/${name}`);
    const [code, manifest, styles] = await Promise.all(["main.js", "manifest.json", "styles.css"].map(read));
    const require = (name) => {
      const lent = { obsidian, "@codemirror/state": editorState, "@codemirror/view": editorView }[name];
      if (!lent) throw new Error(`A phone has no module ${name}.`);
      return lent;
    };
    const module = { exports: {} };
    const started = performance.now();
    window.eval(`(function (require, module, exports) {${code}\n})`)(require, module, module.exports);
    this.plugin = new module.exports.default(app, { ...JSON.parse(manifest), dir: PLUGIN_FOLDER });
    await this.plugin.load();
    this.loadMilliseconds = performance.now() - started;
    const sheet = document.head.createEl("style", { text: styles });
    this.plugin.register(() => sheet.remove());
  },

  disable() {
    this.plugin.unload();
  },

  runCommand(id) {
    const command = app.commands.get(id);
    if (!command) throw new Error(`There is no command ${id}.`);
    if (command.callback) return void command.callback();
    if (!command.checkCallback(true)) throw new Error(`The command ${id} is not available.`);
    command.checkCallback(false);
  },

  /** What `obsidian COMMAND name=value flag` prints. */
  async runCli([command, ...words]) {
    const pairs = words
      .map((word) => /^([^=]*)(?:=(.*))?$/s.exec(word))
      .map(([, name, value]) => [name, value ?? "true"]);
    try {
      return await app.cliHandlers.get(command).handler(Object.fromEntries(pairs));
    } catch (thrown) {
      return `Error: ${thrown.message}`;
    }
  },

  openFileMenu(path) {
    document.querySelector(".menu")?.remove();
    const menu = new popups.Menu();
    app.workspace.trigger("file-menu", menu, app.vault.getAbstractFileByPath(path), "file-explorer-context-menu");
    document.body.append(menu.el);
  },

  /** What is still subscribed or scheduled. The workspace itself holds one subscription, and each open note another. */
  held: () => ({ subscriptions: subscriptions.size, timers: timers.size }),
};
