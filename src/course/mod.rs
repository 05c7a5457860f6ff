//! Lessons and exercises: their files, their wording per language, and their place in the database.

mod exercise;
pub mod files;
mod lesson;
pub mod problems;
pub mod publishing;
pub mod search;
pub mod store;
pub mod topics;
pub mod updating;
mod wording;

pub use exercise::{Exercise, Kind};
pub use lesson::{Block, Lesson, LessonText, markdown_options};
pub use wording::{Sample, Wording};

#[derive(Debug, Default, PartialEq)]
pub struct Course {
    pub lessons: Vec<Lesson>,
    /// In the order in which they are taught.
    pub exercises: Vec<Exercise>,
}

/// A hash of a lesson or an exercise. Equal content has an equal one.
pub fn fingerprint(content: &impl serde::Serialize) -> String {
    use sha2::Digest;
    hex::encode(sha2::Sha256::digest(
        serde_json::to_string(content).expect("a course is plain data"),
    ))
}
