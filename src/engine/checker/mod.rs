//! The entry point of the engine. A `Checker` holds one program and answers questions about it:
//! which orders it has (`listing`), whether an answer is one (`checking`), and when things happen in
//! a run (`replay`). Each question is the same search with another guide.

mod checking;
mod listing;
mod replay;

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

pub use self::{checking::Verdict, listing::Orders};
use super::{
    event_loop::Conditions,
    program::Program,
    refusal::Refusal,
    rule::{Bounds, Release, Rule},
    script::{
        STACK_NEEDED, Script,
        effect::Effect,
        prepare::{Mode, prepare},
        trie::Trie,
    },
    search::{Budget, CutShort, Guide, Interruption, SHORT_SPIN, explore},
};

/// The time that one `Checker` has for all its questions.
pub const TIME_LIMIT: Duration = Duration::from_millis(2300);
/// The most transitions of the loop in one search.
const MAX_TRANSITIONS: usize = 10_000_000;

/// One program, with all that searches have learnt about it. Later questions reuse the steps that
/// earlier ones ran.
pub struct Checker {
    script: Script,
    deadline: Instant,
    pub(super) conditions: Conditions,
    /// Whether the program was seen to repeat `setImmediate` until a timer or a job ends.
    spins: bool,
}

/// What a search covered.
struct Coverage {
    /// Each release that was asked about, and the release whose search stands for it.
    releases: Vec<(Release, Release)>,
    cut_short: Option<CutShort>,
}

impl Checker {
    pub fn new(program: &Program) -> Result<Self, Refusal> {
        Self::with_mode(program, Mode::Faithful, Instant::now() + TIME_LIMIT)
    }

    pub(super) fn with_mode(
        program: &Program,
        mode: Mode,
        deadline: Instant,
    ) -> Result<Self, Refusal> {
        let conditions = Conditions {
            release: Release::Before26,
            bounds: Bounds::STANDARD,
            kept_reads: BTreeSet::new(),
            keeps_origin: false,
            full_waits: false,
            drains_between_callbacks: true,
        };
        Ok(Self {
            script: Script::new(prepare(program, mode)?),
            deadline,
            conditions,
            spins: false,
        })
    }

    pub(super) fn trie(&self) -> &Trie {
        &self.script.trie
    }

    /// The paths, relative to its folder, that the program listed or did not find.
    pub fn looked_for(&self) -> &BTreeSet<String> {
        &self.script.looked_for
    }

    /// A search with the usual limits. Returns why it was cut short, if it was.
    fn search(&mut self, rule: Rule, guide: &mut impl Guide) -> Result<Option<CutShort>, Refusal> {
        let coverage = self.search_within(rule, SHORT_SPIN, MAX_TRANSITIONS, guide)?;
        Ok(coverage.cut_short)
    }

    /// Searches, and starts again whenever the search learns something new about the program.
    fn search_within(
        &mut self,
        rule: Rule,
        longest_spin: u32,
        transitions: usize,
        guide: &mut impl Guide,
    ) -> Result<Coverage, Refusal> {
        let mut budget = Budget {
            deadline: self.deadline,
            transitions,
        };
        self.conditions.bounds = rule.bounds;
        stacker::maybe_grow(STACK_NEEDED, STACK_NEEDED + 1024 * 1024, || {
            loop {
                let mut releases = Vec::new();
                let searched =
                    self.explore_releases(rule, longest_spin, guide, &mut budget, &mut releases);
                let cut_short = match searched {
                    Ok(()) | Err(Interruption::Satisfied) => None,
                    Err(Interruption::CutShort(reason)) => Some(reason),
                    Err(Interruption::Refused(refusal)) => return Err(refusal),
                    Err(Interruption::ForgottenRead(read)) => {
                        self.conditions.kept_reads.insert(read);
                        guide.restart();
                        continue;
                    }
                    Err(Interruption::Spins) => {
                        self.spins = true;
                        guide.restart();
                        continue;
                    }
                };
                return Ok(Coverage {
                    releases,
                    cut_short,
                });
            }
        })
    }

    /// Explores under each release that can behave differently on this program, and notes in
    /// `covered` which search stands for which release.
    fn explore_releases(
        &mut self,
        rule: Rule,
        longest_spin: u32,
        guide: &mut impl Guide,
        budget: &mut Budget,
        covered: &mut Vec<(Release, Release)>,
    ) -> Result<(), Interruption> {
        let longest_spin = self.spins.then_some(longest_spin);
        for release in rule.releases() {
            let mut searched = covered.iter().map(|(_, searched)| *searched);
            if let Some(alike) = searched.find(|searched| self.behave_alike(*searched, release)) {
                covered.push((release, alike));
                continue;
            }
            covered.push((release, release));
            self.conditions.release = release;
            explore(
                &mut self.script,
                &self.conditions,
                longest_spin,
                guide,
                budget,
            )?;
        }
        Ok(())
    }

    /// Whether nothing that has run so far can tell two releases apart.
    fn behave_alike(&self, one: Release, other: Release) -> bool {
        let drains_differ = one.drains_before_check() != other.drains_before_check();
        let trips_differ = one.reads_in_one_trip() != other.reads_in_one_trip();
        !self.trie().results().any(|result| {
            (drains_differ && result.threw)
                || (trips_differ && result.effects.iter().any(trips_depend_on_release))
        })
    }
}

fn trips_depend_on_release(effect: &Effect) -> bool {
    match effect {
        Effect::StartJob {
            trips,
            trips_since_26_8,
            ..
        } => trips != trips_since_26_8,
        _ => false,
    }
}
