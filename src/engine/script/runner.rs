//! Brings an interpreter to any node of the trie, from the nearest snapshot on the way to it.

use std::{
    cell::RefCell,
    mem::ManuallyDrop,
    time::{Duration, Instant},
};

use super::{
    clock::ClockKind,
    effect::{Step, StepResult},
    interpreter::{Interpreter, Snapshot},
    prepare::Prepared,
    trie::{NodeId, Trie},
};
use crate::engine::refusal::Refusal;

/// The most bytes in one runner's snapshots.
const SNAPSHOT_BUDGET: usize = 16 * 1024 * 1024;
/// The running time from which a step is saved at once, so that it never runs again.
const EXPENSIVE_STEP: Duration = Duration::from_millis(3);

/// How many replays come before the first snapshot. One in fresh memory costs more than that many
/// replays of a short program.
const REPLAYS_BEFORE_SNAPSHOTS: u32 = 3;

/// An idle interpreter keeps at most this many spare snapshots, each smaller than this.
const MAX_SPARES: usize = 8;
const LARGEST_SPARE: usize = SNAPSHOT_BUDGET / 16;

thread_local! {
    /// Interpreters to reuse. Starting one costs far more than rewinding one.
    static IDLE_INTERPRETERS: RefCell<Vec<Interpreter>> = const { RefCell::new(Vec::new()) };
}

/// An interpreter under one kind of clock, with its position in the trie.
pub struct Runner {
    clock_kind: ClockKind,
    interpreter: ManuallyDrop<Interpreter>,
    /// The node whose heap the interpreter holds; `None` after a step that failed.
    at: Option<NodeId>,
    /// Snapshots of nodes along one path, the shallowest first.
    saved: Vec<(NodeId, Snapshot)>,
    /// How many times it has had to run steps again.
    replays: u32,
}

impl Runner {
    pub fn new(clock_kind: ClockKind) -> Self {
        let interpreter = IDLE_INTERPRETERS
            .with_borrow_mut(Vec::pop)
            .unwrap_or_else(Interpreter::new);
        Self {
            clock_kind,
            interpreter: ManuallyDrop::new(interpreter),
            at: None,
            saved: Vec::new(),
            replays: 0,
        }
    }

    pub fn interpreter(&mut self) -> &mut Interpreter {
        &mut self.interpreter
    }

    /// Runs `step` after the steps that lead to `from`, which takes the interpreter to the trie's next new node.
    pub fn extend(
        &mut self,
        program: &Prepared,
        trie: &Trie,
        from: NodeId,
        step: Step,
        deadline: Instant,
    ) -> Result<StepResult, Refusal> {
        let was_at = self.at.take();
        if was_at != Some(from) {
            self.go_to(program, trie, from, deadline)?;
        }
        let started = Instant::now();
        let result = self.interpreter.run(program, step, deadline)?;
        self.at = Some(trie.next_id());
        if started.elapsed() > EXPENSIVE_STEP {
            self.save(trie.next_id());
        }
        Ok(result)
    }

    /// Rewinds to the nearest snapshot, and runs the steps from there to `target` again.
    fn go_to(
        &mut self,
        program: &Prepared,
        trie: &Trie,
        target: NodeId,
        deadline: Instant,
    ) -> Result<(), Refusal> {
        let mut to_replay = self.restore_nearest(trie, target);
        if !to_replay.is_empty() {
            self.replays += 1;
        }
        let takes_snapshots =
            self.replays > REPLAYS_BEFORE_SNAPSHOTS || !self.interpreter.spare.is_empty();
        while let Some(node) = to_replay.pop() {
            let step = trie[node].step;
            self.interpreter.run(program, step, deadline)?;
            if takes_snapshots && is_worth_saving(step, to_replay.len()) {
                self.save(node);
            }
        }
        Ok(())
    }

    /// Restores the nearest snapshot above `target`, and drops those that lie off its path. Returns
    /// the nodes from `target` up to there.
    fn restore_nearest(&mut self, trie: &Trie, target: NodeId) -> Vec<NodeId> {
        let mut to_replay = Vec::new();
        let mut node = target;
        while node != Trie::ROOT {
            // A child's id is above its parent's.
            while let Some((_, stale)) = self.saved.pop_if(|(saved, _)| *saved > node) {
                self.interpreter.spare.push(stale);
            }
            if self.saved.last().is_some_and(|(saved, _)| *saved == node) {
                break;
            }
            to_replay.push(node);
            node = trie[node].parent;
        }
        match self.saved.last() {
            // SAFETY: `saved` holds only this interpreter's snapshots.
            Some((saved, snapshot)) if *saved == node => unsafe {
                self.interpreter.restore(snapshot)
            },
            _ => {
                self.rewind();
                self.interpreter.reset(self.clock_kind);
            }
        }
        to_replay
    }

    fn save(&mut self, node: NodeId) {
        let size = self.interpreter.heap_size();
        if size > SNAPSHOT_BUDGET {
            return;
        }
        while self.saved_bytes() + size > SNAPSHOT_BUDGET {
            self.saved.remove(self.saved.len() / 2);
        }
        self.saved.push((node, self.interpreter.save()));
    }

    fn saved_bytes(&self) -> usize {
        self.saved.iter().map(|(_, snapshot)| snapshot.size()).sum()
    }

    /// Forgets where it is, so that the next step replays from the start.
    pub fn rewind(&mut self) {
        self.at = None;
        self.forget_snapshots();
    }

    fn forget_snapshots(&mut self) {
        let snapshots = self.saved.drain(..).map(|(_, snapshot)| snapshot);
        self.interpreter.spare.extend(snapshots);
    }
}

/// Whether to keep a snapshot `distance` steps above the target of a replay. The search backtracks
/// upwards from there, and snapshots 0, 8, 16, 32... steps away keep that cheap.
fn is_worth_saving(step: Step, distance: usize) -> bool {
    distance == 0 || (distance >= 8 && distance.is_power_of_two()) || step == Step::Main
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.forget_snapshots();
        // SAFETY: the field is not used again.
        let mut interpreter = unsafe { ManuallyDrop::take(&mut self.interpreter) };
        interpreter
            .spare
            .retain(|snapshot| snapshot.size() < LARGEST_SPARE);
        interpreter.spare.truncate(MAX_SPARES);
        IDLE_INTERPRETERS.with_borrow_mut(|idle| idle.push(interpreter));
    }
}
