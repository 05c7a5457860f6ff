//! The assignment form's fields, and the plan that they make.

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use crate::{
    classes::{
        assignments::{MOST_QUESTIONS, Source, Terms},
        planning::{Additions, Plan, Weight},
        scoring::{Counted, Scoring, parse_points},
    },
    clock::Time,
    course::{Difficulty, Variant, VariantKind},
    engine::teaching::Concept,
    error::Invalid,
    ids::{ExerciseId, QuestionId},
    text,
    web::error::Result,
};

const POINTS_OF_A_NEW_QUESTION: f64 = 1.0;

/// The form as it was typed, so that a mistake in one field loses none.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fields {
    title: String,
    opens_at: String,
    due_at: String,
    most_tries: String,
    minutes: String,
    withholds_feedback: bool,
    counted: Counted,
    partial_credit: bool,

    /// The stored questions, each with its `points` and its `place`.
    question: Vec<QuestionId>,
    points: Vec<String>,
    place: Vec<String>,
    dropped: Vec<QuestionId>,
    removed: Vec<QuestionId>,

    /// The exercises to add.
    pub exercise: Vec<ExerciseId>,
    /// The concepts to add personal variants of, by kind. The first asks for an order.
    variant: Vec<Concept>,
    race_variant: Vec<Concept>,
    select_variant: Vec<Concept>,
    queues_variant: Vec<Concept>,
    variant_difficulty: Option<Difficulty>,
    variant_count: String,
}

/// What was typed for one stored question.
pub struct TypedRow<'a> {
    pub points: &'a str,
    pub place: &'a str,
    pub dropped: bool,
    pub removed: bool,
}

/// A whole number, or `None` for a blank field.
pub fn optional_number(typed: &str, otherwise: Invalid) -> Result<Option<u32>, Invalid> {
    match typed.trim() {
        "" => Ok(None),
        number => number.parse().map(Some).map_err(|_| otherwise),
    }
}

/// A field that still shows the time it was opened with keeps that time to the second.
pub fn time_field(typed: &str, seen: Option<Time>, zone: &TimeZone) -> Result<Time, Invalid> {
    let untouched = seen.filter(|seen| seen.for_field(zone) == typed);
    untouched
        .or_else(|| Time::parse(typed, zone))
        .ok_or(Invalid::Date)
}

impl Fields {
    pub fn of(terms: &Terms, zone: &TimeZone) -> Self {
        let number =
            |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
        Self {
            title: terms.title.clone(),
            opens_at: terms.opens_at.for_field(zone),
            due_at: terms.due_at.for_field(zone),
            most_tries: number(terms.most_tries),
            minutes: number(terms.minutes),
            withholds_feedback: terms.withholds_feedback,
            counted: terms.scoring.counted,
            partial_credit: terms.scoring.partial_credit,
            variant_difficulty: Some(Difficulty::Medium),
            variant_count: "1".to_owned(),
            ..Self::default()
        }
    }

    /// `seen` are the terms that the form was opened with, if it edits a stored assignment.
    pub fn terms(&self, seen: Option<&Terms>, zone: &TimeZone) -> Result<Terms> {
        Ok(Terms {
            title: self.title.clone(),
            opens_at: time_field(&self.opens_at, seen.map(|seen| seen.opens_at), zone)?,
            due_at: time_field(&self.due_at, seen.map(|seen| seen.due_at), zone)?,
            most_tries: optional_number(&self.most_tries, Invalid::Tries)?,
            minutes: optional_number(&self.minutes, Invalid::Minutes)?,
            withholds_feedback: self.withholds_feedback,
            scoring: Scoring {
                counted: self.counted,
                partial_credit: self.partial_credit,
            },
        })
    }

    /// `None` if the form has no row for the question, which a colleague may have added since.
    pub fn row_of(&self, question: QuestionId) -> Option<TypedRow<'_>> {
        let index = self.question.iter().position(|id| *id == question)?;
        Some(TypedRow {
            points: self.points.get(index)?,
            place: self.place.get(index)?,
            dropped: self.dropped.contains(&question),
            removed: self.removed.contains(&question),
        })
    }

    /// The plan that the form was opened with, as its fields change it.
    pub fn plan(&self, seen: Plan, zone: &TimeZone) -> Result<Plan> {
        let mut weights = seen.weights;
        for question in &self.question {
            match self.row_of(*question) {
                Some(row) if row.removed => weights.remove(question),
                Some(row) => weights.insert(
                    *question,
                    Weight {
                        points: parse_points(row.points)?,
                        dropped: row.dropped,
                    },
                ),
                None => None,
            };
        }
        Ok(Plan {
            terms: self.terms(Some(&seen.terms), zone)?,
            weights,
            order: self.order(&seen.order),
        })
    }

    /// The questions by the places typed for them. Of two with one place, the one that was moved
    /// there takes it.
    fn order(&self, seen: &[QuestionId]) -> Vec<QuestionId> {
        let mut placed: Vec<(f64, f64, QuestionId)> = Vec::new();
        for (was, question) in (1..).map(f64::from).zip(seen) {
            let place = self
                .row_of(*question)
                .and_then(|row| text::decimal(row.place))
                .unwrap_or(was);
            placed.push((place, place - was, *question));
        }
        placed.sort_by(|(place, shift, _), (other_place, other_shift, _)| {
            place
                .total_cmp(other_place)
                .then(shift.total_cmp(other_shift))
        });
        placed.into_iter().map(|(.., question)| question).collect()
    }

    /// Whether it is filled in for a timed or withheld assignment. `shelves.js` follows the same fields.
    pub fn is_exam(&self) -> bool {
        !self.minutes.trim().is_empty() || self.withholds_feedback
    }

    /// The name of the field for one kind of variant, and the concepts that are ticked in it.
    pub fn variants(&self, kind: VariantKind) -> (&'static str, &[Concept]) {
        match kind {
            VariantKind::Race => ("race_variant", &self.race_variant),
            VariantKind::Select => ("select_variant", &self.select_variant),
            VariantKind::Queues => ("queues_variant", &self.queues_variant),
            VariantKind::Order => ("variant", &self.variant),
        }
    }

    pub fn additions(&self, publish: bool) -> Result<Additions> {
        let count = optional_number(&self.variant_count, Invalid::ManyQuestions)?
            .unwrap_or(1)
            .max(1);
        let difficulty = self.variant_difficulty.unwrap_or(Difficulty::Medium);
        let exercises = self.exercise.iter().map(|id| Source::Exercise {
            id: id.clone(),
            revision: None,
        });
        let ticked = VariantKind::iter().flat_map(|kind| {
            let (_, concepts) = self.variants(kind);
            concepts.iter().map(move |concept| Variant {
                kind,
                concept: *concept,
                difficulty,
            })
        });
        let variants = ticked
            .flat_map(|variant| std::iter::repeat_n(Source::Variant(variant), count as usize));
        // One too many is enough for the rules to refuse.
        let sources = exercises.chain(variants).take(MOST_QUESTIONS + 1);
        Ok(Additions {
            questions: sources
                .map(|source| (source, POINTS_OF_A_NEW_QUESTION))
                .collect(),
            publish,
        })
    }
}
