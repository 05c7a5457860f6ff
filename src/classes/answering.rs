//! Saving, submitting and handing in, under an assignment's terms.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use serde_json::json;
use sha2::{Digest, Sha256};
use sqlx::types::Json;

use super::{
    assignments::Question,
    sittings::{Saved, Seat, Task, Terms},
};
use crate::{
    course::store::{Catalog, Revision},
    database::Database,
    engine::{generator::Recipe, teaching::Concept},
    error::{Error, Result},
    grading::{
        Grader, Response,
        attempts::{self, Submission, Try},
    },
    practice,
};

/// Enough for many answers to share each sync to disk.
const SUBMITTED_AT_ONCE: usize = 64;

/// What one member is asked. An instructor's preview is member 0.
pub async fn variant_for(
    grader: &Grader,
    question: &Question,
    member: i64,
) -> Result<Arc<Revision>> {
    let concept = question
        .concept
        .as_deref()
        .and_then(Concept::from_id)
        .ok_or(Error::Missing)?;
    let digest = Sha256::digest(json!([question.id, member]).to_string());
    let seed = digest
        .iter()
        .take(8)
        .fold(0, |seed, byte| seed << 8 | u64::from(*byte));
    practice::variant(
        grader,
        Recipe {
            concept,
            difficulty: question.difficulty.unwrap_or(1),
            seed,
            aim: None,
        },
    )
    .await
}

/// A variant is made when it is first opened, and stays the same from then on.
pub async fn revision_for(
    grader: &Grader,
    catalog: &Catalog,
    terms: &Terms,
    task: &Task,
) -> Result<Arc<Revision>> {
    if let Some(revision) = task.question.revision(grader.database(), catalog).await? {
        return Ok(revision);
    }
    if let Some(id) = &task.variant_id {
        return practice::find(grader.database(), id).await;
    }
    let revision = variant_for(grader, &task.question, terms.member_id).await?;
    let sql = "INSERT INTO work (member_id, question_id, variant_id) SELECT value ->> 0, value ->> 1, value ->> 2 FROM jsonb_each(?) WHERE true
               ON CONFLICT DO UPDATE SET variant_id = coalesce(variant_id, excluded.variant_id)";
    grader
        .database()
        .write_batched(
            sql,
            json!([terms.member_id, task.question.id, revision.exercise.id]),
        )
        .await?;
    Ok(revision)
}

/// `tries` is how many there had been when the page was opened: a save that its own answer overtook is ignored.
pub async fn save(
    database: &Database,
    terms: &Terms,
    task: &Task,
    tries: i64,
    saved: Saved,
) -> Result<()> {
    terms.check_answerable(task)?;
    saved.response.check_size()?;
    let sql = "INSERT INTO work (member_id, question_id, tries, saved)
               SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM jsonb_each(?) WHERE true
               ON CONFLICT DO UPDATE SET saved = excluded.saved WHERE tries = excluded.tries";
    if tries != task.tries {
        return Err(Error::Conflict("answered-elsewhere"));
    }
    let saved = (!saved.response.is_empty()).then(|| json!(saved).to_string());
    database
        .write_batched(
            sql,
            json!([terms.member_id, task.question.id, tries, saved]),
        )
        .await?;
    Ok(())
}

async fn record(
    grader: &Grader,
    terms: &Terms,
    task: &Task,
    submission: &Submission<'_>,
) -> Result<i64> {
    let mark = grader
        .mark_strictly(submission.revision, submission.lang, submission.response)
        .await?;
    let place = Try {
        member: terms.member_id,
        question: task.question.id,
        number: task.tries + 1,
    };
    submission
        .record(grader.database(), &mark, Some(place))
        .await
}

/// Returns the attempt. A form that repeats the latest one finds its attempt, even when that was the last try.
/// One that repeats an earlier try, after the browser's "back", is a new answer.
pub async fn submit(
    grader: &Grader,
    terms: &Terms,
    task: &Task,
    submission: Submission<'_>,
) -> Result<i64> {
    let once = |number| {
        submission
            .once
            .filter(|once| !once.is_empty())
            .map(|once| format!("{once} {} {number}", task.question.id))
    };
    let (latest, next) = (once(task.tries), once(task.tries + 1));
    if let Some(attempt) = task.last_attempt.filter(|_| {
        task.last_submission
            == Some(
                Submission {
                    once: latest.as_deref(),
                    ..submission
                }
                .identity(),
            )
    }) {
        return Ok(attempt);
    }
    terms.check_answerable(task)?;
    grader
        .check_complete(submission.revision, submission.response)
        .await?;
    record(
        grader,
        terms,
        task,
        &Submission {
            once: next.as_deref(),
            ..submission
        },
    )
    .await
}

pub async fn hand_in(grader: &Grader, catalog: &Catalog, terms: &Terms) -> Result<()> {
    if terms.check_open().is_ok() {
        terms.close_early(grader.database()).await?;
    }
    catch_up(grader, catalog, Scope::Member(terms.member_id)).await;
    Ok(())
}

#[derive(Clone, Copy)]
pub enum Scope {
    Everyone,
    Class(i64),
    Member(i64),
}

/// Submits the saved work of everyone whose time is up.
pub async fn submit_overdue(grader: &Grader, catalog: &Catalog, scope: Scope) -> Result<()> {
    macro_rules! overdue {
        ($from:literal, $condition:literal) => {
            sqlx::query_as(concat!(
                "SELECT work.member_id, terms.assignment_id, question_id FROM ", $from,
                " CROSS JOIN questions ON questions.id = question_id
                 CROSS JOIN terms ON terms.member_id = work.member_id AND terms.assignment_id = questions.assignment_id
                 WHERE saved IS NOT NULL AND NOT dropped AND NOT removed AND closes_at <= unixepoch() ", $condition
            ))
        };
    }
    let query = match scope {
        Scope::Everyone => overdue!("work INDEXED BY work_to_submit", ""),
        Scope::Class(class) => {
            overdue!("work INDEXED BY work_to_submit", "AND class_id = ?").bind(class)
        }
        Scope::Member(member) => overdue!("work", "AND work.member_id = ?").bind(member),
    };
    let overdue: Vec<(i64, i64, i64)> = query.fetch_all(grader.database().read()).await?;
    let submissions = stream::iter(overdue).map(|(member, assignment, question)| {
        submit_saved(grader, catalog, member, assignment, question)
    });
    // One that fails is tried again next time, and does not hold up the others.
    submissions
        .buffer_unordered(SUBMITTED_AT_ONCE)
        .fold(Ok(()), async |first, outcome| first.and(outcome))
        .await
}

/// The same before marks are read, which a failure here must not prevent.
pub async fn catch_up(grader: &Grader, catalog: &Catalog, scope: Scope) {
    if let Err(error) = submit_overdue(grader, catalog, scope).await {
        tracing::error!(%error, "saved work could not be submitted, and will be tried again");
    }
}

/// An answer that is only partly built again must not displace a finished one.
async fn is_unfinished_retry(
    grader: &Grader,
    task: &Task,
    revision: &Revision,
    response: &Response,
) -> Result<bool> {
    let Some(last) = task.last_attempt else {
        return Ok(false);
    };
    let is_shorter = response.lines.len()
        < attempts::find(grader.database(), last)
            .await?
            .response
            .lines
            .len();
    Ok(is_shorter
        || matches!(
            grader.check_complete(revision, response).await,
            Err(Error::Invalid(_))
        ))
}

async fn submit_saved(
    grader: &Grader,
    catalog: &Catalog,
    member: i64,
    assignment: i64,
    question: i64,
) -> Result<()> {
    let database = grader.database();
    let Seat { terms, task } = Seat::of_member(database, member, assignment, question).await?;
    let Some(Json(saved)) = &task.saved else {
        return Ok(());
    };
    // After a regrade, lines still mean the same. A choice by number may not.
    let mut revision = revision_for(grader, catalog, &terms, &task).await?;
    if saved.response.lines.is_empty() || !revision.exercise.kind.asks_for_output() {
        revision = catalog
            .revision(database, &revision.exercise.id, saved.revision)
            .await?;
    }
    let counts = terms.tries_left(&task) > 0
        && !is_unfinished_retry(grader, &task, &revision, &saved.response).await?;
    if let Some(user) = terms.user_id.filter(|_| counts) {
        let once = format!("saved {question} {}", task.tries);
        let submission = Submission {
            user,
            revision: &revision,
            lang: saved.lang,
            response: &saved.response,
            once: Some(&once),
        };
        match record(grader, &terms, &task, &submission).await {
            // What was saved is no answer, such as a word where a time was asked for.
            Err(Error::Invalid(_)) => {}
            Err(Error::Conflict(_)) => return Ok(()),
            outcome => return outcome.map(drop),
        }
    }
    let sql = "UPDATE work SET saved = NULL FROM jsonb_each(?) WHERE member_id = value ->> 0 AND question_id = value ->> 1";
    database
        .write_batched(sql, json!([member, question]))
        .await?;
    Ok(())
}
