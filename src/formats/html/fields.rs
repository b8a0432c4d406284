//! What a page shows without words of its own: a form's answers, and ticks and crosses that are drawn as icons.

use catena_notes::sentences::has_word;

use crate::markup::Node;

/// Whether a box is ticked, if the element is one.
pub fn checkbox(node: Node) -> Option<bool> {
    let is_box = |name| {
        node.attribute(name)
            .is_some_and(|kind| has_word("checkbox radio switch", kind))
    };
    if node.name() == "input" {
        // Style sheets use checkboxes to fold menus and notes.
        let is_toggle = node
            .attribute("class")
            .is_some_and(|class| class.contains("toggle"));
        (is_box("type") && !is_toggle).then(|| node.attribute("checked").is_some())
    } else if is_box("role") {
        Some(node.attribute("aria-checked")? == "true")
    } else {
        // Notion draws its own.
        node.has_class("checkbox-on checkbox-off")
            .then(|| node.has_class("checkbox-on"))
    }
}

/// What has been typed into a field, or chosen in it.
pub fn value(field: Node) -> Option<String> {
    const WORDLESS: &str = "hidden password submit button reset image file search checkbox radio";
    match field.name() {
        "select" => {
            let chosen: Vec<String> = field
                .all("option")
                .filter(|option| option.attribute("selected").is_some())
                .filter_map(Node::text)
                .collect();
            match field.attribute("multiple") {
                None if chosen.is_empty() => field.all("option").next()?.text(),
                _ => Some(chosen.join(", ")),
            }
        }
        "textarea" => field.text(),
        "input" if !has_word(WORDLESS, field.attribute("type").unwrap_or("text")) => {
            field.attribute("value").map(String::from)
        }
        _ => None,
    }
    .filter(|value| !value.trim().is_empty())
}

/// Whether an element is a form that someone has filled in, as against one that asks its reader to search or sign up.
pub fn is_answered_form(node: Node) -> bool {
    let asks = |field: Node| {
        let kind = field.attribute("type").unwrap_or("text");
        has_word("input textarea", field.name())
            && has_word("text email password search", kind)
            && value(field).is_none()
    };
    let answers = |field: Node| {
        checkbox(field).is_some() || (field.name() != "select" && value(field).is_some())
    };
    node.name() == "form" && node.descendants().any(answers) && !node.descendants().any(asks)
}

/// The tick or cross that an icon draws, by the names that icon sets give them.
pub fn icon(node: Node) -> Option<&'static str> {
    if !has_word("i span svg", node.name()) {
        return None;
    }
    let sign = node.attribute("class")?.split(' ').find_map(|class| {
        let (set, name) = class.split_once('-')?;
        match name.split('-').next()? {
            _ if !has_word("fa bi icon lucide feather glyphicon octicon mdi", set) => None,
            "check" | "checkmark" | "tick" | "ok" => Some(" ✓ "),
            "x" if name.contains("twitter") => None,
            "times" | "xmark" | "x" | "cross" => Some(" ✗ "),
            _ => None,
        }
    })?;
    let is_hidden =
        node.attribute("hidden").is_some() || node.style("display").as_deref() == Some("none");
    (!is_hidden && (node.name() == "svg" || node.text().is_none())).then_some(sign)
}

/// What a table's cell that shows only an icon calls it for those who cannot see it.
pub fn icon_name(cell: Node) -> Option<String> {
    cell.descendants().find_map(|inner| {
        if inner.name() == "title" || inner.has_class("sr-only visually-hidden") {
            return inner.text();
        }
        let name = match inner.name() {
            "img" => inner.attribute("alt"),
            "svg" | "i" | "span" => inner.attribute("aria-label").or(inner.attribute("title")),
            _ => None,
        };
        name.filter(|name| (1..=40).contains(&name.len()))
            .map(String::from)
    })
}
