//! The report note. It names pages and repeats none of their sentences, so a retraction leaves no claim behind in it.

use catena_notes::error::Result;
use catena_notes::generated::GENERATED;
use catena_notes::markdown::escape::{escape, link_label};
use catena_notes::message;
use catena_notes::message::Message;
use catena_notes::wording::{count, first_of};
use catena_page::citation::{is_linkable, link_to};
use catena_page::region::line_end;
use catena_page::report;
use catena_store::change::{ChangeSet, Role};
use catena_store::host::Host;
use catena_store::session::Session;
use catena_store::wiki::Wiki;
use catena_store::wiki::editor::Editor;

use super::analyse;
use super::types::{GapKind, GraphInsight, GraphReport, GraphReportRequest};

const TITLE: &str = "Graph report";
const END: &str = "<!-- /catena-generated -->";
const SHOWN_COMMUNITIES: usize = 30;
const SHOWN_PAGES: usize = 8;

fn job() -> Message {
    message!(title_graph_report, "Write the graph report")
}

pub async fn write(
    session: &Session,
    host: &dyn Host,
    request: GraphReportRequest,
) -> Result<GraphReport> {
    let wiki = Wiki::open(session, host).await?;
    let (graph, insight) = analyse(&wiki, host, &request.graph)?;
    let link = |path: &str| {
        let title = graph
            .find(path)
            .map_or(catena_notes::vault::title(path), |node| {
                &graph.nodes[node as usize].title
            });
        if is_linkable(path) && !link_label(title).is_empty() {
            link_to(path, title)
        } else {
            escape(title)
        }
    };
    let region = format!(
        "{}\n{}{END}",
        start(),
        report::with_hashes(&render(&insight, &link))
    );
    let path = place(&wiki);
    let text = |wiki: &Wiki| {
        Some(with_region(
            wiki.text(&path).as_deref().unwrap_or_default(),
            &region,
        ))
    };

    // A folder of notes that is no wiki gets the report and nothing else.
    if !wiki.is_declared() {
        let mut changes = ChangeSet::begin(session, host, job(), request.dry_run).await?;
        changes.put(&path, text(&wiki), Role::Page);
        if !changes.is_empty() {
            changes.commit().await?;
        }
        return Ok(GraphReport {
            changes: changes.summary(),
            path,
        });
    }
    let mut editor = Editor::open(session, host, job(), request.dry_run).await?;
    let stage = |editor: &mut Editor| {
        let text = text(editor);
        if text != editor.text(&path) {
            editor.put(&path, text);
            editor.log("graph", TITLE, &[]);
        }
        Ok(())
    };
    editor.apply(stage).await?;
    Ok(GraphReport {
        changes: editor.finish(),
        path,
    })
}

fn start() -> String {
    format!("{GENERATED}graph -->")
}

/// Where the report is, though a person moved it within the wiki; or else a name that is free.
fn place(wiki: &Wiki) -> String {
    let (vault, folder, start) = (wiki.vault(), &wiki.schema.layout.wiki, start());
    let mut others = vault
        .paths_under(folder)
        .filter(|path| wiki.holds(path) && !wiki.catalog.pages.contains_key(*path));
    let found = others.find(|path| vault.text(path).is_some_and(|text| text.contains(&start)));
    found.map_or_else(|| wiki.free_path(folder, TITLE, "generated"), String::from)
}

/// What a person wrote above or below the markers stays, and what they wrote between them moves below.
fn with_region(old: &str, region: &str) -> String {
    let Some((before, rest)) = old.split_once(&start()) else {
        return format!("{region}\n");
    };
    let (inside, after) = rest.split_once(END).map_or_else(
        || ("", format!("\n{rest}")),
        |(inside, after)| (inside, after.into()),
    );
    let new = (region.to_owned() + &report::moved_below(inside)).replace('\n', line_end(old));
    format!("{before}{new}{after}")
}

fn render(insight: &GraphInsight, link: &dyn Fn(&str) -> String) -> String {
    let GraphInsight {
        pages,
        links,
        inferred,
        modularity,
        communities,
        ..
    } = insight;
    let links_to = |paths: &[String]| {
        paths
            .iter()
            .map(|path| link(path))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let label = |at: &u32| escape(&communities[*at as usize].label);
    let groups = communities
        .iter()
        .filter(|community| community.pages.len() > 1);
    let mut text = format!(
        "Catena Wiki made this report from the links, and writes it anew each time.\n\n\
         | Pages | Written links | Inferred edges | Stated relations | Communities | Modularity |\n\
         |---|---|---|---|---|---|\n| {pages} | {links} | {inferred} | {} | {} | 0.{:02} |\n",
        insight.relations.len(),
        groups.clone().count(),
        (modularity * 100.0).round().min(99.0) as u32,
    );
    let mut section = |heading: &str, lines: &mut dyn Iterator<Item = String>| {
        let list: String = lines
            .flat_map(|line| ["- ".into(), line, "\n".into()])
            .collect();
        if !list.is_empty() {
            text += &format!("\n## {heading}\n\n{list}");
        }
    };
    let mut groups = groups.take(SHOWN_COMMUNITIES).map(|community| {
        let pages: Vec<String> = community.pages.iter().map(|path| link(path)).collect();
        format!(
            "**{}** ({} pages): {}",
            escape(&community.label),
            pages.len(),
            first_of(&pages, SHOWN_PAGES)
        )
    });
    section("Communities", &mut groups);
    let mut hubs = insight.hubs.iter().map(|hub| {
        format!(
            "{}: linked with {}",
            link(&hub.path),
            count(hub.degree, "page")
        )
    });
    section("Hubs", &mut hubs);
    let mut bridges = insight.bridges.iter().map(|bridge| {
        format!(
            "{} joins {}",
            link(&bridge.path),
            bridge
                .joins
                .iter()
                .map(|at| format!("*{}*", label(at)))
                .collect::<Vec<_>>()
                .join(", ")
        )
    });
    section("Bridges", &mut bridges);
    let mut surprises = insight.surprises.iter().map(|edge| {
        format!(
            "{} and {} ({})",
            link(&edge.from),
            link(&edge.to),
            if edge.inferred {
                "inferred"
            } else {
                "written link"
            }
        )
    });
    section("Surprising connections", &mut surprises);
    let mut gaps = insight.gaps.iter().map(|gap| {
        // A dispute's topic is a source's claim in brief.
        let question = if gap.kind == GapKind::Dispute {
            "Which source is right?"
        } else {
            gap.question.as_str()
        };
        format!(
            "{} {} See {}.",
            escape(question),
            escape(&gap.reason),
            links_to(&gap.pages)
        )
    });
    section("Questions worth asking", &mut gaps);
    text + "\n"
}
