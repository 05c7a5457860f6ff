use std::fmt::Write;

use clap::Args;
use serde_json::json;

use super::{CUT_SHORT, REFUSED, Subject, emit, program_file};
use crate::engine::{NODE_LINES, Order, Orders, output::Crash};

/// `--json` has them all.
const ORDERS_SHOWN: usize = 50;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    subject: Subject,
}

pub fn run(Options { subject }: &Options) -> anyhow::Result<u8> {
    let rule = subject.rule();
    let (status, code, orders, message) =
        match program_file::ask(&subject.file, move |_, mut checker| checker.orders(rule))? {
            Ok(Orders {
                orders,
                cut_short: None,
            }) => ("complete", 0, orders, None),
            Ok(Orders {
                orders,
                cut_short: Some(reason),
            }) => (
                "partial",
                CUT_SHORT,
                orders,
                Some(subject.lang.cut_short(reason)),
            ),
            Err(refusal) => (
                "refused",
                REFUSED,
                Vec::new(),
                Some(subject.lang.refusal(&refusal)),
            ),
        };
    if subject.json {
        let mut report = json!({ "status": status, "orders": orders });
        if let Some(message) = message {
            report["message"] = message.to_string().into();
        }
        emit(&report.to_string());
        return Ok(code);
    }
    if code != REFUSED {
        emit(&describe(
            &orders,
            message.is_none(),
            subject.node.is_none(),
        )?);
    }
    if let Some(message) = message {
        eprintln!("{}: {message}", subject.file.display());
    }
    Ok(code)
}

fn describe(orders: &[Order], complete: bool, all_lines: bool) -> Result<String, std::fmt::Error> {
    let mut text = match orders.len() {
        1 if complete => "One order, guaranteed.\n".to_owned(),
        count if complete => format!("{count} orders: a race.\n"),
        count => format!("{count} orders found; there may be more.\n"),
    };
    for (number, order) in (1..).zip(orders.iter().take(ORDERS_SHOWN)) {
        write!(text, "\nOrder {number}")?;
        if order.exit_code != 0 {
            write!(text, ", exit code {}", order.exit_code)?;
        }
        if complete && all_lines && order.node != NODE_LINES {
            write!(
                text,
                ", only on Node {}",
                order
                    .node
                    .iter()
                    .map(u8::to_string)
                    .collect::<Vec<_>>()
                    .join(" and ")
            )?;
        }
        text += if order.output.is_empty() {
            ": prints nothing\n"
        } else {
            ":\n"
        };
        order
            .output
            .iter()
            .try_for_each(|line| writeln!(text, "  {line}"))?;
        if let Some(Crash { error, line }) = &order.crash {
            writeln!(
                text,
                "Uncaught{}: {error}",
                if *line > 0 {
                    format!(" on line {line}")
                } else {
                    String::new()
                }
            )?;
        }
    }
    if orders.len() > ORDERS_SHOWN {
        writeln!(
            text,
            "\n{} more; --json lists them.",
            orders.len() - ORDERS_SHOWN
        )?;
    }
    Ok(text)
}
