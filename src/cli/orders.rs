//! `loopquiz orders`: lists every order in which a program can print its lines.

use std::fmt::{self, Write};

use clap::Args;
use serde_json::json;

use super::{CUT_SHORT, REFUSED, Subject, emit, program_file};
use crate::engine::{NODE_LINES, Order, Orders, Refusal, output::Crash};

/// The most orders in the text form. `--json` has them all.
const ORDERS_SHOWN: usize = 50;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    subject: Subject,
}

/// What the command has to say.
struct Report {
    status: &'static str,
    exit_status: u8,
    orders: Vec<Order>,
    /// Why the list is not complete.
    message: Option<String>,
}

impl Report {
    fn new(subject: &Subject, listed: Result<Orders, Refusal>) -> Self {
        match listed {
            Ok(Orders { orders, cut_short }) => match cut_short {
                None => Self {
                    status: "complete",
                    exit_status: 0,
                    orders,
                    message: None,
                },
                Some(reason) => Self {
                    status: "partial",
                    exit_status: CUT_SHORT,
                    orders,
                    message: Some(subject.lang.cut_short(reason).to_string()),
                },
            },
            Err(refusal) => Self {
                status: "refused",
                exit_status: REFUSED,
                orders: Vec::new(),
                message: Some(subject.lang.refusal(&refusal).to_string()),
            },
        }
    }

    fn to_json(&self) -> String {
        let mut report = json!({ "status": self.status, "orders": self.orders });
        if let Some(message) = &self.message {
            report["message"] = message.as_str().into();
        }
        report.to_string()
    }
}

/// Returns the exit status.
pub fn run(Options { subject }: &Options) -> anyhow::Result<u8> {
    let rule = subject.rule();
    let listed = program_file::ask(&subject.file, move |_, mut checker| checker.orders(rule))?;
    let report = Report::new(subject, listed);
    if subject.json {
        emit(&report.to_json());
        return Ok(report.exit_status);
    }
    if report.exit_status != REFUSED {
        let is_complete = report.message.is_none();
        emit(&describe(
            &report.orders,
            is_complete,
            subject.node.is_none(),
        )?);
    }
    if let Some(message) = report.message {
        eprintln!("{}: {message}", subject.file.display());
    }
    Ok(report.exit_status)
}

/// The list as text. `all_node_lines` is false if the question was about one Node line.
fn describe(
    orders: &[Order],
    is_complete: bool,
    all_node_lines: bool,
) -> Result<String, fmt::Error> {
    let mut text = match orders.len() {
        1 if is_complete => "One order, guaranteed.\n".to_owned(),
        count if is_complete => format!("{count} orders: a race.\n"),
        count => format!("{count} orders found; there may be more.\n"),
    };
    for (number, order) in (1..).zip(orders.iter().take(ORDERS_SHOWN)) {
        write!(text, "\nOrder {number}")?;
        describe_order(&mut text, order, is_complete && all_node_lines)?;
    }
    if orders.len() > ORDERS_SHOWN {
        let hidden = orders.len() - ORDERS_SHOWN;
        writeln!(text, "\n{hidden} more; --json lists them.")?;
    }
    Ok(text)
}

/// Writes all that follows an order's number.
fn describe_order(text: &mut String, order: &Order, names_node_lines: bool) -> fmt::Result {
    if order.exit_code != 0 {
        write!(text, ", exit code {}", order.exit_code)?;
    }
    if names_node_lines && order.node != NODE_LINES {
        let node_lines: Vec<String> = order.node.iter().map(u8::to_string).collect();
        write!(text, ", only on Node {}", node_lines.join(" and "))?;
    }
    if order.output.is_empty() {
        writeln!(text, ": prints nothing")?;
    } else {
        writeln!(text, ":")?;
    }
    for line in &order.output {
        writeln!(text, "  {line}")?;
    }
    match &order.crash {
        Some(Crash { error, line: 0 }) => writeln!(text, "Uncaught: {error}"),
        Some(Crash { error, line }) => writeln!(text, "Uncaught on line {line}: {error}"),
        None => Ok(()),
    }
}
