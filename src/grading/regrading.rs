//! Marks earlier attempts again, against an exercise's current revision.

use std::{collections::HashMap, sync::Arc};

use serde::Serialize;
use serde_json::json;
use sqlx::types::Json;

use super::{Grader, Mark, attempts::Attempt};
use crate::{
    course::{Kind, store::Revision},
    database::Database,
    error::{Error, Result},
    i18n::Lang,
};

macro_rules! outdated {
    () => {
        "FROM attempts WHERE revision_id IN (SELECT id FROM revisions WHERE exercise_id = ?1 AND id != ?2) AND regraded_by IS NOT ?2"
    };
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
    revision: i64,
    pub tally: Tally,
    pub marks: Vec<(Attempt, Arc<Mark>)>,
}

/// Whether an answer to one revision means the same as an answer to the other.
async fn asks_the_same(grader: &Grader, old: &Revision, new: &Revision) -> Result<bool> {
    let kinds = (&old.exercise.kind, &new.exercise.kind);
    if kinds.0.asks_for_output() && kinds.1.asks_for_output() {
        return Ok(true);
    }
    let (was, is) = (grader.question(old, Lang::Uk).await?, grader.question(new, Lang::Uk).await?);
    // A fix is judged by its target, which may be the very thing that was corrected.
    let same_lines = was.lines == is.lines || matches!(kinds.1, Kind::Fix { .. });
    Ok(kinds.0.name() == kinds.1.name() && same_lines && was.options == is.options)
}

/// How many attempts have their marks from an earlier revision.
pub async fn outdated(database: &Database, revision: &Revision) -> sqlx::Result<i64> {
    let query = sqlx::query_scalar(concat!("SELECT count(*) ", outdated!()));
    query.bind(&revision.exercise.id).bind(revision.id).fetch_one(database.read()).await
}

pub async fn plan(grader: &Grader, revision: &Revision) -> Result<Plan> {
    let attempts: Vec<Attempt> = sqlx::query_as(concat!("SELECT * ", outdated!(), " ORDER BY id"))
        .bind(&revision.exercise.id)
        .bind(revision.id)
        .fetch_all(grader.database.read())
        .await?;
    let mut plan = Plan { revision: revision.id, tally: Tally::default(), marks: Vec::new() };
    let (mut comparable, mut known) = (HashMap::new(), HashMap::new());
    for attempt in attempts {
        if let std::collections::hash_map::Entry::Vacant(slot) = comparable.entry(attempt.revision_id) {
            slot.insert(
                asks_the_same(grader, &*Revision::find(&grader.database, attempt.revision_id).await?, revision).await?,
            );
        }
        let answer = json!([attempt.lang, attempt.response, attempt.question_id.is_some()]).to_string();
        if comparable[&attempt.revision_id] && !known.contains_key(&answer) {
            let mark = match attempt.question_id {
                Some(_) => grader.mark_strictly(revision, attempt.lang, &attempt.response).await,
                None => grader.mark(revision, attempt.lang, &attempt.response).await,
            };
            known.insert(answer.clone(), if let Err(Error::Invalid(_)) = mark { None } else { Some(Arc::new(mark?)) });
        }
        let Some(mark) = known.get(&answer).cloned().flatten().filter(|_| comparable[&attempt.revision_id]) else {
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
    /// All or nothing. The answers themselves, and the revisions that they answered, stay as they were.
    pub async fn apply(&self, grader: &Grader) -> sqlx::Result<()> {
        let row = |(attempt, mark): &(Attempt, Arc<Mark>)| json!([attempt.id, mark.correct, mark.score, mark.feedback]);
        sqlx::query(
            "UPDATE attempts SET regraded_by = ?, correct = value ->> 1, score = value ->> 2, feedback = value -> 3
             FROM jsonb_each(?) WHERE attempts.id = value ->> 0",
        )
        .bind(self.revision)
        .bind(Json(self.marks.iter().map(row).collect::<Vec<_>>()))
        .execute(grader.database.writer())
        .await?;
        tracing::info!(revision = self.revision, attempts = self.marks.len(), "regraded");
        Ok(())
    }
}
