//! Tick every possible order.

use super::{Judgement, KeyedExercise, QuestionContent, QuestionKind, shuffle_key};
use crate::{
    course::{Exercise, Wording, problems::Mistake},
    engine::{
        Answer, Order, grade,
        teaching::{Analysis, Extras, Statement},
    },
    error::{Invalid, Result, require},
    grading::{Feedback, Response},
};

/// Always this many where the program allows, so that their number tells nothing.
const OPTIONS: usize = 5;
const MOST_VALID: usize = 4;

pub struct SelectOrders;

/// An order that the learner can tick.
struct OfferedOrder {
    lines: Vec<String>,
    is_valid: bool,
}

impl OfferedOrder {
    fn as_answer(&self) -> Answer {
        Answer {
            lines: self.lines.clone(),
            exit_code: None,
        }
    }
}

fn lines_of(order: &Order) -> Vec<String> {
    order.graded().map(str::to_owned).collect()
}

/// Orders that a learner might take for valid: what misconceptions expect, then simple swaps.
fn plausible_orders(
    analysis: &Analysis,
    valid: &[Vec<String>],
) -> impl Iterator<Item = Vec<String>> {
    // A misconception under which the program breaks down makes a poor option.
    let has_real_length = |lines: &Vec<String>| valid.iter().any(|real| real.len() == lines.len());
    let expected = analysis
        .mistakes
        .iter()
        .map(lines_of)
        .filter(has_real_length);
    let swapped = valid.iter().flat_map(|lines| {
        (1..lines.len()).rev().map(|index| {
            let mut lines = lines.clone();
            lines.swap(index - 1, index);
            lines
        })
    });
    expected.chain(swapped)
}

fn is_possible(analysis: &Analysis, lines: &[String]) -> bool {
    grade(analysis.orders(), &Answer::from_lines(lines.to_vec())).is_valid()
}

/// The options that are stored with the key.
fn options(keyed: &KeyedExercise) -> Vec<OfferedOrder> {
    let offer = |lines: &Vec<String>| OfferedOrder {
        lines: lines.clone(),
        is_valid: is_possible(keyed.key.main(), lines),
    };
    keyed.key.options().iter().map(offer).collect()
}

impl QuestionKind for SelectOrders {
    fn extras(&self, _: &Wording) -> Extras {
        Extras {
            mistakes: true,
            ..Extras::default()
        }
    }

    fn choose_options(&self, exercise: &Exercise, analysis: &Analysis) -> Vec<Vec<String>> {
        let mut valid: Vec<Vec<String>> = analysis.orders().map(lines_of).collect();
        valid.dedup();
        valid.truncate(MOST_VALID);

        let mut options = valid.clone();
        for lines in plausible_orders(analysis, &valid) {
            if options.len() == OPTIONS {
                break;
            }
            if !options.contains(&lines) && !is_possible(analysis, &lines) {
                options.push(lines);
            }
        }
        options.sort_by_cached_key(|lines| shuffle_key(exercise, &lines.join("\n")));
        options
    }

    fn mistake(&self, keyed: &KeyedExercise) -> Option<Mistake> {
        let options = options(keyed);
        let valid = options.iter().filter(|option| option.is_valid).count();
        // None is valid only where a newer engine judges the options that an older one chose.
        (valid == options.len() || valid == 0).then_some(Mistake::NoWrongOption)
    }

    fn hide_solution(&self, feedback: &mut Feedback) {
        feedback.parts_right.clear();
    }

    fn question(&self, keyed: &KeyedExercise) -> QuestionContent {
        let shown = |option: &OfferedOrder| keyed.shown(option.lines.iter().map(String::as_str));
        let options: Vec<Vec<String>> = options(keyed).iter().map(shown).collect();
        QuestionContent {
            choices: (0..options.len()).map(|index| index.to_string()).collect(),
            options,
            ..QuestionContent::default()
        }
    }

    fn judge(&self, keyed: &KeyedExercise, response: &Response) -> Result<Judgement> {
        let options = options(keyed);
        let ticked = response.indexes().unwrap_or_default();
        let are_offered = ticked.iter().all(|index| *index < options.len());
        require(!ticked.is_empty() && are_offered, Invalid::ChooseSome)?;

        let is_right = |index: usize| options[index].is_valid == ticked.contains(&index);
        let mistakes: Vec<usize> = (0..options.len())
            .filter(|index| !is_right(*index))
            .collect();
        let impossible = mistakes.iter().find(|index| !options[**index].is_valid);
        let mut judgement = if let Some(index) = impossible {
            let statement = Statement::new("option-impossible").number("option", index + 1);
            Judgement::wrong([statement]).explaining(Some(options[*index].as_answer()))
        } else if let Some(missed) = mistakes.first() {
            let statement = Statement::new("option-missed").number("option", missed + 1);
            Judgement::wrong(KeyedExercise::with_cause_of_race(
                statement,
                keyed.key.main(),
            ))
        } else {
            Judgement::right()
        };
        // Ticking at random gets half of the options right, and earns nothing.
        judgement.score =
            options.len().saturating_sub(2 * mistakes.len()) as f64 / options.len() as f64;
        judgement.feedback.parts_right = (0..options.len()).map(is_right).collect();
        Ok(judgement)
    }
}
