// The table of views.
import type { Plugin } from "obsidian";
import { AskView } from "../ask/view";
import type { Catena } from "../catena";
import { WelcomeView } from "../welcome/view";
import { HealthView } from "./health";
import { HistoryView } from "./history";
import { HomeView } from "./home";
import { MapView } from "./map";
import { NoteView } from "./note";
import { ReviewView } from "./review";
import { SourceView } from "./source";

const VIEWS = [HomeView, AskView, ReviewView, HistoryView, HealthView, MapView, NoteView, SourceView, WelcomeView];

export function registerViews(plugin: Plugin, catena: Catena): void {
  for (const View of VIEWS) plugin.registerView(View.kind.type, (leaf) => new View(leaf, catena));
}
