//! Classes: who teaches them, who is in them, what they are set and how they are doing.

pub mod adjustments;
pub mod assignments;
mod class;
pub mod exposure;
pub mod gradebook;
pub mod insight;
pub mod members;
pub mod oversight;
pub mod planning;
pub mod rescheduling;
pub mod roster;
pub mod scoring;
pub mod sittings;
pub mod spreadsheets;
pub mod variants;
pub mod work;

pub use class::{Class, ClassSettings, ClassSummary, Colleague, create, taught_by};

use crate::{
    error::{Invalid, Result, require},
    text,
};

const LONGEST_NAME: usize = 120;
pub const JOIN_CODE_LENGTH: usize = 8;

/// The name of a class, a learner or an assignment, tidied.
pub fn checked_name(typed: &str) -> Result<String> {
    let name = text::tidy(typed);
    require(!name.is_empty(), Invalid::NameEmpty)?;
    require(name.chars().count() <= LONGEST_NAME, Invalid::NameLong)?;
    Ok(name)
}
