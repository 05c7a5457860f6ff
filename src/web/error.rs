//! What a visitor can be told when a request fails. Pages and the API word it in their own ways.

use actix_web::{HttpResponse, ResponseError, http::StatusCode};
use serde::Serialize;
use strum::IntoEnumIterator;

use super::forms::{Confirmation, Notice};
use crate::{
    accounts::{MAX_LOGIN, MIN_PASSWORD},
    engine::{Refusal, teaching::Statement},
    error::{self as rules, Conflict, Forbidden, Invalid, Rejection, Unknown},
    i18n::{Lang, Locale, Sentence, id_of, statement_of},
    sandbox::Failure,
};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("rejected: {0:?}")]
    Rejected(Rejection),
    #[error("{0:?}")]
    Fault(Fault),
    /// Holds the parser's own words, for whoever wrote the request.
    #[error("a malformed request: {0}")]
    Malformed(String),
    #[error("the engine refused the program: {0:?}")]
    Refused(Refusal),
    /// A form asks for something that cannot be undone, and has not been confirmed.
    #[error("unconfirmed: {0:?}")]
    Unconfirmed(Confirmation),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the request itself or of the server, and not of a rule.
/// Its message is `error-CODE`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::EnumIter)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Fault {
    BadRequest,
    UnknownLanguage,
    WrongMethod,
    TooLarge,
    UploadTooLarge,
    BadToken,
    SignInNeeded,
    /// A form was opened by an account that is not the one signed in now.
    SessionEnded,
    /// The same, as its sender is told once they have signed in again.
    WaitedForSignIn,
    /// A form's CSRF token is not this session's.
    StaleForm,
    /// What a form left in memory is no longer there.
    Expired,
    Database,
    EngineBusy,
    EngineDied,
    Internal,
}

impl Fault {
    fn status(self) -> StatusCode {
        match self {
            Self::BadRequest | Self::UnknownLanguage => StatusCode::BAD_REQUEST,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooLarge | Self::UploadTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::BadToken | Self::SignInNeeded | Self::SessionEnded | Self::WaitedForSignIn => {
                StatusCode::UNAUTHORIZED
            }
            Self::StaleForm => StatusCode::FORBIDDEN,
            Self::Expired => StatusCode::GONE,
            Self::Database | Self::EngineBusy | Self::EngineDied => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

fn status_of(rejection: &Rejection) -> StatusCode {
    match rejection {
        Rejection::Invalid(Invalid::LongProgram) => StatusCode::PAYLOAD_TOO_LARGE,
        Rejection::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
        Rejection::Unknown(Unknown::NotFound) => StatusCode::NOT_FOUND,
        Rejection::Unknown(Unknown::WrongCredentials) => StatusCode::UNAUTHORIZED,
        Rejection::Unknown(_) => StatusCode::UNPROCESSABLE_ENTITY,
        Rejection::Conflict(_) => StatusCode::CONFLICT,
        Rejection::Forbidden(_) => StatusCode::FORBIDDEN,
        Rejection::TooOften(_) => StatusCode::TOO_MANY_REQUESTS,
    }
}

impl Error {
    pub const NOT_FOUND: Self = Self::Rejected(Rejection::Unknown(Unknown::NotFound));
    const REFUSED_CODE: &str = "refused";

    /// The failure behind a response, unless its handler has written the response itself.
    pub fn behind(response: &HttpResponse) -> Option<Self> {
        if let Some(own) = response
            .error()
            .and_then(actix_web::Error::as_error::<Self>)
        {
            return Some(own.clone());
        }
        match response.status() {
            StatusCode::METHOD_NOT_ALLOWED => Some(Fault::WrongMethod.into()),
            _ if response.error().is_none() => None,
            StatusCode::NOT_FOUND => Some(Self::NOT_FOUND),
            StatusCode::PAYLOAD_TOO_LARGE => Some(Fault::TooLarge.into()),
            _ => Some(Fault::BadRequest.into()),
        }
    }

    pub fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }

    pub fn is(&self, fault: Fault) -> bool {
        matches!(self, Self::Fault(own) if *own == fault)
    }

    /// Its message, in no language yet and with this prefix before its code.
    fn statement(&self, prefix: &str) -> Statement {
        match self {
            Self::Rejected(rejection) => statement_of(prefix, rejection),
            Self::Fault(fault) => statement_of(prefix, fault),
            Self::Malformed(_) | Self::Unconfirmed(_) => statement_of(prefix, Fault::BadRequest),
            Self::Refused(_) => Statement::new(Self::REFUSED_CODE),
        }
    }

    /// The stable id that the API gives.
    pub fn code(&self) -> String {
        self.statement("").rule
    }

    /// One error for each message of its own.
    fn all() -> impl Iterator<Item = Self> {
        Rejection::all()
            .map(Self::Rejected)
            .chain(Fault::iter().map(Self::Fault))
    }

    pub fn all_codes() -> impl Iterator<Item = String> {
        Self::all()
            .map(|error| error.code())
            .chain([Self::REFUSED_CODE.to_owned()])
    }

    pub fn message(&self, lang: Lang) -> Sentence {
        let locale = Locale::from(lang);
        if let Self::Refused(refusal) = self {
            return locale.refusal(refusal);
        }
        let statement = self.statement("error-");
        locale.state(
            &statement
                .number("max_login", MAX_LOGIN)
                .number("min_password", MIN_PASSWORD),
        )
    }
}

/// The ids of all messages for errors, notices and confirmations, for the test that each exists.
pub fn message_ids() -> Vec<String> {
    let errors = Error::all().map(|error| error.statement("error-").rule);
    let notices = Notice::iter().map(|notice| format!("done-{}", id_of(notice)));
    let confirmations = Confirmation::iter().map(|confirmation| confirmation.statement().rule);
    errors.chain(notices).chain(confirmations).collect()
}

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::Rejected(rejection) => status_of(rejection),
            Self::Fault(fault) => fault.status(),
            Self::Malformed(_) | Self::Unconfirmed(_) => StatusCode::BAD_REQUEST,
            Self::Refused(_) => StatusCode::UNPROCESSABLE_ENTITY,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Invalid> for Error {
    fn from(reason: Invalid) -> Self {
        Self::Rejected(reason.into())
    }
}

impl From<Conflict> for Error {
    fn from(reason: Conflict) -> Self {
        Self::Rejected(reason.into())
    }
}

impl From<Forbidden> for Error {
    fn from(reason: Forbidden) -> Self {
        Self::Rejected(reason.into())
    }
}

/// Its cause is logged, and never shown.
impl From<anyhow::Error> for Error {
    fn from(cause: anyhow::Error) -> Self {
        tracing::error!("{cause:#}");
        Fault::Internal.into()
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        tracing::error!(%error, "the database failed");
        Fault::Database.into()
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(refusal) => Self::Refused(refusal),
            Failure::Busy => Fault::EngineBusy.into(),
            Failure::Died(error) => {
                tracing::error!(%error, "an engine worker died");
                Fault::EngineDied.into()
            }
        }
    }
}

impl From<rules::Error> for Error {
    fn from(error: rules::Error) -> Self {
        match error {
            rules::Error::Rejected(rejection) => Self::Rejected(rejection),
            rules::Error::Engine(failure) => failure.into(),
            rules::Error::Database(error) => error.into(),
            rules::Error::Internal(error) => error.into(),
        }
    }
}

impl From<actix_web::error::BlockingError> for Error {
    fn from(error: actix_web::error::BlockingError) -> Self {
        anyhow::Error::from(error).into()
    }
}
