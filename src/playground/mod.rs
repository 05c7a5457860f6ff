//! Visitors' own programs, kept for links.

mod mending;

use sha2::{Digest, Sha256};
use sqlx::types::Json;

pub use mending::Mend;

use crate::{
    database::Database,
    engine::Program,
    error::{Error, Result, require},
};

pub const MAX_SOURCE_BYTES: usize = 20 * 1024;
/// Of shared programs, and again of the others, whose oldest make way.
const MOST_KEPT: i64 = 10_000;

/// Returns the program's id, which is the same for the same program.
pub async fn keep(database: &Database, program: &Program) -> sqlx::Result<String> {
    let id = hex::encode(&Sha256::digest(serde_json::json!(program).to_string())[..10]);
    let sql = "DELETE FROM playground_programs WHERE rowid IN (
                   SELECT rowid FROM playground_programs WHERE shared = 0 ORDER BY run_at DESC LIMIT -1 OFFSET (?1 ->> '$[0][2]')
               );
               INSERT INTO playground_programs (id, program) SELECT value ->> 0, value -> 1 FROM jsonb_each(?1) WHERE true
               ON CONFLICT DO UPDATE SET run_at = unixepoch()";
    database
        .write_batched(sql, serde_json::json!([id, program, MOST_KEPT]))
        .await?;
    Ok(id)
}

/// From now on the program is kept for two years after its last run.
pub async fn share(database: &Database, id: &str) -> Result<()> {
    let update = sqlx::query(
        "UPDATE playground_programs SET shared = 1 WHERE id = ? AND (shared OR (SELECT count(*) FROM playground_programs WHERE shared = 1) < ?)",
    );
    require(
        update
            .bind(id)
            .bind(MOST_KEPT)
            .execute(database.writer())
            .await?
            .rows_affected()
            > 0,
        Error::Conflict("too-many-links"),
    )
}

/// The program, and whether it is shared.
pub async fn find(database: &Database, id: &str) -> sqlx::Result<Option<(Program, bool)>> {
    let found = sqlx::query_as("SELECT program, shared FROM playground_programs WHERE id = ?")
        .bind(id)
        .fetch_optional(database.read())
        .await?;
    Ok(found.map(|(Json(program), shared)| (program, shared)))
}
