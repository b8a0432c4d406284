// A Notion workspace as its API shows it. `npm run typecheck` holds every object here to the types of Notion's own SDK.
import type {
  BlockObjectResponse,
  DatabaseObjectResponse,
  ListBlockChildrenResponse,
  PageObjectResponse,
  QueryDataSourceResponse,
  RichTextItemResponse,
} from "@notionhq/client";

const uuid = (number: number): string => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
export const [ROOT, CHILD, DATABASE, SOURCE, ROW, UNSHARED] = [uuid(1), uuid(2), uuid(3), uuid(4), uuid(5), uuid(6)];

const USER = { object: "user", id: uuid(9) } as const;
const TIMES = { created_time: "2026-03-01T10:00:00.000Z", last_edited_time: "2026-03-02T10:00:00.000Z" };
const COMMON = { ...TIMES, in_trash: false, archived: false, parent: { type: "page_id", page_id: ROOT } } as const;
const LOOK = { icon: null, cover: null, is_locked: false, public_url: null, url: "https://www.notion.so/" };
const PLAIN = {
  bold: false,
  italic: false,
  strikethrough: false,
  underline: false,
  code: false,
  color: "default",
} as const;

function text(content: string, { href = null as string | null, strikethrough = false } = {}): RichTextItemResponse {
  const annotations = { ...PLAIN, strikethrough };
  return { type: "text", text: { content, link: href ? { url: href } : null }, plain_text: content, href, annotations };
}

function page(id: string, title: string, properties: PageObjectResponse["properties"] = {}): PageObjectResponse {
  const people = { created_by: USER, last_edited_by: USER };
  const Name = { id: "title", type: "title" as const, title: [text(title)] };
  return { object: "page", id, ...COMMON, ...LOOK, ...people, is_archived: false, properties: { ...properties, Name } };
}

type Content<Block = BlockObjectResponse> = Block extends { type: infer Kind }
  ? Pick<Block, (Kind | "type") & keyof Block>
  : never;

/** `picture` is the address of a picture, and `month` is when the river freezes. */
export function workspace(picture: string, month: string) {
  const children = new Map<string, BlockObjectResponse[]>();
  let blocks = 100;
  const block = (content: Content, inside?: BlockObjectResponse[], id = uuid(blocks++)): BlockObjectResponse => {
    if (inside) children.set(id, inside);
    const has_children = inside !== undefined || id === UNSHARED;
    return { object: "block", id, ...COMMON, created_by: USER, last_edited_by: USER, has_children, ...content };
  };
  const words = (...runs: (string | RichTextItemResponse)[]) => ({
    rich_text: runs.map((run) => (typeof run === "string" ? text(run) : run)),
    color: "default" as const,
  });
  const paragraph = (...runs: (string | RichTextItemResponse)[]) =>
    block({ type: "paragraph", paragraph: { ...words(...runs), icon: null } });
  const row = (...cells: string[]) =>
    block({ type: "table_row", table_row: { cells: cells.map((cell) => [text(cell)]) } });
  const step = (name: string, inside?: BlockObjectResponse[]) =>
    block({ type: "numbered_list_item", numbered_list_item: words(name) }, inside);
  const file = (url: string) => ({
    type: "file" as const,
    file: { url, expiry_time: TIMES.created_time },
    caption: [],
  });
  const formula = { type: "equation" as const, equation: { expression: "v^2" } };

  children.set(ROOT, [
    block({ type: "heading_2", heading_2: { ...words("Ice"), is_toggleable: false } }),
    paragraph(`The Tana River freezes in ${month}. The Tana River thaws in May.`),
    paragraph(
      "The toll is ",
      text("40 ", { strikethrough: true }),
      "50, says ",
      text("the agency", { href: "https://roads.example/" }),
      ".",
    ),
    paragraph(
      "Drag grows with ",
      { ...formula, plain_text: "v^2", href: null, annotations: PLAIN },
      ". <img src=x> [[Note]]",
    ),
    block({ type: "to_do", to_do: { ...words("Measure the ice"), checked: false } }),
    step("Drill", [paragraph("Mind the edge."), step("Twice")]),
    step("Read"),
    block({ type: "toggle", toggle: words("More") }, [block({ type: "quote", quote: words("It holds a horse.") })]),
    block({ type: "code", code: { rich_text: [text("depth = 3\nprint(depth)")], caption: [], language: "python" } }),
    block({ type: "table", table: { table_width: 2, has_column_header: true, has_row_header: false } }, [
      row("Year", "Depth"),
      row("2020", "3"),
    ]),
    block({ type: "image", image: { ...file(picture), caption: [text("The ice")] } }),
    block({ type: "file", file: { ...file(picture), name: "Depths.xlsx" } }),
    block({ type: "unsupported", unsupported: { block_type: "form" } }),
    block({ type: "synced_block", synced_block: { synced_from: null } }, undefined, UNSHARED),
    block(
      { type: "child_page", child_page: { title: "Fish" } },
      [paragraph("The Tana River is rich in salmon.")],
      CHILD,
    ),
    block({ type: "child_database", child_database: { title: "Bridges" } }, undefined, DATABASE),
  ]);
  children.set(ROW, []);

  const bridge = page(ROW, "Halvorsen Bridge", {
    Cost: { id: "a", type: "number", number: 657 },
    Open: { id: "b", type: "checkbox", checkbox: false },
    Built: { id: "c", type: "date", date: { start: "2017-01-09", end: "2020-09-15", time_zone: null } },
    Kind: {
      id: "d",
      type: "multi_select",
      multi_select: ["Road", "Cable"].map((name) => ({ id: name, name, color: "red" })),
    },
    Double: { id: "e", type: "formula", formula: { type: "number", number: 1314 } },
    Code: { id: "f", type: "unique_id", unique_id: { prefix: "BR", number: 7 } },
    Status: { id: "g", type: "select", select: null },
    Edited: { id: "h", type: "last_edited_time", last_edited_time: new Date().toISOString() },
  });
  const database: DatabaseObjectResponse = {
    object: "database",
    id: DATABASE,
    ...COMMON,
    ...LOOK,
    title: [text("Bridges")],
    description: [],
    is_inline: true,
    data_sources: [{ id: SOURCE, name: "Bridges" }],
  };
  const rows: QueryDataSourceResponse = {
    object: "list",
    type: "page_or_data_source",
    page_or_data_source: {},
    has_more: false,
    next_cursor: null,
    results: [bridge],
  };
  const pages = [page(ROOT, "River"), page(CHILD, "Fish"), bridge];

  /** The reply to a request whose ids have their dashes, if there is one. A list comes ten blocks at a time. */
  return (method: string, path: string, cursor: string | null): object | undefined => {
    const [, kind, id = ""] = path.split("/");
    if (method === "POST") return path === `/data_sources/${SOURCE}/query` ? rows : undefined;
    if (kind === "pages") return pages.find((one) => one.id === id);
    if (kind === "databases") return id === DATABASE ? database : undefined;
    const all = path === `/blocks/${id}/children` ? children.get(id) : undefined;
    if (!all) return undefined;
    const start = Math.max(
      0,
      all.findIndex((one) => one.id === cursor),
    );
    const next_cursor = all[start + 10]?.id ?? null;
    const results = all.slice(start, start + 10);
    return {
      object: "list",
      type: "block",
      block: {},
      results,
      next_cursor,
      has_more: !!next_cursor,
    } satisfies ListBlockChildrenResponse;
  };
}
