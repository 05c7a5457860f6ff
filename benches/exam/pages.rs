//! Every page, call and command for one client, on a small and a large database.

use std::process::Command;

use serde_json::json;

use crate::{
    measuring::{median_of, milliseconds, percentile, report},
    school::{EXAM, LARGE_BOOK, SMALL_BOOK, School},
    server::{BINARY, Browser},
};

/// The style sheet, the icon and the scripts that a page loads, with those that the scripts import.
pub fn assets(browser: &mut Browser, page: &str) -> Vec<String> {
    let mut paths: Vec<String> = browser
        .open(page)
        .expect(200)
        .all_after("=\"/static/")
        .iter()
        .map(|rest| format!("/static/{rest}"))
        .collect();
    paths.sort();
    paths.dedup();
    let mut index = 0;
    while let Some(path) = paths.get(index).cloned() {
        for import in browser
            .open(&path)
            .text
            .split("'./")
            .skip(1)
            .filter_map(|rest| rest.split('\'').next())
        {
            let imported = format!("{}/{import}", path.rsplit_once('/').unwrap().0);
            paths.extend((!paths.contains(&imported)).then_some(imported));
        }
        index += 1;
    }
    paths
}

/// Each piece of work with its first time, which meets cold caches, and its median after that.
#[derive(Default)]
struct Timings(Vec<(String, f64, f64)>);

impl Timings {
    fn note<T>(&mut self, work: &str, mut run: impl FnMut() -> T) {
        self.0
            .push((work.to_owned(), milliseconds(&mut run), median_of(5, run)));
    }

    fn of_a_learner(&mut self, school: &School) {
        let server = &school.server;
        let person = &school.learners[0];
        let free = format!(
            "SELECT exercise_id FROM attempts WHERE user_id = 2 \
             AND exercise_id NOT IN (SELECT exercise_id FROM questions WHERE assignment_id = {EXAM}) LIMIT 1"
        );
        let mut learner = school.browser(person);
        let exercise = format!("/exercises/{}", server.sql(&free)[0]);
        let attempt = learner
            .submit(&exercise, &[("line", "?"), ("ending", "0")])
            .expect(200)
            .path;
        let steps = format!("{attempt}/steps");
        let question = format!("/assignments/{EXAM}/questions/1");
        for path in [
            "/progress",
            "/",
            "/lessons/phases",
            "/cheat-sheet",
            "/search?q=nextTick",
            "/practice",
            &exercise,
            &attempt,
            &steps,
            "/assignments/1",
            &question,
            "/account",
            "/account/data",
        ] {
            self.note(
                &format!("GET {}", path.replace(&attempt, "/attempts/N")),
                || learner.open(path).expect(200),
            );
        }
        for path in ["/practice", "/continue", "/quizzes"] {
            self.note(&format!("POST {path}"), || {
                // With the same token it would be a repeat, and only be remembered.
                let csrf = person.fresh_csrf();
                learner
                    .post(path, &[("csrf", &csrf), ("concept", "phases")])
                    .expect(200)
            });
        }
        let new_source = || format!("{}// {}", school.exam[20].source, fastrand::u64(..));
        self.note("POST /playground, a new program", || {
            learner
                .post(
                    "/playground",
                    &[("csrf", &person.fresh_csrf()), ("source", &new_source())],
                )
                .expect(200)
        });
        for path in [
            "/lessons",
            "/exercises",
            &exercise,
            "/attempts",
            "/progress",
        ] {
            self.note(&format!("GET /api/v1{path}"), || {
                server
                    .get(&format!("/api/v1{path}"), person.token.secret())
                    .expect(200)
            });
        }
        self.note("POST /api/v1/exercises/ID/attempts", || {
            server
                .post(
                    &format!("{exercise}/attempts"),
                    person.token.secret(),
                    json!({ "lines": ["?"] }),
                )
                .expect(200)
        });
        self.note("POST /api/v1/practice", || {
            server
                .post(
                    "/practice",
                    person.token.secret(),
                    json!({ "concept": "thread-pool" }),
                )
                .expect(200)
        });
    }

    fn of_an_instructor(&mut self, school: &School) {
        let mut admin = school.admin.clone();
        let examined = &school.exam[9];
        let address = format!("/teach/exercises/{}", examined.exercise);
        let csrf = admin.csrf();
        let of_class = |class| {
            [
                "/gradebook",
                "/gradebook.xlsx",
                "/gradebook.csv",
                &format!("/assignments/{class}"),
                "/insight",
                "/members",
            ]
            .map(|rest| format!("/teach/classes/{class}{rest}"))
        };
        let others = [
            "",
            "/bank?race=true",
            "/bank?q=nextTick",
            "/files/course.zip",
            "/classes/1/members/1",
            "/classes/1/assignments/1/edit",
            "/classes/1/assignments/1/members/1",
        ];
        let paths = [SMALL_BOOK, LARGE_BOOK]
            .into_iter()
            .flat_map(of_class)
            .chain(others.map(|rest| format!("/teach{rest}")));
        for path in paths
            .chain([&LARGE_BOOK.to_string(), "all"].map(|class| format!("{address}?class={class}")))
            .chain(["/admin/users?q=learner".to_owned()])
        {
            self.note(&format!("GET {path}"), || admin.open(&path).expect(200));
        }
        let roster = (0..300)
            .map(|number| format!("Прізвище Ім’я\tlogin{number}@example.org\n"))
            .collect::<String>();
        self.note("A roster of 300, previewed", || {
            admin
                .upload(
                    "/teach/classes/1/roster",
                    &[("text", "", roster.as_bytes())],
                )
                .expect(200)
        });
        let edit = admin.submit(&format!("{address}/edit"), &[]).path;
        admin
            .submit(
                &edit,
                &[
                    ("source", &examined.source),
                    ("public", "true"),
                    ("action", "publish"),
                ],
            )
            .expect(200);
        self.note("A regrade's dry run", || {
            admin.open(&format!("{address}/regrade")).expect(200)
        });

        let draft = admin.upload("/teach/exercises", &[]).path;
        let previews = school.exam.iter().map(|question| {
            let fields = [
                ("csrf", csrf.as_str()),
                ("action", "overwrite"),
                ("source", &question.source),
            ];
            milliseconds(|| {
                admin
                    .post(&draft, &fields)
                    .expect(200)
                    .showing("class=\"pool\"")
            })
        });
        let previews: Vec<f64> = previews.collect();
        self.0.push((
            "The authoring preview of 30 programs: slowest, median".to_owned(),
            percentile(previews.clone(), 100),
            percentile(previews, 50),
        ));
    }

    fn of_an_operator(&mut self, school: &School) {
        let scratch = tempfile::tempdir().unwrap();
        for command in ["export", "import", "backup"] {
            let mut runs = 0..;
            self.note(&format!("loopquiz {command}"), || {
                let name = if command == "import" {
                    "export0".to_owned()
                } else {
                    format!("{command}{}", runs.next().unwrap())
                };
                assert!(
                    Command::new(BINARY)
                        .current_dir(&scratch)
                        .args([command, &name, "--data"])
                        .arg(school.server.data.path())
                        .output()
                        .unwrap()
                        .status
                        .success()
                );
                std::fs::remove_file(scratch.path().join(name)).ok()
            });
        }
    }
}

pub fn time_all(small: &mut School, large: &mut School) {
    let [on_small, on_large] = [&*small, &*large].map(|school| {
        let mut timings = Timings::default();
        timings.of_a_learner(school);
        timings.of_an_instructor(school);
        timings.of_an_operator(school);
        timings.0
    });
    println!(
        "{:<60}{:>18}{:>18}",
        "Milliseconds: the first time, then the median", "small", "large"
    );
    for ((work, small_first, small), (_, large_first, large)) in on_small.into_iter().zip(on_large)
    {
        println!("{work:<60}{small_first:>9.1}{small:>9.1}{large_first:>9.1}{large:>9.1}");
    }

    report(
        "A later start, to ready",
        median_of(5, || large.restart()),
        "ms",
    );
    let mut browser = large.browser(&large.learners[0]);
    let page = format!("/assignments/{EXAM}/questions/12");
    let paths = assets(&mut browser, &page);
    let mut browser = browser.with("Accept-Encoding", "gzip");
    let bytes: usize = paths
        .iter()
        .chain([&page])
        .map(|path| browser.open(path).expect(200).bytes.len())
        .sum();
    report(
        &format!(
            "A question's page with its {} assets, compressed",
            paths.len()
        ),
        bytes as f64 / 1e3,
        "kB",
    );
}
