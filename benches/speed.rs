//! Measures the engine's figures in `docs/performance.md`. Set `NODE` to compare with another Node
//! than the one on the path.

#[path = "../tests/support/measuring.rs"]
mod measuring;
#[path = "../tests/support/runaways.rs"]
mod runaways;

use std::{
    fs,
    path::{Path, PathBuf},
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

/// The recorded cases that the engine answers.
fn cases() -> Vec<(PathBuf, Program)> {
    let mut cases = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        if !path
            .extension()
            .is_some_and(|end| end == "js" || end == "mjs")
        {
            continue;
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        let program = Program::new(name, &fs::read_to_string(&path).unwrap());
        if count_orders(&program).is_some() {
            cases.push((path, program));
        }
    }
    cases
}

/// A wrong answer: the first order with two neighbours swapped, as late as that makes it wrong.
fn wrong_answer(program: &Program) -> Option<Answer> {
    let mut checker = Checker::new(program).ok()?;
    let orders = checker.orders(Rule::default()).ok()?.orders;
    let output = &orders[0].output;
    let mut swaps = (1..output.len()).rev().map(|index| {
        let mut lines = output.clone();
        lines.swap(index - 1, index);
        Answer::from_lines(lines)
    });
    swaps.find(|answer| !grade(&orders, answer).is_valid())
}

/// Each ordering exercise's program, with a wrong answer.
fn wrong_answers() -> Vec<(Program, Answer)> {
    let mut pairs = Vec::new();
    for exercise in files::read(&files::bundled()).course.exercises {
        if !matches!(exercise.kind, Kind::Order { .. }) {
            continue;
        }
        let program = exercise.sample.in_language(Lang::Uk);
        if let Some(answer) = wrong_answer(&program) {
            pairs.push((program, answer));
        }
    }
    pairs
}

fn listing_cases() {
    let time = |(_, program): &(PathBuf, Program)| {
        median_of(9, || {
            count_orders(&Program::new(&program.name, &program.source))
        })
    };
    let times: Vec<f64> = cases().iter().map(time).collect();
    let median = percentile(times.clone(), 50);
    let slowest = percentile(times, 100);
    report("All orders of the median case", median, "ms");
    report("All orders of the slowest case", slowest, "ms");
}

/// A program that starts this many reads at once.
fn reads(count: u32) -> Program {
    let read = "require('fs').readFile(__filename, () => console.log(i));";
    let source = format!("for (let i = 1; i <= {count}; i++) {read}");
    Program::new("main.js", &source)
}

fn concurrent_reads() {
    let listing = median_of(9, || assert_eq!(count_orders(&reads(6)), Some(720)));
    report("All orders of six concurrent reads", listing, "ms");
    for (name, lines, valid) in [
        ("right", "12 3 1 4 2 7 5 6 9 8 10 11", true),
        ("wrong", "3 1 4 2 7 5 6 9 12 8 3 11", false),
    ] {
        let answer = Answer::from_lines(lines.split(' ').map(str::to_owned).collect());
        let check = || {
            let mut checker = Checker::new(&reads(12)).unwrap();
            let verdict = checker.check(Rule::default(), &answer);
            assert!(matches!(verdict, Ok(Verdict::Graded(grade)) if grade.is_valid() == valid));
        };
        let label = format!("Checking a {name} answer to twelve concurrent reads");
        report(&label, median_of(9, check), "ms");
    }
}

/// How the time grows with the number of callbacks.
fn growth() {
    let chain = |schedule_next| {
        format!("(function next(n) {{ console.log(n); if (n < COUNT) {schedule_next}; }})(1);")
    };
    let at_once =
        |delay| format!("for (let n = 0; n < COUNT; n++) setTimeout(console.log, {delay}, n);");
    let read_next = "require('fs').readFile(__filename, () => next(n + 1))";
    for (name, source) in [
        ("a chain of timers", chain("setTimeout(next, 1, n + 1)")),
        ("a chain of immediates", chain("setImmediate(next, n + 1)")),
        ("a chain of reads", chain(read_next)),
        ("equal timers set at once", at_once("0")),
        ("spaced timers set at once", at_once("n * 100")),
    ] {
        let time = |count| {
            median_of(5, || {
                let program = Program::new("main.js", &source.replace("COUNT", count));
                assert_eq!(count_orders(&program), Some(1));
            })
        };
        let few = time("100");
        let many = time("1000");
        let label = format!("1,000 callbacks against 100 ({many:.1} ms, {few:.1} ms): {name}");
        report(&label, many / few, "times");
    }
}

fn feedback() {
    let time = |(program, answer): &(Program, Answer)| {
        median_of(5, || {
            let checker = Checker::new(program).unwrap();
            review(checker, program, Rule::default(), answer)
        })
    };
    let times: Vec<f64> = wrong_answers().iter().map(time).collect();
    let median = percentile(times.clone(), 50);
    let slowest = percentile(times, 100);
    report("Feedback on the median wrong answer", median, "ms");
    report("Feedback on the slowest wrong answer", slowest, "ms");
}

/// Times the whole command against a run of Node, in `folder`.
fn against_node(folder: &Path) {
    let node = std::env::var_os("NODE").unwrap_or("node".into());
    let time = |command: &mut Command| {
        command.current_dir(folder);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        median_of(3, || command.status().expect("it starts"))
    };
    let mut own_times = Vec::new();
    let mut node_times = Vec::new();
    let mut ratios = Vec::new();
    for (path, _) in cases() {
        let own_ms = time(Command::new(BINARY).arg("orders").arg(&path));
        let node_ms = time(Command::new(&node).arg(&path));
        own_times.push(own_ms);
        node_times.push(node_ms);
        ratios.push(node_ms / own_ms);
    }
    let own_ms = percentile(own_times, 50);
    let node_ms = percentile(node_times, 50);
    let label =
        format!("`node FILE` against `loopquiz orders FILE` ({node_ms:.1} ms, {own_ms:.1} ms)");
    report(&label, percentile(ratios, 50), "times");
}

fn refusing_runaways(folder: &Path) {
    let file = folder.join("runaway.js");
    let mut times = Vec::new();
    for (source, _) in runaways::RUNAWAYS {
        fs::write(&file, source).unwrap();
        times.push(milliseconds(|| {
            let output = Command::new(BINARY).arg("orders").arg(&file).output();
            assert_eq!(output.unwrap().status.code(), Some(2));
        }));
    }
    report("Refusing the slowest runaway", percentile(times, 100), "ms");
}

#[cfg(target_os = "linux")]
fn memory_of_children() {
    // SAFETY: `getrusage` fills in the plain struct that it is given.
    let usage = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
        usage
    };
    let megabytes = usage.ru_maxrss as f64 / 1024.0;
    report("The largest of all those processes", megabytes, "MB");
}

fn in_process() {
    listing_cases();
    concurrent_reads();
    growth();
    feedback();
}

fn main() {
    let thread = std::thread::Builder::new().stack_size(EngineThread::STACK);
    thread.spawn(in_process).unwrap().join().unwrap();

    let folder = tempfile::tempdir().unwrap();
    against_node(folder.path());
    refusing_runaways(folder.path());
    #[cfg(target_os = "linux")]
    memory_of_children();
}
