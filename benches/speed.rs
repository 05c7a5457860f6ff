//! The engine's figures in `docs/performance.md`. Set `NODE` to compare with another Node than the one on the path.

#[path = "../tests/support/measuring.rs"]
mod measuring;
#[path = "../tests/support/runaways.rs"]
mod runaways;

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use loopquiz::{
    course::{Kind, files},
    engine::{Answer, Checker, Program, Rule, Verdict, grade, teaching::review},
    i18n::Lang,
    sandbox::watchdog::EngineThread,
};
use measuring::{median_of, milliseconds, percentile, report};

const BINARY: &str = env!("CARGO_BIN_EXE_loopquiz");

fn count_orders(program: &Program) -> Option<usize> {
    let listed = Checker::new(program).ok()?.orders(Rule::default()).ok()?;
    assert_eq!(listed.cut_short, None, "{}", program.source);
    Some(listed.orders.len())
}

/// The cases that the engine answers.
fn cases() -> Vec<(PathBuf, Program)> {
    let paths = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let programs = paths
        .filter(|path| {
            path.extension()
                .is_some_and(|end| end == "js" || end == "mjs")
        })
        .map(|path| {
            let program = Program::new(
                path.file_name().unwrap().to_str().unwrap(),
                &fs::read_to_string(&path).unwrap(),
            );
            (path, program)
        });
    programs
        .filter(|(_, program)| count_orders(program).is_some())
        .collect()
}

/// Each ordering exercise's program, with a wrong answer: two neighbours swapped.
fn wrong_answers() -> Vec<(Program, Answer)> {
    let exercises = files::read(&files::bundled())
        .course
        .exercises
        .into_iter()
        .filter(|exercise| matches!(exercise.kind, Kind::Order { .. }));
    let with_answers = exercises.filter_map(|exercise| {
        let program = exercise.sample.in_language(Lang::Uk);
        let orders = Checker::new(&program)
            .ok()?
            .orders(Rule::default())
            .ok()?
            .orders;
        let mut swaps = (1..orders[0].output.len()).rev().map(|index| {
            let mut lines = orders[0].output.clone();
            lines.swap(index - 1, index);
            Answer {
                lines,
                exit_code: None,
            }
        });
        Some((
            program,
            swaps.find(|answer| !grade(&orders, answer).is_valid())?,
        ))
    });
    with_answers.collect()
}

fn in_process() {
    let times: Vec<f64> = cases()
        .iter()
        .map(|(_, program)| {
            median_of(9, || {
                count_orders(&Program::new(&program.name, &program.source))
            })
        })
        .collect();
    report(
        "All orders of the median case",
        percentile(times.clone(), 50),
        "ms",
    );
    report(
        "All orders of the slowest case",
        percentile(times, 100),
        "ms",
    );

    let reads = |count| {
        Program::new(
            "main.js",
            &format!(
                "for (let i = 1; i <= {count}; i++) require('fs').readFile(__filename, () => console.log(i));"
            ),
        )
    };
    report(
        "All orders of six concurrent reads",
        median_of(9, || assert_eq!(count_orders(&reads(6)), Some(720))),
        "ms",
    );
    for (name, lines, valid) in [
        ("right", "12 3 1 4 2 7 5 6 9 8 10 11", true),
        ("wrong", "3 1 4 2 7 5 6 9 12 8 3 11", false),
    ] {
        let answer = Answer {
            lines: lines.split(' ').map(str::to_owned).collect(),
            exit_code: None,
        };
        let check = || {
            assert!(
                matches!(Checker::new(&reads(12)).unwrap().check(Rule::default(), &answer), Ok(Verdict::Graded(grade)) if grade.is_valid() == valid)
            )
        };
        report(
            &format!("Checking a {name} answer to twelve concurrent reads"),
            median_of(9, check),
            "ms",
        );
    }

    for (name, source) in [
        (
            "a chain of timers",
            "(function next(n) { console.log(n); if (n < COUNT) setTimeout(next, 1, n + 1); })(1);",
        ),
        (
            "a chain of immediates",
            "(function next(n) { console.log(n); if (n < COUNT) setImmediate(next, n + 1); })(1);",
        ),
        (
            "a chain of reads",
            "(function next(n) { console.log(n); if (n < COUNT) require('fs').readFile(__filename, () => next(n + 1)); })(1);",
        ),
        (
            "equal timers set at once",
            "for (let n = 0; n < COUNT; n++) setTimeout(console.log, 0, n);",
        ),
        (
            "spaced timers set at once",
            "for (let n = 0; n < COUNT; n++) setTimeout(console.log, n * 100, n);",
        ),
    ] {
        let [few, many] = ["100", "1000"].map(|count| {
            median_of(5, || {
                assert_eq!(
                    count_orders(&Program::new("main.js", &source.replace("COUNT", count))),
                    Some(1)
                )
            })
        });
        report(
            &format!("1,000 callbacks against 100 ({many:.1} ms, {few:.1} ms): {name}"),
            many / few,
            "times",
        );
    }

    let explain = |(program, answer): &(Program, Answer)| {
        median_of(5, || {
            review(
                Checker::new(program).unwrap(),
                program,
                Rule::default(),
                answer,
            )
        })
    };
    let times: Vec<f64> = wrong_answers().iter().map(explain).collect();
    report(
        "Feedback on the median wrong answer",
        percentile(times.clone(), 50),
        "ms",
    );
    report(
        "Feedback on the slowest wrong answer",
        percentile(times, 100),
        "ms",
    );
}

fn whole_processes() {
    let (node, folder) = (
        std::env::var_os("NODE").unwrap_or("node".into()),
        tempfile::tempdir().unwrap(),
    );
    let time = |command: &mut Command| {
        median_of(3, || {
            command
                .current_dir(&folder)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
                .expect("it starts")
        })
    };
    let pairs: Vec<[f64; 2]> = cases()
        .iter()
        .map(|(path, _)| {
            [
                time(Command::new(BINARY).arg("orders").arg(path)),
                time(Command::new(&node).arg(path)),
            ]
        })
        .collect();
    let [own, nodes] =
        [0, 1].map(|side| percentile(pairs.iter().map(|pair| pair[side]).collect(), 50));
    let ratio = percentile(pairs.iter().map(|[own, node]| node / own).collect(), 50);
    report(
        &format!("`node FILE` against `loopquiz orders FILE` ({nodes:.1} ms, {own:.1} ms)"),
        ratio,
        "times",
    );

    let file = folder.path().join("runaway.js");
    let refuse = |(source, _): (&str, &str)| {
        fs::write(&file, source).unwrap();
        milliseconds(|| {
            assert_eq!(
                Command::new(BINARY)
                    .arg("orders")
                    .arg(&file)
                    .output()
                    .unwrap()
                    .status
                    .code(),
                Some(2)
            )
        })
    };
    report(
        "Refusing the slowest runaway",
        percentile(runaways::RUNAWAYS.map(refuse).into(), 100),
        "ms",
    );
    #[cfg(target_os = "linux")]
    {
        // SAFETY: `getrusage` fills in the plain struct that it is given.
        let usage = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
            usage
        };
        report(
            "The largest of all those processes",
            usage.ru_maxrss as f64 / 1024.0,
            "MB",
        );
    }
}

fn main() {
    std::thread::Builder::new()
        .stack_size(EngineThread::STACK)
        .spawn(in_process)
        .unwrap()
        .join()
        .unwrap();
    whole_processes();
}
