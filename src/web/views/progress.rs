//! A learner's progress, for them and for their instructors.

use std::{cmp::Reverse, sync::Arc};

use jiff::{ToSpan, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::{
    course::{ExerciseLink, LessonLink, title},
    feedback::MisconceptionView,
    widgets::Moment,
};
use crate::{
    answering::history::{Entry, History, Paging},
    clock::Time,
    course::{
        Revision,
        catalog::{Catalog, LessonEntry},
    },
    engine::teaching::Concept,
    grading::percent,
    i18n::{Lang, Locale, id_of},
    ids::AttemptId,
    progress::{ACTIVITY_DAYS, Count, Progress, Step},
    web::{error::Result, visitor::Visitor},
};

const HISTORY_PAGE: u32 = 20;
const BAR_HEIGHT: u32 = 60;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum ExerciseState {
    New,
    Tried,
    Solved,
}

/// An exercise, with how the learner has done at it.
#[derive(Serialize)]
pub struct ExerciseProgress {
    #[serde(flatten)]
    link: ExerciseLink,
    state: ExerciseState,
    percent: u8,
}

impl ExerciseProgress {
    pub fn of(revision: &Revision, progress: &Progress, lang: Lang) -> Self {
        let record = progress.record(&revision.exercise.id);
        let state = if record.solved {
            ExerciseState::Solved
        } else if record.attempts > 0 {
            ExerciseState::Tried
        } else {
            ExerciseState::New
        };
        Self {
            link: ExerciseLink::of(&revision.exercise, lang),
            state,
            percent: record.best_percent,
        }
    }
}

pub fn count_solved<'a>(
    exercises: impl IntoIterator<Item = &'a Arc<Revision>>,
    progress: &Progress,
) -> usize {
    exercises
        .into_iter()
        .filter(|revision| progress.record(&revision.exercise.id).solved)
        .count()
}

/// A lesson, with how far the learner has come in each of its exercises.
#[derive(Serialize)]
pub struct LessonProgress {
    #[serde(flatten)]
    link: LessonLink,
    exercises: Vec<ExerciseProgress>,
    solved: usize,
    /// A bundled lesson teaches one.
    concept: Option<Concept>,
}

impl LessonProgress {
    pub fn of(entry: &LessonEntry, progress: &Progress, lang: Lang) -> Self {
        Self {
            link: LessonLink::of(entry, lang),
            exercises: entry
                .exercises
                .iter()
                .map(|revision| ExerciseProgress::of(revision, progress, lang))
                .collect(),
            solved: count_solved(&entry.exercises, progress),
            concept: Concept::from_id(&entry.lesson.id),
        }
    }
}

#[derive(Serialize)]
pub struct ConceptProgress {
    id: Concept,
    level: u32,
    mastered: bool,
    is_due: bool,
}

impl ConceptProgress {
    pub fn all(progress: &Progress, now: Time) -> Vec<Self> {
        let mastery = &progress.mastery;
        let concept = |id| Self {
            id,
            level: mastery.level(id),
            mastered: mastery.has_mastered(id),
            is_due: mastery.skill(id).is_due(now),
        };
        Concept::ALL.map(concept).into()
    }
}

/// What the "continue" button says: the message `continue-REASON`, with a title.
#[derive(Serialize)]
pub struct NextStep {
    reason: String,
    title: String,
}

impl NextStep {
    pub fn of(catalog: &Catalog, step: &Step, lang: Lang) -> Option<Self> {
        Some(match step {
            Step::Lesson { lesson, .. } => Self {
                reason: "lesson".to_owned(),
                title: LessonLink::of(catalog.lesson(lesson)?, lang).title.text,
            },
            Step::Exercise(revision) => Self {
                reason: "exercise".to_owned(),
                title: title(&revision.exercise, lang).text,
            },
            Step::Practice(concept, reason) => Self {
                reason: id_of(reason),
                title: Locale::from(lang).concept(*concept),
            },
            Step::Finished => return None,
        })
    }
}

#[derive(Serialize)]
struct ShownMisconception {
    #[serde(flatten)]
    view: MisconceptionView,
    concept: Concept,
    shown: u32,
    held: bool,
}

impl ShownMisconception {
    /// The ones that are still held come first, and then they go by how often they have shown.
    fn all(catalog: &Catalog, progress: &Progress, lang: Lang) -> Vec<Self> {
        let shown = progress
            .mastery
            .shown_misconceptions()
            .into_iter()
            .map(|(known, record)| Self {
                view: MisconceptionView::of(catalog, known.id, lang),
                concept: known.concept,
                shown: record.shown,
                held: record.is_held(),
            });
        let mut shown: Vec<Self> = shown.collect();
        shown.sort_by_key(|misconception| Reverse((misconception.held, misconception.shown)));
        shown
    }
}

/// A bar for each of the last days.
#[derive(Serialize)]
struct Activity {
    days: Vec<Bar>,
    total: u32,
    active: usize,
}

#[derive(Serialize)]
struct Bar {
    date: String,
    all: u32,
    right: u32,
    height: u32,
    right_height: u32,
}

impl Activity {
    fn of(progress: &Progress, zone: &TimeZone, now: Time) -> Self {
        let first = now.date(zone).saturating_sub((ACTIVITY_DAYS - 1).days());
        let dates = first.series(1.day()).take(ACTIVITY_DAYS as usize);
        let mut days: Vec<(Date, Count)> = dates.map(|date| (date, Count::default())).collect();
        for (hour, count) in &progress.activity {
            let date = hour.date(zone);
            if let Some((_, of_day)) = days.iter_mut().find(|(other, _)| *other == date) {
                *of_day += *count;
            }
        }
        let most = days.iter().map(|(_, count)| count.all).fold(1, u32::max);
        let bar = |(date, count): &(Date, Count)| Bar {
            date: date.strftime("%d.%m").to_string(),
            all: count.all,
            right: count.right,
            height: (count.all * BAR_HEIGHT).div_ceil(most),
            right_height: (count.right * BAR_HEIGHT).div_ceil(most),
        };
        Self {
            days: days.iter().map(bar).collect(),
            total: days.iter().map(|(_, count)| count.all).sum(),
            active: days.iter().filter(|(_, count)| count.all > 0).count(),
        }
    }
}

#[derive(Serialize)]
struct HistoryRow {
    id: AttemptId,
    title: Option<String>,
    is_practice: bool,
    /// `None`, like `percent`, while the result is withheld.
    correct: Option<bool>,
    percent: Option<u8>,
    at: Moment,
}

impl HistoryRow {
    fn of(catalog: &Catalog, entry: &Entry, lang: Lang) -> Self {
        let title = match catalog.entry(&entry.exercise) {
            Some(in_bank) => Some(title(&in_bank.revision.exercise, lang).text),
            None => entry
                .concept
                .map(|concept| Locale::from(lang).concept(concept)),
        };
        Self {
            id: entry.id,
            title,
            is_practice: entry.exercise.is_generated(),
            correct: entry.outcome.map(|outcome| outcome.correct),
            percent: entry.outcome.map(|outcome| percent(outcome.score)),
            at: Moment::of(entry.at),
        }
    }
}

/// All that `progress/report.html` shows.
#[derive(Serialize)]
pub struct Report {
    lessons: Vec<LessonProgress>,
    total: usize,
    solved: usize,
    mastered: usize,
    attempts: u32,
    concepts: Vec<ConceptProgress>,
    misconceptions: Vec<ShownMisconception>,
    activity: Activity,
    history: Vec<HistoryRow>,
    older: Option<AttemptId>,
}

#[derive(Deserialize)]
struct HistoryQuery {
    before: Option<AttemptId>,
}

impl Report {
    /// The page of the history that the visitor's address asks for.
    pub fn paging(visitor: &Visitor) -> Result<Paging> {
        Ok(Paging {
            before: visitor.query::<HistoryQuery>()?.before,
            size: HISTORY_PAGE,
        })
    }

    pub fn of(visitor: &Visitor, progress: &Progress, history: &History) -> Self {
        let Visitor {
            catalog, lang, now, ..
        } = visitor;
        let concepts = ConceptProgress::all(progress, *now);
        Self {
            lessons: catalog
                .lessons
                .iter()
                .map(|entry| LessonProgress::of(entry, progress, *lang))
                .collect(),
            total: catalog.public_exercises().count(),
            solved: count_solved(catalog.public_exercises(), progress),
            mastered: concepts.iter().filter(|concept| concept.mastered).count(),
            attempts: progress.attempts,
            concepts,
            misconceptions: ShownMisconception::all(catalog, progress, *lang),
            activity: Activity::of(progress, &visitor.zone(), *now),
            history: history
                .entries
                .iter()
                .map(|entry| HistoryRow::of(catalog, entry, *lang))
                .collect(),
            older: history.older,
        }
    }
}
