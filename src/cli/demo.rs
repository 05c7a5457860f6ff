//! A simulated class, so that the instructor's pages can be tried before there is a real one.

use std::{net::Ipv4Addr, path::Path, sync::Arc};

use anyhow::{Context, Result};
use jiff::SignedDuration;

use crate::{
    accounts::{NewAccount, PasswordHash, Role, User, sessions::Token, set_password},
    answering::{
        Asked, Submission, assignments,
        exercises::{self, Accept, Opened},
        questions::{self, Opening, QuestionPath},
    },
    classes::{
        self, Class,
        assignments::{Source, Terms},
        members,
        planning::{self, Additions},
        roster::{self, Person},
        scoring::{Counted, Scoring},
        work::events::Tab,
    },
    clock, codes,
    course::{KindName, Revision},
    engine::{
        Order,
        teaching::{Concept, Extras, Statement},
    },
    grading::Response,
    i18n::{Lang, Locale},
    ids::{AssignmentId, UserId},
    sandbox::{Workload, jobs::Analyze},
    site::{Caller, Site},
};

pub const LEARNERS: usize = 24;
pub const ADMIN: &str = "demo";
pub const LEARNER: &str = "demo-01";
const QUESTIONS_PER_CONCEPT: usize = 3;

struct Homework {
    concepts: [Concept; 2],
    due_in: SignedDuration,
    withholds_feedback: bool,
    counted: Counted,
}

const HOMEWORK: [Homework; 2] = [
    Homework {
        concepts: [Concept::Timers, Concept::Promises],
        due_in: clock::days(2),
        withholds_feedback: false,
        counted: Counted::Best,
    },
    Homework {
        concepts: [Concept::NextTick, Concept::Phases],
        due_in: clock::days(7),
        withholds_feedback: true,
        counted: Counted::Last,
    },
];

/// Fills a new data folder, and calls `step` after each learner.
/// Returns the random password of the instructor and of the first learner.
pub async fn fill(folder: &Path, lang: Lang, step: impl Fn()) -> Result<String> {
    let site = Site::open(folder).await?;
    let password = codes::shown(&codes::random(12)).to_lowercase();
    let class = make_class(&site, lang.into(), &password).await?;
    let mut assignments = Vec::new();
    for (number, homework) in (1..).zip(&HOMEWORK) {
        assignments.push(assign(&site, &class, lang.into(), number, homework).await?);
    }
    let mut random = fastrand::Rng::with_seed(1);
    for member in members::present(&site.database, &class).await? {
        let id = member.user_id.context("a member with no account")?;
        let user = User {
            id,
            login: member.login,
            role: Role::Learner,
        };
        let mut learner = SimulatedLearner {
            site: &site,
            id,
            caller: Caller {
                user: Some(user),
                token: Token::random(),
                browser: Token::random(),
                address: Ipv4Addr::LOCALHOST.into(),
                lang,
            },
            error_rate: 0.5 * random.f64().powi(2),
            random: &mut random,
        };
        for assignment in &assignments {
            learner.sit(*assignment).await?;
        }
        learner.study().await?;
        step();
    }
    site.grader.explain_all().await?;
    site.database.close().await;
    Ok(password)
}

async fn make_class(site: &Site, locale: Locale, password: &str) -> Result<Class> {
    let database = &site.database;
    let account = NewAccount {
        role: Role::Admin,
        ..NewAccount::for_learner(ADMIN, password).await?
    };
    let id = account
        .insert(&mut *database.writer().acquire().await?)
        .await?
        .context("the login is taken")?;
    let admin = User {
        id,
        login: Some(ADMIN.to_owned()),
        role: Role::Admin,
    };
    let class = classes::create(database, admin.id, &locale.text("demo-class"), "UTC").await?;
    let class = Class::taught(database, &admin, class).await?;
    let person = |number| Person {
        name: format!("{} {number:02}", locale.text("demo-learner")),
        login: format!("{ADMIN}-{number:02}"),
    };
    roster::enrol(
        database,
        &class,
        admin.id,
        (1..=LEARNERS).map(person).collect(),
    )
    .await?;

    let first = members::present(database, &class).await?[0].resettable_account()?;
    let hash = PasswordHash::of_new(password, LEARNER).await?;
    set_password(&mut *database.writer().acquire().await?, first, &hash, None).await?;
    Ok(class)
}

fn ordering_exercises(site: &Site) -> Vec<Arc<Revision>> {
    let catalog = site.catalog.current();
    let ordering = catalog
        .public_exercises()
        .filter(|revision| revision.exercise.kind.name() == KindName::Order);
    ordering.cloned().collect()
}

async fn assign(
    site: &Site,
    class: &Class,
    locale: Locale,
    number: usize,
    homework: &Homework,
) -> Result<AssignmentId> {
    let mut questions = Vec::new();
    for concept in homework.concepts {
        let of_concept = ordering_exercises(site)
            .into_iter()
            .filter(|revision| revision.concept == concept);
        for revision in of_concept.take(QUESTIONS_PER_CONCEPT) {
            questions.push((
                Source::Exercise {
                    id: revision.exercise.id.clone(),
                    revision: None,
                },
                2.0,
            ));
        }
    }
    let now = clock::now();
    let terms = Terms {
        title: locale
            .state(&Statement::new("demo-assignment").number("number", number))
            .to_string(),
        opens_at: now - clock::DAY,
        due_at: now + homework.due_in,
        most_tries: Some(3),
        minutes: None,
        withholds_feedback: homework.withholds_feedback,
        scoring: Scoring {
            counted: homework.counted,
            partial_credit: true,
        },
    };
    let additions = Additions {
        questions,
        publish: true,
    };
    Ok(planning::create(
        &site.database,
        &site.catalog.current(),
        class,
        &terms,
        &additions,
    )
    .await?
    .id)
}

struct SimulatedLearner<'a> {
    site: &'a Site,
    id: UserId,
    caller: Caller,
    error_rate: f64,
    random: &'a mut fastrand::Rng,
}

impl SimulatedLearner<'_> {
    /// A valid order, or now and then what some misconception expects.
    async fn answer(&mut self, asked: &Asked) -> Result<Submission> {
        let sample = &asked.revision.exercise.sample;
        let job = Analyze(
            sample.for_engine(),
            Extras {
                mistakes: true,
                ..Extras::default()
            },
        );
        let analysis = self.site.sandbox.run(Workload::Course, job).await?;
        let valid = &self
            .random
            .choice(&analysis.outcomes)
            .context("a program with no order")?
            .order;
        let is_plausible = |order: &&Order| {
            order.output.len() == valid.output.len() && order.output != valid.output
        };
        let mistakes: Vec<&Order> = analysis.mistakes.iter().filter(is_plausible).collect();
        let order = match self.random.choice(mistakes) {
            Some(mistake) if self.random.f64() < self.error_rate => mistake,
            _ => valid,
        };
        let response = Response {
            lines: sample.wording.reword_all(&order.output, self.caller.lang),
            exit_code: (!asked.question.endings.is_empty()).then_some(valid.exit_code),
            ..Response::default()
        };
        Ok(Submission {
            response,
            once: None,
            revision: None,
        })
    }

    /// Answers some or all of an assignment's questions.
    async fn sit(&mut self, assignment: AssignmentId) -> Result<()> {
        let overview = assignments::overview(self.site, self.id, assignment).await?;
        let count = overview.questions.len();
        for summary in overview
            .questions
            .iter()
            .take(self.random.usize(count / 2..count * 2))
        {
            let path = QuestionPath {
                assignment,
                question: summary.question.id,
            };
            let Opening::Question(open) = questions::open(self.site, &self.caller, path).await?
            else {
                anyhow::bail!("the question is not open");
            };
            let submission = self.answer(&open.asked).await?;
            questions::submit(self.site, &self.caller, path, &submission, &Tab::default()).await?;
        }
        Ok(())
    }

    /// Works through the start of the course, with up to three tries at each exercise.
    async fn study(&mut self) -> Result<()> {
        for revision in ordering_exercises(self.site)
            .iter()
            .take(self.random.usize(25..60))
        {
            let id = &revision.exercise.id;
            let Opened::Question(asked) = exercises::open(self.site, &self.caller, id).await?
            else {
                continue;
            };
            for _ in 0..3 {
                let submission = self.answer(&asked).await?;
                if exercises::answer(self.site, &self.caller, id, &submission, Accept::Any)
                    .await?
                    .verdict
                    .correct
                {
                    break;
                }
            }
        }
        Ok(())
    }
}
