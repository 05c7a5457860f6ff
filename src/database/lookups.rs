//! Reads that every request makes. Handing a query to SQLite's thread costs more than running it, so those that
//! wait together share one.

use std::io;

use serde_json::Value;
use sqlx::{Row, Sqlite, SqlitePool, pool::PoolConnection, sqlite::SqliteRow};
use tokio::sync::{mpsc, oneshot};

const MOST_AT_ONCE: usize = 100;
const MOST_WAITING: usize = 20_000;

/// SQL for `Database::look_up`. A caller's values are `given0` to `given2`.
macro_rules! lookup {
    ($columns:expr, $rest:expr) => {
        concat!(
            "SELECT caller, ", $columns,
            " FROM (SELECT key AS caller, value ->> 0 AS given0, value ->> 1 AS given1, value ->> 2 AS given2 FROM jsonb_each(?)) CROSS JOIN ",
            $rest
        )
    };
}

pub(crate) use lookup;

struct Lookup {
    sql: &'static str,
    given: String,
    done: oneshot::Sender<sqlx::Result<Vec<SqliteRow>>>,
}

#[derive(Clone)]
pub struct Lookups(mpsc::Sender<Lookup>);

impl Lookups {
    /// `pool` has a connection to spare for good.
    pub fn start(pool: SqlitePool) -> Self {
        let (sender, mut waiting) = mpsc::channel::<Lookup>(MOST_WAITING);
        tokio::spawn(async move {
            let (mut lookups, mut connection) = (Vec::new(), None);
            while let Ok(1..) = pool
                .close_event()
                .do_until(waiting.recv_many(&mut lookups, MOST_AT_ONCE))
                .await
            {
                while let Some(sql) = lookups.first().map(|lookup| lookup.sql) {
                    answer(
                        &pool,
                        &mut connection,
                        lookups.extract_if(.., |lookup| lookup.sql == sql).collect(),
                    )
                    .await;
                }
            }
        });
        Self(sender)
    }

    pub async fn rows(&self, sql: &'static str, given: Value) -> sqlx::Result<Vec<SqliteRow>> {
        let (done, rows) = oneshot::channel();
        self.0
            .send(Lookup {
                sql,
                given: given.to_string(),
                done,
            })
            .await
            .map_err(|_| sqlx::Error::PoolClosed)?;
        rows.await.map_err(|_| sqlx::Error::PoolClosed)?
    }
}

async fn answer(
    pool: &SqlitePool,
    kept: &mut Option<PoolConnection<Sqlite>>,
    lookups: Vec<Lookup>,
) {
    let fetched = async {
        let mut connection = if let Some(connection) = kept.take() {
            connection
        } else {
            pool.acquire().await?
        };
        let given = format!(
            "[{}]",
            lookups
                .iter()
                .map(|lookup| lookup.given.as_str())
                .collect::<Vec<_>>()
                .join(",")
        );
        let mut by_caller: Vec<Vec<SqliteRow>> = lookups.iter().map(|_| Vec::new()).collect();
        for row in sqlx::query(lookups[0].sql)
            .bind(given)
            .fetch_all(&mut *connection)
            .await?
        {
            by_caller[row.try_get::<u32, _>(0)? as usize].push(row);
        }
        *kept = Some(connection);
        Ok::<_, sqlx::Error>(by_caller)
    };
    match fetched.await {
        Ok(by_caller) => lookups
            .into_iter()
            .zip(by_caller)
            .for_each(|(lookup, rows)| drop(lookup.done.send(Ok(rows)))),
        Err(error) => lookups.into_iter().for_each(|lookup| {
            drop(
                lookup
                    .done
                    .send(Err(io::Error::other(error.to_string()).into())),
            )
        }),
    }
}
