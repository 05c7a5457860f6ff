//! The one mechanism behind every form. `docs/architecture.md` lists what it guarantees.
//!
//! A form's handler only acts: it takes a `Form` and returns an `Outcome` or an error. It never
//! renders. `handle` stands before it, and turns either result into a redirect. After an error the
//! form is kept in memory, and the page that it came from draws it again with the message.

pub mod csrf;
mod edits;
mod expiring;
mod form;
mod handling;
mod kept;
mod messages;
mod outcome;
mod reading;
mod receipts;
mod repeats;

pub use edits::Baseline;
pub use form::{Form, Upload};
pub use handling::handle;
pub use kept::{KeptForm, KeptForms};
pub use messages::{Confirmation, Notice};
pub use outcome::{Outcome, Save};
pub use reading::MAX_BODY_BYTES;
pub use receipts::{Receipt, Receipts};
pub use repeats::Repeats;

/// The parameter of an address that names a kept form.
pub const KEPT_FORM: &str = "form";
/// The parameter that names a notice of success.
pub const NOTICE: &str = "done";
