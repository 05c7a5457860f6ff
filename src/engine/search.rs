//! Depth-first search over the loop's states. A `Guide` turns it into each question that is asked.

use std::{ops::ControlFlow, time::Instant};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    event_loop::{Conditions, Moves, Point, Spin, State, Zone},
    refusal::{Cause, Refusal},
    script::{
        Script,
        effect::{Effect, Step},
        trie::{NodeId, Trie},
    },
};

/// A run with more steps than this is taken for endless.
const MAX_STEPS: u32 = 60_000;
/// This many immediates in a row, with a timer or a job pending, are a spin that waits for it.
const ENDLESS_SPIN: u32 = 12_000;
/// In a program that spins, so is any such run of this length.
pub const SHORT_SPIN: u32 = 12;
pub const LONG_SPIN: u32 = 1_001;
/// The bounds that visited zones may hold in all, at 8 bytes each.
const MAX_STORED_BOUNDS: usize = 8_000_000;

/// Why a search did not cover every schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CutShort {
    TooManyOrders,
    TooManySchedules,
    OutOfTime,
}

pub enum Interruption {
    CutShort(CutShort),
    Refused(Refusal),
    /// The guide has what it wanted.
    Satisfied,
    /// These two are learnt on the way, and the search then starts again.
    ForgottenMark(u32),
    Spins,
}

pub trait Guide {
    /// Whether to try `step` after `from` at all.
    fn tries(&mut self, _trie: &Trie, _from: NodeId, _step: Step) -> bool {
        true
    }

    /// Whether to go on below `node`.
    fn admits(&mut self, _trie: &Trie, _node: NodeId) -> bool {
        true
    }

    /// Sees each state just before each effect of `node`.
    fn observe(&mut self, _trie: &Trie, _node: NodeId, _effect: usize, _state: &mut State) {}

    /// The process ended at `node`, in one of `states`.
    fn reached_end(
        &mut self,
        trie: &Trie,
        node: NodeId,
        states: &[State],
        conditions: &Conditions,
    ) -> ControlFlow<Interruption>;

    /// The search starts again.
    fn restart(&mut self) {}
}

pub struct Budget {
    pub deadline: Instant,
    pub states: usize,
}

#[derive(Default)]
struct Visited {
    zones: FxHashMap<(NodeId, u64), SmallVec<[Zone; 1]>>,
    stored_bounds: usize,
}

impl Visited {
    fn is_new(&mut self, node: NodeId, state: &mut State) -> bool {
        let zones = self.zones.entry((node, state.fingerprint())).or_default();
        let zone = state.zone();
        if zones.iter().any(|known| known.includes(zone)) {
            return false;
        }
        if !zones.iter_mut().any(|known| known.absorb(zone)) {
            self.stored_bounds += zone.size() * zone.size();
            zones.push(zone.clone());
        }
        true
    }
}

/// `spin_turns` is how long a spin lasts, once the program is known to spin.
pub fn explore(
    script: &mut Script,
    conditions: &Conditions,
    spin_turns: Option<u32>,
    guide: &mut impl Guide,
    budget: &mut Budget,
) -> Result<(), Interruption> {
    let mut visited = Visited::default();
    let mut moves = Moves { next: Vec::new(), conditions };
    let mut stack = vec![(Trie::ROOT, State::new(conditions), None)];
    while let Some((node, mut state, step)) = stack.pop() {
        let Some(step) = step else {
            // Every cycle passes through poll, and most branches meet again at one of these.
            if matches!(state.point(), Point::Poll | Point::Timers | Point::NextJob | Point::NextTimer) {
                if !visited.is_new(node, &mut state) {
                    continue;
                }
                spend(budget, &visited)?;
                if Instant::now() > budget.deadline {
                    return Err(give_up(&script.trie, node));
                }
            }
            let turns = script.trie[node].turns;
            let spin = match spin_turns {
                None if turns > ENDLESS_SPIN && state.point() == Point::Poll && state.awaits_event() => {
                    return Err(Interruption::Spins);
                }
                Some(bound) if turns >= bound => Spin::Over,
                Some(_) if turns >= SHORT_SPIN => Spin::Idle,
                _ => Spin::No,
            };
            state.proceed(spin, &mut moves).map_err(Interruption::Refused)?;
            stack.extend(moves.next.drain(..).map(|(state, step)| (node, state, step)));
            continue;
        };

        if !guide.tries(&script.trie, node, step) {
            continue;
        }
        let started = Instant::now();
        if script.trie[node].depth > MAX_STEPS || started > budget.deadline {
            return Err(give_up(&script.trie, node));
        }
        let child = script.advance(node, step, budget.deadline).map_err(|refusal| {
            // The step that happens to run when the whole search's time is up is not to blame.
            let blameless = refusal.cause == Cause::EndlessLoop && started.elapsed().as_millis() < 500;
            if blameless { give_up(&script.trie, node) } else { Interruption::Refused(refusal) }
        })?;
        let trie = &script.trie;
        if !guide.admits(trie, child) {
            continue;
        }
        let states = state.apply(&trie[child].outcome, conditions, budget.deadline, |effect, state| {
            guide.observe(trie, child, effect, state)
        })?;
        if trie[child].exit_code().is_none() {
            stack.extend(states.into_iter().map(|state| (child, state, None)));
        } else if let ControlFlow::Break(interruption) = guide.reached_end(trie, child, &states, conditions) {
            return Err(interruption);
        }
    }
    Ok(())
}

fn spend(budget: &mut Budget, visited: &Visited) -> Result<(), Interruption> {
    budget.states = budget.states.saturating_sub(1);
    if budget.states == 0 || visited.stored_bounds > MAX_STORED_BOUNDS {
        return Err(Interruption::CutShort(CutShort::TooManySchedules));
    }
    Ok(())
}

/// Names the callback that keeps coming back, if the run has gone on without end.
fn give_up(trie: &Trie, node: NodeId) -> Interruption {
    let stuck_in_first_run = !trie.has_ended() && trie[node].depth > 2;
    if trie[node].depth <= MAX_STEPS && !stuck_in_first_run {
        return Interruption::CutShort(CutShort::OutOfTime);
    }
    let effects = || trie.ancestry(node).flat_map(|id| trie[id].outcome.effects.iter().rev());
    let last_callback = trie.ancestry(node).find_map(|id| match trie[id].step {
        Step::Timer(id) | Step::Job(id) | Step::Immediate(id) => Some(id),
        _ => None,
    });
    let origin = effects().find_map(|effect| match effect {
        Effect::Scheduled { id, api, line } if last_callback.is_none_or(|last| last == *id) => {
            Some((api.as_str(), *line))
        }
        _ => None,
    });
    let (api, line) = origin.unwrap_or(("process.on", 0));
    let cause = if api == "setInterval" { Cause::EndlessInterval } else { Cause::EndlessCallbacks };
    Interruption::Refused(Refusal::new(cause, api, line))
}
