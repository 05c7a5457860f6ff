//! Practice and mastery, with simulated learners who follow "continue".

use std::collections::BTreeMap;

use loopquiz::{
    clock::{self, DAY, HOUR, Time},
    course::{Exercise, Kind},
    engine::teaching::{Concept, Misconception},
    ids::{AttemptId, ExerciseId},
    progress::{Evidence, FirstTry, Progress},
};
use serde_json::{Value, json};

use crate::{
    bundled, orders,
    school::{RIGHT, answer},
    served_program,
    server::{PASSWORD, Server},
};

struct Learner<'a> {
    server: &'a Server,
    token: String,
}

impl<'a> Learner<'a> {
    fn new(server: &'a Server, login: &str) -> Self {
        Self {
            server,
            token: server.account(login),
        }
    }

    fn progress(&self) -> Value {
        self.server.get("/api/v1/progress", &self.token).json()
    }

    fn mastered(&self) -> Vec<String> {
        let concepts = self.progress()["concepts"].as_array().unwrap().clone();
        concepts
            .iter()
            .filter(|concept| concept["mastered"] == true)
            .map(|concept| concept["id"].as_str().unwrap().to_owned())
            .collect()
    }

    fn draw(&self, concept: &str) -> String {
        self.server
            .post("/practice", &self.token, json!({ "concept": concept }))
            .json()["id"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// The exercise that "continue" leads to, and the reason if it is practice.
    fn next(&self) -> Option<(String, Value)> {
        let next = self.progress()["next"].take();
        let id = next["exercise"]
            .as_str()
            .map(str::to_owned)
            .or_else(|| Some(self.draw(next["practice"].as_str()?)))?;
        Some((id, next["reason"].clone()))
    }

    fn answer(&self, id: &str, answer: Value) -> Value {
        self.server
            .post(&format!("/exercises/{id}/attempts"), &self.token, answer)
            .expect(200)
            .json()
    }
}

fn question(server: &Server, id: &str) -> Value {
    server.get(&format!("/api/v1/exercises/{id}"), "").json()
}

fn count(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

/// Knows the right answers: from the engine, or for the kinds with few answers by trying them on an account of its own.
struct Oracle<'a> {
    scout: Learner<'a>,
    course: BTreeMap<String, Exercise>,
    known: std::cell::RefCell<BTreeMap<String, Value>>,
}

impl<'a> Oracle<'a> {
    fn new(server: &'a Server) -> Self {
        let course = bundled()
            .exercises
            .into_iter()
            .map(|exercise| (exercise.id.to_string(), exercise))
            .collect();
        Self {
            scout: Learner::new(server, "scout"),
            course,
            known: Default::default(),
        }
    }

    fn right(&self, id: &str) -> Value {
        self.known
            .borrow_mut()
            .entry(id.to_owned())
            .or_insert_with(|| self.find(id))
            .clone()
    }

    fn find(&self, id: &str) -> Value {
        let server = self.scout.server;
        let shown = question(self.scout.server, id);
        let marks = |choices: Value| {
            self.scout.answer(id, json!({ "choices": choices }))["feedback"]["marks"].clone()
        };
        let candidates: Vec<Value> = match (
            shown["kind"].as_str().unwrap(),
            self.course.get(id).map(|exercise| &exercise.kind),
        ) {
            ("order" | "type", _) => {
                return json!({ "lines": orders(&served_program(server, id))[0].output });
            }
            ("select", _) => {
                let marks = marks(json!([0]));
                let valid = (0..count(&marks)).filter(|option| marks[option] == (*option == 0));
                return json!({ "choices": valid.collect::<Vec<_>>() });
            }
            ("queues", _) => {
                let lines = count(&shown["lines"]);
                let tried: Vec<_> = shown["choices"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|queue| (queue, marks(json!(vec![queue; lines]))))
                    .collect();
                let queue_of = |line: usize| {
                    tried
                        .iter()
                        .find(|(_, marks)| marks[line] == true)
                        .unwrap()
                        .0
                };
                return json!({ "choices": (0..lines).map(queue_of).collect::<Vec<_>>() });
            }
            (_, Some(Kind::Timing { line })) => {
                let sample = &self.course[id].sample;
                let extras = loopquiz::engine::teaching::Extras {
                    earliest: Some(sample.wording.for_engine(line)),
                    ..Default::default()
                };
                let analysis =
                    loopquiz::engine::teaching::analyze(&sample.for_engine(), &extras).unwrap();
                return json!({ "time": analysis.earliest.unwrap().ms });
            }
            (_, Some(Kind::Fix { slots, .. })) => {
                let extend = |all: Vec<Vec<usize>>, slot: &Vec<String>| {
                    all.iter()
                        .flat_map(|start| {
                            (0..slot.len()).map(move |choice| [&start[..], &[choice]].concat())
                        })
                        .collect()
                };
                slots
                    .iter()
                    .fold(vec![Vec::new()], extend)
                    .into_iter()
                    .map(|choices| json!(choices))
                    .collect()
            }
            _ => shown["choices"]
                .as_array()
                .unwrap()
                .iter()
                .map(|choice| json!([choice]))
                .collect(),
        };
        candidates
            .into_iter()
            .map(|choices| json!({ "choices": choices }))
            .find(|answer| self.scout.answer(id, answer.clone())["correct"] == true)
            .unwrap()
    }
}

#[test]
fn one_who_answers_rightly_finishes_the_course() {
    let server = Server::start();
    let oracle = Oracle::new(&server);
    let learner = Learner::new(&server, "learner");
    let steps = std::iter::from_fn(|| learner.next())
        .take(400)
        .inspect(|(id, _)| {
            assert_eq!(
                learner.answer(id, oracle.right(id))["correct"],
                true,
                "{id}"
            )
        })
        .count();
    assert!(steps < oracle.course.len() + 40, "{steps}");
    assert_eq!(
        (
            learner.mastered().len(),
            count(&learner.progress()["solved"])
        ),
        (Concept::ALL.len(), oracle.course.len())
    );
}

#[test]
fn one_who_holds_a_misconception_is_given_practice_on_it_and_never_masters_it() {
    let server = Server::start();
    let oracle = Oracle::new(&server);
    for misconception in [
        "promises-beat-ticks",
        "timers-beat-immediates",
        "executor-later",
    ]
    .map(|id| Misconception::find(id).unwrap())
    {
        let learner = Learner::new(&server, misconception.id);
        let concept = misconception.concept.id().to_owned();
        let mut drills = 0;
        let believed = |id: &str| {
            let asks_for_output = matches!(
                question(&server, id)["kind"].as_str(),
                Some("order" | "type")
            );
            let expected = if asks_for_output {
                misconception.expectations(&served_program(&server, id))
            } else {
                Vec::new()
            };
            expected.first().map_or_else(
                || oracle.right(id),
                |order| json!({ "lines": order.output }),
            )
        };
        for _ in 0..oracle.course.len() + 30 {
            let (id, reason) = learner.next().expect("the course is not finished");
            let reply = learner.answer(&id, believed(&id));
            drills += usize::from(
                reason == "misconception"
                    && reply["feedback"]["misconceptions"]
                        .as_array()
                        .unwrap()
                        .contains(&json!(misconception.id)),
            );
            assert!(
                !learner.mastered().contains(&concept),
                "{} after {id}",
                misconception.id
            );
        }
        assert!(
            drills > 0 && learner.mastered().len() >= 6,
            "{}: {drills} drills, {:?}",
            misconception.id,
            learner.mastered()
        );

        // Once they know better, practice shows it.
        for _ in 0..12 {
            let id = learner.draw(&concept);
            learner.answer(&id, oracle.right(&id));
        }
        assert!(
            learner.mastered().contains(&concept),
            "{}",
            misconception.id
        );
    }
}

#[test]
fn one_who_guesses_masters_nothing_even_with_every_answer_revealed_and_copied() {
    let server = Server::start();
    let oracle = Oracle::new(&server);
    let learner = Learner::new(&server, "learner");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..350 {
        let (id, _) = learner.next().unwrap();
        let mut shown = question(&server, &id);
        let pick = |random: &mut fastrand::Rng| {
            shown["choices"][random.usize(..count(&shown["choices"]))].clone()
        };
        let guess = match shown["kind"].as_str().unwrap() {
            "race" | "select" => json!({ "choices": [pick(&mut random)] }),
            "queues" => {
                json!({ "choices": (0..count(&shown["lines"])).map(|_| pick(&mut random)).collect::<Value>() })
            }
            "fix" => {
                let slots = shown["options"].as_array().unwrap().iter();
                json!({ "choices": slots.map(|slot| random.usize(..count(slot))).collect::<Value>() })
            }
            "timing" => json!({ "time": 100 * random.u32(..10) }),
            _ => {
                random.shuffle(shown["lines"].as_array_mut().unwrap());
                json!({ "lines": shown["lines"] })
            }
        };
        learner.answer(&id, guess);
        learner.answer(&id, oracle.right(&id));
        assert_eq!(learner.mastered(), [""; 0]);
    }
}

#[test]
fn progress_rebuilt_from_attempts_is_the_same() {
    let server = Server::start();
    let oracle = Oracle::new(&server);
    let learner = Learner::new(&server, "learner");
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..130 {
        let (id, _) = learner.next().unwrap();
        let mut answer = oracle.right(&id);
        if let Some(lines) = answer.get_mut("lines").and_then(Value::as_array_mut)
            && random.bool()
        {
            lines.rotate_right(1);
        }
        learner.answer(&id, answer);
    }
    // A guest's older and newer answers join the account's, behind the stored state's back.
    let mut browser = server.browser("uk");
    answer(&mut browser, "/exercises/top-level-pair", "?", &[]);
    (0..25).for_each(|_| drop(learner.answer("pair-inside-read", json!({ "lines": ["?"] }))));
    learner.progress();
    // The oracle has a row too, since the explanations of its guesses outdate its progress.
    let of_learner = |value: &str| {
        server.sql(&format!(
            "SELECT {value} FROM progress JOIN users ON id = user_id WHERE login = 'learner'"
        ))
    };
    crate::eventually(|| of_learner("state ->> '$[1].attempts' > 130") == ["1"]);
    browser.submit("/sign-in", &[("login", "learner"), ("password", PASSWORD)]);
    let stored = || {
        let shown = (
            learner.progress(),
            browser.clone().open("/progress").stable_text(),
        );
        crate::eventually(|| of_learner("state ->> '$[1].attempts'") == ["156"]);
        (shown, of_learner("state"))
    };
    let before = stored();
    server.sql("DELETE FROM progress");
    assert_eq!(stored(), before);

    // And so is progress that was built up a step at a time.
    (0..10).for_each(|_| drop(learner.answer(&learner.draw("timers"), json!({ "choices": [0] }))));
    let built_up = learner.progress();
    server.sql("DELETE FROM progress");
    assert_eq!(learner.progress(), built_up);
}

#[test]
fn a_missed_concept_comes_back_the_same_day_and_then_at_growing_intervals() {
    let mut progress = Progress::default();
    let mut at = Time::default() + clock::days(1_000);
    let mut review = |correct: bool| {
        let first_try = Some(FirstTry::default());
        progress.take(Evidence {
            attempt: AttemptId::from(at.seconds()),
            at,
            exercise: ExerciseId::new(at.seconds().to_string()),
            concept: Some(Concept::Timers),
            correct,
            score: 0.0,
            in_assignment: false,
            first_try,
        });
        let due = progress.mastery.skill(Concept::Timers).due_at.unwrap();
        due - std::mem::replace(&mut at, due)
    };
    let gaps = [false, true, true, true, true, false].map(&mut review);
    assert!(
        gaps[0] < HOUR
            && gaps[1] >= DAY
            && gaps[1..5].is_sorted_by(|one, next| one < next)
            && gaps[5] < HOUR,
        "{gaps:?}"
    );

    let next = |now| {
        crate::server::block_on(async {
            let folder = tempfile::tempdir().unwrap();
            let catalog = loopquiz::course::catalog::Catalog::load(
                &loopquiz::course::updating::open(folder.path())
                    .await
                    .unwrap(),
            )
            .await
            .unwrap();
            matches!(
                progress.next(&catalog, now, |_| true),
                loopquiz::progress::Step::Practice(
                    Concept::Timers,
                    loopquiz::progress::Reason::Review
                )
            )
        })
    };
    assert_eq!([next(at - clock::SECOND), next(at)], [false, true]);
}

#[test]
fn a_guest_takes_the_quiz_and_is_drilled_on_what_they_missed() {
    let server = Server::start();
    let oracle = Oracle::new(&server);
    let mut guest = server.browser("uk");
    let quiz = guest
        .submit("/quizzes", &[("timed", "true")])
        .showing("class=\"countdown\"")
        .path;
    let problems = server.sql("SELECT value FROM quizzes, json_each(problems)");
    let problems: Vec<Value> = problems
        .iter()
        .map(|problem| serde_json::from_str(problem).unwrap())
        .collect();
    for (number, problem) in (1..).zip(&problems) {
        guest
            .open(&quiz)
            .showing(&format!("Запитання {number} з 10"))
            .without("verdict");
        let id = problem["exercise"].as_str().unwrap();
        let number = number.to_string();
        let right = oracle.right(id);
        let mut fields: Vec<(&str, String)> = match right["choices"].as_array() {
            Some(choices) => choices
                .iter()
                .map(|choice| ("choice", choice.to_string()))
                .collect(),
            None => right["lines"]
                .as_array()
                .unwrap()
                .iter()
                .map(|line| ("line", line.as_str().unwrap().to_owned()))
                .collect(),
        };
        // The last two are hard ones, and so always ask for an order.
        if ["9", "10"].contains(&number.as_str()) {
            fields.remove(0);
        }
        fields.extend([
            ("number", number),
            (
                "ending",
                orders(&served_program(&server, id))[0]
                    .exit_code
                    .to_string(),
            ),
        ]);
        guest
            .submit(
                &quiz,
                &fields
                    .iter()
                    .map(|(name, value)| (*name, value.as_str()))
                    .collect::<Vec<_>>(),
            )
            .expect(200);
    }
    let result = guest.open(&quiz).showing("Правильно 8 з 10");
    let mut weak = result.all_after("name=\"concept\" value=\"");
    let mut missed = [8, 9].map(|index| problems[index]["concept"].as_str().unwrap());
    weak.sort();
    missed.sort();
    assert_eq!(weak, missed);
    guest
        .open(&format!(
            "/attempts/{}",
            result.value_after("href=\"/attempts/")
        ))
        .showing(RIGHT);
    let drill = guest
        .submit(
            "/practice",
            &[("concept", missed[0]), ("concept", missed[1])],
        )
        .path;
    assert!(
        missed.contains(
            &server.get(&format!("/api/v1{drill}"), "").json()["lesson"]
                .as_str()
                .unwrap()
        )
    );

    let late = guest.submit("/quizzes", &[("timed", "true")]).path;
    server.wait(clock::HOUR);
    guest.open(&late).showing("Правильно 0 з 10");
}

#[test]
fn a_sweep_deletes_only_what_nobody_needs() {
    let server = Server::start();
    let learner = Learner::new(&server, "learner");
    let mut guest = server.browser("uk");
    let [answered, unused, guests] =
        ["timers", "promises", "phases"].map(|concept| learner.draw(concept));
    learner.answer(&answered, json!({ "lines": ["?"] }));
    answer(&mut guest, &format!("/exercises/{guests}"), "?", &[]).expect(200);
    let program = served_program(&server, &answered).source;
    server.sql("UPDATE sessions SET expires_at = 0 WHERE NOT for_api");
    server.wait(clock::days(10));
    let fresh = learner.draw("next-tick");
    crate::server::block_on(async {
        loopquiz::housekeeping::sweep(
            &loopquiz::database::Database::open(server.data.path())
                .await
                .unwrap(),
            server.now(),
        )
        .await
        .unwrap()
    });

    assert_eq!(
        [&answered, &fresh, &unused, &guests]
            .map(|id| server.get(&format!("/api/v1/exercises/{id}"), "").status),
        [200, 200, 404, 404]
    );
    assert_eq!(server.sql("SELECT login FROM users"), ["learner"]);
    guest.submit("/sign-in", &[("login", "learner"), ("password", PASSWORD)]);
    assert_eq!(
        guest.open("/account/data").json()["attempts"][0]["program"],
        program
    );
}
