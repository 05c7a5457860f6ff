use loopquiz::{course::Kind, i18n::Lang};
use serde_json::{Value, json};

use crate::{
    bundled, orders, program,
    server::{Reply, Server},
    timeout_and_immediate,
};

fn attempt(server: &Server, token: &str, exercise: &str, lang: Lang, body: Value) -> Value {
    let reply = server.post(
        &format!("/exercises/{exercise}/attempts?lang={}", lang.code()),
        token,
        body,
    );
    assert_eq!(reply.status, 200, "{exercise}: {}", reply.text);
    reply.json()
}

#[test]
fn the_three_founding_programs_are_graded_in_both_languages() {
    let server = Server::start();
    let token = server.account("оля");
    for lang in Lang::ALL {
        let answer = |exercise, lines: &[&String]| {
            attempt(&server, &token, exercise, lang, json!({ "lines": lines }))
        };
        let [timeout, immediate] = &timeout_and_immediate("top-level-pair", lang);
        for lines in [[timeout, immediate], [immediate, timeout]] {
            let reply = answer("top-level-pair", &lines);
            assert_eq!(
                (&reply["correct"], &reply["feedback"]["order_count"]),
                (&json!(true), &json!(2))
            );
        }

        let [timeout, immediate] = &timeout_and_immediate("pair-inside-read", lang);
        assert_eq!(
            answer("pair-inside-read", &[immediate, timeout])["feedback"]["order_count"],
            1
        );
        let Value::Object(wrong) = answer("pair-inside-read", &[timeout, immediate]) else {
            panic!()
        };
        let feedback = &wrong["feedback"];
        assert_eq!(
            (
                &wrong["correct"],
                &feedback["rule"],
                &feedback["first_wrong"]
            ),
            (&json!(false), &json!("check-after-poll"), &json!(0))
        );
        assert_eq!(
            (&feedback["link"], &feedback["orders"]),
            (
                &json!("/lessons/timeout-vs-immediate#inside-io"),
                &Value::Null
            )
        );
        assert!(
            feedback["message"]
                .as_str()
                .unwrap()
                .starts_with(&format!("`{timeout}`"))
        );

        let source = program("two-second-block", lang).source;
        let labels: Vec<String> = source
            .split('\'')
            .skip(1)
            .step_by(2)
            .map(str::to_owned)
            .collect();
        assert!(source.contains("2000"));
        assert_eq!(
            answer("two-second-block", &[&labels[0], &labels[2], &labels[1]])["correct"],
            true
        );
        assert_eq!(
            answer("two-second-block", &[&labels[0], &labels[1], &labels[2]])["correct"],
            false
        );
    }
}

/// Every response that a kind with few of them can get, or else a right one and a wrong one.
fn responses(kind: &Kind, question: &Value, output: &[String]) -> Vec<Value> {
    let count = |field: &str| question[field].as_array().map_or(0, Vec::len);
    match kind {
        Kind::Order { .. } | Kind::Type {} => {
            vec![json!({ "lines": output }), json!({ "lines": ([output, output].concat()) })]
        }
        Kind::Race { .. } => {
            (0..count("choices")).map(|index| json!({ "choices": [question["choices"][index]] })).collect()
        }
        Kind::Select {} => (1..1 << count("options"))
            .map(|set| json!({ "choices": (0..8).filter(|bit| set >> bit & 1 == 1).collect::<Vec<_>>() }))
            .collect(),
        Kind::Timing { .. } => (0..=60).map(|step| json!({ "time": step * 50 })).collect(),
        Kind::Queues {} => (0..count("choices"))
            .map(|index| json!({ "choices": vec![&question["choices"][index]; count("lines")] }))
            .collect(),
        Kind::Fix { slots, .. } => {
            let extend = |all: Vec<Vec<usize>>, slot: &Vec<String>| {
                all.iter().flat_map(|head| (0..slot.len()).map(|index| [&head[..], &[index]].concat())).collect()
            };
            slots
                .iter()
                .fold(vec![Vec::new()], extend)
                .into_iter()
                .map(|choices| json!({ "choices": choices }))
                .collect()
        }
    }
}

#[test]
fn every_bundled_exercise_can_be_answered_rightly_and_wrongly() {
    let server = Server::start();
    let token = server.account("taras");
    for (exercise, lang) in bundled()
        .exercises
        .iter()
        .zip(Lang::ALL.into_iter().cycle())
    {
        let question = server
            .get(
                &format!("/api/v1/exercises/{}?lang={}", exercise.id, lang.code()),
                "",
            )
            .json();
        let order = orders(&exercise.sample.in_language(lang)).pop().unwrap();
        if matches!(exercise.kind, Kind::Order { .. }) {
            assert!(
                order
                    .graded()
                    .all(|line| question["lines"].as_array().unwrap().contains(&json!(line))),
                "{}",
                exercise.id
            );
        }
        let replies: Vec<Value> = responses(&exercise.kind, &question, &order.output)
            .into_iter()
            .map(|body| attempt(&server, &token, &exercise.id, lang, body))
            .collect();
        let right = replies
            .iter()
            .filter(|reply| reply["correct"] == true)
            .count();
        match exercise.kind {
            // Each line is right in exactly one of the responses.
            Kind::Queues {} => assert_eq!(
                replies
                    .iter()
                    .map(|reply| reply["score"].as_f64().unwrap())
                    .sum::<f64>()
                    .round(),
                1.0,
                "{}",
                exercise.id
            ),
            Kind::Fix { .. } => assert!((1..replies.len()).contains(&right), "{}", exercise.id),
            _ => assert_eq!(right, 1, "{}", exercise.id),
        }
        for reply in replies.iter().filter(|reply| reply["correct"] == false) {
            assert!(
                reply["feedback"]["rule"]
                    .as_str()
                    .is_some_and(|rule| rule != "impossible"),
                "{}: {reply}",
                exercise.id
            );
        }
    }
}

#[test]
fn a_question_holds_no_answer_and_its_pool_is_unrelated_to_one() {
    let server = Server::start();
    let mut long = 0;
    let mut in_order = 0;
    for exercise in bundled()
        .exercises
        .iter()
        .filter(|exercise| matches!(exercise.kind, Kind::Order { .. }))
    {
        let question = server
            .get(&format!("/api/v1/exercises/{}?lang=uk", exercise.id), "")
            .json();
        let allowed = [
            "id", "lesson", "kind", "title", "prompt", "code", "module", "files", "lines",
            "endings",
        ];
        assert!(
            question
                .as_object()
                .unwrap()
                .keys()
                .all(|key| allowed.contains(&key.as_str())),
            "{question}"
        );
        let valid = orders(&exercise.sample.in_language(Lang::Uk));
        if valid[0].output.len() >= 4 {
            long += 1;
            in_order += usize::from(
                valid
                    .iter()
                    .any(|order| json!(order.output) == question["lines"]),
            );
        }
    }
    assert!(
        in_order * 8 < long,
        "{in_order} of {long} pools are in a valid order"
    );
}

#[test]
fn typing_is_forgiven_and_a_slip_is_named() {
    let server = Server::start();
    let token = server.account("ніна");
    let [timeout, immediate] = timeout_and_immediate("top-level-pair", Lang::Uk);
    let answer = |first: String| {
        attempt(
            &server,
            &token,
            "top-level-pair",
            Lang::Uk,
            json!({ "lines": ["", first, format!("{immediate}\r")] }),
        )
    };
    assert_eq!(answer(format!("  {timeout} "))["correct"], true);
    assert_eq!(
        answer(timeout.to_uppercase())["feedback"]["rule"],
        "differs-by-case"
    );
    assert_eq!(
        answer(timeout.replace('а', "a"))["feedback"]["rule"],
        "differs-by-look-alike"
    );
}

#[test]
fn a_repeated_wrong_answer_runs_no_javascript_and_nor_does_a_right_one() {
    let mut server = Server::start();
    let token = server.account("iryna");
    let jobs_for = |server: &Server, lang, lines: [&String; 2]| {
        let jobs = || server.engine_jobs();
        let before = jobs();
        attempt(
            server,
            &token,
            "pair-inside-read",
            lang,
            json!({ "lines": lines }),
        );
        jobs() - before
    };
    let [timeout, immediate] = &timeout_and_immediate("pair-inside-read", Lang::Uk);
    let in_russian = timeout_and_immediate("pair-inside-read", Lang::Ru);
    server
        .get("/api/v1/exercises/pair-inside-read", "")
        .expect(200);
    assert_eq!(jobs_for(&server, Lang::Uk, [immediate, timeout]), 0);
    assert_eq!(jobs_for(&server, Lang::Uk, [timeout, immediate]), 1);
    assert_eq!(jobs_for(&server, Lang::Ru, in_russian.each_ref()), 0);
    server.crash_and_restart();
    assert_eq!(jobs_for(&server, Lang::Uk, [immediate, timeout]), 0);
}

#[test]
fn logins_ignore_case_and_bad_ones_are_told_why() {
    let server = Server::start();
    server.account("Мар’яна Ёлкина");
    let enter = |path, login, password| {
        server.post(path, "", json!({ "login": login, "password": password }))
    };
    assert_eq!(
        enter("/tokens", " мар'яна  ЕЛКИНА", "correct horse").status,
        200
    );
    for (path, login, password, status, code) in [
        (
            "/accounts",
            "МАРʼЯНА ЁЛКИНА",
            "another one",
            409,
            "login-taken",
        ),
        ("/accounts", "x", "correct horse", 422, "login-length"),
        (
            "/accounts",
            "<b>x</b>",
            "correct horse",
            422,
            "login-characters",
        ),
        ("/accounts", "petro", "short", 422, "password-short"),
        (
            "/tokens",
            "Мар’яна Ёлкина",
            "wrong horse",
            401,
            "wrong-credentials",
        ),
        (
            "/tokens",
            "nobody",
            "correct horse",
            401,
            "wrong-credentials",
        ),
    ] {
        let reply = enter(path, login, password);
        assert_eq!(
            (reply.status, &reply.json()["error"]),
            (status, &json!(code))
        );
    }
    let files = std::fs::read_dir(server.data.path())
        .unwrap()
        .flat_map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let stored = String::from_utf8_lossy(&files.collect::<Vec<u8>>()).into_owned();
    assert!(stored.contains("$argon2id$") && !stored.contains("correct horse"));
}

#[test]
fn bad_requests_get_json_that_names_the_cause() {
    let server = Server::start();
    let token = server.account("olha");
    let path = "/exercises/top-level-pair/attempts";
    for (reply, status, code) in [
        (
            server.post(path, "", json!({ "lines": [] })),
            401,
            "bad-token",
        ),
        (
            server.post(path, &token, json!({ "lines": "a" })),
            400,
            "bad-request",
        ),
        (server.post(path, &token, json!({})), 422, "empty-answer"),
        (
            server.post(path, &token, json!({ "lines": vec!["a"; 1001] })),
            422,
            "answer-too-long",
        ),
        (
            server.post("/exercises/none/attempts", &token, json!({ "lines": [] })),
            404,
            "not-found",
        ),
        (
            server.post("/lessons", &token, json!({})),
            405,
            "wrong-method",
        ),
        (
            server.get("/api/v1/lessons?lang=ua", ""),
            400,
            "unknown-language",
        ),
        (
            server.get("/api/v1/attempts?before=x", &token),
            400,
            "bad-request",
        ),
    ] {
        assert_eq!(
            (reply.status, &reply.json()["error"]),
            (status, &json!(code))
        );
    }
    assert_eq!(server.get("/api/v1/attempts", &token).json(), json!([]));
    assert!(
        server.get("/api/v1/none?lang=ru", "").json()["message"]
            .as_str()
            .unwrap()
            .contains("ничего нет")
    );
}

#[test]
fn acknowledged_attempts_survive_a_kill_and_are_paged_to_their_owner() {
    let mut server = Server::start();
    let token = server.account("first");
    let other = server.account("second");
    let lines = json!({ "lines": timeout_and_immediate("top-level-pair", Lang::Ru) });
    let sent: Vec<Value> = (0..130)
        .map(|_| attempt(&server, &token, "top-level-pair", Lang::Ru, lines.clone())["id"].clone())
        .collect();
    server.crash_and_restart();

    let mut listed = Vec::new();
    let mut next = Some("/api/v1/attempts".to_owned());
    while let Some(path) = next {
        let page = server.get(&path, &token);
        listed.extend(
            page.json()
                .as_array()
                .unwrap()
                .iter()
                .map(|attempt| attempt["id"].clone()),
        );
        next = page
            .header("Link")
            .strip_prefix('<')
            .and_then(|link| Some(link.split_once('>')?.0.to_owned()));
    }
    listed.reverse();
    assert_eq!(listed, sent);
    assert_eq!(server.get("/api/v1/attempts", &other).json(), json!([]));

    let request = || {
        server
            .agent
            .post(format!(
                "{}/api/v1/exercises/top-level-pair/attempts",
                server.url
            ))
            .header("Authorization", format!("Bearer {other}"))
    };
    let ids = [(); 2].map(|()| {
        Reply::new(request().header("Idempotency-Key", "one").send_json(&lines)).json()["id"]
            .clone()
    });
    assert!(ids[0].is_number() && ids[0] == ids[1]);
}
