//! The stepper: every frame of one run is on the page, and all but the current one are hidden.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Voice;
use crate::engine::{
    Queue,
    teaching::{Analysis, Fact, Walk},
};

const BRANCHES_SHOWN: usize = 6;
/// Shown even when empty, so that the picture is the same for every program.
const USUAL_QUEUES: [Queue; 5] = [
    Queue::Tick,
    Queue::Microtask,
    Queue::Timers,
    Queue::Poll,
    Queue::Check,
];

/// Where the stepper opens.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Place {
    /// An index among the program's orders.
    pub order: Option<usize>,
    /// Just before the loop chooses what prints this line.
    pub line: Option<usize>,
    pub step: Option<usize>,
}

/// Where an answer that is wrong at this line parts from the run.
pub fn frame_of_mistake(walk: &Walk, line: usize) -> usize {
    walk.output
        .get(line)
        .map_or(walk.frames.len().saturating_sub(1), |shown| {
            shown.begun_after
        })
}

fn frame_before(walk: &Walk, line: usize) -> usize {
    walk.output
        .get(line)
        .map_or(walk.frames.len().saturating_sub(1), |shown| {
            shown.decided_after
        })
}

/// The points at which other orders part from this one.
fn forks(analysis: &Analysis, order: usize, walk: &Walk, voice: Voice) -> Vec<Value> {
    let orders: Vec<Vec<&str>> = analysis
        .orders()
        .map(|order| order.graded().collect())
        .collect();
    let mut alike: Vec<usize> = (0..orders.len()).collect();
    let mut forks = Vec::new();
    for line in 0..=walk.output.len() {
        let mut seen = BTreeSet::new();
        let mut branches: Vec<usize> = [order]
            .into_iter()
            .chain(alike.iter().copied())
            .filter(|index| seen.insert(orders[*index].get(line)))
            .take(BRANCHES_SHOWN)
            .collect();
        branches.sort_by_key(|index| orders[*index].get(line));
        if branches.len() > 1 {
            let branch = |index: usize| json!({ "order": index, "text": orders[index].get(line).map(|text| voice.line(text)), "taken": index == order });
            forks.push(json!({ "frame": frame_before(walk, line), "line": line, "branches": branches.into_iter().map(branch).collect::<Value>() }));
        }
        alike.retain(|index| orders[*index].get(line) == orders[order].get(line));
    }
    forks
}

pub fn view(analysis: &Analysis, order: usize, walk: &Walk, place: Place, voice: Voice) -> Value {
    let last = walk.frames.len().saturating_sub(1);
    let step = place
        .step
        .or(place.line.map(|line| frame_before(walk, line)))
        .unwrap_or_default()
        .min(last);
    let frames = walk.frames.iter().map(|frame| {
        json!({ "says": voice.say(&frame.says).to_html(), "line": frame.line, "running": frame.running, "phase": frame.phase, "clock": frame.clock })
    });
    let uses_close = walk
        .waiting
        .iter()
        .any(|waiting| waiting.queue == Queue::Close);
    let queues = USUAL_QUEUES.into_iter().chain(uses_close.then_some(Queue::Close)).map(|queue| {
        let items = walk.waiting.iter().filter(|waiting| waiting.queue == queue).filter_map(|waiting| {
            let Fact::Callback { api, line, .. } = &waiting.callback else { return None };
            let name = api.trim_start_matches("process.").trim_start_matches("fs.").trim_start_matches("promises.");
            Some(json!({ "api": name, "line": line, "due": waiting.due, "from": waiting.from, "until": waiting.until }))
        });
        json!({ "queue": queue, "items": items.collect::<Value>() })
    });
    json!({
        "order": order,
        "step": step,
        "last": last,
        "frames": frames.collect::<Value>(),
        "queues": queues.collect::<Value>(),
        "output": walk.output.iter().map(|shown| json!({ "text": voice.line(&shown.text), "queue": shown.queue, "from": shown.frame })).collect::<Value>(),
        "forks": forks(analysis, order, walk, voice),
    })
}
