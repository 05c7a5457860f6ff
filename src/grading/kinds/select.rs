//! Tick every possible order.

use super::{Context, Marking, Question, QuestionKind};
use crate::{
    course::{Wording, problems::Flaw},
    engine::{
        Answer, Order, grade,
        teaching::{Extras, Statement},
    },
    error::{Error, Result},
    grading::Response,
};

/// Always this many where the program allows, so that their number tells nothing.
const OPTIONS: usize = 5;
const MOST_VALID: usize = 4;

pub struct SelectOrders;

/// Each option's lines, and whether Node can print them.
fn options(context: &Context) -> Vec<(Vec<String>, bool)> {
    let analysis = context.key.main();
    let lines_of = |order: &Order| order.graded().map(str::to_owned).collect::<Vec<String>>();
    let mut valid: Vec<Vec<String>> = analysis.orders().map(lines_of).collect();
    valid.dedup();
    valid.truncate(MOST_VALID);

    // A belief under which the program breaks down makes a poor option.
    let plausible = |lines: &Vec<String>| valid.iter().any(|real| real.len() == lines.len());
    let believed = analysis.mistakes.iter().map(lines_of).filter(plausible);
    let swapped = valid.iter().flat_map(|lines| {
        (1..lines.len()).rev().map(|index| {
            let mut lines = lines.clone();
            lines.swap(index - 1, index);
            lines
        })
    });
    let mut options: Vec<(Vec<String>, bool)> =
        valid.iter().map(|lines| (lines.clone(), true)).collect();
    for lines in believed.chain(swapped) {
        let is_new = options.len() < OPTIONS && !options.iter().any(|(known, _)| *known == lines);
        if is_new
            && !grade(
                analysis.orders(),
                &Answer {
                    lines: lines.clone(),
                    exit_code: None,
                },
            )
            .is_valid()
        {
            options.push((lines, false));
        }
    }
    options.sort_by_cached_key(|(lines, _)| context.shuffled(&lines.join("\n")));
    options
}

impl QuestionKind for SelectOrders {
    fn extras(&self, _: &Wording) -> Extras {
        Extras {
            mistakes: true,
            ..Extras::default()
        }
    }

    fn flaw(&self, context: &Context) -> Option<Flaw> {
        options(context)
            .iter()
            .all(|(_, valid)| *valid)
            .then(|| Flaw::new("no-wrong-option"))
    }

    fn question(&self, context: &Context) -> Question {
        let options: Vec<Vec<String>> = options(context)
            .iter()
            .map(|(lines, _)| context.shown(lines.iter().map(String::as_str)))
            .collect();
        Question {
            choices: (0..options.len()).map(|index| index.to_string()).collect(),
            options,
            ..Question::default()
        }
    }

    fn mark(&self, context: &Context, response: &Response) -> Result<Marking> {
        let options = options(context);
        let ticked = response.indexes().filter(|ticked| {
            !ticked.is_empty() && ticked.iter().all(|index| *index < options.len())
        });
        let ticked = ticked.ok_or(Error::Invalid("choose-some"))?;
        let marks: Vec<bool> = options
            .iter()
            .enumerate()
            .map(|(index, (_, valid))| *valid == ticked.contains(&index))
            .collect();
        let mistakes = marks.iter().filter(|right| !**right).count();
        let first_mistake = |valid: bool| {
            (0..options.len()).find(|index| !marks[*index] && options[*index].1 == valid)
        };

        let mut marking = match (first_mistake(false), first_mistake(true)) {
            (Some(impossible), _) => Marking {
                to_explain: Some(Answer {
                    lines: options[impossible].0.clone(),
                    exit_code: None,
                }),
                ..Marking::wrong(
                    0.0,
                    [Statement::new("option-impossible").number("option", impossible + 1)],
                )
            },
            (None, Some(missed)) => {
                let statement = Statement::new("option-missed").number("option", missed + 1);
                Marking::wrong(
                    0.0,
                    [statement]
                        .into_iter()
                        .chain(context.key.main().races.first().cloned()),
                )
            }
            (None, None) => Marking::right(),
        };
        // Ticking at random gets half of the options right, and earns nothing.
        marking.score = options.len().saturating_sub(2 * mistakes) as f64 / options.len() as f64;
        marking.feedback.marks = marks;
        Ok(marking)
    }
}
