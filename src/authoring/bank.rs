//! The bank of published lessons and exercises, as instructors search, inspect and shelve it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    accounts::User,
    classes::{Class, ClassSummary, oversight},
    course::{
        KindName, Revision,
        catalog::{BankEntry, Catalog},
        publishing::{self, Subject},
        search::Search,
    },
    database::Database,
    engine::teaching::Concept,
    error::{Forbidden, Result, Unknown, require},
    grading::{Feedback, Group, QuestionContent, Response, Scope, Solution, tally},
    i18n::Lang,
    ids::{ClassId, ExerciseId, LessonId, RevisionId, UserId},
    site::Site,
};

/// What a lesson and an exercise have in common once they are published.
pub(super) struct Published<'a> {
    pub owner: Option<UserId>,
    pub fingerprint: &'a str,
}

pub(super) fn published<'a>(
    catalog: &'a Catalog,
    subject: Subject,
    id: &str,
) -> Result<Published<'a>> {
    let found = match subject {
        Subject::Exercise => catalog.entry(id).map(|entry| Published {
            owner: entry.owner,
            fingerprint: &entry.revision.fingerprint,
        }),
        Subject::Lesson => catalog.any_lesson(id).map(|entry| Published {
            owner: entry.owner,
            fingerprint: &entry.fingerprint,
        }),
    };
    Ok(found.ok_or(Unknown::NotFound)?)
}

pub(super) fn check_may_change(
    catalog: &Catalog,
    user: &User,
    subject: Subject,
    id: &str,
) -> Result<()> {
    require(
        user.may_change(published(catalog, subject, id)?.owner),
        Forbidden::NotOwner,
    )
}

pub async fn set_archived(
    site: &Site,
    user: &User,
    subject: Subject,
    id: &str,
    archived: bool,
) -> Result<()> {
    check_may_change(&site.catalog.current(), user, subject, id)?;
    publishing::set_archived(&site.database, subject, id, archived).await?;
    Ok(site.refresh_catalog().await?)
}

pub async fn move_lesson_up(site: &Site, user: &User, id: &LessonId) -> Result<()> {
    check_may_change(&site.catalog.current(), user, Subject::Lesson, id)?;
    publishing::move_lesson_up(&site.database, id).await?;
    Ok(site.refresh_catalog().await?)
}

/// A part of the bank. Without one, a search covers all that is not archived.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shelf {
    Mine,
    Archived,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// The words to search for.
    q: String,
    concept: Option<Concept>,
    kind: Option<KindName>,
    race: Option<bool>,
    shelf: Option<Shelf>,
}

impl Filter {
    /// All but `race`, which takes the answer key.
    fn fits(&self, entry: &BankEntry, user: &User) -> bool {
        let exercise = &entry.revision.exercise;
        let is_on_shelf = match self.shelf {
            None => !entry.archived,
            Some(Shelf::Mine) => !entry.archived && entry.owner == Some(user.id),
            Some(Shelf::Archived) => entry.archived,
        };
        is_on_shelf
            && self.kind.is_none_or(|kind| kind == exercise.kind.name())
            && self
                .concept
                .is_none_or(|concept| exercise.concepts().contains(&concept))
    }
}

pub async fn search(site: &Site, user: &User, filter: &Filter) -> Vec<Arc<Revision>> {
    let words = Search::new(&filter.q);
    let mut found = Vec::new();
    for entry in &site.catalog.current().bank {
        if filter.fits(entry, user)
            && words.finds(entry)
            && (filter.race.is_none() || is_race(site, &entry.revision).await == filter.race)
        {
            found.push(entry.revision.clone());
        }
    }
    found
}

/// Whether any candidate program has several orders. `None` if the engine cannot tell just now.
pub async fn is_race(site: &Site, revision: &Revision) -> Option<bool> {
    let key = site.grader.keyed(revision, Lang::Uk).await.ok()?.key;
    Some(key.analyses().any(|analysis| analysis.outcomes.len() > 1))
}

/// An exercise's answer, which any instructor may see.
pub async fn solution(site: &Site, id: &ExerciseId, lang: Lang) -> Result<Solution> {
    let catalog = site.catalog.current();
    let keyed = site
        .grader
        .keyed(&catalog.entry(id).ok_or(Unknown::NotFound)?.revision, lang)
        .await?;
    keyed.solution(keyed.solved_candidate())
}

/// Whose answers statistics are about.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Audience {
    Class(ClassId),
    /// Only the exercise's owner may ask about everyone.
    WholeSite,
}

impl Audience {
    /// An instructor's latest class, if they have one.
    pub fn usual(classes: &[ClassSummary]) -> Self {
        classes
            .first()
            .map_or(Self::WholeSite, |class| Self::Class(class.id))
    }
}

impl TryFrom<String> for Audience {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.as_str() {
            "all" | "0" => Ok(Self::WholeSite),
            id => id.parse().map(Self::Class),
        }
    }
}

impl From<Audience> for String {
    fn from(audience: Audience) -> Self {
        match audience {
            Audience::Class(id) => id.to_string(),
            Audience::WholeSite => "all".to_owned(),
        }
    }
}

/// A learner's first attempt at an exercise, of those that the instructor may see.
#[derive(sqlx::FromRow)]
pub struct FirstTry {
    correct: bool,
    #[sqlx(json)]
    pub response: Response,
    #[sqlx(json)]
    pub feedback: Feedback,
    revision_id: RevisionId,
    graded_by: RevisionId,
}

/// How learners did at their first attempt.
pub struct Statistics {
    pub question: QuestionContent,
    pub total: usize,
    pub right: usize,
    pub wrong: Vec<Group<FirstTry>>,
}

/// `None` if the user may not ask about this audience.
pub async fn statistics(
    site: &Site,
    user: &User,
    entry: &BankEntry,
    audience: Audience,
    lang: Lang,
) -> Result<Option<Statistics>> {
    let database = &site.database;
    let Revision {
        id: revision,
        exercise,
        ..
    } = &*entry.revision;
    let scope = oversight::of_everyone(database, user).await?;
    let tries = match audience {
        Audience::Class(id) => {
            let class = Class::taught(database, user, id).await?;
            first_tries_in(database, &exercise.id, &class, &scope).await?
        }
        Audience::WholeSite if user.may_change(entry.owner) => {
            all_first_tries(database, &exercise.id, &scope).await?
        }
        Audience::WholeSite => return Ok(None),
    };
    let total = tries.len();
    let right = tries.iter().filter(|first| first.correct).count();
    // A choice by number means nothing once the options have changed.
    let is_comparable =
        |first: &FirstTry| exercise.kind.name().asks_for_output() || first.graded_by == *revision;
    let catalog = site.catalog.current();
    let mut wrong = Vec::new();
    for first in tries {
        if first.correct || !is_comparable(&first) {
            continue;
        }
        // It is shown in the latest revision's wording and options.
        let answered = catalog
            .revision(database, &exercise.id, first.revision_id)
            .await?;
        let carried = site
            .grader
            .carry_over(&first.response, &answered, &entry.revision);
        if let Some(response) = carried.await? {
            wrong.push(FirstTry { response, ..first });
        }
    }
    Ok(Some(Statistics {
        question: site.grader.keyed(&entry.revision, lang).await?.question(),
        total,
        right,
        wrong: tally(wrong, &exercise.sample.wording, |first| &first.response),
    }))
}

async fn first_tries_in(
    database: &Database,
    exercise: &ExerciseId,
    class: &Class,
    scope: &Scope,
) -> sqlx::Result<Vec<FirstTry>> {
    sqlx::query_as(
        "SELECT correct, response, feedback, revision_id, coalesce(regraded_by, revision_id) AS graded_by
         FROM members
         JOIN attempts ON attempts.id = (
             SELECT min(id) FROM attempts WHERE user_id = members.user_id AND exercise_id = ?1
                 AND (?3 IS NULL OR member_id IS NULL OR member_id IN (SELECT value FROM json_each(?3)))
         )
         WHERE class_id = ?2 AND NOT removed",
    )
    .bind(exercise)
    .bind(class.id())
    .bind(scope.members())
    .fetch_all(database.reader())
    .await
}

async fn all_first_tries(
    database: &Database,
    exercise: &ExerciseId,
    scope: &Scope,
) -> sqlx::Result<Vec<FirstTry>> {
    // SQLite takes the other columns from the row that has the minimum.
    sqlx::query_as(
        "SELECT min(id), correct, response, feedback, revision_id, coalesce(regraded_by, revision_id) AS graded_by
         FROM attempts WHERE revision_id IN (SELECT id FROM revisions WHERE exercise_id = ?1)
             AND (?2 IS NULL OR member_id IS NULL OR member_id IN (SELECT value FROM json_each(?2)))
         GROUP BY user_id",
    )
    .bind(exercise)
    .bind(scope.members())
    .fetch_all(database.reader())
    .await
}
