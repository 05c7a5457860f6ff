//! A simulated class, so that the instructor's pages can be tried before there is a real one.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result};

use crate::{
    accounts::{self, Role, UserId, directory, passes},
    classes::{
        self, Class, answering,
        assignments::{Assignment, Question},
        members,
        roster::{self, Person},
        scoring::{Counted, Scoring},
        sittings::Terms,
    },
    clock::{self, DAY},
    codes,
    course::{
        Kind,
        store::{Catalog, Revision},
        updating,
    },
    engine::teaching::{Extras, Statement},
    grading::{Grader, Response, attempts::Submission},
    i18n::{Lang, Locale},
    sandbox::{Sandbox, Workload, jobs::Analyze},
};

pub const LEARNERS: usize = 24;
pub const ADMIN: &str = "demo";
pub const LEARNER: &str = "demo-01";
const QUESTIONS: usize = 6;
/// The lessons that each assignment draws on, and its due time from now.
const ASSIGNMENTS: [(&[&str], i64); 2] = [
    (&["timers", "promises"], 2 * DAY),
    (&["next-tick", "phases"], 7 * DAY),
];

struct Simulation {
    grader: Grader,
    catalog: Catalog,
    lang: Lang,
    random: fastrand::Rng,
}

impl Simulation {
    fn ordering_exercises(&self) -> Vec<Arc<Revision>> {
        self.catalog
            .exercises()
            .filter(|revision| matches!(revision.exercise.kind, Kind::Order { .. }))
            .cloned()
            .collect()
    }

    /// A valid order, or with the learner's `error_rate` what some misconception expects.
    async fn response(&mut self, revision: &Revision, error_rate: f64) -> Result<Response> {
        let sample = &revision.exercise.sample;
        let analysis = self
            .grader
            .sandbox()
            .run(
                Workload::Course,
                Analyze(
                    sample.for_engine(),
                    Extras {
                        mistakes: true,
                        ..Extras::default()
                    },
                ),
            )
            .await?;
        let valid = self
            .random
            .choice(&analysis.outcomes)
            .context("a program with no order")?
            .order
            .clone();
        let plausible: Vec<_> = analysis
            .mistakes
            .iter()
            .filter(|order| {
                order.output.len() == valid.output.len() && order.output != valid.output
            })
            .collect();
        let order = self
            .random
            .choice(plausible)
            .filter(|_| self.random.f64() < error_rate)
            .unwrap_or(&valid);
        Ok(Response {
            lines: sample.wording.reword_all(&order.output, self.lang),
            exit_code: (!self
                .grader
                .question(revision, self.lang)
                .await?
                .endings
                .is_empty())
            .then_some(valid.exit_code),
            ..Response::default()
        })
    }

    async fn set(
        &self,
        class: &Class,
        number: usize,
        (lessons, due_in): (&[&str], i64),
    ) -> Result<i64> {
        let of_lesson = |lesson: &&str| {
            self.ordering_exercises()
                .into_iter()
                .filter(|revision| revision.concept.id() == *lesson)
                .take(QUESTIONS / lessons.len())
                .collect::<Vec<_>>()
        };
        let questions: Vec<Question> = lessons
            .iter()
            .flat_map(of_lesson)
            .map(|revision| Question {
                exercise_id: Some(revision.exercise.id.clone()),
                points: 2.0,
                ..Question::default()
            })
            .collect();
        let assignment = Assignment {
            id: 0,
            title: Locale::from(self.lang)
                .say(
                    &Statement::new("demo-assignment").number("number", number),
                    &str::to_owned,
                )
                .to_string(),
            published: true,
            opens_at: clock::now() - DAY,
            due_at: clock::now() + due_in,
            most_tries: Some(3),
            minutes: None,
            withholds_feedback: number > 1,
            scoring: Scoring {
                counted: if number > 1 {
                    Counted::Last
                } else {
                    Counted::Best
                },
                partial_credit: true,
            },
        };
        Ok(assignment
            .store(
                self.grader.database(),
                &self.catalog,
                class,
                &questions,
                &[],
            )
            .await?)
    }

    async fn study(&mut self, user: UserId, assignments: &[i64]) -> Result<()> {
        let (error_rate, database, lang) = (
            0.5 * self.random.f64().powi(2),
            self.grader.database().clone(),
            self.lang,
        );
        for assignment in assignments {
            let terms = Terms::find(&database, user, *assignment).await?;
            for task in terms
                .tasks(&database)
                .await?
                .iter()
                .take(self.random.usize(QUESTIONS / 2..QUESTIONS * 2))
            {
                let revision =
                    &answering::revision_for(&self.grader, &self.catalog, &terms, task).await?;
                let response = &self.response(revision, error_rate).await?;
                answering::submit(
                    &self.grader,
                    &terms,
                    task,
                    Submission {
                        user,
                        revision,
                        lang,
                        response,
                        once: None,
                    },
                )
                .await?;
            }
        }
        for revision in self
            .ordering_exercises()
            .iter()
            .take(self.random.usize(25..60))
        {
            for _ in 0..3 {
                let response = &self.response(revision, error_rate).await?;
                match crate::practice::free::answer(
                    &self.grader,
                    &self.catalog,
                    Submission {
                        user,
                        revision,
                        lang,
                        response,
                        once: None,
                    },
                    false,
                )
                .await
                {
                    Ok((_, mark)) if !mark.correct => {}
                    Ok(_) | Err(crate::error::Error::Forbidden(_)) => break,
                    Err(error) => return Err(error.into()),
                }
            }
        }
        Ok(())
    }
}

/// Returns the random password of the instructor and of the first learner.
pub async fn fill(folder: &Path, lang: Lang, step: impl Fn()) -> Result<String> {
    let (database, locale, password) = (
        updating::open(folder).await?,
        Locale::from(lang),
        codes::shown(&codes::random(12)).to_lowercase(),
    );
    let admin = accounts::sign_up(&database, ADMIN, &password, None).await?;
    directory::set_standing(&database, admin, Role::Admin, false).await?;
    let instructor = accounts::User {
        id: admin,
        login: None,
        role: Role::Admin,
    };
    let class = Class::taught(
        &database,
        &instructor,
        classes::create(&database, admin, &locale.text("demo-class"), "UTC").await?,
    )
    .await?;
    let person = |number| Person {
        name: format!("{} {number:02}", locale.text("demo-learner")),
        login: format!("{ADMIN}-{number:02}"),
    };
    let slips = roster::enrol(
        &database,
        &class,
        admin,
        (1..=LEARNERS).map(person).collect(),
    )
    .await?;
    passes::redeem(&database, &slips[0].code, "", &password).await?;

    let grader = Grader::new(database.clone(), Arc::new(Sandbox::new()?));
    let (mut simulation, mut assignments) = (
        Simulation {
            grader,
            catalog: Catalog::load(&database).await?,
            lang,
            random: fastrand::Rng::with_seed(1),
        },
        Vec::new(),
    );
    for (number, plan) in (1..).zip(ASSIGNMENTS) {
        assignments.push(simulation.set(&class, number, plan).await?);
    }
    for user in members::present(&database, class.id)
        .await?
        .iter()
        .filter_map(|member| member.user_id)
    {
        simulation.study(user, &assignments).await?;
        step();
    }
    database.close().await;
    Ok(password)
}
