//! An instructor's import of a course: all or nothing, and never over someone else's work.

use crate::{
    accounts::{Role, User},
    course::{
        Exercise,
        files::{self, Files, Reading},
        problems::{Flaw, Problem, Severity},
        store::Catalog,
        updating::{self, Changes},
    },
    error::Result,
    grading::{Grader, validation},
};

/// Takes out what the author may not change, and returns how much of it was unchanged. The rest is a problem.
fn leave_out_others(reading: &mut Reading, catalog: &Catalog, author: &User) -> usize {
    let (
        Reading {
            course,
            problems,
            places,
            ..
        },
        mut unchanged,
    ) = (reading, 0);
    let mut note = |key: &str, is_same: bool| match places.get(key) {
        Some(place) if !is_same => problems.push(place.problem(
            Severity::Error,
            Flaw::about("not-yours", key.trim_end_matches('/')),
        )),
        _ => unchanged += 1,
    };
    course.lessons.retain(|lesson| {
        let others = catalog
            .any_lesson(&lesson.id)
            .filter(|entry| !author.may_change(entry.owner));
        others
            .inspect(|entry| note(&format!("{}/", lesson.id), entry.lesson == *lesson))
            .is_none()
    });
    course.exercises.retain(|exercise| {
        let others = catalog
            .entry(&exercise.id)
            .filter(|entry| !author.may_change(entry.owner))
            .map(|entry| &entry.revision.exercise);
        let as_exported = |stored: &Exercise| Exercise {
            lesson: stored
                .lesson
                .clone()
                .filter(|id| catalog.lesson(id).is_some()),
            ..stored.clone()
        };
        others
            .inspect(|stored| note(&exercise.id, as_exported(stored) == *exercise))
            .is_none()
    });
    unchanged
}

/// There are no changes if any problem is an error.
pub async fn import(
    grader: &Grader,
    catalog: &Catalog,
    author: &User,
    files: &Files,
) -> Result<(Vec<Problem>, Option<Changes>)> {
    let mut reading = files::read(files);
    let others = if author.role == Role::Admin {
        0
    } else {
        leave_out_others(&mut reading, catalog, author)
    };
    validation::check(grader.sandbox(), &mut reading, || {}).await?;
    if reading.errors() > 0 {
        return Ok((reading.problems, None));
    }
    let changes = updating::import(grader.database(), &reading.course, Some(author.id)).await?;
    Ok((
        reading.problems,
        Some(Changes {
            unchanged: changes.unchanged + others,
            ..changes
        }),
    ))
}
