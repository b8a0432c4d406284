use catena_notes::error::ErrorCode;
use catena_store::session::Session;
use catena_store::sources::read;

use crate::testing::pdf::page;
use crate::testing::{MemoryHost, block_on};

#[test]
fn a_note_with_nothing_to_read_is_refused() {
    let note = b"---\ntitle: A\n---\n# A\n%% later %%\n";
    let result = block_on(read(
        &Session::default(),
        &MemoryHost::default(),
        "A.md",
        note,
    ));
    assert_eq!(result.unwrap_err().code, ErrorCode::EmptySource);
}

#[test]
fn a_file_is_opened_again_only_when_it_changes_or_the_cache_is_torn() {
    let host = MemoryHost::default();
    host.pdf.borrow_mut().pages = vec![
        page(&[("The bridge opened in the autumn.", 50, 300)]),
        page(&[]),
    ];
    let read = |bytes: &[u8]| {
        let source = block_on(read(&Session::default(), &host, "a.pdf", bytes)).unwrap();
        (source.hash, source.notes, host.pdfs_opened.get())
    };
    let (hash, notes, _) = read(b"%PDF-1 %%EOF");
    assert!(notes[0].starts_with("Not read: 1 page without text (2)."));
    assert_eq!(read(b"%PDF-1 %%EOF"), (hash.clone(), notes.clone(), 1));
    host.disk
        .borrow_mut()
        .state
        .values_mut()
        .for_each(|bytes| bytes.truncate(30));
    assert_eq!(read(b"%PDF-1 %%EOF"), (hash, notes, 2));
    assert_eq!(read(b"%PDF-2 %%EOF").2, 3);
}
