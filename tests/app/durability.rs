//! No acknowledged answer is lost: not to a crash, a full disk, a lock, a shutdown, an upgrade or a restore.

use std::{
    collections::BTreeSet,
    io::{Read, Write},
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use serde_json::json;
use sqlx::Executor;

use crate::{
    eventually, run_in,
    school::{CHAIN, RIGHT, School, answer, publish},
    server::{PASSWORD, Server, block_on, connect, sql},
};

const ATTEMPTS: &str = "/exercises/top-level-pair/attempts";

/// The attempt's id, or `None` if no whole reply came.
fn send(server_url: &str, agent: &ureq::Agent, token: &str, key: &str) -> Option<i64> {
    let request = agent
        .post(format!("{server_url}/api/v1{ATTEMPTS}"))
        .header("Authorization", format!("Bearer {token}"));
    let mut reply = request
        .header("Idempotency-Key", key)
        .send_json(json!({ "lines": [], "choices": [key] }))
        .ok()?;
    assert_eq!(reply.status(), 200);
    reply.body_mut().read_json::<serde_json::Value>().ok()?["id"].as_i64()
}

#[test]
fn twenty_kills_under_load_lose_no_acknowledged_answer_and_count_none_twice() {
    let mut server = Server::start();
    let mut random = fastrand::Rng::with_seed(3);
    let token = server.account("learner");
    let mut acknowledged = BTreeSet::new();
    let mut in_doubt = Vec::<String>::new();
    for round in 0..20 {
        let url = server.url.clone();
        let agent = server.agent.clone();
        let count = AtomicUsize::new(0);
        // A client that got no reply sends the same again.
        acknowledged.extend(
            in_doubt
                .drain(..)
                .map(|key| format!("{} {key}", send(&url, &agent, &token, &key).unwrap())),
        );
        std::thread::scope(|scope| {
            let client = |client| {
                let mut done = Vec::new();
                loop {
                    let key = format!("{round}-{client}-{}", done.len());
                    let Some(id) = send(&url, &agent, &token, &key) else {
                        return (done, key);
                    };
                    done.push(format!("{id} {key}"));
                    count.fetch_add(1, Ordering::Relaxed);
                }
            };
            let clients: Vec<_> = (0..8)
                .map(|number| scope.spawn(move || client(number)))
                .collect();
            eventually(|| count.load(Ordering::Relaxed) >= 30);
            std::thread::sleep(Duration::from_micros(random.u64(..60_000)));
            server.stop();
            for (done, last) in clients.into_iter().map(|client| client.join().unwrap()) {
                acknowledged.extend(done);
                in_doubt.push(last);
            }
        });
        server.crash_and_restart();
    }
    acknowledged.extend(in_doubt.iter().map(|key| {
        format!(
            "{} {key}",
            send(&server.url, &server.agent, &token, key).unwrap()
        )
    }));
    assert_eq!(
        server
            .sql("SELECT id || ' ' || (response ->> '$.choices[0]') FROM attempts")
            .into_iter()
            .collect::<BTreeSet<_>>(),
        acknowledged
    );
    assert_eq!(
        server.sql("PRAGMA integrity_check; PRAGMA foreign_key_check"),
        ["ok"]
    );
}

/// While `break_it` holds, an answer is refused and stays on its page. After `mend`, the same form counts once.
fn survives(break_it: impl FnOnce(&Server) -> Box<dyn FnOnce(&Server)>) {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let mut learner = school.learner("Ірина", "iryna");
    let set = school.assign(&[("exercise", &chain), ("most_tries", "1")]);
    let mend = break_it(&school.server);
    let refused = answer(&mut learner, &set.questions[0], "abcde", &[("once", "1")])
        .expect(503)
        .showing("диск заповнений або база зайнята");
    assert_eq!(refused.form("#answer").values("line").concat(), "abcde");
    learner.open("/exercises/pair-inside-read").expect(200);
    mend(&school.server);
    answer(
        &mut learner,
        &set.questions[0],
        "abcde",
        &[("once", refused.value_after("name=\"once\" value=\""))],
    )
    .showing(RIGHT);
    assert_eq!(school.marks(&set), ["Ірина;1;1"]);
    assert_eq!(school.server.sql("PRAGMA integrity_check"), ["ok"]);
}

#[test]
fn a_locked_database_keeps_the_answer_on_the_page_and_recovers() {
    survives(|server| {
        let runtime = actix_web::rt::System::new();
        let mut other = runtime.block_on(connect(server.data.path()));
        runtime.block_on(other.execute("BEGIN IMMEDIATE")).unwrap();
        Box::new(move |_| {
            runtime
                .block_on(other.execute("ROLLBACK"))
                .map(drop)
                .unwrap()
        })
    });
}

/// A limit on the size of files fails writes as a full disk does, and needs no privileges.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_keeps_the_answer_on_the_page_and_recovers() {
    let limit = |server: &Server, bytes| {
        rlimit::prlimit(
            server.process.id() as i32,
            rlimit::Resource::FSIZE,
            Some((bytes, rlimit::INFINITY)),
            None,
        )
        .unwrap()
    };
    survives(|server| {
        limit(server, 0);
        Box::new(move |server| limit(server, rlimit::INFINITY))
    });
}

#[cfg(unix)]
#[test]
fn sigterm_finishes_a_request_in_flight() {
    let mut server = Server::start();
    let token = server.account("learner");
    let body = r#"{"lines": ["?"]}"#;
    let mut socket =
        std::net::TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let head = format!(
        "POST /api/v1{ATTEMPTS} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\
                Expect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    socket.write_all(head.as_bytes()).unwrap();
    socket
        .read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()])
        .unwrap();
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", server.process.id())])
            .status()
            .unwrap()
            .success()
    );
    eventually(|| std::net::TcpStream::connect(server.url.trim_start_matches("http://")).is_err());
    socket.write_all(body.as_bytes()).unwrap();
    let mut reply = String::new();
    socket.read_to_string(&mut reply).unwrap();
    assert!(
        reply.starts_with("HTTP/1.1 200") && server.process.wait().unwrap().success(),
        "{reply}"
    );
    assert_eq!(server.sql("SELECT count(*) FROM attempts"), ["1"]);
}

#[test]
fn a_backup_taken_under_load_restores_to_a_working_site() {
    let mut server = Server::start();
    let elsewhere = tempfile::tempdir().unwrap();
    let token = server.account("learner");
    let data = server.data.path().to_str().unwrap().to_owned();
    let run = |command, file| run_in(elsewhere.path(), &[command, file, "--data", &data]);
    let sent = AtomicUsize::new(0);
    let before = AtomicUsize::new(usize::MAX);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while sent.load(Ordering::SeqCst) < before.load(Ordering::SeqCst).saturating_add(200) {
                send(
                    &server.url,
                    &server.agent,
                    &token,
                    &sent.load(Ordering::SeqCst).to_string(),
                )
                .unwrap();
                sent.fetch_add(1, Ordering::SeqCst);
            }
        });
        eventually(|| sent.load(Ordering::SeqCst) >= 20);
        before.store(sent.load(Ordering::SeqCst), Ordering::SeqCst);
        assert_eq!(run("backup", "copy.db").0, 0);
    });
    server.account("later");
    assert!(
        run("backup", "copy.db").1.contains("already exists")
            && run("restore", "copy.db").1.contains("stop it first")
    );
    server.stop();
    std::fs::write(
        elsewhere.path().join("notes.txt"),
        "not a database, however long it may be",
    )
    .unwrap();
    assert_eq!(run("restore", "notes.txt").0, 1);

    let (status, told) = run("restore", "copy.db");
    server.crash_and_restart();
    assert!(
        status == 0
            && server.sql("SELECT count(*) FROM attempts")[0]
                .parse::<usize>()
                .unwrap()
                >= before.into_inner()
    );
    assert_eq!(
        server.sql("SELECT login FROM users; PRAGMA integrity_check"),
        ["learner", "ok"]
    );
    server
        .post(ATTEMPTS, &token, json!({ "lines": ["?"] }))
        .expect(200);

    // What the restore replaced is whole too, with the answers that were only in its log.
    server.stop();
    assert_eq!(
        run("restore", told.trim().rsplit_once(" in ").unwrap().1).0,
        0
    );
    assert_eq!(
        server.sql("SELECT login FROM users ORDER BY id"),
        ["learner", "later"]
    );
}

#[test]
fn daily_backups_rotate_and_only_the_owner_can_read_the_data() {
    let server = Server::start();
    let data = server.data.path();
    let backups = server.data.path().join("backups");
    std::fs::create_dir(&backups).unwrap();
    (1..=9).for_each(|day| {
        std::fs::write(backups.join(format!("daily-2020-01-0{day}.sqlite3")), "").unwrap()
    });
    std::fs::write(backups.join("mine.sqlite3"), "").unwrap();
    block_on(loopquiz::database::backups::daily(data)).unwrap();
    let names: BTreeSet<String> = std::fs::read_dir(&backups)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    assert!(
        names.len() == 8
            && names.first().unwrap().contains("01-04")
            && names.contains("mine.sqlite3"),
        "{names:?}"
    );
    #[cfg(unix)]
    for path in [
        "",
        "backups",
        "loopquiz.sqlite3",
        "loopquiz.sqlite3-wal",
        &format!("backups/{}", names.iter().nth(6).unwrap()),
    ] {
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&data.join(path).metadata().unwrap()) & 0o077,
            0,
            "{path}"
        );
    }
}

#[test]
fn an_older_database_is_backed_up_and_migrated_whole_and_a_newer_one_is_refused() {
    let data = tempfile::tempdir().unwrap();
    let current = Server::start();
    let mut learner = current.browser("uk");
    learner.submit("/sign-up", &[("login", "learner"), ("password", PASSWORD)]);
    let attempt = answer(&mut learner, "/exercises/top-level-pair", "?", &[]).path;
    std::fs::write(data.path().join("loopquiz.sqlite3"), "").unwrap();
    block_on(async {
        sqlx::migrate!()
            .run_to(1, &mut connect(data.path()).await)
            .await
            .unwrap()
    });
    let copy = format!(
        "ATTACH '{}/loopquiz.sqlite3' AS new;
         INSERT INTO users SELECT id, login, login_key, password_hash, created_at FROM new.users;
         INSERT INTO sessions SELECT token_hash, user_id, expires_at FROM new.sessions;
         INSERT INTO exercises SELECT id, position, bundled, archived FROM new.exercises;
         INSERT INTO revisions SELECT id, exercise_id, content, fingerprint, created_at FROM new.revisions;
         INSERT INTO attempts SELECT id, user_id, exercise_id, revision_id, engine_version, lang, \
                correct, score, x'01', created_at, response, feedback FROM new.attempts",
        current.data.path().display()
    );
    sql(data.path(), &copy);

    let mut upgraded = Server::start_on(data, &[]);
    let pages = |browser: &mut crate::server::Browser| {
        [&attempt, "/progress"].map(|path| browser.open(path).expect(200).stable_text())
    };
    let before = pages(&mut learner);
    learner.url = upgraded.url.clone();
    assert_eq!(pages(&mut learner), before);
    let backup = std::fs::read_dir(upgraded.data.path().join("backups"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let in_backup = format!(
        "ATTACH '{}' AS old; SELECT max(version) FROM old._sqlx_migrations; SELECT count(*) FROM old.attempts",
        backup.display()
    );
    assert_eq!(upgraded.sql(&in_backup), ["1", "1"]);

    upgraded.stop();
    upgraded.sql("UPDATE _sqlx_migrations SET version = 999 WHERE version = 1");
    let (status, text) = run_in(
        upgraded.data.path(),
        &["--data", ".", "--listen", "127.0.0.1:0"],
    );
    assert!(status == 1 && text.contains("newer loopquiz"), "{text}");
}

#[test]
fn the_demo_makes_a_labelled_class_and_never_touches_a_real_folder() {
    let data = tempfile::tempdir().unwrap();
    let (status, told) = run_in(data.path(), &["demo", "--data", ".", "--lang", "ru"]);
    assert!(status == 0 && told.contains("simulated"), "{told}");
    assert!(
        run_in(data.path(), &["demo", "--data", "."])
            .1
            .contains("already holds a database")
    );
    let server = Server::start_on(data, &[]);
    let mut instructor = server.browser("ru");
    instructor.submit(
        "/sign-in",
        &[
            ("login", "demo"),
            ("password", told.split_whitespace().last().unwrap()),
        ],
    );
    instructor
        .open("/teach/classes/1/insight")
        .showing("смоделированная")
        .showing("Отвечали: 24 из 24")
        .showing("class=\"rows misconceptions\"");
}
