use super::documents::book;
use super::source;
use super::zip_writer::{zip, zip_with};

#[test]
fn a_bad_file_is_refused_by_name_with_its_reason() {
    let note: &[(&str, &[u8])] = &[("a.md", b"Some words here.")];
    let office = [
        &b"\xd0\xcf\x11\xe0"[..],
        &"EncryptedPackage"
            .bytes()
            .flat_map(|byte| [byte, 0])
            .collect::<Vec<_>>(),
    ]
    .concat();
    let nested = (0..5).fold(zip(note), |inner, _| zip(&[("Part-1.zip", &inner)]));
    let cases: [(&str, Vec<u8>, &str); 22] = [
        ("a.docx", office, "is encrypted"),
        ("a.zip", zip_with(note, 1, None), "is encrypted"),
        (
            "a.epub",
            book(&[(
                "META-INF/encryption.xml",
                br#"<CipherReference URI="b/z.xhtml"/>"#,
            )]),
            "is encrypted",
        ),
        (
            "a.eml",
            b"From: a@example.org\nContent-Type: application/pkcs7-mime\n\nAAAA".into(),
            "is encrypted",
        ),
        ("a.pdf", b"%PDF-1.7 1 0 obj".into(), "is damaged or cut off"),
        ("a.epub", book(&[])[..300].into(), "is damaged or cut off"),
        (
            "a.png",
            b"\x89PNG\r\n\x1a\n\0\0\0".into(),
            "is damaged or cut off",
        ),
        ("a.json", b"[{\"a\": 1".into(), "is cut off"),
        (
            "a.csv",
            b"a,b\n1,\"two\n3,4\n".into(),
            "has a quotation mark in row 2",
        ),
        (
            "a.pdf",
            b"<!DOCTYPE html><p>Sign in".into(),
            "is mislabelled: it is really a .html file",
        ),
        (
            "a.txt",
            b"%PDF-1.7".into(),
            "is mislabelled: it is really a .pdf file",
        ),
        ("a.docx", zip(note), "is an archive without a Word document"),
        ("a.xlsx", zip(note), "is an archive without a workbook"),
        ("a.pptx", zip(note), "is an archive without slides"),
        ("a.ipynb", b"{}".into(), "has no cells"),
        ("a.srt", b"Just words.".into(), "has no timed cues"),
        (
            "a.xls",
            zip(note),
            "is a .xls file, which cannot be read. Save it as .xlsx.",
        ),
        ("a.png", vec![0; 7_000_001], "is over 7 MB"),
        (
            "a.zip",
            zip_with(note, 0, Some(2_000_000_000)),
            "expands past the limit",
        ),
        ("a.zip", zip_with(note, 0, Some(4)), "is damaged"),
        ("a.zip", nested, "lies over 3 archives"),
        (
            "a.zip",
            zip(&[("x/data/tweets.js", b"")]),
            "is an X archive",
        ),
    ];
    for (name, bytes, reason) in cases {
        let message = source(name, bytes).unwrap_err().message;
        assert!(
            message.starts_with(&format!("{name} {reason}")),
            "{message}"
        );
    }
    for path in ["../a.md", "b/../../a.md", "/a.md", "..\\a.md", "C:\\a.md"] {
        assert!(
            source("a.zip", zip(&[(path, b"Words.")]))
                .unwrap_err()
                .message
                .starts_with("a.zip names a path outside")
        );
    }
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let samples = [
        (
            "a.rst",
            "É\n==\n\n.. code:: é\n   :a: 桥\n\n== ==\né  桥\n== ==\n\n+--+\n|é|\n\n- a::\n\n   :sup:`桥` *é* ``b``\n",
        ),
        (
            "a.org",
            "#+TITLE: É\n* 桥 :a:\n:PROPERTIES:\n#+BEGIN_SRC é\n a\n#+END_SRC\n|é|\n|-|\n: 桥\n- [ ] +é+ [[a][桥]]\n",
        ),
        (
            "a.adoc",
            "= É\n桥\n:a: é\n[cols=2]\n|===\n|é|桥\n|===\n. {a} 1^é^ link:a[桥]\nimage::a[é]\n----\n",
        ),
        (
            "b.md",
            "1. [ ] é ~~a. 桥 B.~~ $a. B$ 2*3*4\n   - ![é|3](a.png)<sup>桥</sup>\n\n$$\né\n$$\n\n|a|\n|-|\n|<img alt=é src=a>|\n",
        ),
        (
            "a.html",
            "<table><tr><th colspan=2>é<tr><td rowspan=9>桥<td>1<sup>2</sup></table><ul><li><pre>x</pre><a href=b>c</a>",
        ),
        (
            "a.vtt",
            "WEBVTT\n\n00:01.000 --> 00:02.000\n<v É>- 桥 {\\an8}<i>a</i> &lt;\n\n2\n00:02.000 --> 00:03.000\nBo: (b)\n",
        ),
        ("a.csv", "sep=;\né;\"桥\";c\n-1,5;(2);01.02.2020\n# x;;\n"),
        ("a.json", r#"{"é":[{"a":[1,{"b":"桥"}]},[2]]}"#),
        (
            "a.mbox",
            "From a 0:0\nFrom: É <a@b>\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nOn 1 wrote:\n> 桥\n--\n--b--\n",
        ),
        (
            "a.md",
            "---\ntype: code-copy\nmodule: a\n---\n## a/é.py\n```python\n\"\"\"桥\ndef a():\n  \"\"\"b\"\"\"\n```\n",
        ),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for (name, text) in samples {
        for _ in 0..300 {
            let mut bytes = text.as_bytes().to_vec();
            for _ in 0..random.usize(1..4) {
                let (start, from) = (random.usize(..=bytes.len()), random.usize(..text.len()));
                let end = bytes.len().min(start + random.usize(..12));
                bytes.splice(start..end, text.bytes().skip(from).take(random.usize(..12)));
            }
            if let Err(error) = source(name, bytes) {
                assert!(error.message.starts_with(name), "{error}");
            }
        }
    }
}
