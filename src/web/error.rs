//! What a visitor can be told when a request fails. Pages and the API word it in their own ways.

use actix_web::{ResponseError, http::StatusCode};

use crate::{
    accounts::{MAX_LOGIN, MIN_PASSWORD},
    engine::{Refusal, teaching::Statement},
    error::Error as Broken,
    i18n::{Lang, Locale, Sentence},
    sandbox::Failure,
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A status, and the id of the message.
    #[error("{1}")]
    Told(StatusCode, &'static str),
    /// The same, where the message names a line or a value.
    #[error("{}", .0.rule)]
    Explained(Statement),
    /// Holds the parser's own words, for whoever wrote the request.
    #[error("a malformed request: {0}")]
    Malformed(String),
    #[error("refused: {0:?}")]
    Refused(Refusal),
    /// Logged, and never shown.
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub const NOT_FOUND: Self = Self::Told(StatusCode::NOT_FOUND, "not-found");
    pub const SIGN_IN: Self = Self::Told(StatusCode::UNAUTHORIZED, "sign-in-needed");

    pub fn invalid(id: &'static str) -> Self {
        Self::Told(StatusCode::UNPROCESSABLE_ENTITY, id)
    }

    /// What actix's own errors, and its answers to a wrong method, are told as.
    pub fn from_status(status: StatusCode) -> Self {
        match status {
            StatusCode::NOT_FOUND => Self::NOT_FOUND,
            StatusCode::METHOD_NOT_ALLOWED => Self::Told(status, "wrong-method"),
            StatusCode::PAYLOAD_TOO_LARGE => Self::Told(status, "too-large"),
            _ => Self::Told(status, "bad-request"),
        }
    }

    pub fn code(&self) -> &str {
        match self {
            Self::Told(_, id) => id,
            Self::Explained(statement) => &statement.rule,
            Self::Malformed(_) => "bad-request",
            Self::Refused(_) => "refused",
            Self::Internal(_) => "internal",
        }
    }

    pub fn message(&self, lang: Lang) -> Sentence {
        if let Self::Internal(cause) = self {
            tracing::error!("{cause:#}");
        }
        let limits = Statement::new(&format!("error-{}", self.code()))
            .number("max_login", MAX_LOGIN)
            .number("min_password", MIN_PASSWORD);
        match self {
            Self::Refused(refusal) => Locale::from(lang).refusal(refusal),
            Self::Explained(statement) => Locale::from(lang).say(statement, &str::to_owned),
            _ => Locale::from(lang).say(&limits, &str::to_owned),
        }
    }
}

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::Told(status, _) => *status,
            Self::Malformed(_) => StatusCode::BAD_REQUEST,
            Self::Refused(_) | Self::Explained(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        tracing::error!(%error, "the database failed");
        Self::Told(StatusCode::SERVICE_UNAVAILABLE, "database")
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(refusal) => Self::Refused(refusal),
            Failure::Busy => Self::Told(StatusCode::SERVICE_UNAVAILABLE, "engine-busy"),
            Failure::Died(error) => {
                tracing::error!(%error, "an engine worker died");
                Self::Told(StatusCode::SERVICE_UNAVAILABLE, "engine-died")
            }
        }
    }
}

impl From<Broken> for Error {
    fn from(error: Broken) -> Self {
        match error {
            Broken::Invalid(id) => Self::invalid(id),
            Broken::Explained(statement) => Self::Explained(statement),
            Broken::Conflict(id) => Self::Told(StatusCode::CONFLICT, id),
            Broken::Forbidden(id) => Self::Told(StatusCode::FORBIDDEN, id),
            Broken::WrongCredentials => Self::Told(StatusCode::UNAUTHORIZED, "wrong-credentials"),
            Broken::TooOften(id) => Self::Told(StatusCode::TOO_MANY_REQUESTS, id),
            Broken::Missing => Self::NOT_FOUND,
            Broken::Engine(failure) => failure.into(),
            Broken::Database(error) => error.into(),
            Broken::Internal(error) => error.into(),
        }
    }
}

/// Calls `word` with the failure behind a response, unless the handler has written the response itself.
pub fn failure_of<T>(
    response: &actix_web::HttpResponse,
    word: impl FnOnce(&Error) -> T,
) -> Option<T> {
    match response.error().map(actix_web::Error::as_error::<Error>) {
        Some(Some(own)) => Some(word(own)),
        Some(None) => Some(word(&Error::from_status(response.status()))),
        None => (response.status() == StatusCode::METHOD_NOT_ALLOWED)
            .then(|| word(&Error::from_status(response.status()))),
    }
}
