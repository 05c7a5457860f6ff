//! The pages as a browser without JavaScript sees them.

use loopquiz::{course::Kind, i18n::Lang};

use crate::{
    bundled, orders, program,
    server::{Browser, Reply, Server},
    timeout_and_immediate,
};

const RIGHT: &str = "class=\"verdict right\"";
const WRONG: &str = "class=\"verdict wrong\"";

fn answer(browser: &mut Browser, exercise: &str, lines: &[&String]) -> Reply {
    browser.submit(
        &format!("/exercises/{exercise}"),
        &lines
            .iter()
            .map(|line| ("line", line.as_str()))
            .collect::<Vec<_>>(),
    )
}

fn attempts(browser: &mut Browser) -> usize {
    browser
        .open("/progress")
        .text
        .matches("href=\"/attempts/")
        .count()
}

#[test]
fn the_three_founding_programs_are_graded() {
    let server = Server::start();
    let mut guest = server.browser("ru");
    let [timeout, immediate] = &timeout_and_immediate("top-level-pair", Lang::Ru);
    for lines in [[timeout, immediate], [immediate, timeout]] {
        let page = answer(&mut guest, "top-level-pair", &lines).text;
        assert!(
            page.contains(RIGHT)
                && page.contains("один из 2")
                && page.matches("class=\"to-steps\"").count() == 2
        );
    }
    let [timeout, immediate] = &timeout_and_immediate("pair-inside-read", Lang::Ru);
    assert!(
        answer(&mut guest, "pair-inside-read", &[immediate, timeout])
            .text
            .contains("только один")
    );
    let page = answer(&mut guest, "pair-inside-read", &[timeout, immediate])
        .showing(WRONG)
        .showing("/lessons/timeout-vs-immediate#inside-io")
        .without("class=\"orders\"");
    assert_eq!(page.texts("li.wrong samp"), [timeout.as_str()]);

    let output = &orders(&program("two-second-block", Lang::Ru))[0].output;
    assert!(
        answer(
            &mut guest,
            "two-second-block",
            &output.iter().collect::<Vec<_>>()
        )
        .text
        .contains(RIGHT)
    );
}

#[test]
fn every_page_of_the_course_renders_in_both_languages() {
    let server = Server::start();
    let course = bundled();
    for lang in Lang::ALL {
        let mut guest = server.browser(lang.code());
        let mut paths = ["/", "/progress", "/playground", "/sign-up", "/sign-in"]
            .map(str::to_owned)
            .to_vec();
        for lesson in &course.lessons {
            paths.push(format!("/lessons/{}", lesson.id));
            paths.extend(
                lesson
                    .examples
                    .keys()
                    .map(|name| format!("/lessons/{}/examples/{name}/steps", lesson.id)),
            );
        }
        for exercise in &course.exercises {
            let path = format!("/exercises/{}", exercise.id);
            let lines = server.get(&format!("/api/v1{path}"), "").json()["lines"]
                .as_array()
                .unwrap()
                .len();
            let fields = match &exercise.kind {
                Kind::Order { .. } | Kind::Type {} => vec![("line", "?"), ("ending", "1")],
                Kind::Race { .. } => vec![("choice", "race")],
                Kind::Select {} => vec![("choice", "0")],
                Kind::Queues {} => vec![("choice", "poll"); lines],
                Kind::Timing { .. } => vec![("time", "1")],
                Kind::Fix { slots, .. } => vec![("choice", "0"); slots.len()],
            };
            let result = guest.submit(&path, &fields);
            let attempt = format!(
                "/attempts/{}",
                result
                    .value_after("href=\"/attempts/")
                    .split('/')
                    .next()
                    .unwrap()
            );
            paths.extend([
                path,
                format!("{attempt}?hint=2"),
                format!("{attempt}?hint=3"),
                format!("{attempt}/steps"),
            ]);
        }
        for path in paths {
            let page = guest.open(&path);
            assert_eq!(page.status, 200, "{path}");
            assert!(
                page.text
                    .contains(&format!("<html lang=\"{}\">", lang.code()))
                    && page.texts("main [role=alert]").is_empty(),
                "{path}"
            );
        }
    }
}

#[test]
fn an_order_is_built_with_buttons_and_kept_across_a_language_switch() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    let [a, b] = &timeout_and_immediate("top-level-pair", Lang::Uk);
    let [a_ru, _] = timeout_and_immediate("top-level-pair", Lang::Ru);
    let mut press = |lines: &[&str], button: (&str, &str)| {
        let mut fields: Vec<_> = lines.iter().map(|line| ("line", *line)).collect();
        fields.push(button);
        let page = guest.submit("/exercises/top-level-pair", &fields);
        page.form("#answer").values("line").join("|")
    };
    assert_eq!(
        press(&[a], ("action", &format!("add:{b}"))),
        format!("{a}|{b}")
    );
    assert_eq!(press(&[a, b], ("action", "up:1")), format!("{b}|{a}"));
    assert_eq!(press(&[a, b], ("action", "remove:0")), *b);
    assert_eq!(press(&[a, b], ("action", "undo")), *a);
    assert_eq!(press(&[a], ("leave", "to-ru")), a_ru);
    assert!(guest.open("/").text.contains("<html lang=\"ru\">"));
    assert_eq!(attempts(&mut guest), 0);
}

#[test]
fn the_first_language_is_the_browsers_or_is_asked_for() {
    let server = Server::start();
    for (offered, expected) in [
        ("uk-UA,ru;q=0.8", "uk"),
        ("en-US,uk;q=0.5,ru;q=0.9", "ru"),
        ("en,de", "en"),
        ("ru;q=0", "en"),
    ] {
        assert_eq!(
            server
                .browser(offered)
                .open("/lessons/phases")
                .value_after("<html lang=\""),
            expected,
            "{offered}"
        );
    }
    let mut stranger = server.browser("en");
    assert!(
        stranger
            .open("/lessons/phases")
            .text
            .contains("href=\"/lessons/phases?lang=uk\"")
    );
    stranger.open("/lessons/phases?lang=uk");
    assert_eq!(stranger.open("/").value_after("<html lang=\""), "uk");
}

#[test]
fn feedback_follows_the_readers_language() {
    let server = Server::start();
    let mut guest = server.browser("ru");
    answer(
        &mut guest,
        "pair-inside-read",
        &timeout_and_immediate("pair-inside-read", Lang::Ru).each_ref(),
    );
    let [timeout, _] = timeout_and_immediate("pair-inside-read", Lang::Uk);
    assert!(
        guest
            .open("/attempts/1?lang=uk")
            .text
            .contains(&format!("<code>{timeout}</code> не може"))
    );
    assert_eq!(server.browser("ru").open("/attempts/1").status, 404);
}

#[test]
fn a_guest_keeps_their_answers_on_signing_up_and_on_signing_in() {
    let server = Server::start();
    let lines = timeout_and_immediate("top-level-pair", Lang::Uk);
    for (path, total) in [("/sign-up", 1), ("/sign-in", 2)] {
        let mut guest = server.browser("uk");
        answer(&mut guest, "top-level-pair", &lines.each_ref());
        let as_guest = guest.cookies.clone();
        guest.submit(path, &[("login", "Оля"), ("password", "correct horse")]);
        assert_eq!(attempts(&mut guest), total);
        let signed_in = guest.cookies.clone();
        guest.submit("/sign-out", &[]);
        for ended in [as_guest, signed_in] {
            guest.cookies = ended;
            assert_eq!(attempts(&mut guest), 0);
        }
    }
}

#[test]
fn a_refused_form_keeps_what_was_typed_and_stores_nothing() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    let [line, _] = timeout_and_immediate("top-level-pair", Lang::Uk);
    let forged = guest.post(
        "/exercises/top-level-pair",
        &[("csrf", "wrong"), ("line", &line)],
    );
    assert!(
        forged.status == 403
            && forged
                .text
                .contains(&format!("name=\"line\" value=\"{line}\""))
    );
    assert_eq!(guest.submit("/exercises/top-level-pair", &[]).status, 422);
    assert_eq!(
        guest
            .submit(
                "/exercises/top-level-pair",
                &[("line", &line), ("revision", "0")]
            )
            .status,
        409
    );
    assert_eq!(attempts(&mut guest), 0);

    let short = guest.submit("/sign-up", &[("login", "Оля"), ("password", "short")]);
    assert!(
        short.status == 422
            && short.text.contains("value=\"Оля\"")
            && short.texts("main [role=alert]").len() == 1
    );
    assert_eq!(
        guest
            .post(
                "/sign-up",
                &[("login", "Оля"), ("password", "correct horse")]
            )
            .status,
        403
    );
    for (path, status) in [
        ("/nowhere", 404),
        ("/attempts/x", 404),
        ("/progress?before=x", 400),
        ("/sign-out", 405),
    ] {
        let page = guest.open(path);
        assert!(
            page.status == status && page.text.contains("<html lang=\"uk\">"),
            "{path}: {}",
            page.status
        );
    }
}

#[test]
fn a_form_sent_twice_counts_once() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    for line in ["a", "a", "b"] {
        guest.submit(
            "/exercises/top-level-pair",
            &[("once", "1"), ("line", line)],
        );
    }
    assert_eq!(attempts(&mut guest), 2);
}

#[test]
fn what_a_visitor_writes_stays_text_and_stays_on_this_site() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    let markup = "`<img src=x>`";
    let result = answer(&mut guest, "top-level-pair", &[&markup.to_owned()]);
    assert!(
        result
            .header("Content-Security-Policy")
            .starts_with("default-src 'none'")
    );
    let shown = guest.submit(
        "/playground",
        &[("source", &format!("console.log('{markup}')"))],
    );
    let steps = guest.open(shown.value_after("class=\"to-steps\" href=\""));
    for page in [result, shown, steps, guest.open("/attempts/1/steps")] {
        assert!(page.text.contains("&lt;img src=x&gt;") && !page.text.contains("<img src=x"));
    }
    assert_eq!(
        guest
            .open("/sign-in?next=//elsewhere.example")
            .value_after("name=\"next\" value=\""),
        "/"
    );
}
