//! What an instructor grants one member: more time, another try, points by hand.

use sqlx::SqliteConnection;

use super::assignments::{Assignment, MOST_MINUTES};
use crate::{
    database::Database,
    engine::teaching::Statement,
    error::{Error, Result, require},
};

/// Before a due time moves: where withheld marks have come out, an answered question is as good as revealed.
pub(super) async fn close_released(
    connection: &mut SqliteConnection,
    assignment: i64,
    member: Option<i64>,
) -> sqlx::Result<()> {
    let update = sqlx::query(
        "UPDATE work SET revealed = 1 WHERE tries > 0 AND question_id IN (SELECT id FROM questions WHERE assignment_id = ?1) AND member_id IN (
             SELECT member_id FROM terms WHERE assignment_id = ?1 AND withholds_feedback AND released_at <= unixepoch() AND member_id = coalesce(?2, member_id)
         )",
    );
    update
        .bind(assignment)
        .bind(member)
        .execute(connection)
        .await
        .map(drop)
}

impl Assignment {
    /// Gives one member a later due time, more minutes, or both. It also reopens work that was handed in.
    pub async fn extend(
        &self,
        database: &Database,
        member: i64,
        until: Option<i64>,
        extra_minutes: i64,
    ) -> Result<()> {
        require(
            until.is_none_or(|until| until > self.due_at),
            Error::Invalid("extension-too-early"),
        )?;
        require(
            (0..=MOST_MINUTES * 60).contains(&extra_minutes),
            Error::Invalid("minutes"),
        )?;
        let mut transaction = database.write().await?;
        close_released(&mut transaction, self.id, Some(member)).await?;
        sqlx::query(
            "INSERT INTO sittings (member_id, assignment_id, extended_to, extra_minutes) VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET extended_to = ?3, extra_minutes = ?4, handed_in_at = NULL",
        )
        .bind(member)
        .bind(self.id)
        .bind(until)
        .bind(extra_minutes)
        .execute(&mut *transaction)
        .await?;
        let query = sqlx::query_as::<_, (bool, i64)>(
            "SELECT due_at <= unixepoch(), (unixepoch() - ends_at) / 60 + 1 FROM terms WHERE member_id = ? AND assignment_id = ? AND ends_at <= unixepoch()",
        );
        match query
            .bind(member)
            .bind(self.id)
            .fetch_optional(&mut *transaction)
            .await?
            .filter(|_| until.is_some() || extra_minutes > 0)
        {
            Some((true, _)) => Err(Error::Invalid("extension-in-the-past")),
            Some((false, lacking)) => Err(Error::Explained(
                Statement::new("extension-lacks-minutes")
                    .number("minutes", extra_minutes + lacking),
            )),
            None => Ok(transaction.commit().await?),
        }
    }

    /// Lets a member answer again although they have seen these questions' answers.
    pub async fn forgive_reveals(
        &self,
        database: &Database,
        member: i64,
        questions: &[i64],
    ) -> sqlx::Result<()> {
        let update = sqlx::query(
            "UPDATE work SET revealed = 0 WHERE member_id = ?
             AND question_id IN (SELECT id FROM questions WHERE assignment_id = ? AND id IN (SELECT value FROM json_each(?)))",
        );
        update
            .bind(member)
            .bind(self.id)
            .bind(sqlx::types::Json(questions))
            .execute(database.writer())
            .await
            .map(drop)
    }

    /// The extension of one member: until when, and how many extra minutes.
    pub async fn extension(
        &self,
        database: &Database,
        member: i64,
    ) -> sqlx::Result<(Option<i64>, i64)> {
        let query = sqlx::query_as(
            "SELECT extended_to, extra_minutes FROM sittings WHERE member_id = ? AND assignment_id = ?",
        );
        Ok(query
            .bind(member)
            .bind(self.id)
            .fetch_optional(database.read())
            .await?
            .unwrap_or_default())
    }

    /// Sets the points of questions by hand. `None` goes back to what the tries earned.
    pub async fn give_points(
        &self,
        database: &Database,
        member: i64,
        given: &[(i64, Option<f64>)],
    ) -> Result<()> {
        let questions = self.questions(database).await?;
        let is_too_much = |(id, points): &(i64, Option<f64>)| {
            questions
                .iter()
                .any(|question| question.id == *id && *points > Some(question.points))
        };
        require(
            !given.iter().any(is_too_much),
            Error::Invalid("points-above-most"),
        )?;
        sqlx::query(
            "INSERT INTO work (member_id, question_id, points_given)
             SELECT ?1, questions.id, value ->> 1 FROM json_each(?3) JOIN questions ON questions.id = value ->> 0 AND assignment_id = ?2
             WHERE value ->> 1 IS NOT NULL OR EXISTS (SELECT 1 FROM work WHERE member_id = ?1 AND question_id = questions.id)
             ON CONFLICT DO UPDATE SET points_given = excluded.points_given",
        )
        .bind(member)
        .bind(self.id)
        .bind(sqlx::types::Json(given))
        .execute(database.writer())
        .await?;
        Ok(())
    }
}
