//! Guaranteed or a race: for the whole program, or for a pair of lines.

use super::{Context, Marking, Question, QuestionKind};
use crate::{
    course::problems::Flaw,
    engine::{
        Answer, Order, Queue,
        output::normalize,
        teaching::{Fact, Outcome, Statement},
    },
    error::{Error, Result},
    grading::Response,
};

const RACE: &str = "race";
const WHOLE_CHOICES: [&str; 2] = ["guaranteed", RACE];
/// The pair's first line always comes first, its second always does, or either can.
const PAIR_CHOICES: [&str; 3] = ["first", "second", RACE];

fn chosen<'a>(response: &'a Response, choices: &[&str]) -> Result<&'a str> {
    match &response.choices[..] {
        [choice] if choices.contains(&choice.as_str()) => Ok(choice),
        _ => Err(Error::Invalid("choose-one")),
    }
}

/// The order with the two neighbours swapped that look most like a race: the last two from the loop's phases.
fn likeliest_swap(Outcome { order, queues, .. }: &Outcome) -> Option<Answer> {
    let mut lines: Vec<String> = order.graded().map(str::to_owned).collect();
    let in_loop = |index: usize| usize::from(queues[index] >= Queue::Timers);
    let pairs = (1..lines.len()).filter(|index| lines[index - 1] != lines[*index]);
    let second = pairs.max_by_key(|index| {
        (
            in_loop(index - 1) + in_loop(*index),
            queues[index - 1] != queues[*index],
        )
    })?;
    lines.swap(second - 1, second);
    Some(Answer {
        lines,
        exit_code: None,
    })
}

pub struct WholeProgram;

impl QuestionKind for WholeProgram {
    fn question(&self, _: &Context) -> Question {
        Question {
            choices: WHOLE_CHOICES.map(str::to_owned).into(),
            ..Question::default()
        }
    }

    fn mark(&self, context: &Context, response: &Response) -> Result<Marking> {
        let analysis = context.key.main();
        let is_race = analysis.outcomes.len() > 1;
        Ok(match (chosen(response, &WHOLE_CHOICES)? == RACE, is_race) {
            (false, true) => Marking::wrong(
                0.0,
                [Statement::new("is-a-race")]
                    .into_iter()
                    .chain(analysis.races.first().cloned()),
            ),
            (true, false) => Marking {
                to_explain: analysis.outcomes.first().and_then(likeliest_swap),
                ..Marking::wrong(0.0, [Statement::new("is-guaranteed")])
            },
            _ => Marking::right(),
        })
    }
}

pub struct Pair<'a>(pub &'a [String; 2]);

impl Pair<'_> {
    /// Where the two lines stand, if the order has each exactly once.
    fn positions(&self, context: &Context, order: &Order) -> Option<[usize; 2]> {
        let [first, second] = self.0.each_ref().map(|line| {
            let wanted = normalize(&context.wording().for_engine(line));
            let mut found = order
                .graded()
                .enumerate()
                .filter(|(_, printed)| normalize(printed) == wanted);
            found
                .next()
                .filter(|_| found.next().is_none())
                .map(|(index, _)| index)
        });
        Some([first?, second?]).filter(|_| first != second)
    }
}

impl QuestionKind for Pair<'_> {
    fn flaw(&self, context: &Context) -> Option<Flaw> {
        let fits = context
            .key
            .main()
            .orders()
            .all(|order| self.positions(context, order).is_some());
        (!fits).then(|| Flaw::new("pair"))
    }

    fn question(&self, context: &Context) -> Question {
        let lines = context.shown(self.0.iter().map(String::as_str));
        Question {
            lines,
            choices: PAIR_CHOICES.map(str::to_owned).into(),
            ..Question::default()
        }
    }

    fn mark(&self, context: &Context, response: &Response) -> Result<Marking> {
        let analysis = context.key.main();
        let placed: Vec<(&Order, [usize; 2])> = analysis
            .orders()
            .filter_map(|order| Some((order, self.positions(context, order)?)))
            .collect();
        let truth = match placed
            .iter()
            .filter(|(_, [first, second])| first < second)
            .count()
        {
            0 => PAIR_CHOICES[1],
            count if count == placed.len() => PAIR_CHOICES[0],
            _ => RACE,
        };
        if chosen(response, &PAIR_CHOICES)? == truth {
            return Ok(Marking::right());
        }
        let lines = context.wording().all_for_engine(self.0);
        if truth == RACE {
            let relevance = |race: &&Statement| {
                race.facts
                    .values()
                    .filter(|fact| matches!(fact, Fact::Printed(line) if lines.contains(line)))
                    .count()
            };
            let cause = analysis.races.iter().rev().max_by_key(relevance).cloned();
            let statement = Statement::new("pair-is-a-race")
                .printed("line", &lines[0])
                .printed("other", &lines[1]);
            return Ok(Marking::wrong(0.0, [statement].into_iter().chain(cause)));
        }
        // The engine says why the later line cannot move up, in the order where the two are closest.
        let closest = placed
            .iter()
            .min_by_key(|(_, [first, second])| first.abs_diff(*second));
        let to_explain = closest.map(|(order, [first, second])| {
            let mut lines: Vec<String> = order.graded().map(str::to_owned).collect();
            lines[*first.min(second)..=*first.max(second)].rotate_right(1);
            Answer {
                lines,
                exit_code: None,
            }
        });
        let winner = usize::from(truth == PAIR_CHOICES[1]);
        let statement = Statement::new("pair-is-fixed")
            .printed("line", &lines[winner])
            .printed("other", &lines[1 - winner]);
        Ok(Marking {
            to_explain,
            ..Marking::wrong(0.0, [statement])
        })
    }
}
