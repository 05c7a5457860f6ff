//! Marks earlier attempts again, against an exercise's current revision.

use std::{collections::HashMap, sync::Arc};

use serde::Serialize;
use serde_json::json;
use sqlx::types::Json;

use super::{Grader, Mark, attempts::Attempt};
use crate::{
    accounts::{Role, User, UserId},
    course::{Kind, store::Revision},
    database::Database,
    error::{Error, Result},
    i18n::Lang,
};

/// The exercise's questions in the classes of instructor `?3`, or in all classes if that is null.
macro_rules! own_questions {
    () => {
        "(SELECT questions.id FROM assignments JOIN questions ON assignment_id = assignments.id AND exercise_id = ?1
          WHERE ?3 IS NULL OR class_id IN (SELECT class_id FROM instructors WHERE user_id = ?3))"
    };
}

macro_rules! outdated {
    () => {
        concat!(
            "FROM attempts WHERE revision_id IN (SELECT id FROM revisions WHERE exercise_id = ?1 AND id != ?2) AND regraded_by IS NOT ?2
             AND iif(question_id IS NULL, ?4, question_id IN ", own_questions!(), ")"
        )
    };
}

/// Whose attempts a regrade may touch. Nobody but an admin changes the marks of a class that they do not teach.
#[derive(Clone, Copy)]
pub struct Reach {
    instructor: Option<UserId>,
    /// Attempts outside assignments belong with the exercise's owner.
    has_free_attempts: bool,
}

impl Reach {
    pub fn of(user: &User, owner: Option<UserId>) -> Self {
        Self {
            instructor: (user.role != Role::Admin).then_some(user.id),
            has_free_attempts: user.may_change(owner),
        }
    }
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub raised: usize,
    pub lowered: usize,
    pub same: usize,
    /// They answer a question that is no longer asked, and keep their marks.
    pub skipped: usize,
}

/// A dry run.
pub struct Plan {
    revision: Arc<Revision>,
    reach: Reach,
    pub tally: Tally,
    pub marks: Vec<(Attempt, Arc<Mark>)>,
}

/// Whether an answer to one revision means the same as an answer to the other.
async fn asks_the_same(grader: &Grader, old: &Revision, new: &Revision) -> Result<bool> {
    let kinds = (&old.exercise.kind, &new.exercise.kind);
    if kinds.0.asks_for_output() && kinds.1.asks_for_output() {
        return Ok(true);
    }
    let (was, is) = (
        grader.question(old, Lang::Uk).await?,
        grader.question(new, Lang::Uk).await?,
    );
    // A fix is judged by its target, which may be the very thing that was corrected.
    let same_lines = was.lines == is.lines || matches!(kinds.1, Kind::Fix { .. });
    Ok(kinds.0.name() == kinds.1.name() && same_lines && was.options == is.options)
}

/// How many attempts have their marks from an earlier revision, and how many assignments still ask one.
pub async fn outdated(
    database: &Database,
    revision: &Revision,
    reach: Reach,
) -> sqlx::Result<(i64, i64)> {
    let query = sqlx::query_as(concat!(
        "SELECT (SELECT count(*) ",
        outdated!(),
        "), (SELECT count(*) FROM questions WHERE revision_id != ?2 AND id IN ",
        own_questions!(),
        ")"
    ));
    query
        .bind(&revision.exercise.id)
        .bind(revision.id)
        .bind(reach.instructor)
        .bind(reach.has_free_attempts)
        .fetch_one(database.read())
        .await
}

pub async fn plan(grader: &Grader, revision: &Arc<Revision>, reach: Reach) -> Result<Plan> {
    let query = sqlx::query_as(concat!("SELECT * ", outdated!(), " ORDER BY id"))
        .bind(&revision.exercise.id)
        .bind(revision.id);
    let attempts: Vec<Attempt> = query
        .bind(reach.instructor)
        .bind(reach.has_free_attempts)
        .fetch_all(grader.database.read())
        .await?;
    let mut plan = Plan {
        revision: revision.clone(),
        reach,
        tally: Tally::default(),
        marks: Vec::new(),
    };
    let (mut comparable, mut known) = (HashMap::new(), HashMap::new());
    for attempt in attempts {
        if let std::collections::hash_map::Entry::Vacant(slot) =
            comparable.entry(attempt.revision_id)
        {
            slot.insert(
                asks_the_same(
                    grader,
                    &*Revision::find(&grader.database, attempt.revision_id).await?,
                    revision,
                )
                .await?,
            );
        }
        let answer = json!([
            attempt.lang,
            attempt.response,
            attempt.question_id.is_some()
        ])
        .to_string();
        if comparable[&attempt.revision_id] && !known.contains_key(&answer) {
            let mark = match attempt.question_id {
                Some(_) => {
                    grader
                        .mark_strictly(revision, attempt.lang, &attempt.response)
                        .await
                }
                None => grader.mark(revision, attempt.lang, &attempt.response).await,
            };
            known.insert(
                answer.clone(),
                if let Err(Error::Invalid(_)) = mark {
                    None
                } else {
                    Some(Arc::new(mark?))
                },
            );
        }
        let Some(mark) = known
            .get(&answer)
            .cloned()
            .flatten()
            .filter(|_| comparable[&attempt.revision_id])
        else {
            plan.tally.skipped += 1;
            continue;
        };
        match mark.score - attempt.score {
            1e-9.. => plan.tally.raised += 1,
            ..-1e-9 => plan.tally.lowered += 1,
            _ => plan.tally.same += 1,
        }
        plan.marks.push((attempt, mark));
    }
    Ok(plan)
}

impl Plan {
    /// All or nothing. Assignments then ask this revision. The answers, and the revisions that they answered, stay as they were.
    pub async fn apply(&self, grader: &Grader) -> sqlx::Result<()> {
        let row = |(attempt, mark): &(Attempt, Arc<Mark>)| {
            json!([attempt.id, mark.correct, mark.score, mark.feedback])
        };
        let mut transaction = grader.database.write().await?;
        sqlx::query(concat!(
            "UPDATE questions SET revision_id = ?2 WHERE revision_id IS NOT NULL AND id IN ",
            own_questions!(),
            ";
             UPDATE attempts SET regraded_by = ?2, correct = value ->> 1, score = value ->> 2, feedback = value -> 3
             FROM jsonb_each(?4) WHERE attempts.id = value ->> 0"
        ))
        .bind(&self.revision.exercise.id)
        .bind(self.revision.id)
        .bind(self.reach.instructor)
        .bind(Json(self.marks.iter().map(row).collect::<Vec<_>>()))
        .execute(&mut *transaction)
        .await?;
        tracing::info!(
            revision = self.revision.id,
            attempts = self.marks.len(),
            "regraded"
        );
        transaction.commit().await
    }
}
