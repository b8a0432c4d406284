//! The property that keeps a note out of every export.

use catena_notes::front_matter::FrontMatter;

use crate::page::Page;

pub const PUBLISH: &str = "publish";

pub fn is_private(front: &FrontMatter) -> bool {
    let value = front.text(PUBLISH).unwrap_or_default().to_lowercase();
    ["false", "no", "off"].contains(&value.as_str())
}

impl Page {
    /// Makes the page as private as what it came from, unless the person has set the property themselves.
    pub fn set_private(&mut self, is_private: bool) {
        self.set_shared(PUBLISH, |page| match is_private {
            true => page.front.set_literal(PUBLISH, "false"),
            false => page.front.set_text(PUBLISH, ""),
        });
    }
}
