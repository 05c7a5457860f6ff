#[derive(Debug, thiserror::Error)]
#[error("the file is not UTF-8 text; save it as UTF-8")]
pub struct NotText;

/// Reads a file as an editor saved it: UTF-8, or UTF-16 with a byte order mark, with any line ends.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed { Err(NotText) } else { Ok(text.replace("\r\n", "\n").replace('\r', "\n")) }
}
