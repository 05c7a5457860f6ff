//! Lessons and exercises: their files, their wording per language, and how they are stored.

pub mod catalog;
mod exercise;
pub mod files;
mod lesson;
pub mod problems;
pub mod public_programs;
pub mod publishing;
mod revision;
pub mod search;
pub mod topics;
pub mod updating;
mod variant;
mod wording;

use sha2::{Digest, Sha256};

pub use exercise::{Difficulty, Exercise, Kind, KindName};
pub use lesson::{Block, Diagram, Lesson, LessonText, Section, markdown_options};
pub use revision::Revision;
pub use variant::{Variant, VariantKind};
pub use wording::{Sample, Wording};

#[derive(Debug, Default, PartialEq)]
pub struct Course {
    pub lessons: Vec<Lesson>,
    /// In the order in which they are taught.
    pub exercises: Vec<Exercise>,
}

/// A hash of a lesson or an exercise. Equal content has an equal one.
pub fn fingerprint(content: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(content).expect("a course is plain data");
    hex::encode(Sha256::digest(json))
}
