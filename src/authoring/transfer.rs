//! An instructor's import of a course: all or nothing, and never over someone else's work.

use super::bank;
use crate::{
    accounts::{Role, User},
    course::{
        Course,
        catalog::Catalog,
        files::{self, Files, Item, Reading},
        fingerprint,
        problems::{Mistake, Problem, Severity},
        publishing::Subject,
        updating::Changes,
    },
    error::Result,
    grading::{
        importing,
        validation::{self, ValidatedKeys},
    },
    site::Site,
};

/// A course that has been read and checked, and is not stored yet.
pub struct Import {
    reading: Reading,
    keys: ValidatedKeys,
    /// How many items belong to others and are the same as the site's.
    left_out: usize,
}

/// How an import ended.
pub struct Report {
    /// Errors come first.
    pub problems: Vec<Problem>,
    /// `None` if an error stopped it.
    pub changes: Option<Changes>,
}

impl Import {
    pub async fn check(site: &Site, author: &User, files: &Files) -> Result<Self> {
        let mut import = Self {
            reading: files::read(files),
            keys: ValidatedKeys::new(),
            left_out: 0,
        };
        if author.role != Role::Admin {
            import.leave_out_others(&site.catalog.current(), author);
        }
        import.keys = validation::check(&site.sandbox, &mut import.reading, || {}).await?;
        Ok(import)
    }

    /// How many of the site's lessons and exercises storing it would write over.
    pub fn replaced(&self, catalog: &Catalog) -> usize {
        if self.reading.errors() > 0 {
            return 0;
        }
        let differs = |subject, id: &str, new: String| {
            bank::published(catalog, subject, id)
                .is_ok_and(|published| published.fingerprint != new)
        };
        let Course { lessons, exercises } = &self.reading.course;
        let lessons = lessons
            .iter()
            .filter(|lesson| differs(Subject::Lesson, &lesson.id, fingerprint(lesson)));
        let exercises = exercises
            .iter()
            .filter(|exercise| differs(Subject::Exercise, &exercise.id, fingerprint(exercise)));
        lessons.count() + exercises.count()
    }

    /// Stores the course, unless any of its problems is an error.
    pub async fn store(self, site: &Site, author: &User) -> Result<Report> {
        let mut changes = None;
        if self.reading.errors() == 0 {
            let stored = importing::import(
                &site.database,
                &self.reading.course,
                &self.keys,
                Some(author.id),
            )
            .await?;
            site.refresh_catalog().await?;
            changes = Some(Changes {
                unchanged: stored.unchanged + self.left_out,
                ..stored
            });
        }
        let mut problems = self.reading.problems;
        problems.sort_by_key(|problem| problem.severity);
        Ok(Report { problems, changes })
    }

    /// Takes out of the course what the author may not change.
    fn leave_out_others(&mut self, catalog: &Catalog, author: &User) {
        let Course { lessons, exercises } = std::mem::take(&mut self.reading.course);
        for lesson in lessons {
            match catalog.any_lesson(&lesson.id) {
                Some(entry) if !author.may_change(entry.owner) => {
                    self.leave_out(
                        &Item::Lesson(lesson.id.clone()),
                        &lesson.id,
                        entry.lesson == lesson,
                    );
                }
                _ => self.reading.course.lessons.push(lesson),
            }
        }
        for exercise in exercises {
            match catalog.entry(&exercise.id) {
                Some(entry) if !author.may_change(entry.owner) => {
                    let is_unchanged = catalog.exported(&entry.revision.exercise) == exercise;
                    self.leave_out(
                        &Item::Exercise(exercise.id.clone()),
                        &exercise.id,
                        is_unchanged,
                    );
                }
                _ => self.reading.course.exercises.push(exercise),
            }
        }
    }

    /// Someone else's item may be in the files, as it is after an export, but not changed.
    fn leave_out(&mut self, item: &Item, id: &str, is_unchanged: bool) {
        if is_unchanged {
            self.left_out += 1;
            return;
        }
        self.reading.problems.push(Problem {
            severity: Severity::Error,
            location: self.reading.locations[item].clone(),
            flaw: Mistake::NotYours {
                subject: id.to_owned(),
            }
            .into(),
        });
    }
}
