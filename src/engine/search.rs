//! The one search: depth-first over the trie of steps, with the loop's states carried along.
//! A `Guide` turns it into each question that is asked.
//!
//! A *spin* is a chain of immediates that goes on until a timer or a job ends. Its real length
//! depends on the machine, so the search gives it a fixed one.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    event_loop::{Conditions, Spin, Stage, State, Successors, Zone},
    refusal::{Cause, Refusal},
    script::{
        Script,
        effect::{Effect, INTERNAL, Id, Step},
        trie::{NodeId, Trie},
    },
};

/// The most steps in one run. A longer run is taken for endless.
const MAX_STEPS: u32 = 60_000;
const MAX_TRIE_BYTES: usize = 128 * 1024 * 1024;
/// The number of immediates in a row, with a timer or a job pending, that shows a program to spin.
const ENDLESS_SPIN: u32 = 12_000;
/// The usual length of a spin. In a program that spins, any chain this long is taken for one.
pub const SHORT_SPIN: u32 = 12;
/// The length of a spin in a second search, which must find the same orders.
pub const LONG_SPIN: u32 = 1_001;

/// A step that has run for less than this when the search's time is up is not the one to blame.
const SUSPECT_STEP: Duration = Duration::from_millis(500);
/// The deadline is checked once in this many transitions.
const TRANSITIONS_PER_CHECK: usize = 64;

/// Why a search did not cover every schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CutShort {
    TooManyOrders,
    TooManySchedules,
    OutOfTime,
}

/// Why `explore` stopped before it had tried everything.
pub enum Interruption {
    CutShort(CutShort),
    Refused(Refusal),
    /// The guide has what it wanted.
    Satisfied,
    /// A busy-wait counts from this read of the clock, which was not kept. The search must restart.
    ForgottenRead(u32),
    /// The program turns out to spin. The search must restart.
    Spins,
}

/// What steers a search, and collects its answer.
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

    /// Called when the process has ended at `node`, in one of `states`.
    fn reached_end(
        &mut self,
        trie: &Trie,
        node: NodeId,
        states: &[State],
        conditions: &Conditions,
    ) -> ControlFlow<Interruption>;

    /// Called when the search starts again.
    fn restart(&mut self) {}
}

/// What a search may still spend.
pub struct Budget {
    pub deadline: Instant,
    /// Calls of `State::proceed`.
    pub transitions: usize,
}

/// A step to take after a node, and every state from which the loop takes it.
struct Branch {
    from: NodeId,
    step: Step,
    states: Vec<State>,
}

/// Tries every sequence of steps that the loop allows. `longest_spin` is set once the program is known
/// to spin.
///
/// All the states of a node are carried together. A node is reached only from its parent, so none is
/// visited twice and nothing has to be remembered.
pub fn explore(
    script: &mut Script,
    conditions: &Conditions,
    longest_spin: Option<u32>,
    guide: &mut impl Guide,
    budget: &mut Budget,
) -> Result<(), Interruption> {
    let start = vec![State::new(conditions)];
    let mut stack = next_steps(
        &script.trie,
        Trie::ROOT,
        start,
        conditions,
        longest_spin,
        budget,
    )?;
    while let Some(Branch { from, step, states }) = stack.pop() {
        if !guide.tries(&script.trie, from, step) {
            continue;
        }
        let child = take_step(script, from, step, budget.deadline)?;
        let trie = &script.trie;
        if !guide.admits(trie, child) {
            continue;
        }
        let observe = |effect: usize, state: &mut State| guide.observe(trie, child, effect, state);
        let merged = State::merge(states);
        let states = State::apply(
            merged,
            &trie[child].result,
            conditions,
            budget.deadline,
            observe,
        )?;
        if trie[child].exit_code().is_none() {
            let branches = next_steps(trie, child, states, conditions, longest_spin, budget)?;
            stack.extend(branches);
        } else if let ControlFlow::Break(interruption) =
            guide.reached_end(trie, child, &states, conditions)
        {
            return Err(interruption);
        }
    }
    Ok(())
}

/// The node that `step` leads to, unless the search is past its limits.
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
        let blameless = refusal.cause == Cause::EndlessLoop && started.elapsed() < SUSPECT_STEP;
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
    longest_spin: Option<u32>,
    budget: &mut Budget,
) -> Result<Vec<Branch>, Interruption> {
    let spin_length = trie[node].spin_length;
    let spin = match longest_spin {
        Some(longest) if spin_length >= longest => Spin::Over,
        Some(_) if spin_length >= SHORT_SPIN => Spin::Idle,
        _ => Spin::No,
    };
    let may_be_new_spin = longest_spin.is_none() && spin_length > ENDLESS_SPIN;
    let mut branches = Vec::new();
    let mut seen_in_poll = Seen::default();
    let mut successors = Successors {
        next: states.into_iter().map(|state| (state, None)).collect(),
        conditions,
    };
    while let Some((mut state, step)) = successors.next.pop() {
        if let Some(step) = step {
            add_to_branch(&mut branches, node, step, state);
            continue;
        }
        // Every cycle passes through poll, so it is enough to look for repeats there.
        if state.stage() == Stage::Poll {
            if !seen_in_poll.insert(&mut state) {
                continue;
            }
            if may_be_new_spin && state.awaits_event() {
                return Err(Interruption::Spins);
            }
        }
        budget.transitions = budget.transitions.saturating_sub(1);
        let states_held = seen_in_poll.states.len() + successors.next.len();
        if budget.transitions == 0 || states_held > State::MOST_AT_ONCE {
            return Err(Interruption::CutShort(CutShort::TooManySchedules));
        }
        if budget.transitions.is_multiple_of(TRANSITIONS_PER_CHECK)
            && Instant::now() > budget.deadline
        {
            return Err(give_up(trie, node));
        }
        state
            .proceed(spin, &mut successors)
            .map_err(Interruption::Refused)?;
    }
    branches.reverse();
    Ok(branches)
}

fn add_to_branch(branches: &mut Vec<Branch>, from: NodeId, step: Step, state: State) {
    match branches.iter_mut().find(|branch| branch.step == step) {
        Some(branch) => branch.states.push(state),
        None => branches.push(Branch {
            from,
            step,
            states: vec![state],
        }),
    }
}

/// The states that the loop has been in since the last step.
#[derive(Default)]
struct Seen {
    /// The fingerprint and the zone of each.
    states: Vec<(u64, Zone)>,
}

impl Seen {
    /// Adds a state. Returns false if a known one includes it.
    fn insert(&mut self, state: &mut State) -> bool {
        let fingerprint = state.fingerprint();
        let includes_it =
            |(known, zone): &(u64, Zone)| *known == fingerprint && zone.includes(state.zone());
        if self.states.iter().any(includes_it) {
            return false;
        }
        self.states.push((fingerprint, state.zone().clone()));
        true
    }
}

/// Ends a search that is past its limits: as a refusal if the run has no end, or else as cut short.
fn give_up(trie: &Trie, node: NodeId) -> Interruption {
    let stuck_in_first_run = !trie.has_ended() && trie[node].depth > 2;
    if trie[node].depth > MAX_STEPS || stuck_in_first_run {
        Interruption::Refused(endless_run_refusal(trie, node))
    } else if trie.bytes() > MAX_TRIE_BYTES {
        Interruption::CutShort(CutShort::TooManySchedules)
    } else {
        Interruption::CutShort(CutShort::OutOfTime)
    }
}

/// Names the callback that keeps coming back.
fn endless_run_refusal(trie: &Trie, node: NodeId) -> Refusal {
    let origins: FxHashMap<Id, Origin> = scheduled_latest_first(trie, node).collect();
    let last_called = trie
        .ancestry(node)
        .find_map(|ancestor| match trie[ancestor].step {
            Step::Timer(id) | Step::Job(id) | Step::Immediate(id) => origins.get(&id).copied(),
            _ => None,
        });
    let last_scheduled = scheduled_latest_first(trie, node)
        .next()
        .map(|(_, origin)| origin);
    let (api, line) = last_called.or(last_scheduled).unwrap_or(("process.on", 0));
    let cause = if api == "setInterval" {
        Cause::EndlessInterval
    } else {
        Cause::EndlessCallbacks
    };
    Refusal::new(cause, api, line)
}

/// The function that scheduled a callback, and the line of that call.
type Origin<'a> = (&'a str, u32);

/// The program's own callbacks on the path to `node`.
fn scheduled_latest_first(trie: &Trie, node: NodeId) -> impl Iterator<Item = (Id, Origin<'_>)> {
    trie.ancestry(node)
        .flat_map(|ancestor| trie[ancestor].result.effects.iter().rev())
        .filter_map(|effect| match effect {
            Effect::Scheduled { id, api, line } if api != INTERNAL => {
                Some((*id, (api.as_str(), *line)))
            }
            _ => None,
        })
}
