//! The random choices that scenes are put together from.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::code::{Call, NOW, calling, printing, prints_in};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Easy,
    Medium,
    Hard,
}

impl Level {
    pub fn new(difficulty: u8) -> Option<Self> {
        [Self::Easy, Self::Medium, Self::Hard]
            .get(usize::from(difficulty).checked_sub(1)?)
            .copied()
    }

    /// How many lines a scene sets out to print.
    pub fn prints(self) -> usize {
        self.choose([5, 6, 8])
    }

    /// How many it may really print, since a crash or a cancellation takes some away.
    pub fn printed(self) -> RangeInclusive<usize> {
        self.choose([4..=5, 6..=6, 7..=8])
    }

    pub fn choose<T>(self, [easy, medium, hard]: [T; 3]) -> T {
        match self {
            Self::Easy => easy,
            Self::Medium => medium,
            Self::Hard => hard,
        }
    }
}

pub struct Sketch {
    pub rng: Rng,
    pub level: Level,
    aim: Option<&'static str>,
}

impl Sketch {
    pub fn new(seed: u64, level: Level, aim: Option<&'static str>) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            level,
            aim,
        }
    }

    pub fn aims_at(&self, misconception: &str) -> bool {
        self.aim == Some(misconception)
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// The `given` statements and enough one-line `calls` to print `prints` lines, shuffled. The calls are dealt
    /// like cards, so that no program is all of one kind.
    pub fn mix(&mut self, prints: usize, mut given: Vec<String>, calls: &[Call]) -> Vec<String> {
        let mut deck = calls.to_vec();
        self.rng.shuffle(&mut deck);
        let missing = prints.saturating_sub(prints_in(&given));
        given.extend(deck.into_iter().cycle().take(missing).map(printing));
        self.rng.shuffle(&mut given);
        given
    }

    /// The body of a callback: a mix in which one line prints at once, to show when the callback runs.
    pub fn body(&mut self, prints: usize, mut given: Vec<String>, calls: &[Call]) -> Vec<String> {
        given.push(printing(NOW));
        self.mix(prints, given, calls)
    }

    /// A callback of one of the `hosts` that schedules more.
    pub fn nest(&mut self, hosts: &[Call], prints: usize, calls: &[Call]) -> String {
        calling(self.pick(hosts), &self.body(prints, Vec::new(), calls))
    }

    /// A callback that grows with the level. At the hardest it has another one inside.
    pub fn tree(&mut self, hosts: &[Call], calls: &[Call]) -> String {
        let inner = (self.level == Level::Hard).then(|| self.nest(calls, 2, calls));
        calling(
            self.pick(hosts),
            &self.body(self.level.choose([2, 3, 5]), Vec::from_iter(inner), calls),
        )
    }

    /// A tree, or at the hardest level perhaps two callbacks side by side.
    pub fn trees(&mut self, hosts: &[Call], calls: &[Call]) -> Vec<String> {
        if self.level == Level::Hard && self.rng.bool() {
            vec![self.nest(hosts, 3, calls), self.nest(hosts, 2, calls)]
        } else {
            vec![self.tree(hosts, calls)]
        }
    }

    /// The top level: the `declarations`, then a mix that brings the program to its level's size.
    pub fn script(
        &mut self,
        mut declarations: Vec<String>,
        given: Vec<String>,
        calls: &[Call],
    ) -> Vec<String> {
        let prints = self.level.prints().saturating_sub(prints_in(&declarations));
        declarations.extend(self.mix(prints, given, calls));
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
