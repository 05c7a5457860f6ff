//! Fill slots in the program so that the target is its only order.
//!
//! Each way to fill the slots is a candidate program. They are numbered with the first slot as the
//! lowest digit.

use super::{Judgement, KeyedExercise, QuestionContent, QuestionKind};
use crate::{
    course::{Sample, problems::Mistake},
    engine::{
        Answer, Order, Program, grade,
        teaching::{Analysis, Statement},
    },
    error::{Invalid, Result},
    grading::Response,
};

const MOST_CANDIDATES: usize = 64;
const SLOT_OPENS: &str = "/*<*/";
const SLOT_CLOSES: &str = "/*>*/";

pub struct FixRace<'a> {
    pub target: &'a [String],
    pub slots: &'a [Vec<String>],
}

/// A program, cut at its slots.
pub struct SlottedSource<'a> {
    /// The code before, between and after them.
    pub around: Vec<&'a str>,
    /// What each slot holds.
    pub held: Vec<&'a str>,
}

pub fn split_at_slots(source: &str) -> SlottedSource<'_> {
    let mut around = Vec::new();
    let mut held = Vec::new();
    let mut rest = source;
    while let Some((before, opened)) = rest.split_once(SLOT_OPENS)
        && let Some((inside, after)) = opened.split_once(SLOT_CLOSES)
    {
        around.push(before);
        held.push(inside);
        rest = after;
    }
    around.push(rest);
    SlottedSource { around, held }
}

fn prints(order: &Order, target: &Answer) -> bool {
    grade([order], target).is_valid()
}

impl FixRace<'_> {
    /// The number of the candidate that these choices make.
    fn candidate_of(&self, choices: &[usize]) -> Option<usize> {
        if choices.len() != self.slots.len() {
            return None;
        }
        let mut number = 0;
        for (choice, slot) in choices.iter().zip(self.slots).rev() {
            if *choice >= slot.len() {
                return None;
            }
            number = number * slot.len() + choice;
        }
        Some(number)
    }

    fn candidate(&self, sample: &Sample, mut number: usize) -> Sample {
        let around = split_at_slots(&sample.program.source).around;
        let mut source = around[0].to_owned();
        for (slot, after) in self.slots.iter().zip(&around[1..]) {
            source.extend([&slot[number % slot.len()], *after]);
            number /= slot.len();
        }
        Sample {
            program: Program {
                source,
                ..sample.program.clone()
            },
            wording: sample.wording.clone(),
        }
    }

    fn target(&self, keyed: &KeyedExercise) -> Answer {
        Answer {
            lines: keyed.wording().all_for_engine(self.target),
            exit_code: Some(0),
        }
    }

    fn is_solved(&self, keyed: &KeyedExercise, candidate: usize) -> bool {
        let target = self.target(keyed);
        let Ok(analysis) = keyed.key.candidate(candidate) else {
            return false;
        };
        analysis.cut_short.is_none() && analysis.orders().all(|order| prints(order, &target))
    }

    /// The choice that each slot holds in the program as it is written.
    fn starting_choices(&self, sample: &Sample) -> Option<Vec<usize>> {
        let held = split_at_slots(&sample.program.source).held;
        if held.is_empty() || held.len() != self.slots.len() {
            return None;
        }
        let index_in = |(text, slot): (&&str, &Vec<String>)| {
            let text = sample.wording.for_engine(text);
            slot.iter()
                .position(|choice| sample.wording.for_engine(choice) == text)
        };
        held.iter().zip(self.slots).map(index_in).collect()
    }

    /// The judgement on a candidate that runs, and can print something other than the target.
    fn judge_unsolved(&self, keyed: &KeyedExercise, analysis: &Analysis) -> Judgement {
        let target = self.target(keyed);
        let counter_example = analysis
            .orders()
            .find(|order| !prints(order, &target))
            .cloned();
        let mut judgement = if analysis.orders().any(|order| prints(order, &target)) {
            Judgement::wrong(KeyedExercise::with_cause_of_race(
                Statement::new("fix-still-races"),
                analysis,
            ))
        } else {
            Judgement::wrong([Statement::new("fix-never-prints-target")]).explaining(Some(target))
        };
        judgement.feedback.counter_example = counter_example;
        judgement
    }
}

impl QuestionKind for FixRace<'_> {
    fn candidates(&self, sample: &Sample) -> Result<Vec<Sample>, Mistake> {
        self.starting_choices(sample).ok_or(Mistake::Slots)?;
        let count = self
            .slots
            .iter()
            .map(Vec::len)
            .fold(1, usize::saturating_mul);
        if count > MOST_CANDIDATES {
            return Err(Mistake::ManyCandidates {
                subject: MOST_CANDIDATES,
            });
        }
        Ok((0..count)
            .map(|number| self.candidate(sample, number))
            .collect())
    }

    fn mistake(&self, keyed: &KeyedExercise) -> Option<Mistake> {
        let start = self.candidate_of(&self.starting_choices(&keyed.exercise.sample)?)?;
        if self.is_solved(keyed, start) {
            return Some(Mistake::AlreadyFixed);
        }
        self.solved_candidate(keyed)
            .is_none()
            .then_some(Mistake::Unfixable)
    }

    fn solved_candidate(&self, keyed: &KeyedExercise) -> Option<usize> {
        (0..keyed.key.candidate_count()).find(|candidate| self.is_solved(keyed, *candidate))
    }

    fn starting_response(&self, keyed: &KeyedExercise) -> Response {
        let start = self
            .starting_choices(&keyed.exercise.sample)
            .unwrap_or_default();
        Response {
            choices: start.iter().map(usize::to_string).collect(),
            ..Response::default()
        }
    }

    fn question(&self, keyed: &KeyedExercise) -> QuestionContent {
        let shown = |lines: &[String]| keyed.shown(lines.iter().map(String::as_str));
        QuestionContent {
            lines: shown(self.target),
            options: self.slots.iter().map(|slot| shown(slot)).collect(),
            start: self
                .starting_choices(&keyed.exercise.sample)
                .unwrap_or_default(),
            ..QuestionContent::default()
        }
    }

    fn judge(&self, keyed: &KeyedExercise, response: &Response) -> Result<Judgement> {
        let choices = response.indexes().ok_or(Invalid::ChooseEach)?;
        let candidate = self.candidate_of(&choices).ok_or(Invalid::ChooseEach)?;
        let mut judgement = match keyed.key.candidate(candidate) {
            Err(_) => Judgement::wrong([Statement::new("fix-does-not-run")]),
            Ok(_) if self.is_solved(keyed, candidate) => Judgement::right(),
            Ok(analysis) => self.judge_unsolved(keyed, analysis),
        };
        judgement.feedback.candidate = candidate;
        Ok(judgement)
    }
}
