//! JavaScript and TypeScript: `import`, `export … from` and `require`, by relative path, by an alias in `tsconfig.json`,
//! or by the name of a package in the workspace.

use catena_formats::zip::resolve;
use catena_notes::order;
use catena_notes::paths::{join, parent};
use catena_notes::vault::file_name;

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

/// What a `tsconfig.json` says of imports, with what it takes from those that it extends.
#[derive(Default)]
struct Config<'a> {
    /// The folder that `baseUrl` names.
    base: Option<String>,
    /// The folder of the file that gives `paths`, and each pattern with its first target.
    aliases: Option<(&'a str, Vec<(&'a str, &'a str)>)>,
}

impl<'a> Config<'a> {
    fn read(files: &'a Files, path: &'a str, seen: &mut Vec<&'a str>) -> Self {
        let mut config = Self::default();
        if seen.contains(&path) {
            return config;
        }
        seen.push(path);
        // These files may hold comments, which a JSON parser would refuse.
        let tokens = tokens::of(&files[path], "javascript");
        let value = |key: &str, end: u8| {
            let at = tokens
                .windows(2)
                .position(|pair| pair == [Text(key), Mark(b':')])?;
            let rest = &tokens[at + 2..];
            match rest.first()? {
                Text(_) => Some(&rest[..1]),
                _ => rest.split(|token| *token == Mark(end)).next(),
            }
        };
        for token in value("extends", b']').unwrap_or_default() {
            let Text(name) = token else { continue };
            let place = resolve(path, name);
            if let Some(other) =
                existing(files, &place).or_else(|| existing(files, &format!("{place}.json")))
            {
                let inherited = Self::read(files, other, seen);
                config.base = inherited.base.or(config.base);
                config.aliases = inherited.aliases.or(config.aliases);
            }
        }
        if let Some([Text(base)]) = value("baseUrl", b',') {
            config.base = Some(resolve(path, base));
        }
        if let Some(paths) = value("paths", b'}') {
            let alias = |entry: &[Token<'a>]| match entry {
                [Text(start), Mark(b':'), Mark(b'['), Text(target)] => Some((*start, *target)),
                _ => None,
            };
            config.aliases = Some((parent(path), paths.windows(4).filter_map(alias).collect()));
        }
        config
    }
}

impl Packages {
    pub fn of(files: &Files) -> Self {
        let mut rules = Vec::new();
        let is_project =
            |path: &&String| matches!(file_name(path), "tsconfig.json" | "jsconfig.json");
        for path in files.keys().filter(is_project) {
            let config = Config::read(files, path, &mut Vec::new());
            let (declared_in, aliases) = config.aliases.unwrap_or_default();
            let base = config.base.as_deref().unwrap_or(declared_in);
            let all = aliases
                .into_iter()
                .chain(config.base.as_ref().map(|_| ("", "")));
            rules.extend(all.map(|(start, target)| Rule {
                scope: parent(path).into(),
                start: start.trim_end_matches(['*', '/']).into(),
                target: resolve(
                    &join(base, "-"),
                    &format!("./{}", target.trim_end_matches('*')),
                ),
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
