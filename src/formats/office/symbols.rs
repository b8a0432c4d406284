//! Fonts that draw other characters than their codes name. In Symbol, "5 mg" shows as "5 μg".

/// From 0x20, and from 0xA0.
const SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
];
/// The boxes, ticks and arrows of forms.
const WINGDINGS: [(u32, char); 10] = [
    (0x71, '☐'),
    (0x6f, '☐'),
    (0xa8, '☐'),
    (0x78, '☒'),
    (0xfd, '☒'),
    (0xfe, '☑'),
    (0xfb, '✗'),
    (0xfc, '✓'),
    (0xdf, '←'),
    (0xe0, '→'),
];

/// What `font` shows for a character. Word moves the codes of such fonts to U+F000 and up, or does not.
pub fn shown(font: &str, character: char) -> char {
    let code = u32::from(character);
    let code = if code >> 8 == 0xf0 { code & 0xff } else { code };
    let known = match font {
        _ if !(0x21..=0xff).contains(&code) => return if code == 0x20 { ' ' } else { character },
        "Symbol" => (code & 0x7f)
            .checked_sub(0x20)
            .and_then(|at| SYMBOL[code as usize >> 7].chars().nth(at as usize)),
        "Wingdings" => WINGDINGS
            .iter()
            .find(|(known, _)| *known == code)
            .map(|(_, shown)| *shown),
        _ if font.contains("dings") => None,
        _ => char::from_u32(code),
    };
    known.unwrap_or(char::REPLACEMENT_CHARACTER)
}
