//! Loads and stores work. The `member_work` view joins its tables.

use serde::Serialize;
use sqlx::{SqliteConnection, types::Json};

use super::{OutlineEntry, Record, State, Work, WorkInSitting};
use crate::{
    classes::sittings::{GRACE, Sitting},
    clock::Time,
    codes,
    database::{BatchedInsert, BatchedRead, BatchedWrite, Database},
    error::{Result, Unknown},
    grading::attempts::{AttemptRow, NewAttempt},
    ids::{AssignmentId, AttemptId, ClassId, ExerciseId, MemberId, QuestionId, UserId},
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
        WHERE question_id = caller.value ->> 'question' AND NOT removed";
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

/// Work as it is stored now.
pub async fn reload(database: &Database, sitting: &Sitting, work: &Work) -> Result<Work> {
    let mut all = of_sitting(database, sitting).await?.into_iter();
    Ok(all
        .find(|it| it.question.id == work.question.id)
        .ok_or(Unknown::NotFound)?)
}

/// The work on each question of a sitting, as a transaction sees it.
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

/// A question's position, its id, whether its saved answer was sent, and its number of tries.
type OutlineColumns = (i64, QuestionId, Option<u8>, u32);

#[derive(sqlx::FromRow)]
struct OutlineRow {
    questions: Json<Vec<OutlineColumns>>,
}

impl BatchedRead for ReadOutline {
    // One row for all, since every question's page needs them and a row costs more than a value.
    const SQL: &str = "
        SELECT caller.key, (
            SELECT json_group_array(json_array(position, question_id, is_sent, json_array_length(tries)))
            FROM (SELECT *, iif(saved IS NULL, NULL, saved ->> 'is_sent' IS 1) AS is_sent FROM member_work)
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
    let entry = |(_, id, is_sent, tries): (i64, QuestionId, Option<u8>, u32)| OutlineEntry {
        id,
        state: State::of(is_sent.map(|sent| sent > 0), tries > 0),
    };
    Ok(questions.into_iter().map(entry).collect())
}

#[derive(Serialize)]
struct ListAttempts<'a> {
    user: Option<UserId>,
    exercise: Option<&'a ExerciseId>,
    question: QuestionId,
}

#[derive(sqlx::FromRow)]
struct ListedAttempt {
    id: AttemptId,
}

impl BatchedRead for ListAttempts<'_> {
    const SQL: &'static str = "
        SELECT caller.key, attempts.id FROM jsonb_each(?) AS caller
        CROSS JOIN attempts ON user_id = caller.value ->> 'user' AND exercise_id = caller.value ->> 'exercise'
        WHERE question_id = caller.value ->> 'question' ORDER BY try_number";
    type Row = ListedAttempt;
}

/// The attempt of each try, oldest first.
pub async fn attempts_of(
    database: &Database,
    sitting: &Sitting,
    work: &Work,
) -> sqlx::Result<Vec<AttemptId>> {
    let query = ListAttempts {
        user: sitting.user_id,
        exercise: work.exercise_id(),
        question: work.question.id,
    };
    let rows = database.read_batched(&query).await?;
    Ok(rows.into_iter().map(|row| row.id).collect())
}

/// Whose saved answers to look for.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Those whose due time has passed.
    PastDue,
    Everyone,
    Class(ClassId),
}

/// Some of the work that awaits marking in sittings that are over.
pub async fn overdue(
    database: &Database,
    scope: Scope,
    now: Time,
    most: u32,
) -> sqlx::Result<Vec<WorkInSitting>> {
    let class = match scope {
        Scope::PastDue | Scope::Everyone => None,
        Scope::Class(class) => Some(class),
    };
    // All answers of a running exam await marking, so the search starts from what has ended. Its
    // conditions only narrow it down: `Work::is_overdue` decides.
    let mut found: Vec<WorkInSitting> = sqlx::query_as(
        "WITH waiting AS MATERIALIZED (
             SELECT id, due_at, minutes, coalesce(paused_at, ?2) AS ended_by FROM assignments
             WHERE class_id = coalesce(?1, class_id) AND EXISTS (
                 SELECT 1 FROM questions CROSS JOIN work INDEXED BY work_to_mark ON question_id = questions.id
                 WHERE assignment_id = assignments.id AND awaits_marking AND NOT dropped
             )
         ), ended AS (
             SELECT work.member_id, question_id, waiting.id FROM waiting
             CROSS JOIN questions ON questions.assignment_id = waiting.id AND NOT dropped
             CROSS JOIN work INDEXED BY work_to_mark ON question_id = questions.id AND awaits_marking
             LEFT JOIN sittings ON sittings.member_id = work.member_id AND sittings.assignment_id = waiting.id
             WHERE due_at <= ended_by AND coalesce(extended_to, 0) <= ended_by
             UNION ALL
             SELECT work.member_id, question_id, waiting.id FROM waiting
             CROSS JOIN sittings ON sittings.assignment_id = waiting.id
             CROSS JOIN questions ON questions.assignment_id = waiting.id AND NOT dropped
             CROSS JOIN work ON work.member_id = sittings.member_id AND question_id = questions.id
             WHERE ?3 AND +awaits_marking AND max(due_at, coalesce(extended_to, 0)) > ended_by
                 AND (handed_in_at IS NOT NULL OR started_at + 60 * minutes + extra_seconds <= ended_by)
         )
         SELECT sitting.*, whole.* FROM ended
         CROSS JOIN member_sittings AS sitting
             ON sitting.member_id = ended.member_id AND sitting.assignment_id = ended.id
         CROSS JOIN member_work AS whole
             ON whole.member_id = ended.member_id AND whole.question_id = ended.question_id
         WHERE NOT removed LIMIT ?4",
    )
    .bind(class)
    .bind(now - GRACE)
    .bind(scope != Scope::PastDue)
    .bind(most)
    .fetch_all(database.reader())
    .await?;
    found.retain(|WorkInSitting { sitting, work }| work.is_overdue(sitting, now));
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

/// How often a change is made again from a fresh reading, when others keep overtaking it.
pub const MOST_RETRIES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Stored {
    Alone,
    WithAttempt(AttemptId),
    /// The work has been changed since it was read, so nothing was stored.
    Overtaken,
}

/// The next version of one row, with the attempt of its new try if it has one.
#[derive(Serialize)]
struct StoreWork<'a> {
    write: String,
    member: MemberId,
    question: QuestionId,
    version: u32,
    #[serde(flatten)]
    record: &'a Record,
    attempt: Option<AttemptRow<'a>>,
}

impl BatchedWrite for StoreWork<'_> {
    // Each statement returns the write's key: the first with 0, and the second with the attempt's id.
    const SQL: &'static str = "
        INSERT INTO work (
            member_id, question_id, version, last_write, last_submission,
            last_try_at, awaits_marking, has_few_choices, revealed,
            allowed_again_after, points_given, edits, edited_in,
            tries, saved, last_complete
        )
        SELECT value ->> 'member', value ->> 'question', value ->> 'version', value ->> 'write',
            coalesce(value ->> '$.attempt.submission', value ->> 'last_submission'),
            value ->> 'last_try_at', value ->> 'awaits_marking', value ->> 'has_few_choices', value ->> 'revealed',
            value ->> 'allowed_again_after', value ->> 'points_given', value ->> 'edits', value ->> 'edited_in',
            value ->> 'tries', value ->> 'saved', value ->> 'last_complete'
        FROM jsonb_each(?1) WHERE true
        ON CONFLICT DO UPDATE SET
            version = excluded.version, last_write = excluded.last_write, last_submission = excluded.last_submission,
            last_try_at = excluded.last_try_at, awaits_marking = excluded.awaits_marking,
            has_few_choices = excluded.has_few_choices, revealed = excluded.revealed,
            allowed_again_after = excluded.allowed_again_after, points_given = excluded.points_given,
            edits = excluded.edits, edited_in = excluded.edited_in,
            tries = excluded.tries, saved = excluded.saved, last_complete = excluded.last_complete
        WHERE version = excluded.version - 1
        RETURNING last_write, 0;

        INSERT INTO attempts (
            member_id, question_id, try_number, submission, user_id, exercise_id, revision_id,
            engine_version, lang, kind, concept, correct, score, created_at, response, feedback
        )
        SELECT member_id, question_id, json_array_length(tries), last_write,
            value ->> '$.attempt.user', value ->> '$.attempt.exercise', value ->> '$.attempt.revision',
            value ->> '$.attempt.engine_version', value ->> '$.attempt.lang', value ->> '$.attempt.kind',
            value ->> '$.attempt.concept', value ->> '$.attempt.correct', value ->> '$.attempt.score',
            value ->> '$.attempt.created_at', value -> '$.attempt.response', value -> '$.attempt.feedback'
        FROM jsonb_each(?1)
        CROSS JOIN work ON member_id = value ->> 'member' AND question_id = value ->> 'question'
        WHERE last_write = value ->> '$.attempt.submission'
        ON CONFLICT DO NOTHING
        RETURNING submission, id";
}

impl BatchedInsert for StoreWork<'_> {
    type Id = i64;

    fn key(&self) -> String {
        self.write.clone()
    }
}

impl<'a> StoreWork<'a> {
    fn new(
        sitting: &Sitting,
        work: &Work,
        record: &'a Record,
        attempt: Option<&'a NewAttempt>,
    ) -> Self {
        Self {
            write: attempt.map_or_else(
                || codes::random(16),
                |attempt| attempt.submission_id.to_string(),
            ),
            member: sitting.member_id,
            question: work.question.id,
            version: work.version + 1,
            record,
            attempt: attempt.map(NewAttempt::row),
        }
    }
}

/// Stores the record that an event has made of `work`, and the attempt of its new try, both or
/// neither. Returns once they are on disk.
pub async fn store(
    database: &Database,
    sitting: &Sitting,
    work: &Work,
    record: &Record,
    attempt: Option<&NewAttempt<'_>>,
) -> sqlx::Result<Stored> {
    if *record == work.record {
        return Ok(Stored::Alone);
    }
    let change = StoreWork::new(sitting, work, record, attempt);
    Ok(match database.insert_batched(&change).await? {
        None => Stored::Overtaken,
        Some(0) => Stored::Alone,
        Some(attempt) => Stored::WithAttempt(attempt.into()),
    })
}

/// The same within the transaction that read the work, where nothing can overtake it.
pub async fn store_in(
    connection: &mut SqliteConnection,
    sitting: &Sitting,
    work: &Work,
    record: &Record,
) -> sqlx::Result<()> {
    if *record != work.record {
        let change = StoreWork::new(sitting, work, record, None);
        sqlx::query(StoreWork::SQL)
            .bind(Json([change]))
            .execute(connection)
            .await?;
    }
    Ok(())
}
