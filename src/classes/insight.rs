//! What a class misunderstands.

use std::collections::HashMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use sqlx::types::Json;

use super::{
    Class,
    members::{self, Member},
};
use crate::{
    course::Wording,
    database::Database,
    grading::{Feedback, Response},
    progress::Progress,
};

const READ_AT_ONCE: usize = 2;

/// Each member who still has an account, in alphabetical order. Instructors see withheld answers too.
pub async fn progress_of(
    database: &Database,
    class: &Class,
) -> sqlx::Result<Vec<(Member, Progress)>> {
    let members = members::present(database, class.id)
        .await?
        .into_iter()
        .filter(|member| member.user_id.is_some());
    let with_progress = async |member: Member| {
        Progress::of(database, member.user_id, &Default::default())
            .await
            .map(|progress| (member, progress))
    };
    stream::iter(members)
        .map(with_progress)
        .buffered(READ_AT_ONCE)
        .try_collect()
        .await
}

#[derive(sqlx::FromRow)]
pub struct FirstTry {
    pub correct: bool,
    pub response: Json<Response>,
    pub feedback: Json<Feedback>,
    pub revision_id: i64,
}

/// Each learner's first attempt at an exercise: in one class, or on the whole site.
pub async fn first_tries(
    database: &Database,
    exercise: &str,
    class: Option<&Class>,
) -> sqlx::Result<Vec<FirstTry>> {
    let query = match class {
        Some(class) => sqlx::query_as(
            "SELECT correct, response, feedback, coalesce(regraded_by, revision_id) AS revision_id FROM members
             JOIN attempts ON attempts.id = (SELECT min(id) FROM attempts WHERE user_id = members.user_id AND exercise_id = ?)
             WHERE class_id = ? AND NOT removed",
        )
        .bind(exercise)
        .bind(class.id),
        // SQLite takes the other columns from the row that has the minimum.
        None => sqlx::query_as(
            "SELECT min(id), correct, response, feedback, coalesce(regraded_by, revision_id) AS revision_id FROM attempts
             WHERE attempts.revision_id IN (SELECT id FROM revisions WHERE exercise_id = ?) GROUP BY user_id",
        )
        .bind(exercise),
    };
    query.fetch_all(database.read()).await
}

/// Groups equal answers, whichever language they were given in. The commonest come first.
pub fn tally<T>(
    answers: impl IntoIterator<Item = T>,
    wording: &Wording,
    response_of: impl Fn(&T) -> &Response,
) -> Vec<(T, usize)> {
    let (mut groups, mut places) = (Vec::<(T, usize)>::new(), HashMap::new());
    for answer in answers {
        let response = response_of(&answer);
        let lines = crate::engine::Answer {
            lines: wording.all_for_engine(&response.lines),
            exit_code: None,
        }
        .graded();
        let place = *places
            .entry((
                lines,
                response.exit_code,
                response.choices.clone(),
                response.time.trim().to_owned(),
            ))
            .or_insert(groups.len());
        match groups.get_mut(place) {
            Some((_, count)) => *count += 1,
            None => groups.push((answer, 1)),
        }
    }
    groups.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    groups
}
