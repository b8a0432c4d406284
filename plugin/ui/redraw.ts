// Views are drawn anew when their data changes. This keeps what a person was doing in them.
import { FOCUSABLE, PAGE } from "./elements";

/** Draws an element again without closing what was unfolded, shortening a list, or dropping the keyboard's place. */
export function redraw(element: HTMLElement, draw: () => void): void {
  const all = <Found extends HTMLElement>(selector: string): Found[] => [...element.querySelectorAll<Found>(selector)];
  const place = (found: HTMLElement): string =>
    `${found.closest("[data-key]")?.getAttribute("data-key")}\n${found.querySelector("summary")?.textContent ?? found.textContent}`;
  const unfolded = new Set(all("details[open]").map(place));
  const rows = all("li").length;
  const focused = all(FOCUSABLE).find((found) => found === element.doc.activeElement);
  const focusedAt = focused && place(focused);

  element.empty();
  draw();

  while (all("li").length + PAGE <= rows && element.querySelector(".catena-more")) all(".catena-more")[0]?.click();
  for (const details of all<HTMLDetailsElement>("details")) details.open ||= unfolded.has(place(details));
  if (!focused) return;
  const candidates = all(FOCUSABLE);
  (candidates.find((found) => place(found) === focusedAt) ?? candidates[0])?.focus({ preventScroll: true });
}

/** Returns what draws plain data into an element, and does nothing while the data stays the same. */
export function redrawer<Data>(element: HTMLElement, draw: (data: Data) => void): (data: Data) => void {
  let drawn: string | undefined;
  return (data) => {
    const json = JSON.stringify(data);
    if (json !== drawn) redraw(element, () => draw(data));
    drawn = json;
  };
}
