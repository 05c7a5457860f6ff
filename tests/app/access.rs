//! Every route, tried by everyone.

use std::collections::BTreeSet;

use crate::{
    school::{CLASS, RACE, School, answer, draft, last_part, publish, shared_path},
    server::{Browser, FORM, MULTIPART, PASSWORD, multipart},
};

/// A route, who may use it, and a body that gets past parsing. A body that starts with `@` is
/// multipart. The letters are the **g**uest, the class's **l**earner, an instructor who is a
/// **s**tranger to it, its **o**wner and the **a**dmin.
const TABLE: &str = r#"
GET /healthz                                                    glsoa
GET /static/{version}/{path:.*}                                 glsoa
GET /api/v1/openapi.json                                        glsoa
GET /api/v1/lessons                                             glsoa
GET /api/v1/exercises                                           glsoa
GET /api/v1/exercises/{id}                                      glsoa
POST /api/v1/exercises/{id}/attempts                            lsoa  {"lines":["a"]}
GET /api/v1/attempts                                            lsoa
POST /api/v1/practice                                           lsoa  {"concept":"timers"}
GET /api/v1/progress                                            lsoa
POST /api/v1/accounts                                           glsoa {"login":"x","password":""}
POST /api/v1/tokens                                             glsoa {"login":"learner","password":"correct\u0020horse"}
GET /                                                           glsoa
HEAD /                                                          glsoa
GET /lessons/{id}                                               glsoa
GET /lessons/{id}/examples/{name}/steps                         glsoa
GET /cheat-sheet                                                glsoa
GET /search                                                     glsoa
GET /exercises/{id}                                             glsoa
POST /exercises/{id}                                            glsoa line=a
GET /progress                                                   glsoa
POST /continue                                                  glsoa
GET /practice                                                   glsoa
POST /practice                                                  glsoa
POST /quizzes                                                   glsoa
GET /quizzes/{id}                                               l
POST /quizzes/{id}                                              l     number=1
GET /attempts/{id}                                              loa
GET /attempts/{id}/steps                                        loa
POST /attempts/{id}/reveal                                      loa
GET /playground                                                 glsoa
POST /playground                                                glsoa source=1
GET /playground/{id}                                            glsoa
GET /playground/{id}/steps                                      glsoa
GET /confirm                                                    glsoa
GET /sign-up                                                    glsoa
POST /sign-up                                                   glsoa
GET /sign-in                                                    glsoa
POST /sign-in                                                   glsoa
GET /pass/{code}                                                glsoa
POST /pass/{code}                                               glsoa
GET /join                                                       glsoa
GET /join/{code}                                                glsoa
POST /join/{code}                                               glsoa
GET /r/{code}                                                   glsoa
POST /r/{code}                                                  glsoa line=a
GET /assignments/{id}                                           l
GET /assignments/{id}/clock                                     l
POST /assignments/{id}/start                                    l
GET /assignments/{assignment}/questions/{question}              l
POST /assignments/{assignment}/questions/{question}             l     line=a
POST /assignments/{id}/hand-in                                  l
GET /account                                                    lsoa
POST /account/password                                          lsoa
POST /account/sessions                                          lsoa
GET /account/data                                               glsoa
POST /account/delete                                            lsoa
GET /teach                                                      soa
GET /teach/bank                                                 soa
GET /teach/lessons                                              soa
POST /teach/lessons                                             soa
POST /teach/lessons/{id}/up                                     oa
POST /teach/exercises                                           soa   @source=1
GET /teach/exercises/{id}                                       soa
GET /teach/exercises/{id}/steps                                 soa
POST /teach/exercises/{id}/present                              soa
POST /teach/exercises/{id}/put-in-course                        oa
GET /teach/exercises/{id}/regrade                               soa
POST /teach/exercises/{id}/regrade                              soa   revision=0
POST /teach/{subject:exercise|lesson}s/{id}/edit                oa
POST /teach/{subject:exercise|lesson}s/{id}/copy                soa
POST /teach/{subject:exercise|lesson}s/{id}/archive             oa    archived=false
GET /teach/drafts/{id}                                          o
POST /teach/drafts/{id}                                         o
GET /teach/files                                                soa
POST /teach/files                                               soa   @
GET /teach/files/course.zip                                     soa
GET /teach/rooms/{code}                                         oa
POST /teach/rooms/{code}                                        oa    stage=tally
POST /teach/classes                                             soa   name=&time_zone=
GET /teach/classes/{class}                                      oa
GET /teach/classes/{class}/settings                             oa
POST /teach/classes/{class}/settings                            oa    action=add-instructor
GET /teach/classes/{class}/members                              oa
GET /teach/classes/{class}/members/{member}                     oa
POST /teach/classes/{class}/members/{member}                    oa    action=reset
GET /teach/classes/{class}/roster                               oa
POST /teach/classes/{class}/roster                              oa    @text=Name
GET /teach/classes/{class}/enrol                                oa
POST /teach/classes/{class}/enrol                               oa    @people=[]
GET /teach/classes/{class}/codes                                oa
POST /teach/classes/{class}/codes                               oa
GET /teach/classes/{class}/insight                              oa
GET /teach/classes/{class}/gradebook                            oa
GET /teach/classes/{class}/gradebook.{format:xlsx|csv}          oa
GET /teach/classes/{class}/assignments/new                      oa
POST /teach/classes/{class}/assignments/new                     oa
GET /teach/classes/{class}/assignments/0/edit                   oa
GET /teach/classes/{class}/assignments/{id}                     oa
POST /teach/classes/{class}/assignments/{id}                    oa    action=resume
GET /teach/classes/{class}/assignments/{id}/edit                oa
POST /teach/classes/{class}/assignments/{id}/edit               oa    action=delete
GET /teach/classes/{class}/assignments/{id}/preview/{number}    oa
POST /teach/classes/{class}/assignments/{id}/preview/{number}   oa    line=a
GET /teach/classes/{class}/assignments/{id}/members/{member}    oa
POST /teach/classes/{class}/assignments/{id}/members/{member}   oa    seen={"points":{}}
GET /admin                                                      a
POST /admin                                                     a     seen={}
GET /admin/users                                                a
POST /admin/users                                               a     login=&role=learner
GET /admin/users/{id}                                           a
POST /admin/users/{id}                                          a     action=reset
DELETE /api/v1/tokens                                           lsoa
POST /sign-out                                                  glsoa
"#;

fn rows() -> impl Iterator<Item = [&'static str; 4]> {
    TABLE.trim().lines().map(|line| {
        let mut words = line.split_whitespace();
        [(); 4].map(|()| words.next().unwrap_or_default())
    })
}

#[test]
fn the_table_has_every_route_and_no_other() {
    let tried: BTreeSet<String> = rows()
        .map(|[method, route, ..]| format!("{method} {route}"))
        .collect();
    let served: BTreeSet<String> = loopquiz::web::route_list().into_iter().collect();
    assert_eq!(
        tried.symmetric_difference(&served).collect::<Vec<_>>(),
        Vec::<&String>::new()
    );
}

/// The status of a request, with a redirect to the sign-in page as 401.
fn status_of(browser: &mut Browser, method: &str, path: &str, body: &str, csrf: &str) -> u16 {
    // A script is told a failed form's own status, where a browser is redirected.
    let mut script = browser.clone().with("Accept", "application/json");
    let reply = if method != "POST" || path.starts_with("/api/") {
        browser.request(method, path, "application/json", body.into())
    } else if let Some(field) = body.strip_prefix('@') {
        let (name, value) = field.split_once('=').unwrap_or(("other", ""));
        let body = multipart(&[("csrf", "", csrf.as_bytes()), (name, "", value.as_bytes())]);
        script.request(method, path, MULTIPART, body)
    } else {
        script.request(method, path, FORM, format!("csrf={csrf}&{body}").into())
    };
    if reply.header("Location").starts_with("/sign-in") {
        401
    } else if ["unconfirmed", "wrong-credentials"]
        .iter()
        .any(|code| reply.text.contains(code))
        && method == "POST"
    {
        // The handler was reached.
        200
    } else {
        reply.status
    }
}

#[test]
fn every_route_lets_in_exactly_those_whom_the_table_names() {
    let mut school = School::open();
    let mut learner = school.learner("Учень", "learner");
    let mut stranger = school.instructor("stranger");
    stranger.submit("/teach/classes", &[("name", "Інша"), ("time_zone", "UTC")]);
    let own = publish(&mut school.owner, RACE, &[]);
    let assigned = publish(&mut school.owner, RACE, &[("private", "true")]);
    let lesson = school.owner.submit("/teach/lessons", &[]).path;
    let lesson = last_part(
        &school
            .owner
            .submit(&lesson, &[("text_uk", "# Урок"), ("action", "publish")])
            .expect(200),
    );
    let set = school.assign(&[("exercise", &assigned)]);
    let attempt_path = answer(&mut learner, &format!("/exercises/{own}"), "ab", &[]).path;
    let room = last_part(
        &school
            .owner
            .submit(&format!("/teach/exercises/{own}/present"), &[]),
    );
    let example = crate::bundled()
        .lessons
        .into_iter()
        .find(|lesson| lesson.id == "phases")
        .unwrap()
        .examples
        .into_keys()
        .next()
        .unwrap();
    let places = [
        (
            "/static/{version}/{path:.*}",
            "/static/0/style.css".to_owned(),
        ),
        ("/teach/lessons/{id}", format!("/teach/lessons/{lesson}")),
        ("/lessons/{id}", "/lessons/phases".to_owned()),
        ("{name}", example),
        ("{subject:exercise|lesson}", "exercise".to_owned()),
        ("/exercises/{id}", format!("/exercises/{own}")),
        ("/quizzes/{id}", learner.submit("/quizzes", &[]).path),
        ("/attempts/{id}", attempt_path),
        (
            "/playground/{id}",
            learner.submit("/playground", &[("source", RACE)]).path,
        ),
        (
            "/pass/{code}",
            shared_path(
                &school
                    .admin
                    .submit("/admin/users", &[("login", "invited"), ("role", "learner")]),
            ),
        ),
        ("/join/{code}", shared_path(&school.owner.open(CLASS))),
        ("{code}", room),
        ("/assignments/{id}", set.for_learner()),
        ("{assignment}", set.id.clone()),
        ("{question}", set.question_id(0).to_owned()),
        ("/teach/drafts/{id}", draft(&mut school.owner, RACE)),
        ("{format:xlsx|csv}", "xlsx".to_owned()),
        ("/admin/users/{id}", "/admin/users/3".to_owned()),
        ("{class}", "1".to_owned()),
        ("{member}", "1".to_owned()),
        ("{number}", "1".to_owned()),
    ];
    let guest = school.server.browser("uk");
    let mut faults = Vec::new();
    let mut people = [
        ('g', guest, ""),
        ('l', learner, "learner"),
        ('s', stranger, "stranger"),
        ('o', school.owner.clone(), "owner"),
        ('a', school.admin.clone(), "admin"),
    ];
    for [method, route, allowed, body] in rows() {
        let path = places
            .iter()
            .fold(route.to_owned(), |path, (pattern, value)| {
                path.replace(pattern, value)
            });
        for (letter, browser, login) in &mut people {
            // Ending one's other sessions ends one's tokens too, so a token is fetched when it is first and last needed.
            if !login.is_empty() && (browser.headers.is_empty() || method == "DELETE") {
                let token = school.server.token(login, PASSWORD);
                browser.headers = vec![("Authorization", format!("Bearer {token}"))];
            }
            let is_form = method == "POST" && !path.starts_with("/api/");
            let csrf = browser.csrf();
            let forged = if is_form {
                status_of(browser, method, &path, body, "forged")
            } else {
                403
            };
            let status = status_of(browser, method, &path, body, &csrf);
            let is_denied = |status| matches!(status, 401 | 403 | 404);
            if is_denied(status) == allowed.contains(*letter)
                || status == 400
                || status >= 500
                || !is_denied(forged)
            {
                faults.push(format!(
                    "{method} {path} as {letter}: {status}, and {forged} without the form's token"
                ));
            }
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn one_class_does_not_open_what_belongs_to_another() {
    let mut school = School::open();
    school.learner("Учень", "learner");
    let set = school.assign(&[("exercise", "top-level-pair")]);
    let mut stranger = school.instructor("stranger");
    let own = stranger
        .submit("/teach/classes", &[("name", "Інша"), ("time_zone", "UTC")])
        .path;
    for rest in [
        "/members/1",
        "/assignments/1",
        "/assignments/1/edit",
        "/assignments/1/members/1",
        "/assignments/1/preview/1",
        "/gradebook.csv?assignment=1",
    ] {
        stranger.open(&format!("{own}{rest}")).expect(404);
    }
    stranger
        .open("/teach/exercises/top-level-pair?class=1")
        .expect(404);

    school
        .owner
        .submit(
            &format!("{CLASS}/settings"),
            &[("action", "add-instructor"), ("login", "STRANGER")],
        )
        .expect(200);
    stranger.open(&set.for_owner("")).expect(200);
    school
        .owner
        .submit(
            &format!("{CLASS}/settings"),
            &[("action", "add-instructor"), ("login", "learner")],
        )
        .expect(422)
        .showing("value=\"learner\"");
    school
        .owner
        .submit(
            &format!("{CLASS}/settings"),
            &[("action", "remove-instructor:4")],
        )
        .expect(200);
    stranger.open(&set.for_owner("")).expect(404);
    school
        .owner
        .submit_and_confirm(
            &format!("{CLASS}/settings"),
            &[("action", "remove-instructor:2")],
        )
        .expect(409);
}
