//! Fill slots in the program so that the target is its only order.

use super::{Context, Marking, Question, QuestionKind};
use crate::{
    course::{Sample, problems::Flaw},
    engine::{Answer, Program, grade, teaching::Statement},
    error::{Error, Result},
    grading::Response,
};

const MOST_VARIANTS: usize = 64;
const SLOT_OPENS: &str = "/*<*/";
const SLOT_CLOSES: &str = "/*>*/";

pub struct FixRace<'a> {
    pub target: &'a [String],
    pub slots: &'a [Vec<String>],
}

/// The code around the slots, and what each slot holds.
pub fn split_at_slots(source: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut around, mut held, mut rest) = (Vec::new(), Vec::new(), source);
    while let Some((before, (inside, after))) = rest
        .split_once(SLOT_OPENS)
        .and_then(|(before, rest)| Some((before, rest.split_once(SLOT_CLOSES)?)))
    {
        around.push(before);
        held.push(inside);
        rest = after;
    }
    around.push(rest);
    (around, held)
}

impl FixRace<'_> {
    /// Variants are numbered with the first slot as the lowest digit.
    fn variant_of(&self, choices: &[usize]) -> Option<usize> {
        let fits = choices.len() == self.slots.len()
            && choices
                .iter()
                .zip(self.slots)
                .all(|(choice, slot)| *choice < slot.len());
        fits.then(|| {
            choices
                .iter()
                .zip(self.slots)
                .rev()
                .fold(0, |number, (choice, slot)| number * slot.len() + choice)
        })
    }

    fn target(&self, context: &Context) -> Answer {
        Answer {
            lines: context.wording().all_for_engine(self.target),
            exit_code: Some(0),
        }
    }

    fn is_solved(&self, context: &Context, variant: usize) -> bool {
        let target = self.target(context);
        let analysis = context.key.variant(variant);
        analysis.is_ok_and(|analysis| {
            analysis.cut_short.is_none()
                && analysis
                    .orders()
                    .all(|order| grade([order], &target).is_valid())
        })
    }

    fn starting_choices(&self, sample: &Sample) -> Option<Vec<usize>> {
        let (_, held) = split_at_slots(&sample.program.source);
        let same = |choice: &String, text: &str| {
            sample.wording.for_engine(choice) == sample.wording.for_engine(text)
        };
        let choices = held
            .iter()
            .zip(self.slots)
            .map(|(text, slot)| slot.iter().position(|choice| same(choice, text)));
        choices
            .collect::<Option<_>>()
            .filter(|_| held.len() == self.slots.len() && !held.is_empty())
    }
}

impl QuestionKind for FixRace<'_> {
    fn variants(&self, sample: &Sample) -> std::result::Result<Vec<Sample>, Flaw> {
        self.starting_choices(sample).ok_or(Flaw::new("slots"))?;
        let count = self
            .slots
            .iter()
            .try_fold(1_usize, |count, slot| count.checked_mul(slot.len()))
            .filter(|count| *count <= MOST_VARIANTS);
        let count = count.ok_or(Flaw::about("many-variants", &MOST_VARIANTS.to_string()))?;
        let (around, _) = split_at_slots(&sample.program.source);
        let variant = |mut number: usize| {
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
        };
        Ok((0..count).map(variant).collect())
    }

    fn flaw(&self, context: &Context) -> Option<Flaw> {
        let start = self.variant_of(&self.starting_choices(&context.exercise.sample)?)?;
        if self.is_solved(context, start) {
            return Some(Flaw::new("already-fixed"));
        }
        self.solved_variant(context)
            .is_none()
            .then(|| Flaw::new("unfixable"))
    }

    fn solved_variant(&self, context: &Context) -> Option<usize> {
        (0..context.key.len()).find(|variant| self.is_solved(context, *variant))
    }

    fn question(&self, context: &Context) -> Question {
        let options = self
            .slots
            .iter()
            .map(|slot| context.shown(slot.iter().map(String::as_str)))
            .collect();
        let start = self
            .starting_choices(&context.exercise.sample)
            .unwrap_or_default();
        Question {
            lines: context.shown(self.target.iter().map(String::as_str)),
            options,
            start,
            ..Question::default()
        }
    }

    fn mark(&self, context: &Context, response: &Response) -> Result<Marking> {
        let variant = response
            .indexes()
            .and_then(|choices| self.variant_of(&choices))
            .ok_or(Error::Invalid("choose-each"))?;
        let target = self.target(context);
        let mut marking = match context.key.variant(variant) {
            _ if self.is_solved(context, variant) => Marking::right(),
            Err(_) => Marking::wrong(0.0, [Statement::new("fix-does-not-run")]),
            Ok(analysis) => {
                let mut marking = if grade(analysis.orders(), &target).is_valid() {
                    Marking::wrong(
                        0.0,
                        [Statement::new("fix-still-races")]
                            .into_iter()
                            .chain(analysis.races.first().cloned()),
                    )
                } else {
                    Marking {
                        to_explain: Some(target.clone()),
                        ..Marking::wrong(0.0, [Statement::new("fix-never-prints-target")])
                    }
                };
                marking.feedback.counter_example = analysis
                    .orders()
                    .find(|order| !grade([*order], &target).is_valid())
                    .cloned();
                marking
            }
        };
        marking.feedback.variant = variant;
        Ok(marking)
    }
}
