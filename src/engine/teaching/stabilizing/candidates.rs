//! Candidates for a stable rewrite: new values for a program's distinct delays. The delays come in
//! ascending order and stay in it.

/// The shortest delay. Node raises a shorter one to it, so it means "as soon as possible" and is left alone.
const SHORTEST: u64 = 1;
/// The longest delay. Node takes a longer one for `SHORTEST`.
const LONGEST: u64 = i32::MAX as u64;

/// A delay that is moved apart becomes a multiple of this.
const ROUND: u64 = 100;
/// The gaps to try between neighbours. The wider ones are for chains of timers and for file operations.
const GAPS: [u64; 4] = [100, 200, 500, 1000];
/// The factors to try on all delays at once. That keeps their sums in order too, as an interval needs.
const FACTORS: [u64; 5] = [10, 20, 50, 100, 200];
/// The most delays for which every subset is tried. With more, only runs of neighbours are moved together.
const MAX_FOR_ALL_SUBSETS: usize = 8;

/// A new value for each distinct delay.
pub type Candidate = Vec<u64>;

/// Candidates in which every delay is far from the others.
pub fn all_apart(delays: &[u64]) -> Vec<Candidate> {
    let all: Vec<usize> = (0..delays.len()).collect();
    let mut candidates = Vec::from(GAPS.map(|gap| raised(delays, &all, gap)));
    for factor in FACTORS {
        let multiplied: Candidate = delays.iter().map(|delay| delay * factor).collect();
        if multiplied.iter().all(|delay| delay % ROUND == 0) {
            candidates.push(multiplied);
        }
    }
    candidates.retain(|candidate| is_valid(candidate));
    candidates
}

/// Candidates in which some delays move away from their neighbours.
pub fn some_apart(delays: &[u64]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for gap in GAPS {
        for moved in selections(delays.len()) {
            for candidate in [raised(delays, &moved, gap), lowered(delays, &moved, gap)] {
                if is_valid(&candidate)
                    && moved.iter().all(|&index| stands_apart(&candidate, index))
                {
                    candidates.push(candidate);
                }
            }
        }
    }
    candidates
}

/// Candidates in which some delays move to a millisecond from a neighbour.
pub fn some_together(delays: &[u64]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for moved in selections(delays.len()) {
        candidates.push(moved_from_below(delays, &moved, |below, _| {
            below.max(SHORTEST) + 1
        }));
        candidates.push(moved_from_above(delays, &moved, |above, _| {
            above.saturating_sub(1)
        }));
    }
    candidates.retain(|candidate| is_valid(candidate));
    candidates
}

/// The choices of which delays to move, each as ascending indices.
fn selections(count: usize) -> Vec<Vec<usize>> {
    if count <= MAX_FOR_ALL_SUBSETS {
        let members = |bits: usize| {
            (0..count)
                .filter(|index| bits & (1 << index) != 0)
                .collect()
        };
        (1..1 << count).map(members).collect()
    } else {
        let runs_from = |first| (first..count).map(move |last| (first..=last).collect());
        (0..count).flat_map(runs_from).collect()
    }
}

/// Raises each moved delay to a round number at least `gap` above the one below it.
fn raised(delays: &[u64], moved: &[usize], gap: u64) -> Candidate {
    moved_from_below(delays, moved, |below, own| {
        own.max(below + gap).next_multiple_of(ROUND)
    })
}

/// Lowers each moved delay to a round number at least `gap` below the one above it.
fn lowered(delays: &[u64], moved: &[usize], gap: u64) -> Candidate {
    moved_from_above(delays, moved, |above, own| {
        own.min(above.saturating_sub(gap)) / ROUND * ROUND
    })
}

/// Gives each moved delay a value made from the one below it and its own.
fn moved_from_below(
    delays: &[u64],
    moved: &[usize],
    new_value: impl Fn(u64, u64) -> u64,
) -> Candidate {
    let mut candidate = delays.to_vec();
    for &index in moved {
        candidate[index] = new_value(below(&candidate, index), candidate[index]);
    }
    candidate
}

/// Gives each moved delay a value made from the one above it, if there is one, and its own.
fn moved_from_above(
    delays: &[u64],
    moved: &[usize],
    new_value: impl Fn(u64, u64) -> u64,
) -> Candidate {
    let mut candidate = delays.to_vec();
    for &index in moved.iter().rev() {
        if let Some(&above) = candidate.get(index + 1) {
            candidate[index] = new_value(above, candidate[index]);
        }
    }
    candidate
}

/// The delay below this one, or 0.
fn below(delays: &[u64], index: usize) -> u64 {
    if index == 0 { 0 } else { delays[index - 1] }
}

/// Whether a delay of a valid candidate is far from both its neighbours.
fn stands_apart(candidate: &[u64], index: usize) -> bool {
    let own = candidate[index];
    let above = candidate.get(index + 1);
    own - below(candidate, index) >= ROUND && above.is_none_or(|above| above - own >= ROUND)
}

/// Whether a delay is one that a rewrite may change, or produce.
pub fn is_adjustable(ms: u64) -> bool {
    (SHORTEST + 1..=LONGEST).contains(&ms)
}

/// Whether the delays are still distinct, in order, and adjustable.
fn is_valid(candidate: &[u64]) -> bool {
    candidate.is_sorted_by(|a, b| a < b) && candidate.iter().copied().all(is_adjustable)
}
