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
    syntax::Prepared,
    trie::{NodeId, Trie},
};
use crate::engine::refusal::Refusal;

const SNAPSHOT_BUDGET: usize = 16 * 1024 * 1024;
/// A step slower than this is saved at once, so that it never runs again.
const SLOW_STEP: Duration = Duration::from_millis(3);

/// A snapshot in fresh memory costs more than replaying a short program this many times.
const REPLAYS_BEFORE_SNAPSHOTS: u32 = 3;

thread_local! {
    /// Starting an interpreter costs far more than rewinding one.
    static IDLE: RefCell<Vec<Interpreter>> = const { RefCell::new(Vec::new()) };
}

pub struct Runner {
    clock_kind: ClockKind,
    interpreter: ManuallyDrop<Interpreter>,
    /// Where the interpreter is; `None` after a step that failed.
    at: Option<NodeId>,
    /// Snapshots of nodes along one path, the shallowest first.
    saved: Vec<(NodeId, Snapshot)>,
    replays: u32,
}

impl Runner {
    pub fn new(clock_kind: ClockKind) -> Self {
        let interpreter = IDLE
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
        if self.at.take() != Some(from) {
            self.go_to(program, trie, from, deadline)?;
        }
        let started = Instant::now();
        let result = self.interpreter.run(program, step, deadline)?;
        self.at = Some(trie.next_id());
        if started.elapsed() > SLOW_STEP {
            self.save(trie.next_id());
        }
        Ok(result)
    }

    fn go_to(
        &mut self,
        program: &Prepared,
        trie: &Trie,
        target: NodeId,
        deadline: Instant,
    ) -> Result<(), Refusal> {
        // Climbs from the target until it meets a snapshot, dropping those that lie off its path.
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
        self.replays += u32::from(!to_replay.is_empty());
        let saves = self.replays > REPLAYS_BEFORE_SNAPSHOTS || !self.interpreter.spare.is_empty();
        while let Some(node) = to_replay.pop() {
            self.interpreter.run(program, trie[node].step, deadline)?;
            // The search backtracks upwards from here: snapshots 0, 8, 16, 32... steps away keep that cheap.
            let distance = to_replay.len();
            if saves
                && (distance == 0
                    || (distance >= 8 && distance.is_power_of_two())
                    || trie[node].step == Step::Main)
            {
                self.save(node);
            }
        }
        Ok(())
    }

    fn save(&mut self, node: NodeId) {
        let size = self.interpreter.heap_size();
        if size > SNAPSHOT_BUDGET {
            return;
        }
        while self
            .saved
            .iter()
            .map(|(_, snapshot)| snapshot.size())
            .sum::<usize>()
            + size
            > SNAPSHOT_BUDGET
        {
            self.saved.remove(self.saved.len() / 2);
        }
        self.saved.push((node, self.interpreter.save()));
    }

    pub fn rewind(&mut self) {
        self.at = None;
        self.forget_snapshots();
    }

    fn forget_snapshots(&mut self) {
        self.interpreter
            .spare
            .extend(self.saved.drain(..).map(|(_, snapshot)| snapshot));
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.forget_snapshots();
        // SAFETY: the field is not used again.
        let mut interpreter = unsafe { ManuallyDrop::take(&mut self.interpreter) };
        interpreter
            .spare
            .retain(|snapshot| snapshot.size() < SNAPSHOT_BUDGET / 16);
        interpreter.spare.truncate(8);
        IDLE.with_borrow_mut(|idle| idle.push(interpreter));
    }
}
