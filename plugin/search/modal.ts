// The search prompt. Words are searched at every keystroke; a model is asked only once the typing pauses.
import { Keymap, SuggestModal, debounce } from "obsidian";
import type { Hit, Progress, SearchReport } from "../../pkg/catena";
import type { Catena } from "../catena";
import { t } from "../strings";
import { failureText } from "../strings/from-core";
import { nameDialog } from "../ui/elements";
import { nameOf, openFile } from "../ui/links";
import { indexVault } from "./indexer";

const HITS = 30;
const PAUSE_MILLISECONDS = 700;

export class SearchModal extends SuggestModal<Hit> {
  private readonly statusEl = createDiv({ cls: "catena-search-status", attr: { role: "status" } });
  private readonly refineSoon = debounce(() => void this.refine(), PAUSE_MILLISECONDS, true);
  private readonly stopListening: () => void;
  private readonly indexed: Promise<unknown>;
  private latest: Promise<Hit[]> = Promise.resolve([]);
  private refining = new AbortController();
  private refined?: { query: string; report: SearchReport };

  constructor(private readonly catena: Catena) {
    super(catena.app);
    this.modalEl.addClass("catena-search");
    this.setPlaceholder(t.search.placeholder);
    nameDialog(this.modalEl, t.search.command);
    this.setInstructions(t.search.instructions);
    this.resultContainerEl.before(this.statusEl);
    this.stopListening = catena.closing.on(() => this.close());
    this.statusEl.setText(t.common.loading);
    const onProgress = ({ done, total }: Progress): void =>
      this.statusEl.setText(t.search.indexing(Math.floor((100 * done) / total)));
    this.indexed = indexVault(catena, { onProgress }).catch(() => undefined);
    // The list must not change under someone who is choosing from it.
    this.modalEl.addEventListener("keyup", ({ key }) => /^Arrow(Up|Down)$/.test(key) && this.stopRefining());
    this.scope.register(["Mod"], "Enter", (event) => {
      this.selectActiveSuggestion(event);
      return false;
    });
  }

  override onClose(): void {
    super.onClose();
    this.stopRefining();
    this.stopListening();
  }

  override async getSuggestions(query: string): Promise<Hit[]> {
    this.stopRefining();
    this.emptyStateText = query.trim() ? t.search.nothing : t.search.help;
    let awaited = (this.latest = this.find(query));
    let hits = await awaited;
    // An answer that arrives late must not replace a newer one.
    while (awaited !== this.latest) hits = await (awaited = this.latest);
    return hits;
  }

  override renderSuggestion({ path, snippet, highlights, via }: Hit, el: HTMLElement): void {
    const head = el.createDiv("catena-search-head");
    head.createSpan({ text: nameOf(path), cls: "catena-search-title" });
    const place = [path.slice(0, Math.max(0, path.lastIndexOf("/"))), via && t.search.via(nameOf(via))];
    head.createSpan({ text: place.filter(Boolean).join(" · "), cls: "catena-search-place" });
    const line = el.createDiv("catena-search-snippet");
    let done = 0;
    for (const [start, end] of highlights) {
      line.append(snippet.slice(done, start));
      line.createSpan({ text: snippet.slice(start, end), cls: "suggestion-highlight" });
      done = end;
    }
    line.append(snippet.slice(done));
  }

  override onChooseSuggestion({ path, line, page }: Hit, event: MouseEvent | KeyboardEvent): void {
    void openFile(this.app, path, page ? { location: `page=${page}` } : { line }, Keymap.isModEvent(event));
  }

  private async find(query: string): Promise<Hit[]> {
    const { core, settings } = this.catena;
    try {
      await this.indexed;
      let report = this.refined?.query === query ? this.refined.report : undefined;
      if (!report) {
        report = await core.call("search", { queries: [query], limit: HITS, as_you_type: true, words_only: true });
        if (query.trim() && (settings.current.embedding || settings.current.rerank)) this.refineSoon();
      }
      this.statusEl.setText(report.warnings.join(" "));
      return report.results.flatMap(({ hits }) => hits);
    } catch (thrown) {
      this.statusEl.setText(failureText(thrown));
      return [];
    }
  }

  private async refine(): Promise<void> {
    const query = this.inputEl.value;
    const { signal } = (this.refining = new AbortController());
    this.statusEl.setText(t.search.refining);
    signal.addEventListener("abort", () => this.statusEl.getText() === t.search.refining && this.statusEl.empty());
    try {
      const request = { queries: [query], limit: HITS, as_you_type: true };
      this.refined = { query, report: await this.catena.core.call("search", request, { signal }) };
      if (!signal.aborted) this.inputEl.dispatchEvent(new Event("input"));
    } catch (thrown) {
      if (!signal.aborted) this.statusEl.setText(failureText(thrown));
    }
  }

  private stopRefining(): void {
    this.refineSoon.cancel();
    this.refining.abort();
  }
}
