//! A regrade reads each answer as its learner meant it.

use crate::{
    school::{CHAIN, RIGHT, School, answer, publish, send_draft},
    server::{Browser, Fields, Reply},
};

const WORDED: &str = "setTimeout(() => console.log('таймер сработал'));\n\
                      process.nextTick(() => console.log('очередь'));\nconsole.log('начало');";
const RUSSIAN: &str = "начало\nочередь\nтаймер сработал";
const UKRAINIAN: &str = "початок\nчерга\nтаймер спрацював";
const MISSPELT: &str = "початок\nчерга\nтаймер спрацюваф";

pub fn republish(author: &mut Browser, id: &str, source: &str, fields: Fields) {
    let draft = author
        .submit(&format!("/teach/exercises/{id}/edit"), &[])
        .path;
    let publishing = [("source", source), ("action", "publish")];
    send_draft(author, &draft, &[fields, &publishing].concat()).expect(200);
}

fn dry_run(school: &mut School, id: &str) -> Reply {
    let page = school.owner.open(&format!("/teach/exercises/{id}/regrade"));
    page.expect(200)
}

/// Checks that the dry run promises no change for this many answers, and confirms it.
#[track_caller]
fn regrade_changing_nothing(school: &mut School, id: &str, answers: usize) {
    let page = dry_run(school, id).showing(&format!("Не зміниться</dt><dd>{answers}"));
    school.owner.send(&page.form("[name=revision]")).expect(200);
}

fn as_fields<'a>(name: &'a str, lines: &'a str) -> Vec<(&'a str, &'a str)> {
    lines.lines().map(|line| (name, line)).collect()
}

#[test]
fn mending_a_typo_in_a_ukrainian_phrase_keeps_right_answers_right() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let wording = |uk| [("wording_ru", RUSSIAN), ("wording_uk", uk)];
    let id = publish(&mut school.owner, WORDED, &wording(MISSPELT));
    let set = school.assign(&[("exercise", &id)]);
    let attempt = learner.submit(&set.questions[0], &as_fields("line", MISSPELT));
    let attempt = attempt.showing(RIGHT).path;

    republish(&mut school.owner, &id, WORDED, &wording(UKRAINIAN));
    regrade_changing_nothing(&mut school, &id, 1);
    assert_eq!(school.marks(&set), ["Ірина;1;1"]);
    school
        .owner
        .open(&attempt)
        .showing(RIGHT)
        .without("спрацюваф");
}

#[test]
fn choices_are_regraded_through_a_mended_phrase_that_shuffles_their_options() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let fields = |ru| {
        [
            ("kind", "select"),
            ("wording_ru", ru),
            ("wording_uk", UKRAINIAN),
        ]
    };
    let misspelt = |text: &str| text.replace("очередь", "очиредь");
    let russian = misspelt(RUSSIAN);
    let id = publish(&mut school.owner, &misspelt(WORDED), &fields(&russian));
    let set = school.assign(&[("exercise", &id)]);
    let right_option = |school: &School| {
        let query =
            "SELECT key FROM questions JOIN answer_keys USING (revision_id), json_each(options)
                     WHERE value = content -> '$[0].Ok.outcomes[0].order.output'";
        school.server.sql(query).remove(0)
    };
    let ticked = right_option(&school);
    let attempt = learner.submit(&set.questions[0], &[("choice", &ticked)]);
    let attempt = attempt.showing(RIGHT).path;

    // The shuffle depends on the exercise's random id, so spellings are tried until one moves it.
    for number in 0.. {
        let mended = |text: &str| text.replace("очередь", &format!("очередь {number}"));
        let russian = mended(RUSSIAN);
        let fields = [
            ("kind", "select"),
            ("wording_ru", &russian),
            ("wording_uk", UKRAINIAN),
        ];
        republish(&mut school.owner, &id, &mended(WORDED), &fields);
        regrade_changing_nothing(&mut school, &id, 1);
        if right_option(&school) != ticked {
            break;
        }
    }
    assert_eq!(school.marks(&set), ["Ірина;1;1"]);
    learner.open(&attempt).showing(RIGHT);
}

#[test]
fn queues_are_regraded_through_a_mended_phrase() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let fields = |uk| {
        [
            ("kind", "queues"),
            ("wording_ru", RUSSIAN),
            ("wording_uk", uk),
        ]
    };
    let id = publish(&mut school.owner, WORDED, &fields(MISSPELT));
    let set = school.assign(&[("exercise", &id)]);
    let queues = as_fields("choice", "sync\ntick\ntimers");
    learner.submit(&set.questions[0], &queues).showing(RIGHT);
    republish(&mut school.owner, &id, WORDED, &fields(UKRAINIAN));
    regrade_changing_nothing(&mut school, &id, 1);
}

#[test]
fn a_dry_run_lists_a_rise_and_a_fall_of_one_answer_apart() {
    let mut school = School::open();
    let id = publish(&mut school.owner, CHAIN, &[]);
    let backwards = CHAIN
        .replace("'a'", "'_'")
        .replace("'e'", "'a'")
        .replace("'_'", "'e'");
    let mut first = school.learner("Андрій", "first");
    let mut second = school.learner("Богдан", "second");
    let set = school.assign(&[("exercise", &id)]);
    answer(&mut first, &set.questions[0], "abcde", &[]).showing(RIGHT);
    republish(&mut school.owner, &id, &backwards, &[]);
    let later = school.assign(&[("exercise", &id)]);
    answer(&mut second, &later.questions[0], "abcde", &[]).expect(200);

    republish(&mut school.owner, &id, CHAIN, &[("is_module", "true")]);
    let rows = dry_run(&mut school, &id).texts(".tally .count strong");
    assert_eq!(rows, ["100% → 60%", "20% → 60%"]);
}

#[test]
fn statistics_show_a_regraded_choice_as_the_order_that_was_ticked() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let id = publish(&mut school.owner, CHAIN, &[("kind", "select")]);
    let set = school.assign(&[("exercise", &id)]);
    let wrong = "SELECT key FROM questions JOIN answer_keys USING (revision_id), json_each(options)
                 WHERE value != content -> '$[0].Ok.outcomes[0].order.output'";
    let ticked = school.server.sql(wrong).remove(0);
    learner
        .submit(&set.questions[0], &[("choice", &ticked)])
        .expect(200);

    republish(
        &mut school.owner,
        &id,
        &format!("{CHAIN}\n// edited"),
        &[("kind", "select")],
    );
    // Every option moves up by one.
    school.server.stop();
    school.server.sql(
        "UPDATE answer_keys SET options = (
             SELECT json_remove(json_insert(options, '$[#]', options -> '$[0]'), '$[0]')
             FROM questions JOIN answer_keys USING (revision_id)
         ) WHERE revision_id = (SELECT max(id) FROM revisions)",
    );
    school.crash_and_restart();
    regrade_changing_nothing(&mut school, &id, 1);
    let count =
        "SELECT json_array_length(options) FROM questions JOIN answer_keys USING (revision_id)";
    let count = school.server.sql(count).remove(0);
    // Options are shown from 1, and the first has become the last.
    let number = if ticked == "0" { count } else { ticked };
    let page = school.owner.open(&format!("/teach/exercises/{id}"));
    let shown = page.texts(".wrong > :not(.help)");
    assert_eq!(shown.last(), Some(&format!("Варіант {number}")));
}
