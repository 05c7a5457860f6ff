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
mod statement;
mod steadying;
mod trace;
mod walk;

pub use analysis::{Analysis, Earliest, Extras, Outcome, analyze};
pub use concepts::Concept;
pub use misconceptions::{MISCONCEPTIONS, Misconception};
pub use review::{Diagnosis, Review, review};
pub use statement::{Fact, Statement};
pub use steadying::{DelayChange, Rescaling, rescalings};
pub use walk::{Walk, walk};
