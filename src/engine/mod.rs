//! A model checker for Node's event loop: it lists every order in which a program can print.
//!
//! `script` runs the JavaScript, which is deterministic. `event_loop` models the loop, which is not.
//! `search` drives the two together, and `checker` is the way in. `teaching` and `generator` build on
//! it. Nothing here knows of HTTP, SQL or translations.
//!
//! `docs/engine.md` states what counts as valid, defines the terms, and works through an example.

mod checker;
mod event_loop;
pub mod generator;
mod grade;
mod guides;
pub mod output;
mod program;
mod refusal;
mod rule;
mod script;
mod search;
pub mod teaching;

pub use checker::{Checker, Orders, TIME_LIMIT, Verdict};
pub use grade::{Answer, Grade, grade};
pub use output::Order;
pub use program::{ModuleKind, Program};
pub use refusal::{Cause, Refusal};
pub use rule::{Bounds, NODE_LINES, Rule};
pub use script::{STACK_NEEDED, effect::Queue};
pub use search::CutShort;

/// The engine's version, stored with every answer key and attempt. Raise it with any change that can
/// alter an order.
pub const VERSION: i64 = 1;
