//! Reads a repository's files as git sees them, less secrets and whatever was generated. An ignored folder is never
//! entered, and a secret file never opened.

use std::collections::BTreeMap;

use catena_formats::limits::too_large;
use catena_notes::charset;
use catena_notes::error::{Error, ErrorCode, Result};
use catena_notes::message;
use catena_notes::message::{Message, counted};
use catena_notes::paths::join;
use catena_notes::sentences::has_word;
use catena_notes::wording::first_of;
use catena_store::host::Host;
use gix_glob::Pattern;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;
use unicode_normalization::UnicodeNormalization;

use super::modules::{is_structural, language};
use super::secrets;

const MAX_FILES: usize = 20_000;
const MAX_FILE_BYTES: usize = 500_000;
const MAX_BYTES: usize = 50_000_000;

/// Other people's code and build output, which not every repository remembers to ignore.
const FOREIGN_FOLDERS: &str = "node_modules vendor third_party __pycache__ venv site-packages dist __generated__ __snapshots__";
const GENERATED_NAMES: &str =
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum .DS_Store";
const GENERATED_ENDINGS: &str =
    ".lock .lockb .min.js .min.css .map .pb.go _pb2.py _pb2_grpc.py .pyc .snap";

#[derive(Default)]
pub struct Tree {
    /// Every file that is not left out, sorted.
    pub paths: Vec<String>,
    /// The text of code, and of the files that tell the structure.
    pub files: BTreeMap<String, String>,
    pub warnings: Vec<Message>,
}

/// The patterns of one file, and the folder that they are relative to.
type Rules = Vec<(String, Vec<Pattern>)>;

/// `is_own` picks the vault's own folders, for a repository that is the vault.
pub async fn read(host: &dyn Host, root: &str, is_own: &dyn Fn(&str) -> bool) -> Result<Tree> {
    let text_of = async |path: &str| text_of(host, &join(root, path)).await;
    let mut tree = Tree::default();
    let (mut secret, mut large, mut blanked, mut bytes) = (Vec::new(), Vec::new(), Vec::new(), 0);
    let (above, mut ignored) = rules_above(host, root).await;
    let mut generated = Rules::new();
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        host.checkpoint().await?;
        let missing = || {
            Error::new(
                ErrorCode::NotFound,
                message!(
                    no_such_repository,
                    "There is no folder {root}. Check the path.",
                    root
                ),
            )
        };
        let entries = host
            .browse(&join(root, &folder))
            .await?
            .ok_or_else(missing)?;
        let has = |name: &str| entries.iter().any(|entry| entry.name == name);
        if !folder.is_empty()
            && ([".obsidian", "CACHEDIR.TAG", "pyvenv.cfg"]
                .into_iter()
                .any(has)
                || is_own(&join(root, &folder)))
        {
            continue;
        }
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let from_top = format!("{above}{prefix}");
        for rules in [&mut ignored, &mut generated] {
            rules.retain(|(folder, _)| from_top.starts_with(folder.as_str()));
        }
        if has(".gitignore") {
            let text = text_of(&format!("{prefix}.gitignore"))
                .await?
                .unwrap_or_default();
            ignored.push((from_top.clone(), patterns(text.lines())));
        }
        if has(".gitattributes") {
            let text = text_of(&format!("{prefix}.gitattributes"))
                .await?
                .unwrap_or_default();
            let is_marked = |line: &&str| {
                line.split_whitespace().any(|word| {
                    has_word(
                        "linguist-generated linguist-vendored",
                        word.trim_end_matches("=true"),
                    )
                })
            };
            generated.push((
                from_top.clone(),
                patterns(
                    text.lines()
                        .filter(is_marked)
                        .filter_map(|line| line.split_whitespace().next()),
                ),
            ));
        }

        for entry in &entries {
            let (name, path) = (entry.name.as_str(), format!("{prefix}{}", entry.name));
            let is_named = |rules| matches(rules, &format!("{from_top}{name}"), entry.is_folder);
            if name == ".git" || is_named(&ignored) || is_named(&generated) {
                continue;
            }
            if secrets::is_secret_name(name, entry.is_folder) {
                secret.push(path);
            } else if entry.is_folder {
                let is_hidden = name.starts_with('.')
                    && !has_word(".github .circleci .ci .gitlab .buildkite", name);
                folders.extend((!is_hidden && !has_word(FOREIGN_FOLDERS, name)).then_some(path));
            } else if !has_word(GENERATED_NAMES, name)
                && !GENERATED_ENDINGS.split(' ').any(|end| name.ends_with(end))
            {
                let shown: String = path.nfc().filter(|c| !c.is_control()).collect();
                let is_read = language(&path).is_some() || is_structural(&path);
                match if is_read {
                    text_of(&path).await
                } else {
                    Ok(None)
                } {
                    Ok(Some(text)) if looks_generated(&text) => continue,
                    Ok(Some(text)) => {
                        bytes += text.len();
                        let (text, had_secrets) = secrets::blanked(&text);
                        blanked.extend(had_secrets.then_some(path));
                        tree.files.insert(shown.clone(), text);
                    }
                    Ok(None) => {}
                    Err(error) if error.code == ErrorCode::TooLarge => large.push(path),
                    Err(error) => return Err(error),
                }
                tree.paths.push(shown);
            }
        }
        if tree.paths.len() > MAX_FILES || bytes > MAX_BYTES {
            return Err(too_large(message!(
                repository_too_large,
                "holds over {files} files or {megabytes} MB of code. Compile its folders one by one.",
                files = MAX_FILES,
                megabytes = MAX_BYTES / 1_000_000
            )));
        }
    }
    tree.paths.sort_unstable();
    let reasons = [
        (secret, message!(files_secret, "left out as secret")),
        (
            blanked,
            message!(files_with_secrets, "with lines left out as secret"),
        ),
        (large, message!(files_too_large, "over 500 KB not read")),
    ];
    for (mut paths, reason) in reasons.into_iter().filter(|(paths, _)| !paths.is_empty()) {
        paths.sort_unstable();
        tree.warnings.push(message!(
            repository_files,
            "{files} {reason} ({names}).",
            files = counted(paths.len(), "file"),
            reason,
            names = first_of(&paths, 5)
        ));
    }
    Ok(tree)
}

async fn text_of(host: &dyn Host, path: &str) -> Result<Option<String>> {
    Ok(host
        .load(path, MAX_FILE_BYTES)
        .await?
        .and_then(|bytes| charset::decode(&bytes, None).ok()))
}

/// The path of `root` from the top of its git repository, with a final slash, and the rules that it inherits. A folder
/// that the repository ignores whole, as a vault may its sources, is no part of it.
async fn rules_above(host: &dyn Host, root: &str) -> (String, Rules) {
    let read = async |folder: &str, name: &str| {
        patterns(
            text_of(host, &join(folder, name))
                .await
                .ok()
                .flatten()
                .unwrap_or_default()
                .lines(),
        )
    };
    let mut trail = vec![root];
    loop {
        let folder = trail[trail.len() - 1];
        let (has_file, has_folder) = (
            host.load(&join(folder, ".git"), 4096).await,
            host.browse(&join(folder, ".git")).await,
        );
        if matches!(has_file, Ok(Some(_))) || matches!(has_folder, Ok(Some(_))) {
            break;
        }
        // Above the vault, or above the root of the disk.
        if folder.is_empty() || folder.rfind(['/', '\\']) == Some(0) {
            return Default::default();
        }
        trail.push(
            folder
                .rsplit_once(['/', '\\'])
                .map_or("", |(parent, _)| parent),
        );
    }
    trail.reverse();
    let (mut above, mut rules) = (
        String::new(),
        vec![(String::new(), read(trail[0], ".git/info/exclude").await)],
    );
    for pair in trail.windows(2) {
        rules.push((above.clone(), read(pair[0], ".gitignore").await));
        above += pair[1].rsplit(['/', '\\']).next().unwrap_or_default();
        if matches(&rules, &above, true) {
            return Default::default();
        }
        above.push('/');
    }
    (above, rules)
}

fn patterns<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Pattern> {
    let trimmed = |line: &'a str| {
        if line.ends_with("\\ ") {
            line
        } else {
            line.trim_end_matches(' ')
        }
    };
    lines
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| Pattern::from_bytes(trimmed(line).as_bytes()))
        .collect()
}

/// The last pattern that matches decides, and a deeper file's come later.
fn matches(rules: &Rules, path: &str, is_folder: bool) -> bool {
    let verdict = rules.iter().rev().find_map(|(folder, patterns)| {
        let relative = path.strip_prefix(folder.as_str())?;
        let name_start = relative.rfind('/').map(|slash| slash + 1);
        patterns.iter().rev().find(|pattern| {
            pattern.matches_repo_relative_path(
                relative.into(),
                name_start,
                Some(is_folder),
                Case::Sensitive,
                Mode::NO_MATCH_SLASH_LITERAL,
            )
        })
    });
    verdict.is_some_and(|pattern| !pattern.is_negative())
}

fn looks_generated(text: &str) -> bool {
    let is_comment = |line: &&str| line.trim_start().starts_with(['/', '#', '*', '-', '"']);
    let head = text
        .lines()
        .take(8)
        .filter(is_comment)
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase();
    let says_so =
        head.contains("@generated") || (head.contains("generated") && head.contains("do not edit"));
    says_so || (text.len() > 5000 && text.len() / text.lines().count().max(1) > 500)
}
