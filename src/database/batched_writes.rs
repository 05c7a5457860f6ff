//! Group commit, for what a whole class writes at once.
//!
//! While one batch is being synced to disk, the next one gathers. Rows of one kind share a
//! statement, and all share one sync. `docs/performance.md` has the figures.

use std::collections::HashMap;

use serde::Serialize;
use sqlx::SqlitePool;
use tokio::sync::{mpsc, oneshot};

use super::{copy_of, is_violation, json_array, to_json};

const MOST_AT_ONCE: usize = 1_000;
const MOST_WAITING: usize = 20_000;

/// A change whose parameters are the fields of `Self`.
pub trait BatchedWrite: Serialize {
    /// Reads the waiting callers' parameters from `jsonb_each(?)`.
    const SQL: &'static str;
}

/// A write that makes a row, and wants its id. Its SQL returns the key and the id of each new row.
pub trait BatchedInsert: BatchedWrite {
    type Id: From<i64>;

    /// What tells this row from the others in its batch.
    fn key(&self) -> String;
}

struct WaitingWrite {
    sql: &'static str,
    key: Option<String>,
    parameters: String,
    reply: oneshot::Sender<sqlx::Result<Option<i64>>>,
}

#[derive(Clone)]
pub struct WriteQueue(mpsc::Sender<WaitingWrite>);

impl WriteQueue {
    pub fn start(writer: SqlitePool) -> Self {
        let (sender, mut receiver) = mpsc::channel(MOST_WAITING);
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while receiver.recv_many(&mut batch, MOST_AT_ONCE).await > 0 {
                write_and_reply(&writer, std::mem::take(&mut batch)).await;
            }
        });
        Self(sender)
    }

    /// Waits until the change is on disk. Returns the id of the new row with this key, if any.
    pub async fn write<W: BatchedWrite>(
        &self,
        change: &W,
        key: Option<String>,
    ) -> sqlx::Result<Option<i64>> {
        let (reply, replied) = oneshot::channel();
        let write = WaitingWrite {
            sql: W::SQL,
            key,
            parameters: to_json(change)?,
            reply,
        };
        self.0
            .send(write)
            .await
            .map_err(|_| sqlx::Error::PoolClosed)?;
        replied.await.map_err(|_| sqlx::Error::PoolClosed)?
    }
}

/// A caller who has gone away needs no reply, so failures to send are ignored.
async fn write_and_reply(writer: &SqlitePool, mut batch: Vec<WaitingWrite>) {
    match commit(writer, &batch).await {
        Ok(ids) => {
            for write in batch {
                let id = write.key.and_then(|key| ids.get(&key).copied());
                let _ = write.reply.send(Ok(id));
            }
        }
        Err(error) if batch.len() == 1 => {
            let _ = batch.remove(0).reply.send(Err(error));
        }
        // One bad row, such as that of an account deleted a moment ago, must not fail the others.
        Err(error) if is_violation(&error) => {
            let second_half = batch.split_off(batch.len() / 2);
            Box::pin(write_and_reply(writer, batch)).await;
            Box::pin(write_and_reply(writer, second_half)).await;
        }
        Err(error) => {
            for write in batch {
                let _ = write.reply.send(Err(copy_of(&error)));
            }
        }
    }
}

/// Writes the batch in one transaction, and returns the new rows' ids by their keys.
async fn commit(writer: &SqlitePool, batch: &[WaitingWrite]) -> sqlx::Result<HashMap<String, i64>> {
    let mut statements: Vec<(&'static str, Vec<&str>)> = Vec::new();
    for write in batch {
        match statements.iter_mut().find(|(sql, _)| *sql == write.sql) {
            Some((_, callers)) => callers.push(&write.parameters),
            None => statements.push((write.sql, vec![&write.parameters])),
        }
    }
    let mut transaction = writer.begin_with("BEGIN IMMEDIATE").await?;
    let mut ids = HashMap::new();
    for (sql, callers) in statements {
        let new_rows: Vec<(String, i64)> = sqlx::query_as(sql)
            .bind(json_array(callers))
            .fetch_all(&mut *transaction)
            .await?;
        ids.extend(new_rows);
    }
    transaction.commit().await?;
    Ok(ids)
}
