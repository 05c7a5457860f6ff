//! Release 7ced370 let a learner send several tries while results were withheld.
//!
//! `withheld-tries-2.sqlite3.gz` has three running exams, which count the first, the best and the
//! last try. In each, `learner1` and `learner2` have sent tries that score 0.6, 1 and 0.

use loopquiz::clock;

use super::{owner, start_on};
use crate::{
    school::answer,
    server::{PASSWORD, Server},
};

const MADE_AT: &str = "1799078585";
const GRADEBOOK: &str = "/teach/classes/1/gradebook.csv";

/// Upgrades the database once these statements have changed it.
fn upgrade_after(statements: &str) -> Server {
    let made_at = serde_json::from_str(MADE_AT).unwrap();
    start_on(
        include_bytes!("withheld-tries-2.sqlite3.gz"),
        made_at,
        statements,
    )
}

#[test]
fn every_try_and_mark_stays_during_the_exam_and_after_it() {
    // Each learner has also begun another try, which that release would not have marked.
    let server = upgrade_after(
        "UPDATE work SET saved = (
             SELECT json_object('revision', revision_id, 'lang', 'uk', 'response', json('{\"lines\": [\"a\"]}'))
             FROM attempts WHERE id = last_attempt
         )",
    );
    let mut owner = owner(&server);
    for _ in ["running", "over"] {
        owner.open(GRADEBOOK).showing("learner1;0,6;1;0;1,6");
        let scores =
            server.sql("SELECT cast(round(10 * score) AS INTEGER) FROM attempts ORDER BY id");
        assert_eq!(scores, ["6", "10", "0"].repeat(6));
        server.wait(clock::minutes(46));
    }
}

#[test]
fn an_answer_given_after_the_upgrade_replaces_the_tries() {
    let server = upgrade_after("SELECT 1");
    let mut learner = server.browser("uk");
    learner
        .submit("/sign-in", &[("login", "learner1"), ("password", PASSWORD)])
        .expect(200);
    for exam in [1, 3] {
        let question = format!("/assignments/{exam}/questions/{exam}");
        let says = learner
            .open(&question)
            .texts("[data-will-count]:not([hidden])");
        assert_eq!(says.concat().contains("не обов’язково останню"), exam == 1);
        answer(&mut learner, &question, "abcde", &[]).expect(200);
    }
    server.wait(clock::minutes(46));
    owner(&server)
        .open(GRADEBOOK)
        .showing("learner1;1;1;1;3")
        .showing("learner2;0,6;1;0;1,6");
    assert_eq!(server.sql("SELECT count(*) FROM attempts"), ["20"]);
}
