//! All that questions about a program are keyed by.

use serde::{Deserialize, Serialize};

use super::{Concept, misconceptions, races, statement::Statement, trace::Trace};
use crate::engine::{
    Bounds, Checker, CutShort, Order, Orders, Program, Queue, Refusal, Rule, output::normalize,
};

/// Past this many orders, only the first ones are looked at closely.
const ORDERS_STUDIED: usize = 120;
/// A shorter stall is just a millisecond boundary or two.
const RARE_STALL: i64 = 3;
/// Smaller differences of time are the machine's, not the program's.
const NOTICEABLE_MS: i64 = 5;

/// The parts of an analysis that cost extra.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Extras {
    pub stability: bool,
    /// What misconceptions would expect.
    pub mistakes: bool,
    /// How soon this line can print.
    pub earliest: Option<String>,
    /// Which of this concept's misconceptions a right answer rules out.
    pub refuting: Option<Concept>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub order: Order,
    /// The queue of each graded line.
    pub queues: Vec<Queue>,
    /// Set for a rare order: the stall that it needs, in milliseconds.
    pub rare_stall: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Earliest {
    pub ms: i64,
    pub reason: Statement,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// The everyday ones first.
    pub outcomes: Vec<Outcome>,
    pub cut_short: Option<CutShort>,
    /// Which callbacks race, and what decides it.
    pub races: Vec<Statement>,
    pub stable: Option<bool>,
    pub mistakes: Vec<Order>,
    pub earliest: Option<Earliest>,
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

pub fn analyze(program: &Program, extras: &Extras) -> Result<Analysis, Refusal> {
    let mut checker = Checker::new(program)?;
    let (Orders { orders, cut_short }, witnesses) = checker.witnessed_orders(Rule::default())?;
    let traces = || {
        witnesses
            .iter()
            .map(|witness| Trace::new(checker.trie(), witness.end, None))
    };
    let races = races::explain(orders.iter().zip(traces()).take(ORDERS_STUDIED));
    let queues = traces().map(|trace| {
        trace
            .printed
            .iter()
            .map(|printed| trace.tasks[printed.task].queue)
            .collect()
    });
    let mut outcomes: Vec<Outcome> = orders
        .into_iter()
        .zip(queues)
        .map(|(order, queues)| Outcome {
            order,
            queues,
            rare_stall: None,
        })
        .collect();

    if cut_short.is_none() && (2..=ORDERS_STUDIED).contains(&outcomes.len()) {
        mark_rare(&mut checker, &mut outcomes)?;
        outcomes.sort_by_key(|outcome| outcome.rare_stall);
    }
    let stable = extras.stability.then(|| checker.is_stable()).transpose()?;
    let earliest = extras
        .earliest
        .as_ref()
        .map(|line| earliest(&mut checker, &normalize(line)))
        .transpose()?
        .flatten();
    let is_missing = |name: &&String| {
        !name.is_empty() && !program.files.keys().any(|file| file.starts_with(*name))
    };
    let missing_files = checker
        .looked_for()
        .iter()
        .filter(is_missing)
        .cloned()
        .collect();
    drop(checker);
    let mistakes = if extras.mistakes {
        misconceptions::expectations(program)
    } else {
        Vec::new()
    };
    let real: Vec<Order> = outcomes
        .iter()
        .map(|outcome| outcome.order.clone())
        .collect();
    let misconceptions = extras
        .refuting
        .into_iter()
        .flat_map(Concept::misconceptions);
    let refuted = misconceptions
        .filter(|misconception| misconception.is_refuted_by(program, &real))
        .map(|misconception| misconception.id.to_owned())
        .collect();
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

fn mark_rare(checker: &mut Checker, outcomes: &mut [Outcome]) -> Result<(), Refusal> {
    for stall in RARE_STALL - 1..Bounds::STANDARD.stall {
        let calm = checker.orders(Rule {
            bounds: Bounds {
                stall,
                ..Bounds::STANDARD
            },
            node: None,
        })?;
        if calm.cut_short.is_some() || calm.orders.len() == outcomes.len() {
            break;
        }
        for outcome in outcomes.iter_mut().filter(|outcome| {
            !calm
                .orders
                .iter()
                .any(|order| order.output == outcome.order.output)
        }) {
            outcome.rare_stall = Some(stall + 1);
        }
    }
    Ok(())
}

fn earliest(checker: &mut Checker, line: &str) -> Result<Option<Earliest>, Refusal> {
    let Some((ms, witness)) = checker.soonest_print(line)? else {
        return Ok(None);
    };
    let timeline = checker.timeline(Rule::default(), witness)?;
    let trace = Trace::new(checker.trie(), witness.end, Some(&timeline));
    let Some(printed) = trace
        .printed
        .iter()
        .find(|printed| printed.normalized == line)
    else {
        return Ok(None);
    };

    let turn = trace.tasks[printed.task].turn;
    let due = trace.tasks[turn].due;
    let reason = match trace.callback_of(turn).and_then(|callback| callback.delay) {
        Some(_) if ms - due > NOTICEABLE_MS => {
            Statement::new("soonest-blocked").number("due", rounded(due))
        }
        Some(delay) if due - delay > NOTICEABLE_MS => Statement::new("soonest-set-later")
            .number("set", rounded(due - delay))
            .number("delay", delay),
        Some(delay) => Statement::new("soonest-delay").number("delay", delay),
        None if ms > NOTICEABLE_MS => Statement::new("soonest-behind"),
        None => Statement::new("soonest-at-once"),
    };
    let reason = reason
        .printed("line", &printed.text)
        .number("ms", rounded(ms))
        .with("first", trace.describe(turn));
    Ok(Some(Earliest { ms, reason }))
}

/// Hides the millisecond that a busy-wait may lose or a zero delay gains.
fn rounded(ms: i64) -> i64 {
    if ms < 50 { ms } else { (ms + 5) / 10 * 10 }
}
