//! Where the messages of a mailbox file start.

/// The messages of an mbox.
pub fn split(bytes: &[u8]) -> Vec<&[u8]> {
    if !bytes.starts_with(b"From ") {
        return vec![bytes];
    }
    let later = memchr::memmem::find_iter(bytes, b"\nFrom ")
        .map(|at| at + 1)
        .filter(|at| starts_message(&bytes[*at..]));
    let starts: Vec<usize> = [0].into_iter().chain(later).chain([bytes.len()]).collect();
    starts
        .windows(2)
        .map(|pair| first_line(&bytes[pair[0]..pair[1]]).1)
        .collect()
}

/// A line that starts with "From " is an mbox's separator if it has a time and a year, and a header follows.
pub fn starts_message(bytes: &[u8]) -> bool {
    let (line, rest) = first_line(bytes);
    let name = rest
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'-')
        .count();
    let has_time = line.contains(&b':')
        && line
            .windows(4)
            .any(|year| year.iter().all(u8::is_ascii_digit));
    // Thunderbird may leave the time out.
    let is_bare = matches!(line.trim_ascii_end(), b"From" | b"From -");
    line.starts_with(b"From ") && (has_time || is_bare) && name > 0 && rest.get(name) == Some(&b':')
}

fn first_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(memchr::memchr(b'\n', bytes).map_or(bytes.len(), |end| end + 1))
}
