//! Guaranteed or a race: for the whole program, or for a pair of lines.

use super::{Judgement, KeyedExercise, QuestionContent, QuestionKind};
use crate::{
    course::problems::Mistake,
    engine::{
        Answer, Order, Queue,
        output::normalize,
        teaching::{Fact, Outcome, Statement},
    },
    error::{Invalid, Result},
    grading::Response,
};

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum RaceChoice {
    /// The program has one order.
    Guaranteed,
    /// The pair's first line always comes first.
    First,
    /// Its second line always does.
    Second,
    Race,
}

const WHOLE_CHOICES: [RaceChoice; 2] = [RaceChoice::Guaranteed, RaceChoice::Race];
const PAIR_CHOICES: [RaceChoice; 3] = [RaceChoice::First, RaceChoice::Second, RaceChoice::Race];

impl RaceChoice {
    /// The one choice that a response makes.
    pub fn of(response: &Response) -> Option<Self> {
        let [choice] = &response.choices[..] else {
            return None;
        };
        choice.parse().ok()
    }
}

fn chosen(response: &Response, offered: &[RaceChoice]) -> Result<RaceChoice> {
    let choice = RaceChoice::of(response).filter(|choice| offered.contains(choice));
    Ok(choice.ok_or(Invalid::ChooseOne)?)
}

/// The order with those two neighbours swapped that look most like a race: the last two that come
/// from the loop's phases.
fn likeliest_swap(Outcome { order, queues, .. }: &Outcome) -> Option<Answer> {
    let mut lines: Vec<String> = order.graded().map(str::to_owned).collect();
    let in_loop = |index: usize| usize::from(queues[index] >= Queue::Timers);
    let likeness = |second: &usize| {
        let first = second - 1;
        (
            in_loop(first) + in_loop(*second),
            queues[first] != queues[*second],
        )
    };
    let second = (1..lines.len())
        .filter(|index| lines[index - 1] != lines[*index])
        .max_by_key(likeness)?;
    lines.swap(second - 1, second);
    Some(Answer {
        lines,
        exit_code: None,
    })
}

pub struct WholeProgram;

impl QuestionKind for WholeProgram {
    fn question(&self, _: &KeyedExercise) -> QuestionContent {
        let choices = WHOLE_CHOICES.iter().map(RaceChoice::to_string).collect();
        QuestionContent {
            choices,
            ..QuestionContent::default()
        }
    }

    fn judge(&self, keyed: &KeyedExercise, response: &Response) -> Result<Judgement> {
        let analysis = keyed.key.main();
        let is_race = analysis.outcomes.len() > 1;
        let says_race = chosen(response, &WHOLE_CHOICES)? == RaceChoice::Race;
        if says_race == is_race {
            return Ok(Judgement::right());
        }
        if is_race {
            let statement = Statement::new("is-a-race");
            return Ok(Judgement::wrong(KeyedExercise::with_cause_of_race(
                statement, analysis,
            )));
        }
        let swapped = analysis.outcomes.first().and_then(likeliest_swap);
        Ok(Judgement::wrong([Statement::new("is-guaranteed")]).explaining(swapped))
    }
}

pub struct Pair<'a>(pub &'a [String; 2]);

/// Where the pair's two lines stand in one order.
struct Placement<'a> {
    order: &'a Order,
    first: usize,
    second: usize,
}

impl Placement<'_> {
    /// The order with the later line of the two moved up before the earlier.
    fn overtaken(&self) -> Answer {
        let mut lines: Vec<String> = self.order.graded().map(str::to_owned).collect();
        lines[self.first.min(self.second)..=self.first.max(self.second)].rotate_right(1);
        Answer {
            lines,
            exit_code: None,
        }
    }
}

impl Pair<'_> {
    /// `None` unless the order has each of the two lines exactly once.
    fn placement<'a>(&self, keyed: &KeyedExercise, order: &'a Order) -> Option<Placement<'a>> {
        let only_index = |line: &str| {
            let wanted = normalize(&keyed.wording().for_engine(line));
            let mut found = order
                .graded()
                .enumerate()
                .filter(|(_, printed)| normalize(printed) == wanted);
            let (index, _) = found.next()?;
            found.next().is_none().then_some(index)
        };
        let first = only_index(&self.0[0])?;
        let second = only_index(&self.0[1])?;
        (first != second).then_some(Placement {
            order,
            first,
            second,
        })
    }

    /// Says that the two race, with the cause that names most of them.
    fn explain_race(&self, keyed: &KeyedExercise) -> Judgement {
        let lines = keyed.wording().all_for_engine(self.0);
        let names_one = |fact: &&Fact| matches!(fact, Fact::Printed(line) if lines.contains(line));
        let races = keyed.key.main().races.iter().rev();
        let cause = races.max_by_key(|race| race.facts.values().filter(names_one).count());
        let statement = Statement::new("pair-is-a-race")
            .printed("line", &lines[0])
            .printed("other", &lines[1]);
        Judgement::wrong([statement].into_iter().chain(cause.cloned()))
    }

    /// Says which line leads. The engine adds why, in the order where the two are closest.
    fn explain_guarantee(
        &self,
        keyed: &KeyedExercise,
        placements: &[Placement],
        truth: RaceChoice,
    ) -> Judgement {
        let mut lines = keyed.wording().all_for_engine(self.0);
        if truth == RaceChoice::Second {
            lines.reverse();
        }
        let statement = Statement::new("pair-is-fixed")
            .printed("line", &lines[0])
            .printed("other", &lines[1]);
        let closest = placements
            .iter()
            .min_by_key(|placement| placement.first.abs_diff(placement.second));
        Judgement::wrong([statement]).explaining(closest.map(Placement::overtaken))
    }
}

impl QuestionKind for Pair<'_> {
    fn mistake(&self, keyed: &KeyedExercise) -> Option<Mistake> {
        let fits = keyed
            .key
            .main()
            .orders()
            .all(|order| self.placement(keyed, order).is_some());
        (!fits).then_some(Mistake::Pair)
    }

    fn question(&self, keyed: &KeyedExercise) -> QuestionContent {
        QuestionContent {
            lines: keyed.shown(self.0.iter().map(String::as_str)),
            choices: PAIR_CHOICES.iter().map(RaceChoice::to_string).collect(),
            ..QuestionContent::default()
        }
    }

    fn judge(&self, keyed: &KeyedExercise, response: &Response) -> Result<Judgement> {
        let orders = keyed.key.main().orders();
        let placements: Vec<Placement> = orders
            .filter_map(|order| self.placement(keyed, order))
            .collect();
        let truth = match placements
            .iter()
            .filter(|placement| placement.first < placement.second)
            .count()
        {
            0 => RaceChoice::Second,
            count if count == placements.len() => RaceChoice::First,
            _ => RaceChoice::Race,
        };
        Ok(if chosen(response, &PAIR_CHOICES)? == truth {
            Judgement::right()
        } else if truth == RaceChoice::Race {
            self.explain_race(keyed)
        } else {
            self.explain_guarantee(keyed, &placements, truth)
        })
    }
}
