//! A model checker for Node's event loop. It knows nothing of HTTP, SQL or translations.
//! `docs/engine.md` states the rule that it implements.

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

/// Stored with every answer key and attempt. Raise it with any change that can alter an order.
pub const VERSION: i64 = 1;
