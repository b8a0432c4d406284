// What the plugin's views have in common.
import { ItemView, type WorkspaceLeaf } from "obsidian";
import type { Catena } from "../catena";
import { t } from "../strings";
import { button, emptyState } from "../ui/elements";
import { drawError } from "../ui/summary";
import { toCoreError } from "../worker/protocol";
import type { ViewKind } from "./open";

export interface CatenaView extends ItemView {
  readonly catena: Catena;
  getViewType(): string;
  getDisplayText(): string;
}

/** A base class for each kind, since Obsidian asks a view for its type before any of its fields are set. */
export function viewOf(kind: ViewKind): { kind: ViewKind; new (leaf: WorkspaceLeaf, catena: Catena): CatenaView } {
  return class extends ItemView {
    static readonly kind = kind;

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

    override getIcon(): string {
      return kind.icon;
    }
  };
}

/**
 * Returns what loads a view's data and draws it. `stateEl` shows the first wait and any failure.
 * Requests that come during a load make one more load after it.
 */
export function loader<Data>(
  catena: Catena,
  stateEl: HTMLElement,
  load: () => Promise<Data>,
  draw: (data: Data) => void,
): () => void {
  let [loading, again] = [false, false];
  emptyState(stateEl, "loader", t.common.loading);
  const refresh = (): void => {
    again = loading;
    if (loading) return;
    loading = true;
    const failed = (thrown: unknown): void => {
      stateEl.empty();
      drawError(catena, stateEl, toCoreError(thrown, "internal"));
      button(stateEl, t.common.tryAgain, refresh);
    };
    void load()
      .then((data) => {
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
