//! One program, worded for each language.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{engine::Program, i18n::Lang};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pair {
    ru: String,
    uk: String,
}

impl Pair {
    fn side(&self, lang: Lang) -> &str {
        match lang {
            Lang::Ru => &self.ru,
            Lang::Uk => &self.uk,
        }
    }
}

/// Phrases that stand for each other. It rewords programs, their output and answers alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wording(Vec<Pair>);

fn is_apostrophe(letter: char) -> bool {
    matches!(letter, '\'' | '’' | 'ʼ')
}

/// The length in `text` of the phrase that it starts with, whichever apostrophe it was typed with.
fn match_at_start(text: &str, phrase: &str) -> Option<usize> {
    let mut letters = text.char_indices();
    for wanted in phrase.chars() {
        let (_, letter) = letters.next()?;
        if letter != wanted && !(is_apostrophe(letter) && is_apostrophe(wanted)) {
            return None;
        }
    }
    let splits_word = phrase.ends_with(char::is_alphanumeric)
        && letters.as_str().starts_with(char::is_alphanumeric);
    (!splits_word && !phrase.is_empty()).then(|| letters.offset())
}

impl Wording {
    /// The engine sees one side of the table, so that both languages share keys and feedback.
    const ENGINE_SIDE: Lang = Lang::Ru;

    /// From the Russian and the Ukrainian side of each pair.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (String, String)>) -> Self {
        Self(pairs.into_iter().map(|(ru, uk)| Pair { ru, uk }).collect())
    }

    pub fn side(&self, lang: Lang) -> Vec<&str> {
        self.0.iter().map(|pair| pair.side(lang)).collect()
    }

    /// Replaces each phrase that stands as whole words, the longest first, with its side in `lang`.
    pub fn reword(&self, text: &str, lang: Lang) -> String {
        if self.is_empty() {
            return text.to_owned();
        }
        // Most of a program is code that no phrase starts like.
        let firsts: Vec<char> = self
            .0
            .iter()
            .flat_map(|pair| [&pair.ru, &pair.uk])
            .filter_map(|phrase| phrase.chars().next())
            .collect();
        let mut reworded = String::with_capacity(text.len());
        let mut rest = text;
        let mut in_word = false;
        while let Some(letter) = rest.chars().next() {
            let may_start = (firsts.contains(&letter) || is_apostrophe(letter))
                && !(in_word && letter.is_alphanumeric());
            let phrase = if may_start {
                self.phrase_at_start(rest)
            } else {
                None
            };
            let (length, replacement) = match phrase {
                Some((length, pair)) => (length, pair.side(lang)),
                None => (letter.len_utf8(), &rest[..letter.len_utf8()]),
            };
            reworded.push_str(replacement);
            in_word = replacement.ends_with(char::is_alphanumeric);
            rest = &rest[length..];
        }
        reworded
    }

    /// The longest phrase that the text starts with: its length there, and its pair.
    fn phrase_at_start(&self, text: &str) -> Option<(usize, &Pair)> {
        let phrases = self
            .0
            .iter()
            .flat_map(|pair| Lang::ALL.map(|lang| (pair.side(lang), pair)));
        phrases
            .filter_map(|(phrase, pair)| Some((match_at_start(text, phrase)?, pair)))
            .max_by_key(|(length, _)| *length)
    }

    pub fn reword_all(&self, lines: &[String], lang: Lang) -> Vec<String> {
        lines.iter().map(|line| self.reword(line, lang)).collect()
    }

    pub fn for_engine(&self, text: &str) -> String {
        self.reword(text, Self::ENGINE_SIDE)
    }

    pub fn all_for_engine(&self, lines: &[String]) -> Vec<String> {
        self.reword_all(lines, Self::ENGINE_SIDE)
    }

    /// A phrase that is empty or belongs to two pairs.
    pub fn ambiguous_phrase(&self) -> Option<&str> {
        let mut phrases = self
            .0
            .iter()
            .flat_map(|pair| Lang::ALL.map(|lang| pair.side(lang)));
        phrases.find(|phrase| {
            phrase.is_empty()
                || self
                    .0
                    .iter()
                    .filter(|pair| pair.ru == *phrase || pair.uk == *phrase)
                    .count()
                    > 1
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A program of the course, as its author wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub program: Program,
    pub wording: Wording,
}

impl Sample {
    /// Makes a sample. Its file has a neutral name, since its own could give the answer away.
    pub fn new(
        source: &str,
        is_module: bool,
        files: BTreeMap<String, String>,
        wording: Wording,
    ) -> Self {
        let name = if is_module { "main.mjs" } else { "main.js" };
        Self {
            program: Program {
                files,
                ..Program::new(name, source)
            },
            wording,
        }
    }

    /// Whether it is an ES module by its name, whatever its syntax.
    pub fn is_named_as_module(&self) -> bool {
        self.program.name.ends_with(".mjs")
    }

    pub fn in_language(&self, lang: Lang) -> Program {
        let reword = |text: &String| self.wording.reword(text, lang);
        let files = self
            .program
            .files
            .iter()
            .map(|(name, text)| (reword(name), reword(text)))
            .collect();
        Program {
            source: reword(&self.program.source),
            files,
            ..self.program.clone()
        }
    }

    pub fn for_engine(&self) -> Program {
        self.in_language(Wording::ENGINE_SIDE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_phrases_are_reworded_whatever_apostrophe_they_have() {
        let pair = |ru: &str, uk: &str| Pair {
            ru: ru.to_owned(),
            uk: uk.to_owned(),
        };
        let wording = Wording(vec![
            pair("связь", "зв’язок"),
            pair("связь есть", "на зв’язку"),
            pair("кот", "кіт"),
        ]);
        assert_eq!(
            wording.reword("'связь есть', связь, котлета, скот, кот", Lang::Uk),
            "'на зв’язку', зв’язок, котлета, скот, кіт"
        );
        assert_eq!(wording.reword("зв'язок звʼязок", Lang::Ru), "связь связь");
    }
}
