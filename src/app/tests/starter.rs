use catena_notes::error::ErrorCode;
use catena_page::layout::Layout;
use catena_page::schema::Schema;
use catena_page::starter::STARTERS;
use serde_json::json;

use crate::testing::Fixture;

const BASE: &str = "wiki/pages.base";
const SOURCES: &str = "=== raw/A.md\nGreen Tea is steeped briefly. Green Tea is not oxidised.\n\
    === raw/B.md\nGreen Tea comes from China. Green Tea is often steamed.\n";

fn vault() -> Fixture {
    Fixture::new(SOURCES, &["Green Tea"])
}

fn parse(text: &str) -> Schema {
    Schema::parse(text, Layout::standard("wiki".into(), "raw".into())).unwrap()
}

#[test]
fn every_language_has_the_same_types_and_its_own_words() {
    let [english, others @ ..] = STARTERS.each_ref().map(|starter| parse(starter.schema));
    let places = |schema: &Schema| -> Vec<(String, String)> {
        schema
            .types
            .iter()
            .map(|kind| (kind.name.clone(), kind.folder.clone()))
            .collect()
    };
    for schema in others {
        assert_eq!(places(&schema), places(&english));
        assert!(schema.severities.is_empty());
        for (own, theirs) in [
            (&schema.purpose, &english.purpose),
            (&schema.rules, &english.rules),
        ] {
            assert!(!own.trim().is_empty() && own != theirs);
        }
        for (own, theirs) in schema.types.iter().zip(&english.types) {
            assert!(
                own.description != theirs.description && !own.description.contains(':'),
                "{own:?}"
            );
        }
    }
}

#[test]
fn translated_settings_of_a_type_are_read() {
    for lines in [
        "- Carpeta: gente\n- Secciones: Vida, Obra",
        "- Pasta: gente\n- Secções: Vida, Obra",
    ] {
        let schema = parse(&format!("## Tipos de pagina\n### persona\n{lines}\n"));
        assert_eq!(
            (&*schema.types[0].folder, schema.types[0].sections.join("|")),
            ("gente", "Vida|Obra".into())
        );
    }
}

#[test]
fn the_first_compile_is_in_the_language_of_the_settings_and_later_ones_in_the_schemas() {
    let vault = vault();
    vault.configure(json!({"language": "pt-BR"}));
    vault.compile(&["raw/A.md"]);
    assert!(
        vault.text("wiki/schema.md").contains("language: Português")
            && vault.text(BASE).contains("name: Fontes")
    );
    vault.configure(json!({"language": "es"}));
    vault.compile(&["raw/B.md"]);
    let calls = vault.calls();
    assert!(!calls.is_empty() && calls.iter().all(|call| call.system.contains("Português")));
}

#[test]
fn an_app_in_another_language_gets_english_and_asking_for_one_is_refused() {
    let vault = vault();
    let refusal = vault.call("init", json!({"language": "ko"})).unwrap_err();
    assert!(
        refusal.code == ErrorCode::Usage && refusal.message.contains("en, es, pt"),
        "{refusal}"
    );
    vault.configure(json!({"language": "ko"}));
    vault.call("init", json!({})).unwrap();
    assert!(vault.text("wiki/schema.md").contains("language: English"));
}

#[test]
fn undoing_the_set_up_takes_the_base_along_unless_it_was_edited() {
    let vault = vault();
    vault.call("init", json!({"language": "es"})).unwrap();
    vault.configure(json!({}));
    vault.call("undo", json!({})).unwrap();
    assert_eq!(
        (vault.host.get(BASE), vault.host.get("wiki/schema.md")),
        (None, None)
    );

    vault.compile(&["raw/A.md"]);
    vault.replace(BASE, "limit: 50", "limit: 5");
    vault.call("undo", json!({})).unwrap();
    assert!(vault.host.get("wiki/schema.md").is_none() && vault.text(BASE).contains("limit: 5\n"));
}

#[test]
fn a_base_is_never_overwritten_or_brought_back() {
    let vault = vault();
    vault.host.put(BASE, "views: []\n");
    vault.compile(&["raw/A.md"]);
    assert_eq!(vault.text(BASE), "views: []\n");

    vault.host.remove(BASE);
    vault.compile(&["raw/B.md"]);
    vault.host.remove("wiki/schema.md");
    vault.call("init", json!({})).unwrap();
    assert!(vault.host.get(BASE).is_none() && vault.host.get("wiki/schema.md").is_some());
}

#[test]
fn the_base_names_the_wikis_folder() {
    let vault = vault();
    vault.configure(json!({"wiki_folder": "Ann's wiki"}));
    vault.call("init", json!({})).unwrap();
    assert!(
        vault
            .text("Ann's wiki/pages.base")
            .contains(r#"- 'file.inFolder("Ann''s wiki")'"#)
    );
}

#[test]
fn a_template_is_understood_whole_and_replaces_no_schema_in_use() {
    for (name, template) in catena_page::starter::TEMPLATES {
        let schema = parse(template);
        assert!(
            schema.unread.is_empty() && schema.types.iter().any(|kind| !kind.properties.is_empty()),
            "{name}"
        );
    }
    let vault = vault();
    vault.run("init", json!({"template": "research", "language": "es"}));
    let schema = vault.text("wiki/schema.md");
    assert!(schema.contains("language: Español") && schema.contains("### method"));
    vault.compile(&["raw/A.md"]);
    assert!(vault.call("init", json!({"template": "reading"})).is_err());
    assert_eq!(vault.text("wiki/schema.md"), schema);
}
