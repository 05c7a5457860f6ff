//! What ordinarily goes wrong in an exam, through the pages: a correction, an extension, a second
//! tab, a pause and a power cut.

use loopquiz::clock::minutes;

use crate::{
    school::{CHAIN, CLASS, RACE, RIGHT, School, Set, WRONG, answer, publish},
    server::{Browser, Fields, Reply},
};

const WITHHELD: (&str, &str) = ("withholds_feedback", "true");
const PARTIAL: (&str, &str) = ("partial_credit", "true");
const SAVE: Fields = &[("action", "save")];

/// A class of two, set one question: to put a, b, c, d and e in order, with z as a decoy.
struct Exam {
    school: School,
    set: Set,
    iryna: Browser,
    oleh: Browser,
}

impl Exam {
    fn new(terms: Fields) -> Self {
        Self::of(CHAIN, &[("decoys", "z")], terms)
    }

    fn of(source: &str, exercise: Fields, terms: Fields) -> Self {
        let mut school = School::open();
        let id = publish(&mut school.owner, source, exercise);
        Self {
            iryna: school.learner("Ірина", "iryna"),
            oleh: school.learner("Олег", "oleh"),
            set: school.assign(&[terms, &[("exercise", &id)]].concat()),
            school,
        }
    }

    /// With a time limit, due in some minutes, and started by both.
    fn timed(limit: &str, due_in: i64, terms: Fields) -> Self {
        let mut exam = Self::new(terms);
        let due_at = exam
            .school
            .field_time(exam.school.server.now() + minutes(due_in + 1));
        exam.school
            .change(
                &exam.set,
                &[terms, &[("minutes", limit), ("due_at", &due_at)]].concat(),
            )
            .expect(200);
        for learner in [&mut exam.iryna, &mut exam.oleh] {
            learner
                .submit(&format!("{}/start", exam.set.for_learner()), &[])
                .expect(200);
        }
        exam
    }

    fn answer(&mut self, letters: &str, more: Fields) -> Reply {
        answer(&mut self.iryna, &self.set.questions[0], letters, more)
    }

    fn question(&mut self) -> Reply {
        self.iryna.open(&self.set.questions[0])
    }

    fn overview(&mut self) -> Reply {
        self.iryna.open(&self.set.for_learner())
    }

    fn wait(&self, count: i64) {
        self.school.server.wait(minutes(count));
    }

    /// Iryna's whole minutes left, counting one that has only just begun to run down.
    fn minutes_left(&mut self) -> i64 {
        let clock = self
            .iryna
            .open(&format!("{}/clock", self.set.for_learner()))
            .json();
        (clock["seconds"].as_i64().unwrap() + 30) / 60
    }

    fn adjust(&mut self, fields: Fields) -> Reply {
        self.school
            .owner
            .edit(&self.set.for_owner("/members/1"), fields)
            .expect(200)
    }

    fn press(&mut self, button: &str) -> Reply {
        let owner = &mut self.school.owner;
        let form = owner.open(&self.set.for_owner("")).form(button);
        owner.send(&form).expect(200)
    }

    fn mark(&mut self) -> String {
        let rows = self.school.marks(&self.set);
        let row = rows.iter().find(|row| row.starts_with("Ірина")).unwrap();
        row.rsplit(';').next().unwrap().to_owned()
    }

    fn lose_power_for(&mut self, count: i64) {
        self.school.lose_power_for(minutes(count));
        self.iryna.url = self.school.server.url.clone();
        self.oleh.url = self.school.server.url.clone();
    }
}

fn will_count(page: &Reply) -> String {
    page.texts("[data-will-count]:not([hidden])").concat()
}

#[test]
fn a_shorter_correction_of_a_withheld_answer_is_the_one_marked() {
    let mut exam = Exam::new(&[WITHHELD, PARTIAL, ("most_tries", "2")]);
    for letters in ["edcba", "abdce", "abcdez"] {
        exam.answer(letters, &[]).expect(200);
    }
    let page = exam.question().without("Залишилося спроб");
    let corrected = exam.iryna.send(&page.form("[value='remove:5']"));
    assert!(will_count(&corrected).starts_with("Буде зараховано цю відповідь"));
    exam.school.end(&exam.set);
    assert_eq!(exam.mark(), "1");
    assert_eq!(
        exam.school.server.sql("SELECT count(*) FROM attempts"),
        ["1"]
    );
}

#[test]
fn an_incomplete_withheld_answer_counts_only_if_there_is_no_other() {
    let mut exam = Exam::of(
        "console.log(1); console.log(2)",
        &[("kind", "queues")],
        &[WITHHELD, PARTIAL],
    );
    let question = exam.set.questions[0].clone();
    let save = |learner: &mut Browser, [first, second]: [&str; 2]| {
        learner
            .submit(&question, &[("choice", first), ("choice", second), SAVE[0]])
            .expect(204);
        will_count(&learner.open(&question))
    };
    assert!(save(&mut exam.oleh, ["sync", ""]).contains("Іншої немає"));
    save(&mut exam.iryna, ["poll", "poll"]);
    let told = save(&mut exam.iryna, ["sync", ""]);
    assert!(
        told.contains("зараховано попередню") && told.contains("poll"),
        "{told}"
    );
    exam.school.end(&exam.set);
    assert_eq!(exam.school.marks(&exam.set), ["Ірина;0;0", "Олег;0,5;0,5"]);
}

#[test]
fn a_half_rebuilt_withheld_answer_lowers_the_mark_only_if_it_is_sent() {
    for (button, mark) in [(SAVE, "1"), (&[], "0,4")] {
        let mut exam = Exam::new(&[WITHHELD, PARTIAL]);
        exam.answer("abcde", &[]).expect(200);
        exam.answer("a", SAVE).expect(204);
        assert!(will_count(&exam.question()).contains("якщо вона не гірша"));
        exam.answer("ab", button);
        exam.school.end(&exam.set);
        assert_eq!(exam.mark(), mark);
    }
}

#[test]
fn taking_back_every_line_leaves_the_answer_as_it_was_before() {
    let mut exam = Exam::new(&[WITHHELD, PARTIAL]);
    exam.answer("abcde", &[]).expect(200);
    for letters in ["abcd", "ab", "a", ""] {
        exam.answer(letters, SAVE).expect(204);
    }
    assert!(will_count(&exam.question()).contains("буде зараховано попередню"));
    exam.school.end(&exam.set);
    assert_eq!(exam.mark(), "1");
}

#[test]
fn results_do_not_wait_for_the_extension_of_a_removed_member() {
    let mut exam = Exam::new(&[WITHHELD]);
    exam.answer("abcde", &[]).expect(200);
    let owner = &mut exam.school.owner;
    owner
        .edit(
            &exam.set.for_owner("/members/2"),
            &[("until", "2091-01-01T00:00")],
        )
        .expect(200);
    exam.school.end(&exam.set);
    exam.overview().without("Бали: 1 з 1");
    exam.school
        .owner
        .submit(&format!("{CLASS}/members/2"), &[("action", "remove")])
        .expect(200);
    exam.overview().showing("Бали: 1 з 1");
}

#[test]
fn a_half_built_retry_never_lowers_a_mark_but_may_raise_it() {
    for (retry, mark) in [("a", "0,6"), ("edcbaz", "0,6"), ("abcd", "0,8")] {
        let mut exam = Exam::new(&[PARTIAL, ("counted", "last")]);
        exam.answer("abdce", &[]).showing(WRONG);
        exam.answer(retry, SAVE).expect(204);
        exam.school.end(&exam.set);
        assert_eq!(exam.mark(), mark, "{retry}");
    }
}

#[test]
fn a_half_built_answer_costs_no_try_when_the_sitting_is_reopened() {
    for withholds in ["false", "true"] {
        let terms = [
            PARTIAL,
            ("most_tries", "1"),
            ("counted", "first"),
            ("withholds_feedback", withholds),
        ];
        let mut exam = Exam::timed("10", 10, &terms);
        exam.answer("abc", SAVE).expect(204);
        exam.wait(60);
        exam.overview().showing("Бали: 0,6 з 1");
        exam.adjust(&[("extra_minutes", "5")]);
        assert_eq!(exam.minutes_left(), 5);
        exam.iryna.open("/attempts/1").expect(403);
        let form = exam.question().form("#check");
        assert_eq!(form.values("line").concat(), "abc");
        exam.iryna
            .send(&form.and("line", "d").and("line", "e"))
            .expect(200);
        exam.wait(6);
        assert_eq!(exam.mark(), "1");
    }
}

#[test]
fn after_its_verdict_was_shown_only_allowing_again_reopens_it_for_one_try() {
    let mut exam = Exam::timed("10", 60, &[PARTIAL, ("most_tries", "1")]);
    exam.answer("abc", SAVE).expect(204);
    exam.wait(11);
    exam.overview();
    exam.iryna.open("/attempts/1").showing(WRONG);
    let page = exam.adjust(&[("extra_minutes", "5")]);
    exam.answer("abcde", &[]).expect(403);
    exam.adjust(&[("reopened", &page.values("[name=reopened]")[0])]);
    assert_eq!(
        exam.question()
            .showing("Залишилося спроб: 1")
            .form("#check")
            .values("line")
            .concat(),
        "abc"
    );
    exam.answer("abcd", &[]).showing(WRONG);
    exam.answer("abcde", &[]).expect(403);
    assert_eq!(exam.mark(), "0,8");
}

#[test]
fn an_extension_moves_the_due_time_and_the_results_wait_for_it() {
    let mut exam = Exam::timed("45", 20, &[WITHHELD]);
    let before = exam.minutes_left();
    answer(&mut exam.oleh, &exam.set.questions[0], "abcde", &[]).expect(200);
    exam.adjust(&[("extra_minutes", "15")]);
    assert!((14..=15).contains(&(exam.minutes_left() - before)));
    let ends = exam
        .school
        .owner
        .open(&exam.set.for_owner(""))
        .texts(".ends");
    assert!(ends.len() == 2 && ends[0] != ends[1], "{ends:?}");

    exam.wait(25);
    let sheet = exam.school.owner.open(&exam.set.for_owner(""));
    assert_eq!(sheet.texts("h1 .tag"), ["Триває"]);
    exam.oleh
        .open(&exam.set.for_learner())
        .showing("Завершено")
        .without("Бали: 1");
    exam.answer("abcde", &[]).expect(200);
    exam.iryna
        .submit_and_confirm(&format!("{}/hand-in", exam.set.for_learner()), &[]);
    exam.wait(1);
    exam.oleh
        .open(&exam.set.for_learner())
        .showing("Бали: 1 з 1");
}

#[test]
fn results_released_sooner_reach_only_those_who_have_finished() {
    let mut exam = Exam::timed("45", 60, &[WITHHELD]);
    exam.answer("abcde", &[]).expect(200);
    answer(&mut exam.oleh, &exam.set.questions[0], "abcde", &[]).expect(200);
    exam.oleh
        .submit_and_confirm(&format!("{}/hand-in", exam.set.for_learner()), &[])
        .without("Бали: 1");
    let question = exam.press("[value=release-results]");
    exam.school.owner.confirm(&question).expect(200);
    exam.oleh
        .open(&exam.set.for_learner())
        .showing("Бали: 1 з 1");
    exam.overview().without("Бали: 1");
}

#[test]
fn a_pause_hides_the_questions_keeps_the_playground_closed_and_costs_no_minute() {
    let mut exam = Exam::timed("30", 30, &[]);
    exam.answer("ab", &[]).showing(WRONG);
    exam.wait(10);
    exam.press("[value=pause]");
    exam.wait(90);
    exam.question().showing("призупинив").without("nextTick");
    exam.iryna
        .open("/attempts/1")
        .expect(403)
        .without("nextTick");
    exam.iryna.open("/playground").expect(403);
    exam.answer("abcde", &[]).expect(403);
    exam.press("[value=resume]");
    assert_eq!(exam.minutes_left(), 20);
    exam.press("[value=add-minutes]");
    assert_eq!(exam.minutes_left(), 30);
    exam.answer("abcde", &[]).showing(RIGHT);
}

#[test]
fn downtime_is_given_back_to_running_sittings_and_reopens_no_results() {
    let mut exam = Exam::timed("30", 30, &[WITHHELD]);
    exam.answer("abcde", SAVE).expect(204);
    exam.wait(15);
    exam.lose_power_for(20);
    assert_eq!(exam.minutes_left(), 15);
    assert_eq!(exam.mark(), "");

    exam.wait(16);
    exam.overview().showing("Бали: 1 з 1");
    exam.lose_power_for(20);
    exam.overview().showing("Бали: 1 з 1").showing("Завершено");
}

#[test]
fn a_stale_tab_replaces_newer_work_only_when_told_to() {
    let mut exam = Exam::new(&[]);
    let old_tab = exam.question().form("[value='add:e']");
    let new_tab = exam.question().form("[value=go-to-list]");
    for letters in ["ab", "abcde"] {
        let form = letters.chars().fold(new_tab.clone(), |form, line| {
            form.and("line", &line.to_string())
        });
        exam.iryna.send(&form).expect(200);
    }
    let warned = exam.iryna.send(&old_tab).expect(409);
    assert_eq!(warned.texts("#newer samp").concat(), "abcde");
    let warned = exam.iryna.send(&warned.form("#check")).expect(409);
    assert_eq!(
        exam.question().form("#answer").values("line").concat(),
        "abcde"
    );
    let replaced = exam
        .iryna
        .send(&warned.form("[value=overwrite]"))
        .expect(200);
    assert_eq!(replaced.form("#answer").values("line"), ["e"]);
}

#[test]
fn a_change_that_comes_after_the_end_is_reported_as_lost() {
    let mut exam = Exam::new(&[WITHHELD]);
    exam.answer("abc", SAVE).expect(204);
    let leaving = exam.question().form("[value=go-to-list]");
    exam.school.end(&exam.set);
    exam.iryna.send(&leaving).expect(200);
    let refused = exam
        .iryna
        .send(&leaving.and("line", "d").and("ending", "0"))
        .expect(403)
        .showing("тому її не зараховано");
    let to_copy = refused.texts("#unsent").concat();
    assert_eq!(to_copy.split_whitespace().collect::<String>(), "abcd");
}

#[test]
fn no_mark_is_above_the_maximum_after_the_points_are_lowered() {
    let mut exam = Exam::new(&[]);
    let question = exam.set.question_id(0).to_owned();
    let worth = |points| {
        [
            ("question", question.as_str()),
            ("points", points),
            ("place", "1"),
        ]
    };
    exam.school.change(&exam.set, &worth("8")).expect(200);
    exam.answer("a", &[]).showing(WRONG);
    exam.adjust(&[("question", &question), ("given", "7,45")]);
    exam.school.change(&exam.set, &worth("6")).expect(200);
    assert_eq!(exam.mark(), "6");
    for path in ["/", "/attempts/1", &exam.set.for_learner()] {
        exam.iryna.open(path).showing("Бали: 6 з 6").without("7,45");
    }
    for path in [
        format!("{CLASS}/gradebook"),
        exam.set.for_owner(""),
        exam.set.for_owner("/members/1"),
    ] {
        exam.school.owner.open(&path).without("7,45");
    }
}

#[test]
fn each_try_can_be_opened_and_shows_what_it_really_earns() {
    let mut exam = Exam::new(&[("counted", "best")]);
    exam.answer("abdce", &[])
        .showing("Бали: 0 з 1")
        .without("60%");
    exam.answer("abcde", &[]).showing(RIGHT);
    let own = exam.answer("e", &[]).showing("Бали: 1 з 1");
    let instructors = exam.school.owner.open(&exam.set.for_owner("/members/1"));
    for page in [own, instructors] {
        assert_eq!(page.texts(".tries .counts"), ["Спроба 2: 1 зараховано"]);
        page.showing("href=\"/attempts/1\"")
            .showing("href=\"/attempts/2\"");
    }
}

#[test]
fn dropping_a_question_leads_whoever_has_it_open_back_to_the_list() {
    let mut exam = Exam::new(&[]);
    let open = exam.question();
    let question = exam.set.question_id(0).to_owned();
    let rows = [
        ("question", question.as_str()),
        ("points", "1"),
        ("place", "1"),
        ("dropped", &question),
    ];
    exam.school.change(&exam.set, &rows).expect(200);
    for button in ["#check", "[value=go-to-list]", ".pool button"] {
        exam.iryna
            .send(&open.form(button))
            .expect(200)
            .showing("зняв це запитання");
    }
    exam.question().expect(200).showing("зняв це запитання");
}

#[test]
fn a_total_stays_when_another_assignment_withholds_the_same_exercise() {
    let mut exam = Exam::new(&[]);
    exam.answer("abcde", &[]).showing(RIGHT);
    let exercise = exam
        .school
        .server
        .sql("SELECT exercise_id FROM questions")
        .remove(0);
    exam.school.assign(&[("exercise", &exercise), WITHHELD]);
    exam.overview().showing("Бали: 1 з 1");

    // An answer given since would tell whether it is right, so it waits.
    exam.wait(1);
    answer(&mut exam.oleh, &exam.set.questions[0], "abcde", &[]);
    exam.oleh
        .open(&exam.set.for_learner())
        .showing("Бали: 0 з 1")
        .showing("поки не ввійшли");
}

#[test]
fn a_second_try_at_two_choices_earns_nothing() {
    let mut exam = Exam::of(RACE, &[("kind", "race")], &[("most_tries", "3")]);
    exam.question().showing("Залишилося спроб: 1");
    exam.answer("", &[("choice", "guaranteed")]).showing(WRONG);
    exam.answer("", &[("choice", "race")]).expect(403);
    exam.answer("", &[("choice", "race"), SAVE[0]]).expect(403);
    exam.school.end(&exam.set);
    assert_eq!(exam.mark(), "0");
}
