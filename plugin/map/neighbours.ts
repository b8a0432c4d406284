// Which edges there are to show. It is apart from the drawing, so that a list of them does not load the graph library.
import type { GraphMap, MapEdge } from "../../pkg/catena";

export interface Neighbour {
  node: number;
  edge: MapEdge;
}

/** Whether all edges at once would hide the pages, and slow every move. Then only those asked for are drawn. */
export function isLarge({ nodes, edges }: GraphMap): boolean {
  return nodes.length > 2000 || edges.length > 15_000;
}

/** A page's edges: those with a relation first, then written links, then the inferred ones. */
export function neighboursOf({ edges }: GraphMap, node: number): Neighbour[] {
  const rank = ({ edge }: Neighbour): number => (edge.relation ? 0 : edge.kind === "link" ? 1 : 2);
  return edges
    .filter(({ from, to }) => from === node || to === node)
    .map((edge) => ({ node: edge.from === node ? edge.to : edge.from, edge }))
    .sort((one, other) => rank(one) - rank(other));
}
