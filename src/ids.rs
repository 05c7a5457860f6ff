//! A type for each kind of id, so that one cannot be passed for another.

use std::{borrow::Borrow, fmt, num::ParseIntError, ops::Deref, str::FromStr};

use serde::{Deserialize, Serialize};

/// Declares the id of a database row.
macro_rules! row_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, sqlx::Type)]
        #[serde(transparent)]
        #[sqlx(transparent)]
        pub struct $name(i64);

        impl From<i64> for $name {
            fn from(id: i64) -> Self {
                Self(id)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.parse().map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

/// Declares an id that is a word, as in course files and addresses.
macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, sqlx::Type)]
        #[serde(transparent)]
        #[sqlx(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn new(id: impl Into<String>) -> Self {
                Self(id.into())
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                self.0 == *other
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

row_id!(AssignmentId);
row_id!(AttemptId);
row_id!(ClassId);
row_id!(DraftId);
row_id!(
    /// A learner in one class. It outlives their account.
    MemberId
);
row_id!(
    /// A question of an assignment.
    QuestionId
);
row_id!(QuizId);
row_id!(RevisionId);
row_id!(UserId);

text_id!(ExerciseId);
text_id!(LessonId);
text_id!(
    /// A program in the playground.
    ProgramId
);

impl ExerciseId {
    /// No id in a course can have an underscore.
    const GENERATED_PREFIX: &str = "p_";

    /// The id of a generated problem with this hash.
    pub fn generated(hash: &str) -> Self {
        Self(format!("{}{hash}", Self::GENERATED_PREFIX))
    }

    /// Whether it is a practice problem or a personal variant, and no part of the course.
    pub fn is_generated(&self) -> bool {
        self.starts_with(Self::GENERATED_PREFIX)
    }
}
