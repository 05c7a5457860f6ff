//! Generated practice programs are fair, varied and repeatable.

use std::collections::BTreeSet;

use loopquiz::engine::{
    Cause, Checker, ModuleKind, Order, Orders, Program, Rule,
    generator::{Purpose, Recipe, generate},
    teaching::{Concept, MISCONCEPTIONS},
};

pub fn recipe(concept: Concept, seed: u64) -> Recipe {
    Recipe {
        concept,
        purpose: Purpose::Order,
        difficulty: 1 + (seed % 3) as u8,
        seed,
        aim: None,
    }
}

/// The source without its string literals.
pub fn shape(program: &Program) -> String {
    program
        .source
        .split('\'')
        .step_by(2)
        .flat_map(str::split_whitespace)
        .collect()
}

/// Asserts all that is promised of a program, and returns its orders.
pub fn fair_orders(recipe: &Recipe, program: &Program) -> Vec<Order> {
    let source = &program.source;
    let mut checker = Checker::new(program).unwrap();
    let Orders { orders, cut_short } = checker.orders(Rule::default()).unwrap();
    assert!(
        cut_short.is_none() && (1..=6).contains(&orders.len()) && checker.is_stable().unwrap(),
        "{source}"
    );
    assert!(
        source.lines().count() <= 15 && source.lines().all(|line| line.len() <= 44),
        "{source}"
    );
    assert_eq!(
        program.module == ModuleKind::Module,
        recipe.concept == Concept::EsModules
    );

    let written: Vec<&str> = source.split('\'').skip(1).step_by(2).collect();
    for Order { output, .. } in &orders {
        let size = &[4..=5, 6..=6, 7..=9][usize::from(recipe.difficulty) - 1];
        assert!(
            size.contains(&BTreeSet::from_iter(output).len()),
            "{source}"
        );
        assert!(output.iter().all(|line| line.len() == 1), "{source}");
        let as_written = written
            .iter()
            .filter(|label| output.iter().any(|line| line == *label));
        assert!(!as_written.eq(output), "{source}");
    }
    orders
}

/// Returns how many of the 1,000 programs are races.
fn assert_varied_and_fair(concept: Concept) -> usize {
    let mut shapes = [const { BTreeSet::new() }; 3];
    let mut races = 0;
    for recipe in (0..1_000).map(|seed| recipe(concept, seed)) {
        let program = generate(&recipe).unwrap();
        // No name in a source shows these two.
        let is_unnamed = matches!(concept, Concept::CallStack | Concept::FixingRaces);
        assert!(
            is_unnamed || Concept::touched_by(&program).contains(&concept),
            "{}",
            program.source
        );
        let is_new = shapes[usize::from(recipe.difficulty) - 1].insert(shape(&program));
        if is_new && fair_orders(&recipe, &program).len() > 1 {
            races += 1;
        }
    }
    let counts = shapes.each_ref().map(BTreeSet::len);
    println!("{concept:?}: {counts:?} shapes, {races} races");
    assert!(counts.iter().all(|count| *count >= 200), "{counts:?}");
    assert!(BTreeSet::from_iter(shapes.iter().flatten()).len() >= 500);
    races
}

macro_rules! concepts {
    ($($test:ident: $concept:ident, races $races:expr;)*) => {$(
        #[test]
        fn $test() {
            let races = assert_varied_and_fair(Concept::$concept);
            assert!($races.contains(&races), "{races} races");
        }
    )*};
}

concepts! {
    call_stack: CallStack, races 0..=0;
    timers: Timers, races 0..=0;
    promises: Promises, races 0..=0;
    async_await: AsyncAwait, races 0..=0;
    next_tick: NextTick, races 0..=0;
    phases: Phases, races 0..=0;
    timeout_vs_immediate: TimeoutVsImmediate, races 300..=700;
    thread_pool: ThreadPool, races 300..=700;
    intervals: Intervals, races 0..=0;
    errors_and_exit: ErrorsAndExit, races 0..=0;
    es_modules: EsModules, races 0..=0;
    fixing_races: FixingRaces, races 0..=0;
}

#[test]
fn every_misconception_can_be_aimed_at_at_every_difficulty() {
    for misconception in &MISCONCEPTIONS {
        let mut shapes = BTreeSet::new();
        for seed in 0..30 {
            let recipe = Recipe {
                aim: Some(misconception.id.to_owned()),
                ..recipe(misconception.concept, seed)
            };
            let program =
                generate(&recipe).unwrap_or_else(|refusal| panic!("{recipe:?}: {refusal:?}"));
            assert!(
                misconception.is_refuted_by(&program, &fair_orders(&recipe, &program)),
                "{}",
                program.source
            );
            shapes.insert(shape(&program));
        }
        assert!(shapes.len() >= 24, "{}", misconception.id);
    }
}

#[test]
fn a_recipe_always_gives_the_same_program() {
    for concept in Concept::ALL {
        for seed in 0..3 {
            let recipe = recipe(concept, seed);
            assert_eq!(generate(&recipe).unwrap(), generate(&recipe).unwrap());
        }
    }
}

#[test]
fn a_recipe_that_makes_no_sense_is_refused() {
    let sound = recipe(Concept::Timers, 0);
    for recipe in [
        Recipe {
            difficulty: 0,
            ..sound.clone()
        },
        Recipe {
            difficulty: 4,
            ..sound.clone()
        },
        Recipe {
            aim: Some("tick-at-once".to_owned()),
            ..sound
        },
    ] {
        assert_eq!(generate(&recipe).unwrap_err().cause, Cause::Unsupported);
    }
}
