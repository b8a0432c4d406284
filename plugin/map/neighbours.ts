import type { GraphMap, MapEdge } from "../../pkg/catena";

export interface Neighbour {
  node: number;
  edge: MapEdge;
}

/** A page's edges: those with a relation first, then written links, then the inferred ones. */
export function neighboursOf({ edges }: GraphMap, node: number): Neighbour[] {
  const rank = ({ edge }: Neighbour): number => (edge.relation ? 0 : edge.kind === "link" ? 1 : 2);
  return edges
    .filter(({ from, to }) => from === node || to === node)
    .map((edge) => ({ node: edge.from === node ? edge.to : edge.from, edge }))
    .sort((one, other) => rank(one) - rank(other));
}
