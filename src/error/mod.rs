//! Why a rule did not do what it was asked.

mod rejections;

pub use rejections::{Conflict, Forbidden, Invalid, Rejection, TooOften, Unknown};

use crate::sandbox::Failure;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The caller can be told why, and can often put it right.
    #[error("rejected: {0:?}")]
    Rejected(Rejection),
    #[error(transparent)]
    Engine(#[from] Failure),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl<Reason: Into<Rejection>> From<Reason> for Error {
    fn from(reason: Reason) -> Self {
        Self::Rejected(reason.into())
    }
}

impl Error {
    /// Whether what was given will not do, however often it is sent.
    pub fn is_invalid(&self) -> bool {
        matches!(self, Self::Rejected(Rejection::Invalid(_)))
    }
}

/// Rejects the request unless the condition holds.
pub fn require(condition: bool, otherwise: impl Into<Rejection>) -> Result<()> {
    if condition {
        Ok(())
    } else {
        Err(Error::Rejected(otherwise.into()))
    }
}
