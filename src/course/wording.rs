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

    /// Whether each side starts or ends alike for most of its length, as after a mended typo.
    fn resembles(&self, other: &Self) -> bool {
        Lang::ALL.into_iter().all(|lang| {
            let (own, other) = (self.side(lang).chars(), other.side(lang).chars());
            let is_same = |(one, other): &(char, char)| one == other;
            let start = own.clone().zip(other.clone()).take_while(is_same);
            let end = own
                .clone()
                .rev()
                .zip(other.clone().rev())
                .take_while(is_same);
            2 * (start.count() + end.count()) > own.count().max(other.count())
        })
    }
}

/// Phrases that stand for each other. It rewords programs, their output and answers alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wording(Vec<Pair>);

/// A phrase of the table at the start of some text.
#[derive(Clone, Copy)]
struct Found {
    /// Its length in that text.
    length: usize,
    /// The index of its pair.
    pair: usize,
    side: Lang,
}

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
        self.replace_phrases(text, |found| self.0[found.pair].side(lang))
    }

    fn replace_phrases<'a>(&self, text: &str, replacement_of: impl Fn(Found) -> &'a str) -> String {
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
                Some(found) => (found.length, replacement_of(found)),
                None => (letter.len_utf8(), &rest[..letter.len_utf8()]),
            };
            reworded.push_str(replacement);
            in_word = replacement.ends_with(char::is_alphanumeric);
            rest = &rest[length..];
        }
        reworded
    }

    /// The longest phrase that the text starts with.
    fn phrase_at_start(&self, text: &str) -> Option<Found> {
        let sides = (0..self.0.len()).flat_map(|pair| Lang::ALL.map(|side| (pair, side)));
        sides
            .filter_map(|(pair, side)| {
                let length = match_at_start(text, self.0[pair].side(side))?;
                Some(Found { length, pair, side })
            })
            .max_by_key(|found| found.length)
    }

    /// What a pair became in an edited table: the pair that shares a side with it, or else a wholly
    /// new one that is spelt like it or stands in its place.
    fn successor<'a>(&self, index: usize, edited: &'a Self) -> Option<&'a Pair> {
        let in_its_row = || {
            let is_new = |pair: &&Pair| self.sharing_a_side(pair).is_none();
            let has_same_rows = self.0.len() == edited.0.len();
            edited.0.get(index).filter(is_new).filter(|_| has_same_rows)
        };
        let pair = &self.0[index];
        edited
            .sharing_a_side(pair)
            .or_else(|| self.respelt(pair, edited))
            .or_else(in_its_row)
            .or_else(|| self.after_the_same_row(index, edited))
    }

    /// The new pair that resembles a lost one, if neither resembles another.
    fn respelt<'a>(&self, lost: &Pair, edited: &'a Self) -> Option<&'a Pair> {
        let new = edited.only_one_like(lost, self)?;
        self.only_one_like(new, edited).map(|_| new)
    }

    /// Of the pairs that the other table lacks, the only one that resembles `pair`.
    fn only_one_like(&self, pair: &Pair, other: &Self) -> Option<&Pair> {
        let is_candidate = |own: &&Pair| other.sharing_a_side(own).is_none() && own.resembles(pair);
        let mut candidates = self.0.iter().filter(is_candidate);
        candidates.next().filter(|_| candidates.next().is_none())
    }

    /// The new pair in a lost one's place, if as many new rows as lost ones follow the kept row above.
    fn after_the_same_row<'a>(&self, index: usize, edited: &'a Self) -> Option<&'a Pair> {
        let kept_above = (0..index)
            .rev()
            .find_map(|row| Some((row, edited.sharing_a_side(&self.0[row])?)));
        let (start, edited_start) = match kept_above {
            Some((row, kept)) => (row + 1, edited.0.iter().position(|pair| pair == kept)? + 1),
            None => (0, 0),
        };
        let unmatched = |rows: &[Pair], other: &Self| {
            rows.iter()
                .take_while(|pair| other.sharing_a_side(pair).is_none())
                .count()
        };
        let lost = unmatched(&self.0[start..], edited);
        let new = &edited.0[edited_start..];
        new.get(index - start)
            .filter(|_| lost == unmatched(new, self))
    }

    fn sharing_a_side(&self, pair: &Pair) -> Option<&Pair> {
        let by_side = |side| self.0.iter().find(|own| own.side(side) == pair.side(side));
        by_side(Self::ENGINE_SIDE).or_else(|| Lang::ALL.into_iter().find_map(by_side))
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

    /// Text in this sample's wording, put into that of an edited one. A phrase keeps its language.
    pub fn carry_over(&self, text: &str, edited: &Self) -> String {
        if self.wording == edited.wording {
            return text.to_owned();
        }
        self.wording.replace_phrases(text, |found| {
            if let Some(pair) = self.wording.successor(found.pair, &edited.wording) {
                return pair.side(found.side);
            }
            // Without its pair, a phrase is printed to everyone as the program has it.
            let pair = &self.wording.0[found.pair];
            let sides = [found.side].into_iter().chain(Lang::ALL);
            let mut phrases = sides.map(|side| pair.side(side));
            let written = phrases.find(|phrase| edited.program.source.contains(phrase));
            written.unwrap_or(pair.side(found.side))
        })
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

    #[test]
    fn a_phrase_is_carried_to_what_its_pair_became() {
        let sample = |source: &str, pairs: &[(&str, &str)]| {
            let pairs = pairs.iter().map(|&(ru, uk)| (ru.into(), uk.into()));
            Sample::new(source, false, BTreeMap::new(), Wording::from_pairs(pairs))
        };
        let old = sample("", &[("кот", "кит"), ("пёс", "пес")]);
        let carried = |source, pairs| old.carry_over("кот кит пёс пес", &sample(source, pairs));
        let mended_and_moved = [("пёс", "пес"), ("кот", "кіт")];
        assert_eq!(carried("", &mended_and_moved), "кот кіт пёс пес");
        let both_sides_changed = [("кошка", "кішка"), ("пёс", "пес")];
        assert_eq!(carried("", &both_sides_changed), "кошка кішка пёс пес");
        assert_eq!(carried("log('кот')", &[("пёс", "пес")]), "кот кот пёс пес");
    }

    #[test]
    fn a_wholly_changed_pair_is_followed_when_rows_come_and_go() {
        let sample = |pairs: &[(&str, &str)]| {
            let pairs = pairs.iter().map(|&(ru, uk)| (ru.into(), uk.into()));
            Sample::new("", false, BTreeMap::new(), Wording::from_pairs(pairs))
        };
        let (start, end) = (("начало", "початок"), ("конец", "кінець"));
        let (mended, other) = (("очередь", "черга"), ("таймер", "годинник"));
        let old = sample(&[start, ("очиредь", "чирга")]);
        let carried = |pairs: &[(&str, &str)]| old.carry_over("чирга", &sample(pairs));
        assert_eq!(carried(&[start, end, mended]), "черга");
        assert_eq!(carried(&[mended]), "черга");
        assert_eq!(carried(&[end, start, other]), "годинник");
        // Either new row could be the one.
        assert_eq!(carried(&[start, other, end]), "чирга");
    }
}
