//! Why a rule did not do what it was asked. Each id names a message, `error-ID`, in `locales/`.

use crate::{engine::teaching::Statement, sandbox::Failure};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was given will not do.
    #[error("{0}")]
    Invalid(&'static str),
    /// The same, where the message has to name a line or a value.
    #[error("{}", .0.rule)]
    Explained(Statement),
    /// Things have changed since the caller looked.
    #[error("{0}")]
    Conflict(&'static str),
    #[error("{0}")]
    Forbidden(&'static str),
    #[error("wrong credentials")]
    WrongCredentials,
    #[error("{0}")]
    TooOften(&'static str),
    #[error("there is no such thing")]
    Missing,
    #[error(transparent)]
    Engine(#[from] Failure),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

pub fn require(holds: bool, otherwise: Error) -> Result<()> {
    if holds { Ok(()) } else { Err(otherwise) }
}
