//! What a class misunderstands, and who is stuck.

use actix_web::HttpResponse;
use serde::Serialize;

use super::in_class::InClass;
use crate::{
    classes::insight::{Insight, Learner},
    engine::teaching::{Concept, Misconception},
    ids::MemberId,
    progress::{Count, Stuck},
    web::{
        error::Result,
        views::{course::ExerciseLink, feedback::MisconceptionView, widgets::Pager},
        visitor::Visitor,
    },
};

const ROWS_PER_PAGE: usize = 100;
const HARDEST_SHOWN: usize = 10;
const STUCK_SHOWN: usize = 30;

#[derive(Serialize)]
struct InsightPage<'a> {
    /// How many have answered anything.
    active: usize,
    size: usize,
    concepts: Vec<ConceptColumn>,
    misconceptions: Vec<MisconceptionColumn>,
    rows: Vec<LearnerRow<'a>>,
    pages: Pager,
    hardest: Vec<HardExercise>,
    stuck_count: usize,
    stuck: Vec<StuckRow<'a>>,
}

/// The share of right first tries, with a tone from 0 to 4.
#[derive(Serialize)]
struct Heat {
    percent: u32,
    tone: u32,
}

#[derive(Serialize)]
struct ConceptColumn {
    id: Concept,
    heat: Option<Heat>,
}

#[derive(Serialize)]
struct MisconceptionColumn {
    #[serde(flatten)]
    view: MisconceptionView,
    count: usize,
}

#[derive(Serialize)]
struct LearnerRow<'a> {
    id: MemberId,
    name: &'a str,
    concepts: Vec<ConceptCell>,
    /// For each misconception's column, whether they hold it.
    holds: Vec<bool>,
}

#[derive(Serialize)]
struct ConceptCell {
    heat: Option<Heat>,
    mastered: bool,
}

#[derive(Serialize)]
struct HardExercise {
    exercise: ExerciseLink,
    first_tries: Count,
}

#[derive(Serialize)]
struct StuckRow<'a> {
    id: MemberId,
    name: &'a str,
    /// What they keep failing: an exercise, a personal variant of a concept, or else first tries.
    exercise: Option<ExerciseLink>,
    variant: Option<Concept>,
    count: u32,
}

impl Heat {
    fn of(Count { all, right }: Count) -> Option<Self> {
        (all > 0).then(|| Self {
            percent: 100 * right / all,
            tone: (5 * right / all).min(4),
        })
    }
}

impl<'a> LearnerRow<'a> {
    fn of(learner: &'a Learner, held: &[(&Misconception, usize)]) -> Self {
        let mastery = &learner.progress.mastery;
        let cell = |id| ConceptCell {
            heat: Heat::of(mastery.skill(id).first_tries),
            mastered: mastery.has_mastered(id),
        };
        Self {
            id: learner.member.id,
            name: &learner.member.name,
            concepts: Concept::ALL.map(cell).into(),
            holds: held.iter().map(|(known, _)| learner.holds(known)).collect(),
        }
    }
}

impl<'a> StuckRow<'a> {
    fn of(visitor: &Visitor, Learner { member, .. }: &'a Learner, stuck: &Stuck) -> Self {
        let (exercise, variant, count) = match *stuck {
            Stuck::OnExercise { exercise, attempts } => {
                let link = ExerciseLink::find(&visitor.catalog, exercise, visitor.lang);
                (link, None, attempts)
            }
            Stuck::OnVariant { concept, attempts } => (None, Some(concept), attempts),
            Stuck::MissingInARow(count) => (None, None, count),
        };
        Self {
            id: member.id,
            name: &member.name,
            exercise,
            variant,
            count,
        }
    }
}

pub async fn show(instructor: InClass) -> Result<HttpResponse> {
    let catalog = &instructor.catalog;
    let lang = instructor.lang;
    let insight = Insight::of(
        instructor.database(),
        &instructor.account,
        &instructor.class,
    )
    .await?;
    let learners = &insight.learners;
    let held = insight.misconceptions();
    let stuck = insight.stuck();
    let pages = Pager::new(&instructor, learners.len(), ROWS_PER_PAGE)?;
    let misconception = |(known, count): &(&Misconception, usize)| MisconceptionColumn {
        view: MisconceptionView::of(catalog, known.id, lang),
        count: *count,
    };
    let hardest = insight
        .hardest()
        .into_iter()
        .filter_map(|(id, first_tries)| {
            Some(HardExercise {
                exercise: ExerciseLink::find(catalog, id, lang)?,
                first_tries,
            })
        });
    let page = InsightPage {
        active: learners
            .iter()
            .filter(|learner| learner.progress.attempts > 0)
            .count(),
        size: learners.len(),
        concepts: Concept::ALL
            .map(|id| ConceptColumn {
                id,
                heat: Heat::of(insight.first_tries(id)),
            })
            .into(),
        misconceptions: held.iter().map(misconception).collect(),
        rows: learners[pages.shown.clone()]
            .iter()
            .map(|learner| LearnerRow::of(learner, &held))
            .collect(),
        pages,
        hardest: hardest.take(HARDEST_SHOWN).collect(),
        stuck_count: stuck.len(),
        stuck: stuck
            .iter()
            .take(STUCK_SHOWN)
            .map(|(learner, why)| StuckRow::of(&instructor, learner, why))
            .collect(),
    };
    instructor.render_in_class("classes/insight.html", &page)
}
