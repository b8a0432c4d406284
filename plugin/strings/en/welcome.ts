// The first screen.
import { count, plural } from "../format";

export const welcome = {
  title: "Get started",
  heading: "Welcome to Catena Wiki",
  intro:
    "It turns your sources into a linked wiki in which every sentence shows the words it came from. Your sources are never changed, and what it writes can be undone.",

  model: "Choose who writes the pages",
  looking: "Looking for Ollama and LM Studio on this computer…",
  noneFound: "Neither Ollama nor LM Studio answers on this computer.",
  noModels: (server: string) => `${server} is running, but has no model yet. Download one there.`,
  lookAgain: "Look again",
  local: (server: string) => `${server} on this computer`,
  localHelp: (models: number) => `Found, with ${count(models, "model", "models")}. Larger ones write better pages.`,
  program: (name: string) => `Your own ${name}`,
  programHelp: "It needs no key: it uses its own sign-in and quota, and runs with its tools off.",
  hosted: "A provider, with your key",
  hostedHelp: "Anthropic, OpenAI, Google, OpenRouter or a server of your own.",
  builtin: "The built-in drafter",
  builtinHelp: "No language model. It copies key sentences, and a model can upgrade its drafts later.",
  keySaved: "A key is saved",
  inCloud: (model: string) => `${model} (in Ollama's cloud)`,

  sent: "What is sent where",
  sentNothing: "Nothing is sent anywhere.",
  sentUndecided: "Nothing is sent until you choose a model and compile or ask.",
  sentTo: (place: string) =>
    `The sources you compile, the wiki's pages that they touch, and your questions go to ${place}.`,
  placeLocal: (address: string) => `the server at ${address}, on this device`,
  placeProgram: (name: string) => `the service that your ${name} is signed in to`,
  placeCloud: "Ollama's cloud, where this model runs",
  sentOthers: "The settings name further models, which get your text too.",
  sentNoMore: "There is no account and no telemetry. A web page is fetched only when you add its address.",

  sources: "Compile your first source",
  needsModel: "Finish choosing a model first.",
  adoptable: (pages: number) =>
    `This vault seems to hold a wiki of ${count(pages, "page", "pages")}. Adopt it to build on it: none of its files change.`,
  adopt: "Adopt it…",
  clippings: (notes: number, folder: string) => `The folder “${folder}” holds ${count(notes, "note", "notes")}.`,
  useFolder: "Use it as the sources folder",
  empty: "No sources at hand? Try five short sources about an invented island, two of which disagree.",
  addExamples: "Add the example sources",
  waiting: (sources: number, folder: string) =>
    `${count(sources, "source", "sources")} ${plural(sources, "is", "are")} waiting in the folder “${folder}”.`,
  noSources: (folder: string) => `Put sources in the folder “${folder}”, or start with any note.`,
  compileFirst: (name: string) => `Compile “${name}”`,
  compileAll: "Compile them all…",
  chooseNote: "Choose a note…",
  noteToCompile: "Note to compile…",
  addSource: "Add a web page or a file…",
  template: "Is it for research, reading, a team's project or a codebase?",
  chooseTemplate: "Choose a template…",

  pages: "Read your wiki",
  pagesHelp: "Hover over or tap a small number to see the source's own words.",
  pagesLater: "Its pages will be listed here.",
};
