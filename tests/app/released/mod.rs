//! A database made by a released binary opens with the same accounts, attempts and marks.
//!
//! `database-2.sqlite3.gz` is a backup of a site that release 7ced370 filled through its own pages,
//! in the middle of an exam. `database-2.json` is what that binary showed of it.

mod withheld_tries;

use std::{collections::BTreeMap, fs::File};

use flate2::read::GzDecoder;
use loopquiz::clock::{self, Time};
use serde::Deserialize;
use serde_json::Value;

use crate::server::{Browser, PASSWORD, Server, sql};

#[derive(Deserialize)]
struct Shown {
    made_at: Time,
    /// Each account's attempts, by its login.
    accounts: BTreeMap<String, Value>,
    /// The CSV files, by their addresses.
    gradebooks: BTreeMap<String, String>,
    /// That of `learner3`.
    progress: Value,
    /// The browser session of `learner2`, who has half an answer saved.
    session: String,
    first_login_code: String,
    draft: String,
    shared_program: String,
}

fn upgrade() -> (Server, Shown) {
    upgrade_after("SELECT 1")
}

/// Upgrades the database once these statements have changed it.
fn upgrade_after(statements: &str) -> (Server, Shown) {
    let shown: Shown = serde_json::from_str(include_str!("database-2.json")).unwrap();
    let server = start_on(
        include_bytes!("database-2.sqlite3.gz"),
        shown.made_at,
        statements,
    );
    (server, shown)
}

fn start_on(backup: &[u8], made_at: Time, statements: &str) -> Server {
    let data = tempfile::tempdir().unwrap();
    let mut packed = GzDecoder::new(backup);
    let mut file = File::create(data.path().join("loopquiz.sqlite3")).unwrap();
    std::io::copy(&mut packed, &mut file).unwrap();
    sql(data.path(), statements);
    Server::start_at(data, made_at)
}

fn owner(server: &Server) -> Browser {
    let mut owner = server.browser("uk");
    owner
        .submit("/sign-in", &[("login", "owner"), ("password", PASSWORD)])
        .expect(200);
    owner
}

#[test]
fn its_accounts_attempts_and_marks_are_the_same() {
    let (server, shown) = upgrade();
    for (login, attempts) in &shown.accounts {
        let token = server.token(login, PASSWORD);
        assert_eq!(
            &server.get("/api/v1/attempts", &token).json(),
            attempts,
            "{login}"
        );
    }
    let token = server.token("learner3", PASSWORD);
    assert_eq!(
        server.get("/api/v1/progress", &token).json(),
        shown.progress
    );
    let mut owner = owner(&server);
    for (address, file) in &shown.gradebooks {
        assert_eq!(&owner.open(address).text, file, "{address}");
    }
    for attempt in server.sql("SELECT id FROM attempts WHERE member_id IN (1, 2)") {
        owner
            .open(&format!("/attempts/{attempt}?hint=3"))
            .expect(200);
    }
    assert_eq!(
        server.sql("PRAGMA integrity_check; PRAGMA foreign_key_check"),
        ["ok"]
    );
}

#[test]
fn its_codes_drafts_and_shared_programs_still_open() {
    let (server, shown) = upgrade();
    let mut guest = server.browser("uk");
    guest
        .open(&format!("/pass/{}", shown.first_login_code))
        .expect(200);
    guest.open(&shown.shared_program).showing("setImmediate");
    owner(&server).open(&shown.draft).showing("<samp>чернетка");
}

#[test]
fn its_drafts_stay_public_or_private() {
    for (private, ticked) in [("false", vec!["true"]), ("true", vec![])] {
        let (server, shown) = upgrade_after(&format!(
            "UPDATE drafts SET fields = json_set(fields, '$.private', json('{private}'))"
        ));
        let form = owner(&server).open(&shown.draft).form("#editor");
        assert_eq!(form.values("public"), ticked);
    }
}

#[test]
fn its_exam_goes_on_with_the_saved_answer_and_the_extension() {
    let (server, shown) = upgrade();
    let mut learner = server.browser("uk");
    learner
        .cookies
        .insert("loopquiz_session".to_owned(), shown.session);
    server.wait(clock::minutes(45 + 14));
    let saved = learner.open("/assignments/2/questions/3").form("#check");
    assert_eq!(saved.values("line").concat(), "abc");
    learner
        .send(&saved.and("line", "d").and("line", "e"))
        .expect(200);
    server.wait(clock::minutes(2));
    let marks = owner(&server).open("/teach/classes/1/gradebook.csv?assignment=2");
    marks.showing("Студент 2;learner2;1;;1");
}

#[test]
fn its_variants_keep_their_seeds_and_programs() {
    let (server, _) = upgrade();
    let of_learner1 = "SELECT exercise_id FROM variants WHERE question_id = 4 AND holder_id = 1";
    let released = ["p_a30ab05baa7c99d03ad9"];
    assert_eq!(server.sql(of_learner1), released);

    server.sql("DELETE FROM variants; UPDATE questions SET variants_ready = 0");
    crate::eventually(|| !server.sql(of_learner1).is_empty());
    assert_eq!(server.sql(of_learner1), released);
}
