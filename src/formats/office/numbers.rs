//! Numbers under Office's format codes.

use ssfmt::{FormatOptions, NumberFormat};

/// A number as Excel shows it under a format such as `0.0%`. Unformatted, it has the 15 digits that Excel keeps.
pub fn shown_number(number: f64, format: &str) -> String {
    formatted(number, parsed_format(format).as_ref())
}

/// `None` for the general format, and for one that is not valid.
pub fn parsed_format(format: &str) -> Option<NumberFormat> {
    if format.is_empty() || format.eq_ignore_ascii_case("general") || format == "@" {
        return None;
    }
    NumberFormat::parse(format).ok()
}

pub fn formatted(number: f64, format: Option<&NumberFormat>) -> String {
    match format {
        Some(format) => format
            .format(number, &FormatOptions::default())
            .trim()
            .into(),
        None => format!("{number:.14e}")
            .parse()
            .unwrap_or(number)
            .to_string(),
    }
}
