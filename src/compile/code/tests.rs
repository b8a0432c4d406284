use std::collections::BTreeMap;

use super::{imports, secrets};

/// Each import between two files of a fixture.
fn edges(fixture: &str) -> Vec<String> {
    let files = fixture.split("\n=== ").skip(1).map(|file| {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        (path.to_owned(), text.to_owned())
    });
    let files: BTreeMap<String, String> = files.collect();
    imports::between(&files)
        .into_iter()
        .filter(|(from, to)| from != to)
        .map(|(from, to)| format!("{from} {to}"))
        .collect()
}

#[test]
fn finds_rusts_imports() {
    let fixture = r##"
=== Cargo.toml
[package]
name = "my-app"
=== src/lib.rs
mod a;
=== src/a/mod.rs
use crate::{b::{self, B as C}, c::*};
fn f<'a>() { inner::g('"'); let _ = r#"crate::d::x"#; } // crate::d::x
mod tests { use super::*; }
=== src/a/inner.rs
use super::super::d::D;
/* /* nested */ use crate::b; */
=== src/b.rs
=== src/c.rs
=== src/d.rs
=== tests/t.rs
use my_app::b::B; use std::c;"##;
    let expected = [
        "src/a/inner.rs src/d.rs",
        "src/a/mod.rs src/a/inner.rs",
        "src/a/mod.rs src/b.rs",
        "src/a/mod.rs src/c.rs",
        "tests/t.rs src/b.rs",
    ];
    assert_eq!(edges(fixture), expected);
}

#[test]
fn finds_the_imports_of_scripts() {
    let fixture = r#"
=== tsconfig.json
{ // aliases
  "compilerOptions": { "paths": { "@/*": ["lib/*"] } } }
=== app/a.ts
import type { B } from "../lib/b.js";
const quote = /["'`]/, text = `import "../lib/no" ${await import("@/c")}`; // import "../lib/no"
export * from "../lib"; require("kit/d"); Array.from("../lib/no");
=== lib/b.ts
=== lib/c.tsx
=== lib/index.ts
=== lib/no.ts
=== kit/package.json
{ "name": "kit" }
=== kit/src/d.js"#;
    assert_eq!(
        edges(fixture),
        [
            "app/a.ts kit/src/d.js",
            "app/a.ts lib/b.ts",
            "app/a.ts lib/c.tsx",
            "app/a.ts lib/index.ts"
        ]
    );
}

#[test]
fn follows_a_configuration_that_extends_others_and_a_module_at_another_path() {
    let fixture = r##"
=== tsconfig.base.json
{ "extends": "./app/tsconfig.json", "compilerOptions": { "paths": { "@lib/*": ["lib/*"] } } }
=== app/tsconfig.json
{ "extends": ["@vendor/strict", "../tsconfig.base"], "compilerOptions": {} }
=== app/a.ts
import "@lib/b";
=== web/tsconfig.json
{ "extends": "../tsconfig.base.json", "compilerOptions": { "baseUrl": "." } }
=== web/c.ts
import "@lib/b";
=== web/lib/b.ts
=== lib/b.ts
=== src/lib.rs
#[path = "../shared/d.rs"]
mod d;
=== shared/d.rs"##;
    assert_eq!(
        edges(fixture),
        [
            "app/a.ts lib/b.ts",
            "src/lib.rs shared/d.rs",
            "web/c.ts web/lib/b.ts"
        ]
    );
}

#[test]
fn finds_the_imports_of_python_and_go() {
    let fixture = r#"
=== src/app/__init__.py
=== src/app/logging.py
=== src/app/db/rows.py
=== src/app/main.py
"""
import app.logging
"""
import logging, app.db.rows as rows
=== src/app/db/__init__.py
from .. import (
    main,  # first
)
=== go.mod
module example.org/tool
=== cmd/main.go
import (
    "fmt"
    s "example.org/tool/store" // "example.org/tool/no"
)
=== store/a.go
=== no/a.go"#;
    assert_eq!(
        edges(fixture),
        [
            "cmd/main.go store/a.go",
            "src/app/db/__init__.py src/app/main.py",
            "src/app/main.py src/app/db/rows.py"
        ]
    );
}

#[test]
fn blanks_the_lines_that_hold_secrets_and_no_others() {
    let filler = "a1B2".repeat(12);
    let secret = [
        format!("const password = '{}'", "made up words"),
        format!("key = \"ghp_{filler}\""),
        format!("const API_KEY: &str = \"{}\";", &filler[..12]),
        format!("  DB_PASSWORD: {}", &filler[..8]),
        format!("url = 'postgres://ann:{}@db/x'", &filler[..8]),
        format!("SECRET_KEY = 'django-insecure-x7$k2({filler}'"),
        format!("PASSWORD = \"Made$up{}\"", &filler[..4]),
        format!("DB_PASS = \"{}\"", &filler[..8]),
        format!(
            "let db = \"Server=db;Password={};Pooling=true\";",
            "madeupword"
        ),
        format!("headers = {{\"Authorization\": \"Bearer {filler}\"}}"),
        format!("      POSTGRES_PASSWORD: {}", "madeupword"),
    ];
    for line in secret {
        assert_eq!(
            secrets::blanked(&line).0.trim_end(),
            catena_formats::code::BLANK,
            "{line}"
        );
    }
    let key = format!(
        "-----BEGIN {0}-----\n{filler}\nQQ==\n-----END {0}-----\nlet x = 1;\n",
        "PRIVATE KEY"
    );
    assert_eq!(
        secrets::blanked(&key)
            .0
            .matches(catena_formats::code::BLANK)
            .count(),
        2
    );
    for line in [
        "let token = next_token(1);",
        "max_tokens: u32,",
        "TOKEN: ${{ secrets.TOKEN }}",
        "password = os.environ['PW']",
        "password = default",
        "password = 'Enter your password'",
        "url = f'postgres://ann:{password}@db/x'",
        "PASSWORD = \"$DB_PASSWORD\"",
        "auth = `Bearer ${token1234567890abcdef}`",
        "let bypass = \"level3cache\";",
    ] {
        assert!(!secrets::blanked(line).1, "{line}");
    }
}
