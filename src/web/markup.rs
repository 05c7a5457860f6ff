//! Turns programs and Markdown into safe HTML.

use std::sync::{Arc, LazyLock};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use quick_cache::sync::Cache;
use tree_sitter_highlight::{HighlightConfiguration, HighlightEvent, Highlighter};

use crate::{course::markdown_options, html::escape};

const CLASSES: [&str; 7] = [
    "comment",
    "string",
    "number",
    "keyword",
    "function",
    "constant",
    "variable.builtin",
];
const REMEMBERED: usize = 1_000;
/// Longer texts are rare, and would crowd the memory.
const LONGEST_REMEMBERED: usize = 8 * 1024;

static JAVASCRIPT: LazyLock<HighlightConfiguration> = LazyLock::new(|| {
    let language = tree_sitter_javascript::LANGUAGE.into();
    let query = tree_sitter_javascript::HIGHLIGHT_QUERY;
    let mut configuration = HighlightConfiguration::new(language, "javascript", query, "", "")
        .expect("the grammar's own query");
    configuration.configure(&CLASSES);
    configuration
});

/// The HTML of each line.
pub fn highlight(source: &str) -> Arc<[String]> {
    static KNOWN: LazyLock<Cache<String, Arc<[String]>>> = LazyLock::new(|| Cache::new(REMEMBERED));
    KNOWN.get(source).unwrap_or_else(|| {
        let lines: Arc<[String]> = highlighted_lines(source.trim_end()).into();
        if source.len() <= LONGEST_REMEMBERED {
            KNOWN.insert(source.to_owned(), lines.clone());
        }
        lines
    })
}

fn highlighted_lines(source: &str) -> Vec<String> {
    let mut highlighter = Highlighter::new();
    let Ok(events) = highlighter.highlight(&JAVASCRIPT, source.as_bytes(), None, None, |_| None)
    else {
        return source.lines().map(escape).collect();
    };
    let mut html = String::new();
    let mut classes = Vec::new();
    for event in events.flatten() {
        match event {
            HighlightEvent::HighlightStart(highlight) => {
                classes.push(CLASSES[highlight.0].trim_start_matches("variable."))
            }
            HighlightEvent::HighlightEnd => {
                classes.pop();
            }
            HighlightEvent::Source { start, end } => {
                let text = escape(&String::from_utf8_lossy(&source.as_bytes()[start..end]));
                html += &match classes.last() {
                    Some(class) => text
                        .split('\n')
                        .map(|part| format!("<span class=\"js-{class}\">{part}</span>"))
                        .collect::<Vec<_>>()
                        .join("\n"),
                    None => text,
                };
            }
        }
    }
    html.split('\n').map(str::to_owned).collect()
}

pub fn markdown(text: &str) -> Arc<str> {
    static KNOWN: LazyLock<Cache<String, Arc<str>>> = LazyLock::new(|| Cache::new(REMEMBERED));
    KNOWN.get(text).unwrap_or_else(|| {
        let html: Arc<str> = render_markdown(text).into();
        if text.len() <= LONGEST_REMEMBERED {
            KNOWN.insert(text.to_owned(), html.clone());
        }
        html
    })
}

fn render_markdown(text: &str) -> String {
    let mut in_javascript = false;
    let events = Parser::new_ext(text, markdown_options()).map(|event| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(ref language))) => {
            in_javascript = matches!(&**language, "js" | "javascript");
            event
        }
        Event::End(TagEnd::CodeBlock) => {
            in_javascript = false;
            event
        }
        Event::Text(code) if in_javascript => Event::Html(highlight(&code).join("\n").into()),
        // An author's `<pending>` is text.
        Event::Html(raw) | Event::InlineHtml(raw) => Event::Text(raw),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    let mut sanitizer = ammonia::Builder::default();
    sanitizer
        .rm_tags(["img"])
        .add_tag_attributes("span", ["class"])
        .add_tag_attributes("h2", ["id"])
        .add_tag_attributes("h3", ["id"]);
    sanitizer.clean(&html).to_string()
}
