// The communities' colours. They are apart from the drawing, so that a legend does not load the graph library.

/** Paul Tol's "vibrant" and "muted" schemes, which people with colour blindness can tell apart. */
const PALETTE = ["#0077bb", "#ee7733", "#009988", "#ee3377", "#33bbee", "#999933", "#aa4499", "#cc3311", "#44aa99"];
const ALONE = "#999999";

export function colourOf(community: number, size: number): string {
  if (size < 2) return ALONE;
  const base = PALETTE[community % PALETTE.length] ?? ALONE;
  const round = Math.floor(community / PALETTE.length) % 3;
  return mixed(base, round === 1 ? "#ffffff" : "#000000", round === 0 ? 0 : 0.35);
}

/** Both colours are `#rrggbb`, and `share` is how much of the second there is. */
export function mixed(colour: string, other: string, share: number): string {
  const channel = (at: number): string => {
    const [from = 0, to = 0] = [colour, other].map((hex) => parseInt(hex.slice(at, at + 2), 16));
    return Math.round(from + (to - from) * share)
      .toString(16)
      .padStart(2, "0");
  };
  return `#${[1, 3, 5].map(channel).join("")}`;
}
