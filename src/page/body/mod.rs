//! A page's body as a tree of blocks and claims, and its Markdown. pulldown-cmark decides what is a block, a list marker
//! or emphasis; nothing here guesses it.

pub(crate) mod block;
pub(crate) mod callout;
pub(crate) mod claim;
pub(crate) mod excerpt;
pub(crate) mod inert;
pub(crate) mod marks;
pub(crate) mod outline;
pub(crate) mod pruning;
pub(crate) mod rendering;
pub(crate) mod runs;
pub(crate) mod splitting;
pub(crate) mod traversal;

use pulldown_cmark::Options;

/// Obsidian's extensions. The old kind of footnote needs no definition, and a page's are read apart.
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_WIKILINKS)
    .union(Options::ENABLE_OLD_FOOTNOTES);
