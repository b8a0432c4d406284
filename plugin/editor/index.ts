// How a page looks in Obsidian's editor and in Reading view. Disputes need only the styles in page.css.
import type { Plugin } from "obsidian";
import type { Catena } from "../catena";
import { CitationMarks } from "./citation-mark";
import { Citations } from "./citations";
import { livePreview } from "./live-preview";
import { readingView } from "./reading-view";

export function registerPageLook(plugin: Plugin, catena: Catena): void {
  const citations = plugin.addChild(new Citations(catena));
  const marks = plugin.addChild(new CitationMarks(catena, citations));
  plugin.registerEditorExtension(livePreview(citations, marks));
  plugin.registerMarkdownPostProcessor(readingView(catena.app, citations, marks));
}
