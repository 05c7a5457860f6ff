//! A second connection to a server's database.

use std::{collections::BTreeSet, path::Path};

use sqlx::{AssertSqlSafe, Connection, Row, SqliteConnection, sqlite::SqliteRow};

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    actix_web::rt::System::new().block_on(work)
}

pub async fn connect(data: &Path) -> SqliteConnection {
    SqliteConnection::connect(&format!("sqlite://{}/loopquiz.sqlite3", data.display()))
        .await
        .unwrap()
}

/// Runs SQL beside the server, and returns the first column of each row.
pub fn sql(data: &Path, statements: &str) -> Vec<String> {
    let rows = block_on(async {
        let mut connection = connect(data).await;
        let rows = sqlx::raw_sql(AssertSqlSafe(statements))
            .fetch_all(&mut connection)
            .await;
        connection.close().await.unwrap();
        rows.unwrap()
    });
    let first_column = |row: &SqliteRow| {
        let text: Option<String> = row.try_get_unchecked(0).unwrap();
        text.unwrap_or_default()
    };
    rows.iter().map(first_column).collect()
}

/// The rows of a database at one moment, each with its table's name.
pub struct Dump(pub Vec<String>);

impl Dump {
    /// The rows that only one of the two has.
    pub fn changes_since(&self, earlier: &Self) -> Vec<String> {
        let [now, then] = [self, earlier].map(|dump| BTreeSet::from_iter(dump.0.clone()));
        now.symmetric_difference(&then).cloned().collect()
    }
}
