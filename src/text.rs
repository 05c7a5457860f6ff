//! Text as people save, type and look for it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::UnicodeNormalization;

/// Reads a file as an editor or a spreadsheet saved it, with any line ends.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector
        .guess(Some(b"ua"), Utf8Detection::Allow)
        .decode(bytes);
    with_plain_line_ends(&text)
}

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text as one line, with single spaces and composed letters.
pub fn tidy(typed: &str) -> String {
    let composed: String = typed.nfc().collect();
    let words = composed.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A form of the text that is the same however it is typed: in any case, with any apostrophe, with ё or е.
pub fn fold(typed: &str) -> String {
    tidy(&typed.nfkc().collect::<String>())
        .to_lowercase()
        .replace(['’', 'ʼ'], "'")
        .replace('ё', "е")
}

/// A key that sorts names in both alphabets. By code point, Ґ, Є, І and Ї would follow Я.
pub fn alphabetical(name: &str) -> Vec<u32> {
    const ALPHABET: &str = "абвгґдеєжзиіїйклмнопрстуфхцчшщъыьэюя";
    let rank = |letter: char| {
        ALPHABET
            .chars()
            .position(|other| other == letter)
            .map_or(letter as u32, |at| 0x20_0000 + at as u32)
    };
    fold(name)
        .chars()
        .filter(|letter| *letter != '\'')
        .map(rank)
        .collect()
}

/// A number with a decimal comma or point.
pub fn decimal(typed: &str) -> Option<f64> {
    typed
        .trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// Replaces each letter of `from` with the letter at the same position in `to`.
pub fn transliterate(text: &str, from: &str, to: &str) -> String {
    let replace = |letter| {
        let pair = from
            .chars()
            .zip(to.chars())
            .find(|(source, _)| *source == letter);
        pair.map_or(letter, |(_, target)| target)
    };
    text.chars().map(replace).collect()
}
