//! Name the phase or queue of each line.

use super::{Judgement, KeyedExercise, QuestionContent, QuestionKind};
use crate::{
    course::problems::Mistake,
    engine::{
        Queue,
        teaching::{Fact, Outcome, Statement},
    },
    error::{Invalid, Result, require},
    grading::Response,
    i18n::id_of,
};

pub struct NameQueues;

/// A printed line, with every queue that it comes from in some order.
struct Line<'a> {
    text: &'a str,
    queues: Vec<Queue>,
}

/// The queue of a line in one order. `repeat` tells equal lines apart.
fn queue_of(outcome: &Outcome, text: &str, repeat: usize) -> Option<Queue> {
    let lines = outcome.order.graded().zip(&outcome.queues);
    let (_, queue) = lines.filter(|(line, _)| *line == text).nth(repeat)?;
    Some(*queue)
}

/// The lines of the first order.
fn lines<'a>(keyed: &'a KeyedExercise) -> Vec<Line<'a>> {
    let outcomes = &keyed.key.main().outcomes;
    let mut lines: Vec<Line> = Vec::new();
    for text in outcomes
        .iter()
        .take(1)
        .flat_map(|first| first.order.graded())
    {
        let repeat = lines.iter().filter(|line| line.text == text).count();
        let queues = outcomes
            .iter()
            .filter_map(|outcome| queue_of(outcome, text, repeat));
        lines.push(Line {
            text,
            queues: queues.collect(),
        });
    }
    lines
}

impl QuestionKind for NameQueues {
    fn mistake(&self, keyed: &KeyedExercise) -> Option<Mistake> {
        lines(keyed).is_empty().then_some(Mistake::PrintsNothing)
    }

    fn question(&self, keyed: &KeyedExercise) -> QuestionContent {
        let mentions_exit = keyed
            .exercise
            .sample
            .program
            .source
            .to_lowercase()
            .contains("exit");
        let offered = Queue::ALL
            .into_iter()
            .filter(|queue| *queue != Queue::Exit || mentions_exit);
        QuestionContent {
            lines: keyed.shown(lines(keyed).iter().map(|line| line.text)),
            choices: offered.map(id_of).collect(),
            ..QuestionContent::default()
        }
    }

    fn judge(&self, keyed: &KeyedExercise, response: &Response) -> Result<Judgement> {
        let lines = lines(keyed);
        let choices = &response.choices;
        let names = Queue::ALL.map(id_of);
        // A line can be left open only in work that a deadline submits.
        let are_known = choices
            .iter()
            .all(|choice| choice.is_empty() || names.contains(choice));
        require(
            choices.len() == lines.len() && are_known && !response.is_empty(),
            Invalid::ChooseEach,
        )?;

        let is_right = |(line, choice): (&Line, &String)| {
            line.queues.iter().any(|queue| id_of(queue) == *choice)
        };
        let parts_right: Vec<bool> = lines.iter().zip(choices).map(is_right).collect();
        let first_mistake = parts_right
            .iter()
            .position(|right| !right)
            .map(|index| &lines[index]);
        let mut judgement = Judgement::wrong(first_mistake.map(|line| {
            Statement::new("wrong-queue")
                .printed("line", line.text)
                .with("queue", Fact::Phase(line.queues[0]))
        }));
        let right = parts_right.iter().filter(|right| **right).count();
        judgement.score = right as f64 / lines.len().max(1) as f64;
        judgement.feedback.parts_right = parts_right;
        Ok(judgement)
    }
}
