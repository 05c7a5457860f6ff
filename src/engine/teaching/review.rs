//! Grades an answer and, if it is wrong, says why.

use serde::{Deserialize, Serialize};

use super::{misconceptions, reason, statement::Statement};
use crate::engine::{Answer, Checker, Program, Refusal, Rule, Verdict, output::is_blank};

/// The longest stall that is worth a mention, in milliseconds.
const LONGEST_STALL: i64 = 1_000;

/// The verdict on an answer, with its explanation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub verdict: Verdict,
    /// Set for a wrong answer.
    pub diagnosis: Option<Diagnosis>,
}

/// Why an answer is wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// The rule that its first wrong line breaks.
    pub reason: Statement,
    /// The ids of the misconceptions that lead to this very answer.
    pub misconceptions: Vec<String>,
    /// The stall that would make the whole answer possible, if any would.
    pub stall_ms: Option<i64>,
}

impl Diagnosis {
    /// The sentences to show: the reason, and then the stall.
    pub fn statements(&self) -> impl Iterator<Item = Statement> + use<> {
        let stall = self
            .stall_ms
            .map(|ms| Statement::new("needs-stall").number("ms", ms));
        [self.reason.clone()].into_iter().chain(stall)
    }
}

/// Grades and explains an answer. `checker` must be one for `program`.
pub fn review(
    mut checker: Checker,
    program: &Program,
    rule: Rule,
    answer: &Answer,
) -> Result<Review, Refusal> {
    let verdict = checker.check(rule, answer)?;
    let diagnosis = if let Verdict::Graded(grade) = verdict
        && let Some(first_wrong) = grade.first_wrong
    {
        Some(diagnose(checker, program, rule, answer, first_wrong)?)
    } else {
        None
    };
    Ok(Review { verdict, diagnosis })
}

fn diagnose(
    mut checker: Checker,
    program: &Program,
    rule: Rule,
    answer: &Answer,
    first_wrong: usize,
) -> Result<Diagnosis, Refusal> {
    let valid_part = &answer.lines[..first_wrong];
    let valid = valid_part.iter().filter(|line| !is_blank(line)).count();
    let real = checker.first_orders(rule)?;
    let reason = reason::find(&mut checker, program, rule, answer, valid, &real)?;
    let stall_ms = needed_stall(&mut checker, rule, answer);
    // Frees its interpreters for the misconceptions' own checkers.
    drop(checker);
    Ok(Diagnosis {
        reason: reason.unwrap_or_else(|| Statement::new("impossible")),
        misconceptions: misconceptions::behind(program, answer, &real.orders),
        stall_ms,
    })
}

/// The shortest stall under which the whole answer can be printed, by binary search.
fn needed_stall(checker: &mut Checker, rule: Rule, answer: &Answer) -> Option<i64> {
    let mut is_enough = |stall| checker.can_print(rule.with_stall(stall), answer) == Ok(true);
    if !is_enough(LONGEST_STALL) {
        return None;
    }
    let mut too_short = rule.bounds.stall;
    let mut enough = LONGEST_STALL;
    while enough - too_short > 1 {
        let middle = too_short.midpoint(enough);
        if is_enough(middle) {
            enough = middle;
        } else {
            too_short = middle;
        }
    }
    Some(enough)
}
