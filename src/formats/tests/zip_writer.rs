//! Zip archives for tests, written by hand so that they can name any path and state any size.

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(files, 0, None)
}

/// `stated` replaces each file's true size.
pub fn zip_with(files: &[(&str, &[u8])], flags: u16, stated: Option<u32>) -> Vec<u8> {
    let (mut archive, mut directory) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        let packed = miniz_oxide::deflate::compress_to_vec(bytes, 1);
        let mut header = [20, flags, 8, 0, 0].map(u16::to_le_bytes).concat();
        let size = stated.unwrap_or(bytes.len() as u32);
        header.extend(
            [
                rawzip::crc32(bytes),
                packed.len() as u32,
                size,
                name.len() as u32,
            ]
            .map(u32::to_le_bytes)
            .concat(),
        );
        let offset = (archive.len() as u32).to_le_bytes();
        directory.extend(
            [
                b"PK\x01\x02\x14\0",
                &header[..],
                &[0; 10],
                &offset,
                name.as_bytes(),
            ]
            .concat(),
        );
        archive.extend([b"PK\x03\x04", &header[..], name.as_bytes(), &packed].concat());
    }
    let count = (files.len() as u16).to_le_bytes();
    let (size, start) = (
        (directory.len() as u32).to_le_bytes(),
        (archive.len() as u32).to_le_bytes(),
    );
    [
        &archive[..],
        &directory,
        b"PK\x05\x06\0\0\0\0",
        &count,
        &count,
        &size,
        &start,
        &[0; 2],
    ]
    .concat()
}
