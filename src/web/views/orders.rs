//! A program's valid orders.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Translator;
use crate::{
    engine::{
        NODE_LINES, Queue,
        teaching::{Analysis, Outcome},
    },
    grading::Solution,
    i18n::{Lang, Locale},
};

/// A larger set is summarised.
const ORDERS_SHOWN: usize = 6;
const ORDERS_PER_PAGE: usize = 30;
const LINES_SHOWN: usize = 200;

#[derive(Serialize)]
pub struct Orders {
    count: usize,
    shown: Vec<ShownOrder>,
    /// The index of the learner's own.
    own: Option<usize>,
    /// In a summary, the lines that do not stand at the same place in every order.
    moving: Vec<String>,
    /// Where the next page of a large set starts.
    rest_from: Option<usize>,
    /// What decides each race, as HTML.
    races: Vec<String>,
    /// Why the list is partial, as HTML.
    cut_short: Option<String>,
    /// The address of the stepper.
    steps: Option<String>,
}

#[derive(Serialize)]
struct ShownOrder {
    index: usize,
    lines: Vec<Line>,
    more_lines: usize,
    exit_code: u8,
    crash: Option<Crash>,
    rare_stall: Option<i64>,
    /// The Node lines that print it, unless all do.
    only_on: Option<String>,
}

#[derive(Serialize)]
struct Line {
    text: String,
    queue: Queue,
}

#[derive(Serialize)]
struct Crash {
    error: String,
    line: u32,
}

impl Orders {
    /// A few orders, spread over the whole set so that they differ from the start. The learner's
    /// `own` comes first.
    pub fn summary(
        analysis: &Analysis,
        own: Option<usize>,
        steps: Option<String>,
        translator: Translator,
    ) -> Self {
        let count = analysis.outcomes.len();
        let spread = (0..count)
            .step_by((count / ORDERS_SHOWN).max(1))
            .filter(|index| Some(*index) != own);
        let indexes = own.into_iter().chain(spread).take(ORDERS_SHOWN);
        let mut orders = Self {
            own,
            ..Self::some(analysis, indexes, steps, translator)
        };
        if count > ORDERS_SHOWN {
            orders.moving = moving_lines(analysis, translator);
            orders.rest_from = Some(0);
        }
        orders
    }

    pub fn of_solution(solution: &Solution, own: Option<usize>, steps: String, lang: Lang) -> Self {
        let translator = Translator {
            lang,
            wording: &solution.sample.wording,
        };
        Self::summary(solution.analysis(), own, Some(steps), translator)
    }

    /// One page of a large set.
    pub fn page(
        analysis: &Analysis,
        start: usize,
        steps: Option<String>,
        translator: Translator,
    ) -> Self {
        let count = analysis.outcomes.len();
        let end = start.saturating_add(ORDERS_PER_PAGE);
        Self {
            rest_from: (end < count).then_some(end),
            ..Self::some(analysis, start..end.min(count), steps, translator)
        }
    }

    fn some(
        analysis: &Analysis,
        indexes: impl Iterator<Item = usize>,
        steps: Option<String>,
        translator: Translator,
    ) -> Self {
        let locale = Locale::from(translator.lang);
        Self {
            count: analysis.outcomes.len(),
            shown: indexes
                .map(|index| ShownOrder::of(analysis, index, translator))
                .collect(),
            own: None,
            moving: Vec::new(),
            rest_from: None,
            races: translator.html(&analysis.races),
            cut_short: analysis
                .cut_short
                .map(|reason| locale.cut_short(reason).to_html()),
            steps,
        }
    }
}

impl ShownOrder {
    fn of(analysis: &Analysis, index: usize, translator: Translator) -> Self {
        let Outcome {
            order,
            queues,
            rare_stall,
        } = &analysis.outcomes[index];
        let line = |(text, queue): (&str, &Queue)| Line {
            text: translator.line(text),
            queue: *queue,
        };
        let is_on_some_only = analysis.cut_short.is_none() && order.node != NODE_LINES;
        let node_lines = || {
            order
                .node
                .iter()
                .map(u8::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        };
        Self {
            index,
            lines: order
                .graded()
                .zip(queues)
                .take(LINES_SHOWN)
                .map(line)
                .collect(),
            more_lines: queues.len().saturating_sub(LINES_SHOWN),
            exit_code: order.exit_code,
            crash: order.crash.as_ref().map(|crash| Crash {
                error: translator.line(&crash.error),
                line: crash.line,
            }),
            rare_stall: *rare_stall,
            only_on: is_on_some_only.then(node_lines),
        }
    }
}

fn moving_lines(analysis: &Analysis, translator: Translator) -> Vec<String> {
    let Some(first) = analysis.orders().next() else {
        return Vec::new();
    };
    let mut moving = BTreeSet::new();
    for order in analysis.orders() {
        for (one, other) in first.graded().zip(order.graded()) {
            if one != other {
                moving.extend([one, other]);
            }
        }
    }
    moving
        .into_iter()
        .take(LINES_SHOWN)
        .map(|line| translator.line(line))
        .collect()
}
