//! Safe by default: new exercises are private, known browsers are not locked out, and an instructor
//! sees no other class's assignments.

use loopquiz::clock;

use crate::{
    school::{
        CHAIN, CLASS, RACE, RIGHT, School, Set, WRONG, answer, draft, last_part, publish,
        send_draft, shared_path,
    },
    server::{Browser, PASSWORD, Reply, Server},
};

const PUT_IN_COURSE: &str = "[action$='/put-in-course']";
const BROWSER_COOKIE: &str = "loopquiz_browser";

/// Presses "publish" on a draft's page and touches nothing else. Returns the exercise's id.
fn publish_as_it_is(author: &mut Browser, draft: &str) -> String {
    let form = author.open(draft).form("[value=publish]");
    last_part(&author.send(&form).expect(200))
}

fn publish_private(author: &mut Browser, source: &str) -> String {
    let draft = draft(author, source);
    publish_as_it_is(author, &draft)
}

fn begin_edit(author: &mut Browser, id: &str) -> String {
    let edit = format!("/teach/exercises/{id}/edit");
    author.submit(&edit, &[]).expect(200).path
}

fn press_put_in_course(author: &mut Browser, id: &str) -> Reply {
    let page = author.open(&format!("/teach/exercises/{id}"));
    author.send(&page.form(PUT_IN_COURSE))
}

/// Whether a signed-out visitor finds, opens and answers an exercise. It must be all or none.
#[track_caller]
fn is_public(server: &Server, id: &str) -> bool {
    let mut visitor = server.browser("uk");
    let page = format!("/exercises/{id}");
    let ways = [
        server.get("/api/v1/exercises", "").text.contains(id),
        server.get(&format!("/api/v1{page}"), "").status == 200,
        visitor.open(&page).status == 200,
        answer(&mut visitor, &page, "ab", &[]).status == 200,
    ];
    assert_eq!(ways, [ways[0]; 4]);
    ways[0]
}

#[test]
fn a_pasted_dropped_or_copied_exercise_is_private() {
    let School {
        server, mut owner, ..
    } = School::open();
    let pasted = draft(&mut owner, RACE);
    let file = [("files", "race.js", RACE.as_bytes())];
    let dropped = owner.upload("/teach/exercises", &file).path;
    let copied = owner.submit("/teach/exercises/top-level-pair/copy", &[]);
    for draft in [pasted, dropped, copied.path] {
        let id = publish_as_it_is(&mut owner, &draft);
        assert!(!is_public(&server, &id), "{draft}");
    }
}

#[test]
fn a_private_copy_says_that_its_original_gives_it_away() {
    let mut school = School::open();
    let owner = &mut school.owner;
    let draft = owner.submit("/teach/exercises/top-level-pair/copy", &[]);
    let copy = publish_as_it_is(owner, &draft.path);
    let own = publish_private(owner, CHAIN);
    let mut links_of = |id| {
        let page = owner.open(&format!("/teach/exercises/{id}"));
        page.texts("#private a[href$='/top-level-pair']").len()
    };
    assert_eq!([links_of(copy), links_of(own)], [1, 0]);
}

#[test]
fn one_button_puts_an_exercise_in_the_course_and_leaves_nothing_to_regrade() {
    let mut school = School::open();
    let id = publish_private(&mut school.owner, CHAIN);
    let mut learner = school.learner("Учень", "learner");
    let homework = school.assign(&[("exercise", &id)]);
    answer(&mut learner, &homework.questions[0], "abcde", &[]).showing(RIGHT);

    let page = format!("/teach/exercises/{id}");
    let mut colleague = school.instructor("colleague");
    colleague.open(&page).expect(200).without("/put-in-course");
    colleague
        .submit(&format!("{page}/put-in-course"), &[])
        .expect(403);
    assert!(!is_public(&school.server, &id));

    press_put_in_course(&mut school.owner, &id)
        .showing("Вправа у відкритому курсі")
        .without("/put-in-course")
        .without("/regrade");
    assert!(is_public(&school.server, &id));
    school.crash_and_restart();
    assert!(is_public(&school.server, &id));
}

#[test]
fn editing_keeps_an_exercise_what_it_is() {
    let School {
        server, mut owner, ..
    } = School::open();
    let id = publish_private(&mut owner, RACE);
    let edit = begin_edit(&mut owner, &id);
    publish_as_it_is(&mut owner, &edit);
    assert!(!is_public(&server, &id));

    let begun_while_private = begin_edit(&mut owner, &id);
    press_put_in_course(&mut owner, &id).expect(200);
    publish_as_it_is(&mut owner, &begun_while_private);
    assert!(is_public(&server, &id));

    let edit = begin_edit(&mut owner, &id);
    publish_as_it_is(&mut owner, &edit);
    assert!(is_public(&server, &id));

    let edit = begin_edit(&mut owner, &id);
    let mut unticked = owner.open(&edit).form("[value=publish]");
    unticked.fields.retain(|(name, _)| name != "public");
    owner.send(&unticked).expect(200);
    assert!(!is_public(&server, &id));
}

#[test]
fn opening_an_exercise_of_an_unfinished_exam_asks_first() {
    let mut school = School::open();
    let [by_button, by_editor, afterwards] =
        [(); 3].map(|()| publish_private(&mut school.owner, RACE));
    let exam = school.assign(&[
        ("exercise", &by_button),
        ("exercise", &by_editor),
        ("exercise", &afterwards),
        ("minutes", "30"),
    ]);

    let after_button = press_put_in_course(&mut school.owner, &by_button);
    let edit = begin_edit(&mut school.owner, &by_editor);
    let ticked = [("source", RACE), ("public", "true"), ("action", "publish")];
    let after_editor = send_draft(&mut school.owner, &edit, &ticked);
    for (id, question) in [(by_button, after_button), (by_editor, after_editor)] {
        assert!(!is_public(&school.server, &id));
        school.owner.confirm(&question).expect(200);
        assert!(is_public(&school.server, &id));
    }

    school.end(&exam);
    press_put_in_course(&mut school.owner, &afterwards);
    assert!(is_public(&school.server, &afterwards));
}

fn sign_in(browser: &mut Browser, login: &str, password: &str) -> u16 {
    let credentials = [("login", login), ("password", password)];
    browser.submit("/sign-in", &credentials).status
}

fn sign_out(browser: &mut Browser) {
    browser.submit("/sign-out", &[]).expect(200);
}

/// Signs in and out again.
fn visit(browser: &mut Browser, login: &str) {
    assert_eq!(sign_in(browser, login, PASSWORD), 200);
    sign_out(browser);
}

/// Uses up the guesses that this browser has at a login.
fn guess_ten_times(server: &Server, browser: &mut Browser, login: &str) {
    // To the start of a window, so that it cannot end during the test.
    let window = clock::minutes(15);
    let now = server.now();
    if now - now.rounded_down(window) > clock::minutes(5) {
        server.wait(now.rounded_down(window) + window - now);
    }
    for _ in 0..10 {
        assert_eq!(sign_in(browser, login, "a wrong guess"), 401);
    }
    assert_eq!(sign_in(browser, login, PASSWORD), 429);
}

#[test]
fn wrong_guesses_lock_nobody_out_of_a_shared_computer_that_they_have_used() {
    let mut server = Server::start();
    let mut shared = server.browser("uk");
    for login in ["olena", "marko"] {
        server.account(login);
        visit(&mut shared, login);
    }
    server.account("newcomer");
    server.crash_and_restart();
    shared.url = server.url.clone();

    for login in ["olena", "marko", "newcomer"] {
        guess_ten_times(&server, &mut server.browser("uk"), login);
    }
    visit(&mut shared, "OLENA");
    visit(&mut shared, "marko");
    assert_eq!(sign_in(&mut shared, "newcomer", PASSWORD), 429);
}

#[test]
fn a_known_browser_has_ten_guesses_of_its_own_at_each_account() {
    let server = Server::start();
    server.account("olena");
    server.account("marko");
    let mut shared = server.browser("uk");
    let mut phone = server.browser("uk");
    visit(&mut shared, "olena");
    visit(&mut shared, "marko");
    visit(&mut phone, "olena");

    guess_ten_times(&server, &mut shared, "olena");
    visit(&mut shared, "marko");
    visit(&mut phone, "olena");
    visit(&mut server.browser("uk"), "olena");
    server.wait(clock::minutes(15));
    visit(&mut shared, "olena");
}

#[test]
fn every_way_in_makes_a_browser_known() {
    let mut school = School::open();
    let joined = school.learner("Учень", "joined");
    let mut signed_up = school.server.browser("uk");
    signed_up.submit("/sign-up", &[("login", "visitor"), ("password", PASSWORD)]);
    for (login, mut browser) in [
        ("admin", school.admin.clone()),
        ("owner", school.owner.clone()),
        ("joined", joined),
        ("visitor", signed_up),
    ] {
        // The session is lost, and not signed out of.
        browser.cookies.remove("loopquiz_session");
        guess_ten_times(&school.server, &mut school.server.browser("uk"), login);
        visit(&mut browser, login);
    }
}

#[test]
fn a_browser_that_was_signed_in_before_the_upgrade_is_known_once_it_signs_out() {
    let mut school = School::open();
    school.server.sql("DELETE FROM known_browsers");
    school.owner.cookies.remove(BROWSER_COOKIE);
    sign_out(&mut school.owner);
    guess_ten_times(&school.server, &mut school.server.browser("uk"), "owner");
    visit(&mut school.owner, "owner");
}

#[test]
fn a_double_click_on_sign_in_leaves_the_cookie_that_is_known() {
    let server = Server::start();
    server.account("olena");
    let mut first = server.browser("uk");
    let form = first.open("/sign-in").form("#credentials");
    let form = form.with("login", "olena").with("password", PASSWORD);
    let mut second = first.clone();
    first.send(&form).expect(200);
    second.send(&form).expect(200);
    assert_eq!(
        first.cookies[BROWSER_COOKIE],
        second.cookies[BROWSER_COOKIE]
    );
}

#[test]
fn the_cookie_names_nobody_and_the_database_does_not_give_it_away() {
    let server = Server::start();
    server.account("olena");
    server.account("marko");
    let mut shared = server.browser("uk");
    visit(&mut shared, "olena");
    let mut before = shared.cookies.clone();
    visit(&mut shared, "marko");
    let mut after = shared.cookies.clone();
    before.remove("loopquiz_session");
    after.remove("loopquiz_session");
    assert_eq!(before, after);

    let stored = server.sql("SELECT DISTINCT lower(hex(proof)) FROM known_browsers");
    assert_eq!(stored.len(), 2);
    guess_ten_times(&server, &mut server.browser("uk"), "olena");
    for value in stored {
        let mut other = server.browser("uk");
        other.cookies.insert(BROWSER_COOKIE.to_owned(), value);
        assert_eq!(sign_in(&mut other, "olena", PASSWORD), 429);
    }
}

#[test]
fn a_new_password_forgets_the_other_browsers() {
    const NEW_PASSWORD: &str = "another long phrase";
    let server = Server::start();
    server.account("olena");
    let mut other = server.browser("uk");
    let mut own = server.browser("uk");
    visit(&mut other, "olena");
    assert_eq!(sign_in(&mut own, "olena", PASSWORD), 200);
    guess_ten_times(&server, &mut server.browser("uk"), "olena");

    let passwords = [("password", PASSWORD), ("new_password", NEW_PASSWORD)];
    own.submit("/account/password", &passwords).expect(200);
    own.cookies.remove("loopquiz_session");
    assert_eq!(sign_in(&mut own, "olena", NEW_PASSWORD), 200);
    assert_eq!(sign_in(&mut other, "olena", NEW_PASSWORD), 429);
}

#[test]
fn an_account_knows_only_its_latest_fifty_browsers() {
    let server = Server::start();
    server.account("olena");
    let mut oldest = server.browser("uk");
    let mut newest = server.browser("uk");
    visit(&mut oldest, "olena");
    server.sql(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 49)
         INSERT INTO known_browsers (user_id, proof) SELECT 1, randomblob(32) FROM numbers",
    );
    visit(&mut newest, "olena");
    guess_ten_times(&server, &mut server.browser("uk"), "olena");
    visit(&mut newest, "olena");
    assert_eq!(sign_in(&mut oldest, "olena", PASSWORD), 429);
}

const OTHER_CLASS: &str = "/teach/classes/2";

/// A learner in two classes. They have failed the school's own class's assignment three times, and
/// the other class's instructor wrote its exercise.
struct TwoClasses {
    school: School,
    other: Browser,
    learner: Browser,
    exercise: String,
    assignment: Set,
    /// The address of their first try.
    attempt: String,
}

impl TwoClasses {
    fn open() -> Self {
        let mut school = School::open();
        let mut learner = school.learner("Учень", "learner");
        let mut other = school.instructor("other");
        let class = other.submit("/teach/classes", &[("name", "Інша"), ("time_zone", "UTC")]);
        learner
            .submit(&shared_path(&class), &[("name", "Учень")])
            .expect(200);
        let exercise = publish(&mut other, CHAIN, &[("title_uk", "Ланцюг")]);
        let assignment = school.assign(&[("exercise", &exercise)]);
        let fail = |()| answer(&mut learner, &assignment.questions[0], "abdce", &[]);
        let [first, ..] = [(); 3].map(fail);
        Self {
            attempt: first.showing(WRONG).path,
            school,
            other,
            learner,
            exercise,
            assignment,
        }
    }

    /// Ends the assignment, and answers its exercise rightly in the open course.
    fn solve_in_the_open(&mut self) -> String {
        self.school.end(&self.assignment);
        let page = format!("/exercises/{}", self.exercise);
        let attempt = answer(&mut self.learner, &page, "abcde", &[]);
        attempt.showing(RIGHT).path
    }
}

/// The statuses of an attempt's page and of its stepper.
fn statuses(reader: &mut Browser, attempt: &str) -> [u16; 2] {
    ["", "/steps"].map(|rest| reader.open(&format!("{attempt}{rest}")).status)
}

/// How many attempts the learner's page in the other class lists.
fn history_in_other_class(reader: &mut Browser) -> usize {
    let page = reader.open(&format!("{OTHER_CLASS}/members/2"));
    page.expect(200).texts(".history li").len()
}

#[test]
fn an_attempt_in_an_assignment_opens_only_to_that_class_s_instructors() {
    let mut classes = TwoClasses::open();
    let in_the_open = classes.solve_in_the_open();
    let TwoClasses {
        mut school,
        mut other,
        attempt,
        ..
    } = classes;
    assert_eq!(statuses(&mut school.owner, &attempt), [200, 200]);
    assert_eq!(statuses(&mut school.admin, &attempt), [200, 200]);
    assert_eq!(statuses(&mut other, &attempt), [404, 404]);
    assert_eq!(statuses(&mut other, &in_the_open), [200, 200]);
    assert_eq!(history_in_other_class(&mut other), 1);
    assert_eq!(history_in_other_class(&mut school.admin), 4);

    let settings = format!("{CLASS}/settings");
    let add = [("action", "add-instructor"), ("login", "other")];
    school.owner.submit(&settings, &add).expect(200);
    assert_eq!(statuses(&mut other, &attempt), [200, 200]);
    assert_eq!(history_in_other_class(&mut other), 4);
}

#[test]
fn deleting_a_class_does_not_open_its_work_to_others() {
    let TwoClasses {
        school,
        mut other,
        attempt,
        ..
    } = TwoClasses::open();
    school
        .server
        .sql("PRAGMA foreign_keys = ON; DELETE FROM classes WHERE id = 1");
    assert_eq!(statuses(&mut other, &attempt), [404, 404]);
    assert_eq!(history_in_other_class(&mut other), 0);
}

#[test]
fn progress_insight_and_statistics_leave_out_another_class_s_assignment() {
    let mut classes = TwoClasses::open();
    let exercise = format!("/teach/exercises/{}", classes.exercise);
    let insight = format!("{OTHER_CLASS}/insight");
    let statistics = ["2", "all"].map(|audience| format!("{exercise}?class={audience}"));
    let member = format!("{OTHER_CLASS}/members/2");
    let misconception = "Проміси випереджають";

    for page in [&insight, &member, &statistics[0], &statistics[1]] {
        classes.school.admin.open(page).showing(misconception);
        classes.other.open(page).expect(200).without(misconception);
    }
    let own_insight = classes.school.owner.open(&format!("{CLASS}/insight"));
    own_insight.showing("«Ланцюг»: 3 спроби");
    classes.other.open(&insight).without("Ланцюг");

    // To the other instructor it is a first try, or they could tell that there were earlier ones.
    classes.solve_in_the_open();
    classes.other.open(&insight).showing("heat-4\">100<");
    for page in &statistics {
        classes.other.open(page).showing("1 з 1 (100%)");
    }
    classes.school.owner.open(&exercise).showing("0 з 1 (0%)");
}

#[test]
fn a_dry_run_leaves_out_another_class_s_assignment() {
    let TwoClasses {
        mut school,
        mut other,
        exercise,
        ..
    } = TwoClasses::open();
    let edit = begin_edit(&mut other, &exercise);
    let as_module = [
        ("source", CHAIN),
        ("is_module", "true"),
        ("action", "publish"),
    ];
    send_draft(&mut other, &edit, &as_module)
        .expect(200)
        .without("/regrade");
    let dry_run = format!("/teach/exercises/{exercise}/regrade");
    school.owner.open(&dry_run).showing("→ 100%");
    other.open(&dry_run).expect(200).without("→ 100%");
}

#[track_caller]
fn wait_for_rows(server: &Server, query: &str, rows: &[&str]) {
    crate::eventually(|| server.sql(query) == rows);
}

#[test]
fn each_reader_s_checkpoint_holds_only_what_they_may_see() {
    let mut classes = TwoClasses::open();
    for _ in 0..20 {
        answer(&mut classes.learner, "/exercises/top-level-pair", "x", &[]).expect(200);
    }
    let insight = format!("{OTHER_CLASS}/insight");
    classes.learner.open("/progress");
    classes.school.owner.open(&format!("{CLASS}/insight"));
    let whole = "SELECT state ->> '$[1].attempts' FROM progress";
    let scoped = "SELECT state ->> '$[1].attempts' FROM scoped_progress ORDER BY members";
    wait_for_rows(&classes.school.server, whole, &["23"]);
    wait_for_rows(&classes.school.server, scoped, &["23"]);
    classes.other.open(&insight).without("Ланцюг");
    wait_for_rows(&classes.school.server, scoped, &["23", "20"]);

    classes.solve_in_the_open();
    let from_checkpoint = classes.other.open(&insight).stable_text();
    classes.school.server.sql("DELETE FROM scoped_progress");
    assert_eq!(classes.other.open(&insight).stable_text(), from_checkpoint);
    wait_for_rows(&classes.school.server, scoped, &["21"]);

    // It is read, and not only written.
    let server = &classes.school.server;
    server.sql(
        "UPDATE scoped_progress SET state = json_set(state, '$[1].exercises.top-level-pair.attempts', 77)",
    );
    classes.other.open(&insight).showing("77 спроб");
    // As a regrade does.
    server.sql("UPDATE attempts SET correct = 1, score = 1 WHERE exercise_id = 'top-level-pair'");
    classes
        .other
        .open(&insight)
        .showing("допомоги ніхто не потребує");
    wait_for_rows(server, scoped, &["21"]);
}

#[test]
fn a_learner_who_keeps_failing_a_personal_variant_is_stuck() {
    let mut school = School::open();
    let mut learner = school.learner("Учень", "learner");
    let set = school.assign(&[("variant", "timers")]);
    let insight = format!("{CLASS}/insight");
    learner.open(&set.questions[0]).expect(200);
    for _ in 0..3 {
        let page = school.owner.open(&insight).expect(200);
        page.without("Власний варіант");
        answer(&mut learner, &set.questions[0], "x", &[("ending", "0")]).showing(WRONG);
    }
    school
        .owner
        .open(&insight)
        .showing("допомога: 1")
        .showing("Власний варіант, тема «Таймери»: 3 спроби");
}

#[test]
fn a_private_exercise_names_its_public_twin_however_it_is_spaced() {
    let mut school = School::open();
    let public = publish(&mut school.owner, CHAIN, &[]);
    let private = publish_private(&mut school.owner, &CHAIN.replace("log(", "log( "));
    let page = school.owner.open(&format!("/teach/exercises/{private}"));
    page.showing(&format!("href=\"/teach/exercises/{public}\""));
}
