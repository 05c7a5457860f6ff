//! Loads and stores work. The `member_work` view joins its tables.
//!
//! Storing an attempt updates its work's tries and scores by a trigger, in the same statement.

use serde::Serialize;
use sqlx::{SqliteConnection, types::Json};

use super::{OutlineEntry, SavedAnswer, State, Work, WorkInSitting};
use crate::{
    classes::sittings::Sitting,
    clock::Time,
    database::{BatchedRead, BatchedWrite, Database},
    error::{Result, Unknown},
    ids::{AssignmentId, ClassId, ExerciseId, MemberId, QuestionId, UserId},
};

#[derive(Serialize)]
struct FindWork {
    user: UserId,
    assignment: AssignmentId,
    question: QuestionId,
}

impl BatchedRead for FindWork {
    const SQL: &str = "
        SELECT caller.key, sitting.*, work.* FROM jsonb_each(?) AS caller
        CROSS JOIN member_sittings AS sitting
            ON user_id = caller.value ->> 'user' AND sitting.assignment_id = caller.value ->> 'assignment'
        CROSS JOIN member_work AS work USING (member_id, assignment_id)
        WHERE question_id = caller.value ->> 'question' AND NOT removed AND NOT dropped";
    type Row = WorkInSitting;
}

/// A learner's work on a question. Only a member of the class finds it.
pub async fn find(
    database: &Database,
    user: UserId,
    assignment: AssignmentId,
    question: QuestionId,
) -> Result<WorkInSitting> {
    let mut found = database
        .read_batched(&FindWork {
            user,
            assignment,
            question,
        })
        .await?;
    Ok(found.pop().ok_or(Unknown::NotFound)?)
}

#[derive(Serialize)]
struct ListWorkOnExercise<'a> {
    user: UserId,
    exercise: &'a ExerciseId,
}

impl BatchedRead for ListWorkOnExercise<'_> {
    const SQL: &'static str = "
        SELECT caller.key, sitting.*, work.* FROM jsonb_each(?) AS caller
        CROSS JOIN member_sittings AS sitting ON user_id = caller.value ->> 'user'
        CROSS JOIN member_work AS work USING (member_id, assignment_id)
        WHERE exercise_id = caller.value ->> 'exercise'";
    type Row = WorkInSitting;
}

#[derive(Serialize)]
struct ListWorkOnVariant<'a> {
    user: UserId,
    exercise: &'a ExerciseId,
}

impl BatchedRead for ListWorkOnVariant<'_> {
    const SQL: &'static str = "
        SELECT caller.key, sitting.*, work.* FROM jsonb_each(?) AS caller
        CROSS JOIN member_sittings AS sitting ON user_id = caller.value ->> 'user'
        CROSS JOIN member_work AS work USING (member_id, assignment_id)
        WHERE exercise_id IS NULL AND +variant_id = caller.value ->> 'exercise'";
    type Row = WorkInSitting;
}

/// A learner's work on every question that asks an exercise, past and dropped ones too.
pub async fn on_exercise(
    database: &Database,
    user: UserId,
    exercise: &ExerciseId,
) -> sqlx::Result<Vec<WorkInSitting>> {
    if exercise.is_generated() {
        database
            .read_batched(&ListWorkOnVariant { user, exercise })
            .await
    } else {
        database
            .read_batched(&ListWorkOnExercise { user, exercise })
            .await
    }
}

#[derive(Serialize)]
struct ListWork {
    member: MemberId,
    assignment: AssignmentId,
}

impl BatchedRead for ListWork {
    const SQL: &str = "
        SELECT caller.key, work.* FROM jsonb_each(?) AS caller
        CROSS JOIN member_work AS work
            ON member_id = caller.value ->> 'member' AND assignment_id = caller.value ->> 'assignment'
        ORDER BY position, question_id";
    type Row = Work;
}

/// The work on each question of a sitting, in order, dropped ones too.
pub async fn of_sitting(database: &Database, sitting: &Sitting) -> sqlx::Result<Vec<Work>> {
    let query = ListWork {
        member: sitting.member_id,
        assignment: sitting.assignment_id,
    };
    database.read_batched(&query).await
}

/// The same, as a transaction sees it.
pub async fn of_sitting_in(
    connection: &mut SqliteConnection,
    sitting: &Sitting,
) -> sqlx::Result<Vec<Work>> {
    sqlx::query_as(
        "SELECT * FROM member_work WHERE member_id = ? AND assignment_id = ? ORDER BY position, question_id",
    )
    .bind(sitting.member_id)
    .bind(sitting.assignment_id)
    .fetch_all(connection)
    .await
}

#[derive(Serialize)]
struct ReadOutline {
    member: MemberId,
    assignment: AssignmentId,
}

/// Each question's position, id, whether an answer is saved, and tries.
#[derive(sqlx::FromRow)]
struct OutlineRow {
    questions: Json<Vec<(i64, QuestionId, u8, u32)>>,
}

impl BatchedRead for ReadOutline {
    // One row for all, since every question's page needs them and a row costs more than a value.
    const SQL: &str = "
        SELECT caller.key, (
            SELECT json_group_array(json_array(position, question_id, saved IS NOT NULL, tries))
            FROM member_work
            WHERE member_id = caller.value ->> 'member' AND assignment_id = caller.value ->> 'assignment'
                AND NOT dropped
        ) AS questions
        FROM jsonb_each(?) AS caller";
    type Row = OutlineRow;
}

/// The questions of a sitting that count, in order.
pub async fn outline(database: &Database, sitting: &Sitting) -> sqlx::Result<Vec<OutlineEntry>> {
    let query = ReadOutline {
        member: sitting.member_id,
        assignment: sitting.assignment_id,
    };
    let row = database.read_batched(&query).await?.pop();
    let mut questions = row.map(|row| row.questions.0).unwrap_or_default();
    questions.sort_unstable();
    let entry = |(_, id, is_saved, tries)| OutlineEntry {
        id,
        state: State::of(is_saved > 0, tries),
    };
    Ok(questions.into_iter().map(entry).collect())
}

/// Whose saved answers to look for.
#[derive(Clone, Copy)]
pub enum Scope {
    Everyone,
    Class(ClassId),
}

/// The work with a saved answer in sittings that are over.
pub async fn overdue(
    database: &Database,
    scope: Scope,
    now: Time,
) -> sqlx::Result<Vec<WorkInSitting>> {
    let class = match scope {
        Scope::Everyone => None,
        Scope::Class(class) => Some(class),
    };
    // The last condition only leaves out sittings that cannot be over. `Sitting` decides.
    let mut found: Vec<WorkInSitting> = sqlx::query_as(
        "SELECT sitting.*, whole.* FROM work INDEXED BY work_to_submit
         CROSS JOIN questions ON questions.id = work.question_id
         CROSS JOIN member_sittings AS sitting
             ON sitting.member_id = work.member_id AND sitting.assignment_id = questions.assignment_id
         CROSS JOIN member_work AS whole
             ON whole.member_id = work.member_id AND whole.question_id = work.question_id
         WHERE work.saved IS NOT NULL AND NOT questions.dropped AND NOT removed
             AND class_id = coalesce(?1, class_id)
             AND (handed_in_at IS NOT NULL OR due_at <= ?2 OR started_at + 60 * minutes <= ?2)",
    )
    .bind(class)
    .bind(now)
    .fetch_all(database.reader())
    .await?;
    found.retain(|found| found.sitting.is_over(now));
    Ok(found)
}

#[derive(Serialize)]
struct AssignVariant<'a> {
    member: MemberId,
    question: QuestionId,
    variant: &'a ExerciseId,
}

impl BatchedWrite for AssignVariant<'_> {
    const SQL: &'static str = "
        INSERT INTO work (member_id, question_id, variant_id)
        SELECT value ->> 'member', value ->> 'question', value ->> 'variant' FROM jsonb_each(?) WHERE true
        ON CONFLICT DO UPDATE SET variant_id = coalesce(variant_id, excluded.variant_id)";
}

/// Notes a member's personal variant, unless they have one.
pub async fn assign_variant(
    database: &Database,
    member: MemberId,
    question: QuestionId,
    variant: &ExerciseId,
) -> sqlx::Result<()> {
    database
        .write_batched(&AssignVariant {
            member,
            question,
            variant,
        })
        .await
}

#[derive(Serialize)]
struct SaveAnswer<'a> {
    member: MemberId,
    question: QuestionId,
    tries: u32,
    saved: Option<&'a SavedAnswer>,
}

impl BatchedWrite for SaveAnswer<'_> {
    const SQL: &'static str = "
        INSERT INTO work (member_id, question_id, tries, saved)
        SELECT value ->> 'member', value ->> 'question', value ->> 'tries', value ->> 'saved'
        FROM jsonb_each(?) WHERE true
        ON CONFLICT DO UPDATE SET saved = excluded.saved WHERE tries = excluded.tries";
}

/// Replaces or clears the saved answer. A save that a try has overtaken is ignored.
pub async fn save(
    database: &Database,
    member: MemberId,
    work: &Work,
    saved: Option<&SavedAnswer>,
) -> sqlx::Result<()> {
    let change = SaveAnswer {
        member,
        question: work.question.id,
        tries: work.tries,
        saved,
    };
    database.write_batched(&change).await
}

#[derive(Serialize)]
struct Reveal {
    member: MemberId,
    question: QuestionId,
}

impl BatchedWrite for Reveal {
    const SQL: &str = "
        INSERT INTO work (member_id, question_id, revealed)
        SELECT value ->> 'member', value ->> 'question', 1 FROM jsonb_each(?) WHERE true
        ON CONFLICT DO UPDATE SET revealed = 1, saved = NULL";
}

/// Notes that a member has seen a question's answer.
pub async fn reveal(
    database: &Database,
    member: MemberId,
    question: QuestionId,
) -> sqlx::Result<()> {
    database.write_batched(&Reveal { member, question }).await
}

pub async fn forget_reveal(
    connection: &mut SqliteConnection,
    member: MemberId,
    question: QuestionId,
) -> sqlx::Result<()> {
    sqlx::query("UPDATE work SET revealed = 0 WHERE member_id = ? AND question_id = ?")
        .bind(member)
        .bind(question)
        .execute(connection)
        .await?;
    Ok(())
}

/// Comes before a sitting gets more time. Where its withheld marks have already come out, an
/// answered question is as good as revealed.
pub async fn close_released(
    connection: &mut SqliteConnection,
    sitting: &Sitting,
    now: Time,
) -> sqlx::Result<()> {
    if !sitting.terms.withholds_feedback || sitting.is_withheld(now) {
        return Ok(());
    }
    sqlx::query(
        "UPDATE work SET revealed = 1
         WHERE member_id = ? AND tries > 0 AND question_id IN (SELECT id FROM questions WHERE assignment_id = ?)",
    )
    .bind(sitting.member_id)
    .bind(sitting.assignment_id)
    .execute(connection)
    .await?;
    Ok(())
}

/// Sets a question's points by hand. `None` goes back to what the tries earned.
pub async fn give_points(
    connection: &mut SqliteConnection,
    member: MemberId,
    question: QuestionId,
    points: Option<f64>,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO work (member_id, question_id, points_given) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET points_given = excluded.points_given",
    )
    .bind(member)
    .bind(question)
    .bind(points)
    .execute(connection)
    .await?;
    Ok(())
}
