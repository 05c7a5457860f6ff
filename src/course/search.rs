//! Finds lessons and exercises by their words and their code.

use super::{
    Block, Section,
    catalog::{BankEntry, LessonEntry},
};
use crate::{i18n::Lang, text};

const MOST_TERMS: usize = 12;
/// Shorter words are matched whole.
const SHORTEST_STEM: usize = 4;
const ENDINGS: [&str; 12] = [
    "ами", "ями", "ов", "ев", "iв", "ах", "ях", "ам", "ям", "ом", "ем", "ою",
];
const VOWELS: &str = "аеиоуыьэюяєїйi";

/// Text as it is compared. Apostrophes are often left out, and
/// a Latin i often stands in for the Ukrainian one.
fn plain(words: &str) -> String {
    text::fold(words).replace(['\'', '`'], "").replace('і', "i")
}

/// A word without its ending, so that one form of a word finds the others.
fn stem(word: &str) -> &str {
    let without_ending = ENDINGS.iter().find_map(|ending| word.strip_suffix(ending));
    let stem =
        without_ending.unwrap_or_else(|| word.trim_end_matches(|letter| VOWELS.contains(letter)));
    if word.is_ascii() || stem.chars().count() < SHORTEST_STEM {
        word
    } else {
        stem
    }
}

/// The terms of a search, all of which must be found.
pub struct Search(Vec<String>);

/// A part of a lesson that has every term.
pub struct Passage<'a> {
    /// The opening of a lesson has none.
    pub section: Option<&'a Section>,
    /// The Markdown of its first paragraph that has one of them.
    pub paragraph: Option<String>,
}

impl Search {
    pub fn new(typed: &str) -> Self {
        let typed = plain(typed);
        let words = typed
            .split(' ')
            .map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()));
        Self(
            words
                .filter(|word| !word.is_empty())
                .take(MOST_TERMS)
                .map(|word| stem(word).to_owned())
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn is_in(&self, plain_text: &str) -> bool {
        self.0.iter().all(|term| plain_text.contains(term))
    }

    /// Whether an exercise has the terms, in either language.
    /// Its explanation is left out, since learners search too.
    pub fn finds(&self, entry: &BankEntry) -> bool {
        let exercise = &entry.revision.exercise;
        let words = |lang| {
            let prose = [&exercise.title, &exercise.prompt]
                .into_iter()
                .filter_map(|text| text.exactly(lang).cloned());
            prose
                .chain([
                    exercise.id.to_string(),
                    exercise.sample.in_language(lang).source,
                ])
                .collect::<Vec<_>>()
                .join(" ")
        };
        self.is_empty()
            || self.is_in(
                entry
                    .search_text
                    .get_or_init(|| plain(&Lang::ALL.map(words).join(" "))),
            )
    }

    pub fn passages<'a>(&self, entry: &'a LessonEntry, lang: Lang) -> Vec<Passage<'a>> {
        let Some((_, text)) = entry.text.nearest(lang) else {
            return Vec::new();
        };
        let prose = text.blocks.iter().filter_map(|block| match block {
            Block::Markdown(markdown) => Some(markdown.as_str()),
            Block::Example(_) | Block::Diagram(_) => None,
        });
        let whole = format!("{}\n\n{}", text.title, prose.collect::<Vec<_>>().join("\n"));
        let passage = |part: &str| {
            let (heading, body) = part.split_once('\n').unwrap_or((part, ""));
            let is_telling = |paragraph: &&str| {
                !paragraph.contains("```")
                    && self.0.iter().any(|term| plain(paragraph).contains(term))
            };
            Passage {
                section: text
                    .sections
                    .iter()
                    .find(|section| heading.contains(&format!("{{#{}}}", section.id))),
                paragraph: body.split("\n\n").find(is_telling).map(str::to_owned),
            }
        };
        whole
            .split("\n## ")
            .filter(|part| self.is_in(&plain(part)))
            .map(passage)
            .collect()
    }
}
