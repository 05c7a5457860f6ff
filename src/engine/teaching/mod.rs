//! What the engine knows, turned into something to learn from. Its results name sentences by id
//! and are in no language.

mod absence;
mod analysis;
mod concepts;
mod delays;
mod misconceptions;
mod precedence;
mod races;
mod review;
mod scales;
mod stabilizing;
mod statement;
mod trace;
mod walk;

pub use analysis::{Analysis, Earliest, Extras, Outcome, analyze};
pub use concepts::Concept;
pub use misconceptions::{MISCONCEPTIONS, Misconception};
pub use review::{Diagnosis, Review, review};
pub use stabilizing::{DelayChange, StableRewrite, stable_rewrites};
pub use statement::{Fact, Statement};
pub use walk::{Walk, walk};
