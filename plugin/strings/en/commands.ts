// The command palette, the ribbon and the file menu.

export const commands = {
  ribbon: "Compile the current note into the wiki",
  setUp: "Set up the wiki",
  compileNote: "Compile the current note",
  compileFile: "Compile into the wiki",
  compileAll: "Compile all new sources",
  compileTopic: "Compile the sources about a topic",
  upgrade: "Upgrade drafts",
  retract: "Retract the current source",
  retractFile: "Retract from the wiki",
  showFed: "Show the pages that this source fed",
  notCompiled: "This note has not been compiled, so it has fed no page.",
  rebuildIndex: "Rebuild the index",
  openIndex: "Open the index",
  browse: "Browse the pages in a table",
  noBase: (path: string) => `There is no ${path}. A new wiki starts with one, and it is not brought back once removed.`,
  openHome: "Open the home view",
  undo: "Undo the last operation",
  history: "Show the history",
};
