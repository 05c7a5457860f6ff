//! Personal variants, and what keeps public exercises out of an exam.

use std::collections::BTreeSet;

use loopquiz::{
    clock::{self, DAY},
    engine::{
        Program,
        teaching::{Extras, analyze},
    },
    i18n::{Lang, id_of},
};

use crate::{
    bundled, eventually, orders, program,
    school::{ASKS_ABOUT_PUBLIC, CHAIN, CLASS, RIGHT, School, Set, WRONG, publish, send_draft},
    server::{Browser, Fields, Reply},
};

const PRIVATE: Fields = &[("private", "true")];
const TIMED: (&str, &str) = ("minutes", "30");
const WITHHELD: (&str, &str) = ("withholds_feedback", "true");
const PUBLIC_EXERCISE: (&str, &str) = ("exercise", "top-level-pair");

fn shown_program(page: &Reply) -> Program {
    assert_eq!(page.status, 200, "{}", page.summary());
    Program::new("main.js", &page.texts(".lines .line").join("\n"))
}

fn choose(learner: &mut Browser, question: &str, choices: &[String]) -> Reply {
    let fields: Vec<_> = choices.iter().map(|choice| ("choice", &**choice)).collect();
    learner.submit(question, &fields)
}

fn count(school: &School, rows: &str) -> usize {
    let query = format!("SELECT count(*) FROM {rows}");
    school.server.sql(&query)[0].parse().unwrap()
}

/// Waits until every question has the variants of this many members.
fn wait_until_ready(school: &School, members: u32) {
    let unprepared = format!("questions WHERE variants_ready < {members}");
    eventually(|| count(school, &unprepared) == 0);
}

/// Adds members who have no accounts.
fn enrol(school: &School, members: u32) {
    school.server.sql(&format!(
        "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < {members})
         INSERT INTO members (class_id, name) SELECT 1, 'Студент ' || n FROM up"
    ));
}

/// A learner, and an assignment of several variants of one kind.
fn set_variants(field: &str, concept: &str, count: &str) -> (School, Browser, Set) {
    let mut school = School::open();
    let learner = school.learner("Оля", "olya");
    let set = school.assign(&[(field, concept), ("variant_count", count)]);
    (school, learner, set)
}

#[test]
fn race_variants_are_marked_by_whether_they_race() {
    let (_school, mut learner, set) = set_variants("race_variant", "timeout-vs-immediate", "24");
    let mut races = 0;
    for (index, question) in set.questions.iter().enumerate() {
        let is_race = orders(&shown_program(&learner.open(question))).len() > 1;
        let says_race = index % 2 == 0;
        let choice = if says_race { "race" } else { "guaranteed" };
        let verdict = if says_race == is_race { RIGHT } else { WRONG };
        choose(&mut learner, question, &[choice.to_owned()]).showing(verdict);
        races += usize::from(is_race);
    }
    assert!((7..=17).contains(&races), "{races} of 24 race");
}

#[test]
fn select_variants_offer_every_order_and_some_impossible_ones() {
    let (_school, mut learner, set) = set_variants("select_variant", "thread-pool", "24");
    let mut races = 0;
    for question in &set.questions {
        let page = learner.open(question);
        let valid = orders(&shown_program(&page));
        let options = page.texts("[name=choice] + span");
        let is_valid = |index: &usize| {
            let lines = options[*index].trim_start_matches(|c: char| !c.is_ascii_uppercase());
            valid.iter().any(|order| order.output.concat() == lines)
        };
        let ticked = (0..options.len()).filter(is_valid);
        let ticked: Vec<String> = ticked.map(|index| index.to_string()).collect();
        assert_eq!((options.len(), ticked.len()), (5, valid.len()));
        choose(&mut learner, question, &ticked).showing(RIGHT);
        races += usize::from(valid.len() > 1);
    }
    assert!((7..=17).contains(&races), "{races} of 24 race");
}

#[test]
fn queues_variants_are_marked_by_each_lines_queue() {
    let (mut school, mut learner, set) = set_variants("queues_variant", "phases", "2");
    let [right, wrong] = [0, 1].map(|index| {
        let program = shown_program(&learner.open(&set.questions[index]));
        let analysis = analyze(&program, &Extras::default()).unwrap();
        Vec::from_iter(analysis.outcomes[0].queues.iter().map(id_of))
    });
    choose(&mut learner, &set.questions[0], &right).showing(RIGHT);
    let all_alike = vec![wrong[0].clone(); wrong.len()];
    choose(&mut learner, &set.questions[1], &all_alike).without(RIGHT);

    let owner = &mut school.owner;
    owner
        .open(&set.for_owner("/edit"))
        .showing("Власний варіант: Фази циклу, назвати черги (середня вправа)");
    let preview = owner.open(&set.for_owner("/preview/1"));
    assert_eq!(preview.texts("select[name=choice]").len(), 6);
}

#[test]
fn races_are_not_offered_for_a_concept_that_has_none() {
    let mut school = School::open();
    let form = school.owner.open(&format!("{CLASS}/assignments/new"));
    for field in ["race_variant", "select_variant"] {
        assert_eq!(
            form.values(&format!("[name={field}]")),
            ["timeout-vs-immediate", "thread-pool", "fixing-races"]
        );
        school
            .create(&[(field, "promises")])
            .showing("немає варіантів такого виду");
    }
    assert_eq!(count(&school, "assignments"), 0);
}

#[test]
fn a_prepared_variant_opens_and_is_marked_without_a_worker() {
    let mut school = School::open();
    let early = school.learner("Оля", "olya");
    let set = school.assign(&[("race_variant", "fixing-races"), ("variant", "timers")]);
    wait_until_ready(&school, 1);
    let late = school.learner("Петро", "petro");
    wait_until_ready(&school, 2);

    school.crash_and_restart();
    let jobs = school.server.engine_jobs();
    for mut learner in [early, late] {
        learner.url.clone_from(&school.server.url);
        learner.open(&set.questions[1]).expect(200);
        let is_race = orders(&shown_program(&learner.open(&set.questions[0]))).len() > 1;
        let choice = if is_race { "race" } else { "guaranteed" };
        choose(&mut learner, &set.questions[0], &[choice.to_owned()]).showing(RIGHT);
    }
    assert_eq!(school.server.engine_jobs(), jobs);
}

#[test]
fn a_variant_that_nobody_has_opened_is_no_work() {
    let (mut school, _, set) = set_variants("race_variant", "thread-pool", "2");
    wait_until_ready(&school, 1);
    assert_eq!([count(&school, "variants"), count(&school, "work")], [2, 0]);
    let problem = school.server.sql("SELECT exercise_id FROM variants");
    let address = format!("/exercises/{}", problem[0]);
    school.server.browser("uk").open(&address).expect(404);

    school
        .owner
        .submit_and_confirm(&set.for_owner("/edit"), &[("action", "delete")])
        .expect(200);
    assert_eq!(count(&school, "assignments"), 0);
    assert_eq!(count(&school, "variants"), 0);
}

#[test]
fn a_variant_is_kept_while_it_is_set_and_forgotten_after() {
    let (mut school, _, _) = set_variants("race_variant", "thread-pool", "1");
    let deleted = school.assign(&[("race_variant", "thread-pool")]);
    wait_until_ready(&school, 1);
    school
        .owner
        .submit_and_confirm(&deleted.for_owner("/edit"), &[("action", "delete")]);
    assert_eq!(count(&school, "exercises WHERE generated"), 2);

    crate::server::block_on(async {
        let database = loopquiz::database::Database::open(school.server.data.path()).await;
        let later = clock::now() + clock::days(3);
        loopquiz::housekeeping::sweep(&database.unwrap(), later)
            .await
            .unwrap();
    });
    assert_eq!(
        school
            .server
            .sql("SELECT id FROM exercises WHERE generated"),
        school.server.sql("SELECT exercise_id FROM variants")
    );
}

#[test]
fn the_soonest_assignment_is_prepared_first_and_a_restart_loses_no_variant() {
    let mut school = School::open();
    let now = school.server.now();
    let due_at = school.field_time(now + clock::days(9));
    for opens_in in [clock::days(3), DAY] {
        let opens_at = school.field_time(now + opens_in);
        let times = [("opens_at", &*opens_at), ("due_at", &*due_at)];
        school.assign(&[&times[..], &[("variant", "promises")]].concat());
    }
    school.create(&[("variant", "promises"), ("action", "save")]);
    enrol(&school, 50);

    eventually(|| count(&school, "variants") > 0);
    school.crash_and_restart();
    let made = "SELECT question_id || ' ' || holder_id || ' ' || exercise_id FROM variants";
    let before = school.server.sql(made);
    let of_sooner = before.iter().filter(|row| row.starts_with("2 ")).count();
    assert_eq!(of_sooner, before.len().min(50));

    let server = &school.server;
    let ready = "SELECT variants_ready FROM questions ORDER BY id";
    eventually(|| server.sql(ready) == ["50", "50", "0"]);
    let after = server.sql(made);
    assert_eq!(after.len(), 100);
    assert!(before.iter().all(|variant| after.contains(variant)));
}

#[test]
fn a_large_class_shares_a_bounded_pool() {
    let mut school = School::open();
    enrol(&school, 1_000);
    let learners = ["olya", "petro", "ivan"].map(|login| school.learner(login, login));
    let set = school.assign(&[("variant", "timers"), ("variant_difficulty", "1")]);
    let programs = learners.map(|mut learner| shown_program(&learner.open(&set.questions[0])));
    assert_eq!(BTreeSet::from_iter(programs.map(|one| one.source)).len(), 3);

    wait_until_ready(&school, 200);
    assert_eq!(count(&school, "exercises WHERE generated"), 200);
    let from_the_pool = "work JOIN variants ON variant_id = variants.exercise_id";
    assert_eq!(count(&school, from_the_pool), 3);
}

#[test]
fn a_problem_that_comes_up_twice_for_a_member_is_drawn_again() {
    let (school, mut learner, set) = set_variants("variant", "timers", "2");
    wait_until_ready(&school, 1);
    // The first question is given the problem that the second one's seed leads to.
    let second = school
        .server
        .sql("SELECT exercise_id FROM variants WHERE question_id = 2");
    school.server.sql(&format!(
        "DELETE FROM variants WHERE question_id = 2; UPDATE variants SET exercise_id = '{}'",
        second[0]
    ));
    let [one, other] = [0, 1].map(|index| shown_program(&learner.open(&set.questions[index])));
    assert_ne!(one, other);
    let first = "SELECT variant_id FROM work WHERE question_id = 1";
    assert_eq!(school.server.sql(first), second);
}

/// Sends the form of a new assignment with only these fields changed.
fn send_new(school: &mut School, fields: Fields) -> Reply {
    let page = school.owner.open(&format!("{CLASS}/assignments/new"));
    let mut form = page.form("[value=publish]").with("title", "Тест");
    for (name, value) in fields {
        form = match *name {
            "exercise" => form.and(name, value),
            _ => form.with(name, value),
        };
    }
    school.owner.send(&form)
}

/// The same for a stored one.
fn send_edit(school: &mut School, set: &Set, fields: Fields) -> Reply {
    let mut form = school.owner.open(&set.for_owner("/edit")).form("#plan");
    form.fields.retain(|(name, _)| name != "dropped");
    for (name, value) in fields {
        form = form.with(name, value);
    }
    school.owner.send(&form)
}

#[test]
fn a_new_exam_takes_a_public_exercise_only_on_purpose() {
    let mut school = School::open();
    let private = publish(&mut school.owner, CHAIN, PRIVATE);
    for term in [TIMED, WITHHELD] {
        let before = count(&school, "assignments");
        let question = send_new(
            &mut school,
            &[term, PUBLIC_EXERCISE, ("exercise", &private)],
        )
        .showing("Програма з вправи «");
        assert_eq!(count(&school, "assignments"), before);
        school.owner.confirm(&question).expect(200);
        assert_eq!(count(&school, "assignments"), before + 1);
    }
    let two = [TIMED, PUBLIC_EXERCISE, ("exercise", "fifteen-lines")];
    send_new(&mut school, &two).showing("загалом 2");

    let safe = [TIMED, ("exercise", &private), ("variant", "timers")];
    send_new(&mut school, &safe).expect(200);
    send_new(&mut school, &[PUBLIC_EXERCISE]).expect(200);
    assert_eq!(count(&school, "assignments WHERE published"), 4);
}

#[test]
fn an_edit_asks_once_for_each_public_exercise_that_it_brings_into_an_exam() {
    let mut school = School::open();
    let set = school.assign(&[PUBLIC_EXERCISE]);
    let question = send_edit(&mut school, &set, &[WITHHELD]).showing(ASKS_ABOUT_PUBLIC);
    assert_eq!(count(&school, "assignments WHERE withholds_feedback"), 0);
    school.owner.confirm(&question).expect(200);

    send_edit(&mut school, &set, &[TIMED, ("variant", "timers")]).expect(200);
    assert_eq!(count(&school, "assignments WHERE minutes = 30"), 1);
    send_edit(&mut school, &set, &[("exercise", "fifteen-lines")]).showing("Програма з вправи «");

    send_edit(&mut school, &set, &[("dropped", set.question_id(0))]).expect(200);
    assert_eq!(count(&school, "questions WHERE dropped"), 1);
    send_edit(&mut school, &set, &[]).showing(ASKS_ABOUT_PUBLIC);
}

#[test]
fn a_private_copy_of_a_public_program_is_as_good_as_public() {
    let mut school = School::open();
    let lesson = bundled().lessons.remove(0);
    let example = lesson.examples.values().next().unwrap();
    for source in [
        program("stack-receipt", Lang::Uk)
            .source
            .replace("  ", "\t"),
        program("stack-receipt", Lang::Ru).source,
        example.in_language(Lang::Uk).source,
    ] {
        let copy = publish(&mut school.owner, &source, PRIVATE);
        send_new(&mut school, &[TIMED, ("exercise", &copy)]).showing(ASKS_ABOUT_PUBLIC);
        let form = school.owner.open(&format!("{CLASS}/assignments/new"));
        assert_eq!(
            form.texts(&format!("[value='{copy}'] + span .tag")),
            ["закрита, але програма є у відкритому курсі"]
        );
    }
}

#[test]
fn a_published_question_is_as_public_as_the_revision_that_it_asks() {
    let mut school = School::open();
    let source = program("stack-receipt", Lang::Uk).source;
    let copy = publish(&mut school.owner, &source, PRIVATE);
    let set = school.assign(&[("exercise", &copy)]);
    let editing = format!("/teach/exercises/{copy}/edit");
    let draft = school.owner.submit(&editing, &[]).path;
    let rewritten = [("source", CHAIN), PRIVATE[0], ("action", "publish")];
    send_draft(&mut school.owner, &draft, &rewritten).expect(200);

    send_new(&mut school, &[TIMED, ("exercise", &copy)]).without(ASKS_ABOUT_PUBLIC);
    send_edit(&mut school, &set, &[TIMED]).showing(ASKS_ABOUT_PUBLIC);
}

#[test]
fn an_exam_is_offered_variants_and_private_exercises_first() {
    const VARIANTS: &str = "Власний варіант кожному";
    let mut school = School::open();
    let mut colleague = school.instructor("colleague");
    publish(&mut school.owner, CHAIN, PRIVATE);
    publish(&mut colleague, &CHAIN.replace("'e'", "'f'"), PRIVATE);
    let set = school.assign(&[PUBLIC_EXERCISE]);
    let private = ["Мої закриті вправи", "Закриті вправи колег"];

    let plain = school.owner.open(&set.for_owner("/edit"));
    let shelves = plain.texts("#picker > .shelf > summary");
    assert_eq!(shelves[..2], private);
    assert_eq!(shelves.last().unwrap(), VARIANTS);
    assert_eq!(plain.texts("[data-for-exam]:not([hidden])"), [""; 0]);

    school.change(&set, &[TIMED]).expect(200);
    let exam = school.owner.open(&set.for_owner("/edit"));
    let shelves = exam.texts("#picker > .shelf > summary");
    assert_eq!(shelves[..3], [VARIANTS, private[0], private[1]]);
    assert_eq!(
        exam.texts(".set .tag:not([hidden])"),
        ["є у відкритому курсі"]
    );
}
