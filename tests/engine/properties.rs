//! Listing, checking and replaying agree with each other, on generated programs.

use fastrand::Rng;
use loopquiz::engine::{
    Answer, Bounds, Checker, Order, Program, Rule, Verdict, grade,
    teaching::{Extras, analyze, walk},
};

use crate::{answer, cases, generator::generate, list, program};

/// The generated programs of these seeds whose orders are few, each with its orders.
fn programs(seeds: std::ops::Range<u64>) -> Vec<(Program, Vec<Order>)> {
    let generated = seeds
        .clone()
        .map(generate)
        .map(|generated| Program::new(generated.name, &generated.source));
    let listed = generated.filter_map(|program| {
        let first = Checker::new(&program)
            .ok()?
            .first_orders(Rule::default())
            .ok()?;
        first.cut_short.is_none().then_some((program, first.orders))
    });
    let programs: Vec<_> = listed.collect();
    assert!(
        programs.len() * 10 >= seeds.count() * 8,
        "most generated programs are answered"
    );
    programs
}

fn answer_of(order: &Order) -> Answer {
    Answer {
        lines: order.output.clone(),
        exit_code: Some(order.exit_code),
    }
}

#[test]
fn following_an_answer_finds_a_run_exactly_when_it_is_listed() {
    let mut random = Rng::with_seed(7);
    let mut wrong = 0;
    for (program, orders) in programs(10_000..10_200) {
        let mut checker = Checker::new(&program).unwrap();
        for order in &orders {
            assert_eq!(
                checker.can_print(Rule::default(), &answer_of(order)),
                Ok(true),
                "{}",
                program.source
            );
            let mut changed = answer_of(order);
            let length = changed.lines.len();
            if length > 1 {
                changed
                    .lines
                    .swap(random.usize(..length), random.usize(..length));
            }
            let listed = grade(&orders, &changed);
            wrong += usize::from(!listed.is_valid());
            assert_eq!(
                checker.can_print(Rule::default(), &changed),
                Ok(listed.is_valid()),
                "{}",
                program.source
            );
            assert_eq!(
                checker.check(Rule::default(), &changed),
                Ok(Verdict::Graded(listed)),
                "{}",
                program.source
            );
        }
    }
    assert!(wrong > 100);
}

#[test]
fn the_stepper_prints_the_order_that_it_was_opened_on() {
    let mut examples = programs(20_000..20_150);
    for (program, _) in cases() {
        if let Ok(listed) = list(&program) {
            examples.push((program, listed.orders));
        }
    }
    for (program, orders) in examples {
        for order in orders.iter().take(12) {
            let walk = walk(&program, order).unwrap().unwrap();
            let source = &program.source;
            let printed = walk.output.iter().map(|shown| shown.text.as_str());
            assert!(printed.eq(order.graded()), "{source}");
            assert!(
                walk.frames.is_sorted_by_key(|frame| frame.clock),
                "{source}"
            );
            for shown in &walk.output {
                assert!(shown.decided_after < shown.frame, "{source}");
                assert_eq!(walk.frames[shown.frame].running, Some(shown.queue));
            }
            crate::explanations::assert_worded(walk.frames.iter().map(|frame| &frame.says));
        }
    }
}

#[test]
fn wider_bounds_only_add_orders() {
    for (program, _) in programs(30_000..30_100) {
        let mut checker = Checker::new(&program).unwrap();
        let [narrow, standard] = [Bounds::NARROWED, Bounds::STANDARD]
            .map(|bounds| checker.orders(Rule { bounds, node: None }).unwrap().orders);
        assert!(
            narrow
                .iter()
                .all(|order| grade(&standard, &answer_of(order)).is_valid()),
            "{}",
            program.source
        );
    }
}

#[test]
fn a_program_with_several_outputs_names_a_race() {
    for (program, orders) in programs(40_000..40_150) {
        let analysis = analyze(&program, &Extras::default()).unwrap();
        let differ = orders.iter().any(|order| order.output != orders[0].output);
        assert_eq!(!analysis.races.is_empty(), differ, "{}", program.source);
        crate::explanations::assert_worded(&analysis.races);
    }
}

#[test]
fn twelve_reads_are_checked_without_listing_their_orders() {
    let reads = program(
        "for (let i = 1; i <= 12; i++) require('fs').readFile(__filename, () => log(i)); log('go')",
    );
    let check = |lines| {
        let mut checker = Checker::new(&reads).unwrap();
        match checker.check(Rule::default(), &answer(lines)).unwrap() {
            Verdict::Graded(grade) => (grade.first_wrong, (grade.score * 13.0).round() as u8),
            undecided => panic!("{undecided:?}"),
        }
    };
    assert_eq!(check("go 3 1 4 2 7 5 6 9 12 8 10 11"), (None, 13));
    assert_eq!(check("3 go 1 4 2 7 5 6 9 12 8 10 11"), (Some(0), 11));
    assert_eq!(check("go 3 1 4 2 7 5 6 9 12 8 10"), (Some(12), 12));
}

#[test]
fn credit_counts_the_edits_to_the_nearest_order() {
    let orders = list(&program(
        "log('a'); log('b'); log('c'); setTimeout(log, 0, 'T'); setImmediate(log, 'I')",
    ))
    .unwrap()
    .orders;
    let graded = |lines| {
        let grade = grade(&orders, &answer(lines));
        (grade.first_wrong, grade.score)
    };
    assert_eq!(graded("a b c I T"), (None, 1.0));
    assert_eq!(graded("a c b T I"), (Some(1), 0.6));
    assert_eq!(graded("a b c T"), (Some(4), 0.8));
    assert_eq!(graded("a b c T I x"), (Some(5), 0.8));
    assert_eq!(graded("x"), (Some(0), 0.0));
    let wrong_ending = Answer {
        exit_code: Some(1),
        ..answer("a b c I T")
    };
    assert_eq!(grade(&orders, &wrong_ending).first_wrong, Some(5));
}
