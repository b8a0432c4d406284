// What the plugin's views have in common.
import { ItemView, debounce, type WorkspaceLeaf } from "obsidian";
import type { Catena } from "../catena";
import { Signal } from "../signal";
import { t } from "../strings";
import { button, emptyState } from "../ui/elements";
import { drawError } from "../ui/failure";
import { toCoreError } from "../worker/protocol";
import type { ViewKind } from "./open";

export interface CatenaView extends ItemView {
  readonly catena: Catena;
  /** Its pane was resized, which includes being shown again. */
  readonly resized: Signal;
  getViewType(): string;
  getDisplayText(): string;
}

/** A base class for each kind, since Obsidian asks a view for its type before any of its fields are set. */
export function viewOf(kind: ViewKind): { kind: ViewKind; new (leaf: WorkspaceLeaf, catena: Catena): CatenaView } {
  return class extends ItemView {
    static readonly kind = kind;
    readonly resized = new Signal();

    constructor(
      leaf: WorkspaceLeaf,
      readonly catena: Catena,
    ) {
      super(leaf);
      this.contentEl.addClass("catena-view", kind.type);
    }

    override getViewType(): string {
      return kind.type;
    }

    override getDisplayText(): string {
      return kind.title;
    }

    override onResize(): void {
      this.resized.emit();
    }

    override getIcon(): string {
      return kind.icon;
    }
  };
}

/**
 * Returns what loads a view's data and draws it. `stateEl` shows the first wait and any failure.
 * Requests that come during a load make one more load after it. Data that `isProvisional` holds a running job's
 * unwritten changes, so it never replaces what is drawn.
 */
export function loader<Data>(
  catena: Catena,
  stateEl: HTMLElement,
  load: () => Promise<Data>,
  draw: (data: Data) => void,
  isProvisional?: (data: Data) => boolean,
): () => void {
  let [loading, again, isDrawn] = [false, false, false];
  emptyState(stateEl, "loader", t.common.loading);
  const refresh = (): void => {
    again = loading;
    if (loading) return;
    loading = true;
    const failed = (thrown: unknown): void => {
      stateEl.empty();
      drawError(catena, stateEl, toCoreError(thrown, "internal"));
      button(stateEl, t.common.tryAgain, refresh).setClass("catena-retry");
    };
    void load()
      .then((data) => {
        if (isDrawn && isProvisional?.(data)) return;
        isDrawn = true;
        stateEl.empty();
        draw(data);
      })
      .catch(failed)
      .finally(() => {
        loading = false;
        if (again) refresh();
      });
  };
  return refresh;
}

interface Pace {
  /** Milliseconds between a change to the vault and the refresh. */
  quiet: number;
  /** For a view that cannot tell a running job's unwritten changes from the rest. */
  waitsForJobs: boolean;
  /** An edit to a file that does not matter is caught up with only at the next change of tab. */
  matters?: (path: string) => boolean;
}

/** Calls `refresh` at first, and after the vault, the wiki or the settings change. A hidden view reads nothing. */
export function keepFresh(view: CatenaView, refresh: () => void, { quiet, waitsForJobs, matters }: Pace): void {
  const { app, jobs, settings } = view.catena;
  let [outdated, isListed, isClosed] = [true, false, false];
  const catchUp = (): void => {
    if (!outdated || !isListed || !view.containerEl.isShown() || (waitsForJobs && jobs.current)) return;
    outdated = false;
    refresh();
  };
  const outdate = (): void => {
    outdated = true;
    catchUp();
  };
  const soon = debounce(outdate, quiet, waitsForJobs);
  view.register(() => ((isClosed = true), soon.cancel()));
  view.register(jobs.ended.on(outdate));
  view.register(settings.changed.on(soon));
  view.register(view.resized.on(catchUp));
  view.registerEvent(app.workspace.on("active-leaf-change", catchUp));
  // Until the layout is ready the vault is still being listed, and every source would look missing.
  app.workspace.onLayoutReady(() => {
    if (isClosed) return;
    view.registerEvent(app.vault.on("create", soon));
    view.registerEvent(app.vault.on("modify", ({ path }) => (matters?.(path) === false ? (outdated = true) : soon())));
    view.registerEvent(app.vault.on("delete", soon));
    view.registerEvent(app.vault.on("rename", soon));
    [isListed, outdated] = [true, false];
    refresh();
  });
}
