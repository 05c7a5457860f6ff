//! The truth table of what a learner may see and do.

use super::{
    Claim, Claims,
    Visibility::{self, Nothing, Score, Solution, Verdict},
};
use crate::{
    classes::{
        assignments::{Question, Source, Terms},
        scoring::{Counted, Origin, Scoring, Try},
        sittings::{ClassTime, OwnTime, Sitting},
        work::{Record, Work},
    },
    clock::{HOUR, SECOND, Time},
    ids::{ExerciseId, QuestionId},
};

const NOW: Time = Time::from_seconds(1_000_000);
const OWN: i64 = 1;
const OTHER: i64 = 2;
const WRONG_TRY: Try = Try {
    score: 0.0,
    origin: Origin::Submitted,
};

fn fall_due(sitting: &mut Sitting, at: Time) {
    sitting.terms.due_at = at;
    sitting.class_time.results_at = at;
}

/// A question that is open, gives feedback at once and has had one of its three tries, but for
/// what the words say.
fn claim(id: i64, words: &str) -> Claim {
    let mut sitting = Sitting {
        assignment_id: id.into(),
        member_id: 1.into(),
        user_id: Some(1.into()),
        removed: false,
        class_name: String::new(),
        time_zone: String::new(),
        terms: Terms {
            title: String::new(),
            opens_at: NOW - HOUR,
            due_at: NOW + HOUR,
            most_tries: Some(3),
            minutes: None,
            withholds_feedback: false,
            scoring: Scoring {
                counted: Counted::Best,
                partial_credit: true,
            },
        },
        class_time: ClassTime {
            results_at: NOW + HOUR,
            ..ClassTime::default()
        },
        own_time: OwnTime::default(),
    };
    let source = Source::Exercise {
        id: ExerciseId::new("shared"),
        revision: None,
    };
    let mut work = Work {
        question: Question {
            id: id.into(),
            source,
            points: 1.0,
            dropped: false,
        },
        variant_id: None,
        version: 0,
        last_attempt: None,
        record: Record::default(),
    };
    work.record.tries.all.push(WRONG_TRY);
    for word in words.split(' ') {
        match word {
            "open" => {}
            "withholding" => sitting.terms.withholds_feedback = true,
            "upcoming" => sitting.terms.opens_at = NOW + SECOND,
            "in-grace" => fall_due(&mut sitting, NOW - 4 * SECOND),
            "past-due" => fall_due(&mut sitting, NOW - 5 * SECOND),
            "others-extended" => sitting.class_time.results_at = NOW + HOUR,
            "released" => sitting.class_time.results_at = NOW - HOUR,
            "paused" => sitting.class_time.paused_at = Some(NOW - 10 * SECOND),
            "extended" => sitting.own_time.extended_to = Some(NOW + HOUR),
            "handed-in" => sitting.own_time.handed_in_at = Some(NOW),
            "timed" => sitting.terms.minutes = Some(30),
            "started-long-ago" => sitting.own_time.started_at = Some(NOW - HOUR),
            "removed" => sitting.removed = true,
            "dropped" => work.question.dropped = true,
            "revealed" => work.record.revealed = true,
            "untried" => work.record.tries.all.clear(),
            "out-of-tries" => work.record.tries.all = vec![WRONG_TRY; 3],
            unknown => panic!("no such word: {unknown}"),
        }
    }
    Claim::new(sitting, work, NOW)
}

/// The attempt's own question, if it was made in an assignment; another question that asks the
/// same exercise; what may be seen of a wrong attempt and of a right one; and whether the exercise
/// may be answered outside assignments.
#[rustfmt::skip]
const TABLE: &[(&str, &str, Visibility, Visibility, bool)] = &[
    ("",                                   "",                             Solution, Solution, true),
    // Feedback at once
    ("open",                               "",                             Verdict,  Solution, false),
    ("out-of-tries",                       "",                             Verdict,  Solution, false),
    ("upcoming",                           "",                             Verdict,  Solution, false),
    ("in-grace",                           "",                             Verdict,  Solution, false),
    ("past-due extended",                  "",                             Verdict,  Solution, false),
    ("revealed",                           "",                             Solution, Solution, true),
    ("past-due",                           "",                             Solution, Solution, true),
    ("handed-in",                          "",                             Solution, Solution, true),
    ("timed started-long-ago",             "",                             Solution, Solution, true),
    ("dropped",                            "",                             Solution, Solution, true),
    ("removed",                            "",                             Solution, Solution, true),
    // Feedback after the due time
    ("withholding",                        "",                             Nothing,  Nothing,  false),
    ("withholding handed-in",              "",                             Nothing,  Nothing,  false),
    ("withholding timed started-long-ago", "",                             Nothing,  Nothing,  false),
    ("withholding in-grace",               "",                             Nothing,  Nothing,  false),
    ("withholding past-due extended",      "",                             Nothing,  Nothing,  false),
    ("withholding upcoming",               "",                             Nothing,  Nothing,  false),
    ("withholding revealed",               "",                             Nothing,  Nothing,  false),
    ("withholding removed",                "",                             Nothing,  Nothing,  false),
    ("withholding dropped",                "",                             Nothing,  Nothing,  false),
    ("withholding past-due others-extended", "",                           Nothing,  Nothing,  false),
    ("withholding past-due paused",        "",                             Nothing,  Nothing,  false),
    ("withholding released",               "",                             Nothing,  Nothing,  false),
    ("withholding released handed-in",     "",                             Solution, Solution, true),
    ("withholding past-due",               "",                             Solution, Solution, true),
    // An attempt outside assignments, at an exercise that one asks
    ("",                                   "untried",                      Score,    Score,    false),
    ("",                                   "untried timed",                Score,    Score,    false),
    ("",                                   "untried upcoming",             Solution, Solution, true),
    ("",                                   "revealed",                     Solution, Solution, true),
    ("",                                   "past-due",                     Solution, Solution, true),
    ("",                                   "untried withholding",          Nothing,  Nothing,  false),
    ("",                                   "untried withholding upcoming", Solution, Solution, true),
    // One exercise in two assignments
    ("open",                               "untried",                      Verdict,  Solution, false),
    ("open",                               "untried withholding",          Nothing,  Nothing,  false),
    ("open",                               "past-due",                     Verdict,  Solution, false),
    ("past-due",                           "untried",                      Score,    Score,    false),
    ("revealed",                           "untried",                      Score,    Score,    false),
    ("past-due",                           "untried withholding",          Nothing,  Nothing,  false),
    ("past-due",                           "past-due",                     Solution, Solution, true),
];

fn claims(own: &str, other: &str) -> Claims {
    let described = [(OWN, own), (OTHER, other)]
        .into_iter()
        .filter(|(_, words)| !words.is_empty());
    Claims(described.map(|(id, words)| claim(id, words)).collect())
}

#[test]
fn what_a_learner_may_see_and_answer() {
    for &(own, other, if_wrong, if_right, is_free) in TABLE {
        let claims = claims(own, other);
        let question = (!own.is_empty()).then(|| QuestionId::from(OWN));
        let decided = (
            claims.visibility(question, false),
            claims.visibility(question, true),
            claims.reserved_by().is_none(),
        );
        assert_eq!(
            decided,
            (if_wrong, if_right, is_free),
            "own: {own}; other: {other}"
        );
    }
}

#[test]
fn giving_up_never_costs_the_tries_of_another_assignment() {
    for (other, may_give_up) in [
        ("", true),
        ("untried", false),
        ("out-of-tries", true),
        ("past-due", true),
        ("untried upcoming", true),
    ] {
        let decided = claims("open", other).check_may_give_up(Some(OWN.into()));
        assert_eq!(decided.is_ok(), may_give_up, "{other}");
    }
}

#[test]
fn seeing_the_answer_forfeits_every_question_that_has_opened() {
    for (other, forfeited) in [("past-due", 2), ("untried upcoming", 1), ("revealed", 1)] {
        assert_eq!(
            claims("open", other).forfeited_by_reveal().count(),
            forfeited,
            "{other}"
        );
    }
}

#[test]
fn the_tries_at_stake_are_those_of_every_running_question() {
    for (own, other, tries) in [
        ("open", "", 2),
        ("out-of-tries", "open", 2),
        ("open", "past-due", 2),
        ("out-of-tries", "", 0),
    ] {
        assert_eq!(claims(own, other).tries_at_stake(), tries, "{own}; {other}");
    }
}
