//! The exam's two questions and the answers that learners give: an order with an ending to choose,
//! and "guaranteed or a race".

use std::sync::LazyLock;

use fastrand::Rng;
use loopquiz::{
    engine::{self, Program},
    grading::Response,
};

use crate::school::CHAIN;

/// Each letter is a line. The last of these is the right order with a decoy after it.
const ORDERS: [&str; 7] = ["a", "abc", "abcd", "abcde", "abdce", "edcba", "abcdez"];
const CHOICES: [&str; 2] = ["guaranteed", "race"];

/// The engine's score for each order, as a script and as an ES module.
static SCORES: LazyLock<[[f64; ORDERS.len()]; 2]> = LazyLock::new(|| {
    ["main.js", "main.mjs"].map(|name| {
        let valid = crate::orders(&Program::new(name, &ordering_program()));
        ORDERS.map(|letters| {
            let lines = letters.chars().map(String::from).collect();
            engine::grade(
                &valid,
                &engine::Answer {
                    lines,
                    exit_code: None,
                },
            )
            .score
        })
    })
});

pub fn ordering_program() -> String {
    format!("{CHAIN}\nprocess.exitCode = 0;")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Order {
        letters: &'static str,
        has_ending: bool,
    },
    Race(&'static str),
}

impl Answer {
    pub fn random(question: usize, random: &mut Rng) -> Self {
        if question == 0 {
            Self::Order {
                letters: ORDERS[random.usize(..ORDERS.len())],
                has_ending: random.u8(..3) > 0,
            }
        } else {
            Self::Race(CHOICES[random.usize(..CHOICES.len())])
        }
    }

    /// The answer that a response is, unless it is blank.
    pub fn of(response: &Response) -> Option<Self> {
        let given = [response.lines.concat(), response.choices.concat()].concat();
        if let Some(choice) = CHOICES.into_iter().find(|choice| *choice == given) {
            return Some(Self::Race(choice));
        }
        let letters = ORDERS.into_iter().find(|letters| *letters == given)?;
        Some(Self::Order {
            letters,
            has_ending: response.exit_code.is_some(),
        })
    }

    pub fn response(self) -> Response {
        match self {
            Self::Order {
                letters,
                has_ending,
            } => Response {
                lines: letters.chars().map(String::from).collect(),
                exit_code: has_ending.then_some(0),
                ..Response::default()
            },
            Self::Race(choice) => Response {
                choices: vec![choice.to_owned()],
                ..Response::default()
            },
        }
    }

    pub fn is_complete(self) -> bool {
        !matches!(
            self,
            Self::Order {
                has_ending: false,
                ..
            }
        )
    }

    pub fn score(self, as_module: bool) -> f64 {
        match self {
            Self::Race(choice) => (choice == "race").into(),
            Self::Order {
                letters,
                has_ending,
            } => {
                let index = ORDERS.iter().position(|other| *other == letters).unwrap();
                let score = SCORES[usize::from(as_module)][index];
                let lines = letters.len() as f64;
                if has_ending {
                    score
                } else {
                    score * lines / (lines + 1.0)
                }
            }
        }
    }
}
