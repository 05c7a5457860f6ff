//! The analysis of a program: everything that the answer keys of its questions are derived from.

use serde::{Deserialize, Serialize};

use super::{
    Concept,
    earliest::{Earliest, earliest},
    misconceptions, races,
    statement::Statement,
    trace::Trace,
};
use crate::engine::{
    Bounds, Checker, CutShort, Order, Orders, Program, Queue, Refusal, Rule, guides::Witness,
    output::normalize,
};

/// The most orders that are examined for races and for rarity.
const ORDERS_STUDIED: usize = 120;
/// The stall from which an order that needs it is rare. Less is just a millisecond boundary or two.
const RARE_STALL: i64 = 3;

/// Which of the costlier parts of an analysis are wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Extras {
    /// Whether to find out if the program is stable.
    pub stability: bool,
    /// Whether to list what misconceptions would expect.
    pub mistakes: bool,
    /// The ids of the misconceptions to list them for, if not for all.
    pub mistakes_of: Option<Vec<String>>,
    /// A line whose earliest time to find.
    pub earliest: Option<String>,
    /// A concept whose misconceptions to test the program against.
    pub refuting: Option<Concept>,
}

/// A possible order, with what is known about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub order: Order,
    /// The queue of each graded line.
    pub queues: Vec<Queue>,
    /// Set for a rare order: the stall that it needs, in milliseconds.
    pub rare_stall: Option<i64>,
}

impl Outcome {
    fn new(order: Order, trace: &Trace) -> Self {
        let queues = trace
            .printed
            .iter()
            .map(|printed| trace.tasks[printed.task].queue)
            .collect();
        Self {
            order,
            queues,
            rare_stall: None,
        }
    }
}

/// What the engine knows about a program. It is stored as the answer key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// The possible orders, the rare ones last.
    pub outcomes: Vec<Outcome>,
    /// Why there may be more, or why `earliest` is missing. `None` if nothing was cut short.
    pub cut_short: Option<CutShort>,
    /// Which callbacks race, and what decides it.
    pub races: Vec<Statement>,
    /// Whether the program is stable, if that was asked.
    pub stable: Option<bool>,
    /// The orders that misconceptions would expect, if they were asked for.
    pub mistakes: Vec<Order>,
    pub earliest: Option<Earliest>,
    /// The ids of the misconceptions that a right answer rules out, if they were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refuted: Vec<String>,
    /// Files in its own folder that the program looked for and does not carry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_files: Vec<String>,
}

impl Analysis {
    pub fn orders(&self) -> impl Iterator<Item = &Order> + Clone {
        self.outcomes.iter().map(|outcome| &outcome.order)
    }
}

/// Lists a program's orders, explains its races, and adds the extras that are asked for.
pub fn analyze(program: &Program, extras: &Extras) -> Result<Analysis, Refusal> {
    let mut checker = Checker::new(program)?;
    let (Orders { orders, cut_short }, witnesses) = checker.witnessed_orders(Rule::default())?;
    let trace_of = |witness: &Witness| Trace::new(checker.trie(), witness.end, None);
    let runs = orders.iter().zip(witnesses.iter().map(trace_of));
    let races = races::explain(runs.take(ORDERS_STUDIED));
    let mut outcomes: Vec<Outcome> = orders
        .into_iter()
        .zip(&witnesses)
        .map(|(order, witness)| Outcome::new(order, &trace_of(witness)))
        .collect();
    let timed_line = extras.earliest.as_deref().map(normalize);
    let is_timed_line_printed = timed_line.as_ref().is_some_and(|line| {
        let prints_it = |witness: &Witness| {
            let trace = Trace::new(checker.trie(), witness.end, None);
            trace
                .printed
                .iter()
                .any(|printed| printed.normalized == *line)
        };
        witnesses.iter().any(prints_it)
    });
    if cut_short.is_none() && (2..=ORDERS_STUDIED).contains(&outcomes.len()) {
        mark_rare(&mut checker, &mut outcomes)?;
        outcomes.sort_by_key(|outcome| outcome.rare_stall);
    }

    let stable = if extras.stability {
        Some(checker.is_stable()?)
    } else {
        None
    };
    let earliest = match &timed_line {
        Some(line) => earliest(&mut checker, line)?,
        None => None,
    };
    // A line that prints has a time, unless the search for it was cut short.
    let lacks_time = is_timed_line_printed && earliest.is_none();
    let cut_short = cut_short.or(lacks_time.then_some(CutShort::OutOfTime));
    let missing_files = missing_files(&checker, program);
    // Frees its interpreters for the misconceptions' own checkers.
    drop(checker);

    let mistakes = if extras.mistakes {
        misconceptions::expectations(program, extras.mistakes_of.as_deref())
    } else {
        Vec::new()
    };
    let refuted = match extras.refuting {
        Some(concept) => refuted(concept, program, &outcomes),
        None => Vec::new(),
    };
    Ok(Analysis {
        outcomes,
        cut_short,
        races,
        stable,
        mistakes,
        earliest,
        refuted,
        missing_files,
    })
}

/// Sets `rare_stall`, by listing the orders under longer and longer stalls.
fn mark_rare(checker: &mut Checker, outcomes: &mut [Outcome]) -> Result<(), Refusal> {
    for stall in RARE_STALL - 1..Bounds::STANDARD.stall {
        let possible = checker.orders(Rule::default().with_stall(stall))?;
        if possible.cut_short.is_some() || possible.orders.len() == outcomes.len() {
            break;
        }
        for outcome in outcomes.iter_mut() {
            let prints_the_same = |order: &Order| order.output == outcome.order.output;
            if !possible.orders.iter().any(prints_the_same) {
                outcome.rare_stall = Some(stall + 1);
            }
        }
    }
    Ok(())
}

fn missing_files(checker: &Checker, program: &Program) -> Vec<String> {
    let is_carried = |name: &str| program.files.keys().any(|file| file.starts_with(name));
    checker
        .looked_for()
        .iter()
        .filter(|name| !name.is_empty() && !is_carried(name))
        .cloned()
        .collect()
}

/// The ids of the concept's misconceptions that a right answer rules out.
fn refuted(concept: Concept, program: &Program, outcomes: &[Outcome]) -> Vec<String> {
    let real: Vec<Order> = outcomes
        .iter()
        .map(|outcome| outcome.order.clone())
        .collect();
    concept
        .misconceptions()
        .filter(|misconception| misconception.is_refuted_by(program, &real))
        .map(|misconception| misconception.id.to_owned())
        .collect()
}
