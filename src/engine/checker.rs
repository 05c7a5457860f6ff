//! One program and all that has been learnt about it: the entry point for every question.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::{
    event_loop::Conditions,
    grade::{Answer, Grade, grade},
    guides::{Following, Listing, Soonest, Timeline, Witness},
    output::{Order, normalize},
    program::Program,
    refusal::{Cause, Refusal},
    rule::{Bounds, Release, Rule},
    script::{
        STACK_NEEDED, Script,
        effect::Effect,
        prepare::{Mode, prepare},
        trie::Trie,
    },
    search::{Budget, CutShort, Guide, Interruption, LONG_SPIN, SHORT_SPIN, explore},
};

/// For all the questions that one `Checker` is asked.
pub const TIME_LIMIT: Duration = Duration::from_millis(2300);
const MAX_ORDERS: usize = 5_040;
const MAX_MOVES: usize = 10_000_000;
/// Before an answer is followed, this many orders are listed, to find what the program is refused for.
const ORDERS_BEFORE_CHECK: usize = 24;
const MOVES_BEFORE_CHECK: usize = 1_500_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    pub orders: Vec<Order>,
    /// Set if there may be more.
    pub cut_short: Option<CutShort>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Graded(Grade),
    /// A search that ran out of budget never calls an answer wrong.
    Undecided(CutShort),
}

pub struct Checker {
    script: Script,
    deadline: Instant,
    pub(super) conditions: Conditions,
    spins: bool,
}

/// For each release that was asked about, the release whose search stands for it.
type Coverage = Vec<(Release, Release)>;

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

    /// Paths, from the program's folder, that it listed or looked for in vain.
    pub fn looked_for(&self) -> &BTreeSet<String> {
        &self.script.looked_for
    }

    /// Every order that Node can print.
    pub fn orders(&mut self, rule: Rule) -> Result<Orders, Refusal> {
        self.some_orders(rule, MAX_ORDERS)
    }

    pub(super) fn some_orders(&mut self, rule: Rule, limit: usize) -> Result<Orders, Refusal> {
        Ok(self.list(rule, limit, MAX_MOVES)?.0)
    }

    /// Every order, with a run that prints it.
    pub(super) fn witnessed_orders(
        &mut self,
        rule: Rule,
    ) -> Result<(Orders, Vec<Witness>), Refusal> {
        self.list(rule, MAX_ORDERS, MAX_MOVES)
    }

    /// A first look at the program, which is cheap however many orders it has.
    pub fn first_orders(&mut self, rule: Rule) -> Result<Orders, Refusal> {
        Ok(self.list(rule, ORDERS_BEFORE_CHECK, MOVES_BEFORE_CHECK)?.0)
    }

    fn list(
        &mut self,
        rule: Rule,
        max_orders: usize,
        max_moves: usize,
    ) -> Result<(Orders, Vec<Witness>), Refusal> {
        let mut listing = Listing::new(max_orders);
        let (coverage, cut_short) = self.search(rule, SHORT_SPIN, max_moves, &mut listing)?;
        if self.spins && cut_short.is_none() {
            let mut longer = Listing::new(max_orders);
            let (_, cut_short) = self.search(rule, LONG_SPIN, max_moves, &mut longer)?;
            if cut_short.is_some() || !longer.found.keys().eq(listing.found.keys()) {
                return Err(self.spin_refusal());
            }
        }
        let witnesses = listing
            .found
            .values()
            .map(|(witness, _)| *witness)
            .collect();
        let orders = listing
            .found
            .into_iter()
            .map(|(order, (witness, searched))| {
                let releases = coverage.iter().filter(|(_, by)| searched.contains(by));
                let lines = releases
                    .flat_map(|(release, _)| release.lines())
                    .filter(|line| rule.node.is_none_or(|only| only == **line));
                Order {
                    node: lines
                        .copied()
                        .collect::<BTreeSet<u8>>()
                        .into_iter()
                        .collect(),
                    crash: self.trie()[witness.end].crash(),
                    ..order
                }
            });
        Ok((
            Orders {
                orders: orders.collect(),
                cut_short,
            },
            witnesses,
        ))
    }

    fn spin_refusal(&self) -> Refusal {
        let lines = self
            .trie()
            .results()
            .flat_map(|result| &result.effects)
            .filter_map(|effect| match effect {
                Effect::Scheduled { api, line, .. } if api == "setImmediate" => Some(*line),
                _ => None,
            });
        Refusal::new(
            Cause::MachineSpeed,
            "setImmediate",
            lines.take(SHORT_SPIN as usize).last().unwrap_or_default(),
        )
    }

    /// Whether the orders stay the same with the bounds narrowed and doubled.
    pub fn is_stable(&mut self) -> Result<bool, Refusal> {
        // Wider bounds only ever add orders, so the standard ones lie between these two.
        let mut outputs = |bounds| -> Result<_, Refusal> {
            let Orders { orders, cut_short } = self.orders(Rule { bounds, node: None })?;
            Ok(cut_short.is_none().then(|| {
                orders
                    .into_iter()
                    .map(|order| (order.output, order.exit_code))
                    .collect::<Vec<_>>()
            }))
        };
        let narrowed = outputs(Bounds::NARROWED)?;
        Ok(narrowed.is_some() && narrowed == outputs(Bounds::DOUBLED)?)
    }

    /// Grades an answer without listing all orders, if they are many.
    pub fn check(&mut self, rule: Rule, answer: &Answer) -> Result<Verdict, Refusal> {
        let Orders {
            mut orders,
            cut_short,
        } = self.first_orders(rule)?;
        let listed = grade(&orders, answer);
        if cut_short.is_none() || listed.is_valid() {
            return Ok(Verdict::Graded(listed));
        }
        let mut following = Following::answer(answer);
        let (_, cut_short) = self.search(rule, SHORT_SPIN, MAX_MOVES, &mut following)?;
        match (following.witness, cut_short) {
            (Some(_), _) => return Ok(Verdict::Graded(Grade::VALID)),
            (None, Some(reason)) => return Ok(Verdict::Undecided(reason)),
            (None, None) => {}
        }
        orders.extend(self.nearest_order(rule, answer.graded(), following.longest_prefix)?);
        let first_wrong = Some(answer.index_of_graded(following.longest_prefix));
        Ok(Verdict::Graded(Grade {
            first_wrong,
            ..grade(&orders, answer)
        }))
    }

    /// Repairs an answer, from its first wrong line on, by moving up each time the line that a run prints there.
    fn nearest_order(
        &mut self,
        rule: Rule,
        mut lines: Vec<String>,
        mut valid: usize,
    ) -> Result<Option<Order>, Refusal> {
        const REPAIRS: usize = 3;
        let mut nearest = None;
        for _ in 0..REPAIRS {
            let Some(witness) = self.run_beginning_with(rule, &lines[..valid])? else {
                break;
            };
            let order = nearest.insert(self.trie().order(witness.end));
            let Some(next) = order.graded().nth(valid).map(normalize) else {
                break;
            };
            if let Some(later) = lines[valid..].iter().position(|line| *line == next) {
                lines.remove(valid + later);
            }
            lines.insert(valid, next);
            let mut following = Following::prefix(&lines);
            self.search(rule, SHORT_SPIN, MAX_MOVES, &mut following)?;
            if let Some(witness) = following.witness {
                return Ok(Some(self.trie().order(witness.end)));
            }
            valid = following.longest_prefix;
        }
        Ok(nearest)
    }

    /// A whole run whose first graded lines are these.
    pub(super) fn run_beginning_with(
        &mut self,
        rule: Rule,
        lines: &[String],
    ) -> Result<Option<Witness>, Refusal> {
        self.follow(rule, Following::prefix(lines))
    }

    /// Whether a run that prints exactly this answer is found.
    pub fn can_print(&mut self, rule: Rule, answer: &Answer) -> Result<bool, Refusal> {
        Ok(self.run_printing(rule, answer)?.is_some())
    }

    fn run_printing(&mut self, rule: Rule, answer: &Answer) -> Result<Option<Witness>, Refusal> {
        self.follow(rule, Following::answer(answer))
    }

    fn follow(&mut self, rule: Rule, mut following: Following) -> Result<Option<Witness>, Refusal> {
        self.search(rule, SHORT_SPIN, MAX_MOVES, &mut following)?;
        Ok(following.witness)
    }

    /// A run that prints this order with as little bad luck as it takes, and its times.
    pub(super) fn least_delayed_run(
        &mut self,
        rule: Rule,
        order: &Order,
    ) -> Result<Option<(Witness, Timeline)>, Refusal> {
        let answer = Answer {
            lines: order.output.clone(),
            exit_code: Some(order.exit_code),
        };
        for bounds in [
            Bounds {
                stall: 0,
                slow_step: 0,
            },
            Bounds {
                stall: 2,
                slow_step: 0,
            },
            Bounds {
                slow_step: 0,
                ..rule.bounds
            },
            rule.bounds,
        ] {
            let rule = Rule { bounds, ..rule };
            if let Some(witness) = self.run_printing(rule, &answer)? {
                return Ok(Some((witness, self.timeline(rule, witness)?)));
            }
        }
        Ok(None)
    }

    pub(super) fn timeline(&mut self, rule: Rule, witness: Witness) -> Result<Timeline, Refusal> {
        let mut replay = |full_waits| {
            let mut timeline = Timeline::new(self.trie(), witness.end);
            self.conditions.full_waits = full_waits;
            let searched = self.search_with_clock(rule, &mut timeline);
            self.conditions.full_waits = false;
            searched.map(|_| timeline)
        };
        let round = replay(true)?;
        if round.is_complete() {
            Ok(round)
        } else {
            replay(false)
        }
    }

    /// The fewest milliseconds before a normalized line can print, and a run up to that step.
    pub(super) fn soonest_print(&mut self, line: &str) -> Result<Option<(i64, Witness)>, Refusal> {
        let mut soonest = Soonest { line, found: None };
        let cut_short = self.search_with_clock(Rule::default(), &mut soonest)?;
        Ok(soonest
            .found
            .filter(|_| cut_short.is_none())
            .map(|(ms, end)| (ms, Witness { end })))
    }

    fn search_with_clock(
        &mut self,
        rule: Rule,
        guide: &mut impl Guide,
    ) -> Result<Option<CutShort>, Refusal> {
        self.conditions.keeps_origin = true;
        let searched = self.search(rule, SHORT_SPIN, MAX_MOVES, guide);
        self.conditions.keeps_origin = false;
        Ok(searched?.1)
    }

    /// Searches under each release that can behave differently on this program.
    fn search(
        &mut self,
        rule: Rule,
        spin_turns: u32,
        moves: usize,
        guide: &mut impl Guide,
    ) -> Result<(Coverage, Option<CutShort>), Refusal> {
        let mut budget = Budget {
            deadline: self.deadline,
            moves,
        };
        self.conditions.bounds = rule.bounds;
        stacker::maybe_grow(STACK_NEEDED, STACK_NEEDED + 1024 * 1024, || {
            'restart: loop {
                let mut coverage = Coverage::new();
                for release in rule.releases() {
                    let alike = coverage
                        .iter()
                        .find(|(_, searched)| self.behave_alike(*searched, release))
                        .map(|(_, searched)| *searched);
                    coverage.push((release, alike.unwrap_or(release)));
                    if alike.is_some() {
                        continue;
                    }
                    self.conditions.release = release;
                    let spin_turns = self.spins.then_some(spin_turns);
                    match explore(
                        &mut self.script,
                        &self.conditions,
                        spin_turns,
                        guide,
                        &mut budget,
                    ) {
                        Ok(()) => continue,
                        Err(Interruption::Satisfied) => break,
                        Err(Interruption::CutShort(reason)) => return Ok((coverage, Some(reason))),
                        Err(Interruption::Refused(refusal)) => return Err(refusal),
                        Err(Interruption::ForgottenRead(mark)) => {
                            drop(self.conditions.kept_reads.insert(mark))
                        }
                        Err(Interruption::Spins) => self.spins = true,
                    }
                    guide.restart();
                    continue 'restart;
                }
                return Ok((coverage, None));
            }
        })
    }

    /// Whether nothing that has run so far can tell two releases apart.
    fn behave_alike(&self, one: Release, other: Release) -> bool {
        let mut results = self.trie().results();
        let trips_differ = |effect: &Effect| matches!(effect, Effect::StartJob { trips, trips_since_26_8, .. } if trips != trips_since_26_8);
        !results.any(|result| {
            (result.threw && one.drains_before_check() != other.drains_before_check())
                || (one.reads_in_one_trip() != other.reads_in_one_trip()
                    && result.effects.iter().any(trips_differ))
        })
    }
}
