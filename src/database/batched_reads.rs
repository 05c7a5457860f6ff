//! Reads that every request of an exam makes.
//!
//! Handing a query to SQLite's thread costs more than running it, so reads that wait together
//! share one. `docs/performance.md` has the figures.

use serde::Serialize;
use sqlx::{FromRow, Row, Sqlite, SqlitePool, pool::PoolConnection, sqlite::SqliteRow};
use tokio::sync::{mpsc, oneshot};

use super::{copy_of, json_array, to_json};

const MOST_AT_ONCE: usize = 100;
const MOST_WAITING: usize = 20_000;

/// A query whose parameters are the fields of `Self`.
pub trait BatchedRead: Serialize {
    /// Reads the waiting callers' parameters from `jsonb_each(?) AS caller`. The first column of
    /// each row is `caller.key`, which says whose row it is.
    const SQL: &'static str;

    type Row: for<'r> FromRow<'r, SqliteRow>;
}

struct WaitingRead {
    sql: &'static str,
    parameters: String,
    reply: oneshot::Sender<sqlx::Result<Vec<SqliteRow>>>,
}

#[derive(Clone)]
pub struct ReadQueue(mpsc::Sender<WaitingRead>);

/// The task behind the queue. It keeps one connection of the pool for good.
struct Reader {
    pool: SqlitePool,
    connection: Option<PoolConnection<Sqlite>>,
}

impl ReadQueue {
    pub fn start(pool: SqlitePool) -> Self {
        let (sender, receiver) = mpsc::channel(MOST_WAITING);
        let reader = Reader {
            pool,
            connection: None,
        };
        tokio::spawn(reader.serve(receiver));
        Self(sender)
    }

    pub async fn read<Q: BatchedRead>(&self, query: &Q) -> sqlx::Result<Vec<Q::Row>> {
        let (reply, replied) = oneshot::channel();
        let read = WaitingRead {
            sql: Q::SQL,
            parameters: to_json(query)?,
            reply,
        };
        self.0
            .send(read)
            .await
            .map_err(|_| sqlx::Error::PoolClosed)?;
        let rows = replied.await.map_err(|_| sqlx::Error::PoolClosed)??;
        rows.iter().map(Q::Row::from_row).collect()
    }
}

impl Reader {
    async fn serve(mut self, mut receiver: mpsc::Receiver<WaitingRead>) {
        let mut waiting = Vec::new();
        loop {
            let received = receiver.recv_many(&mut waiting, MOST_AT_ONCE);
            let Ok(1..) = self.pool.close_event().do_until(received).await else {
                return;
            };
            while let Some(sql) = waiting.first().map(|read| read.sql) {
                let batch = waiting.extract_if(.., |read| read.sql == sql).collect();
                self.answer(sql, batch).await;
            }
        }
    }

    /// A caller who has gone away needs no reply, so failures to send are ignored.
    async fn answer(&mut self, sql: &'static str, batch: Vec<WaitingRead>) {
        match self.rows_by_caller(sql, &batch).await {
            Ok(by_caller) => {
                for (read, rows) in batch.into_iter().zip(by_caller) {
                    let _ = read.reply.send(Ok(rows));
                }
            }
            Err(error) => {
                for read in batch {
                    let _ = read.reply.send(Err(copy_of(&error)));
                }
            }
        }
    }

    async fn rows_by_caller(
        &mut self,
        sql: &'static str,
        batch: &[WaitingRead],
    ) -> sqlx::Result<Vec<Vec<SqliteRow>>> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.pool.acquire().await?,
        };
        let rows = sqlx::query(sql)
            .bind(json_array(
                batch.iter().map(|read| read.parameters.as_str()),
            ))
            .fetch_all(&mut *connection)
            .await?;
        self.connection = Some(connection);

        let mut by_caller: Vec<Vec<SqliteRow>> = batch.iter().map(|_| Vec::new()).collect();
        for row in rows {
            let caller: u32 = row.try_get(0)?;
            by_caller[caller as usize].push(row);
        }
        Ok(by_caller)
    }
}
