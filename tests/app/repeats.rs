//! Every form, taken from its page and sent twice, acts once and shows its success both times.

use std::collections::BTreeSet;

use actix_web::dev::ResourceDef;
use loopquiz::course::files::archive;

use crate::{
    school::{CHAIN, CLASS, RACE, last_part, shared_path},
    server::{Browser, Form, PASSWORD, Reply, Server},
};

/// Sends forms twice, and notes their routes.
struct DoubleClicker {
    server: Server,
    routes_sent: BTreeSet<String>,
}

fn form_routes() -> Vec<String> {
    let routes = loopquiz::web::route_list();
    let posted = routes
        .iter()
        .filter_map(|route| route.strip_prefix("POST "));
    posted
        .filter(|route| !route.starts_with("/api/"))
        .map(str::to_owned)
        .collect()
}

/// Where a reply leads. Each copy of a form that is only kept has an id of its own.
fn destination(reply: &Reply) -> &str {
    assert_eq!(reply.status, 303, "{}", reply.summary());
    reply.header("Location").split("form=").next().unwrap()
}

impl DoubleClicker {
    /// Sends a form twice at once, and again when it is over. Returns the page that it leads to.
    ///
    /// All copies must lead to one address, and the late ones must store nothing. That the first two
    /// made one thing between them, the callers check by counting.
    #[track_caller]
    fn send(&mut self, browser: &mut Browser, form: Form) -> Reply {
        let path = form.target.split(['?', '#']).next().unwrap();
        let is_its_route = |route: &String| ResourceDef::new(route).is_match(path);
        self.routes_sent
            .extend(form_routes().into_iter().find(is_its_route));

        let mut twin = browser.clone();
        let mut latecomer = browser.clone();
        let (first, second) = std::thread::scope(|scope| {
            let second = scope.spawn(|| twin.send_without_following(&form));
            (
                browser.send_without_following(&form),
                second.join().unwrap(),
            )
        });
        let stored = self.server.dump();
        let third = latecomer.send_without_following(&form);
        let with_new_cookies = browser.send_without_following(&form);
        assert_eq!(
            self.server.dump().changes_since(&stored),
            [""; 0],
            "{path} acted again"
        );
        for repeat in [&second, &third, &with_new_cookies] {
            assert_eq!(destination(repeat), destination(&first), "{path}");
        }
        for other in [&twin, &latecomer] {
            assert_eq!(
                other.cookies["loopquiz_session"],
                browser.cookies["loopquiz_session"]
            );
        }
        twin.follow(second).expect(200);
        browser.follow(first).expect(200)
    }

    /// Presses a button on a page.
    #[track_caller]
    fn press(&mut self, browser: &mut Browser, page: &str, button: &str) -> Reply {
        let form = browser.open(page).form(button);
        self.send(browser, form)
    }

    /// Presses a button that must ask before it changes anything, and says yes.
    #[track_caller]
    fn press_and_confirm(&mut self, browser: &mut Browser, page: &str, button: &str) -> Reply {
        let form = browser.open(page).form(button);
        let stored = self.server.dump();
        let question = self.send(browser, form);
        assert_eq!(
            self.server.dump().changes_since(&stored),
            [""; 0],
            "{button} did not wait"
        );
        let result = self.send(browser, question.form("[name=confirms]"));
        assert_ne!(
            self.server.dump().changes_since(&stored),
            [""; 0],
            "{button} did nothing"
        );
        result
    }

    /// Fills in a page's form and sends it.
    #[track_caller]
    fn fill(
        &mut self,
        browser: &mut Browser,
        page: &str,
        selector: &str,
        fields: &[(&str, &str)],
    ) -> Reply {
        let mut form = browser.open(page).form(selector);
        form.fields
            .retain(|(name, _)| fields.iter().all(|(given, _)| given != name));
        for (name, value) in fields {
            form = form.and(name, value);
        }
        self.send(browser, form)
    }

    fn count(&self, rows: &str) -> usize {
        self.server.sql(&format!("SELECT count(*) FROM {rows}"))[0]
            .parse()
            .unwrap()
    }
}

fn credentials(login: &str) -> [(&str, &str); 2] {
    [("login", login), ("password", PASSWORD)]
}

fn path_of(page: &Reply) -> String {
    page.path.split('?').next().unwrap().to_owned()
}

fn run_the_site(clicker: &mut DoubleClicker) -> Browser {
    let mut admin = clicker.server.browser("uk");
    let set_up = clicker.server.set_up_path();
    clicker.fill(&mut admin, &set_up, "#credentials", &credentials("admin"));
    clicker.fill(&mut admin, "/admin", "#settings", &[("language", "uk")]);

    let invited = clicker.fill(
        &mut admin,
        "/admin/users",
        "#invitation",
        &[("login", "colleague")],
    );
    let user = path_of(&invited);
    let link = shared_path(&clicker.press_and_confirm(&mut admin, &user, "[value=reset]"));
    let mut colleague = clicker.server.browser("uk");
    clicker.fill(
        &mut colleague,
        &link,
        "#credentials",
        &[("password", PASSWORD)],
    );
    clicker.press_and_confirm(&mut admin, &user, "[value=sign-out]");
    clicker.fill(&mut admin, &user, "#access", &[("role", "admin")]);
    admin
}

fn keep_an_account(clicker: &mut DoubleClicker) {
    let browser = &mut clicker.server.browser("uk");
    clicker
        .fill(browser, "/sign-up", "#credentials", &credentials("visitor"))
        .showing("visitor");
    clicker
        .press(browser, "/account", "[action='/sign-out']")
        .without("visitor");
    clicker
        .fill(browser, "/sign-in", "#credentials", &credentials("visitor"))
        .showing("visitor");
    for _ in 0..3 {
        clicker.server.token("visitor", PASSWORD);
    }
    clicker.press(browser, "/account", "[value^='end:']");
    clicker.press_and_confirm(browser, "/account", "[value=end-others]");
    let passwords = [
        ("password", PASSWORD),
        ("new_password", "another long phrase"),
    ];
    clicker.fill(browser, "/account", "#new_password", &passwords);
    clicker.fill(
        browser,
        "/account",
        "#confirmation",
        &[("password", "another long phrase")],
    );
    assert_eq!(clicker.count("users WHERE login = 'visitor'"), 0);
}

fn learn_alone(clicker: &mut DoubleClicker) {
    let guest = &mut clicker.server.browser("uk");
    let exercise = "/exercises/top-level-pair";
    let half_built = clicker.press(guest, exercise, ".pool button");
    clicker.send(guest, half_built.form("#check"));
    clicker.press(guest, "/progress", "[action='/continue']");
    clicker.press(guest, "/practice", "[action='/practice']");
    let quiz = clicker
        .press(guest, "/practice", "[action='/quizzes']")
        .path;
    let answer = [("line", "?"), ("choice", "0"), ("ending", "0")];
    clicker
        .fill(guest, &quiz, "#check", &answer)
        .showing("Запитання 2 з 10");
    let run = clicker
        .fill(guest, "/playground", "#run", &[("source", RACE)])
        .path;
    clicker.press(guest, &run, "[value=share]");
    assert_eq!(
        [clicker.count("attempts"), clicker.count("quizzes")],
        [2, 1]
    );
}

/// Returns the id of a new exercise.
fn write_a_course(clicker: &mut DoubleClicker, author: &mut Browser) -> String {
    let draft = clicker
        .fill(author, "/teach", "#programs", &[("source", CHAIN)])
        .path;
    let exercise = clicker.press(author, &draft, "[value=publish]");
    let page = path_of(&exercise);
    clicker.press(author, &page, "[action$='/put-in-course']");
    let copy = clicker.press(author, &page, "[action$='/copy']").path;
    clicker.press_and_confirm(author, &copy, "[value=discard]");

    let draft = clicker
        .press(author, "/teach/lessons", "[action='/teach/lessons']")
        .path;
    let lesson =
        last_part(&clicker.fill(author, &draft, "[value=publish]", &[("text_uk", "# Урок")]));
    clicker.press(
        author,
        "/teach/lessons",
        &format!("[action$='/{lesson}/up']"),
    );
    assert_eq!(
        clicker.server.get("/api/v1/lessons", "").json()[11]["id"],
        lesson
    );
    clicker.press(
        author,
        "/teach/lessons",
        &format!("[action$='/{lesson}/archive'] button"),
    );

    let files = [
        ("course.toml", "format = 1"),
        ("1-mine/uk.md", "# Мій урок"),
    ];
    let zip = archive::pack(&files.map(|(name, text)| (name.into(), text.into())).into()).unwrap();
    let import = author.open("/teach/files").form("[type=file]");
    clicker
        .send(author, import.with_file("file", "a.zip", &zip))
        .showing("Додано: 1");
    assert_eq!(clicker.count("drafts"), 0);
    last_part(&exercise)
}

fn give_a_lecture(clicker: &mut DoubleClicker, host: &mut Browser, exercise: &str) {
    let screen = clicker
        .press(
            host,
            &format!("/teach/exercises/{exercise}"),
            "[action$='/present']",
        )
        .path;
    let listener = &mut clicker.server.browser("uk");
    clicker.fill(
        listener,
        &screen.replace("/teach/rooms", "/r"),
        "#check",
        &[("line", "a")],
    );
    clicker
        .press(host, &screen, "[value=tally]")
        .showing("1 відповідь");
    assert_eq!(clicker.count("rooms"), 1);
}

/// Returns a learner in the new class.
fn gather_a_class(clicker: &mut DoubleClicker, owner: &mut Browser) -> Browser {
    clicker.fill(owner, "/teach", "#new-class", &[("name", "КН-21")]);
    let settings = format!("{CLASS}/settings");
    clicker.fill(owner, &settings, "#settings", &[("name", "КН-22")]);
    clicker.fill(
        owner,
        &settings,
        "[value=add-instructor]",
        &[("login", "colleague")],
    );
    let class = clicker.press_and_confirm(owner, CLASS, "[value=renew-code]");

    let mut learner = clicker.server.browser("uk");
    let fields = [
        ("name", "Ірина"),
        ("login", "iryna"),
        ("password", PASSWORD),
    ];
    clicker
        .fill(&mut learner, &shared_path(&class), "#join", &fields)
        .showing("iryna");
    let member = format!("{CLASS}/members/1");
    clicker.fill(owner, &member, "#rename", &[("name", "Ірина Б.")]);
    clicker.press(owner, &member, "[value=remove]");
    clicker.press(owner, &member, "[value=restore]");
    clicker
        .press(owner, &member, "[value=reset]")
        .showing("/pass/");

    let list = [("text", "Коваль Олег\nЯрош Олена")];
    let preview = clicker.fill(owner, &format!("{CLASS}/roster"), "#roster", &list);
    let enrolled = clicker.send(owner, preview.form("#enrol"));
    let reissued =
        clicker.press_and_confirm(owner, &format!("{CLASS}/members"), "[action$='/codes']");
    assert_eq!(
        [enrolled, reissued].map(|page| page.texts(".code-word").len()),
        [2, 2]
    );
    assert_eq!([clicker.count("classes"), clicker.count("members")], [1, 3]);
    learner
}

fn hold_an_exam(
    clicker: &mut DoubleClicker,
    owner: &mut Browser,
    learner: &mut Browser,
    exercise: &str,
) {
    let new = format!("{CLASS}/assignments/new");
    let plan = [
        ("title", "Тест"),
        ("most_tries", "3"),
        ("exercise", exercise),
    ];
    let edit = path_of(&clicker.fill(owner, &new, "#plan", &plan));
    let exam = [("exercise", "top-level-pair"), ("minutes", "30")];
    let asking = clicker.fill(owner, &edit, "[value=save-and-preview]", &exam);
    let preview = path_of(&clicker.send(owner, asking.form("[name=confirms]")));
    clicker.fill(owner, &preview, "#check", &[("line", "a")]);
    clicker.press(owner, &edit, "[value=publish]");
    let spare = path_of(&clicker.fill(owner, &new, "#plan", &plan));
    clicker.press_and_confirm(owner, &spare, "[value=delete]");

    let question = clicker
        .press(learner, "/assignments/1", "[action$='/start']")
        .path;
    let timing = format!("{CLASS}/assignments/1");
    for button in ["[value=pause]", "[value=resume]", "[value=add-minutes]"] {
        clicker.press(owner, &timing, button);
    }
    assert_eq!(clicker.count("assignments WHERE minutes = 40"), 1);
    let moved = clicker.press(learner, &question, ".pool button");
    assert_eq!(moved.form("#answer").values("line").len(), 1);
    let attempt = clicker.send(learner, moved.form("#check")).path;
    clicker.press_and_confirm(learner, &format!("{attempt}?hint=2"), "[action$='/reveal']");
    clicker.press_and_confirm(learner, "/assignments/1", "[action$='/hand-in']");
    let sitting = format!("{CLASS}/assignments/1/members/1");
    clicker.fill(owner, &sitting, "#adjustments", &[("extra_minutes", "5")]);
    let counts =
        ["assignments", "questions", "attempts WHERE member_id"].map(|rows| clicker.count(rows));
    assert_eq!(counts, [1, 2, 1]);

    let page = format!("/teach/exercises/{exercise}");
    let draft = clicker.press(owner, &page, "[action$='/edit']").path;
    clicker.fill(owner, &draft, "[value=publish]", &[("is_module", "true")]);
    clicker.press(owner, &format!("{page}/regrade"), "[name=revision]");
}

#[test]
fn every_form_sent_twice_acts_once_and_shows_its_success_both_times() {
    let clicker = &mut DoubleClicker {
        server: Server::start(),
        routes_sent: BTreeSet::new(),
    };
    let admin = &mut run_the_site(clicker);
    keep_an_account(clicker);
    learn_alone(clicker);
    let exercise = write_a_course(clicker, admin);
    give_a_lecture(clicker, admin, &exercise);
    let learner = &mut gather_a_class(clicker, admin);
    hold_an_exam(clicker, admin, learner, &exercise);
    let settings = format!("{CLASS}/settings");
    clicker.fill(
        admin,
        &settings,
        "[value=delete]",
        &[("confirmation", "КН-22")],
    );
    clicker.fill(
        admin,
        "/admin/users/2",
        "[value=delete]",
        &[("login", "colleague")],
    );

    let mut missing = form_routes();
    missing.retain(|route| !clicker.routes_sent.contains(route));
    assert_eq!(missing, [""; 0], "these forms were not sent");
}
