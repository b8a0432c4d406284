// A search service on loopback that speaks SearXNG's API and Tavily's, and the site that it finds.
import { startServer } from "./support.mts";

export const TAVILY_KEY = "tvly-test-0123456789";
const PAGES = {
  Ice: "The Tana River freezes in November. The Tana River thaws in May.",
  "Fish <b>& chips": "The Tana River is rich in salmon.",
};

export async function startSearch(t) {
  const entries = Object.entries(PAGES);
  const site = await startServer(t, ({ url }) => {
    const [title, text] = entries[Number(url.pathname.slice(1))];
    return { body: `<title>${title}</title><p>${text}` };
  });
  const results = entries.map(([title], at) => ({
    url: `${site.url}/${at}`,
    title,
    content: "An excerpt by the service.",
    score: 1,
  }));
  const queries: string[] = [];
  const service = await startServer(t, ({ method, url, headers, body }) => {
    if (url.pathname !== "/search") return { status: 404, body: "" };
    if (method === "GET" && url.searchParams.get("format") !== "json") return { body: "<p>Results" };
    if (method === "POST" && headers.authorization !== `Bearer ${TAVILY_KEY}`) {
      return { status: 401, body: { detail: { error: "Unauthorized: missing or invalid API key." } } };
    }
    const query = method === "GET" ? url.searchParams.get("q") : JSON.parse(body).query;
    queries.push(query);
    return { body: { query, results } };
  });
  return { url: service.url, site, queries };
}
