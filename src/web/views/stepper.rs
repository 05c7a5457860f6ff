//! The stepper. Every frame of one run is on the page, and all but the current one are hidden.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Translator;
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
pub struct Position {
    /// An index among the program's orders.
    pub order: Option<usize>,
    /// Opens just before the loop chooses what prints the line with this index.
    pub line: Option<usize>,
    pub step: Option<usize>,
}

#[derive(Serialize)]
pub struct Stepper {
    order: usize,
    step: usize,
    last: usize,
    frames: Vec<FrameView>,
    queues: Vec<QueueView>,
    output: Vec<OutputLine>,
    forks: Vec<Fork>,
    mistake: Option<Mistake>,
}

#[derive(Serialize)]
struct FrameView {
    /// As HTML.
    says: String,
    line: u32,
    running: Option<Queue>,
    phase: Queue,
    clock: i64,
}

#[derive(Serialize)]
struct QueueView {
    queue: Queue,
    items: Vec<WaitingCallback>,
}

/// A callback that waits from one frame until another.
#[derive(Serialize)]
struct WaitingCallback {
    api: String,
    line: u32,
    due: Option<i64>,
    from: usize,
    until: usize,
}

#[derive(Serialize)]
struct OutputLine {
    text: String,
    queue: Queue,
    from: usize,
}

/// A point at which other orders part from this one.
#[derive(Serialize)]
struct Fork {
    frame: usize,
    line: usize,
    branches: Vec<Branch>,
}

#[derive(Serialize)]
struct Branch {
    order: usize,
    /// Its next line, unless it ends here.
    text: Option<String>,
    taken: bool,
}

/// Where a learner's answer parts from the run.
#[derive(Serialize)]
struct Mistake {
    frame: usize,
    /// The line that they gave there, unless their answer had ended.
    expected: Option<String>,
}

impl Stepper {
    pub fn new(
        analysis: &Analysis,
        walk: &Walk,
        position: Position,
        translator: Translator,
    ) -> Self {
        let order = position.order.unwrap_or_default();
        let step = position
            .step
            .or(position.line.map(|line| frame_before(walk, line)));
        let frames = walk.frames.iter().map(|frame| FrameView {
            says: translator.say(&frame.says).to_html(),
            line: frame.line,
            running: frame.running,
            phase: frame.phase,
            clock: frame.clock,
        });
        let output = walk.output.iter().map(|shown| OutputLine {
            text: translator.line(&shown.text),
            queue: shown.queue,
            from: shown.frame,
        });
        Self {
            order,
            step: step.unwrap_or_default().min(last_frame(walk)),
            last: last_frame(walk),
            frames: frames.collect(),
            queues: queues(walk),
            output: output.collect(),
            forks: forks(analysis, order, walk, translator),
            mistake: None,
        }
    }

    /// Marks where an answer is wrong, and opens there unless the position names a frame.
    /// `line` counts printed lines.
    pub fn mark_mistake(
        &mut self,
        walk: &Walk,
        position: Position,
        line: usize,
        expected: Option<String>,
    ) {
        let frame = walk
            .output
            .get(line)
            .map_or(last_frame(walk), |shown| shown.begun_after);
        if position.step.is_none() && position.line.is_none() {
            self.step = frame;
        }
        self.mistake = Some(Mistake { frame, expected });
    }
}

fn last_frame(walk: &Walk) -> usize {
    walk.frames.len().saturating_sub(1)
}

/// The last frame before the loop chooses what prints a line.
fn frame_before(walk: &Walk, line: usize) -> usize {
    walk.output
        .get(line)
        .map_or(last_frame(walk), |shown| shown.decided_after)
}

fn queues(walk: &Walk) -> Vec<QueueView> {
    let mut queues = USUAL_QUEUES.to_vec();
    if walk
        .waiting
        .iter()
        .any(|waiting| waiting.queue == Queue::Close)
    {
        queues.push(Queue::Close);
    }
    queues
        .into_iter()
        .map(|queue| QueueView {
            queue,
            items: waiting_in(walk, queue),
        })
        .collect()
}

fn waiting_in(walk: &Walk, queue: Queue) -> Vec<WaitingCallback> {
    let mut callbacks = Vec::new();
    for waiting in walk.waiting.iter().filter(|waiting| waiting.queue == queue) {
        if let Fact::Callback { api, line, .. } = &waiting.callback {
            let short_name = api
                .trim_start_matches("process.")
                .trim_start_matches("fs.")
                .trim_start_matches("promises.");
            callbacks.push(WaitingCallback {
                api: short_name.to_owned(),
                line: *line,
                due: waiting.due,
                from: waiting.from,
                until: waiting.until,
            });
        }
    }
    callbacks
}

fn forks(analysis: &Analysis, taken: usize, walk: &Walk, translator: Translator) -> Vec<Fork> {
    let orders: Vec<Vec<&str>> = analysis
        .orders()
        .map(|order| order.graded().collect())
        .collect();
    // The orders that agree with the taken one so far, which comes first.
    let mut alike: Vec<usize> = [taken].into_iter().chain(0..orders.len()).collect();
    let mut forks = Vec::new();
    for line in 0..=walk.output.len() {
        let next_line = |order: &usize| orders[*order].get(line);
        let mut seen = BTreeSet::new();
        let distinct = alike
            .iter()
            .copied()
            .filter(|order| seen.insert(next_line(order)));
        let mut branches: Vec<usize> = distinct.take(BRANCHES_SHOWN).collect();
        branches.sort_by_key(next_line);
        if branches.len() > 1 {
            let branch = |order: usize| Branch {
                order,
                text: next_line(&order).map(|text| translator.line(text)),
                taken: order == taken,
            };
            let branches = branches.into_iter().map(branch).collect();
            forks.push(Fork {
                frame: frame_before(walk, line),
                line,
                branches,
            });
        }
        alike.retain(|order| next_line(order) == next_line(&taken));
    }
    forks
}
