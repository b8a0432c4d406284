//! Splits a writer's reply into its pages, and reads the lines that stand above each page's text.

use catena_notes::markdown::escape::one_line;
use catena_notes::sentences::unmarked;
use catena_page::names::name_key;

use crate::evidence::passages::number_ranges;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PageReply {
    pub title: String,
    pub description: String,
    /// For a child page, the title of the page that it comes from.
    pub parent: String,
    /// The passages whose old statements the writer left out on purpose.
    pub dropped: Vec<usize>,
    /// Each property's name, and its value with its markers.
    pub properties: Vec<(String, String)>,
    /// Markdown with `[n]` markers.
    pub body: String,
}

impl PageReply {
    /// Whether the writer says that the page has nothing to gain.
    pub fn is_unchanged(&self) -> bool {
        self.body
            .trim_matches(|c: char| !c.is_alphanumeric())
            .eq_ignore_ascii_case("unchanged")
    }

    pub fn is_for(&self, title: &str) -> bool {
        name_key(&self.title) == name_key(&bare_title(title))
    }

    /// Keeps the text of a child that cannot have a page of its own.
    pub fn take_back(&mut self, child: &Self) {
        if !child.body.starts_with('#') {
            self.body.extend(["\n## ", &child.title, "\n"]);
        }
        self.body.extend(["\n", &child.body]);
    }

    /// Takes a line from above the text, and says whether it was one.
    fn take_heading_line(&mut self, line: &str) -> bool {
        if line.trim().is_empty()
            || line
                .strip_prefix("# ")
                .is_some_and(|title| self.is_for(title))
        {
            return true;
        }
        let Some((key, value)) = line.split_once(':') else {
            return false;
        };
        let value = value.trim_start_matches('*').trim();
        match key.trim_matches(['*', ' ']).to_lowercase().as_str() {
            "description" => self.description = value.into(),
            "parent" => self.parent = bare_title(value),
            "dropped" => {
                for (numbers, _) in value
                    .split('[')
                    .skip(1)
                    .filter_map(|rest| rest.split_once(']'))
                {
                    self.dropped.extend(number_ranges(numbers));
                }
            }
            key => match key.strip_prefix("property ") {
                Some(name) => self.properties.push((name.trim().into(), value.into())),
                None => return false,
            },
        }
        true
    }
}

/// The pages of a reply to a request for `titles`. Where that is one page, the reply may misname it or not name it.
pub fn split(reply: &str, titles: &[&str]) -> Vec<PageReply> {
    let mut pages = vec![PageReply::default()];
    for line in without_outer_fence(reply).lines() {
        let title = line.strip_prefix("===").map(bare_title).unwrap_or_default();
        if !title.is_empty() {
            pages.push(PageReply {
                title,
                ..PageReply::default()
            });
        } else if let Some(page) = pages.last_mut()
            && !(page.body.is_empty() && page.take_heading_line(line))
        {
            page.body.extend([line, "\n"]);
        }
    }
    if pages.len() > 1 || !pages[0].body.contains(['[', '{']) {
        pages.remove(0);
    }
    // A model may take "(source)" in a title for a remark, and leave it off.
    for title in titles {
        if let Some((short, _)) = title.rsplit_once(" (")
            && !pages.iter().any(|page| page.is_for(title))
            && let Some(page) = pages
                .iter_mut()
                .filter(|page| page.is_for(short))
                .nth(usize::from(titles.contains(&short)))
        {
            page.title = bare_title(title);
        }
    }
    if let [only] = titles
        && !pages.iter().any(|page| page.is_for(only))
        && let Some(first) = pages.first_mut()
    {
        first.title = bare_title(only);
    }
    pages
}

fn without_outer_fence(reply: &str) -> &str {
    let reply = reply.trim();
    let fenced = reply
        .strip_prefix("```")
        .and_then(|rest| rest.strip_suffix("```"));
    fenced
        .and_then(|inner| inner.split_once('\n'))
        .map_or(reply, |(_, text)| text)
}

fn bare_title(text: &str) -> String {
    one_line(unmarked(
        text.trim_matches(['=', ' ']),
        &['[', ']', '*', '"'],
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_pages_with_the_lines_above_their_text() {
        let reply = "Here you are.\n=== Mill\nDescription: A mill.\nDropped: [3][5-6] said in 1931\nProperty Year: 1890 [2]\n\n\
            # Mill\nNote: it turns.[1]\n\n=== **Wheel** ===\nParent: Mill\n\nUnchanged.\n";
        let [mill, wheel] = &split(reply, &["Mill", "Weir"])[..] else {
            panic!()
        };
        assert_eq!(
            (&*mill.description, &mill.dropped[..]),
            ("A mill.", &[3, 5, 6][..])
        );
        assert_eq!(mill.properties, [("year".into(), "1890 [2]".into())]);
        assert_eq!(mill.body.trim(), "Note: it turns.[1]");
        assert!(wheel.is_for("wheel") && wheel.parent == "Mill" && wheel.is_unchanged());
    }

    #[test]
    fn a_title_may_lack_its_bracketed_end() {
        let titles = ["Mill", "Mill (source)", "Weir (source)"];
        let pages = split("=== Mill\nA.[1]\n=== Mill\nB.[1]\n=== Weir\nC.[1]", &titles);
        assert_eq!(Vec::from_iter(pages.iter().map(|page| &page.title)), titles);
    }

    #[test]
    fn a_single_page_needs_no_title_but_chatter_is_no_page() {
        assert!(split("```markdown\nIt turns.[1]\n```", &["Mill"])[0].is_for("Mill"));
        assert_eq!(split("Here is a poem.", &["Mill"]), []);
    }
}
