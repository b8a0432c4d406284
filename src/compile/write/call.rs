//! One call to the writer, from its prompt to the pages that come of it.

use std::collections::BTreeSet;

use catena_notes::error::Result;
use catena_notes::message;
use catena_notes::message::{Argument, Message};
use catena_notes::paths::parent;
use catena_notes::wording::truncate;
use catena_page::names::name_key;
use catena_page::schema::{OVERVIEW, SOURCE};
use catena_page::{Block, Citation, Claim, Page, claims, claims_mut, parse_reply};
use catena_store::host::Step;
use catena_store::wiki::property_links::{PARENT, linked_pages};

use super::assignment::Assignment;
use super::draft::Draft;
use super::prompt::{self, Passages};
use super::properties::{self, ProposedProperty};
use super::references::CallReferences;
use super::reply::{self, PageReply};
use super::{checking, conflicts, preserving};
use crate::context::CompileContext;
use crate::evidence::Shown;

const MAX_CHILDREN: usize = 8;
/// The lead-ins that `source-page.md` asks for.
const SOURCE_PAGE_LABELS: &str = "Adds, Confirms, Differs, Bear in mind";

/// What came of one assignment.
pub enum Rewrite {
    Written {
        page: Box<Page>,
        children: Vec<Child>,
        warnings: Vec<Message>,
        unwritten: Vec<Citation>,
    },
    /// The page stays as it was, for this reason.
    Refused(Message),
}

/// Sections that a page gives to a child page.
pub struct Child {
    pub path: String,
    pub title: String,
    pub description: String,
    pub blocks: Vec<Block>,
}

/// A page as the writer proposes it, on its way through the checks.
#[derive(Default)]
pub struct Proposal {
    /// The position of its assignment; for a child page, its parent's.
    pub assignment: usize,
    /// Where it goes, if it is a child page.
    pub child_path: Option<String>,
    pub title: String,
    pub description: String,
    pub properties: Vec<ProposedProperty>,
    pub blocks: Vec<Block>,
    /// The passages whose old statements it leaves out on purpose.
    pub dropped: Vec<usize>,
    /// The claims that failed the check and its repair.
    pub left_out: Vec<Claim>,
    pub warnings: Vec<Message>,
}

/// What the checks of one reply have at hand.
pub struct Call<'a> {
    pub context: &'a CompileContext<'a>,
    pub assignments: &'a [Assignment],
    pub references: CallReferences<'a>,
    pub shown: Shown,
    /// For each assignment, why its page is refused.
    pub refusals: Vec<Option<Message>>,
}

/// Gives one rewrite for each assignment.
pub async fn call(
    context: &CompileContext<'_>,
    system: &str,
    drafts: &[Draft],
    assignments: &[Assignment],
) -> Result<Vec<Rewrite>> {
    let titles: Vec<&str> = assignments
        .iter()
        .map(|page| drafts[page.draft].title.as_str())
        .collect();
    let passages = Passages::gather(context, drafts, assignments).await;
    let prompt = prompt::build(context, system, drafts, assignments, &passages);
    if prompt.task == "overview" {
        context.report(
            Step::Overview,
            message!(writing_overview, "Writing the overview"),
        );
    } else {
        context.report(
            Step::Write,
            message!(
                writing_pages,
                "Writing {pages}",
                pages = truncate(&titles.join(", "), 200)
            ),
        );
    }
    let replies = reply::split(&context.model.prose(&prompt).await?, &titles);

    let mut call = Call {
        context,
        assignments,
        references: CallReferences {
            wiki: context.wiki,
            drafts,
            passages: &passages,
            children: Vec::new(),
            own_excerpts: Default::default(),
        },
        shown: Shown::new(passages.numbered.all()),
        refusals: vec![None; assignments.len()],
    };
    call.shown = call.shown.given(&given_text(context, drafts, &prompt.text));
    let mut proposals = call.read(&replies);
    checking::check(&mut call, &mut proposals).await?;
    for proposal in &mut proposals {
        conflicts::settle(&call, proposal);
    }
    preserving::preserve(&mut call, &mut proposals).await?;
    Ok((0..assignments.len())
        .map(|at| call.finish(at, &mut proposals))
        .collect())
}

/// The words that a reply may use without a passage: the names of pages, and the schema's headings.
fn given_text(context: &CompileContext, drafts: &[Draft], prompt: &str) -> String {
    let listed = prompt
        .lines()
        .skip(1)
        .map_while(|line| line.strip_prefix("- "));
    let mut names: Vec<String> = listed
        .filter_map(|line| line.split(" (").next())
        .map(String::from)
        .collect();
    for draft in drafts {
        names.push(draft.title.clone());
        names.extend(draft.page.front.list("aliases"));
        names.extend(draft.given.iter().cloned());
        names.extend(draft.related.iter().map(|statement| statement.page.clone()));
    }
    names.extend(
        context
            .wiki
            .schema
            .types
            .iter()
            .flat_map(|kind| &kind.sections)
            .cloned(),
    );
    names.push(SOURCE_PAGE_LABELS.into());
    names.join("\n")
}

impl<'a> Call<'a> {
    pub fn draft(&self, assignment: usize) -> &'a Draft {
        &self.references.drafts[self.assignments[assignment].draft]
    }

    /// The blocks that an assignment's reply replaces.
    pub fn old_blocks(&self, assignment: usize) -> &'a [Block] {
        &self.draft(assignment).page.blocks[self.assignments[assignment].range.clone()]
    }

    pub fn is_refused(&self, proposal: &Proposal) -> bool {
        self.refusals[proposal.assignment].is_some()
    }

    /// Parses the reply's pages. One that is unchanged gives no proposal.
    fn read(&mut self, replies: &[PageReply]) -> Vec<Proposal> {
        let mut found: Vec<(usize, Option<String>, PageReply)> = Vec::new();
        for at in 0..self.assignments.len() {
            let draft = self.draft(at);
            let Some(reply) = replies.iter().find(|reply| reply.is_for(&draft.title)) else {
                self.refusals[at] = Some(message!(
                    reply_lacks_page,
                    "The reply had no page with this title."
                ));
                continue;
            };
            if !reply.is_unchanged() {
                let own = found.len();
                found.push((at, None, reply.clone()));
                for child in replies.iter().filter(|child| self.is_child(at, child)) {
                    match self.child_path(at, child) {
                        Some(path) if found.len() - own <= MAX_CHILDREN => {
                            found.push((at, Some(path), child.clone()));
                        }
                        _ => found[own].2.take_back(child),
                    }
                }
            } else if draft.claim_count() == 0 && !draft.is_derived() {
                self.refusals[at] = Some(empty_page());
            }
        }
        let children = found
            .iter()
            .filter_map(|(_, path, reply)| Some((reply.title.clone(), path.clone()?)));
        self.references.children = children.collect();

        let mut proposals = Vec::new();
        for (assignment, child_path, reply) in found {
            if child_path.is_none() {
                let excerpts = self.draft(assignment).page.excerpts();
                self.references.own_excerpts.replace(excerpts);
            }
            let parsed = parse_reply(&reply.body, &self.references);
            let kind = self
                .context
                .wiki
                .schema
                .page_type(&self.draft(assignment).kind);
            let warn = |problem: &catena_page::Problem| left_out(&reply.title, &problem.message());
            let description = match self.draft(assignment).kind.as_str() {
                OVERVIEW => String::new(),
                _ => plain_words(&reply.description, &self.references),
            };
            proposals.push(Proposal {
                assignment,
                title: reply.title.clone(),
                description,
                properties: kind
                    .filter(|_| child_path.is_none())
                    .map_or_else(Vec::new, |kind| {
                        properties::read(kind, &reply, &self.references)
                    }),
                child_path,
                dropped: reply.dropped.clone(),
                warnings: parsed.problems.iter().map(warn).collect(),
                blocks: parsed.blocks,
                left_out: Vec::new(),
            });
        }
        proposals
    }

    /// Whether a page of the reply is meant as a child of this assignment's.
    fn is_child(&self, assignment: usize, child: &PageReply) -> bool {
        let draft = self.draft(assignment);
        let can_have_children = !draft.is_derived() && draft.kind != SOURCE;
        let is_assigned = (0..self.assignments.len()).any(|at| child.is_for(&self.draft(at).title));
        can_have_children && !is_assigned && name_key(&child.parent) == name_key(&draft.title)
    }

    /// Where a child goes: to a new page, or to a child that its parent has already.
    fn child_path(&self, assignment: usize, child: &PageReply) -> Option<String> {
        let (wiki, draft) = (self.context.wiki, self.draft(assignment));
        if !child.title.contains(char::is_alphanumeric) || wiki.catalog.was_removed(&child.title) {
            return None;
        }
        let Some(path) = catena_page::References::link(&self.references, &child.title) else {
            return Some(wiki.free_path(parent(&draft.path), &child.title, &draft.kind));
        };
        let at_hand = self
            .references
            .drafts
            .iter()
            .find(|other| other.path == path);
        let page = at_hand
            .map(|other| other.page.clone())
            .or_else(|| wiki.page(&path))?;
        let is_child = linked_pages(wiki, &page, PARENT, &path).contains(&draft.path);
        // A page that is being written in another call would be replaced without these sections.
        let is_free = at_hand.is_none_or(|other| other.sent.is_empty() && other.base.is_none());
        (is_child && is_free && page.read_only.is_none() && page.removed_passages().is_empty())
            .then_some(path)
    }

    fn finish(&self, at: usize, proposals: &mut [Proposal]) -> Rewrite {
        if let Some(reason) = &self.refusals[at] {
            return Rewrite::Refused(reason.clone());
        }
        let (draft, assignment) = (self.draft(at), &self.assignments[at]);
        let mut page = Box::new(draft.page.clone());
        let (mut children, mut warnings, mut failed) = (Vec::new(), Vec::new(), Vec::new());
        let mut cited = BTreeSet::new();
        for proposal in proposals
            .iter_mut()
            .filter(|proposal| proposal.assignment == at)
        {
            let mut blocks = std::mem::take(&mut proposal.blocks);
            for claim in claims_mut(&mut blocks)
                .into_iter()
                .filter(|claim| !claim.is_persons())
            {
                cited.extend(claim.citations.iter().map(|citation| citation.id));
                self.references.join_citations(claim);
            }
            warnings.append(&mut proposal.warnings);
            failed.extend(
                proposal
                    .left_out
                    .iter()
                    .flat_map(|claim| &claim.citations)
                    .map(|citation| citation.id),
            );
            if let Some(path) = proposal.child_path.take() {
                if claims(&blocks).iter().any(|claim| claim.is_cited()) {
                    children.push(Child {
                        path,
                        title: proposal.title.clone(),
                        description: proposal.description.clone(),
                        blocks,
                    });
                }
                continue;
            }
            let replaced = page.replace(assignment.range.clone(), blocks);
            warnings.extend(
                replaced
                    .refused
                    .iter()
                    .map(|problem| left_out(&draft.title, &problem.message())),
            );
            if assignment.range.start == 0
                && !proposal.description.is_empty()
                && page.blocks != draft.page.blocks
            {
                page.set_description(&proposal.description);
            }
            properties::set(&mut page, &proposal.properties);
        }
        let new = assignment.incoming.iter().map(|quote| &quote.citation);
        let unwritten = new
            .filter(|citation| failed.contains(&citation.id) && !cited.contains(&citation.id))
            .cloned()
            .collect();
        Rewrite::Written {
            page,
            children,
            warnings,
            unwritten,
        }
    }
}

/// A line of a reply without its markup and markers.
fn plain_words(markdown: &str, references: &CallReferences) -> String {
    let blocks = parse_reply(markdown, references).blocks;
    let words: Vec<String> = claims(&blocks)
        .iter()
        .filter(|claim| !claim.is_persons())
        .map(|claim| claim.plain())
        .collect();
    truncate(&words.join(" "), 200)
}

pub fn left_out(page: &str, fault: &(impl Argument + ?Sized)) -> Message {
    message!(left_out_of_page, "Left out of {page}: {fault}", page, fault)
}

pub fn empty_page() -> Message {
    message!(
        reply_left_page_empty,
        "The reply had no sentence with the number of a passage that supports it."
    )
}
