//! Writing lessons and exercises in the browser. A draft holds the editor's fields as they were typed.

pub mod drafts;
mod exercise_fields;
mod lesson_fields;
pub mod transfer;

pub use exercise_fields::ExerciseFields;
pub use lesson_fields::LessonFields;

use crate::{
    course::{Wording, problems::Flaw},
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

fn localized(ru: &str, uk: &str) -> Localized<String> {
    let given = |text: &str| (!text.trim().is_empty()).then(|| text::with_plain_line_ends(text));
    Localized {
        ru: given(ru),
        uk: given(uk),
    }
}

/// From two fields that have a phrase on each line.
fn wording(ru: &str, uk: &str) -> Result<Wording, Flaw> {
    let [ru, uk] = [ru, uk].map(|side| {
        lines(side)
            .iter()
            .map(|phrase| phrase.trim().to_owned())
            .collect::<Vec<_>>()
    });
    if ru.len() == uk.len() {
        Ok(Wording::from_pairs(ru.into_iter().zip(uk)))
    } else {
        Err(Flaw::new("uneven-wording"))
    }
}
