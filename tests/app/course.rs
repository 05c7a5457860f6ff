use std::path::Path;

use loopquiz::{
    course::{
        Exercise, Kind, KindName, LessonText, catalog::Catalog, files, topics::TOPICS,
        updating::install,
    },
    database::Database,
    engine::teaching::Concept,
    i18n::Lang,
};

use strum::IntoEnumIterator;

use crate::{bundled, orders, run_in, run_with, server::Server};

const TITLE: &str = "title = { ru = 'а', uk = 'а' }\n";

/// A course of one exercise.
fn validate(program: &str, description: &str, flags: &[&str]) -> (i32, String) {
    let files = [
        ("course.toml", "format = 1"),
        ("1-a/ru.md", "# А"),
        ("1-a/uk.md", "# А"),
        ("1-a/1-x.js", program),
        ("1-a/1-x.toml", description),
    ];
    run_with(&files, &[&["validate", "."], flags].concat())
}

#[test]
fn the_bundled_course_is_valid_and_stable() {
    let (status, text) = run_in(
        env!("CARGO_MANIFEST_DIR").as_ref(),
        &["validate", "exercises", "--strict"],
    );
    assert_eq!(status, 0, "{text}");
}

#[test]
fn the_founding_lessons_have_sixteen_orders_and_five_races() {
    let course = bundled();
    let founding = course.exercises.iter().filter(|exercise| {
        ["phases", "timeout-vs-immediate"].contains(&exercise.lesson.as_deref().unwrap())
    });
    let counts: Vec<usize> = founding
        .filter(|exercise| matches!(exercise.kind, Kind::Order { .. }))
        .map(|exercise| orders(&exercise.sample.program).len())
        .collect();
    assert!(
        counts.len() >= 16 && counts.iter().filter(|count| **count > 1).count() >= 5,
        "{counts:?}"
    );
}

#[test]
fn the_course_is_large_enough_and_uses_every_kind() {
    let course = bundled();
    let is_race = |exercise: &&Exercise| {
        !matches!(exercise.kind, Kind::Fix { .. }) && orders(&exercise.sample.program).len() > 1
    };
    assert!(course.exercises.len() >= 120 && course.exercises.iter().filter(is_race).count() >= 30);
    assert!(KindName::iter().all(|kind| {
        course
            .exercises
            .iter()
            .any(|exercise| exercise.kind.name() == kind)
    }));
    assert_eq!(
        course
            .lessons
            .iter()
            .map(|lesson| &*lesson.id)
            .collect::<Vec<_>>(),
        Concept::ALL.map(Concept::id)
    );
}

#[test]
fn every_link_into_a_lesson_has_its_section() {
    let course = bundled();
    let mut links: Vec<(&str, &str)> = TOPICS
        .iter()
        .map(|(lesson, section, _)| (*lesson, *section))
        .collect();
    let texts = course.lessons.iter().map(|lesson| &lesson.text).chain(
        course
            .exercises
            .iter()
            .map(|exercise| &exercise.explanation),
    );
    let cheat_sheets =
        Lang::ALL.map(|lang| loopquiz::i18n::Locale::from(lang).document("cheat-sheet.md"));
    for markdown in texts
        .flat_map(|text| text.ru.iter().chain(&text.uk))
        .chain(&cheat_sheets)
    {
        let targets = markdown
            .split("](/lessons/")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap());
        links.extend(targets.map(|target| target.split_once('#').unwrap_or((target, "summary"))));
    }
    for (id, section) in links {
        let lesson = course
            .lessons
            .iter()
            .find(|lesson| lesson.id == id)
            .expect(id);
        assert!(
            LessonText::parse(lesson.text.exactly(Lang::Uk).unwrap())
                .sections
                .iter()
                .any(|known| known.id == section),
            "{id}#{section}"
        );
    }
}

#[test]
fn instability_and_a_missing_language_are_warnings_unless_strict() {
    let unstable = "setTimeout(console.log, 6, 'a'); setTimeout(console.log, 0, 'b')";
    for (program, description, message) in [
        (unstable, TITLE, "halved or doubled"),
        ("console.log(1)", "title.ru = 'а'", "no `uk` version"),
    ] {
        let (status, text) = validate(program, description, &[]);
        assert!(
            status == 0 && text.contains("warning: ") && text.contains(message),
            "{text}"
        );
        assert_eq!(validate(program, description, &["--strict"]).0, 1);
    }
}

#[test]
fn validate_names_the_file_and_the_cause() {
    let slotted = "/*<*/setTimeout/*>*/(console.log, 0); console.log('a')";
    for (program, keys, message) in [
        ("\nfetch('x')", "", "1-x.js:2: error: `fetch`"),
        ("console.log(1)", "decoys = [", "1-x.toml:2: error: "),
        ("console.log(1)", "decoy = ['2']", "unknown field `decoy`"),
        (
            "console.log(1)",
            "kind = 'essay'",
            "unknown variant `essay`",
        ),
        (
            "console.log(1)",
            "decoys = ['1']",
            "the decoy `1` can be printed",
        ),
        (
            "console.log('кот'.length)",
            "wording = [{ ru = 'кот', uk = 'кицька' }]",
            "does not account for, such as `6`",
        ),
        (
            "console.log(1)",
            "kind = 'race'\npair = ['1', '2']",
            "`pair` must be",
        ),
        (
            "console.log(1)",
            "kind = 'timing'\nline = '2'",
            "never prints `2`",
        ),
        (
            slotted,
            "kind = 'fix'\ntarget = ['b']\nslots = [['setTimeout', 'setImmediate']]",
            "no choice of `slots`",
        ),
    ] {
        let (status, text) = validate(program, &format!("{TITLE}{keys}"), &[]);
        assert!(status == 1 && text.contains(message), "{text}");
    }
    assert_eq!(
        validate(
            "\u{feff}console.log(1);\r\n",
            &format!("\u{feff}{}", TITLE.replace('\n', "\r\n")),
            &["--strict"]
        )
        .0,
        0
    );
    assert!(
        run_with(&[("course.toml", "format = 2")], &["validate", "."])
            .1
            .contains("format 2 is unknown")
    );
}

#[actix_web::test]
async fn an_upgrade_revises_what_changed_and_leaves_edits_alone() {
    let folder = tempfile::tempdir().unwrap();
    let database = Database::open(folder.path()).await.unwrap();
    let mut course = bundled();
    let [unchanged, changed, edited, dropped] =
        [0, 1, 2, 3].map(|index| course.exercises[index].id.clone());
    install(&database, &course).await.unwrap();
    let edit = "INSERT INTO revisions (exercise_id, content, fingerprint) \
                SELECT exercise_id, content, 'edited' FROM revisions WHERE exercise_id = ?";
    sqlx::query(edit)
        .bind(&edited)
        .execute(database.writer())
        .await
        .unwrap();
    let before = Catalog::load(&database).await.unwrap();

    course.exercises[1..3]
        .iter_mut()
        .for_each(|exercise| exercise.sample.program.source += "// new");
    course.exercises.remove(3);
    install(&database, &course).await.unwrap();
    let after = Catalog::load(&database).await.unwrap();
    let kept = |id: &str| {
        after
            .public_exercise(id)
            .map(|revision| revision.id == before.public_exercise(id).unwrap().id)
    };
    assert_eq!(
        [&unchanged, &changed, &edited, &dropped].map(|id| kept(id)),
        [Some(true), Some(false), Some(true), None]
    );
    let old = before.public_exercise(&changed).unwrap();
    assert_eq!(
        after
            .revision(&database, &changed, old.id)
            .await
            .unwrap()
            .exercise,
        old.exercise
    );
}

/// A new lesson with two exercises, in one language.
const EXTRA: [(&str, &str); 7] = [
    ("course.toml", "format = 1"),
    ("1-mine/uk.md", "# Мій урок\r\n\r\nВступ."),
    ("1-mine/2-second.mjs", "console.log('b')"),
    ("1-mine/2-second.toml", "title.uk = 'Друга'\nkind = 'type'"),
    (
        "1-mine/1-first.js",
        "console.log(require('fs').readFileSync('a.txt', 'utf8'))",
    ),
    (
        "1-mine/1-first.toml",
        "title.uk = 'Перша'\nfiles = { 'a.txt' = 'a' }\ndecoys = ['z']",
    ),
    ("notes.txt", "not part of the course"),
];

fn put(folder: &Path, files: &[(&str, &str)]) {
    files::to_folder(
        &files
            .iter()
            .map(|(name, text)| (name.to_string(), text.as_bytes().to_vec()))
            .collect(),
        folder,
    )
    .unwrap();
}

#[test]
fn an_exported_course_imports_as_the_same_course_and_a_second_import_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &[&str]| {
        Some(run_in(folder.path(), args))
            .filter(|(status, _)| *status == 0)
            .expect(args[0])
            .1
    };
    put(&folder.path().join("extra"), &EXTRA);
    assert!(run(&["import", "extra"]).contains("added: 3, changed: 0, unchanged: 0"));
    assert!(run(&["import", "extra"]).contains("added: 0, changed: 0, unchanged: 3"));
    run(&["export", "first"]);
    assert!(run(&["import", "first", "--data", "empty"]).contains("added: 3, changed: 0"));
    run(&["export", "second", "--data", "empty"]);

    let [first, second] =
        ["first", "second"].map(|name| files::from_folder(&folder.path().join(name)).unwrap());
    assert_eq!(first, second);
    let mut expected = bundled();
    let extra = files::read(&files::from_folder(&folder.path().join("extra")).unwrap()).course;
    expected.lessons.extend(extra.lessons);
    expected.exercises.extend(extra.exercises);
    assert!(files::read(&first).course == expected);
    assert!(
        run_in(folder.path(), &["export", "first"])
            .1
            .contains("not empty")
    );
    assert!(
        run_in(folder.path(), &["export", "third", "--data", "typo"])
            .1
            .contains("no database in typo")
    );
}

#[test]
fn an_import_is_all_or_nothing_and_its_one_language_is_labelled() {
    let server = Server::start();
    let folder = tempfile::tempdir().unwrap();
    let data = server.data.path().to_str().unwrap().to_owned();
    let import = |name: &str, files: &[(&str, &str)]| {
        put(&folder.path().join(name), files);
        let outcome = run_in(folder.path(), &["import", name, "--data", &data]);
        // The running server takes it in by itself.
        crate::eventually(|| {
            outcome.0 != 0 || server.browser("ru").open("/lessons/mine").status == 200
        });
        (outcome, server.browser("ru").open("/lessons/mine"))
    };
    let ((status, text), page) = import(
        "broken",
        &[
            &EXTRA[..],
            &[
                ("1-mine/3-third.js", "\nalert(1)"),
                ("1-mine/3-third.toml", TITLE),
            ],
        ]
        .concat(),
    );
    assert!(
        status == 1
            && text.contains("3-third.js:2: error")
            && page.status == 404
            && server
                .sql("SELECT id FROM lessons WHERE id = 'mine'")
                .is_empty(),
        "{text}"
    );
    let ((status, _), page) = import("whole", &EXTRA);
    assert!(
        status == 0
            && page.text.contains("<h1 lang=\"uk\">Мій урок")
            && page.text.contains("только на украинском")
    );
    assert!(page.text.find("/exercises/first") < page.text.find("/exercises/second"));
}
