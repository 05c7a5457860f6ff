//! The personal variants that have been made for each question, and which of them a member is dealt.
//!
//! The first members to join a class are its *holders*: each has a variant made for them. Later
//! members share those, which bounds the work and the disk that a question takes.

use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::types::Json;

use super::assignments::Source;
use crate::{
    clock::Time,
    database::{BatchedRead, BatchedWrite, Database},
    error::{Result, Unknown},
    ids::{ExerciseId, MemberId, QuestionId},
};

const MOST_HOLDERS: u32 = 200;

fn seed_of(text: &str) -> u64 {
    let digest = Sha256::digest(text);
    u64::from_be_bytes(digest[..8].try_into().expect("eight bytes"))
}

/// The seed of the variant that an instructor previews.
pub fn preview_seed(question: QuestionId) -> u64 {
    seed_of(&format!("[{question}]"))
}

/// The place of one variant.
#[derive(Clone, Copy, Serialize)]
pub struct Slot {
    pub question: QuestionId,
    pub holder: MemberId,
}

impl Slot {
    /// The member's own slot if they are a holder. Anyone else draws a holder for each question
    /// anew, so that no two members share a whole exam.
    pub fn dealt(question: QuestionId, member: MemberId, holders: &[MemberId]) -> Self {
        let own = Self {
            question,
            holder: member,
        };
        if holders.is_empty() || holders.contains(&member) {
            return own;
        }
        let index = own.seed(0) % holders.len() as u64;
        Self {
            question,
            holder: holders[index as usize],
        }
    }

    /// The seed of its variant. Each draw after the first replaces a problem that the class already has.
    pub fn seed(self, draw: u32) -> u64 {
        let Self { question, holder } = self;
        match draw {
            0 => seed_of(&format!("[{question},{holder}]")),
            _ => seed_of(&format!("[{question},{holder},{draw}]")),
        }
    }
}

#[derive(Serialize)]
struct ListHolders {
    question: QuestionId,
    most: u32,
}

impl BatchedRead for ListHolders {
    // One row for all, since a row costs more than a value. `LIMIT` cannot refer to a caller, but
    // all of them give the same.
    const SQL: &str = "
        SELECT caller.key, (
            SELECT json_group_array(id ORDER BY id) FROM (
                SELECT id FROM members WHERE class_id = assignments.class_id
                ORDER BY id LIMIT ?1 ->> '$[0].most'
            )
        )
        FROM jsonb_each(?1) AS caller
        CROSS JOIN questions ON questions.id = caller.value ->> 'question'
        CROSS JOIN assignments ON assignments.id = assignment_id";
    type Row = (i64, Json<Vec<MemberId>>);
}

/// The holders of a question's class, in the order of joining. Removed members stay among them, so
/// that nobody's variant changes.
pub async fn holders(database: &Database, question: QuestionId) -> Result<Vec<MemberId>> {
    let query = ListHolders {
        question,
        most: MOST_HOLDERS,
    };
    let row = database.read_batched(&query).await?.pop();
    let (_, Json(holders)) = row.ok_or(Unknown::NotFound)?;
    Ok(holders)
}

#[derive(Serialize)]
struct FindVariant(Slot);

impl BatchedRead for FindVariant {
    const SQL: &str = "
        SELECT caller.key, variants.exercise_id FROM jsonb_each(?) AS caller
        CROSS JOIN questions ON questions.id = caller.value ->> 'question'
        LEFT JOIN variants ON question_id = questions.id AND holder_id = caller.value ->> 'holder'";
    type Row = (i64, Option<ExerciseId>);
}

/// The problem in a slot, if it has been made. Fails if the question has been deleted.
pub async fn find(database: &Database, slot: Slot) -> Result<Option<ExerciseId>> {
    let row = database.read_batched(&FindVariant(slot)).await?.pop();
    let (_, problem) = row.ok_or(Unknown::NotFound)?;
    Ok(problem)
}

#[derive(Serialize)]
struct OfferVariant<'a> {
    #[serde(flatten)]
    slot: Slot,
    problem: &'a ExerciseId,
}

impl BatchedWrite for OfferVariant<'_> {
    const SQL: &'static str = "
        INSERT OR IGNORE INTO variants (question_id, holder_id, class_id, exercise_id)
        SELECT questions.id, caller.value ->> 'holder', class_id, caller.value ->> 'problem'
        FROM jsonb_each(?) AS caller
        CROSS JOIN questions ON questions.id = caller.value ->> 'question'
        CROSS JOIN assignments ON assignments.id = assignment_id";
}

/// Puts a problem in a slot, unless the slot is taken or the class has that problem in another.
pub async fn offer(database: &Database, slot: Slot, problem: &ExerciseId) -> sqlx::Result<()> {
    database
        .write_batched(&OfferVariant { slot, problem })
        .await
}

/// A question at which some holders' variants are not ready.
#[derive(sqlx::FromRow)]
pub struct Unprepared {
    pub id: QuestionId,
    #[sqlx(flatten)]
    pub source: Source,
    /// How many of the first holders' are.
    pub variants_ready: u32,
}

/// The one that learners will open soonest, among the published assignments that are not yet due.
pub async fn most_urgent(database: &Database, now: Time) -> sqlx::Result<Option<Unprepared>> {
    sqlx::query_as(
        "SELECT questions.* FROM assignments CROSS JOIN questions ON assignment_id = assignments.id
         WHERE published AND due_at > ?1 AND exercise_id IS NULL AND NOT dropped AND variants_ready < ?2
             AND variants_ready < (SELECT count(*) FROM members WHERE class_id = assignments.class_id)
         ORDER BY opens_at, position, questions.id LIMIT 1",
    )
    .bind(now)
    .bind(MOST_HOLDERS)
    .fetch_optional(database.reader())
    .await
}

#[derive(Serialize)]
struct NoteReady {
    question: QuestionId,
    count: usize,
}

impl BatchedWrite for NoteReady {
    const SQL: &str = "
        UPDATE questions SET variants_ready = caller.value ->> 'count'
        FROM jsonb_each(?) AS caller WHERE questions.id = caller.value ->> 'question'";
}

/// Notes that the variants of this many first holders are ready.
pub async fn note_ready(
    database: &Database,
    question: QuestionId,
    count: usize,
) -> sqlx::Result<()> {
    database.write_batched(&NoteReady { question, count }).await
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Slot;

    #[test]
    fn members_who_share_the_pool_seldom_share_a_variant_and_never_an_exam() {
        let holders = Vec::from_iter((1..=200).map(Into::into));
        let exam_of = |member: i64| {
            let slots =
                (1..=10).map(|question| Slot::dealt(question.into(), member.into(), &holders));
            Vec::from_iter(slots.map(|slot| slot.holder))
        };
        let exams = Vec::from_iter((1..=20_000).map(exam_of));
        assert_eq!(BTreeSet::from_iter(&exams).len(), 20_000);
        let neighbours = exams.windows(2);
        let alike = neighbours.filter(|pair| pair[0][0] == pair[1][0]).count();
        assert!(alike <= 130, "{alike} of 20,000");
    }
}
