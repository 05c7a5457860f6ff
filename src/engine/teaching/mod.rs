//! Turns what the engine knows into something to learn from: an analysis of a program, a review of
//! an answer, the stepper's frames and stable rewrites. Results name sentences by id, and are in no
//! language.

mod absence;
mod analysis;
mod concepts;
mod earliest;
mod misconceptions;
mod precedence;
mod races;
mod reason;
mod review;
mod stabilizing;
mod statement;
mod trace;
mod walk;

pub use analysis::{Analysis, Extras, Outcome, analyze};
pub use concepts::Concept;
pub use earliest::Earliest;
pub use misconceptions::{FIRST_MISCONCEPTIONS, MISCONCEPTIONS, Misconception};
pub use review::{Diagnosis, Review, review};
pub use stabilizing::{DelayChange, StableRewrite, stable_rewrites};
pub use statement::{Fact, Statement};
pub use walk::{Walk, walk};
