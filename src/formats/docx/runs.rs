//! What stands in a Word paragraph: runs of text, form fields, equations, and references to other parts.

use catena_notes::error::Result;
use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::has_word;

use super::Reader;
use super::styles::{self, is_on, value};
use crate::markup::Node;
use crate::office::{drawings, symbols};
use crate::parts::{Outline, Part};
use crate::scripts::{self, BREAK};
use crate::zip::Archive;
use crate::{formula, marks};

impl Reader<'_> {
    /// An element's text on one line.
    pub(super) fn words(&mut self, node: Node) -> String {
        let mut text = String::new();
        self.runs(node, &mut text);
        one_line(&scripts::resolved(&text))
    }

    pub(super) fn runs(&mut self, parent: Node, text: &mut String) {
        for node in parent.children() {
            match node.name() {
                "w:t" => {
                    let font = parent
                        .child("w:rpr")
                        .and_then(|all| all.child("w:rfonts")?.attribute("w:ascii"));
                    text.extend(
                        node.raw_text()
                            .chars()
                            .map(|c| symbols::shown(font.unwrap_or_default(), c)),
                    );
                }
                "w:sym" => {
                    let code = node
                        .attribute("w:char")
                        .and_then(|hex| u32::from_str_radix(hex, 16).ok());
                    let font = node.attribute("w:font").unwrap_or_default();
                    text.extend(
                        code.and_then(char::from_u32)
                            .map(|c| symbols::shown(font, c)),
                    );
                }
                "m:omath" => text.push_str(&formula::linear(node)),
                "w:nobreakhyphen" => text.push('-'),
                "w:tab" | "w:ptab" => text.push('\t'),
                "w:br" | "w:cr" => text.push(BREAK),
                "w:r" => self.run(node, text),
                "w:ffdata" => text.extend(field_value(node)),
                "w:sdt"
                    if node
                        .child("w:sdtpr")
                        .is_some_and(|all| all.child("w14:checkbox").is_some()) =>
                {
                    let state = node
                        .all("checked")
                        .next()
                        .and_then(|state| state.attribute("w14:val"));
                    text.push_str(&marks::checkbox(matches!(state, Some("1" | "true"))));
                }
                "w:footnotereference" | "w:endnotereference" => {
                    let key = format!(
                        "{}{}",
                        node.name(),
                        node.attribute("w:id").unwrap_or_default()
                    );
                    self.asides
                        .extend(self.notes.remove(&key).as_deref().map(Part::paragraph));
                }
                "w:txbxcontent" => self.text_box(node),
                "w:tbl" => self.inner_table(node, text),
                "w:object" => self.objects += 1,
                "pic:pic" | "v:imagedata" => self.asides.push(drawings::picture("")),
                "wp:inline" | "wp:anchor" => self.drawing(node, text),
                "c:chart" | "cx:chart" => self.other_part(node.attribute("r:id"), drawings::chart),
                "dgm:relids" => self.other_part(node.attribute("r:dm"), drawings::diagram),
                "w:p" => {
                    if let Some((_, Some(number))) = self.count(node) {
                        text.extend([&number, " "]);
                    }
                    self.runs(node, text);
                    text.push(BREAK);
                }
                // The fallback repeats a text box for older versions of Word.
                name if has_word("w:del w:movefrom w:ppr w:rpr w:rt mc:fallback", name) => {}
                _ => self.runs(node, text),
            }
        }
    }

    fn run(&mut self, run: Node, text: &mut String) {
        let properties = run.child("w:rpr");
        let style = properties.and_then(|all| self.styles.get(value(all, "w:rstyle")?));
        if is_on(properties, "w:vanish") || style.is_some_and(|style| style.is_hidden) {
            return;
        }
        let is_struck = styles::is_struck(properties) || style.is_some_and(|style| style.is_struck);
        let level = styles::script(properties).or(style.and_then(|style| style.script));
        let mut own = String::new();
        self.runs(run, &mut own);
        let level = level.or(styles::shift(properties).filter(|_| (1..=6).contains(&own.len())));
        marks::push_run(text, &own, level, is_struck);
    }

    /// A table inside a cell, row by row.
    fn inner_table(&mut self, table: Node, text: &mut String) {
        let (parts, asides) = (
            std::mem::take(&mut self.parts),
            std::mem::take(&mut self.asides),
        );
        self.table(table);
        let inner = std::mem::replace(&mut self.parts, parts);
        self.asides.splice(..0, asides);
        for block in Outline::of(None, inner).blocks {
            text.extend([" (", &block.text, ") "]);
        }
    }

    fn text_box(&mut self, content: Node) {
        let (parts, asides) = (
            std::mem::take(&mut self.parts),
            std::mem::take(&mut self.asides),
        );
        self.blocks(content);
        let inner = std::mem::replace(&mut self.parts, parts);
        self.asides = asides;
        // A heading in a box does not start a section of the text around it.
        self.asides.extend(inner.into_iter().map(|part| match part {
            Part::Heading { text, .. } => Part::paragraph(&text),
            other => other,
        }));
    }

    /// The frame around a picture has its alternative text.
    fn drawing(&mut self, frame: Node, text: &mut String) {
        let first = self.asides.len();
        self.runs(frame, text);
        let description = frame
            .child("wp:docpr")
            .and_then(|all| all.attribute("descr"));
        if let (Some(Part::Image { alt, .. }), Some(description)) =
            (self.asides.get_mut(first), description)
        {
            *alt = description.into();
        }
    }

    fn other_part(&mut self, id: Option<&str>, read: fn(&Archive, &str) -> Result<Vec<Part>>) {
        match read(
            self.archive,
            id.and_then(|id| self.relations.path(id))
                .unwrap_or_default(),
        ) {
            Ok(parts) => self.asides.extend(parts),
            Err(error) => self.failure = Some(error),
        }
    }
}

/// What an older form's checkbox or drop-down shows. A text field's value follows as ordinary runs.
fn field_value(field: Node) -> Option<String> {
    if let Some(checkbox) = field.child("w:checkbox") {
        let state = if checkbox.child("w:checked").is_some() {
            "w:checked"
        } else {
            "w:default"
        };
        return Some(marks::checkbox(is_on(Some(checkbox), state)));
    }
    let list = field.child("w:ddlist")?;
    let chosen = value(list, "w:result")
        .or(value(list, "w:default"))
        .and_then(|at| at.parse().ok());
    list.all("listentry")
        .nth(chosen.unwrap_or(0))?
        .attribute("w:val")
        .map(String::from)
}
