//! Marking and explaining while the engine's workers stand still.

use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use loopquiz::i18n::Lang;
use serde_json::json;

use crate::{
    keys::{FIX, FIX_FIELDS},
    school::{CHAIN, RIGHT, School, WRONG, answer, publish},
    server::{PASSWORD, Server},
    timeout_and_immediate,
};

const PENDING: &str = "Пояснення ще готується";

/// The server's children that have become workers.
fn workers(server: &Server) -> Vec<i32> {
    let threads = fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap();
    let lists = threads.filter_map(|it| fs::read_to_string(it.ok()?.path().join("children")).ok());
    let is_worker = |id: &i32| {
        let command = fs::read_to_string(format!("/proc/{id}/cmdline"));
        command.is_ok_and(|command| command.contains("\0worker\0"))
    };
    let children = lists.collect::<String>();
    let ids = children.split_whitespace().map(|id| id.parse().unwrap());
    ids.filter(is_worker).collect()
}

fn signal(worker: i32, signal: i32) {
    // SAFETY: it takes and returns plain numbers.
    unsafe { libc::kill(worker, signal) };
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Pauses the server's workers, and any that it starts, for as long as `work` takes.
fn with_workers_paused<T>(server: &Server, work: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(false);
    let pause_all = || {
        for worker in workers(server) {
            signal(worker, libc::SIGSTOP);
        }
    };
    pause_all();
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                pause_all();
                thread::sleep(Duration::from_millis(1));
            }
            for worker in workers(server) {
                signal(worker, libc::SIGCONT);
            }
        });
        let _ends_the_pause = SetOnDrop(&is_done);
        work()
    })
}

fn unexplained(server: &Server) -> usize {
    let query = "SELECT id FROM attempts WHERE feedback ->> 'unexplained' IS NOT NULL";
    server.sql(query).len()
}

#[test]
fn after_a_restart_own_bundled_and_personal_questions_are_marked_with_no_worker() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let own = publish(&mut school.owner, CHAIN, &[]);
    let set = school.assign(&[("exercise", &own), ("exercise", "top-level-pair")]);
    school.server.sql(
        "INSERT INTO questions (assignment_id, position, concept, difficulty, points)
         VALUES (1, 2, 'promises', 1, 1)",
    );
    let variant = "/assignments/1/questions/3";
    learner.open(variant).expect(200);
    let id = &school.server.sql("SELECT variant_id FROM work")[0];
    let query =
        format!("SELECT content -> '$.sample.program' FROM revisions WHERE exercise_id = '{id}'");
    let program = serde_json::from_str(&school.server.sql(&query)[0]).unwrap();
    let printed = crate::orders(&program).remove(0).output.concat();
    let pair = timeout_and_immediate("top-level-pair", Lang::Uk);

    school.crash_and_restart();
    learner.url = school.server.url.clone();
    with_workers_paused(&school.server, || {
        answer(&mut learner, &set.questions[0], "abcde", &[]).showing(RIGHT);
        learner
            .submit(&set.questions[1], &[("line", &pair[0]), ("line", &pair[1])])
            .showing(RIGHT);
        answer(&mut learner, variant, &printed, &[]).showing(RIGHT);
    });
}

#[test]
fn a_verdict_comes_first_and_its_explanation_follows_even_after_a_restart() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    let own = publish(&mut school.owner, CHAIN, &[]);
    let set = school.assign(&[("exercise", &own)]);
    let attempt = with_workers_paused(&school.server, || {
        let started = Instant::now();
        let page = answer(&mut learner, &set.questions[0], "abdce", &[]);
        assert!(started.elapsed() < Duration::from_secs(3));
        let page = page.showing(WRONG).showing(PENDING);
        let path = page.showing("js/explanation.js").path;
        // Whatever a worker finds from here on is lost with the server.
        signal(school.server.process.id() as i32, libc::SIGSTOP);
        path
    });
    school.server.stop();
    assert_eq!(unexplained(&school.server), 1);

    school.crash_and_restart();
    learner.url = school.server.url.clone();
    school.server.wait_for_explanations();
    let page = learner.open(&attempt).without(PENDING);
    page.showing("data-rule=\"ticks-first\"");
    let token = school.server.token("iryna", PASSWORD);
    let progress = school.server.get("/api/v1/progress", &token).json();
    assert!(
        progress["misconceptions"]
            .to_string()
            .contains("promises-beat-ticks")
    );
}

#[test]
fn the_api_says_when_an_explanation_is_not_ready() {
    let server = &Server::start();
    let id = "pair-inside-read";
    server
        .get(&format!("/api/v1/exercises/{id}"), "")
        .expect(200);
    let token = server.account("iryna");
    let send = || {
        let body = json!({ "lines": timeout_and_immediate(id, Lang::Uk) });
        let reply = server.post(&format!("/exercises/{id}/attempts"), &token, body);
        reply.expect(200).json()
    };
    let reply = with_workers_paused(server, send);
    assert_eq!(reply["correct"], false);
    assert_eq!(reply["feedback"]["pending"], true);
    server.wait_for_explanations();
    let reply = send();
    assert_eq!(reply["feedback"]["pending"], false);
    assert_eq!(reply["feedback"]["rule"], "check-after-poll");
}

#[test]
fn a_worker_paused_while_a_key_is_derived_does_not_make_the_right_fix_wrong() {
    let mut school = School::open();
    let mut learner = school.learner("Ірина", "iryna");
    // The loop keeps the worker inside the first candidate for long enough to be caught there.
    let source = format!("const list = [];\nwhile (list.length < 2e5) list.push(0);\n{FIX}");
    let id = publish(&mut school.owner, &source, FIX_FIELDS);
    let set = school.assign(&[("exercise", &id)]);
    school.server.stop();
    school.server.sql("DELETE FROM answer_keys");
    school.crash_and_restart();
    learner.url = school.server.url.clone();

    let server = &school.server;
    let jobs = server.engine_jobs();
    thread::scope(|scope| {
        scope.spawn(|| learner.open(&set.questions[0]));
        while server.engine_jobs() == jobs {
            thread::sleep(Duration::from_millis(1));
        }
        thread::sleep(Duration::from_millis(15));
        with_workers_paused(server, || thread::sleep(Duration::from_millis(2_400)));
    });
    learner
        .submit(&set.questions[0], &[("choice", "0")])
        .showing(RIGHT);
    let refused = "SELECT 1 FROM answer_keys JOIN questions USING (revision_id) WHERE content LIKE '%\"Err\"%'";
    assert_eq!(server.sql(refused), [""; 0]);
}
