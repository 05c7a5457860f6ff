//! The exam on the product's pure state machines, with no server and no database.

use jiff::SignedDuration;
use loopquiz::{
    classes::{
        assignments::{Question, Source, Terms},
        scoring::Scoring,
        sittings::{
            ClassTime, OwnTime, Sitting, Stage,
            schedule::{Extension, MemberEvent, Schedule, TimeEvent},
        },
        work::{
            Record, SavedAnswer, Work,
            events::{Judged, Tab, WorkEvent},
        },
    },
    clock::{self, Time},
    i18n::{Lang, id_of},
    ids::ExerciseId,
};

use super::{Answer, At, Exam, LEARNERS, POINTS, QUESTIONS, Setup, Standing, Step};

pub struct Machine {
    now: Time,
    schedule: Schedule,
    /// By learner and by question.
    desks: Vec<Vec<Desk>>,
    is_module: bool,
}

/// Work, with the answer of each try.
#[derive(Clone)]
struct Desk {
    work: Work,
    attempts: Vec<Answer>,
}

fn blank_desk(question: usize) -> Desk {
    let source = Source::Exercise {
        id: ExerciseId::new(question.to_string()),
        revision: None,
    };
    let work = Work {
        question: Question {
            id: (question as i64).into(),
            source,
            points: POINTS,
            dropped: false,
        },
        variant_id: None,
        version: 0,
        last_attempt: None,
        record: Record {
            has_few_choices: question == 1,
            ..Record::default()
        },
    };
    Desk {
        work,
        attempts: Vec::new(),
    }
}

fn saved(answer: Answer, is_sent: bool) -> Option<SavedAnswer> {
    Some(SavedAnswer {
        revision: 1.into(),
        lang: Lang::Uk,
        response: answer.response(),
        is_complete: answer.is_complete(),
        is_sent,
        shortened_from: None,
    })
}

impl Machine {
    fn on_work(&mut self, at: At, event: WorkEvent, answer: Option<Answer>) -> bool {
        let desk = &mut self.desks[at.learner][at.question];
        let Ok(record) = desk
            .work
            .apply(&self.schedule.sittings[at.learner], event, self.now)
        else {
            return false;
        };
        if record.tries.count() > desk.work.record.tries.count() {
            desk.attempts.push(answer.unwrap());
        }
        desk.work.record = record;
        true
    }

    /// The tab that made the last change, and has not been reloaded since. Else a fresh one.
    fn current_tab(&self, at: At) -> Tab {
        let record = &self.desks[at.learner][at.question].work.record;
        let edits_seen = if record.edited_in.is_some() {
            0
        } else {
            record.edits
        };
        Tab {
            id: Some("current".to_owned()),
            edits_seen: Some(edits_seen),
        }
    }

    fn on_time(&mut self, event: TimeEvent) -> bool {
        let seen_until = event.seen_until(self.now);
        let Ok(after) = self.schedule.apply(event, self.now) else {
            return false;
        };
        for sitting in after.reopened_since(&self.schedule, seen_until) {
            let learner: usize = sitting.member_id.to_string().parse().unwrap();
            for Desk { work, .. } in &mut self.desks[learner] {
                work.record = work
                    .apply(sitting, WorkEvent::ReopenAfterResults, self.now)
                    .unwrap();
            }
        }
        self.schedule = after;
        true
    }

    fn on_member(&mut self, learner: usize, event: MemberEvent) -> bool {
        self.on_time(TimeEvent::Member((learner as i64).into(), event))
    }

    fn submit(&mut self, at: At, answer: Answer) -> bool {
        let event = if self.schedule.terms.withholds_feedback {
            WorkEvent::Save(saved(answer, true), Tab::default())
        } else {
            WorkEvent::Submit {
                score: answer.score(self.is_module),
                tab: Tab::default(),
            }
        };
        answer.is_complete() && self.on_work(at, event, Some(answer))
    }

    fn change_question(&mut self, question: usize, change: impl Fn(&mut Desk)) -> bool {
        for desks in &mut self.desks {
            change(&mut desks[question]);
        }
        true
    }

    fn regrade(&mut self) -> bool {
        self.is_module = !self.is_module;
        let is_module = self.is_module;
        self.change_question(0, |desk| {
            for (the_try, answer) in desk.work.record.tries.all.iter_mut().zip(&desk.attempts) {
                the_try.score = answer.score(is_module);
            }
        })
    }

    fn mark_overdue(&mut self, at: At) {
        let record = &self.desks[at.learner][at.question].work.record;
        let judge = |saved: &SavedAnswer| {
            let answer = Answer::of(&saved.response)?;
            let judged = Judged {
                score: answer.score(self.is_module),
                is_complete: answer.is_complete(),
                is_sent: saved.is_sent,
            };
            Some((answer, judged))
        };
        let best = record
            .answers_to_mark()
            .filter_map(judge)
            .reduce(|best, next| {
                if next.1.score > best.1.score {
                    next
                } else {
                    best
                }
            });
        let (answer, judged) = best.unzip();
        assert!(self.on_work(at, WorkEvent::Mark(judged), answer));
    }
}

impl Exam for Machine {
    const SLACK: i64 = 0;

    fn new(setup: Setup) -> Self {
        let now = Time::from_seconds(1_000_000);
        let terms = Terms {
            title: String::new(),
            opens_at: now,
            due_at: now + clock::minutes(setup.due_in_minutes.into()),
            most_tries: Some(setup.most_tries),
            minutes: setup.limit_minutes,
            withholds_feedback: setup.withholds,
            scoring: Scoring {
                counted: setup.counted,
                partial_credit: setup.partial_credit,
            },
        };
        let class_time = ClassTime {
            results_at: terms.due_at,
            ..ClassTime::default()
        };
        let sitting = |member: i64| Sitting {
            assignment_id: 1.into(),
            member_id: member.into(),
            user_id: Some(member.into()),
            removed: false,
            class_name: String::new(),
            time_zone: String::new(),
            terms: terms.clone(),
            class_time,
            own_time: OwnTime::default(),
        };
        let sittings = (0..LEARNERS as i64).map(sitting).collect();
        Self {
            now,
            schedule: Schedule {
                terms,
                class_time,
                sittings,
            },
            desks: vec![(0..QUESTIONS).map(blank_desk).collect(); LEARNERS],
            is_module: false,
        }
    }

    fn take(&mut self, step: Step) -> bool {
        match step {
            Step::Start(learner) => self.on_member(learner, MemberEvent::Start),
            Step::HandIn(learner) => self.on_member(learner, MemberEvent::HandIn),
            Step::Save(at, answer) => {
                let event = WorkEvent::Save(saved(answer, false), self.current_tab(at));
                self.on_work(at, event, None)
            }
            Step::StaleSave(at, answer) => {
                let tab = Tab {
                    id: Some("old".to_owned()),
                    edits_seen: Some(0),
                };
                self.on_work(at, WorkEvent::Save(saved(answer, false), tab), None)
            }
            Step::Submit(at, answer) => self.submit(at, answer),
            Step::Reveal(at) => self.on_work(at, WorkEvent::Reveal, None),
            Step::Extend { learner, minutes } => {
                let until = self.schedule.sittings[learner].own_time.extended_to;
                self.on_member(
                    learner,
                    MemberEvent::Extend(Extension {
                        until,
                        minutes: Some(minutes),
                    }),
                )
            }
            Step::AllowAgain(at) => self.on_work(at, WorkEvent::AllowAgain, None),
            Step::GivePoints(at, points) => self.on_work(at, WorkEvent::GivePoints(points), None),
            Step::Pause => self.on_time(TimeEvent::Pause),
            Step::Resume => self.on_time(TimeEvent::Resume),
            Step::AddMinutes(minutes) => self.on_time(TimeEvent::AddMinutes(minutes)),
            Step::ReleaseResults => self.on_time(TimeEvent::ReleaseResults),
            Step::DropLastQuestion => {
                self.change_question(QUESTIONS - 1, |desk| desk.work.question.dropped = true)
            }
            Step::HalveFirstQuestion => {
                self.change_question(0, |desk| desk.work.question.points /= 2.0)
            }
            Step::Regrade => self.regrade(),
            Step::Wait { seconds } => {
                self.now = self.now + SignedDuration::from_secs(seconds);
                true
            }
            Step::Outage { seconds } => {
                let since = self.now;
                self.now = self.now + SignedDuration::from_secs(seconds);
                self.on_time(TimeEvent::Outage { since })
            }
        }
    }

    fn look(&mut self, learner: usize) -> (Standing, i64) {
        for question in 0..QUESTIONS {
            self.mark_overdue(At { learner, question });
        }
        let sitting = &self.schedule.sittings[learner];
        let desks = || {
            self.desks[learner]
                .iter()
                .filter(|desk| !desk.work.question.dropped)
        };
        let in_form = |desk: &Desk| match &desk.work.record.saved {
            Some(saved) => Answer::of(&saved.response),
            None => desk.attempts.last().copied(),
        };
        let stage = sitting.stage(self.now);
        let standing = Standing {
            stage: id_of(stage),
            sees_marks: !sitting.is_withheld(self.now),
            marks: desks().map(|desk| desk.work.earned(sitting)).collect(),
            forms: if stage == Stage::Open {
                desks().map(in_form).collect()
            } else {
                Vec::new()
            },
        };
        (standing, sitting.time_left(self.now).as_secs())
    }
}
