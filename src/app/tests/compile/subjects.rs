//! Subjects whose names are spelled alike stay apart.

use crate::testing::Fixture;
use crate::testing::models::{faithful, says};

#[test]
fn names_that_differ_by_a_plural_or_a_dot_get_pages_of_their_own() {
    let first = "HTTP sends clear text. HTTP uses port 80. Python 3.11 came out in 2022. Python 3.11 has exception \
        groups. Queen is a rock band. Queen was formed in 1970.";
    let second = "HTTPS encrypts with TLS. HTTPS uses port 443. Python 3.1.1 came out in 2009. Python 3.1.1 fixed \
        some bugs. Queens is a borough. Queens has two airports.";
    let vault = Fixture::new(
        &format!("=== raw/a.md\n{first}"),
        &["HTTP", "Python 3.11", "Queen"],
    );
    vault.compile(&[]);
    vault.host.put("raw/b.md", second);
    vault.model(|request| says(faithful(request, &["HTTPS", "Python 3.1.1", "Queens"])));
    vault.compile(&[]);
    for (old, new, fact) in [
        ("HTTP", "HTTPS", "443"),
        ("Python 3.11", "Python 3.1.1", "2009"),
        ("Queen", "Queens", "borough"),
    ] {
        let [old_page, new_page] =
            [old, new].map(|name| vault.text(&format!("wiki/entities/{name}.md")));
        assert!(
            new_page.contains(fact) && !old_page.contains(fact),
            "{old_page}\n{new_page}"
        );
        assert!(
            !new_page.contains(&format!("[[wiki/entities/{old}|")),
            "{new_page}"
        );
    }
}
