//! Depth-first search over the loop's states. A `Guide` turns it into each question that is asked.

use std::{ops::ControlFlow, time::Instant};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    event_loop::{Conditions, Spin, Stage, State, Successors, Zone},
    refusal::{Cause, Refusal},
    script::{
        Script,
        effect::{Effect, INTERNAL, Step},
        trie::{NodeId, Trie},
    },
};

/// A run with more steps than this is taken for endless.
const MAX_STEPS: u32 = 60_000;
const MAX_TRIE_BYTES: usize = 128 * 1024 * 1024;
/// This many immediates in a row, with a timer or a job pending, are a spin that waits for it.
const ENDLESS_SPIN: u32 = 12_000;
/// In a program that spins, so is any such run of this length.
pub const SHORT_SPIN: u32 = 12;
pub const LONG_SPIN: u32 = 1_001;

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
    ForgottenRead(u32),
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
    /// Transitions of the loop.
    pub moves: usize,
}

/// A step to take after a node, and every state from which the loop takes it.
type Branch = (NodeId, Step, Vec<State>);

/// `spin_turns` is how long a spin lasts, once the program is known to spin.
///
/// The search is depth-first over the trie, and carries all of a node's states together. A node is
/// reached only from its parent, so none is visited twice and nothing has to be remembered.
pub fn explore(
    script: &mut Script,
    conditions: &Conditions,
    spin_turns: Option<u32>,
    guide: &mut impl Guide,
    budget: &mut Budget,
) -> Result<(), Interruption> {
    let mut stack = next_steps(
        &script.trie,
        Trie::ROOT,
        vec![State::new(conditions)],
        conditions,
        spin_turns,
        budget,
    )?;
    while let Some((node, step, states)) = stack.pop() {
        if !guide.tries(&script.trie, node, step) {
            continue;
        }
        let child = take_step(script, node, step, budget.deadline)?;
        let trie = &script.trie;
        if !guide.admits(trie, child) {
            continue;
        }
        let observe = |effect: usize, state: &mut State| guide.observe(trie, child, effect, state);
        let states = State::apply(
            State::merge(states),
            &trie[child].result,
            conditions,
            budget.deadline,
            observe,
        )?;
        if trie[child].exit_code().is_none() {
            stack.extend(next_steps(
                trie, child, states, conditions, spin_turns, budget,
            )?);
        } else if let ControlFlow::Break(interruption) =
            guide.reached_end(trie, child, &states, conditions)
        {
            return Err(interruption);
        }
    }
    Ok(())
}

fn take_step(
    script: &mut Script,
    node: NodeId,
    step: Step,
    deadline: Instant,
) -> Result<NodeId, Interruption> {
    let started = Instant::now();
    if script.trie[node].depth > MAX_STEPS
        || started > deadline
        || script.trie.bytes() > MAX_TRIE_BYTES
    {
        return Err(give_up(&script.trie, node));
    }
    script.advance(node, step, deadline).map_err(|refusal| {
        // The step that happens to run when the whole search's time is up is not to blame.
        let blameless = refusal.cause == Cause::EndlessLoop && started.elapsed().as_millis() < 500;
        if blameless {
            give_up(&script.trie, node)
        } else {
            Interruption::Refused(refusal)
        }
    })
}

/// Runs the loop from each state until it needs JavaScript. The branch to try first comes last.
fn next_steps(
    trie: &Trie,
    node: NodeId,
    states: Vec<State>,
    conditions: &Conditions,
    spin_turns: Option<u32>,
    budget: &mut Budget,
) -> Result<Vec<Branch>, Interruption> {
    let turns = trie[node].spin_length;
    let spin = match spin_turns {
        Some(bound) if turns >= bound => Spin::Over,
        Some(_) if turns >= SHORT_SPIN => Spin::Idle,
        _ => Spin::No,
    };
    let (mut branches, mut polled) = (Vec::<Branch>::new(), Vec::<(u64, Zone)>::new());
    let mut moves = Successors {
        next: states.into_iter().map(|state| (state, None)).collect(),
        conditions,
    };
    while let Some((mut state, step)) = moves.next.pop() {
        if let Some(step) = step {
            match branches.iter_mut().find(|(_, known, _)| *known == step) {
                Some((.., states)) => states.push(state),
                None => branches.push((node, step, vec![state])),
            }
            continue;
        }
        // Every cycle passes through poll.
        if state.stage() == Stage::Poll {
            let fingerprint = state.fingerprint();
            if polled
                .iter()
                .any(|(known, zone)| *known == fingerprint && zone.includes(state.zone()))
            {
                continue;
            }
            polled.push((fingerprint, state.zone().clone()));
            if spin_turns.is_none() && turns > ENDLESS_SPIN && state.awaits_event() {
                return Err(Interruption::Spins);
            }
        }
        budget.moves = budget.moves.saturating_sub(1);
        if budget.moves == 0 || polled.len() + moves.next.len() > State::MOST_AT_ONCE {
            return Err(Interruption::CutShort(CutShort::TooManySchedules));
        }
        if budget.moves.is_multiple_of(64) && Instant::now() > budget.deadline {
            return Err(give_up(trie, node));
        }
        state
            .proceed(spin, &mut moves)
            .map_err(Interruption::Refused)?;
    }
    branches.reverse();
    Ok(branches)
}

/// Names the callback that keeps coming back, if the run has gone on without end.
fn give_up(trie: &Trie, node: NodeId) -> Interruption {
    let stuck_in_first_run = !trie.has_ended() && trie[node].depth > 2;
    if trie[node].depth <= MAX_STEPS && !stuck_in_first_run {
        let is_full = trie.bytes() > MAX_TRIE_BYTES;
        return Interruption::CutShort(if is_full {
            CutShort::TooManySchedules
        } else {
            CutShort::OutOfTime
        });
    }
    let scheduled = || {
        trie.ancestry(node)
            .flat_map(|id| trie[id].result.effects.iter().rev())
            .filter_map(|effect| match effect {
                Effect::Scheduled { id, api, line } if api != INTERNAL => {
                    Some((*id, (api.as_str(), *line)))
                }
                _ => None,
            })
    };
    let origins: FxHashMap<_, _> = scheduled().collect();
    let last_called = trie.ancestry(node).find_map(|id| match trie[id].step {
        Step::Timer(id) | Step::Job(id) | Step::Immediate(id) => origins.get(&id).copied(),
        _ => None,
    });
    let origin = last_called.or_else(|| scheduled().next().map(|(_, origin)| origin));
    let (api, line) = origin.unwrap_or(("process.on", 0));
    let cause = if api == "setInterval" {
        Cause::EndlessInterval
    } else {
        Cause::EndlessCallbacks
    };
    Interruption::Refused(Refusal::new(cause, api, line))
}
