// Makes a table's columns sortable: as numbers where every cell holds one, and otherwise as words.
import { element } from "./elements.mts";

const words = new Intl.Collator(undefined, { numeric: true });

export function makeSortable(table: HTMLTableElement): void {
  const headers = [...(table.tHead?.rows[0]?.cells ?? [])];
  headers.forEach((header, column) => {
    const onclick = (): void => {
      const descends = header.ariaSort === "ascending";
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = descends ? "descending" : "ascending";
      for (const body of table.tBodies) sort(body, column, descends ? -1 : 1);
    };
    header.append(element("button", { type: "button", onclick }, ...header.childNodes));
  });
}

function sort(body: HTMLTableSectionElement, column: number, direction: number): void {
  const rows = [...body.rows].map((row) => {
    const cell = row.cells[column]?.cloneNode(true) as HTMLElement | undefined;
    cell?.querySelectorAll(".footnote-reference").forEach((marker) => marker.remove());
    const text = cell?.textContent.trim() ?? "";
    return { row, text, number: numberIn(text) };
  });
  const isNumeric = rows.every(({ text, number }) => text === "" || !Number.isNaN(number));
  rows.sort(
    (one, other) =>
      Number(one.text === "") - Number(other.text === "") ||
      direction * (isNumeric ? one.number - other.number : words.compare(one.text, other.text)),
  );
  for (const { row } of rows) body.append(row);
}

/** Reads "$1,200.50", "−3,5 %" and "12 MW". A comma before exactly three digits groups thousands. */
function numberIn(text: string): number {
  const digits = /^[~≈\p{Sc}\s]*([-−]?)\p{Sc}?(\d[\d,.\s]*)\D*$/u.exec(text);
  if (!digits) return NaN;
  const plain = (digits[2] ?? "").replace(/\s|,(?=\d{3}(?!\d))|\.(?=\d{3}[.,])/g, "").replace(",", ".");
  return Number(plain) * (digits[1] ? -1 : 1);
}
