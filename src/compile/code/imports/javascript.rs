//! JavaScript and TypeScript: `import`, `export … from` and `require`, by relative path, by an alias in `tsconfig.json`,
//! or by the name of a package in the workspace.

use catena_formats::zip::resolve;
use catena_notes::order;
use catena_notes::paths::join;

use super::tokens;
use super::tokens::Token::{self, Mark, Text, Word};
use super::{Files, existing, named};

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "d.ts", "js", "jsx", "mts", "mjs", "cjs"];

/// Rules that rewrite an import: in files under a folder, one that starts like this leads there.
pub struct Packages(Vec<Rule>);

struct Rule {
    scope: String,
    start: String,
    target: String,
}

impl Packages {
    pub fn of(files: &Files) -> Self {
        let mut rules = Vec::new();
        for (folder, text) in named(files, "tsconfig.json").chain(named(files, "jsconfig.json")) {
            // These files may hold comments, which a JSON parser would refuse.
            let tokens = tokens::of(text, "javascript");
            let after = |key: &str| {
                tokens
                    .iter()
                    .position(|token| *token == Text(key))
                    .map_or(&[][..], |at| &tokens[at + 1..])
            };
            let base = if let [Mark(b':'), Text(base), ..] = after("baseUrl") {
                Some(*base)
            } else {
                None
            };
            let place = |path: &str| {
                resolve(
                    &join(folder, "-"),
                    &format!("{}/{}", base.unwrap_or("."), path.trim_end_matches('*')),
                )
            };
            let paths = after("paths")
                .split(|token| *token == Mark(b'}'))
                .next()
                .unwrap_or_default();
            for entry in paths.windows(4) {
                if let [Text(start), Mark(b':'), Mark(b'['), Text(target)] = entry {
                    rules.push(Rule {
                        scope: folder.into(),
                        start: start.trim_end_matches(['*', '/']).into(),
                        target: place(target),
                    });
                }
            }
            rules.extend(base.map(|_| Rule {
                scope: folder.into(),
                start: String::new(),
                target: place(""),
            }));
        }
        for (folder, text) in named(files, "package.json") {
            let manifest: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
            let Some(name) = manifest["name"].as_str() else {
                continue;
            };
            rules.extend([join(folder, "src"), folder.into()].map(|target| Rule {
                scope: String::new(),
                start: name.into(),
                target,
            }));
        }
        order::sort_descending(&mut rules, |rule| rule.start.len() as f64);
        order::sort_descending(&mut rules, |rule| rule.scope.len() as f64);
        Self(rules)
    }
}

pub fn imports<'a>(
    files: &'a Files,
    packages: &Packages,
    path: &str,
    tokens: &[Token],
) -> Vec<&'a str> {
    let specifier = |at: usize| match tokens[at..] {
        _ if at > 0 && tokens[at - 1] == Mark(b'.') => None,
        [Word("from" | "import"), Text(name), ..]
        | [Word("import" | "require"), Mark(b'('), Text(name), ..] => Some(name),
        _ => None,
    };
    let file = |specifier: &str| {
        let specifier = specifier.split('?').next().unwrap_or_default();
        if specifier.starts_with('.') {
            return file_of(files, &resolve(path, specifier));
        }
        packages
            .0
            .iter()
            .filter(|rule| rule.scope.is_empty() || path.starts_with(&format!("{}/", rule.scope)))
            .find_map(|rule| {
                let rest = specifier.strip_prefix(&rule.start).filter(|rest| {
                    rule.start.is_empty() || rest.is_empty() || rest.starts_with('/')
                })?;
                file_of(files, &join(&rule.target, rest.trim_start_matches('/')))
            })
    };
    (0..tokens.len())
        .filter_map(specifier)
        .filter_map(file)
        .collect()
}

fn file_of<'a>(files: &'a Files, path: &str) -> Option<&'a str> {
    // TypeScript imports a file by the name that it will have once compiled.
    let compiled = path
        .rsplit_once('.')
        .filter(|(_, end)| end.contains("js"))
        .map(|(stem, _)| stem.to_owned());
    let stems = [Some(path.into()), compiled, Some(join(path, "index"))]
        .into_iter()
        .flatten();
    let mut candidates =
        stems.flat_map(|stem: String| EXTENSIONS.map(|end| format!("{stem}.{end}")));
    existing(files, path).or_else(|| candidates.find_map(|path| existing(files, &path)))
}
