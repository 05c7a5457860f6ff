//! Statements as text. Single characters stand where labels, delays and bodies will go.

/// Stands for a label that is meant to be printed.
pub const LABEL: char = '@';
/// Stands for a label that is meant to be skipped or cancelled.
pub const DECOY: char = '#';
/// Stands for a delay of 100 ms or more.
pub const DELAY: char = '%';
/// Stands for the body of a callback.
const BODY: char = '$';

/// The longest line, which is what fits on a phone.
const WIDTH: usize = 44;

/// A way to run a callback, whose body goes in place of the `$`.
pub type Call = &'static str;

pub const SYNC: Call = "$;";
pub const ZERO_TIMEOUT: Call = "setTimeout(() => $, 0);";
pub const TIMEOUT: Call = "setTimeout(() => $, %);";
pub const IMMEDIATE: Call = "setImmediate(() => $);";
pub const TICK: Call = "process.nextTick(() => $);";
pub const MICROTASK: Call = "queueMicrotask(() => $);";
pub const THEN: Call = "Promise.resolve().then(() => $);";
pub const READ: Call = "fs.readFile(__filename, () => $);";
pub const STAT: Call = "fs.stat(__filename, () => $);";

/// A call whose callback only prints.
pub fn printing(call: Call) -> String {
    let inline = call.replace(BODY, "log('@')");
    if inline.len() <= WIDTH {
        inline
    } else {
        calling(call, &[printing(SYNC)])
    }
}

/// A call whose callback has these statements.
pub fn calling(call: Call, body: &[String]) -> String {
    call.replace(BODY, &block(body))
}

pub fn block(body: &[String]) -> String {
    let lines: String = body
        .iter()
        .flat_map(|statement| statement.lines())
        .map(|line| format!("  {line}\n"))
        .collect();
    format!("{{\n{lines}}}")
}

/// An array literal of labels.
pub fn labels(count: usize) -> String {
    format!("[{}]", vec!["'@'"; count].join(", "))
}

pub fn busy_wait(ms: u32) -> String {
    format!("const end = Date.now() + {ms};\nwhile (Date.now() < end) {{}}")
}

/// How many lines these statements are meant to print.
pub fn prints_in(statements: &[String]) -> usize {
    statements
        .iter()
        .map(|statement| statement.matches(LABEL).count())
        .sum()
}
