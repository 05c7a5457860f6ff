//! Candidates for questions that ask whether a program races.
//!
//! Twins have the same outline and the same calls, and differ only in which call stands where. One
//! of them races and the other does not, so no name, count or indentation tells which was dealt.

use super::{
    composer::Composer,
    snippets::{
        Call, IMMEDIATE, MICROTASK, READ, STAT, SYNC, THEN, TICK, TIMEOUT, ZERO_TIMEOUT, calling,
        printing,
    },
};
use crate::engine::teaching::Concept;

/// Calls that race with nothing, and fill the places that the rivals leave.
const BYSTANDERS: [Call; 3] = [TICK, THEN, MICROTASK];

/// The calls that can race in a concept's programs.
pub struct Rivals {
    /// Each program has one call from each of these.
    essential: [&'static [Call]; 2],
    /// It has one of these too, and a harder one has two.
    further: &'static [Call],
}

impl Rivals {
    /// `None` if the concept's own calls have one order wherever they stand.
    pub fn of(concept: Concept) -> Option<Self> {
        match concept {
            Concept::TimeoutVsImmediate => Some(Self {
                essential: [&[ZERO_TIMEOUT], &[IMMEDIATE]],
                further: &[IMMEDIATE, ZERO_TIMEOUT, TIMEOUT, READ],
            }),
            Concept::ThreadPool => Some(Self {
                essential: [&[READ, STAT], &[READ, STAT]],
                further: &[IMMEDIATE],
            }),
            Concept::FixingRaces => Some(Self {
                essential: [&[READ, STAT], &[ZERO_TIMEOUT, IMMEDIATE]],
                further: &[ZERO_TIMEOUT, IMMEDIATE, TIMEOUT],
            }),
            Concept::CallStack
            | Concept::Timers
            | Concept::Promises
            | Concept::AsyncAwait
            | Concept::NextTick
            | Concept::Phases
            | Concept::Intervals
            | Concept::ErrorsAndExit
            | Concept::EsModules => None,
        }
    }

    fn draw(&self, composer: &mut Composer) -> Vec<Call> {
        let mut calls = Vec::from(self.essential.map(|options| composer.pick(options)));
        let further = composer.difficulty.choose([1..=1, 1..=2, 2..=2]);
        for _ in 0..composer.rng.usize(further) {
            calls.push(composer.pick(self.further));
        }
        calls
    }
}

/// A statement of an outline.
enum Place {
    /// Prints at once.
    Print,
    /// Takes a call whose callback only prints.
    Line,
    /// Takes a call whose callback has these statements.
    Block(Vec<Place>),
}

impl Place {
    /// A block that prints when it runs, and has `lines` calls beside the `inner` statements.
    fn block(lines: usize, mut inner: Vec<Self>, composer: &mut Composer) -> Self {
        inner.push(Self::Print);
        inner.extend((0..lines).map(|_| Self::Line));
        composer.rng.shuffle(&mut inner);
        Self::Block(inner)
    }

    /// How many lines it prints.
    fn prints(&self) -> usize {
        match self {
            Self::Print | Self::Line => 1,
            Self::Block(body) => body.iter().map(Self::prints).sum(),
        }
    }

    /// Takes calls from the end of each list.
    fn filled(&self, for_blocks: &mut Vec<Call>, for_lines: &mut Vec<Call>) -> String {
        match self {
            Self::Print => printing(SYNC),
            Self::Line => printing(for_lines.pop().expect("a call for each line")),
            Self::Block(body) => {
                let outer = for_blocks.pop().expect("a call for each block");
                let body = body.iter().map(|place| place.filled(for_blocks, for_lines));
                calling(outer, &Vec::from_iter(body))
            }
        }
    }
}

/// What twins have in common.
pub struct Family {
    outline: Vec<Place>,
    blocks: usize,
    rivals: Vec<Call>,
    bystanders: Vec<Call>,
}

impl Family {
    /// It has one block, and at the hardest difficulty another inside that.
    pub fn draw(rivals: &Rivals, composer: &mut Composer) -> Self {
        let lines = composer.difficulty.choose([2..=2, 2..=3, 1..=2]);
        let mut block = Place::block(composer.rng.usize(lines), Vec::new(), composer);
        let blocks = composer.difficulty.choose([1, 1, 2]);
        for _ in 1..blocks {
            block = Place::block(2, vec![block], composer);
        }

        // Each call stands for one printed line, and so does a print at the top level.
        let mut calls = composer.difficulty.planned_prints();
        let mut lines_around = calls - block.prints();
        let mut outline = vec![block];
        if composer.rng.bool() {
            outline.push(Place::Print);
            lines_around -= 1;
            calls -= 1;
        }
        outline.extend((0..lines_around).map(|_| Place::Line));
        composer.rng.shuffle(&mut outline);

        let rivals = rivals.draw(composer);
        let bystanders = (rivals.len()..calls).map(|_| composer.pick(&BYSTANDERS));
        Self {
            outline,
            blocks,
            bystanders: bystanders.collect(),
            rivals,
        }
    }

    /// The top-level statements of one way to place the calls.
    pub fn arrange(&self, composer: &mut Composer) -> Vec<String> {
        // Only a rival opens a block. A bystander there would nearly always mean a race.
        let mut for_blocks = self.rivals.clone();
        composer.rng.shuffle(&mut for_blocks);
        let mut for_lines = for_blocks.split_off(self.blocks);
        for_lines.extend(&self.bystanders);
        composer.rng.shuffle(&mut for_lines);
        self.outline
            .iter()
            .map(|place| place.filled(&mut for_blocks, &mut for_lines))
            .collect()
    }
}
