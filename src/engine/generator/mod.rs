//! Endless practice programs. Candidates are drawn at random, and the engine picks the first that makes a fair question.

mod code;
mod page;
mod scenes;
mod sketch;

use std::{collections::BTreeSet, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use self::sketch::{Level, Sketch};
use super::{
    Cause, Checker, Order, Orders, Program, Refusal, Rule,
    teaching::{Concept, Misconception},
};

const MAX_ORDERS: usize = 6;
/// Far more than any recipe needs; it only keeps a fault in a scene from running for ever.
const MAX_CANDIDATES: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub concept: Concept,
    /// From 1 to 3.
    pub difficulty: u8,
    pub seed: u64,
    /// A misconception of this concept, which a right answer has to rule out.
    pub aim: Option<String>,
}

/// The same recipe always gives the same program.
pub fn generate(recipe: &Recipe) -> Result<Program, Refusal> {
    let unsupported = |subject: String| Refusal::new(Cause::Unsupported, subject, 0);
    let level = Level::new(recipe.difficulty)
        .ok_or_else(|| unsupported(format!("difficulty {}", recipe.difficulty)))?;
    let misconception = |id: &String| {
        recipe
            .concept
            .misconceptions()
            .find(|misconception| misconception.id == id)
            .ok_or_else(|| unsupported(id.clone()))
    };
    let aim = recipe.aim.as_ref().map(misconception).transpose()?;

    let mut sketch = Sketch::new(
        recipe.seed,
        level,
        aim.map(|misconception| misconception.id),
    );
    let may_race = matches!(
        recipe.concept,
        Concept::TimeoutVsImmediate | Concept::ThreadPool
    );
    // Settled before drawing, or whichever kind is easier to find would crowd out the other.
    let orders = match (may_race, aim) {
        (true, Some(_)) => 1..=MAX_ORDERS,
        (true, None) if sketch.rng.bool() => 2..=MAX_ORDERS,
        _ => 1..=1,
    };
    let demands = Demands {
        orders,
        printed: level.printed(),
        aim,
    };

    (0..MAX_CANDIDATES)
        .find_map(|_| {
            let statements = scenes::draw(recipe.concept, &mut sketch);
            page::lay_out(recipe.concept, &statements, &mut sketch.rng)
                .filter(|program| demands.are_met_by(program))
        })
        .ok_or_else(|| Cause::Timeout.into())
}

struct Demands {
    orders: RangeInclusive<usize>,
    printed: RangeInclusive<usize>,
    aim: Option<&'static Misconception>,
}

impl Demands {
    fn are_met_by(&self, program: &Program) -> bool {
        self.fair_orders(program).is_some_and(|real| {
            self.aim
                .is_none_or(|misconception| misconception.is_refuted_by(program, &real))
        })
    }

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
    let places: Option<Vec<usize>> = order
        .output
        .iter()
        .map(|line| program.source.find(&format!("'{line}'")))
        .collect();
    places.is_some_and(|places| {
        BTreeSet::from_iter(&places).len() == places.len()
            && !places.is_sorted()
            && !order.output.is_sorted()
    })
}
