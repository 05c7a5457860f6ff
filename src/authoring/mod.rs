//! What instructors do with lessons and exercises: write, publish, import, look into and regrade.

pub mod assigning;
pub mod bank;
pub mod drafts;
mod exercise_fields;
pub mod key_doubts;
mod lesson_fields;
pub mod opening;
pub mod previews;
pub mod regrading;
pub mod transfer;

pub use exercise_fields::{ExerciseChange, ExerciseFields};
pub use lesson_fields::{ExampleFields, LessonFields};

use crate::{
    course::{Wording, problems::Mistake},
    i18n::Localized,
    text,
};

/// The lines of a field that are not blank.
fn lines(field: &str) -> Vec<String> {
    field
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(str::to_owned)
        .collect()
}

/// The text of two fields, either of which may be blank.
fn localized(ru: &str, uk: &str) -> Localized<String> {
    let given = |text: &str| (!text.trim().is_empty()).then(|| text::with_plain_line_ends(text));
    Localized {
        ru: given(ru),
        uk: given(uk),
    }
}

/// The wording in two fields that have a phrase on each line.
fn wording(ru: &str, uk: &str) -> Result<Wording, Mistake> {
    let phrases = |field| {
        lines(field)
            .into_iter()
            .map(|phrase| phrase.trim().to_owned())
    };
    if phrases(ru).len() != phrases(uk).len() {
        return Err(Mistake::UnevenWording);
    }
    Ok(Wording::from_pairs(phrases(ru).zip(phrases(uk))))
}
