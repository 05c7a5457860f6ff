//! A program's valid orders.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Voice;
use crate::{
    engine::{
        NODE_LINES,
        teaching::{Analysis, Outcome},
    },
    i18n::Locale,
};

/// A larger set is summarised.
const ORDERS_SHOWN: usize = 6;
const ORDERS_PER_PAGE: usize = 30;
const LINES_SHOWN: usize = 200;

fn outcome(analysis: &Analysis, index: usize, voice: Voice) -> Value {
    let Outcome {
        order,
        queues,
        rare_stall,
    } = &analysis.outcomes[index];
    let lines = order
        .graded()
        .zip(queues)
        .take(LINES_SHOWN)
        .map(|(text, queue)| json!({ "text": voice.line(text), "queue": queue }));
    let only_on = (analysis.cut_short.is_none() && order.node != NODE_LINES).then(|| {
        order
            .node
            .iter()
            .map(u8::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    });
    json!({
        "index": index,
        "lines": lines.collect::<Value>(),
        "more_lines": queues.len().saturating_sub(LINES_SHOWN),
        "exit_code": order.exit_code,
        "crash": order.crash.as_ref().map(|crash| json!({ "error": voice.line(&crash.error), "line": crash.line })),
        "rare_stall": rare_stall,
        "only_on": only_on,
    })
}

/// The lines that do not stand at the same place in every order.
fn moving_lines(analysis: &Analysis, voice: Voice) -> Vec<String> {
    let Some(first) = analysis.orders().next() else {
        return Vec::new();
    };
    let mut moving = BTreeSet::new();
    for order in analysis.orders() {
        moving.extend(
            first
                .graded()
                .zip(order.graded())
                .filter(|(one, other)| one != other)
                .flat_map(|(one, other)| [one, other]),
        );
    }
    moving
        .into_iter()
        .take(LINES_SHOWN)
        .map(|line| voice.line(line))
        .collect()
}

/// `own` is the learner's order, which is shown first. `steps` is the address of the stepper, or empty for none.
pub fn all(analysis: &Analysis, own: Option<usize>, steps: &str, voice: Voice) -> Value {
    let count = analysis.outcomes.len();
    // Spread over the whole set, so that the ones shown differ from the start.
    let spread = (0..count)
        .step_by((count / ORDERS_SHOWN).max(1))
        .filter(|index| Some(*index) != own);
    let mut view = some(
        analysis,
        own.into_iter().chain(spread).take(ORDERS_SHOWN),
        steps,
        voice,
    );
    view["own"] = json!(own);
    if count > ORDERS_SHOWN {
        view["moving"] = json!(moving_lines(analysis, voice));
        view["rest_from"] = json!(0);
    }
    view
}

/// A page of a large set.
pub fn from(analysis: &Analysis, start: usize, steps: &str, voice: Voice) -> Value {
    let (count, end) = (
        analysis.outcomes.len(),
        start.saturating_add(ORDERS_PER_PAGE),
    );
    let mut view = some(analysis, start..end.min(count), steps, voice);
    view["rest_from"] = json!((end < count).then_some(end));
    view
}

fn some(
    analysis: &Analysis,
    indexes: impl Iterator<Item = usize>,
    steps: &str,
    voice: Voice,
) -> Value {
    json!({
        "count": analysis.outcomes.len(),
        "shown": indexes.map(|index| outcome(analysis, index, voice)).collect::<Value>(),
        "own": null,
        "moving": [],
        "rest_from": null,
        "races": voice.html(&analysis.races),
        "cut_short": analysis.cut_short.map(|reason| Locale::from(voice.lang).cut_short(reason).to_html()),
        "steps": steps,
    })
}
