//! Name the phase or queue of each line.

use super::{Context, Marking, Question, QuestionKind, queue_name};
use crate::{
    course::problems::Flaw,
    engine::{
        Queue,
        teaching::{Fact, Outcome, Statement},
    },
    error::{Error, Result, require},
    grading::Response,
};

pub struct NameQueues;

/// The lines of the first order, each with every queue that it comes from in some order.
fn lines<'a>(context: &Context<'a>) -> Vec<(&'a str, Vec<Queue>)> {
    let outcomes = &context.key.main().outcomes;
    let Some(first) = outcomes.first() else {
        return Vec::new();
    };
    let queue_of = |outcome: &Outcome, text: &str, repeat: usize| {
        outcome
            .order
            .graded()
            .zip(&outcome.queues)
            .filter(|(line, _)| *line == text)
            .nth(repeat)
            .map(|(_, queue)| *queue)
    };
    let describe = |(index, text)| {
        let repeat = first
            .order
            .graded()
            .take(index)
            .filter(|line| *line == text)
            .count();
        (
            text,
            outcomes
                .iter()
                .filter_map(|outcome| queue_of(outcome, text, repeat))
                .collect(),
        )
    };
    first.order.graded().enumerate().map(describe).collect()
}

impl QuestionKind for NameQueues {
    fn flaw(&self, context: &Context) -> Option<Flaw> {
        lines(context)
            .is_empty()
            .then(|| Flaw::new("prints-nothing"))
    }

    fn question(&self, context: &Context) -> Question {
        let source = context.exercise.sample.program.source.to_lowercase();
        let offered = Queue::ALL
            .into_iter()
            .filter(|queue| *queue != Queue::Exit || source.contains("exit"));
        let lines = context.shown(lines(context).into_iter().map(|(text, _)| text));
        Question {
            lines,
            choices: offered.map(queue_name).collect(),
            ..Question::default()
        }
    }

    fn mark(&self, context: &Context, response: &Response) -> Result<Marking> {
        let lines = lines(context);
        // A line can be left open only in work that a deadline submits.
        let is_known =
            |choice: &String| choice.is_empty() || Queue::ALL.map(queue_name).contains(choice);
        let choices = &response.choices;
        require(
            choices.len() == lines.len() && choices.iter().all(is_known) && !response.is_empty(),
            Error::Invalid("choose-each"),
        )?;
        let marks: Vec<bool> = lines
            .iter()
            .zip(choices)
            .map(|((_, queues), choice)| queues.iter().any(|queue| queue_name(*queue) == *choice))
            .collect();
        let first_mistake = lines.iter().zip(&marks).find(|(_, right)| !**right);
        let reason = first_mistake.map(|((text, queues), _)| {
            Statement::new("wrong-queue")
                .printed("line", text)
                .with("queue", Fact::Phase(queues[0]))
        });
        let mut marking = Marking::wrong(
            marks.iter().filter(|right| **right).count() as f64 / lines.len().max(1) as f64,
            reason,
        );
        marking.feedback.marks = marks;
        Ok(marking)
    }
}
