//! The table of rules. A new one is a file here and a line in the table; `UPDATE_DOCS=1 cargo test reference` then
//! brings `docs/reference/rules.md` up to date.

mod active_content;
mod ambiguous_link;
mod broken_footnote;
mod changed_source;
mod conflicted_copy;
mod dead_block;
mod dead_end;
mod dead_heading;
mod dead_link;
mod duplicate_page;
mod empty_page;
pub mod invalid_properties;
mod malformed_log;
mod missing_property;
mod missing_source;
mod not_in_index;
mod open_dispute;
mod orphan;
mod oversized_page;
mod repetition;
mod stale_index_entry;
mod stale_quote;
mod uncited_sentence;
mod uncompiled_source;
mod unknown_tag;
mod unknown_type;
mod unlinked_mention;
mod unread_schema_line;
mod unreadable_note;
mod wanted_page;
mod wrong_folder;

use super::deep;
use super::rule::Rule;

pub const ALL: &[&Rule] = &[
    &dead_link::RULE,
    &dead_heading::RULE,
    &dead_block::RULE,
    &wrong_folder::RULE,
    &ambiguous_link::RULE,
    &orphan::RULE,
    &dead_end::RULE,
    &not_in_index::RULE,
    &stale_index_entry::RULE,
    &wanted_page::RULE,
    &unlinked_mention::RULE,
    &duplicate_page::RULE,
    &empty_page::RULE,
    &oversized_page::RULE,
    &repetition::RULE,
    &invalid_properties::RULE,
    &missing_property::RULE,
    &unknown_type::RULE,
    &unknown_tag::RULE,
    &unread_schema_line::RULE,
    &uncited_sentence::RULE,
    &broken_footnote::RULE,
    &stale_quote::RULE,
    &changed_source::RULE,
    &missing_source::RULE,
    &uncompiled_source::RULE,
    &open_dispute::RULE,
    &malformed_log::RULE,
    &conflicted_copy::RULE,
    &active_content::RULE,
    &unreadable_note::RULE,
    &deep::pairs::CONTRADICTION,
    &deep::pairs::SUPERSEDED,
    &deep::support::UNSUPPORTED,
    &deep::dropped::DROPPED,
    &deep::gaps::MISSING_PAGE,
    &deep::gaps::MISSING_CONNECTION,
    &deep::gaps::QUESTION,
    &deep::gaps::SOURCE,
];

pub fn exists(name: &str) -> bool {
    ALL.iter().any(|rule| rule.name == name)
}
