//! What "continue" leads to.

use serde::Serialize;

use super::Progress;
use crate::{
    course::store::{Catalog, LessonEntry, Revision},
    engine::teaching::Concept,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Misconception,
    Review,
    Unmastered,
}

pub enum Step<'a> {
    Lesson(&'a LessonEntry),
    Exercise(&'a Revision),
    Practice(Concept, Reason),
    /// Every exercise is solved, every concept mastered, and no review is due.
    Finished,
}

impl Progress {
    /// `is_free` tells which exercises no assignment has reserved.
    pub fn next<'a>(
        &self,
        catalog: &'a Catalog,
        now: i64,
        is_free: impl Fn(&str) -> bool,
    ) -> Step<'a> {
        let (mastery, concepts) = (&self.mastery, Concept::ALL.into_iter());
        let drill = concepts
            .clone()
            .find(|concept| mastery.needs_drill(*concept));
        let due = concepts
            .clone()
            .filter(|concept| mastery.skill(*concept).due_at.is_some_and(|due| due <= now));
        let review = due.min_by_key(|concept| mastery.level(*concept));
        let weakest = concepts
            .filter(|concept| !mastery.has_mastered(*concept))
            .min_by_key(|concept| mastery.level(*concept));

        let mut course: Vec<&Revision> = catalog
            .lessons
            .iter()
            .flat_map(|entry| &entry.exercises)
            .map(|revision| &**revision)
            .collect();
        let from = course
            .iter()
            .position(|revision| self.last_exercise.as_ref() == Some(&revision.exercise.id));
        course.rotate_left(from.unwrap_or_default());
        course.retain(|revision| is_free(&revision.exercise.id));
        let is_untried = |revision: &Revision| self.standing(&revision.exercise.id).attempts == 0;
        let onward = course
            .iter()
            .find(|revision| is_untried(revision))
            .map(|revision| {
                let unread = catalog
                    .lesson_of(&revision.exercise)
                    .filter(|entry| entry.exercises.iter().all(|other| is_untried(other)));
                unread.map_or(Step::Exercise(revision), Step::Lesson)
            });
        let unsolved = course
            .iter()
            .find(|revision| !self.standing(&revision.exercise.id).solved);

        let practice = |concept: Option<Concept>, reason| {
            concept.map(|concept| Step::Practice(concept, reason))
        };
        practice(drill, Reason::Misconception)
            .or(practice(review, Reason::Review))
            .or(onward)
            .or(practice(weakest, Reason::Unmastered))
            .or(unsolved.map(|revision| Step::Exercise(revision)))
            .unwrap_or(Step::Finished)
    }
}
