use std::collections::BTreeMap;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use super::{Sample, problems::Flaw};
use crate::i18n::Localized;

const DIAGRAMS: [&str; 2] = ["phases", "drain"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub id: String,
    /// Markdown.
    pub text: Localized<String>,
    /// By file name.
    pub examples: BTreeMap<String, Sample>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Markdown(String),
    Example(String),
    Diagram(String),
}

/// A lesson's Markdown, taken apart.
#[derive(Clone, Debug, Default)]
pub struct LessonText {
    pub title: String,
    /// The Markdown of the first paragraph.
    pub summary: String,
    /// Ids and headings.
    pub sections: Vec<(String, String)>,
    /// All that follows the title.
    pub blocks: Vec<Block>,
}

pub fn markdown_options() -> Options {
    Options::ENABLE_TABLES | Options::ENABLE_HEADING_ATTRIBUTES
}

impl LessonText {
    pub fn has_diagram(name: &str) -> bool {
        DIAGRAMS.contains(&name)
    }

    /// Each with the words of the Markdown that it is about.
    pub fn flaws(&self, has_example: impl Fn(&str) -> bool) -> Vec<(Flaw, String)> {
        let of_block = |block: &Block| match block {
            Block::Example(name) if !has_example(name) => {
                Some((Flaw::about("no-example", name), format!("(examples/{name}")))
            }
            Block::Diagram(name) if !Self::has_diagram(name) => {
                Some((Flaw::about("no-diagram", name), format!("(diagram:{name}")))
            }
            _ => None,
        };
        let untitled = self
            .title
            .is_empty()
            .then(|| (Flaw::new("no-title"), String::new()));
        untitled
            .into_iter()
            .chain(self.blocks.iter().filter_map(of_block))
            .collect()
    }

    pub fn parse(markdown: &str) -> Self {
        let mut text = Self::default();
        let (mut heading, mut prose_from) = (None::<(Option<String>, String)>, 0);
        for (event, range) in Parser::new_ext(markdown, markdown_options()).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { id, .. }) => {
                    heading = Some((id.map(|id| id.into_string()), String::new()))
                }
                Event::Text(words) | Event::Code(words) => heading
                    .iter_mut()
                    .for_each(|(_, title)| title.push_str(&words)),
                Event::End(TagEnd::Heading(level)) => match heading.take() {
                    Some((_, title)) if level == HeadingLevel::H1 && text.title.is_empty() => {
                        (text.title, prose_from) = (title, range.end)
                    }
                    Some((Some(id), title)) => text.sections.push((id, title)),
                    _ => {}
                },
                Event::Start(Tag::Paragraph) if text.summary.is_empty() => {
                    text.summary = markdown[range].to_owned()
                }
                Event::Start(Tag::Image { dest_url, .. }) if range.start >= prose_from => {
                    let example = dest_url
                        .strip_prefix("examples/")
                        .map(|name| Block::Example(name.to_owned()));
                    let Some(block) = example.or(dest_url
                        .strip_prefix("diagram:")
                        .map(|name| Block::Diagram(name.to_owned())))
                    else {
                        continue;
                    };
                    text.blocks.extend([
                        Block::Markdown(markdown[prose_from..range.start].to_owned()),
                        block,
                    ]);
                    prose_from = range.end;
                }
                _ => {}
            }
        }
        text.blocks
            .push(Block::Markdown(markdown[prose_from..].to_owned()));
        text
    }
}
