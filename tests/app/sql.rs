//! Every SQL statement in the source, checked against the schema.

use sqlx::{AssertSqlSafe, Executor, SqlSafeStr};
use syn::{LitStr, visit::Visit};

use crate::{
    server::{Server, block_on, connect},
    sources::{Source, sources},
};

const KEYWORDS: [&str; 9] = [
    "SELECT", "INSERT", "UPDATE", "DELETE", "REPLACE", "WITH", "PRAGMA", "VACUUM", "ATTACH",
];

#[derive(Default)]
struct Statements(Vec<String>);

impl Visit<'_> for Statements {
    fn visit_lit_str(&mut self, literal: &LitStr) {
        let text = literal.value();
        let words: Vec<&str> = text.split_whitespace().collect();
        if words.len() > 1 && KEYWORDS.contains(&words[0]) {
            self.0.push(words.join(" "));
        }
    }
}

fn statements() -> Vec<String> {
    let mut found = Statements::default();
    for source in sources("src", ".rs") {
        found.visit_file(&syn::parse_file(&source.text).unwrap());
    }
    found.0
}

#[test]
fn every_statement_prepares_against_the_schema() {
    let server = Server::start();
    let statements = statements();
    assert!(statements.len() > 100);
    let mut faults = Vec::new();
    block_on(async {
        let mut connection = connect(server.data.path()).await;
        for statement in statements {
            let sql = AssertSqlSafe(statement.clone()).into_sql_str();
            if let Err(error) = connection.prepare(sql).await {
                faults.push(format!("{statement}: {error}"));
            }
        }
    });
    assert_eq!(faults, [""; 0]);
}

/// sqlx takes only a literal without one of these, so the test above has seen every statement.
#[test]
fn no_statement_is_assembled() {
    for Source { path, text } in sources("src", ".rs") {
        for way in ["AssertSqlSafe", "QueryBuilder", "concat!", ".leak()"] {
            assert!(
                !(text.contains("sqlx") && text.contains(way)),
                "{path} has {way}"
            );
        }
    }
}

#[test]
fn inserts_name_their_columns() {
    for statement in statements() {
        if let Some((start, rest)) = statement.split_once(" INTO ")
            && start != "VACUUM"
        {
            let after_table = rest.split(' ').nth(1).unwrap();
            assert!(after_table.starts_with('('), "{statement}");
        }
    }
}

#[test]
fn no_statement_view_or_trigger_reads_a_clock_of_its_own() {
    let stored =
        Server::start().sql("SELECT sql FROM sqlite_schema WHERE type IN ('view', 'trigger')");
    for statement in [statements(), stored].concat() {
        for clock in ["unixepoch(", "'now'", "CURRENT_"] {
            assert!(!statement.contains(clock), "{statement}");
        }
    }
}

/// The first migration gave some columns SQLite's clock as a default.
#[test]
fn no_insert_leaves_a_time_to_its_default() {
    let columns = Server::start().sql(
        "SELECT tables.name || ' ' || columns.name
         FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
         WHERE dflt_value LIKE '%unixepoch%'",
    );
    let statements = statements();
    for (table, column) in columns.iter().map(|names| names.split_once(' ').unwrap()) {
        let start = format!("INTO {table} (");
        for (_, rest) in statements.iter().filter_map(|sql| sql.split_once(&start)) {
            let (named, _) = rest.split_once(')').unwrap();
            assert!(named.contains(column), "{start}{rest}");
        }
    }
}
