//! Generates practice programs from a seed. Candidates are drawn at random from the `patterns` of a
//! concept, and the engine picks the first that makes a fair question.

mod composer;
mod layout;
mod patterns;
mod snippets;
mod twins;

use std::{collections::BTreeSet, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use self::{
    composer::{Composer, Difficulty},
    twins::{Family, Rivals},
};
use super::{
    Cause, Checker, NODE_LINES, Order, Orders, Program, Refusal, Rule,
    teaching::{self, Concept, Extras, Misconception},
};

const MAX_ORDERS: usize = 6;
/// So that a list of five options holds every order, and at least two that are impossible.
const MAX_ORDERS_OF_A_TWIN: usize = 3;
/// With fewer, naming each line's queue is only telling "now" from "later".
const LEAST_QUEUES: usize = 3;
/// The most candidates for one recipe. It only keeps a fault in a pattern from running for ever.
const MAX_CANDIDATES: usize = 1_000;
/// How many ways to place one family's calls are tried for each twin, before another is drawn.
const ARRANGEMENTS: usize = 6;

/// What a question will ask about a program.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    /// One order that it can print.
    Order,
    /// Whether it has other orders too. Half of the seeds give a program that has.
    Race,
    /// The queue of each line.
    Queues,
}

impl Purpose {
    /// Whether the concept has programs for such a question.
    pub fn suits(self, concept: Concept) -> bool {
        match self {
            Self::Order => true,
            Self::Race => Rivals::of(concept).is_some(),
            Self::Queues => patterns::has_varied_queues(concept),
        }
    }
}

/// Everything that decides a practice program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub concept: Concept,
    pub purpose: Purpose,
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
    let concept = recipe.concept;
    if !recipe.purpose.suits(concept) {
        return Err(unsupported(concept.id().to_owned()));
    }
    let aim = aim_of(recipe)?;

    let mut composer = Composer::new(
        recipe.seed,
        difficulty,
        aim.map(|misconception| misconception.id),
    );
    let requiring = |orders| Requirements {
        orders,
        printed: difficulty.allowed_prints(),
        aim,
    };
    let program = match recipe.purpose {
        Purpose::Order => {
            let requirements = requiring(orders_to_arrange(concept, aim, &mut composer));
            first_candidate(concept, &mut composer, |program| {
                requirements.orders_of(program).is_some()
            })
        }
        Purpose::Queues => {
            let requirements = requiring(1..=1);
            first_candidate(concept, &mut composer, |program| {
                requirements.orders_of(program).is_some() && count_queues(program) >= LEAST_QUEUES
            })
        }
        Purpose::Race => {
            let guaranteed = requiring(1..=1);
            let racing = requiring(2..=MAX_ORDERS_OF_A_TWIN);
            let twins = twins(concept, &mut composer, &guaranteed, &racing);
            twins.map(|pair| pair[composer.rng.usize(..2)].clone())
        }
    };
    Ok(program.ok_or(Cause::Timeout)?)
}

/// How many orders the program of an ordering question may have.
fn orders_to_arrange(
    concept: Concept,
    aim: Option<&Misconception>,
    composer: &mut Composer,
) -> RangeInclusive<usize> {
    let may_race = matches!(concept, Concept::TimeoutVsImmediate | Concept::ThreadPool);
    // Settled before drawing, or whichever kind is easier to find would crowd out the other.
    match (may_race, aim) {
        (true, Some(_)) => 1..=MAX_ORDERS,
        (true, None) if composer.rng.bool() => 2..=MAX_ORDERS,
        _ => 1..=1,
    }
}

fn first_candidate(
    concept: Concept,
    composer: &mut Composer,
    will_do: impl Fn(&Program) -> bool,
) -> Option<Program> {
    let mut candidates = (0..MAX_CANDIDATES).filter_map(|_| {
        let statements = patterns::draw(concept, composer);
        layout::lay_out(concept, &statements, &mut composer.rng)
    });
    candidates.find(will_do)
}

/// Two programs of one family: one that does not race, and one that does.
fn twins(
    concept: Concept,
    composer: &mut Composer,
    guaranteed: &Requirements,
    racing: &Requirements,
) -> Option<[Program; 2]> {
    let rivals = Rivals::of(concept)?;
    (0..MAX_CANDIDATES / ARRANGEMENTS).find_map(|_| {
        let family = Family::draw(&rivals, composer);
        let mut twin = |requirements: &Requirements| {
            (0..ARRANGEMENTS).find_map(|_| {
                let statements = family.arrange(composer);
                let program = layout::lay_out(concept, &statements, &mut composer.rng)?;
                let orders = requirements.orders_of(&program)?;
                orders.iter().all(is_on_every_node).then_some(program)
            })
        };
        Some([twin(guaranteed)?, twin(racing)?])
    })
}

/// A difference between versions of Node is not the race that a learner is asked to see.
fn is_on_every_node(order: &Order) -> bool {
    order.node == NODE_LINES
}

/// How many different queues a program prints from.
fn count_queues(program: &Program) -> usize {
    let Ok(analysis) = teaching::analyze(program, &Extras::default()) else {
        return 0;
    };
    let queues = analysis.outcomes.iter().flat_map(|outcome| &outcome.queues);
    BTreeSet::from_iter(queues).len()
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
    /// The orders of a program, if it meets them all.
    fn orders_of(&self, program: &Program) -> Option<Vec<Order>> {
        let real = self.fair_orders(program)?;
        self.aim
            .is_none_or(|misconception| misconception.is_refuted_by(program, &real))
            .then_some(real)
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
