// What the core says about the citations of the pages that are on screen.
import { Component, debounce } from "obsidian";
import type { ShownCitation } from "../../pkg/catena";
import type { Catena } from "../catena";
import { Signal } from "../signal";

const QUIET_MILLISECONDS = 1000;
/** More than are on screen at once. */
const KEPT_PAGES = 40;

interface Known {
  byLabel: Map<string, ShownCitation>;
  /** Settles when the core has answered since the vault last changed. Unset while nobody has asked. */
  loading?: Promise<void>;
}

export class Citations extends Component {
  /** What is known of a page, or of all pages, has changed or may be out of date. Whoever draws it asks again. */
  readonly changed = new Signal<string | undefined>();
  /** The words that mark an inference, in lower case. */
  inferenceWords = new Set<string>();
  private readonly pages = new Map<string, Known>();

  constructor(private readonly catena: Catena) {
    super();
  }

  /** As the core last said. Asks again if that is out of date, and signals when the answer is there. */
  of(path: string): ReadonlyMap<string, ShownCitation> {
    return this.known(path).byLabel;
  }

  /** One citation as it is now. */
  async find(path: string, label: string): Promise<ShownCitation | undefined> {
    const known = this.known(path);
    await known.loading;
    return known.byLabel.get(label);
  }

  override onload(): void {
    const { app, jobs } = this.catena;
    const soon = debounce(() => this.outdate(), QUIET_MILLISECONDS, true);
    const notice = (path: string): unknown => this.restsOn(path) && soon();
    this.register(() => soon.cancel());
    this.register(jobs.finished.on(() => this.outdate()));
    this.registerEvent(app.vault.on("modify", ({ path }) => notice(path)));
    this.registerEvent(app.vault.on("delete", ({ path }) => notice(path)));
    this.registerEvent(app.vault.on("rename", (_, oldPath) => notice(oldPath)));
    this.registerEvent(app.vault.on("create", () => this.restsOn(undefined) && soon()));
  }

  /** Whether a known page is this file or cites it. Without a path: whether one cites a file that is missing. */
  private restsOn(path: string | undefined): boolean {
    if (path !== undefined && this.pages.has(path)) return true;
    const citations = [...this.pages.values()].flatMap(({ byLabel }) => [...byLabel.values()]);
    return citations.some(({ source, state }) => (path === undefined ? state === "missing" : source === path));
  }

  private outdate(): void {
    for (const known of this.pages.values()) known.loading = undefined;
    this.changed.emit(undefined);
  }

  private known(path: string): Known {
    const known: Known = this.pages.get(path) ?? { byLabel: new Map() };
    // A map keeps its keys in the order of insertion, so the first is the one that was used longest ago.
    this.pages.delete(path);
    this.pages.set(path, known);
    const [oldest] = this.pages.keys();
    if (this.pages.size > KEPT_PAGES && oldest !== undefined) this.pages.delete(oldest);
    known.loading ??= this.ask(path, known);
    return known;
  }

  private async ask(path: string, known: Known): Promise<void> {
    // A page that is open at the start is drawn before the vault is listed, when every source would look missing.
    await new Promise<void>((resolve) => this.catena.app.workspace.onLayoutReady(resolve));
    // Without an answer the numbers still show. What fails here fails again in the next operation, which says why.
    const answer = await this.catena.core.call("page_citations", { path }).catch(() => undefined);
    if (!answer) return;
    known.byLabel = new Map(answer.citations.map((citation) => [citation.label, citation]));
    this.inferenceWords = new Set(answer.inference_words);
    this.changed.emit(path);
  }
}
