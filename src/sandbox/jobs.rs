//! The work that a worker can be given. Each job crosses the pipe as one line of JSON.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::engine::{
    Answer, Checker, Order, Program, Refusal, Rule, Verdict,
    generator::{self, Recipe},
    teaching::{self, Analysis, Extras, Review, StableRewrite, Walk},
};

#[derive(Serialize, Deserialize)]
pub enum Request {
    Analyze(Analyze),
    Review(ReviewAnswer),
    Walk(WalkThrough),
    Generate(Recipe),
    Stabilize(Stabilize),
}

pub trait Job {
    type Output: DeserializeOwned;

    fn into_request(self) -> Request;

    /// Whether the engine stopped before it had the whole result.
    fn is_partial(_output: &Self::Output) -> bool {
        false
    }
}

/// Lists a program's orders.
#[derive(Clone, Serialize, Deserialize)]
pub struct Analyze(pub Program, pub Extras);

/// Explains a wrong answer.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReviewAnswer(pub Program, pub Answer);

/// Makes the stepper's frames for one order.
#[derive(Serialize, Deserialize)]
pub struct WalkThrough(pub Program, pub Order);

/// Proposes delays that make a program stable.
#[derive(Serialize, Deserialize)]
pub struct Stabilize(pub Program);

impl Job for Recipe {
    type Output = Program;

    fn into_request(self) -> Request {
        Request::Generate(self)
    }
}

impl Job for Stabilize {
    type Output = Vec<StableRewrite>;

    fn into_request(self) -> Request {
        Request::Stabilize(self)
    }
}

impl Job for Analyze {
    type Output = Analysis;

    fn into_request(self) -> Request {
        Request::Analyze(self)
    }

    fn is_partial(analysis: &Analysis) -> bool {
        analysis.cut_short.is_some()
    }
}

impl Job for ReviewAnswer {
    type Output = Review;

    fn into_request(self) -> Request {
        Request::Review(self)
    }

    fn is_partial(review: &Review) -> bool {
        !matches!(review.verdict, Verdict::Graded(_))
    }
}

impl Job for WalkThrough {
    type Output = Option<Walk>;

    fn into_request(self) -> Request {
        Request::Walk(self)
    }
}

pub fn reply<T: Serialize>(result: Result<T, Refusal>) -> String {
    serde_json::to_string(&result).expect("the engine's results are plain data")
}

impl Request {
    pub fn run(self) -> String {
        match self {
            Self::Analyze(Analyze(program, extras)) => reply(teaching::analyze(&program, &extras)),
            Self::Review(ReviewAnswer(program, answer)) => {
                reply(Checker::new(&program).and_then(|checker| {
                    teaching::review(checker, &program, Rule::default(), &answer)
                }))
            }
            Self::Generate(recipe) => reply(generator::generate(&recipe)),
            Self::Stabilize(Stabilize(program)) => reply(teaching::stable_rewrites(&program)),
            Self::Walk(WalkThrough(program, order)) => reply(teaching::walk(&program, &order)),
        }
    }
}
