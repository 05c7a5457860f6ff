//! A lesson, and its Markdown taken apart into prose, examples and diagrams.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use super::{
    Sample,
    problems::{Flaw, Mistake},
};
use crate::{i18n::Localized, ids::LessonId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub id: LessonId,
    /// Markdown.
    pub text: Localized<String>,
    /// Its programs, by file name.
    pub examples: BTreeMap<String, Sample>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Markdown(String),
    /// The file name of an example.
    Example(String),
    /// The name of a diagram, which may not exist.
    Diagram(String),
}

/// A picture that lessons can show.
#[derive(Clone, Copy, Serialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Diagram {
    Phases,
    Drain,
}

/// A heading that can be linked to.
#[derive(Clone, Debug)]
pub struct Section {
    pub id: String,
    pub heading: String,
}

/// A lesson's Markdown, taken apart.
#[derive(Clone, Debug, Default)]
pub struct LessonText {
    pub title: String,
    /// The Markdown of the first paragraph.
    pub summary: String,
    pub sections: Vec<Section>,
    /// All that follows the title.
    pub blocks: Vec<Block>,
}

pub fn markdown_options() -> Options {
    Options::ENABLE_TABLES | Options::ENABLE_HEADING_ATTRIBUTES
}

impl Block {
    /// The block that an image with this address stands for.
    fn of_image(address: &str) -> Option<Self> {
        if let Some(name) = address.strip_prefix("examples/") {
            return Some(Self::Example(name.to_owned()));
        }
        let name = address.strip_prefix("diagram:")?;
        Some(Self::Diagram(name.to_owned()))
    }
}

impl LessonText {
    pub fn parse(markdown: &str) -> Self {
        let mut text = Self::default();
        let mut heading_id = None;
        let mut heading = String::new();
        let mut prose_start = 0;
        for (event, range) in Parser::new_ext(markdown, markdown_options()).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { id, .. }) => {
                    heading_id = id.map(|id| id.into_string());
                    heading.clear();
                }
                Event::Text(words) | Event::Code(words) => heading.push_str(&words),
                Event::End(TagEnd::Heading(HeadingLevel::H1)) if text.title.is_empty() => {
                    text.title = heading.clone();
                    prose_start = range.end;
                }
                Event::End(TagEnd::Heading(_)) => {
                    if let Some(id) = heading_id.take() {
                        text.sections.push(Section {
                            id,
                            heading: heading.clone(),
                        });
                    }
                }
                Event::Start(Tag::Paragraph) if text.summary.is_empty() => {
                    text.summary = markdown[range].to_owned();
                }
                Event::Start(Tag::Image { dest_url, .. }) if range.start >= prose_start => {
                    if let Some(block) = Block::of_image(&dest_url) {
                        let prose = markdown[prose_start..range.start].to_owned();
                        text.blocks.extend([Block::Markdown(prose), block]);
                        prose_start = range.end;
                    }
                }
                _ => {}
            }
        }
        text.blocks
            .push(Block::Markdown(markdown[prose_start..].to_owned()));
        text
    }

    /// What is wrong with the text, each flaw with the words of the Markdown that it is about.
    pub fn flaws(&self, has_example: impl Fn(&str) -> bool) -> Vec<(Flaw, String)> {
        let mut flaws = Vec::new();
        if self.title.is_empty() {
            flaws.push((Mistake::NoTitle.into(), String::new()));
        }
        for block in &self.blocks {
            match block {
                Block::Example(name) if !has_example(name) => {
                    let mistake = Mistake::NoExample {
                        subject: name.clone(),
                    };
                    flaws.push((mistake.into(), format!("(examples/{name}")));
                }
                Block::Diagram(name) if name.parse::<Diagram>().is_err() => {
                    let mistake = Mistake::NoDiagram {
                        subject: name.clone(),
                    };
                    flaws.push((mistake.into(), format!("(diagram:{name}")));
                }
                Block::Markdown(_) | Block::Example(_) | Block::Diagram(_) => {}
            }
        }
        flaws
    }
}
