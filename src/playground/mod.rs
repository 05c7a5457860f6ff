//! Visitors' own programs, kept so that their results have addresses.

mod repairs;

use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::types::Json;

pub use repairs::Repair;

use crate::{
    clock::{self, Time},
    database::{BatchedWrite, Database},
    engine::Program,
    error::{Conflict, Result, Unknown, require},
    ids::ProgramId,
};

pub const MAX_SOURCE_BYTES: usize = 20 * 1024;
/// The limit on shared programs, and again on the others, whose oldest make way.
const MOST_KEPT: i64 = 10_000;

#[derive(sqlx::FromRow)]
pub struct KeptProgram {
    #[sqlx(json)]
    pub program: Program,
    pub shared: bool,
}

#[derive(Serialize)]
struct KeepProgram<'a> {
    id: &'a ProgramId,
    program: &'a Program,
    run_at: Time,
    most_kept: i64,
}

impl BatchedWrite for KeepProgram<'_> {
    const SQL: &'static str = "
        DELETE FROM playground_programs WHERE rowid IN (
            SELECT rowid FROM playground_programs WHERE shared = 0 ORDER BY run_at DESC
            LIMIT -1 OFFSET (SELECT min(value ->> 'most_kept') FROM jsonb_each(?1))
        );
        INSERT INTO playground_programs (id, program, run_at)
        SELECT value ->> 'id', value -> 'program', value ->> 'run_at' FROM jsonb_each(?1) WHERE true
        ON CONFLICT DO UPDATE SET run_at = excluded.run_at";
}

/// The same program always has the same id.
fn id_of(program: &Program) -> ProgramId {
    let json = serde_json::to_value(program).expect("a program is plain data");
    ProgramId::new(hex::encode(&Sha256::digest(json.to_string())[..10]))
}

/// Keeps a program for a day.
pub async fn keep(database: &Database, program: &Program) -> sqlx::Result<ProgramId> {
    let id = id_of(program);
    let change = KeepProgram {
        id: &id,
        program,
        run_at: clock::now(),
        most_kept: MOST_KEPT,
    };
    database.write_batched(&change).await?;
    Ok(id)
}

/// Keeps a program for two years after its last run.
pub async fn share(database: &Database, program: &Program) -> Result<ProgramId> {
    let id = id_of(program);
    let mut transaction = database.begin().await?;
    let others: i64 =
        sqlx::query_scalar("SELECT count(*) FROM playground_programs WHERE shared = 1 AND id != ?")
            .bind(&id)
            .fetch_one(&mut *transaction)
            .await?;
    require(others < MOST_KEPT, Conflict::TooManyLinks)?;
    sqlx::query(
        "INSERT INTO playground_programs (id, program, shared, run_at) VALUES (?, ?, 1, ?)
         ON CONFLICT DO UPDATE SET shared = 1, run_at = excluded.run_at",
    )
    .bind(&id)
    .bind(Json(program))
    .bind(clock::now())
    .execute(&mut *transaction)
    .await?;
    transaction.commit().await?;
    Ok(id)
}

pub async fn find(database: &Database, id: &ProgramId) -> Result<KeptProgram> {
    let kept = sqlx::query_as("SELECT program, shared FROM playground_programs WHERE id = ?")
        .bind(id)
        .fetch_optional(database.reader())
        .await?;
    Ok(kept.ok_or(Unknown::NotFound)?)
}
