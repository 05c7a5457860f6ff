//! Nothing exists in only one language, and neither language's letters stray into the other.

use std::{collections::BTreeMap, fs, path::Path};

use fluent_syntax::ast::Entry;
use loopquiz::i18n::{Lang, Localized};

use crate::bundled;

fn sources(folder: &str, ending: &str) -> Vec<String> {
    let entries = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| {
            entry.file_type().is_file() && entry.path().to_str().unwrap().ends_with(ending)
        })
        .map(|entry| fs::read_to_string(entry.path()).unwrap())
        .collect()
}

/// Each message's id, with its attributes and the variables that it uses.
fn messages(code: &str) -> BTreeMap<String, Vec<String>> {
    let mut messages = BTreeMap::new();
    for source in sources(&format!("locales/{code}"), ".ftl") {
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
    for template in sources("templates", "") {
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
    for source in [sources("templates", ""), sources("static", "")].concat() {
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
        sources(&format!("locales/{}", lang.code()), "")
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

#[test]
fn every_message_that_the_code_names_exists_and_every_message_is_named() {
    let (known, code) = (messages("ru"), sources("src", ".rs").concat());
    let calls = [
        "Invalid(",
        "invalid(",
        "Conflict(",
        "Forbidden(",
        "TooOften(",
        "FORBIDDEN, ",
        "CONFLICT, ",
    ]
    .map(|call| (call, "error-"));
    for (call, prefix) in calls
        .into_iter()
        .chain([("Flaw::new(", "flaw-"), ("Flaw::about(", "flaw-")])
    {
        for id in code
            .split(&format!("{call}\""))
            .skip(1)
            .map(|rest| format!("{prefix}{}", rest.split('"').next().unwrap()))
        {
            assert!(known.contains_key(&id), "no message {id}");
        }
    }
    let all = code + &sources("templates", "").concat();
    let is_named = |id: &str| {
        let parts = id.match_indices('-').map(|(at, _)| id.split_at(at + 1));
        let mut ways = parts.flat_map(|(start, end)| {
            [
                format!("\"{start}\""),
                format!("\"{start}{{"),
                format!("\"-{end}\""),
            ]
        });
        let short = ["error-", "flaw-", "done-"]
            .iter()
            .find_map(|prefix| id.strip_prefix(prefix));
        short.map_or_else(
            || all.contains(&format!("\"{id}\"")) || ways.any(|way| all.contains(&way)),
            |short| all.contains(&format!("{short}\"")),
        )
    };
    assert_eq!(
        known.keys().filter(|id| !is_named(id)).collect::<Vec<_>>(),
        [""; 0]
    );
}
