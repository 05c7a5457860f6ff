//! The terms of an assignment, as the server enforces them.

use loopquiz::clock;
use serde_json::json;

use crate::{
    school::{CHAIN, CLASS, RACE, RIGHT, School, WRONG, answer, publish},
    server::PASSWORD,
};

#[test]
fn the_counted_try_partial_credit_points_drops_and_overrides_make_the_mark() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let race = publish(&mut school.owner, RACE, &[]);
    let mut learner = school.learner("Ірина", "iryna");
    let set = school.assign(&[("exercise", &chain), ("exercise", &race)]);
    school.learner("Ґалаґан", "halahan");
    for letters in ["abdce", "abcde", "edcba"] {
        answer(&mut learner, &set.questions[0], letters, &[]).expect(200);
    }
    answer(&mut learner, &set.questions[1], "ba", &[]).showing(RIGHT);
    let rows = [
        ("question", set.question_id(0)),
        ("points", "2,5"),
        ("place", "1"),
        ("question", set.question_id(1)),
        ("points", "1"),
        ("place", "2"),
    ];
    for (terms, expected) in [
        (&[("counted", "best")][..], "Ірина;2,5;1;3,5"),
        (
            &[("counted", "last"), ("partial_credit", "true")],
            "Ірина;0;1;1",
        ),
        (&[("counted", "first")], "Ірина;0;1;1"),
        (
            &[("counted", "first"), ("partial_credit", "true")],
            "Ірина;1,5;1;2,5",
        ),
        (&[("dropped", set.question_id(1))], "Ірина;2,5;2,5"),
    ] {
        school.change(&set, &[terms, &rows].concat()).expect(200);
        assert_eq!(school.marks(&set)[1], expected, "{terms:?}");
    }
    learner.open(&set.questions[1]).showing("зняв це запитання");
    school
        .owner
        .edit(
            &set.for_owner("/members/1"),
            &[("question", set.question_id(0)), ("given", "0,75")],
        )
        .expect(200);
    assert_eq!(school.marks(&set), ["Ґалаґан;;", "Ірина;0,75;0,75"]);
    learner.open("/").showing("0,75 з 2,5");
    school
        .owner
        .edit(
            &set.for_owner("/members/1"),
            &[("question", set.question_id(0)), ("given", "x")],
        )
        .expect(422)
        .showing("value=\"x\"");
    school
        .owner
        .edit(
            &set.for_owner("/members/1"),
            &[("question", set.question_id(0)), ("given", "")],
        )
        .expect(200);
    assert_eq!(school.marks(&set)[1], "Ірина;2,5;2,5");
}

#[test]
fn times_are_in_the_zone_of_the_class_and_a_bad_form_keeps_what_was_typed() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let set = school.assign(&[
        ("exercise", "top-level-pair"),
        ("opens_at", "01.07.2080 09:00"),
        ("due_at", "2081-01-15T09:00"),
    ]);
    assert_eq!(
        school.server.sql("SELECT time(opens_at, 'unixepoch') || ' ' || time(due_at, 'unixepoch') FROM assignments"),
        ["06:00:00 07:00:00"]
    );
    learner
        .open(&set.questions[0])
        .showing("01.07.2080 09:00")
        .without("setImmediate")
        .without("Чайник");
    answer(&mut learner, &set.questions[0], "a", &[])
        .expect(403)
        .without("setImmediate");
    learner
        .open("/exercises/top-level-pair")
        .showing("setImmediate");

    for fault in [
        ("due_at", "2019-01-01T00:00"),
        ("due_at", "завтра"),
        ("most_tries", "0"),
        ("minutes", "1,5"),
        ("title", " "),
    ] {
        let page = school
            .create(&[fault, ("exercise", "pair-inside-read")])
            .expect(422)
            .showing(&format!("value=\"{}\"", fault.1));
        assert_eq!(
            page.values("[name=exercise][checked]"),
            ["pair-inside-read"]
        );
    }
    school.create(&[]).expect(422);
    let unpublished = school
        .create(&[
            ("exercise", "top-level-pair"),
            ("action", "save"),
            ("title", "Таємне №1"),
        ])
        .showing("Таємне №1");
    learner.open("/").without("Таємне");
    school
        .owner
        .submit_and_confirm(
            unpublished.path.split('?').next().unwrap(),
            &[("action", "delete")],
        )
        .expect(200)
        .without("Таємне");
}

#[test]
fn the_try_limit_holds_against_answers_sent_at_once_and_a_resent_form_counts_once() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let mut learner = school.learner("Ірина", "iryna");
    let set = school.assign(&[("exercise", &chain), ("most_tries", "2")]);
    let question = &set.questions[0];
    let first = answer(&mut learner, question, "ab", &[("once", "1")]).path;
    assert_eq!(
        answer(&mut learner, question, "ab", &[("once", "1")]).path,
        first
    );
    let start = std::sync::Barrier::new(8);
    std::thread::scope(|scope| {
        for letters in ["ba", "bc", "bd", "be", "ca", "cb", "cd", "ce"] {
            // Each has a session of its own, since one session's forms wait for each other.
            let mut learner = school.server.browser("uk");
            learner.submit("/sign-in", &[("login", "iryna"), ("password", PASSWORD)]);
            let start = &start;
            scope.spawn(move || {
                start.wait();
                assert!(matches!(
                    answer(&mut learner, question, letters, &[]).status,
                    200 | 403 | 409
                ))
            });
        }
    });
    assert_eq!(school.server.sql("SELECT count(*) FROM attempts"), ["2"]);
    answer(&mut learner, question, "abcde", &[])
        .expect(403)
        .showing("name=\"line\" value=\"e\"");
}

#[test]
fn nothing_counts_after_a_reveal_and_nothing_is_revealed_without_one() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let mut learner = school.learner("Ірина", "iryna");
    let earlier = answer(&mut learner, &format!("/exercises/{chain}"), "e", &[]).path;
    let set = school.assign(&[("exercise", &chain)]);
    let attempt = answer(&mut learner, &set.questions[0], "ba", &[])
        .showing(WRONG)
        .path;
    for hint in 1..=3 {
        learner
            .open(&format!("{attempt}?hint={hint}"))
            .without("class=\"orders\"")
            .without("by-queue");
    }
    for path in [
        format!("{attempt}/steps"),
        format!("{earlier}?hint=3"),
        format!("{earlier}/steps"),
    ] {
        learner.open(&path).expect(403);
    }
    answer(&mut learner, &format!("/exercises/{chain}"), "abcde", &[]).expect(403);

    learner
        .submit_and_confirm(&format!("{attempt}/reveal"), &[])
        .showing("class=\"orders\"");
    answer(&mut learner, &set.questions[0], "abcde", &[]).expect(403);
    answer(
        &mut learner,
        &set.questions[0],
        "abcde",
        &[("action", "save")],
    )
    .expect(403);
    answer(&mut learner, &format!("/exercises/{chain}"), "abcde", &[]).showing(RIGHT);
    assert_eq!(school.marks(&set), ["Ірина;0;0"]);
}

#[test]
fn an_extension_reopens_only_what_has_not_been_seen() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let race = publish(&mut school.owner, RACE, &[]);
    let mut late = school.learner("Андрій", "late");
    let mut other = school.learner("Богдан", "other");
    let set = school.assign(&[("exercise", &chain), ("exercise", &race)]);
    school.end(&set);
    answer(&mut late, &set.questions[1], "ab", &[]).expect(403);
    answer(&mut late, &format!("/exercises/{chain}"), "abcde", &[]).showing(RIGHT);
    school
        .owner
        .edit(
            &set.for_owner("/members/1"),
            &[("until", "2021-01-01T00:00")],
        )
        .expect(422);
    school
        .owner
        .edit(
            &set.for_owner("/members/1"),
            &[("until", "2091-01-01T00:00")],
        )
        .expect(200);
    answer(&mut late, &set.questions[0], "abcde", &[]).expect(403);
    answer(&mut late, &set.questions[1], "ab", &[]).showing(RIGHT);
    answer(&mut other, &set.questions[1], "ab", &[]).expect(403);
    assert_eq!(school.marks(&set), ["Андрій;;1;1", "Богдан;;;"]);
}

#[test]
fn withheld_feedback_shows_nowhere_until_the_deadline() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[("lesson", "next-tick")]);
    let set = school.assign(&[
        ("exercise", &chain),
        ("withholds_feedback", "true"),
        ("partial_credit", "true"),
    ]);
    let mut seen = Vec::new();
    for (number, letters) in [(1, "abcde"), (2, "abdce")] {
        let login = format!("learner{number}");
        let mut learner = school.learner("Учень", &login);
        let token = school.server.token(&login, PASSWORD);
        answer(&mut learner, &set.questions[0], letters, &[]).expect(200);
        learner.submit_and_confirm(&format!("{}/hand-in", set.for_learner()), &[]);
        // The instructor's look at it must not leave a stored state for the learner's pages to start from.
        for _ in 0..20 {
            school.server.post(
                "/exercises/top-level-pair/attempts",
                &token,
                json!({ "lines": ["?"] }),
            );
        }
        school
            .owner
            .open(&format!("{CLASS}/members/{number}"))
            .expect(200);
        let attempt = format!("/attempts/{}", 21 * (number - 1) + 1);
        school
            .owner
            .open(&attempt)
            .showing(if number == 1 { RIGHT } else { WRONG });
        for path in [
            attempt.clone(),
            format!("{attempt}?hint=3"),
            format!("{attempt}/steps"),
        ] {
            learner.open(&path).expect(403);
        }
        learner
            .submit(&format!("{attempt}/reveal"), &[])
            .expect(403);
        answer(&mut learner, &format!("/exercises/{chain}"), "abcde", &[]).expect(403);
        school
            .server
            .post(
                &format!("/exercises/{chain}/attempts"),
                &token,
                json!({ "lines": ["a"] }),
            )
            .expect(403);
        assert_eq!(
            school.server.get("/api/v1/attempts", &token).json()[20]["correct"],
            json!(null)
        );
        assert_eq!(
            learner.open("/account/data").json()["attempts"][0]["verdict"],
            json!(null)
        );
        learner
            .open(&format!("/progress?before={}", 21 * (number - 1) + 2))
            .showing("результат після терміну");

        // Whatever a page says to the one who was right, it says to the one who was wrong. Only ids and times differ.
        let varies = |line: &&str| {
            [
                "csrf",
                "data-account",
                "name=\"once\"",
                "/attempts/",
                "datetime",
                "learner",
                "before=",
                "data-seconds",
            ]
            .iter()
            .any(|mark| line.contains(mark))
        };
        let pages = [
            "/",
            "/progress",
            "/practice",
            "/lessons/next-tick",
            &set.for_learner(),
            &format!("/exercises/{chain}"),
        ];
        let pages = pages.map(|path| {
            learner
                .open(path)
                .expect(200)
                .text
                .lines()
                .filter(|line| !varies(line))
                .collect::<String>()
        });
        let mut progress = school.server.get("/api/v1/progress", &token).json();
        progress["concepts"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|concept| concept["due_at"] = json!(concept["due_at"].is_null()));
        seen.push((pages, progress, learner, attempt));
    }
    assert_eq!((&seen[0].0, &seen[0].1), (&seen[1].0, &seen[1].1));

    school.end(&set);
    for ((.., learner, attempt), (verdict, mark)) in
        seen.iter_mut().zip([(RIGHT, "1 з 1"), (WRONG, "0,6 з 1")])
    {
        learner.open(attempt).showing(verdict);
        learner.open("/").showing(mark);
    }
}

#[test]
fn saved_work_survives_a_crash_and_is_submitted_at_the_deadline() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let ending = publish(
        &mut school.owner,
        "console.log('a'); process.exitCode = 3",
        &[],
    );
    let queues = publish(&mut school.owner, RACE, &[("kind", "queues")]);
    let mut learner = school.learner("Ірина", "iryna");
    let set = school.assign(&[
        ("exercise", &chain),
        ("exercise", &ending),
        ("exercise", &queues),
        ("partial_credit", "true"),
        ("counted", "last"),
    ]);
    answer(
        &mut learner,
        &set.questions[0],
        "abc",
        &[("action", "save")],
    )
    .expect(204);
    answer(
        &mut learner,
        &set.questions[0],
        "abc",
        &[("action", "add:d")],
    )
    .expect(200);
    answer(
        &mut learner,
        &set.questions[1],
        "a",
        &[("action", "go-to-list")],
    )
    .showing("збережено, не надіслано");
    let first_is_timer = learner.open(&set.questions[2]).all_after("<samp>")[0] == "a";
    learner
        .submit(
            &set.questions[2],
            &[
                ("choice", if first_is_timer { "timers" } else { "check" }),
                ("choice", ""),
                ("action", "save"),
            ],
        )
        .expect(204);

    school.crash_and_restart();
    learner.url = school.server.url.clone();
    assert_eq!(
        learner
            .open(&set.questions[0])
            .form("#answer")
            .values("line")
            .concat(),
        "abcd"
    );
    assert_eq!(school.marks(&set), ["Ірина;;;;"]);
    school.end(&set);
    // Nobody opens a page: the server does it by the clock.
    crate::eventually(|| school.server.sql("SELECT count(*) FROM attempts") == ["3"]);
    assert_eq!(school.marks(&set), ["Ірина;0,8;0,5;0,5;1,8"]);
    for attempt in 1..=3 {
        learner
            .open(&format!("/attempts/{attempt}"))
            .expect(200)
            .showing(WRONG);
    }
    answer(&mut learner, &set.questions[0], "abcde", &[]).expect(403);
}

#[test]
fn a_late_save_or_a_mere_look_does_not_replace_an_answer() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let mut learner = school.learner("Ірина", "iryna");
    let set = school.assign(&[("exercise", &chain), ("counted", "last")]);
    answer(
        &mut learner,
        &set.questions[0],
        "abcde",
        &[("edits", "0"), ("tab", "1")],
    )
    .showing(RIGHT);
    answer(
        &mut learner,
        &set.questions[0],
        "abc",
        &[("edits", "0"), ("tab", "1"), ("action", "save")],
    )
    .expect(409);
    answer(
        &mut learner,
        &set.questions[0],
        "abcde",
        &[("edits", "1"), ("action", "go-to-list")],
    )
    .expect(200);
    learner
        .submit_and_confirm(&format!("{}/hand-in", set.for_learner()), &[])
        .expect(200);
    assert_eq!(school.marks(&set), ["Ірина;1;1"]);
    assert_eq!(school.server.sql("SELECT count(*) FROM attempts"), ["1"]);
    answer(&mut learner, &set.questions[0], "e", &[]).expect(403);
}

#[test]
fn a_time_limit_runs_from_the_start_and_closes_the_playground() {
    let mut school = School::open();
    let chain = publish(
        &mut school.owner,
        CHAIN,
        &[("private", "true"), ("title_uk", "Таємна")],
    );
    let mut learner = school.learner("Ірина", "iryna");
    let set = school.assign(&[("exercise", &chain), ("minutes", "30")]);
    let start = format!("{}/start", set.for_learner());
    let program = learner.submit("/playground", &[("source", RACE)]).path;
    learner
        .open(&set.questions[0])
        .without("nextTick")
        .without("Таємна");
    answer(&mut learner, &set.questions[0], "abcde", &[])
        .expect(403)
        .without("nextTick");
    for path in [
        format!("/exercises/{chain}"),
        format!("/api/v1/exercises/{chain}"),
    ] {
        school.server.browser("uk").open(&path).expect(404);
    }
    for path in ["/", "/search?q=queueMicrotask", "/api/v1/exercises"] {
        learner.open(path).without(&chain);
    }

    learner
        .submit(&start, &[])
        .showing("nextTick")
        .showing("data-seconds=\"1");
    for path in ["/playground", &program, &format!("{program}/steps")] {
        learner.open(path).expect(403);
    }
    learner
        .submit("/playground", &[("source", CHAIN)])
        .expect(403);
    school.server.wait(clock::minutes(31));
    learner.submit(&start, &[]).expect(403);
    answer(&mut learner, &set.questions[0], "abcde", &[]).expect(403);
    learner.open("/playground").expect(200);

    school
        .owner
        .edit(
            &set.for_owner("/members/1"),
            &[("until", "2091-01-01T00:00")],
        )
        .expect(422)
        .showing("скільки хвилин додати");
    school
        .owner
        .edit(&set.for_owner("/members/1"), &[("extra_minutes", "10")])
        .expect(200);
    answer(&mut learner, &set.questions[0], "abcde", &[]).showing(RIGHT);
}

#[test]
fn each_learner_keeps_a_variant_of_their_own() {
    let mut school = School::open();
    let set = school.assign(&[
        ("variant", "next-tick"),
        ("variant_difficulty", "2"),
        ("variant_count", "2"),
        ("withholds_feedback", "true"),
    ]);
    school
        .owner
        .open(&set.for_owner("/preview/2"))
        .showing("nextTick");
    let mut programs = std::collections::BTreeSet::new();
    for number in 1..=3 {
        let mut learner = school.learner(&format!("Учень {number}"), &format!("learner{number}"));
        let code = |learner: &mut crate::server::Browser| {
            learner
                .open(&set.questions[0])
                .text
                .split("class=\"lines\"")
                .nth(1)
                .unwrap()
                .lines()
                .next()
                .unwrap()
                .to_owned()
        };
        assert_eq!(code(&mut learner), code(&mut learner));
        programs.insert(code(&mut learner));
        let id = &school.server.sql(&format!(
            "SELECT variant_id FROM work WHERE member_id = {number}"
        ))[0];
        let program = school.server.sql(&format!(
            "SELECT content -> '$.sample.program' FROM revisions WHERE exercise_id = '{id}'"
        ));
        let order = crate::orders(&serde_json::from_str(&program[0]).unwrap())
            .remove(0)
            .output
            .concat();
        for mut anyone in [learner.clone(), school.server.browser("uk")] {
            answer(&mut anyone, &format!("/exercises/{id}"), &order, &[]).expect(404);
        }
        answer(&mut learner, &set.questions[0], &order, &[]).expect(200);
    }
    school.end(&set);
    assert_eq!(programs.len(), 3);
    assert_eq!(
        school.marks(&set),
        ["Учень 1;1;;1", "Учень 2;1;;1", "Учень 3;1;;1"]
    );
}

#[test]
fn marks_outlive_an_account_and_come_back_with_a_removed_member() {
    let mut school = School::open();
    let race = publish(&mut school.owner, RACE, &[]);
    let mut leaving = school.learner("Андрій", "leaving");
    let mut removed = school.learner("Богдан", "removed");
    let set = school.assign(&[("exercise", &race)]);
    answer(&mut leaving, &set.questions[0], "ab", &[]);
    answer(&mut removed, &set.questions[0], "ba", &[]);
    leaving.open("/account").showing("оцінки залишаться");
    leaving
        .submit("/account/delete", &[("password", "not my password")])
        .expect(422);
    leaving
        .submit("/account/delete", &[("password", PASSWORD)])
        .expect(200);
    assert_eq!(school.server.sql("SELECT count(*) FROM attempts"), ["1"]);

    let member = format!("{CLASS}/members/2");
    school
        .owner
        .submit(&member, &[("action", "remove")])
        .expect(200);
    assert_eq!(school.marks(&set), ["Андрій;1;1"]);
    removed.open(&set.for_learner()).expect(404);
    school.owner.open("/attempts/2").expect(404);
    removed
        .submit(
            &crate::school::shared_path(&school.owner.open(CLASS)),
            &[("name", "Богдан")],
        )
        .expect(403);
    school.owner.submit(&member, &[("action", "restore")]);
    school.owner.edit(&member, &[("name", "Богдан Б.")]);
    assert_eq!(school.marks(&set), ["Андрій;1;1", "Богдан Б.;1;1"]);
    for path in [
        format!("{CLASS}/members/1"),
        format!("{CLASS}/insight"),
        set.for_owner("/members/1"),
    ] {
        school.owner.open(&path).expect(200);
    }
    school
        .owner
        .submit(&set.for_owner("/edit"), &[("action", "delete")])
        .expect(409);
}

#[test]
fn an_answer_sent_again_after_another_is_a_new_try_and_an_unfinished_retry_is_none() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let mut learner = school.learner("Ірина", "iryna");
    let set = school.assign(&[
        ("exercise", &chain),
        ("counted", "last"),
        ("most_tries", "4"),
        ("partial_credit", "true"),
    ]);
    for letters in ["abcde", "edcba", "abcde", "abcde"] {
        answer(&mut learner, &set.questions[0], letters, &[("once", "1")]).expect(200);
    }
    answer(
        &mut learner,
        &set.questions[0],
        "abcde",
        &[("action", "undo")],
    )
    .expect(200);
    learner
        .submit_and_confirm(&format!("{}/hand-in", set.for_learner()), &[])
        .without("не надіслано");
    assert_eq!(
        (
            school.marks(&set),
            school.server.sql("SELECT count(*) FROM attempts")
        ),
        (vec!["Ірина;1;1".to_owned()], vec!["3".to_owned()])
    );
}

#[test]
fn an_exercise_in_two_assignments_neither_leaks_nor_is_forfeited_through_the_other() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[("lesson", "timers")]);
    let mut learner = school.learner("Ірина", "iryna");
    let homework = school.assign(&[("exercise", &chain)]);
    let test = school.assign(&[("exercise", &chain), ("minutes", "10")]);
    let attempt = answer(&mut learner, &homework.questions[0], "ba", &[]).path;
    learner
        .submit(&format!("{attempt}/reveal"), &[])
        .expect(403);

    school
        .change(&test, &[("withholds_feedback", "true")])
        .expect(200);
    school.server.wait(clock::minutes(1));
    answer(&mut learner, &homework.questions[0], "abcde", &[]).expect(403);
    for path in ["/", "/progress", "/lessons/timers", &homework.for_learner()] {
        learner
            .open(path)
            .without("standing solved")
            .without("Бали: 1");
    }
    assert_eq!(
        learner
            .open("/progress")
            .all_after("<span class=\"muted\">")
            .iter()
            .filter(|text| text.ends_with('%') && *text != "0%")
            .count(),
        0
    );
}

#[test]
fn a_hold_outlasts_a_removal_and_a_moved_opening() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let race = publish(&mut school.owner, RACE, &[]);
    let mut learner = school.learner("Ірина", "iryna");
    let test = school.assign(&[("exercise", &chain), ("withholds_feedback", "true")]);
    let homework = school.assign(&[("exercise", &race)]);
    answer(&mut learner, &test.questions[0], "ba", &[]);
    learner.submit_and_confirm(&format!("{}/hand-in", test.for_learner()), &[]);
    answer(&mut learner, &homework.questions[0], "a", &[]);
    school
        .change(
            &homework,
            &[
                ("opens_at", "2080-01-01T00:00"),
                ("due_at", "2090-01-01T00:00"),
            ],
        )
        .expect(200);
    learner
        .open("/attempts/2?hint=3")
        .expect(200)
        .without("class=\"orders\"");
    school.change(&homework, &[]);

    school
        .owner
        .submit(&format!("{CLASS}/members/1"), &[("action", "remove")]);
    learner.open("/attempts/1?hint=3").expect(403);
    learner
        .open("/attempts/2?hint=3")
        .showing("class=\"orders\"");
    school
        .owner
        .submit(&format!("{CLASS}/members/1"), &[("action", "restore")]);
    answer(&mut learner, &homework.questions[0], "ab", &[]).expect(403);
    school
        .owner
        .edit(
            &homework.for_owner("/members/1"),
            &[("reopened", homework.question_id(0))],
        )
        .expect(200);
    answer(&mut learner, &homework.questions[0], "ab", &[]).showing(RIGHT);
}

#[test]
fn a_published_assignment_keeps_its_revision_until_its_own_instructor_regrades() {
    let mut school = School::open();
    let mut author = school.instructor("author");
    let mut learner = school.learner("Ірина", "iryna");
    let chain = publish(&mut author, CHAIN, &[]);
    let set = school.assign(&[("exercise", &chain)]);
    let regrade = format!("/teach/exercises/{chain}/regrade");
    let draft = author
        .submit(&format!("/teach/exercises/{chain}/edit"), &[])
        .path;
    crate::school::send_draft(
        &mut author,
        &draft,
        &[
            ("source", CHAIN),
            ("is_module", "true"),
            ("action", "publish"),
        ],
    )
    .expect(200);
    answer(&mut learner, &set.questions[0], "abcde", &[]).showing(RIGHT);

    let revision = school
        .owner
        .open(&regrade)
        .value_after("name=\"revision\" value=\"")
        .to_owned();
    author
        .submit(&regrade, &[("revision", &revision)])
        .expect(200);
    assert_eq!(school.marks(&set), ["Ірина;1;1"]);
    learner.open(&set.questions[0]).without("ES-модуль");
    answer(
        &mut learner,
        &set.questions[0],
        "abdce",
        &[("action", "save")],
    )
    .expect(204);
    school
        .owner
        .submit(&regrade, &[("revision", &revision)])
        .expect(200);
    assert_eq!(school.marks(&set), ["Ірина;0;0"]);
    learner.open(&set.questions[0]).showing("ES-модуль");
    school.end(&set);
    assert_eq!(school.marks(&set), ["Ірина;1;1"]);
}

#[test]
fn a_later_due_time_does_not_reopen_an_answer_whose_mark_has_come_out() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let race = publish(&mut school.owner, RACE, &[]);
    let mut learners = [
        school.learner("Андрій", "first"),
        school.learner("Богдан", "second"),
    ];
    let set = school.assign(&[
        ("exercise", &chain),
        ("exercise", &race),
        ("withholds_feedback", "true"),
    ]);
    for learner in &mut learners {
        answer(learner, &set.questions[0], "ba", &[]);
    }
    school.end(&set);
    for learner in &mut learners {
        learner.open("/").showing("Бали: 0 з 2");
    }
    school
        .owner
        .edit(
            &set.for_owner("/members/1"),
            &[("until", "2091-01-01T00:00")],
        )
        .expect(200);
    school
        .change(&set, &[("withholds_feedback", "true")])
        .expect(200);
    for learner in &mut learners {
        answer(learner, &set.questions[0], "abcde", &[]).expect(403);
        answer(learner, &set.questions[1], "ab", &[]).expect(200);
    }
    school
        .owner
        .edit(
            &set.for_owner("/members/1"),
            &[("question", set.question_id(0)), ("given", "7")],
        )
        .expect(422);
}
