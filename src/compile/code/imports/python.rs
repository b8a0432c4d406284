//! Python: `import a.b` and `from a import b`, relative or from any folder that could be on the path.

use catena_notes::paths::join;

use super::tokens::Token::{self, Mark, Word};
use super::{Files, ancestors, existing};

pub fn imports<'a>(files: &'a Files, path: &str, tokens: &[Token]) -> Vec<&'a str> {
    // A package's own folder is not on the path, so its `logging.py` does not hide the standard one.
    let outside = ancestors(path)
        .filter(|folder| folder.is_empty() || !files.contains_key(&join(folder, "__init__.py")));
    let roots: Vec<String> = outside
        .flat_map(|folder| [folder.into(), join(folder, "src")])
        .collect();
    let file_of = |place: &str| {
        [format!("{place}.py"), join(place, "__init__.py")]
            .iter()
            .find_map(|path| existing(files, path))
    };

    let mut found = Vec::new();
    for statement in statements(tokens) {
        let Some(at) = statement.iter().position(|token| *token == Word("import")) else {
            continue;
        };
        let from = match &statement[..at] {
            [] => &[][..],
            [Word("from"), module @ ..] => module,
            _ => continue,
        };
        let dots = from
            .iter()
            .take_while(|token| **token == Mark(b'.'))
            .count();
        let relative: Vec<String> = ancestors(path)
            .skip(dots.saturating_sub(1))
            .take(1)
            .map(String::from)
            .collect();
        for name in statement[at + 1..]
            .split(|token| *token == Mark(b','))
            .filter(|name| {
                name.iter()
                    .any(|token| matches!(token, Word(_) | Mark(b'*')))
            })
        {
            let file = (if dots > 0 { &relative } else { &roots })
                .iter()
                .find_map(|root| {
                    // What is imported from a package may be a module, or a name in it.
                    let module = join(root, &dotted(from));
                    let inner = Some(dotted(name))
                        .filter(|name| !name.is_empty())
                        .and_then(|name| file_of(&join(&module, &name)));
                    inner.or_else(|| file_of(&module).filter(|_| !from.is_empty()))
                });
            found.extend(file);
        }
    }
    found
}

/// A line's end inside brackets does not end a statement.
fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0_usize;
    tokens.split(move |token| {
        match token {
            Mark(b'(' | b'[' | b'{') => depth += 1,
            Mark(b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && matches!(token, Mark(b'\n' | b';' | b':'))
    })
}

/// `a.b as c` as `a/b`.
fn dotted(tokens: &[Token]) -> String {
    let words = tokens.iter().filter_map(|token| {
        if let Word(word) = token {
            Some(*word)
        } else {
            None
        }
    });
    words
        .take_while(|word| *word != "as")
        .collect::<Vec<_>>()
        .join("/")
}
