//! A list's count in letters or Roman numerals, under Word's names for those formats.

/// Formats that are not listed here count in other scripts or in words, and are given in digits.
pub fn formatted(number: u32, format: &str) -> String {
    match format {
        "none" | "bullet" => String::new(),
        _ if !(1..4000).contains(&number) => number.to_string(),
        "decimalZero" => format!("{number:02}"),
        "lowerLetter" => char::from(b'a' + ((number - 1) % 26) as u8)
            .to_string()
            .repeat(number.div_ceil(26) as usize),
        "upperLetter" => formatted(number, "lowerLetter").to_uppercase(),
        "lowerRoman" => roman(number),
        "upperRoman" => roman(number).to_uppercase(),
        _ => number.to_string(),
    }
}

fn roman(mut number: u32) -> String {
    const VALUES: [u32; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut text = String::new();
    for (value, letters) in VALUES
        .into_iter()
        .zip("m cm d cd c xc l xl x ix v iv i".split(' '))
    {
        text += &letters.repeat((number / value) as usize);
        number %= value;
    }
    text
}
