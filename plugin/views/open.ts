// Names the views, and opens them. It imports none of them, so any part of the plugin can.
import type { App } from "obsidian";
import { t } from "../strings";

export interface ViewKind {
  /** Saved in the workspace, so it never changes. */
  type: string;
  title: string;
  icon: string;
  place: "sidebar" | "tab";
}

export const HOME: ViewKind = { type: "catena-home", title: t.home.title, icon: "library", place: "sidebar" };
export const ASK: ViewKind = {
  type: "catena-ask",
  title: t.ask.title,
  icon: "message-circle-question",
  place: "sidebar",
};
export const REVIEW: ViewKind = { type: "catena-review", title: t.review.title, icon: "file-diff", place: "tab" };
export const HEALTH: ViewKind = { type: "catena-health", title: t.health.title, icon: "stethoscope", place: "sidebar" };
export const HISTORY: ViewKind = { type: "catena-history", title: t.history.title, icon: "history", place: "tab" };
export const MAP: ViewKind = { type: "catena-map", title: t.map.title, icon: "waypoints", place: "tab" };
export const NOTE: ViewKind = {
  type: "catena-note",
  title: t.page.pane.title,
  icon: "book-open-text",
  place: "sidebar",
};
export const SOURCE: ViewKind = { type: "catena-source", title: t.page.viewer.title, icon: "file-text", place: "tab" };
export const WELCOME: ViewKind = { type: "catena-welcome", title: t.welcome.title, icon: "rocket", place: "tab" };

export async function openView({ workspace }: App, { type, place }: ViewKind): Promise<void> {
  const [open] = workspace.getLeavesOfType(type);
  const leaf = open ?? (place === "sidebar" ? workspace.getRightLeaf(false) : null) ?? workspace.getLeaf("tab");
  if (!open) await leaf.setViewState({ type, active: true });
  await workspace.revealLeaf(leaf);
}

export function isShown({ workspace }: App, { type }: ViewKind): boolean {
  return workspace.getLeavesOfType(type).some((leaf) => !leaf.isDeferred && leaf.view.containerEl.isShown());
}
