//! What counts as valid: the bounds on a healthy machine, and the Node releases that are modelled.

use serde::{Deserialize, Serialize};

/// How late things may be on a healthy machine, in milliseconds. `docs/engine.md` gives the reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    /// How long the process may stall between two sleeps, in all.
    pub stall: i64,
    /// How long a slow step may take: the first print, a slow module load, or all the waiting for
    /// files between two sleeps.
    pub slow_step: i64,
}

impl Bounds {
    /// The bounds that answers are graded by.
    pub const STANDARD: Self = Self {
        stall: 8,
        slow_step: 30,
    };
    /// The lower end of the stability test: half the standard, less a millisecond of stall. An order
    /// that needs all of the half, as 5 ms before 0 does, is too rare to grade by.
    pub const NARROWED: Self = Self {
        stall: 3,
        slow_step: 15,
    };
    /// The upper end of the stability test.
    pub const DOUBLED: Self = Self {
        stall: 16,
        slow_step: 60,
    };
}

/// The supported release lines, or major versions, of Node.
pub const NODE_LINES: [u8; 3] = [22, 24, 26];

/// A span of Node releases whose loops behave alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Release {
    Before26,
    Before26_8,
    Since26_8,
}

impl Release {
    pub const ALL: [Self; 3] = [Self::Before26, Self::Before26_8, Self::Since26_8];

    pub fn node_lines(self) -> &'static [u8] {
        if self == Self::Before26 {
            &[22, 24]
        } else {
            &[26]
        }
    }

    /// Whether `readFile` and `writeFile` go to the pool once, and not once per system call.
    pub fn reads_in_one_trip(self) -> bool {
        self == Self::Since26_8
    }

    /// Whether the check phase first runs the ticks and microtasks that a throw left behind.
    pub fn drains_before_check(self) -> bool {
        self == Self::Before26
    }
}

/// The machines and releases that a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rule {
    pub bounds: Bounds,
    /// One Node line, or `None` for all the supported ones.
    pub node: Option<u8>,
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            bounds: Bounds::STANDARD,
            node: None,
        }
    }
}

impl Rule {
    /// The same releases under other bounds.
    pub fn with_bounds(self, bounds: Bounds) -> Self {
        Self { bounds, ..self }
    }

    /// The same rule with another limit on stalls.
    pub fn with_stall(self, stall: i64) -> Self {
        self.with_bounds(Bounds {
            stall,
            ..self.bounds
        })
    }

    pub fn releases(self) -> impl Iterator<Item = Release> {
        Release::ALL.into_iter().filter(move |release| {
            self.node
                .is_none_or(|line| release.node_lines().contains(&line))
        })
    }
}
