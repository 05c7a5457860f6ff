//! The playground, and the sandbox behind it.

use loopquiz::i18n::Lang;
use serde_json::json;

use crate::{runaways::RUNAWAYS, server::Server, timeout_and_immediate};

#[test]
fn a_shared_link_shows_every_order_to_anyone_after_a_restart() {
    let mut server = Server::start();
    let source = "setTimeout(console.log, 0, 't'); setImmediate(console.log, 'i')";
    let shared = server
        .browser("ru")
        .submit("/playground", &[("source", source), ("action", "share")]);
    let path = shared
        .value_after("id=\"link\" readonly value=\"")
        .strip_prefix(&server.url)
        .unwrap()
        .to_owned();
    server.crash_and_restart();
    let mut friend = server.browser("uk");
    assert_eq!(
        friend
            .open(&path)
            .text
            .matches("class=\"to-steps\"")
            .count(),
        2
    );
    assert!(
        friend
            .open(&format!("{path}/steps?order=1"))
            .text
            .contains("class=\"fork\"")
    );
}

#[test]
fn a_large_set_is_summarised_and_can_be_paged_through() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    let summary = guest.submit(
        "/playground",
        &[(
            "source",
            "for (const n of 'abcde') require('fs').stat('.', () => console.log(n))",
        )],
    );
    let path = summary
        .value_after("class=\"to-steps\" href=\"")
        .split("/steps")
        .next()
        .unwrap();
    let shown = |page: &str| page.matches("class=\"to-steps\"").count();
    assert!(shown(&summary.text) == 6 && summary.text.contains("?from=0"));
    assert_eq!(
        [0, 90, 96].map(|start| shown(&guest.open(&format!("{path}?from={start}")).text)),
        [30, 6, 0]
    );
}

#[test]
fn what_pasting_brings_is_repaired_in_one_tap() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    for (source, repair) in [
        (
            "Ось код:\n```js\nconsole.log('з’єднано');\n```\nЩо він виведе?",
            "fences",
        ),
        ("```js\nconsole.log('з’єднано');\n```", "fences"),
        ("console.log(‘з’єднано’); console.log(“”)", "quotes"),
        (
            "const quoted = \"a “b” c\"; setTimeout(() =&gt; console.log(«з’єднано»))",
            "quotes",
        ),
        ("Promise.resolve('з’єднано').then(alert)", "alert"),
    ] {
        let pasted = guest.submit("/playground", &[("source", source)]);
        assert_eq!(pasted.value_after("value=\"repair:"), repair);
        let repaired = guest.send(&pasted.form("[value^=repair]")).text;
        assert!(
            repaired.contains("<samp>з’єднано</samp>") && !repaired.contains("value=\"repair:"),
            "{source}"
        );
    }
}

#[test]
fn a_refused_or_oversized_program_stays_in_the_editor() {
    let server = Server::start();
    for (source, status) in [
        ("fetch(1); // mine".to_owned(), 422),
        (format!("// mine{}", " ".repeat(30_000)), 413),
    ] {
        let page = server
            .browser("ru")
            .submit("/playground", &[("source", &source)]);
        assert!(page.status == status && page.text.contains("// mine"));
    }
}

#[test]
fn one_address_is_held_to_a_rate() {
    let server = Server::start();
    let mut guest = server.browser("ru");
    let csrf = guest.csrf();
    let accepted = (0..1000).position(|_| {
        guest
            .post("/playground", &[("csrf", &csrf), ("source", "(")])
            .status
            == 429
    });
    assert!(accepted.is_some_and(|count| count >= 90));
}

#[test]
fn runaways_are_refused_while_learners_get_their_feedback() {
    let server = Server::start();
    let token = server.account("learner");
    let [timeout, _] = timeout_and_immediate("pair-inside-read", Lang::Uk);
    std::thread::scope(|scope| {
        let mut visitor = server.browser("uk");
        let flood = scope.spawn(move || {
            RUNAWAYS.map(|(source, _)| visitor.submit("/playground", &[("source", source)]).status)
        });
        for round in (0..2000).take_while(|_| !flood.is_finished()) {
            // A new answer each time, so that a worker has to explain it.
            let reply = server.post(
                "/exercises/pair-inside-read/attempts",
                &token,
                json!({ "lines": [timeout, round.to_string()] }),
            );
            assert_eq!(reply.json()["feedback"]["rule"], "check-after-poll");
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        assert_eq!(flood.join().unwrap(), [422; RUNAWAYS.len()]);
    });
}

#[cfg(target_os = "linux")]
mod linux {
    use std::{fs, process::Command, time::Duration};

    use super::Server;

    /// The server's own child processes.
    fn workers(server: &Server) -> Vec<String> {
        let parent = format!("\nPPid:\t{}\n", server.process.id());
        let ids = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        ids.filter(|id| {
            fs::read_to_string(format!("/proc/{id}/status"))
                .is_ok_and(|status| status.contains(&parent))
        })
        .collect()
    }

    #[test]
    fn every_thread_of_a_worker_is_confined() {
        let server = Server::start();
        assert!(
            server.banner.contains("memory limit") && server.banner.contains("seccomp"),
            "{}",
            server.banner
        );
        // The background worker may be just starting.
        let mut workers = workers(&server);
        workers.retain(|id| {
            fs::read_to_string(format!("/proc/{id}/cmdline"))
                .is_ok_and(|command| command.ends_with("worker\0"))
        });
        let [worker] = &workers[..] else {
            panic!("one worker starts with the server")
        };
        for thread in fs::read_dir(format!("/proc/{worker}/task")).unwrap() {
            assert!(
                fs::read_to_string(thread.unwrap().path().join("status"))
                    .unwrap()
                    .contains("\nSeccomp:\t2\n")
            );
        }
        assert_eq!(
            fs::read_dir(format!("/proc/{worker}/fd")).unwrap().count(),
            3
        );
    }

    #[test]
    fn a_worker_that_dies_fails_its_request_clearly_and_is_replaced() {
        let server = Server::start();
        let page = std::thread::scope(|scope| {
            let running = scope.spawn(|| {
                server
                    .browser("ru")
                    .submit("/playground", &[("source", "while (true); // mine")])
            });
            while server.engine_jobs() == 0 {
                std::thread::sleep(Duration::from_millis(10));
            }
            assert!(
                Command::new("sh")
                    .arg("-c")
                    .arg(format!("kill -9 {}", workers(&server).join(" ")))
                    .status()
                    .unwrap()
                    .success()
            );
            running.join().unwrap()
        });
        assert!(
            page.status == 503 && page.text.contains("аварийно") && page.text.contains("// mine")
        );
        assert_eq!(
            server
                .browser("ru")
                .submit("/playground", &[("source", "console.log(1)")])
                .status,
            200
        );
    }
}
