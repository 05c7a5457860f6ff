//! The exam through the pages of the real server.

use jiff::SignedDuration;
use loopquiz::{clock, grading::Response, i18n::id_of};

use super::{
    Answer, At, Exam, LEARNERS, POINTS, Setup, Standing, Step, questions::ordering_program,
};
use crate::{
    school::{RACE, School, Set, publish, send_draft},
    server::{Browser, Fields, Form, Reply},
};

pub struct Served {
    school: School,
    set: Set,
    learners: Vec<Browser>,
    ordering: String,
    is_module: bool,
    withholds: bool,
}

/// Whether a form was carried out, after a "yes" if it asked for one.
fn succeeded(browser: &mut Browser, reply: Reply) -> bool {
    let reply = if reply.path.starts_with("/confirm") {
        browser.confirm(&reply)
    } else {
        reply
    };
    assert!(
        reply.status < 500 && reply.status != 400,
        "{}",
        reply.summary()
    );
    reply.status < 300 && !reply.path.contains("question-dropped")
}

/// Changes one of the values of a field that each question has.
fn with_nth(mut form: Form, name: &str, index: usize, value: String) -> Form {
    let mut fields = form.fields.iter_mut().filter(|(other, _)| other == name);
    fields.nth(index).unwrap().1 = value;
    form
}

impl Served {
    fn by_learner(&mut self, learner: usize, path: &str, fields: Fields) -> bool {
        let browser = &mut self.learners[learner];
        let reply = browser.submit(path, fields);
        succeeded(browser, reply)
    }

    fn answer(&mut self, at: At, answer: Answer, more: Fields) -> bool {
        let Response {
            lines,
            exit_code,
            choices,
            ..
        } = answer.response();
        let mut fields: Vec<(&str, &str)> = more.to_vec();
        fields.extend(lines.iter().map(|line| ("line", line.as_str())));
        fields.extend(choices.iter().map(|choice| ("choice", choice.as_str())));
        fields.extend(exit_code.map(|_| ("ending", "0")));
        let path = self.set.questions[at.question].clone();
        self.by_learner(at.learner, &path, &fields)
    }

    fn by_owner(&mut self, page: &str, selector: &str, fill: impl FnOnce(Form) -> Form) -> bool {
        let owner = &mut self.school.owner;
        let form = owner.open(&self.set.for_owner(page)).form(selector);
        let reply = owner.send(&fill(form));
        succeeded(owner, reply)
    }

    fn adjust(&mut self, learner: usize, fill: impl FnOnce(Form) -> Form) -> bool {
        self.by_owner(&format!("/members/{}", learner + 1), "#adjustments", fill)
    }

    fn for_class(&mut self, fields: Fields) -> bool {
        let owner = &mut self.school.owner;
        let reply = owner.submit(&self.set.for_owner(""), fields);
        succeeded(owner, reply)
    }

    fn reveal(&mut self, at: At) -> bool {
        let attempt = self.school.server.sql(&format!(
            "SELECT max(id) FROM attempts WHERE member_id = {} AND question_id = {}",
            at.learner + 1,
            self.set.question_id(at.question)
        ));
        self.by_learner(at.learner, &format!("/attempts/{}/reveal", attempt[0]), &[])
    }

    fn regrade(&mut self) -> bool {
        self.is_module = !self.is_module;
        let owner = &mut self.school.owner;
        let page = format!("/teach/exercises/{}", self.ordering);
        let draft = owner.submit(&format!("{page}/edit"), &[]).path;
        let fields = [
            ("source", &*ordering_program()),
            ("decoys", "z"),
            ("is_module", &self.is_module.to_string()),
            ("action", "publish"),
        ];
        send_draft(owner, &draft, &fields).expect(200);
        let form = owner
            .open(&format!("{page}/regrade"))
            .form("[name=revision]");
        owner.send(&form).status == 200
    }

    fn form_on(&mut self, at: At) -> Option<Answer> {
        let form = self.learners[at.learner]
            .open(&self.set.questions[at.question])
            .form("#answer");
        let owned = |name| form.values(name).into_iter().map(str::to_owned).collect();
        Answer::of(&Response {
            lines: owned("line"),
            choices: owned("choice"),
            exit_code: form
                .values("ending")
                .first()
                .map(|code| code.parse().unwrap()),
            time: String::new(),
        })
    }
}

impl Exam for Served {
    /// The real clock runs on while the steps are taken.
    const SLACK: i64 = 40;

    fn new(setup: Setup) -> Self {
        let mut school = School::open();
        let ordering = publish(&mut school.owner, &ordering_program(), &[("decoys", "z")]);
        let race = publish(&mut school.owner, RACE, &[("kind", "race")]);
        let learners = (1..=LEARNERS)
            .map(|number| school.learner(&format!("Учень {number}"), &format!("learner{number}")));
        let learners = learners.collect();
        // The form takes whole minutes.
        let start = school.server.now().rounded_down(clock::minutes(1)) + clock::minutes(1);
        school.server.wait(start - school.server.now());
        let set = school.assign(&[
            ("exercise", &ordering),
            ("exercise", &race),
            (
                "due_at",
                &school.field_time(start + clock::minutes(setup.due_in_minutes.into())),
            ),
            (
                "minutes",
                &setup
                    .limit_minutes
                    .map(|it| it.to_string())
                    .unwrap_or_default(),
            ),
            ("most_tries", &setup.most_tries.to_string()),
            ("counted", &id_of(setup.counted)),
            ("withholds_feedback", &setup.withholds.to_string()),
            ("partial_credit", &setup.partial_credit.to_string()),
        ]);
        let mut exam = Self {
            school,
            set,
            learners,
            ordering,
            is_module: false,
            withholds: setup.withholds,
        };
        let points = POINTS.to_string();
        assert!(exam.by_owner("/edit", "#plan", |form| {
            form.with("points", &points).and("points", &points)
        }));
        exam
    }

    fn take(&mut self, step: Step) -> bool {
        let assignment = self.set.for_learner();
        match step {
            Step::Start(learner) => self.by_learner(learner, &format!("{assignment}/start"), &[]),
            Step::HandIn(learner) => {
                self.by_learner(learner, &format!("{assignment}/hand-in"), &[])
            }
            Step::Save(at, answer) => self.answer(at, answer, &[("action", "save")]),
            Step::StaleSave(at, answer) => self.answer(
                at,
                answer,
                &[("action", "save"), ("tab", "old"), ("edits", "0")],
            ),
            Step::Submit(at, answer) => self.answer(at, answer, &[]),
            Step::Reveal(at) => self.reveal(at),
            Step::Extend { learner, minutes } => self.adjust(learner, |form| {
                form.with("extra_minutes", &minutes.to_string())
            }),
            Step::AllowAgain(at) => {
                let question = self.set.question_id(at.question).to_owned();
                self.adjust(at.learner, |form| form.and("reopened", &question))
            }
            Step::GivePoints(at, points) => {
                let typed = points.map(|points| points.to_string()).unwrap_or_default();
                self.adjust(at.learner, |form| {
                    with_nth(form, "given", at.question, typed)
                })
            }
            Step::Pause => self.for_class(&[("action", "pause")]),
            Step::Resume => self.for_class(&[("action", "resume")]),
            Step::AddMinutes(minutes) => self.for_class(&[("minutes", &minutes.to_string())]),
            Step::ReleaseResults => self.for_class(&[("action", "release-results")]),
            Step::DropLastQuestion => {
                let question = self.set.question_id(1).to_owned();
                self.by_owner("/edit", "#plan", |form| form.and("dropped", &question))
            }
            Step::HalveFirstQuestion => self.by_owner("/edit", "#plan", |form| {
                with_nth(form, "points", 0, (POINTS / 2.0).to_string())
            }),
            Step::Regrade => self.regrade(),
            Step::Wait { seconds } => {
                self.school.server.wait(SignedDuration::from_secs(seconds));
                true
            }
            Step::Outage { seconds } => {
                self.school
                    .lose_power_for(SignedDuration::from_secs(seconds));
                for learner in &mut self.learners {
                    learner.url = self.school.server.url.clone();
                }
                true
            }
        }
    }

    fn look(&mut self, learner: usize) -> (Standing, i64) {
        let row = self
            .school
            .marks(&self.set)
            .remove(learner)
            .replace(',', ".");
        let cells: Vec<&str> = row.split(';').collect();
        let marks: Vec<Option<f64>> = cells[1..cells.len() - 1]
            .iter()
            .map(|cell| cell.parse().ok())
            .collect();
        let browser = &mut self.learners[learner];
        let clock = browser
            .open(&format!("{}/clock", self.set.for_learner()))
            .json();
        let own_total = browser
            .open(&self.set.for_learner())
            .texts(".verdict h2")
            .pop();
        let sees_marks = own_total.is_some() || !self.withholds;
        // The learner's page and the export must agree.
        if sees_marks && marks.iter().any(Option::is_some) {
            let total = cells.last().unwrap().replace('.', ",");
            assert!(
                own_total
                    .as_ref()
                    .unwrap()
                    .starts_with(&format!("Бали: {total} з")),
                "{own_total:?}: {row}"
            );
        }
        let stage = clock["stage"].as_str().unwrap().to_owned();
        let open_questions = if stage == "open" { marks.len() } else { 0 };
        let forms = (0..open_questions)
            .map(|question| self.form_on(At { learner, question }))
            .collect();
        (
            Standing {
                stage,
                sees_marks,
                marks,
                forms,
            },
            clock["seconds"].as_i64().unwrap(),
        )
    }
}
