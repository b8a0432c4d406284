// Following sources, and researching a gap.
import { count, number, plural } from "../format";

export const follow = {
  command: "Follow a source",
  unfollowCommand: "Unfollow a source",
  refreshCommand: "Refresh followed sources",
  address: "Address",
  addressHelp:
    "A feed, a web page, a git repository or a Notion page. To follow a search of Hacker News, write hn: and some words. Each refresh saves what is new or changed, and compiles nothing.",
  action: "Follow",
  following: (name: string) => `Following ${name}`,
  saved: (added: number, updated: number) => `Refreshed: ${number(added)} new, ${number(updated)} changed`,
  nothingNew: "Nothing is new",
  none: "Nothing is followed yet. Start with “Follow a source”.",
  pick: "Choose what to stop following",
  unfollow: "Unfollow",
  unfollowed: (name: string) => `No longer following ${name}`,
  heading: "Following",
  refresh: "Refresh",
  openList: "Open the list",
  kinds: { web: "Web", hacker_news: "Hacker News", repository: "Repository", notion: "Notion", mail: "Mail" },
  unknownKind: "Not an address",
  needsComputer: "This works only on a computer.",
  needsKey: {
    notion: "Notion needs an integration's token. Enter it in the plugin's settings.",
    tavily: "Tavily needs an API key. Enter it in the plugin's settings.",
  },
  settings: "Following and research",
  notionKey: "Notion token",
  notionKeyHelp:
    "The token of an integration that you have connected to the pages. Kept in Obsidian's secret storage, on this device only.",
};

export const research = {
  command: "Research a question",
  offer: "Search the web",
  service: "Search service",
  serviceHelp: "Research sends it only the queries that you have approved.",
  off: "Off",
  addressHelp: "The instance's address, such as http://localhost:8888. It must have its JSON format turned on.",
  isOff: "Research is off until you choose a search service in the settings.",
  question: "Question or subject",
  questionHelp: "The model proposes queries. You see them before they are sent.",
  propose: "Propose queries",
  queriesTitle: "Send these queries?",
  queries: "Queries, one a line",
  queriesHelp: (service: string) => `They go to ${service} as they stand here. Nothing else does.`,
  search: "Search",
  nothing: "Nothing was found",
  resultsTitle: (pages: number) => `${count(pages, "page was", "pages were")} found`,
  resultsHelp: "The pages that you tick are fetched and saved as sources. Compiling is a separate step.",
  have: "Already a source",
  save: "Save as sources",
  saved: (sources: number) => `Saved ${plural(sources, "a page", `${number(sources)} pages`)}`,
};
