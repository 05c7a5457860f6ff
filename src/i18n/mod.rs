//! Languages, and the Fluent messages in `locales/`.

mod catalog;
mod sentences;

use serde::{Deserialize, Serialize};

pub use catalog::Locale;
pub use sentences::{Sentence, id_of, statement_of};

/// A language that learners read.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, sqlx::Type,
)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
pub enum Lang {
    Ru,
    Uk,
}

impl Lang {
    pub const ALL: [Self; 2] = [Self::Uk, Self::Ru];

    pub fn code(self) -> &'static str {
        match self {
            Self::Ru => "ru",
            Self::Uk => "uk",
        }
    }

    pub fn from_code(code: &str) -> Option<Self> {
        let has_code = |lang: &Self| lang.code().eq_ignore_ascii_case(code);
        Self::ALL.into_iter().find(has_code)
    }

    pub fn other(self) -> Self {
        match self {
            Self::Ru => Self::Uk,
            Self::Uk => Self::Ru,
        }
    }
}

/// Something that an author wrote in either language or in both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Localized<T> {
    pub ru: Option<T>,
    pub uk: Option<T>,
}

impl<T> Default for Localized<T> {
    fn default() -> Self {
        Self { ru: None, uk: None }
    }
}

impl<T> Localized<T> {
    pub fn from_fn(mut make: impl FnMut(Lang) -> Option<T>) -> Self {
        Self {
            ru: make(Lang::Ru),
            uk: make(Lang::Uk),
        }
    }

    pub fn exactly(&self, lang: Lang) -> Option<&T> {
        match lang {
            Lang::Ru => self.ru.as_ref(),
            Lang::Uk => self.uk.as_ref(),
        }
    }

    /// The text in this language or else in the other, with the language that it is really in.
    pub fn nearest(&self, lang: Lang) -> Option<(Lang, &T)> {
        [lang, lang.other()]
            .into_iter()
            .find_map(|lang| Some((lang, self.exactly(lang)?)))
    }

    pub fn is_empty(&self) -> bool {
        self.ru.is_none() && self.uk.is_none()
    }

    /// The language that is absent while the other is present.
    pub fn lacking(&self) -> Option<Lang> {
        let is_lacking =
            |lang: &Lang| self.exactly(*lang).is_none() && self.exactly(lang.other()).is_some();
        Lang::ALL.into_iter().find(is_lacking)
    }
}
