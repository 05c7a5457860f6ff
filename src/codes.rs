//! Random codes that people read aloud, copy from paper and type in any keyboard layout.

/// Without 0, O, 1, I and L, which are mistaken for each other.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
/// Cyrillic capitals, then the Latin ones that look the same.
const LOOK_ALIKES: (&str, &str) = ("АВСЕНКМРТХУ", "ABCEHKMPTXY");

/// Each character carries almost five bits.
pub fn random(length: usize) -> String {
    let pick = |_| {
        ALPHABET[getrandom::u32().expect("the system gives random bytes") as usize % ALPHABET.len()]
            as char
    };
    (0..length).map(pick).collect()
}

/// In groups of four.
pub fn shown(code: &str) -> String {
    code.as_bytes()
        .chunks(4)
        .map(String::from_utf8_lossy)
        .collect::<Vec<_>>()
        .join("-")
}

/// Also takes a whole link that ends in the code.
pub fn read(typed: &str) -> String {
    let path = typed
        .split('?')
        .next()
        .unwrap_or_default()
        .trim()
        .trim_end_matches('/');
    let in_latin = |letter| {
        LOOK_ALIKES
            .0
            .chars()
            .zip(LOOK_ALIKES.1.chars())
            .find(|pair| pair.0 == letter)
            .map_or(letter, |pair| pair.1)
    };
    path.rsplit('/')
        .next()
        .unwrap_or_default()
        .to_uppercase()
        .chars()
        .map(in_latin)
        .filter(char::is_ascii_alphanumeric)
        .collect()
}
