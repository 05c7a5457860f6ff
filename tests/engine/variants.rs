//! Programs for the questions that one run of Node does not answer.

use std::collections::{BTreeMap, BTreeSet};

use loopquiz::{
    course::fingerprint,
    engine::{
        Cause, NODE_LINES, Program,
        generator::{Purpose, Recipe, generate},
        teaching::{Concept, Extras, analyze},
    },
};

use crate::practice::{fair_orders, recipe, shape};

const CALLS: [&str; 8] = [
    ", 0)",
    "00)",
    "setImmediate",
    "readFile",
    "fs.stat",
    "nextTick",
    ".then",
    "queueMicrotask",
];

fn recipe_for(purpose: Purpose, concept: Concept, seed: u64) -> Recipe {
    Recipe {
        purpose,
        ..recipe(concept, seed)
    }
}

/// A program, and whether it races.
type Dealt = (Program, bool);

fn deal(concept: Concept, seed: u64) -> Dealt {
    let recipe = recipe_for(Purpose::Race, concept, seed);
    let program = generate(&recipe).unwrap_or_else(|refusal| panic!("{recipe:?}: {refusal:?}"));
    let orders = fair_orders(&recipe, &program);
    assert!(orders.len() <= 3, "{}", program.source);
    let is_on_every_node = orders.iter().all(|order| order.node == NODE_LINES);
    assert!(is_on_every_node, "{}", program.source);
    (program, orders.len() > 1)
}

/// The percentage of the second half of the programs that is guessed right by someone who sees only
/// one feature of each, and has learnt from the first half what it usually means.
fn guessed_by(dealt: &[Dealt], feature: impl Fn(&str) -> usize) -> usize {
    let (studied, asked) = dealt.split_at(dealt.len() / 2);
    let mut lead_of_races: BTreeMap<usize, i32> = BTreeMap::new();
    for (program, races) in studied {
        *lead_of_races.entry(feature(&program.source)).or_default() += if *races { 1 } else { -1 };
    }
    let is_guessed = |(program, races): &&Dealt| {
        let lead = lead_of_races.get(&feature(&program.source));
        lead.is_some_and(|lead| *lead > 0) == *races
    };
    100 * asked.iter().filter(is_guessed).count() / asked.len()
}

/// The best that counting one call, the lines or the blocks can do.
fn best_guess_by_counting(dealt: &[Dealt]) -> usize {
    let counted = CALLS.into_iter().chain(["\n", "{", "\n  ", "\n    "]);
    let guesses = counted.map(|text| guessed_by(dealt, |source| source.matches(text).count()));
    guesses.max().unwrap()
}

/// The best that can be done by looking for one call at the top level, or at the head of a block.
fn best_guess_by_one_place(dealt: &[Dealt]) -> usize {
    let guess = |call: &str, is_place: fn(&&str) -> bool| {
        guessed_by(dealt, |source| {
            let lines = source.lines().filter(is_place);
            lines.filter(|line| line.contains(call)).count()
        })
    };
    let at_top = CALLS.map(|call| guess(call, |line| !line.starts_with(' ')));
    let at_head =
        CALLS.map(|call| guess(call, |line| line.starts_with('}') || line.ends_with('{')));
    at_top.into_iter().chain(at_head).max().unwrap()
}

fn assert_half_race_unguessably(concept: Concept) {
    let dealt: Vec<Dealt> = (0..600).map(|seed| deal(concept, seed)).collect();
    let of_difficulty = |index| dealt.iter().skip(index).step_by(3);
    let races = [0, 1, 2].map(|index| of_difficulty(index).filter(|(_, races)| *races).count());
    let shapes = [0, 1, 2].map(|index| {
        BTreeSet::from_iter(of_difficulty(index).map(|(program, _)| shape(program))).len()
    });
    let by_counting = best_guess_by_counting(&dealt);
    let by_place = best_guess_by_one_place(&dealt);
    let measured = format!(
        "{concept:?}: of 200 at each difficulty {races:?} race, in {shapes:?} shapes; \
         guessed {by_counting}% by counting, {by_place}% by one place"
    );
    println!("{measured}");
    assert!(
        races.iter().all(|count| (78..=122).contains(count)),
        "{measured}"
    );
    assert!(shapes.iter().all(|count| *count >= 180), "{measured}");
    assert!(by_counting <= 60, "{measured}");
    // Where a call stands is what the question is about, but no one place may settle it.
    assert!(by_place <= 85, "{measured}");
}

#[test]
fn half_race_in_timeout_vs_immediate() {
    assert_half_race_unguessably(Concept::TimeoutVsImmediate);
}

#[test]
fn half_race_in_thread_pool() {
    assert_half_race_unguessably(Concept::ThreadPool);
}

#[test]
fn half_race_in_fixing_races() {
    assert_half_race_unguessably(Concept::FixingRaces);
}

/// Which is why they are not used for races, and shows that the measure above can see a tell.
#[test]
fn counting_does_tell_whether_an_ordering_program_races() {
    let deal = |seed| {
        let recipe = recipe(Concept::TimeoutVsImmediate, seed);
        let program = generate(&recipe).unwrap();
        let races = fair_orders(&recipe, &program).len() > 1;
        (program, races)
    };
    let guessed = best_guess_by_counting(&Vec::from_iter((0..300).map(deal)));
    println!("ordering programs: counting guesses {guessed}%");
    assert!(guessed > 65, "{guessed}%");
}

#[test]
fn a_program_for_queues_has_one_order_from_three_queues_or_more() {
    let mut concepts = Concept::ALL.to_vec();
    concepts.retain(|concept| Purpose::Queues.suits(*concept));
    assert_eq!(concepts.len(), 8);
    for concept in concepts {
        let mut shapes = BTreeSet::new();
        for seed in 0..90 {
            let recipe = recipe_for(Purpose::Queues, concept, seed);
            let program = generate(&recipe).unwrap();
            assert_eq!(fair_orders(&recipe, &program).len(), 1);
            let analysis = analyze(&program, &Extras::default()).unwrap();
            let queues = BTreeSet::from_iter(&analysis.outcomes[0].queues);
            assert!(queues.len() >= 3, "{}", program.source);
            shapes.insert(shape(&program));
        }
        assert!(shapes.len() >= 75, "{concept:?}: {}", shapes.len());
    }
}

#[test]
fn a_purpose_gives_repeatable_programs_where_it_suits_and_is_refused_elsewhere() {
    for purpose in [Purpose::Race, Purpose::Queues] {
        for concept in Concept::ALL {
            let recipe = recipe_for(purpose, concept, 1);
            if purpose.suits(concept) {
                assert_eq!(generate(&recipe).unwrap(), generate(&recipe).unwrap());
            } else {
                assert_eq!(generate(&recipe).unwrap_err().cause, Cause::Unsupported);
            }
        }
    }
}

/// Assignments that are running across an upgrade go on dealing the same variants.
#[test]
fn ordering_programs_are_those_of_the_last_release() {
    let sources = Concept::ALL.map(|concept| {
        Vec::from_iter((0..12).map(|seed| generate(&recipe(concept, seed)).unwrap().source))
    });
    assert_eq!(
        fingerprint(&sources),
        "398f33d2b7aec4ee783c3ce520ef4d80c3c8c0ebbfb2c522418c588fe3ecfce1"
    );
}
