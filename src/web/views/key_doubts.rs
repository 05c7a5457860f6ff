//! The notices about answer keys that the engine no longer gives.

use serde::Serialize;

use super::course::ExerciseLink;
use crate::{authoring::key_doubts::Doubt, course::catalog::Catalog, i18n::Lang};

#[derive(Serialize)]
pub struct DoubtView {
    #[serde(flatten)]
    doubt: Doubt,
    /// `None` for personal variants.
    link: Option<ExerciseLink>,
}

impl DoubtView {
    pub fn all(
        doubts: impl IntoIterator<Item = Doubt>,
        catalog: &Catalog,
        lang: Lang,
    ) -> Vec<Self> {
        let view = |doubt: Doubt| Self {
            link: ExerciseLink::find(catalog, &doubt.exercise, lang),
            doubt,
        };
        doubts.into_iter().map(view).collect()
    }
}
