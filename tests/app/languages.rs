//! Nothing exists in only one language, and neither language's letters stray into the other.

use std::collections::BTreeMap;

use fluent_syntax::ast::Entry;
use loopquiz::{
    course::problems::Mistake,
    i18n::{Lang, Localized, statement_of},
};
use strum::IntoEnumIterator;

use crate::{bundled, sources::sources};

fn texts(folder: &str, ending: &str) -> Vec<String> {
    sources(folder, ending)
        .into_iter()
        .map(|source| source.text)
        .collect()
}

/// Each message's id, with its attributes and the variables that it uses.
fn messages(code: &str) -> BTreeMap<String, Vec<String>> {
    let mut messages = BTreeMap::new();
    for source in texts(&format!("locales/{code}"), ".ftl") {
        for entry in fluent_syntax::parser::parse(source.as_str()).unwrap().body {
            let Entry::Message(message) = entry else {
                continue;
            };
            let tree = format!("{message:?}");
            let variables = tree
                .split("VariableReference { id: Identifier { name: \"")
                .skip(1)
                .map(|rest| rest.split('"').next().unwrap());
            let mut parts: Vec<String> = variables
                .chain(message.attributes.iter().map(|attribute| attribute.id.name))
                .map(str::to_owned)
                .collect();
            parts.sort();
            parts.dedup();
            messages.insert(message.id.name.to_owned(), parts);
        }
    }
    messages
}

#[test]
fn every_interface_string_is_in_both_languages() {
    let russian = messages("ru");
    assert_eq!(russian, messages("uk"));
    assert!(
        messages("en")
            .iter()
            .all(|(id, parts)| russian.get(id) == Some(parts))
    );
    for template in texts("templates", "") {
        for (id, after) in template
            .split("t(k=\"")
            .skip(1)
            .map(|rest| rest.split_once('"').unwrap())
        {
            assert!(
                after.starts_with(" ~") || russian.contains_key(id),
                "no message {id}"
            );
        }
    }
}

#[test]
fn no_template_or_script_holds_words_of_its_own() {
    let is_comment = |line: &&str| line.trim_start().starts_with("//");
    for source in [texts("templates", ""), texts("static", "")].concat() {
        assert_eq!(
            source
                .lines()
                .find(|line| !is_comment(line)
                    && line.contains(|letter| ('А'..='я').contains(&letter))),
            None
        );
    }
}

fn assert_own_alphabet(text: &str, lang: Lang) {
    let foreign = if lang == Lang::Ru {
        "іїєґІЇЄҐ"
    } else {
        "ыэъёЫЭЪЁ"
    };
    assert_eq!(
        text.lines()
            .find(|line| line.contains(|letter| foreign.contains(letter))),
        None,
        "in {lang:?}"
    );
}

#[test]
fn every_lesson_and_exercise_is_in_both_languages() {
    let course = bundled();
    for lang in Lang::ALL {
        let check = |id: &str, text: &Localized<String>| {
            assert_own_alphabet(
                text.exactly(lang)
                    .filter(|text| !text.trim().is_empty())
                    .unwrap_or_else(|| panic!("{id} lacks {lang:?}")),
                lang,
            );
        };
        for lesson in &course.lessons {
            check(&lesson.id, &lesson.text);
            lesson
                .examples
                .values()
                .for_each(|sample| assert_own_alphabet(&sample.in_language(lang).source, lang));
        }
        for exercise in &course.exercises {
            check(&exercise.id, &exercise.title);
            check(&exercise.id, &exercise.explanation);
            assert_eq!(exercise.prompt.lacking(), None, "{}", exercise.id);
            assert_own_alphabet(&exercise.sample.in_language(lang).source, lang);
        }
        texts(&format!("locales/{}", lang.code()), "")
            .iter()
            .for_each(|source| assert_own_alphabet(source, lang));
    }
}

#[test]
fn plurals_follow_each_language() {
    use loopquiz::{engine::teaching::Statement, i18n::Locale};
    let forms = |locale: Locale| {
        [1, 2, 5, 11, 21, 112]
            .map(|count| {
                locale
                    .say(
                        &Statement::new("line-count").number("count", count),
                        &str::to_owned,
                    )
                    .to_string()
            })
            .join(", ")
    };
    assert_eq!(
        forms(Locale::Ru),
        "1 строка, 2 строки, 5 строк, 11 строк, 21 строка, 112 строк"
    );
    assert_eq!(
        forms(Locale::Uk),
        "1 рядок, 2 рядки, 5 рядків, 11 рядків, 21 рядок, 112 рядків"
    );
}

/// The ids of the messages that enums stand for.
fn ids_of_enums() -> Vec<String> {
    let mistakes = Mistake::iter().map(|mistake| statement_of("flaw-", mistake).rule);
    loopquiz::web::message_ids()
        .into_iter()
        .chain(mistakes)
        .collect()
}

#[test]
fn every_error_notice_and_confirmation_has_its_message() {
    let known = messages("ru");
    let mut missing = ids_of_enums();
    missing.retain(|id| !known.contains_key(id));
    assert_eq!(missing, [""; 0]);
}

#[test]
fn every_message_is_used() {
    let of_enums = ids_of_enums();
    let code = [texts("src", ".rs"), texts("templates", "")]
        .concat()
        .concat();
    // An id may be put together from a fixed start or end, and a value.
    let is_assembled = |id: &str| {
        let mut splits = id.match_indices('-').map(|(at, _)| id.split_at(at + 1));
        splits.any(|(start, end)| {
            let ways = [
                format!("\"{start}\""),
                format!("\"{start}{{"),
                format!("\"-{end}\""),
            ];
            let is_of_an_enum = ["error-", "flaw-", "done-", "confirm-"]
                .iter()
                .any(|prefix| id.starts_with(prefix));
            !is_of_an_enum && ways.iter().any(|way| code.contains(way))
        })
    };
    let is_used = |id: &String| {
        of_enums.contains(id) || code.contains(&format!("\"{id}\"")) || is_assembled(id)
    };
    let unused: Vec<String> = messages("ru")
        .into_keys()
        .filter(|id| !is_used(id))
        .collect();
    assert_eq!(unused, [""; 0]);
}
