//! Checks one answer by following it through the search, so that not all orders have to be listed.

use serde::{Deserialize, Serialize};

use super::{Checker, Orders};
use crate::engine::{
    grade::{Answer, Grade, grade},
    guides::{Following, Witness},
    output::{Order, normalize},
    refusal::Refusal,
    rule::Rule,
    search::CutShort,
};

/// How many lines of a wrong answer are put right in search of the nearest order.
const MAX_REPAIRS: usize = 3;

/// The result of checking an answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Graded(Grade),
    /// The search ran out of budget. Such a search never calls an answer wrong.
    Undecided(CutShort),
}

impl Checker {
    /// Grades an answer without listing all orders, if they are many.
    pub fn check(&mut self, rule: Rule, answer: &Answer) -> Result<Verdict, Refusal> {
        let Orders {
            mut orders,
            cut_short,
        } = self.first_orders(rule)?;
        let against_listed = grade(&orders, answer);
        if cut_short.is_none() || against_listed.is_valid() {
            return Ok(Verdict::Graded(against_listed));
        }

        let mut following = Following::answer(answer);
        let cut_short = self.search(rule, &mut following)?;
        if following.witness.is_some() {
            return Ok(Verdict::Graded(Grade::VALID));
        }
        if let Some(reason) = cut_short {
            return Ok(Verdict::Undecided(reason));
        }

        let valid_lines = following.longest_prefix;
        orders.extend(self.nearest_order(rule, answer.graded(), valid_lines)?);
        Ok(Verdict::Graded(Grade {
            score: grade(&orders, answer).score,
            first_wrong: Some(answer.index_of_graded(valid_lines)),
        }))
    }

    /// Whether a run that prints exactly this answer is found.
    pub fn can_print(&mut self, rule: Rule, answer: &Answer) -> Result<bool, Refusal> {
        Ok(self.run_printing(rule, answer)?.is_some())
    }

    /// A run that prints exactly this answer.
    pub(super) fn run_printing(
        &mut self,
        rule: Rule,
        answer: &Answer,
    ) -> Result<Option<Witness>, Refusal> {
        self.follow(rule, Following::answer(answer))
    }

    /// A whole run whose first graded lines are these.
    pub(in crate::engine) fn run_beginning_with(
        &mut self,
        rule: Rule,
        lines: &[String],
    ) -> Result<Option<Witness>, Refusal> {
        self.follow(rule, Following::prefix(lines))
    }

    fn follow(&mut self, rule: Rule, mut following: Following) -> Result<Option<Witness>, Refusal> {
        self.search(rule, &mut following)?;
        Ok(following.witness)
    }

    /// An order near a wrong answer, for partial credit. Each repair takes the first wrong line, and
    /// moves up to there the line that a real run prints instead.
    fn nearest_order(
        &mut self,
        rule: Rule,
        mut lines: Vec<String>,
        mut valid_lines: usize,
    ) -> Result<Option<Order>, Refusal> {
        let mut nearest = None;
        for _ in 0..MAX_REPAIRS {
            let Some(witness) = self.run_beginning_with(rule, &lines[..valid_lines])? else {
                break;
            };
            let order = self.trie().order(witness.end);
            let printed_next = order.graded().nth(valid_lines).map(normalize);
            nearest = Some(order);
            let Some(printed_next) = printed_next else {
                break;
            };
            move_up(&mut lines, printed_next, valid_lines);

            let mut following = Following::prefix(&lines);
            self.search(rule, &mut following)?;
            if let Some(witness) = following.witness {
                return Ok(Some(self.trie().order(witness.end)));
            }
            valid_lines = following.longest_prefix;
        }
        Ok(nearest)
    }
}

/// Puts `line` at `index`, and removes its next occurrence if it has one.
fn move_up(lines: &mut Vec<String>, line: String, index: usize) {
    if let Some(offset) = lines[index..].iter().position(|later| *later == line) {
        lines.remove(index + offset);
    }
    lines.insert(index, line);
}
