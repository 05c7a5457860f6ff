//! The random choices that patterns are put together from. The order of the draws is part of every
//! recipe: changing it changes the programs.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::snippets::{Call, SYNC, calling, printing, prints_in};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

impl Difficulty {
    pub fn new(difficulty: u8) -> Option<Self> {
        match difficulty {
            1 => Some(Self::Easy),
            2 => Some(Self::Medium),
            3 => Some(Self::Hard),
            _ => None,
        }
    }

    /// How many lines a pattern sets out to print.
    pub fn planned_prints(self) -> usize {
        self.choose([5, 6, 8])
    }

    /// How many it may really print, since a crash or a cancellation takes some away.
    pub fn allowed_prints(self) -> RangeInclusive<usize> {
        self.choose([4..=5, 6..=6, 7..=8])
    }

    /// The one of three values that goes with this difficulty.
    pub fn choose<T>(self, [easy, medium, hard]: [T; 3]) -> T {
        match self {
            Self::Easy => easy,
            Self::Medium => medium,
            Self::Hard => hard,
        }
    }
}

/// Draws the parts of candidates for one recipe.
pub struct Composer {
    pub rng: Rng,
    pub difficulty: Difficulty,
    /// The id of the misconception that the program has to rule out.
    aim: Option<&'static str>,
}

impl Composer {
    pub fn new(seed: u64, difficulty: Difficulty, aim: Option<&'static str>) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            difficulty,
            aim,
        }
    }

    pub fn aims_at(&self, misconception: &str) -> bool {
        self.aim == Some(misconception)
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// The `required` statements and enough one-line `calls` to print `prints` lines, shuffled. The calls are dealt
    /// like cards, so that no program is all of one kind.
    pub fn mix(&mut self, prints: usize, mut required: Vec<String>, calls: &[Call]) -> Vec<String> {
        let mut deck = calls.to_vec();
        self.rng.shuffle(&mut deck);
        let missing = prints.saturating_sub(prints_in(&required));
        required.extend(deck.into_iter().cycle().take(missing).map(printing));
        self.rng.shuffle(&mut required);
        required
    }

    /// The body of a callback: a mix in which one line prints at once, to show when the callback runs.
    pub fn body(
        &mut self,
        prints: usize,
        mut required: Vec<String>,
        calls: &[Call],
    ) -> Vec<String> {
        required.push(printing(SYNC));
        self.mix(prints, required, calls)
    }

    /// One of the `outer_calls`, with a body that prints `prints` lines through `calls`.
    pub fn callback(&mut self, outer_calls: &[Call], prints: usize, calls: &[Call]) -> String {
        let outer = self.pick(outer_calls);
        let body = self.body(prints, Vec::new(), calls);
        calling(outer, &body)
    }

    /// A callback that grows with the difficulty. At the hardest it has another one inside.
    pub fn sized_callback(&mut self, outer_calls: &[Call], calls: &[Call]) -> String {
        let mut required = Vec::new();
        if self.difficulty == Difficulty::Hard {
            required.push(self.callback(calls, 2, calls));
        }
        let outer = self.pick(outer_calls);
        let body = self.body(self.difficulty.choose([2, 3, 5]), required, calls);
        calling(outer, &body)
    }

    /// A sized callback, or at the hardest difficulty perhaps two callbacks side by side.
    pub fn sized_callbacks(&mut self, outer_calls: &[Call], calls: &[Call]) -> Vec<String> {
        if self.difficulty == Difficulty::Hard && self.rng.bool() {
            vec![
                self.callback(outer_calls, 3, calls),
                self.callback(outer_calls, 2, calls),
            ]
        } else {
            vec![self.sized_callback(outer_calls, calls)]
        }
    }

    /// The program's statements: the `declarations`, then a mix that brings it to its planned size.
    pub fn top_level(
        &mut self,
        mut declarations: Vec<String>,
        required: Vec<String>,
        calls: &[Call],
    ) -> Vec<String> {
        let prints = self
            .difficulty
            .planned_prints()
            .saturating_sub(prints_in(&declarations));
        declarations.extend(self.mix(prints, required, calls));
        declarations
    }

    /// Puts a statement somewhere after the last one that starts with `start`.
    pub fn insert_after(&mut self, statements: &mut Vec<String>, start: &str, statement: String) {
        let earliest = statements
            .iter()
            .rposition(|other| other.starts_with(start))
            .map_or(0, |index| index + 1);
        statements.insert(self.rng.usize(earliest..=statements.len()), statement);
    }

    /// Puts a statement anywhere but first or last.
    pub fn insert_inside(&mut self, statements: &mut Vec<String>, statement: String) {
        statements.insert(self.rng.usize(1..statements.len()), statement);
    }
}
