//! Gives every failure of the API the same JSON form.

use actix_web::{
    HttpResponse, ResponseError,
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{
        StatusCode,
        header::{self, HeaderValue},
    },
    middleware::Next,
};
use serde::Serialize;
use utoipa::ToSchema;

use super::{caller::language_of, schemas};
use crate::web::{error::Error, language};

#[derive(Serialize, ToSchema)]
pub struct Failure {
    #[schema(schema_with = schemas::error_code)]
    error: String,
    /// In the language of the reply.
    message: String,
    /// The parser's own words, for a body that cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
}

/// Stands before every call. It also says which language the reply is in.
pub async fn word_errors(
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let lang = language_of(request.request()).unwrap_or(language::FALLBACK);
    let mut response = next.call(request).await?;
    if let Some(error) = Error::behind(response.response()) {
        let detail = match &error {
            Error::Malformed(detail) => Some(detail.clone()),
            _ => None,
        };
        let failure = Failure {
            error: error.code(),
            message: error.message(lang).to_string(),
            detail,
        };
        response = response.into_response(HttpResponse::build(error.status_code()).json(failure));
    }
    if response.status() == StatusCode::UNAUTHORIZED {
        response
            .headers_mut()
            .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response.headers_mut().insert(
        header::CONTENT_LANGUAGE,
        HeaderValue::from_static(lang.code()),
    );
    Ok(response)
}
