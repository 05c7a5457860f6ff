//! Finds the reason why an answer's first wrong line, or its ending, cannot come where it does.

use super::{
    absence,
    precedence::{self, Overtaking},
    statement::Statement,
    trace::Trace,
};
use crate::engine::{
    Answer, Checker, Order, Orders, Program, Queue, Refusal, Rule,
    output::{matches, normalize},
};

/// An order that begins with the valid part of the answer.
struct Continuation<'a> {
    order: &'a Order,
    /// The normalized lines that it goes on to print.
    rest: Vec<String>,
    /// Where among those it prints the answer's first wrong line, if it does.
    wanted_at: Option<usize>,
}

impl<'a> Continuation<'a> {
    fn new(order: &'a Order, valid_part: &[String], wanted: Option<&String>) -> Option<Self> {
        let mut printed = order.graded().map(normalize);
        for given in valid_part {
            if !matches(&printed.next()?, given) {
                return None;
            }
        }
        let rest: Vec<String> = printed.collect();
        let wanted_at =
            wanted.and_then(|wanted| rest.iter().position(|line| matches(line, wanted)));
        Some(Self {
            order,
            rest,
            wanted_at,
        })
    }

    /// The lines that it prints ahead of the wanted one.
    fn lines_ahead(&self) -> &[String] {
        &self.rest[..self.wanted_at.unwrap_or(self.rest.len())]
    }

    /// How far it is from the answer: the wanted line soonest, and then the shortest.
    fn distance(&self) -> (usize, usize) {
        (self.wanted_at.unwrap_or(usize::MAX), self.rest.len())
    }
}

/// Explains an answer whose first `valid` graded lines can be printed, and whose next line or
/// ending cannot. `None` if no run to explain it by is found.
pub fn find(
    checker: &mut Checker,
    program: &Program,
    rule: Rule,
    answer: &Answer,
    valid: usize,
    real: &Orders,
) -> Result<Option<Statement>, Refusal> {
    let lines = answer.graded();
    let wanted = lines.get(valid);
    let mut orders = real.orders.clone();
    orders.extend(orders_near(checker, rule, &lines, valid)?);
    let continuations: Vec<Continuation> = orders
        .iter()
        .filter_map(|order| Continuation::new(order, &lines[..valid], wanted))
        .collect();

    // The run that comes closest to the answer shows what cannot be avoided.
    let Some(closest) = continuations.iter().min_by_key(|next| next.distance()) else {
        return Ok(None);
    };
    let Some((witness, timeline)) = checker.least_delayed_run(rule, closest.order)? else {
        return Ok(None);
    };
    let trace = Trace::new(checker.trie(), witness.end, Some(&timeline));

    let reason = if let Some(wanted_at) = closest.wanted_at {
        let always_ahead = first_always_ahead(closest, &continuations);
        let blocker = valid + always_ahead.unwrap_or_default();
        // Among the orders that were not listed, another pool job may come first.
        let may_be_unlisted =
            real.cut_short.is_some() && trace.phase_of(trace.printed[blocker].task) == Queue::Poll;
        let overtaking = Overtaking {
            shown: valid,
            blocker,
            wanted: valid + wanted_at,
            is_certain: always_ahead.is_some() && !may_be_unlisted,
        };
        precedence::explain(&trace, overtaking)
    } else if let Some(wanted) = wanted {
        absence::explain(&trace, &orders, program, wanted)
    } else if closest.rest.is_empty() {
        wrong_ending(&trace)
    } else {
        Statement::new("missing-lines")
            .number("count", closest.rest.len())
            .number("given", valid)
            .with("first", trace.describe(trace.printed[valid].task))
    };
    Ok(Some(reason))
}

/// Orders that begin as the answer does, which a partial list may lack: any one, and one that merely
/// puts the wanted line one later.
fn orders_near(
    checker: &mut Checker,
    rule: Rule,
    lines: &[String],
    valid: usize,
) -> Result<Vec<Order>, Refusal> {
    let (valid_part, rest) = lines.split_at(valid);
    let mut witnesses = Vec::from_iter(checker.run_beginning_with(rule, valid_part)?);
    if let [wanted, next, ..] = rest {
        let swapped = [valid_part, &[next.clone(), wanted.clone()]].concat();
        witnesses.extend(checker.run_beginning_with(rule, &swapped)?);
    }
    let orders = witnesses
        .iter()
        .map(|witness| checker.trie().order(witness.end));
    Ok(orders.collect())
}

/// The index of the first line of `closest` that all continuations print ahead of the wanted line.
fn first_always_ahead(closest: &Continuation, all: &[Continuation]) -> Option<usize> {
    let is_always_ahead =
        |line: &String| all.iter().all(|other| other.lines_ahead().contains(line));
    closest.lines_ahead().iter().position(is_always_ahead)
}

fn wrong_ending(trace: &Trace) -> Statement {
    let ending = trace.ending();
    let rule = if ending.crashed {
        "ends-in-crash"
    } else {
        "ends-with-code"
    };
    Statement::new(rule)
        .number("code", ending.code)
        .number("at", ending.line)
}
