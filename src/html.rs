//! HTML that is written outside templates.

/// Makes text safe to put in an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    pulldown_cmark_escape::escape_html(&mut escaped, text)
        .expect("writing to a string cannot fail");
    escaped
}
