//! What "continue" leads to. `docs/progress.md` lists the steps in order.

use std::sync::Arc;

use serde::Serialize;

use super::Progress;
use crate::{
    clock::Time,
    course::{Revision, catalog::Catalog},
    engine::teaching::Concept,
    ids::{ExerciseId, LessonId},
};

/// Why a concept is to be practised.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::EnumIter)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Misconception,
    Review,
    Unmastered,
}

pub enum Step {
    /// A lesson none of whose exercises has been tried.
    Lesson {
        lesson: LessonId,
        first_exercise: ExerciseId,
    },
    Exercise(Arc<Revision>),
    Practice(Concept, Reason),
    /// Every exercise is solved, every concept mastered, and no review is due.
    Finished,
}

impl Progress {
    /// The learner's next step. `is_free` tells which exercises no assignment has reserved.
    pub fn next(
        &self,
        catalog: &Catalog,
        now: Time,
        is_free: impl Fn(&ExerciseId) -> bool,
    ) -> Step {
        let mastery = &self.mastery;
        let concepts = || Concept::ALL.into_iter();
        if let Some(concept) = concepts().find(|concept| mastery.needs_drill(*concept)) {
            return Step::Practice(concept, Reason::Misconception);
        }
        let due = concepts().filter(|concept| mastery.skill(*concept).is_due(now));
        if let Some(concept) = mastery.weakest(due) {
            return Step::Practice(concept, Reason::Review);
        }
        let mut ahead = self.course_from_here(catalog);
        ahead.retain(|revision| is_free(&revision.exercise.id));
        if let Some(revision) = ahead.iter().find(|revision| self.is_untried(revision)) {
            return self.way_into(catalog, revision);
        }
        let unmastered = concepts().filter(|concept| !mastery.has_mastered(*concept));
        if let Some(concept) = mastery.weakest(unmastered) {
            return Step::Practice(concept, Reason::Unmastered);
        }
        match ahead
            .into_iter()
            .find(|revision| !self.record(&revision.exercise.id).solved)
        {
            Some(revision) => Step::Exercise(revision.clone()),
            None => Step::Finished,
        }
    }

    /// The lessons' exercises, from the one that was last answered and round to it again.
    fn course_from_here<'a>(&self, catalog: &'a Catalog) -> Vec<&'a Arc<Revision>> {
        let mut course: Vec<_> = catalog
            .lessons
            .iter()
            .flat_map(|entry| &entry.exercises)
            .collect();
        let is_last =
            |revision: &&Arc<Revision>| self.last_exercise.as_ref() == Some(&revision.exercise.id);
        let here = course.iter().position(is_last).unwrap_or_default();
        course.rotate_left(here);
        course
    }

    /// The exercise, or its lesson if that has not been begun.
    fn way_into(&self, catalog: &Catalog, revision: &Arc<Revision>) -> Step {
        match catalog.lesson_of(&revision.exercise) {
            Some(entry) if entry.exercises.iter().all(|other| self.is_untried(other)) => {
                Step::Lesson {
                    lesson: entry.lesson.id.clone(),
                    first_exercise: entry.exercises[0].exercise.id.clone(),
                }
            }
            _ => Step::Exercise(revision.clone()),
        }
    }

    fn is_untried(&self, revision: &Revision) -> bool {
        self.record(&revision.exercise.id).attempts == 0
    }
}
