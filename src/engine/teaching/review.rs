//! Grades an answer and, if it is wrong, says why.

use serde::{Deserialize, Serialize};

use super::{absence, misconceptions, precedence, statement::Statement, trace::Trace};
use crate::engine::{
    Answer, Bounds, Checker, Order, Orders, Program, Queue, Refusal, Rule, Verdict,
    output::{matches, normalize},
};

/// A machine that freezes for longer than this is not worth a mention.
const LONGEST_STALL: i64 = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub verdict: Verdict,
    /// For a wrong answer.
    pub diagnosis: Option<Diagnosis>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub reason: Statement,
    pub misconceptions: Vec<String>,
    /// The whole answer would be possible if the process could stall for this long.
    pub stall_ms: Option<i64>,
}

impl Diagnosis {
    pub fn statements(&self) -> impl Iterator<Item = Statement> + use<> {
        let stall = self
            .stall_ms
            .map(|ms| Statement::new("needs-stall").number("ms", ms));
        [self.reason.clone()].into_iter().chain(stall)
    }
}

/// `checker` is the program's.
pub fn review(
    mut checker: Checker,
    program: &Program,
    rule: Rule,
    answer: &Answer,
) -> Result<Review, Refusal> {
    let verdict = checker.check(rule, answer)?;
    let Verdict::Graded(grade) = verdict else {
        return Ok(Review {
            verdict,
            diagnosis: None,
        });
    };
    let Some(first_wrong) = grade.first_wrong else {
        return Ok(Review {
            verdict,
            diagnosis: None,
        });
    };

    let valid = Answer {
        lines: answer.lines[..first_wrong].to_vec(),
        exit_code: None,
    }
    .graded()
    .len();
    let real = checker.first_orders(rule)?;
    let reason = reason(&mut checker, program, rule, answer, valid, &real)?
        .unwrap_or_else(|| Statement::new("impossible"));
    let stall_ms = needed_stall(&mut checker, rule, answer);
    drop(checker);
    Ok(Review {
        verdict,
        diagnosis: Some(Diagnosis {
            reason,
            misconceptions: misconceptions::behind(program, answer, &real.orders),
            stall_ms,
        }),
    })
}

/// The answer's first `valid` lines can be printed, and its next line or its ending cannot.
fn reason(
    checker: &mut Checker,
    program: &Program,
    rule: Rule,
    answer: &Answer,
    valid: usize,
    real: &Orders,
) -> Result<Option<Statement>, Refusal> {
    let lines = answer.graded();
    let mut orders = real.orders.clone();
    let all_listed = real.cut_short.is_none();
    orders.extend(
        checker
            .run_beginning_with(rule, &lines[..valid])?
            .map(|witness| checker.trie().order(witness.end)),
    );
    // Where orders are too many to list, the run that merely puts the wanted line one place later matters most.
    if let [wanted, next, ..] = &lines[valid..] {
        let swapped = [&lines[..valid], &[next.clone(), wanted.clone()]].concat();
        orders.extend(
            checker
                .run_beginning_with(rule, &swapped)?
                .map(|witness| checker.trie().order(witness.end)),
        );
    }
    // Each order that begins as the answer does, with what it goes on to print.
    let continuations: Vec<(&Order, Vec<String>)> = (orders.iter())
        .filter(|order| {
            order
                .graded()
                .zip(&lines[..valid])
                .filter(|(printed, given)| matches(&normalize(printed), given))
                .count()
                == valid
        })
        .map(|order| (order, order.graded().skip(valid).map(normalize).collect()))
        .collect();
    let wanted = lines.get(valid);
    let position = |rest: &[String]| {
        rest.iter()
            .position(|printed| wanted.is_some_and(|wanted| matches(printed, wanted)))
    };

    // The run that comes closest to the answer shows what cannot be avoided.
    let Some((closest, rest)) = continuations
        .iter()
        .min_by_key(|(_, rest)| (position(rest).unwrap_or(usize::MAX), rest.len()))
    else {
        return Ok(None);
    };
    let Some((witness, timeline)) = checker.least_delayed_run(rule, closest)? else {
        return Ok(None);
    };
    let trace = Trace::new(checker.trie(), witness.end, Some(&timeline));
    Ok(Some(match (wanted, position(rest)) {
        (Some(_), Some(late)) => {
            let always_earlier = |line: &String| {
                continuations
                    .iter()
                    .all(|(_, rest)| rest[..position(rest).unwrap_or(rest.len())].contains(line))
            };
            let early = rest[..late].iter().position(always_earlier);
            let is_certain = early.is_some()
                && (all_listed
                    || trace.phase_of(trace.printed[valid + early.unwrap_or_default()].task)
                        != Queue::Poll);
            precedence::explain(
                &trace,
                valid,
                (valid + early.unwrap_or_default(), is_certain),
                valid + late,
            )
        }
        (Some(wanted), None) => absence::explain(&trace, &orders, program, wanted),
        (None, _) if !rest.is_empty() => Statement::new("missing-lines")
            .number("count", rest.len())
            .number("given", valid)
            .with("first", trace.describe(trace.printed[valid].task)),
        (None, _) => {
            let (code, crashed, line) = trace.ending();
            let rule = if crashed {
                "ends-in-crash"
            } else {
                "ends-with-code"
            };
            Statement::new(rule).number("code", code).number("at", line)
        }
    }))
}

fn needed_stall(checker: &mut Checker, rule: Rule, answer: &Answer) -> Option<i64> {
    let mut is_enough = |stall| {
        checker.can_print(
            Rule {
                bounds: Bounds {
                    stall,
                    ..rule.bounds
                },
                ..rule
            },
            answer,
        ) == Ok(true)
    };
    let (mut too_short, mut enough) = (rule.bounds.stall, LONGEST_STALL);
    if !is_enough(enough) {
        return None;
    }
    while enough - too_short > 1 {
        let middle = too_short.midpoint(enough);
        if is_enough(middle) {
            enough = middle
        } else {
            too_short = middle
        }
    }
    Some(enough)
}
