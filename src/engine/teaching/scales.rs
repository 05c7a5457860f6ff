//! New values for a program's distinct delays, which come in ascending order and stay in it.

/// Node raises a shorter delay to this, so such a delay means "as soon as possible" and is left alone.
pub const SHORTEST: u64 = 1;
/// Node takes a longer one for `SHORTEST`.
pub const LONGEST: u64 = i32::MAX as u64;

const ROUND: u64 = 100;
/// The wider ones are for chains of timers and for file operations.
const GAPS: [u64; 4] = [100, 200, 500, 1000];
/// Scaling keeps sums of delays in order too, as the ticks of an interval need.
const FACTORS: [u64; 5] = [10, 20, 50, 100, 200];
/// With more delays than this, only runs of neighbours are moved together.
const MAX_FOR_ALL_SUBSETS: usize = 8;

pub type Scale = Vec<u64>;

/// Scales on which every delay is far from the others.
pub fn all_apart(delays: &[u64]) -> Vec<Scale> {
    let all: Vec<usize> = (0..delays.len()).collect();
    let stepped = GAPS.map(|gap| {
        upwards(delays, &all, |below, own| {
            own.max(below + gap).next_multiple_of(ROUND)
        })
    });
    let scaled = FACTORS
        .iter()
        .map(|factor| delays.iter().map(|delay| delay * factor).collect::<Scale>());
    let round = scaled.filter(|scale| scale.iter().all(|delay| delay % ROUND == 0));
    stepped
        .into_iter()
        .chain(round)
        .filter(|scale| is_ascending(scale))
        .collect()
}

/// Scales on which some delays move away from their neighbours.
pub fn some_apart(delays: &[u64]) -> Vec<Scale> {
    let mut scales = Vec::new();
    for gap in GAPS {
        for moved in selections(delays.len()) {
            let raised = upwards(delays, &moved, |below, own| {
                own.max(below + gap).next_multiple_of(ROUND)
            });
            let lowered = downwards(delays, &moved, |above, own| {
                own.min(above.saturating_sub(gap)) / ROUND * ROUND
            });
            let has_room = |scale: &Scale| {
                moved
                    .iter()
                    .all(|&index| scale[index] - below(scale, index) >= ROUND)
                    && moved.iter().all(|&index| {
                        scale
                            .get(index + 1)
                            .is_none_or(|above| above - scale[index] >= ROUND)
                    })
            };
            scales.extend(
                [raised, lowered]
                    .into_iter()
                    .filter(|scale| is_ascending(scale) && has_room(scale)),
            );
        }
    }
    scales
}

/// Scales on which some delays move to a millisecond from a neighbour.
pub fn some_together(delays: &[u64]) -> Vec<Scale> {
    let drawn = selections(delays.len()).into_iter().flat_map(|moved| {
        [
            upwards(delays, &moved, |below, _| below.max(SHORTEST) + 1),
            downwards(delays, &moved, |above, _| above.saturating_sub(1)),
        ]
    });
    drawn.filter(|scale| is_ascending(scale)).collect()
}

/// Which delays to move, as ascending indices.
fn selections(count: usize) -> Vec<Vec<usize>> {
    if count <= MAX_FOR_ALL_SUBSETS {
        (1..1_usize << count)
            .map(|set| (0..count).filter(|index| set >> index & 1 == 1).collect())
            .collect()
    } else {
        (0..count)
            .flat_map(|first| (first..count).map(move |last| (first..=last).collect()))
            .collect()
    }
}

fn below(scale: &[u64], index: usize) -> u64 {
    index.checked_sub(1).map_or(0, |index| scale[index])
}

/// Places each moved delay by the one below it and its own value.
fn upwards(delays: &[u64], moved: &[usize], place: impl Fn(u64, u64) -> u64) -> Scale {
    let mut scale = delays.to_vec();
    for &index in moved {
        scale[index] = place(below(&scale, index), scale[index]);
    }
    scale
}

/// Places each moved delay by the one above it, if there is one, and its own value.
fn downwards(delays: &[u64], moved: &[usize], place: impl Fn(u64, u64) -> u64) -> Scale {
    let mut scale = delays.to_vec();
    for &index in moved.iter().rev() {
        if let Some(&above) = scale.get(index + 1) {
            scale[index] = place(above, scale[index]);
        }
    }
    scale
}

fn is_ascending(scale: &[u64]) -> bool {
    scale.is_sorted_by(|a, b| a < b)
        && scale
            .iter()
            .all(|delay| (SHORTEST + 1..=LONGEST).contains(delay))
}
