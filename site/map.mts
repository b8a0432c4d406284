// The site's map, with a legend and the neighbours of the chosen page.
import type { SiteMap } from "../pkg/catena";
import { colourOf } from "../plugin/map/colours";
import { MapDrawing } from "../plugin/map/drawing";
import { neighboursOf } from "../plugin/map/neighbours";
import { addressOf, element, muted, pageLink } from "./elements.mts";

/** Returns what takes the map down again. */
export function showMap(main: HTMLElement, { map, communities }: SiteMap, path: string): () => void {
  const stage = element("div", { role: "img", ariaLabel: "Map of the wiki" });
  const [chosen, legend] = [element("section"), element("ul", { className: "plain" })];
  const help = muted("Click a page to see its neighbours, and double-click to open it. Faint edges are inferred.");
  main.append(element("div", { className: "map" }, stage, element("aside", {}, chosen, help, legend)));
  stage.style.backgroundColor = "var(--ground)";
  let drawing: MapDrawing | undefined;

  const select = (at: number | undefined): void => {
    const node = map.nodes[at ?? -1];
    const neighbours = at !== undefined && node ? neighboursOf(map, at) : [];
    drawing?.mark(at !== undefined && node ? [at, ...neighbours.map((other) => other.node)] : undefined, at);
    for (const entry of legend.querySelectorAll("button")) entry.ariaPressed = "false";
    const items = neighbours.flatMap(({ node: other, edge }) => {
      const relation =
        edge.relation && [map.nodes[edge.from]?.title, edge.relation, map.nodes[edge.to]?.title].join(" ");
      const how = [relation, edge.kind !== "link" && "inferred"].filter(Boolean).join(", ");
      const page = map.nodes[other];
      return page ? element("li", {}, pageLink(page), element("span", { className: "muted" }, how && ` (${how})`)) : [];
    });
    chosen.replaceChildren(...(node ? [element("h2", {}, pageLink(node)), element("ul", {}, ...items)] : []));
  };
  const members = communities.map((): number[] => []);
  map.nodes.forEach(({ community }, at) => members[community]?.push(at));
  members.forEach((nodes, community) => {
    if (nodes.length < 2) return;
    const swatch = element("span", { className: "swatch" });
    swatch.style.backgroundColor = colourOf(community, nodes.length);
    const entry = element("button", { ariaPressed: "false" }, swatch, `${communities[community]} (${nodes.length})`);
    entry.onclick = () => {
      const wasPressed = entry.ariaPressed === "true";
      select(undefined);
      entry.ariaPressed = String(!wasPressed);
      if (!wasPressed) drawing?.mark(nodes);
    };
    legend.append(element("li", {}, entry));
  });

  try {
    const open = (at: number): void => void (location.hash = addressOf(map.nodes[at]?.path ?? ""));
    drawing = new MapDrawing(stage, map, { select, open });
  } catch {
    stage.replaceChildren(muted("The map needs WebGL, which this browser has turned off."));
  }
  const start = map.nodes.findIndex((node) => node.path === path);
  if (start >= 0) {
    select(start);
    drawing?.lookAt(start);
  }
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  scheme.onchange = () => drawing?.restyle();
  return () => {
    scheme.onchange = null;
    drawing?.close();
  };
}
