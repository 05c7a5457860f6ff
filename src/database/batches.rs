//! Group commit: while one batch is being synced to disk, the next one gathers.

use std::{collections::HashMap, io};

use serde_json::Value;
use sqlx::SqlitePool;
use tokio::sync::{mpsc, oneshot};

const MOST_ROWS: usize = 1_000;
const MOST_WAITING: usize = 20_000;

struct Write {
    sql: &'static str,
    key: Option<String>,
    row: String,
    done: oneshot::Sender<sqlx::Result<Option<i64>>>,
}

#[derive(Clone)]
pub struct Batches(mpsc::Sender<Write>);

impl Batches {
    pub fn start(writer: SqlitePool) -> Self {
        let (sender, mut waiting) = mpsc::channel(MOST_WAITING);
        tokio::spawn(async move {
            let mut writes = Vec::new();
            while waiting.recv_many(&mut writes, MOST_ROWS).await > 0 {
                settle(&writer, std::mem::take(&mut writes)).await;
            }
        });
        Self(sender)
    }

    pub async fn write(&self, sql: &'static str, row: Value) -> sqlx::Result<Option<i64>> {
        let (done, outcome) = oneshot::channel();
        let write = Write {
            sql,
            key: row["key"].as_str().map(str::to_owned),
            row: row.to_string(),
            done,
        };
        self.0
            .send(write)
            .await
            .map_err(|_| sqlx::Error::PoolClosed)?;
        outcome.await.map_err(|_| sqlx::Error::PoolClosed)?
    }
}

async fn settle(writer: &SqlitePool, mut writes: Vec<Write>) {
    match commit(writer, &writes).await {
        Ok(ids) => {
            for Write { key, done, .. } in writes {
                let _ = done.send(Ok(key.and_then(|key| ids.get(&key).copied())));
            }
        }
        Err(error) if writes.len() == 1 => drop(writes.remove(0).done.send(Err(error))),
        // One bad row, such as that of an account deleted a moment ago, must not fail its neighbours.
        Err(error) if super::is_violation(&error) => {
            let later = writes.split_off(writes.len() / 2);
            Box::pin(settle(writer, writes)).await;
            Box::pin(settle(writer, later)).await;
        }
        Err(error) => {
            for write in writes {
                let _ = write
                    .done
                    .send(Err(io::Error::other(error.to_string()).into()));
            }
        }
    }
}

async fn commit(writer: &SqlitePool, writes: &[Write]) -> sqlx::Result<HashMap<String, i64>> {
    let mut statements: Vec<(&'static str, Vec<&str>)> = Vec::new();
    for write in writes {
        match statements.iter_mut().find(|(sql, _)| *sql == write.sql) {
            Some((_, rows)) => rows.push(&write.row),
            None => statements.push((write.sql, vec![&write.row])),
        }
    }
    let (mut transaction, mut ids) = (writer.begin_with("BEGIN IMMEDIATE").await?, HashMap::new());
    for (sql, rows) in statements {
        let statement =
            sqlx::query_as::<_, (String, i64)>(sql).bind(format!("[{}]", rows.join(",")));
        ids.extend(statement.fetch_all(&mut *transaction).await?);
    }
    transaction.commit().await?;
    Ok(ids)
}
