//! Generates practice programs from a seed. Candidates are drawn at random from the `patterns` of a
//! concept, and the engine picks the first that makes a fair question.

mod composer;
mod layout;
mod patterns;
mod snippets;

use std::{collections::BTreeSet, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use self::composer::{Composer, Difficulty};
use super::{
    Cause, Checker, Order, Orders, Program, Refusal, Rule,
    teaching::{Concept, Misconception},
};

const MAX_ORDERS: usize = 6;
/// The most candidates for one recipe. It only keeps a fault in a pattern from running for ever.
const MAX_CANDIDATES: usize = 1_000;

/// Everything that decides a practice program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub concept: Concept,
    /// From 1 to 3.
    pub difficulty: u8,
    pub seed: u64,
    /// The id of a misconception of this concept, which a right answer has to rule out.
    pub aim: Option<String>,
}

/// Makes the program of a recipe. The same recipe always gives the same program.
pub fn generate(recipe: &Recipe) -> Result<Program, Refusal> {
    let Some(difficulty) = Difficulty::new(recipe.difficulty) else {
        return Err(unsupported(format!("difficulty {}", recipe.difficulty)));
    };
    let aim = aim_of(recipe)?;

    let mut composer = Composer::new(
        recipe.seed,
        difficulty,
        aim.map(|misconception| misconception.id),
    );
    let may_race = matches!(
        recipe.concept,
        Concept::TimeoutVsImmediate | Concept::ThreadPool
    );
    // Settled before drawing, or whichever kind is easier to find would crowd out the other.
    let orders = match (may_race, aim) {
        (true, Some(_)) => 1..=MAX_ORDERS,
        (true, None) if composer.rng.bool() => 2..=MAX_ORDERS,
        _ => 1..=1,
    };
    let requirements = Requirements {
        orders,
        printed: difficulty.allowed_prints(),
        aim,
    };

    for _ in 0..MAX_CANDIDATES {
        let statements = patterns::draw(recipe.concept, &mut composer);
        if let Some(program) = layout::lay_out(recipe.concept, &statements, &mut composer.rng)
            && requirements.are_met_by(&program)
        {
            return Ok(program);
        }
    }
    Err(Cause::Timeout.into())
}

fn aim_of(recipe: &Recipe) -> Result<Option<&'static Misconception>, Refusal> {
    let Some(id) = &recipe.aim else {
        return Ok(None);
    };
    match recipe.concept.misconceptions().find(|known| known.id == id) {
        Some(misconception) => Ok(Some(misconception)),
        None => Err(unsupported(id.clone())),
    }
}

fn unsupported(subject: String) -> Refusal {
    Refusal::new(Cause::Unsupported, subject, 0)
}

/// What a candidate must be like.
struct Requirements {
    /// How many orders it may have.
    orders: RangeInclusive<usize>,
    /// How many lines each order may have.
    printed: RangeInclusive<usize>,
    aim: Option<&'static Misconception>,
}

impl Requirements {
    fn are_met_by(&self, program: &Program) -> bool {
        let Some(real) = self.fair_orders(program) else {
            return false;
        };
        self.aim
            .is_none_or(|misconception| misconception.is_refuted_by(program, &real))
    }

    /// The orders of a program, if it makes a fair question.
    fn fair_orders(&self, program: &Program) -> Option<Vec<Order>> {
        let mut checker = Checker::new(program).ok()?;
        let Orders { orders, cut_short } = checker
            .some_orders(Rule::default(), self.orders.end() + 1)
            .ok()?;
        let is_fair = cut_short.is_none()
            && self.orders.contains(&orders.len())
            && orders.iter().all(|order| {
                self.printed.contains(&order.output.len()) && takes_thought(program, order)
            })
            && checker.is_stable().ok()?;
        is_fair.then_some(orders)
    }
}

/// Whether the lines are distinct labels, in neither the source's order nor the alphabet's.
fn takes_thought(program: &Program, order: &Order) -> bool {
    let positions: Option<Vec<usize>> = order
        .output
        .iter()
        .map(|line| program.source.find(&format!("'{line}'")))
        .collect();
    let Some(positions) = positions else {
        return false;
    };
    let are_distinct = BTreeSet::from_iter(&positions).len() == positions.len();
    are_distinct && !positions.is_sorted() && !order.output.is_sorted()
}
