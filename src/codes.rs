//! Random codes that people read aloud, copy from paper and type in any keyboard layout.

use crate::text;

/// Without 0, O, 1, I and L, which are mistaken for each other.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const CYRILLIC_LOOK_ALIKES: &str = "АВСЕНКМРТХУ";
const LATIN_LOOK_ALIKES: &str = "ABCEHKMPTXY";

/// Bytes that nobody can predict.
pub fn random_bytes<const LENGTH: usize>() -> [u8; LENGTH] {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes).expect("the system gives random bytes");
    bytes
}

/// A new code. Each character carries almost five bits.
pub fn random(length: usize) -> String {
    let pick = || {
        let number = u32::from_le_bytes(random_bytes());
        char::from(ALPHABET[number as usize % ALPHABET.len()])
    };
    std::iter::repeat_with(pick).take(length).collect()
}

/// The code in groups of four.
pub fn shown(code: &str) -> String {
    let groups = code.as_bytes().chunks(4).map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join("-")
}

/// The code in what someone typed, which may be a whole link that ends in it.
pub fn read(typed: &str) -> String {
    let path = typed.split('?').next().unwrap_or_default();
    let path = path.trim().trim_end_matches('/');
    let code = path.rsplit('/').next().unwrap_or_default();
    let in_latin = text::transliterate(
        &code.to_uppercase(),
        CYRILLIC_LOOK_ALIKES,
        LATIN_LOOK_ALIKES,
    );
    in_latin
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect()
}
