//! Sittings as a model: seeded random sequences of everything that can happen in an exam.
//!
//! `rules` says what must come of each step, in terms of time left and answers given. The same
//! sequences drive the pure state machines by the thousand, and a few of them the real server.

mod machine;
mod questions;
mod rules;
mod served;

use fastrand::Rng;
use loopquiz::classes::scoring::Counted;

use self::{questions::Answer, rules::Rules};

const LEARNERS: usize = 2;
const QUESTIONS: usize = 2;
const POINTS: f64 = 4.0;

#[derive(Clone, Copy)]
struct Setup {
    withholds: bool,
    counted: Counted,
    partial_credit: bool,
    most_tries: u32,
    limit_minutes: Option<u32>,
    due_in_minutes: u32,
}

/// One learner's work on one question.
#[derive(Clone, Copy, Debug)]
struct At {
    learner: usize,
    question: usize,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Start(usize),
    HandIn(usize),
    Save(At, Answer),
    /// From a tab that was opened before any change.
    StaleSave(At, Answer),
    Submit(At, Answer),
    Reveal(At),

    Extend {
        learner: usize,
        minutes: u32,
    },
    AllowAgain(At),
    GivePoints(At, Option<f64>),
    Pause,
    Resume,
    AddMinutes(u32),
    ReleaseResults,
    DropLastQuestion,
    HalveFirstQuestion,
    /// The first question's program becomes an ES module, or stops being one.
    Regrade,

    Wait {
        seconds: i64,
    },
    Outage {
        seconds: i64,
    },
}

/// How one learner's exam stands.
#[derive(Debug, PartialEq)]
struct Standing {
    stage: String,
    sees_marks: bool,
    /// As the instructor sees them. A dropped question has none.
    marks: Vec<Option<f64>>,
    /// What each question's form holds, while the sitting is open.
    forms: Vec<Option<Answer>>,
}

/// Something that sits the exam.
trait Exam {
    /// How many seconds its clock may be off.
    const SLACK: i64;

    fn new(setup: Setup) -> Self;

    /// Returns whether the step was accepted.
    fn take(&mut self, step: Step) -> bool;

    /// A learner's standing, and their seconds left.
    fn look(&mut self, learner: usize) -> (Standing, i64);
}

fn random_setup(random: &mut Rng) -> Setup {
    Setup {
        withholds: random.bool(),
        counted: [Counted::Best, Counted::First, Counted::Last][random.usize(..3)],
        partial_credit: random.u8(..4) > 0,
        most_tries: random.u32(1..4),
        limit_minutes: (random.u8(..4) > 0).then(|| random.u32(10..40)),
        due_in_minutes: random.u32(20..70),
    }
}

fn random_step(random: &mut Rng) -> Step {
    let learner = random.usize(..LEARNERS);
    let at = At {
        learner,
        question: usize::from(random.u8(..4) == 0),
    };
    let answer = Answer::random(at.question, random);
    let seconds = random.i64(60..15 * 60);
    let minutes = random.u32(2..20);
    match random.u8(..100) {
        0..10 => Step::Start(learner),
        10..12 => Step::HandIn(learner),
        12..36 => Step::Save(at, answer),
        36..39 => Step::StaleSave(at, answer),
        39..51 => Step::Submit(at, answer),
        51..55 => Step::Reveal(at),
        55..63 => Step::Extend { learner, minutes },
        63..66 => Step::AllowAgain(at),
        66..68 => Step::GivePoints(at, random.bool().then(|| random.u8(..5).into())),
        68..71 => Step::Pause,
        71..78 => Step::Resume,
        78..80 => Step::AddMinutes(minutes),
        80 => Step::ReleaseResults,
        81 => Step::DropLastQuestion,
        82 => Step::HalveFirstQuestion,
        83..85 => Step::Regrade,
        85..88 => Step::Outage { seconds },
        _ => Step::Wait { seconds },
    }
}

fn check<E: Exam>(seed: u64, length: usize) {
    let mut random = Rng::with_seed(seed);
    let setup = random_setup(&mut random);
    let mut rules = Rules::new(setup);
    let mut exam = E::new(setup);
    let mut history = Vec::new();
    while history.len() < length {
        let step = random_step(&mut random);
        let mut steps = vec![step];
        // What is on its way at such a moment has a few seconds of grace, which the rules leave out.
        if matches!(step, Step::Pause | Step::HandIn(_)) {
            steps.push(Step::Wait { seconds: 60 });
        }
        if !rules.can_tell(&steps) {
            continue;
        }
        for step in steps {
            history.push(step);
            assert_eq!(
                exam.take(step),
                rules.take(step),
                "seed {seed}: {history:#?}"
            );
        }
        for learner in 0..LEARNERS {
            let (standing, left) = exam.look(learner);
            let (expected, expected_left) = rules.look(learner);
            assert_eq!(
                standing, expected,
                "seed {seed}, learner {learner}: {history:?}"
            );
            if expected.stage != "closed" {
                let error = (left - expected_left).abs();
                assert!(
                    error <= E::SLACK,
                    "seed {seed}: {left} s left, not {expected_left}: {history:?}"
                );
            }
        }
    }
}

#[test]
fn the_state_machines_follow_the_rules() {
    for seed in 0..5_000 {
        check::<machine::Machine>(seed, 60);
    }
}

#[test]
fn the_server_follows_the_rules() {
    for seed in 0..6 {
        check::<served::Served>(seed, 40);
    }
}
