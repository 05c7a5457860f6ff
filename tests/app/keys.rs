//! Stored answer keys: when they are made, and what an upgrade of the engine does to them.

use std::fs;

use crate::{
    eventually, run_in,
    school::{CHAIN, RIGHT, School, Set, WRONG, answer, publish},
    server::{Browser, Fields, Server, sql},
};

/// Its first choice fixes it.
pub const FIX: &str = "setTimeout(() => console.log('b'), 0);\n\
                       /*<*/setImmediate/*>*/(() => console.log('a'));";
pub const FIX_FIELDS: Fields = &[
    ("kind", "fix"),
    ("target", "a\nb"),
    ("slot", "queueMicrotask\nsetImmediate"),
];

const KEYLESS: &str =
    "SELECT id FROM revisions WHERE id NOT IN (SELECT revision_id FROM answer_keys)";
/// Makes the stored key of `CHAIN` that of an engine which printed d before c.
const OLDER_ENGINE: &str =
    r#"engine_version = 0, content = replace(content, '"c","d"', '"d","c"')"#;

/// Restarts the server on a database that an earlier release might have left.
fn restart_after(school: &mut School, learners: &mut [&mut Browser], statements: &str) {
    school.server.stop();
    school.server.sql(statements);
    school.crash_and_restart();
    for learner in learners {
        learner.url = school.server.url.clone();
    }
}

fn changing_key_of(exercise: &str, changes: &str) -> String {
    format!(
        "UPDATE answer_keys SET {changes}
         WHERE revision_id IN (SELECT id FROM revisions WHERE exercise_id = '{exercise}')"
    )
}

fn wait_for_check(server: &Server) {
    let unchecked = "SELECT 1 FROM answer_keys JOIN revisions ON id = revision_id
                     WHERE engine_version = 0 OR (standing = 'unchecked' AND exercise_id LIKE 'x%')";
    eventually(|| server.sql(unchecked).is_empty());
}

/// Follows the offer on the instructor's home page, and confirms the dry run.
fn regrade_as_offered(school: &mut School, showing: &str) {
    let revision = "SELECT max(id) FROM revisions WHERE exercise_id LIKE 'x%' OR awaits_regrade";
    let revision = format!("value=\"{}\"", school.server.sql(revision)[0]);
    let home = school.owner.open("/teach");
    let links = home.all_after("href=\"");
    let offer = links
        .iter()
        .find(|link| link.ends_with("/regrade"))
        .unwrap();
    // The catalog takes a few seconds to notice a new revision.
    eventually(|| school.owner.clone().open(offer).text.contains(&revision));
    let form = school
        .owner
        .open(offer)
        .showing(showing)
        .form("[name=revision]");
    school.owner.send(&form).expect(200);
    school.owner.open("/teach").without("data-key");
}

fn options_shown(learner: &mut Browser, set: &Set) -> Vec<String> {
    let options = learner.open(&set.questions[0]).texts(".choices label");
    assert!(options.len() > 2);
    options
}

#[test]
fn the_bundled_course_gets_its_keys_with_nobody_asking() {
    let server = Server::start();
    let keyless = || server.sql(KEYLESS).len();
    let all = server.sql("SELECT id FROM revisions").len();
    eventually(|| keyless() + 5 < all);
    assert_eq!(server.engine_jobs(), 0);
}

#[test]
fn an_import_stores_the_keys_that_it_validated() {
    let folder = tempfile::tempdir().unwrap();
    let course = folder.path().join("course");
    fs::create_dir_all(&course).unwrap();
    fs::write(course.join("course.toml"), "format = 1").unwrap();
    fs::write(course.join("01-own.js"), CHAIN).unwrap();
    fs::write(course.join("01-own.toml"), "").unwrap();
    let (status, printed) = run_in(folder.path(), &["import", "course", "--data", "data"]);
    assert_eq!(status, 0, "{printed}");
    let keyed = "SELECT exercise_id FROM revisions JOIN answer_keys ON revision_id = id";
    assert_eq!(sql(&folder.path().join("data"), keyed), ["own"]);
}

#[test]
fn a_key_that_an_upgrade_changes_holds_in_an_assignment_until_its_instructor_regrades() {
    let mut school = School::open();
    let mut first = school.learner("Андрій", "first");
    let mut second = school.learner("Богдан", "second");
    let id = publish(&mut school.owner, CHAIN, &[]);
    let set = school.assign(&[("exercise", &id)]);
    let upgrade = changing_key_of(&id, OLDER_ENGINE);
    restart_after(&mut school, &mut [&mut first, &mut second], &upgrade);
    answer(&mut first, &set.questions[0], "abdce", &[]).showing(RIGHT);

    wait_for_check(&school.server);
    answer(&mut second, &set.questions[0], "abcde", &[]).showing(WRONG);
    assert_eq!(school.marks(&set), ["Андрій;1;1", "Богдан;0;0"]);
    school.owner.open("/teach").showing("data-key=\"differs\"");
    school
        .instructor("other")
        .open("/teach")
        .without("data-key");

    regrade_as_offered(&mut school, "60% → 100%");
    assert_eq!(school.marks(&set), ["Андрій;0;0", "Богдан;1;1"]);
}

#[test]
fn outside_assignments_a_changed_key_applies_once_it_is_ready() {
    let mut school = School::open();
    let id = "top-level-pair";
    let page = format!("/exercises/{id}");
    school.owner.open(&page).expect(200);
    let only_one_order =
        "engine_version = 0, content = json_remove(content, '$[0].Ok.outcomes[1]')";
    restart_after(&mut school, &mut [], &changing_key_of(id, only_one_order));
    let lines = crate::timeout_and_immediate(id, loopquiz::i18n::Lang::Uk);
    let is_right = |first: usize| {
        let fields = [("line", &*lines[first]), ("line", &*lines[1 - first])];
        let page = school.server.browser("uk").submit(&page, &fields);
        page.text.contains(RIGHT)
    };
    wait_for_check(&school.server);
    eventually(|| is_right(0) && is_right(1));
    let doubted = "SELECT standing FROM answer_keys WHERE standing IN ('differs', 'refused')";
    assert_eq!(school.server.sql(doubted), ["differs"]);
}

#[test]
fn a_key_that_an_upgrade_confirms_bothers_nobody() {
    let mut school = School::open();
    let id = publish(&mut school.owner, FIX, FIX_FIELDS);
    school.assign(&[("exercise", &id)]);
    restart_after(
        &mut school,
        &mut [],
        &changing_key_of(&id, "engine_version = 0"),
    );
    wait_for_check(&school.server);
    school.owner.open("/teach").without("data-key");
    let revisions = format!("SELECT count(*) FROM revisions WHERE exercise_id = '{id}'");
    assert_eq!(school.server.sql(&revisions), ["1"]);
}

#[test]
fn a_program_that_an_upgrade_refuses_is_still_marked_and_its_instructor_is_told() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let id = publish(&mut school.owner, CHAIN, &[]);
    let set = school.assign(&[("exercise", &id)]);
    let upgrade = format!(
        "{}; UPDATE revisions SET content = replace(content, 'queueMicrotask', 'fetch')
         WHERE exercise_id = '{id}'",
        changing_key_of(&id, "engine_version = 0")
    );
    restart_after(&mut school, &mut [&mut learner], &upgrade);
    wait_for_check(&school.server);
    answer(&mut learner, &set.questions[0], "abcde", &[]).showing(RIGHT);
    for page in ["/teach".to_owned(), format!("/teach/exercises/{id}")] {
        school.owner.open(&page).showing("data-key=\"refused\"");
    }
}

/// Sets one variant question, which the learner opens. Returns it with their problem's id.
fn open_a_variant(school: &mut School, learner: &mut Browser) -> (Set, String) {
    let set = school.assign(&[("exercise", "top-level-pair")]);
    school.server.sql(
        "UPDATE questions SET exercise_id = NULL, revision_id = NULL, concept = 'promises', difficulty = 1",
    );
    learner.open(&set.questions[0]).expect(200);
    let id = school.server.sql("SELECT variant_id FROM work").remove(0);
    (set, id)
}

#[test]
fn a_variant_keeps_its_key_through_an_upgrade_until_its_question_is_regraded() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let (set, id) = open_a_variant(&mut school, &mut learner);
    let output = "'$[0].Ok.outcomes[0].order.output'";
    let printed = school.server.sql(&format!(
        "SELECT value FROM answer_keys, json_each(answer_keys.content, {output})
         WHERE revision_id = (SELECT id FROM revisions WHERE exercise_id = '{id}')"
    ));
    let older =
        format!("engine_version = 0, content = json_set(content, {output}, json_array('?'))");
    restart_after(
        &mut school,
        &mut [&mut learner],
        &changing_key_of(&id, &older),
    );
    wait_for_check(&school.server);

    answer(&mut learner, &set.questions[0], &printed.concat(), &[]).showing(WRONG);
    let offer = format!("/teach/exercises/{id}/regrade");
    school.instructor("other").open(&offer).expect(404);
    regrade_as_offered(&mut school, "0% → 100%");
    assert_eq!(school.marks(&set), ["Ірина;1;1"]);
}

#[test]
fn the_options_of_a_select_stay_when_an_upgrade_would_draw_others() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let id = publish(&mut school.owner, CHAIN, &[("kind", "select")]);
    let set = school.assign(&[("exercise", &id)]);
    let drawn_today = options_shown(&mut learner, &set);

    // A released key has no options, and this one comes from an engine with no misconceptions.
    let released = "engine_version = 0, options = NULL, content = json_set(content, '$[0].Ok.mistakes', json_array())";
    restart_after(
        &mut school,
        &mut [&mut learner],
        &changing_key_of(&id, released),
    );
    let drawn_then = options_shown(&mut learner, &set);
    assert_ne!(drawn_then, drawn_today);
    wait_for_check(&school.server);
    restart_after(&mut school, &mut [&mut learner], "SELECT 1");
    assert_eq!(options_shown(&mut learner, &set), drawn_then);
    school.owner.open("/teach").without("data-key");
}

#[test]
fn a_key_from_a_slow_moment_is_mended_and_what_it_marked_can_be_regraded() {
    let mut school = School::open();
    let mut first = school.learner("Андрій", "first");
    let mut second = school.learner("Богдан", "second");
    let id = publish(&mut school.owner, FIX, FIX_FIELDS);
    let set = school.assign(&[("exercise", &id)]);
    let cut_off = r#"content = json_set(content, '$[0]', json('{"Err": {"cause": "endless-loop", "subject": ""}}'))"#;
    restart_after(
        &mut school,
        &mut [&mut first],
        &changing_key_of(&id, cut_off),
    );
    let right_fix = [("choice", "0")];
    first.submit(&set.questions[0], &right_fix).showing(WRONG);

    // The migration leaves every released key so.
    let migrated = changing_key_of(&id, "standing = 'unchecked'");
    restart_after(&mut school, &mut [&mut second], &migrated);
    wait_for_check(&school.server);
    second.submit(&set.questions[0], &right_fix).showing(RIGHT);
    assert_eq!(school.marks(&set), ["Андрій;0;0", "Богдан;1;1"]);
    school.owner.open("/teach").showing("data-key=\"mended\"");
    regrade_as_offered(&mut school, "0% → 100%");
    assert_eq!(school.marks(&set), ["Андрій;1;1", "Богдан;1;1"]);
}

#[test]
fn a_time_is_right_within_five_milliseconds_of_the_one_that_the_page_gives() {
    let blocked = "setTimeout(() => console.log('x'), 100);\n\
                   const start = Date.now();\nwhile (Date.now() - start < 700);";
    let delayed = "setTimeout(() => console.log('x'), 2006);";
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    for (source, stated) in [(blocked, 700), (delayed, 2006)] {
        let fields = [("kind", "timing"), ("timed_line", "x")];
        let id = publish(&mut school.owner, source, &fields);
        let set = school.assign(&[("exercise", &id), ("most_tries", "9")]);
        let mut send =
            |time: i32| learner.submit(&set.questions[0], &[("time", &time.to_string())]);
        send(stated - 6).showing(WRONG);
        send(stated + 6).showing(WRONG);
        let page = send(stated + 5).showing(RIGHT);
        assert!(
            page.texts(".verdict")[0]
                .replace(' ', "")
                .contains(&format!("{stated}мс"))
        );

        let set = school.assign(&[("exercise", &id)]);
        let soonest = (stated - 5).to_string();
        learner
            .submit(&set.questions[0], &[("time", &soonest)])
            .showing(RIGHT);
    }
}

#[test]
fn short_waits_before_a_timer_do_not_widen_the_tolerance() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let fields = [("kind", "timing"), ("timed_line", "x")];
    let id = publish(
        &mut school.owner,
        "setTimeout(() => console.log('x'), 700);",
        &fields,
    );
    let set = school.assign(&[("exercise", &id), ("most_tries", "9")]);
    let later = changing_key_of(
        &id,
        "content = json_set(content, '$[0].Ok.earliest.ms', 708)",
    );
    restart_after(&mut school, &mut [&mut learner], &later);
    for (time, verdict) in [("713", WRONG), ("706", WRONG), ("705", RIGHT)] {
        learner
            .submit(&set.questions[0], &[("time", time)])
            .showing(verdict);
    }
}

#[test]
fn a_variant_that_nobody_has_opened_takes_its_new_key_at_once() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let (_, id) = open_a_variant(&mut school, &mut learner);
    let older = "engine_version = 0, content = json_set(content, '$[0].Ok.outcomes[0].order.output', json_array('?'))";
    let unopened = format!("{}; DELETE FROM work", changing_key_of(&id, older));
    restart_after(&mut school, &mut [], &unopened);
    wait_for_check(&school.server);
    let waiting = format!("SELECT awaits_regrade FROM revisions WHERE exercise_id = '{id}'");
    assert_eq!(school.server.sql(&waiting), ["0", "0"]);
}

#[test]
fn publishing_starts_a_check_of_doubtful_keys() {
    let mut school = School::open();
    let id = publish(&mut school.owner, FIX, FIX_FIELDS);
    let doubtful = changing_key_of(&id, "standing = 'unchecked'");
    // With stand-ins for the bundled keys, the first round ends with this one.
    let only_one = format!(
        "INSERT OR IGNORE INTO answer_keys (revision_id, engine_version, standing, content)
         SELECT id, (SELECT max(engine_version) FROM answer_keys), 'holds', '[]' FROM revisions;
         {doubtful}"
    );
    restart_after(&mut school, &mut [], &only_one);
    wait_for_check(&school.server);
    school.server.sql(&doubtful);
    publish(&mut school.owner, CHAIN, &[]);
    wait_for_check(&school.server);
}

#[test]
fn attempts_that_a_regrade_skips_keep_no_notice_up() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let id = publish(&mut school.owner, CHAIN, &[]);
    answer(&mut learner, &format!("/exercises/{id}"), "abcde", &[]).showing(RIGHT);
    school
        .server
        .sql(&changing_key_of(&id, "standing = 'differs'"));
    school.owner.open("/teach").showing("data-key");
    crate::regrades::republish(&mut school.owner, &id, FIX, FIX_FIELDS);
    school.owner.open("/teach").without("data-key");
}
