//! Merges three versions of a tree of blocks. Where both sides changed a place, their changes are woven into our layout.
//! A claim that one side moved or dropped may be left over: [`super::three_way`] counts them.

use std::hash::{Hash, Hasher};

use similar::MergeResolution;
use xxhash_rust::xxh3::Xxh3Default;

use super::lines::{hash_of, regions};
use super::pairing::{is_reordered, origins};
use crate::body::block::{Block, Cell, Kind, List, Table};
use crate::body::callout::Callout;
use crate::body::claim::{Claim, Owner};
use crate::body::marks::ends_in_block_id;
use crate::body::traversal::claims;

/// The origin of a part that has been joined or added, and so is no version of another.
const TAKEN: usize = usize::MAX;

/// A block, list item, row or claim.
pub(super) trait Part: Clone + Hash + PartialEq {
    /// What it is recognised by after a move.
    fn name(&self) -> u64 {
        digest(self)
    }

    /// Adds what another version of it would share: hashes of its claims, passages and lines.
    fn mark(&self, marks: &mut Vec<u64>);

    /// One part with what both sides did to it, or `None` if the two cannot be one.
    fn joined(base: Option<&Self>, ours: &Self, theirs: &Self) -> Option<Self>;
}

/// Names a claim in every version of a page. It stays the same when it is wrapped, and the compiler's also when it is linked,
/// marked or struck.
pub(super) fn key_of(claim: &Claim) -> u64 {
    if claim.is_persons() {
        return hash_of(&Vec::from_iter(claim.text.split_whitespace()).join(" "));
    }
    let quotes = claim.citations.iter().map(|citation| citation.id.as_str());
    hash_of(&format!("{}\n{}", claim.plain(), String::from_iter(quotes)))
}

pub(super) fn merged<T: Part>(base: &[T], ours: &[T], theirs: &[T]) -> Vec<T> {
    let names = [base, ours, theirs].map(|parts| Vec::from_iter(parts.iter().map(T::name)));
    // To a diff, a move is a deletion, which would leave behind what the other side did there.
    if is_reordered(&names[0], &names[1]) {
        return woven(base, ours, theirs);
    }
    if is_reordered(&names[0], &names[2]) {
        return woven(base, theirs, ours);
    }
    let hashes = [base, ours, theirs].map(|parts| parts.iter().map(digest).collect());
    let mut parts = Vec::new();
    for region in regions(hashes) {
        let (ours, theirs) = (&ours[region.ours_range()], &theirs[region.theirs_range()]);
        match region.resolution() {
            MergeResolution::Theirs => parts.extend_from_slice(theirs),
            MergeResolution::Conflict => {
                parts.append(&mut woven(&base[region.base_range()], ours, theirs));
            }
            _ => parts.extend_from_slice(ours),
        }
    }
    parts
}

/// Joins each of their parts with our version of it, or else puts it after the last one that we have too.
#[inline(never)]
fn woven<T: Part>(base: &[T], ours: &[T], theirs: &[T]) -> Vec<T> {
    let [in_base, in_ours, in_theirs] =
        [base, ours, theirs].map(|parts| Vec::from_iter(parts.iter().map(marks_of)));
    let (mut our_origins, their_origins) =
        (origins(&in_base, &in_ours), origins(&in_base, &in_theirs));
    let (mut parts, mut next) = (ours.to_vec(), 0);
    for (part, origin) in theirs.iter().zip(&their_origins) {
        let old = origin.map(|at| &base[at]);
        let is_version = |at: &usize| {
            our_origins[*at] == *origin
                && (old.is_some()
                    || parts[*at] == *part
                    || T::joined(None, &parts[*at], part).is_some())
        };
        let near = (next..parts.len()).chain(0..next).find(is_version);
        let joined = near.and_then(|at| match &parts[at] {
            own if own == part || old == Some(part) => Some(own.clone()),
            own if old == Some(own) => Some(part.clone()),
            own => T::joined(old, own, part),
        });
        next = near.map_or(next, |at| at + 1);
        if let Some(joined) = joined {
            (parts[next - 1], our_origins[next - 1]) = (joined, Some(TAKEN));
        } else if old != Some(part) {
            parts.insert(next, part.clone());
            our_origins.insert(next, Some(TAKEN));
            next += 1;
        } else if let Some(origin) = origin {
            // We took it away. What they put after it follows what we put in its place.
            let following = our_origins.iter().position(|own| *own == Some(origin + 1));
            let is_replaced = our_origins.get(next) == Some(&None);
            next = following.unwrap_or(next + usize::from(is_replaced));
        }
    }
    // What we left as it was and they lack, they took away.
    let mut left = our_origins.into_iter();
    parts.retain(|part| left.next().flatten().and_then(|at| base.get(at)) != Some(part));
    parts
}

/// Starts with the part's digest.
fn marks_of<T: Part>(part: &T) -> Vec<u64> {
    let mut marks = vec![digest(part)];
    part.mark(&mut marks);
    marks
}

fn digest<T: Hash>(part: &T) -> u64 {
    let mut hasher = Xxh3Default::new();
    part.hash(&mut hasher);
    hasher.finish()
}

impl Part for Claim {
    fn name(&self) -> u64 {
        key_of(self)
    }

    fn mark(&self, marks: &mut Vec<u64>) {
        marks.push(key_of(self));
        marks.extend(self.passages().map(|id| hash_of(id.as_str())));
    }

    fn joined(base: Option<&Self>, ours: &Self, theirs: &Self) -> Option<Self> {
        let is_struck = base.is_some_and(|base| base.superseded);
        (key_of(ours) == key_of(theirs)).then(|| Self {
            text: changed(
                base.map_or(&theirs.text, |base| &base.text),
                &ours.text,
                &theirs.text,
            ),
            superseded: changed(&is_struck, &ours.superseded, &theirs.superseded),
            ..ours.clone()
        })
    }
}

/// A list item, which is known by its opening. Many items have the same below it.
impl Part for Vec<Block> {
    fn mark(&self, marks: &mut Vec<u64>) {
        self.iter().take(1).for_each(|block| block.mark(marks));
    }

    fn joined(base: Option<&Self>, ours: &Self, theirs: &Self) -> Option<Self> {
        Some(merged(base?, ours, theirs))
    }
}

/// A table's row, which is known by its first cell and by what it cites.
impl Part for Vec<Cell> {
    fn mark(&self, marks: &mut Vec<u64>) {
        for (column, cell) in self.iter().enumerate() {
            let telling = cell.iter().filter(|claim| column == 0 || claim.is_cited());
            telling.for_each(|claim| claim.mark(marks));
        }
    }

    fn joined(base: Option<&Self>, ours: &Self, theirs: &Self) -> Option<Self> {
        let base = base.filter(|base| base.len() == ours.len() && base.len() == theirs.len())?;
        let cells = base.iter().zip(ours).zip(theirs);
        let cells = cells.map(|((base, ours), theirs)| merged(base, ours, theirs));
        Some(cells.collect())
    }
}

impl Part for Block {
    fn mark(&self, marks: &mut Vec<u64>) {
        match &self.kind {
            Kind::Other(markdown) => marks.extend(markdown.lines().map(hash_of)),
            _ => self.claims().iter().for_each(|claim| claim.mark(marks)),
        }
    }

    fn joined(base: Option<&Self>, ours: &Self, theirs: &Self) -> Option<Self> {
        let kind = match (&base?.kind, &ours.kind, &theirs.kind) {
            (Kind::Paragraph(base), Kind::Paragraph(ours), Kind::Paragraph(theirs)) => {
                // A block id counts only at the end of its paragraph.
                let mut claims = merged(base, ours, theirs);
                let has_id =
                    |claim: &mut Claim| claim.is_persons() && ends_in_block_id(&claim.text);
                let last = Vec::from_iter(claims.extract_if(.., has_id));
                claims.extend(last);
                Kind::Paragraph(claims)
            }
            (Kind::List(base), Kind::List(ours), Kind::List(theirs)) => Kind::List(List {
                items: merged(&base.items, &ours.items, &theirs.items),
                ..ours.clone()
            }),
            (Kind::Table(base), Kind::Table(ours), Kind::Table(theirs)) => {
                Kind::Table(joined_table(base, ours, theirs)?)
            }
            (Kind::Callout(base), Kind::Callout(ours), Kind::Callout(theirs)) => {
                Kind::Callout(joined_callout(base, ours, theirs))
            }
            (Kind::Other(base), Kind::Other(ours), Kind::Other(theirs)) => {
                Kind::Other(joined_lines([base, ours, theirs]))
            }
            _ => return None,
        };
        Some(Self::new(kind))
    }
}

fn joined_lines(versions: [&str; 3]) -> String {
    let line = |text: &str| Claim {
        text: text.into(),
        owner: Owner::Person,
        ..Claim::default()
    };
    let [base, ours, theirs] = versions.map(|text| Vec::from_iter(text.lines().map(line)));
    let lines = merged(&base, &ours, &theirs);
    Vec::from_iter(lines.iter().map(|line| line.text.as_str())).join("\n")
}

/// `None` if both sides changed the columns, each in its own way.
fn joined_table(base: &Table, ours: &Table, theirs: &Table) -> Option<Table> {
    let header = changed(&base.header, &ours.header, &theirs.header);
    if theirs.header != base.header && theirs.header != header {
        return None;
    }
    let [old, one, other] = [base, ours, theirs].map(|table| {
        let column = |(at, head): (usize, &Cell)| {
            // A person may rename a column. The compiler may put another in its place.
            let is_renamed =
                table.header.len() == header.len() && head.iter().any(Claim::is_persons);
            let named = table.header.iter().position(|own| own == head);
            match table.header.get(at) {
                Some(own) if own == head || (is_renamed && named.is_none()) => Some(at),
                _ => named,
            }
        };
        let columns = Vec::from_iter(header.iter().enumerate().map(column));
        let row = |row: &Vec<Cell>| {
            let cell = |column: &Option<usize>| row.get((*column)?).cloned();
            Vec::from_iter(
                columns
                    .iter()
                    .map(|column| cell(column).unwrap_or_default()),
            )
        };
        Vec::from_iter(table.rows.iter().map(row))
    });
    Some(Table {
        rows: merged(&old, &one, &other),
        rules: changed(&base.rules, &ours.rules, &theirs.rules),
        header,
    })
}

fn joined_callout(base: &Callout, ours: &Callout, theirs: &Callout) -> Callout {
    let mut callout = Callout {
        kind: changed(&base.kind, &ours.kind, &theirs.kind),
        title: match theirs.title.is_persons() && !ours.title.is_persons() {
            true => theirs.title.clone(),
            false => changed(&base.title, &ours.title, &theirs.title),
        },
        blocks: merged(&base.blocks, &ours.blocks, &theirs.blocks),
        fold: changed(&base.fold, &ours.fold, &theirs.fold),
    };
    let [old, one, other] = [base, ours, theirs].map(|callout| {
        let struck = claims(&callout.blocks).into_iter();
        let struck = struck.filter(|claim| claim.superseded);
        let passages = Vec::from_iter(struck.flat_map(Claim::passages));
        (callout.is_resolved(), passages)
    });
    if callout.is_dispute() && one != old && other != old && one != other {
        callout.reopen();
    }
    callout
}

/// Ours, unless only they changed it.
fn changed<T: Clone + PartialEq>(base: &T, ours: &T, theirs: &T) -> T {
    if ours == base { theirs } else { ours }.clone()
}
