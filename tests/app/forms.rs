//! What every form guarantees, as a browser without JavaScript sees it.

use loopquiz::clock;

use crate::{
    school::{CHAIN, CLASS, RIGHT, School, answer, draft, publish, shared_path},
    server::{Browser, FORM, PASSWORD, Reply, Server},
};

const EXERCISE: &str = "/exercises/top-level-pair";

/// Signs in on the page that a browser has been sent to.
fn sign_in(browser: &mut Browser, page: &Reply, login: &str) -> Reply {
    let form = page.form("#credentials");
    browser.send(&form.with("login", login).with("password", PASSWORD))
}

fn lines_on(page: &Reply) -> String {
    page.form("#answer").values("line").concat()
}

#[test]
fn a_form_with_one_bad_field_stores_none_of_the_others() {
    let mut school = School::open();
    school.learner("Ірина", "iryna");
    let set = school.assign(&[("exercise", "top-level-pair")]);
    let owner = &mut school.owner;
    let sitting = owner
        .open(&set.for_owner("/members/1"))
        .form("#adjustments");
    let plan = owner.open(&set.for_owner("/edit")).form("#plan");
    let settings = owner.open(&format!("{CLASS}/settings")).form("#settings");
    let stored = school.server.dump();
    for form in [
        sitting.with("until", "2091-01-01T00:00").with("given", "7"),
        plan.clone().with("title", "Інша").with("points", "-1"),
        plan.with("title", "Інша")
            .and("exercise", "no-such-exercise"),
        settings
            .with("name", "Інша")
            .with("time_zone", "Mars/Olympus"),
    ] {
        let status = owner.send(&form).status;
        assert!(matches!(status, 404 | 422), "{}: {status}", form.target);
    }
    let join = shared_path(&owner.open(CLASS));
    let nameless = [("name", " "), ("login", "newcomer"), ("password", PASSWORD)];
    school
        .server
        .browser("uk")
        .submit(&join, &nameless)
        .expect(422);
    assert_eq!(school.server.dump().changes_since(&stored), [""; 0]);
}

#[test]
fn an_extension_from_an_old_tab_keeps_a_mark_given_in_another() {
    let mut school = School::open();
    school.learner("Ірина", "iryna");
    let set = school.assign(&[("exercise", "top-level-pair")]);
    let page = set.for_owner("/members/1");
    let [one, other] = [(); 2].map(|()| school.owner.open(&page).form("#adjustments"));
    school.owner.send(&one.with("given", "0,5")).expect(200);
    let saved = school
        .owner
        .send(&other.with("until", "2091-01-01T00:00"))
        .expect(200);
    assert_eq!(saved.values("#until"), ["2091-01-01T00:00"]);
    assert_eq!(school.marks(&set), ["Ірина;0,5;0,5"]);
}

#[test]
fn a_title_from_an_old_tab_brings_no_dropped_question_back() {
    let mut school = School::open();
    let set = school.assign(&[
        ("exercise", "top-level-pair"),
        ("exercise", "pair-inside-read"),
    ]);
    let page = set.for_owner("/edit");
    let owner = &mut school.owner;
    let [one, other] = [(); 2].map(|()| owner.open(&page).form("#plan"));
    let drop_and_add = one
        .and("dropped", set.question_id(1))
        .and("exercise", "fifteen-lines");
    owner.send(&drop_and_add).expect(200);
    owner.send(&other.with("title", "Нова назва")).expect(200);
    let stored = owner.open(&page).form("#plan");
    assert_eq!(stored.values("title"), ["Нова назва"]);
    assert_eq!(stored.values("dropped"), [set.question_id(1)]);
    assert_eq!(stored.values("question").len(), 3);
}

#[test]
fn a_field_changed_in_two_tabs_is_overwritten_only_after_a_warning() {
    let mut school = School::open();
    school.learner("Ірина", "iryna");
    let set = school.assign(&[("exercise", "top-level-pair")]);
    for (page, field, first, second) in [
        ("/admin".to_owned(), "language", "ru", "uk"),
        ("/admin/users/3".to_owned(), "role", "admin", "instructor"),
        (format!("{CLASS}/settings"), "name", "Перша", "Друга"),
        (format!("{CLASS}/members/1"), "name", "Перша", "Друга"),
        (set.for_owner("/edit"), "title", "Перша", "Друга"),
        (set.for_owner("/members/1"), "given", "0,5", "1"),
    ] {
        let admin = &mut school.admin;
        let [one, other] = [(); 2].map(|()| admin.open(&page).form("[name=seen]"));
        admin.send(&one.with(field, first)).expect(200);
        let warned = admin
            .send(&other.with(field, second))
            .expect(409)
            .form("[name=seen]");
        assert_eq!(warned.values(field), [second], "{page}");
        assert_eq!(admin.open(&page).form("[name=seen]").values(field), [first]);
        admin.send(&warned).expect(200);
        assert_eq!(
            admin.open(&page).form("[name=seen]").values(field),
            [second]
        );
    }
}

#[test]
fn one_time_codes_stay_viewable_to_their_issuer_for_ten_minutes() {
    let mut school = School::open();
    let owner = &mut school.owner;
    let preview = owner.upload(
        &format!("{CLASS}/roster"),
        &[("text", "", "Коваль Олег".as_bytes())],
    );
    let page = owner.send(&preview.form("#enrol"));
    let codes = page.texts(".code-word");
    assert_eq!(codes.len(), 1);
    assert!(
        !school
            .server
            .dump()
            .0
            .concat()
            .contains(&codes[0].replace('-', ""))
    );
    school.admin.open(&page.path).expect(200).without(&codes[0]);

    school.server.wait(clock::minutes(9));
    let in_russian = owner.open(&format!("{}&lang=ru", page.path));
    assert_eq!(
        in_russian.showing("<html lang=\"ru\">").texts(".code-word"),
        codes
    );
    school.server.wait(clock::minutes(1));
    owner.open(&page.path).expect(200).without(&codes[0]);
    let mut learner = school.server.browser("uk");
    learner.open(&format!("/pass/{}", codes[0])).expect(200);
}

#[test]
fn reloading_a_reset_link_keeps_it_valid() {
    let mut school = School::open();
    school.learner("Ірина", "iryna");
    let page = school
        .owner
        .submit(&format!("{CLASS}/members/1"), &[("action", "reset")]);
    let link = shared_path(&page);
    assert_eq!(shared_path(&school.owner.open(&page.path)), link);
    school.server.browser("uk").open(&link).expect(200);
}

#[test]
fn an_error_can_be_reloaded_in_either_language_but_only_by_its_sender() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    let page = guest.submit("/sign-up", &[("login", "Оля"), ("password", "secret")]);
    let again = guest.open(&format!("{}&lang=ru", page.path)).expect(422);
    again
        .showing("value=\"Оля\"")
        .showing("<html lang=\"ru\">")
        .without("secret");
    server.browser("uk").open(&page.path).without("Оля");
}

#[test]
fn a_half_built_answer_survives_signing_in() {
    let server = Server::start();
    server.account("iryna");
    let mut guest = server.browser("uk");
    let half_built = guest.open(EXERCISE).form(".pool button");
    let half_built = guest.send(&half_built);
    let page = guest.send(&half_built.form("[value=to-sign-in]"));
    let back = sign_in(&mut guest, &page, "iryna").showing("iryna");
    assert_eq!(back.form("#answer").values("line").len(), 1);
    assert_eq!(lines_on(&back), lines_on(&half_built));
}

#[test]
fn an_answer_sent_after_its_session_ended_waits_for_that_account_alone() {
    let mut school = School::open();
    let exercise = format!("/exercises/{}", publish(&mut school.owner, CHAIN, &[]));
    let mut learner = school.learner("Ірина", "iryna");
    let blank = learner.open(&exercise).form("#check");
    let form = ["a", "b", "c", "d", "e"]
        .iter()
        .fold(blank, |form, line| form.and("line", line));
    school
        .admin
        .submit_and_confirm("/admin/users/3", &[("action", "sign-out")]);
    let page = learner.send(&form);
    assert_eq!(school.server.sql("SELECT count(*) FROM attempts"), ["0"]);

    let mut next_user = learner.clone();
    assert_eq!(lines_on(&sign_in(&mut next_user, &page, "owner")), "");
    let page = learner.open(&page.path);
    let back = sign_in(&mut learner, &page, "iryna");
    learner.send(&back.form("#check")).showing(RIGHT);
    assert_eq!(school.server.sql("SELECT user_id FROM attempts"), ["3"]);
}

#[test]
fn a_page_opened_before_a_restart_is_still_taken() {
    let mut server = Server::start();
    let mut guest = server.browser("uk");
    let form = guest.open(EXERCISE).form("#check").and("line", "?");
    server.crash_and_restart();
    guest.url = server.url.clone();
    assert_eq!(guest.send(&form).expect(200).path, "/attempts/1");
}

#[test]
fn a_side_button_keeps_the_edits() {
    let mut school = School::open();
    let set = school.assign(&[("exercise", "top-level-pair")]);
    let owner = &mut school.owner;
    let page = owner.open(&set.for_owner("/edit"));
    let in_russian = owner.send(&page.form("[value=to-ru]").with("title", "Нова"));
    assert_eq!(in_russian.values("#title"), ["Нова"]);
    let question = owner.send(&in_russian.form("[value=delete]"));
    let cancelled = owner.open(question.value_after("<a class=\"button\" href=\""));
    owner
        .send(&cancelled.form("[value=save-and-preview]"))
        .showing("class=\"pool\"");
    assert_eq!(school.server.sql("SELECT title FROM assignments"), ["Нова"]);
}

#[test]
fn a_yes_confirms_only_the_form_that_asked() {
    let mut school = School::open();
    let sets = [(); 2].map(|()| school.assign(&[("exercise", "top-level-pair")]));
    let question = school
        .owner
        .submit(&sets[0].for_owner("/edit"), &[("action", "delete")]);
    let yes = [("confirms", &*question.values("[name=confirms]")[0])];
    school
        .owner
        .submit(&sets[1].for_owner("/edit"), &yes)
        .expect(410);
    school
        .admin
        .submit(&sets[0].for_owner("/edit"), &yes)
        .expect(410);
    assert_eq!(school.server.sql("SELECT count(*) FROM assignments"), ["2"]);
}

#[test]
fn no_page_is_stored_and_each_masks_its_token_anew() {
    let mut school = School::open();
    let owner = &mut school.owner;
    for path in [
        "/",
        "/account",
        "/account/data",
        "/nowhere",
        &format!("{CLASS}/gradebook.csv"),
    ] {
        assert_eq!(
            owner.open(path).header("Cache-Control"),
            "no-store",
            "{path}"
        );
    }
    let tokens = [owner.csrf(), owner.csrf()];
    let shared_parts = tokens[0].split('.').filter(|part| tokens[1].contains(part));
    assert_eq!(
        shared_parts.collect::<Vec<_>>(),
        ["2"],
        "only the account is the same"
    );
    for token in &tokens {
        owner.post("/quizzes", &[("csrf", token)]).expect(200);
    }
}

#[test]
fn another_sites_form_is_neither_carried_out_nor_kept() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    guest.open("/");
    let mut tricked = guest.with("Sec-Fetch-Site", "cross-site");
    answer(&mut tricked, EXERCISE, "§", &[])
        .expect(403)
        .without("§");
}

#[test]
fn a_form_of_a_megabyte_is_read_and_a_larger_one_is_refused() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    for (size, status) in [(1 << 20, 303), ((1 << 20) + 1, 413)] {
        let mut body = format!("csrf={}&padding=", guest.csrf()).into_bytes();
        body.resize(size, b'a');
        guest.request("POST", "/quizzes", FORM, body).expect(status);
    }
}

#[test]
fn a_yes_that_comes_too_late_leaves_the_form_as_it_is_stored() {
    let mut school = School::open();
    let page = draft(&mut school.owner, CHAIN);
    let discard = school.owner.open(&page).form("[value=discard]");
    let question = school.owner.send(&discard);
    school.crash_and_restart();
    let editor = school
        .owner
        .confirm(&question)
        .expect(410)
        .without(" data-unsaved>");
    assert_eq!(
        editor.form("#editor").values("source"),
        discard.values("source")
    );
}

#[test]
fn a_long_roster_is_enrolled_from_a_preview_opened_before_a_restart() {
    let mut school = School::open();
    let list: String = (0..300)
        .map(|number| format!("Коваль Олег\tlogin{number}@example.org\n"))
        .collect();
    let preview = school
        .owner
        .upload(&format!("{CLASS}/roster"), &[("text", "", list.as_bytes())]);
    school.crash_and_restart();
    assert_eq!(
        school
            .owner
            .send(&preview.form("#enrol"))
            .texts(".code-word")
            .len(),
        300
    );
}

#[test]
fn an_answer_refused_as_out_of_date_is_not_saved_by_its_page() {
    let mut school = School::open();
    let chain = publish(&mut school.owner, CHAIN, &[]);
    let set = school.assign(&[("exercise", &chain)]);
    let mut learner = school.learner("Ірина", "iryna");
    let old_tab = learner.open(&set.questions[0]).form("[value=go-to-list]");
    answer(&mut learner, &set.questions[0], "abcde", &[]).showing(RIGHT);
    let refused = learner.send(&old_tab.and("line", "e")).expect(409);
    assert_eq!(lines_on(&refused), "e");
    assert_eq!(refused.texts("form[data-unsaved]"), [""; 0]);
}

#[test]
fn signing_out_of_a_session_that_has_ended_succeeds() {
    let mut school = School::open();
    let form = school.owner.open("/account").form("[action='/sign-out']");
    school
        .admin
        .submit_and_confirm("/admin/users/2", &[("action", "sign-out")]);
    assert_eq!(school.owner.send(&form).expect(200).path, "/");
}

#[test]
fn an_upload_has_at_most_6000_parts() {
    let server = Server::start();
    let mut guest = server.browser("uk");
    // The CSRF token is one more.
    for (count, status) in [(5_999, 200), (6_000, 413)] {
        guest
            .upload("/quizzes", &vec![("padding", "", &b""[..]); count])
            .expect(status);
    }
}

#[test]
fn going_back_after_a_success_does_not_offer_the_same_form_again() {
    let mut school = School::open();
    let owner = &mut school.owner;
    let blank = owner.open(&format!("{CLASS}/assignments/new"));
    let returned = owner.send(&blank.form("[value=to-ru]").with("title", "Друге"));
    owner.send(&returned.form("#plan")).expect(200);
    assert_eq!(owner.open(&returned.path).values("#title"), [""]);
}
