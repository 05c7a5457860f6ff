use loopquiz::{
    course::{
        Kind, LessonText,
        store::{Catalog, install},
        topics::TOPICS,
    },
    database::Database,
    i18n::Lang,
};

use crate::{bundled, orders, run_in, run_with};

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
    let (status, text) = run_in(env!("CARGO_MANIFEST_DIR").as_ref(), &["validate", "exercises", "--strict"]);
    assert_eq!(status, 0, "{text}");
}

#[test]
fn the_founding_lessons_have_sixteen_orders_and_five_races() {
    let course = bundled();
    let founding = course
        .exercises
        .iter()
        .filter(|exercise| ["phases", "timeout-vs-immediate"].contains(&exercise.lesson.as_str()));
    let counts: Vec<usize> = founding
        .filter(|exercise| matches!(exercise.kind, Kind::Order { .. }))
        .map(|exercise| orders(&exercise.sample.program).len())
        .collect();
    assert!(counts.len() >= 16 && counts.iter().filter(|count| **count > 1).count() >= 5, "{counts:?}");
}

#[test]
fn every_link_into_a_lesson_has_its_section() {
    let course = bundled();
    let mut links: Vec<(&str, &str)> = TOPICS.iter().map(|(lesson, section, _)| (*lesson, *section)).collect();
    let texts = course
        .lessons
        .iter()
        .map(|lesson| &lesson.text)
        .chain(course.exercises.iter().map(|exercise| &exercise.explanation));
    for markdown in texts.flat_map(|text| text.ru.iter().chain(&text.uk)) {
        let targets = markdown.split("](/lessons/").skip(1).map(|rest| rest.split(')').next().unwrap());
        links.extend(targets.map(|target| target.split_once('#').unwrap_or((target, "summary"))));
    }
    for (id, section) in links {
        let lesson = course.lessons.iter().find(|lesson| lesson.id == id).expect(id);
        assert!(
            LessonText::parse(lesson.text.exactly(Lang::Uk).unwrap())
                .sections
                .iter()
                .any(|(known, _)| known == section),
            "{id}#{section}"
        );
    }
}

#[test]
fn instability_and_a_missing_language_are_warnings_unless_strict() {
    let unstable = "setTimeout(console.log, 6, 'a'); setTimeout(console.log, 0, 'b')";
    for (program, description, message) in
        [(unstable, TITLE, "halved or doubled"), ("console.log(1)", "title.ru = 'а'", "no `uk` version")]
    {
        let (status, text) = validate(program, description, &[]);
        assert!(status == 0 && text.contains("warning: ") && text.contains(message), "{text}");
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
        ("console.log(1)", "kind = 'essay'", "unknown variant `essay`"),
        ("console.log(1)", "decoys = ['1']", "the decoy `1` can be printed"),
        ("console.log('кот'.length)", "wording = [{ ru = 'кот', uk = 'кицька' }]", "does not account for, such as `6`"),
        ("console.log(1)", "kind = 'race'\npair = ['1', '2']", "`pair` must be"),
        ("console.log(1)", "kind = 'timing'\nline = '2'", "never prints `2`"),
        (slotted, "kind = 'fix'\ntarget = ['b']\nslots = [['setTimeout', 'setImmediate']]", "no choice of `slots`"),
    ] {
        let (status, text) = validate(program, &format!("{TITLE}{keys}"), &[]);
        assert!(status == 1 && text.contains(message), "{text}");
    }
    assert_eq!(
        validate("\u{feff}console.log(1);\r\n", &format!("\u{feff}{}", TITLE.replace('\n', "\r\n")), &["--strict"]).0,
        0
    );
    assert!(run_with(&[("course.toml", "format = 2")], &["validate", "."]).1.contains("format 2 is unknown"));
}

#[actix_web::test]
async fn an_upgrade_revises_what_changed_and_leaves_edits_alone() {
    let folder = tempfile::tempdir().unwrap();
    let database = Database::open(folder.path()).await.unwrap();
    let mut course = bundled();
    let [unchanged, changed, edited, dropped] = [0, 1, 2, 3].map(|index| course.exercises[index].id.clone());
    install(&database, &course).await.unwrap();
    let edit = "INSERT INTO revisions (exercise_id, content, fingerprint) SELECT exercise_id, content, 'edited' FROM revisions WHERE exercise_id = ?";
    sqlx::query(edit).bind(&edited).execute(database.writer()).await.unwrap();
    let before = Catalog::load(&database).await.unwrap();

    course.exercises[1..3].iter_mut().for_each(|exercise| exercise.sample.program.source += "// new");
    course.exercises.remove(3);
    install(&database, &course).await.unwrap();
    let after = Catalog::load(&database).await.unwrap();
    let kept = |id: &str| after.exercise(id).map(|revision| revision.id == before.exercise(id).unwrap().id);
    assert_eq!(
        [&unchanged, &changed, &edited, &dropped].map(|id| kept(id)),
        [Some(true), Some(false), Some(true), None]
    );
    let old = before.exercise(&changed).unwrap();
    assert_eq!(after.revision(&database, &changed, old.id).await.unwrap().exercise, old.exercise);
}
