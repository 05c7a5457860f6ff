//! Roles, settings, passwords, sessions, and life behind a proxy.

use loopquiz::clock::{self, Time};
use serde_json::json;

use crate::{
    run_in,
    school::{CLASS, School, shared_path},
    server::{Browser, PASSWORD, Reply, Server},
};

fn sign_in(browser: &mut Browser, login: &str, password: &str) -> Reply {
    browser.submit("/sign-in", &[("login", login), ("password", password)])
}

#[test]
fn the_set_up_link_works_once_and_the_command_line_recovers_an_admin() {
    let mut server = Server::start();
    let link = |text: &str| format!("/pass/{}", text.split_once("/pass/").unwrap().1.trim());
    let outdated = link(&server.banner);
    server.crash_and_restart();
    server.browser("uk").open(&outdated).expect(422);
    let used = link(&server.banner);
    let mut admin = server.admin();
    server
        .browser("uk")
        .submit(&used, &[("login", "second"), ("password", PASSWORD)])
        .expect(422);
    let question = admin.edit("/admin/users/1", &[("role", "learner")]);
    admin.confirm(&question).expect(409);
    admin
        .submit("/account/delete", &[("password", PASSWORD)])
        .expect(409);
    server.crash_and_restart();
    assert!(!server.banner.contains("/pass/"));

    let recover = |login| run_in(server.data.path(), &["recover", login, "--data", "."]);
    assert_eq!(
        recover("root"),
        (
            1,
            "loopquiz: no account has the login `root`; the admins are: admin\n".to_owned()
        )
    );
    let mut locked_out = server.browser("uk");
    locked_out
        .submit(
            &link(&recover("ADMIN").1),
            &[("password", "another long phrase")],
        )
        .expect(200);
    locked_out.open("/admin").showing("sign_up_closed");
}

#[test]
fn an_admin_closes_sign_up_and_the_playground_and_picks_the_language() {
    let mut school = School::open();
    school
        .admin
        .edit(
            "/admin",
            &[
                ("sign_up_closed", "true"),
                ("playground_closed", "true"),
                ("language", "ru"),
            ],
        )
        .expect(200);
    let mut guest = school.server.browser("en");
    guest
        .open("/")
        .showing("<html lang=\"ru\">")
        .without("/playground");
    guest.open("/?lang=uk").showing("<html lang=\"uk\">");
    guest
        .submit("/sign-up", &[("login", "someone"), ("password", PASSWORD)])
        .expect(403);
    school
        .server
        .post(
            "/accounts",
            "",
            json!({ "login": "someone", "password": PASSWORD }),
        )
        .expect(403);
    school
        .learner("Учень", "learner")
        .submit("/playground", &[("source", "1")])
        .expect(403);
    school.owner.open("/playground").expect(200);

    school
        .admin
        .edit("/admin", &[("one_language", "true"), ("language", "")])
        .expect(422);
    school
        .admin
        .edit("/admin", &[("one_language", "true"), ("language", "ru")])
        .expect(200);
    school.server.crash_and_restart();
    school
        .server
        .browser("uk")
        .open("/?lang=uk")
        .showing("<html lang=\"ru\">")
        .without("Українська");
}

#[test]
fn common_passwords_are_refused_in_any_layout() {
    let server = Server::start();
    for password in [
        "12345678",
        "Password1",
        "qwertyuiop",
        "йцукенгшщз",
        "пароль123",
        "зфыыцщкв",
        "loopquiz1",
        "marianna-k",
        "aaaaaaaaaaaa",
    ] {
        let reply = server.post(
            "/accounts",
            "",
            json!({ "login": "marianna-k", "password": password }),
        );
        assert_eq!(reply.json()["error"], "password-common", "{password}");
    }
    server
        .post(
            "/accounts",
            "",
            json!({ "login": "marianna-k", "password": "зелений чайник пише" }),
        )
        .expect(200);
}

#[test]
fn guessing_locks_one_login_at_one_address_and_not_the_classroom() {
    let server = Server::start_on(
        tempfile::tempdir().unwrap(),
        &["--trusted-proxy", "127.0.0.1"],
    );
    let from = |addresses: &str| server.browser("uk").with("X-Forwarded-For", addresses);
    server.account("victim");
    server.account("classmate");
    for guess in 0..10 {
        // What a client puts at the head of the list is not believed.
        sign_in(
            &mut from(&format!("10.0.0.{guess}, 192.0.2.1")),
            "Victim",
            "a wrong guess",
        )
        .expect(401);
    }
    sign_in(&mut from("192.0.2.1"), "victim", PASSWORD)
        .expect(429)
        .showing("15 хвилин");
    for _ in 0..12 {
        sign_in(&mut from("192.0.2.1"), "classmate", PASSWORD).expect(200);
    }
    sign_in(&mut from("192.0.2.2"), "victim", PASSWORD).expect(200);

    let direct = Server::start();
    let statuses = (0..11).map(|guess| {
        sign_in(
            &mut direct
                .browser("uk")
                .with("X-Forwarded-For", &format!("10.0.0.{guess}")),
            "x y",
            "a wrong guess",
        )
        .status
    });
    assert_eq!(statuses.collect::<Vec<_>>()[9..], [401, 429]);
}

#[test]
fn sessions_and_tokens_can_be_revoked() {
    let mut school = School::open();
    let mut phone = school.learner("Учень", "learner");
    let server = &school.server;
    let token = |password| server.token("learner", password);
    let works = |token: &str| server.get("/api/v1/attempts", token).status == 200;

    let revoked = token(PASSWORD);
    server
        .browser("uk")
        .with("Authorization", &format!("Bearer {revoked}"))
        .request("DELETE", "/api/v1/tokens", "", Vec::new())
        .expect(204);
    let listed = token(PASSWORD);
    assert!(!works(&revoked) && works(&listed));
    let end_listed = phone.open("/account").values("[value^='end:']").remove(0);
    school
        .owner
        .submit("/account/sessions", &[("action", &end_listed)]);
    assert!(works(&listed));
    phone.submit("/account/sessions", &[("action", &end_listed)]);
    assert!(!works(&listed));
    let before_change = token(PASSWORD);
    phone
        .submit(
            "/account/password",
            &[
                ("password", "not my password"),
                ("new_password", "another long phrase"),
            ],
        )
        .expect(422);
    phone
        .submit(
            "/account/password",
            &[
                ("password", PASSWORD),
                ("new_password", "another long phrase"),
            ],
        )
        .showing("Пароль збережено");
    assert!(!works(&before_change));

    school.admin.edit(
        "/admin/users/3",
        &[("role", "learner"), ("disabled", "true")],
    );
    assert!(phone.open("/account").path.starts_with("/sign-in"));
    sign_in(&mut phone, "learner", "another long phrase").expect(403);
}

#[test]
fn use_renews_a_token_but_not_past_180_days_from_its_start() {
    let server = Server::start();
    let used = server.account("learner");
    let unused = server.token("learner", PASSWORD);
    let works = |token: &str| server.get("/api/v1/attempts", token).status == 200;
    let latest_expiry = || {
        server.sql("SELECT max(expires_at) FROM sessions")[0]
            .parse()
            .unwrap()
    };
    for _ in 0..7 {
        server.wait(clock::days(25));
        assert!(works(&used));
        // The renewal is written in the background.
        crate::eventually(|| Time::from_seconds(latest_expiry()) > server.now() + clock::days(4));
    }
    assert!(!works(&unused));
    server.wait(clock::days(5));
    assert!(!works(&used));
}

#[test]
fn the_public_url_sets_links_and_cookies_and_a_mismatch_is_explained() {
    let server = Server::start_on(
        tempfile::tempdir().unwrap(),
        &["--public-url", "https://quiz.example.org"],
    );
    assert!(server.banner.contains("https://quiz.example.org/pass/"));
    let proxied = |browser: Browser, scheme| {
        browser
            .with("X-Forwarded-Host", "quiz.example.org")
            .with("X-Forwarded-Proto", scheme)
    };
    let first = proxied(server.browser("uk"), "https")
        .open("/")
        .without("--public-url");
    let cookie = first.header("Set-Cookie");
    assert!(
        cookie.starts_with("__Host-")
            && cookie.contains("; Secure")
            && cookie.contains("HttpOnly")
            && !first.header("Strict-Transport-Security").is_empty()
    );
    proxied(server.admin(), "https")
        .submit("/teach/classes", &[("name", "А"), ("time_zone", "UTC")])
        .showing("value=\"https://quiz.example.org/join/");
    for mut astray in [server.browser("uk"), proxied(server.browser("uk"), "http")] {
        astray
            .open("/")
            .showing("--public-url")
            .showing("href=\"https://quiz.example.org/\"");
    }
    let unset = Server::start();
    proxied(unset.browser("ru"), "https")
        .open("/")
        .showing("--public-url не задан");
    assert_eq!(
        run_in(
            server.data.path(),
            &["--public-url", "https://example.org/quiz"]
        )
        .0,
        2
    );
}

#[test]
fn the_log_is_structured_and_holds_no_secret() {
    let server = Server::start_on(tempfile::tempdir().unwrap(), &["--log-format", "json"]);
    let mut admin = server.admin();
    admin.submit("/teach/classes", &[("name", "А"), ("time_zone", "UTC")]);
    let join = shared_path(&admin.open(CLASS));
    let reset =
        shared_path(&admin.submit("/admin/users", &[("login", "new"), ("role", "learner")]));
    for path in [
        &join,
        &reset,
        &format!("/join?code={}", &join[6..]),
        "/admin",
    ] {
        server.browser("uk").open(path);
    }
    // People type their password into the login field.
    sign_in(
        &mut server.browser("uk"),
        "my secret phrase",
        "another secret",
    );
    let token = server.account("caller");
    server.get("/api/v1/attempts", &token);
    let log = server.log();
    let messages: Vec<String> = log
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["message"].to_string())
        .collect();
    assert!(
        ["\"served\"", "\"denied\"", "\"sign-in refused\""]
            .iter()
            .all(|message| messages.iter().any(|logged| logged == message))
            && log.contains("/pass/{code}")
    );
    for secret in [
        &join[6..],
        &reset[6..],
        server.banner.split_once("/pass/").unwrap().1,
        PASSWORD,
        "secret",
        &token,
        &admin.cookies["loopquiz_session"],
    ] {
        assert!(!log.contains(secret), "{secret}");
    }
}
