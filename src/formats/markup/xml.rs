//! XML into a tree. A file that is cut off is refused; the slips that feeds and books are known for are not.

use std::collections::HashMap;

use catena_notes::error::Result;
use html_escape::decode_html_entities;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{Attributes, Builder, MAX_DEPTH};
use crate::limits::damaged;

/// How Office's namespaces end, in their transitional and strict forms, and the prefixes that the readers know.
const NAMESPACES: [(&str, &str); 9] = [
    ("wordprocessingml/main", "w"),
    ("presentationml/main", "p"),
    ("drawingml/main", "a"),
    ("drawingml/chart", "c"),
    ("drawingml/diagram", "dgm"),
    ("drawingml/picture", "pic"),
    ("officeDocument/math", "m"),
    ("officeDocument/relationships", "r"),
    ("markup-compatibility", "mc"),
];

pub fn parse(xml: &str, builder: &mut Builder) -> Result<()> {
    let mut reader = Reader::from_str(xml);
    let config = reader.config_mut();
    (
        config.allow_dangling_amp,
        config.allow_unmatched_ends,
        config.check_end_names,
    ) = (true, true, false);
    let mut prefixes = Prefixes::default();
    let mut text = String::new();
    loop {
        let event = reader.read_event().map_err(|_| damaged())?;
        if matches!(
            event,
            Event::Start(_) | Event::Empty(_) | Event::End(_) | Event::Eof
        ) && !text.is_empty()
        {
            builder.text(&std::mem::take(&mut text))?;
        }
        match &event {
            Event::Text(words) => text.push_str(&words.xml10_content()),
            Event::CData(words) => text.push_str(&words.xml10_content()),
            Event::GeneralRef(name) => text.push_str(&decode_html_entities(&format!(
                "&{};",
                name.xml10_content()
            ))),
            Event::Start(tag) | Event::Empty(tag) => {
                let attributes = prefixes.attributes(tag);
                let name = prefixes.usual(tag.name().as_ref());
                builder.open(&name, attributes)?;
                // Authors leave these open in the HTML that they paste into XML.
                if matches!(event, Event::Empty(_)) || matches!(name.as_str(), "br" | "hr" | "img")
                {
                    builder.close();
                }
            }
            Event::End(tag) => {
                let name = prefixes.usual(tag.name().as_ref());
                let mut innermost = builder.open.iter().skip(1).rev().take(MAX_DEPTH);
                if let Some(inner) =
                    innermost.position(|index| *builder.entries[*index].value == name)
                {
                    (0..=inner).for_each(|_| builder.close());
                }
            }
            Event::Eof if builder.open.len() > 1 => return Err(damaged()),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// A file may give a namespace any prefix. This has the usual one for each that the file has declared.
#[derive(Default)]
struct Prefixes(HashMap<String, &'static str>);

impl Prefixes {
    fn attributes(&mut self, tag: &BytesStart) -> Attributes {
        let mut all = tag.html_attributes();
        let mut kept = Vec::new();
        for attribute in all.with_checks(false).flatten() {
            let (key, value): (&str, &str) = (attribute.key.as_ref(), &attribute.value);
            match key.strip_prefix("xmlns:") {
                Some(prefix) => self.declare(prefix, value),
                None => kept.push((self.usual(key).into(), decode_html_entities(value).into())),
            }
        }
        kept.into()
    }

    fn declare(&mut self, prefix: &str, namespace: &str) {
        let namespace = namespace.replace("/2006", "");
        if let Some((_, usual)) = NAMESPACES.iter().find(|(end, _)| namespace.ends_with(end)) {
            self.0.insert(prefix.into(), usual);
        }
    }

    fn usual(&self, name: &str) -> String {
        match name
            .split_once(':')
            .and_then(|(prefix, local)| Some((self.0.get(prefix)?, local)))
        {
            Some((prefix, local)) => [prefix, ":", local].concat().to_ascii_lowercase(),
            None => name.to_ascii_lowercase(),
        }
    }
}
