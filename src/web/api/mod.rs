//! The JSON API. Its OpenAPI document is generated from the types and attributes here.

pub mod accounts;
pub mod attempts;
mod caller;
pub mod course;
mod failure;
pub mod progress;
mod schemas;

use std::sync::LazyLock;

use actix_web::HttpResponse;
use serde::de::DeserializeOwned;
use utoipa::{
    Modify, OpenApi,
    openapi::{
        self, Content, Ref, RefOr, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

pub use failure::word_errors;

use super::error::{Error, Result};

#[derive(OpenApi)]
#[openapi(
    info(title = "loopquiz", version = "1"),
    servers((url = "/api/v1")),
    paths(
        accounts::create_account,
        accounts::create_token,
        accounts::revoke_token,
        course::list_lessons,
        course::list_exercises,
        course::show_exercise,
        attempts::create_attempt,
        attempts::list_attempts,
        progress::draw_problem,
        progress::show_progress,
        describe,
    ),
    components(schemas(failure::Failure)),
    modifiers(&WhatAllCallsShare),
)]
struct Document;

/// Adds the token, the `lang` parameter and the form of failures.
struct WhatAllCallsShare;

impl Modify for WhatAllCallsShare {
    fn modify(&self, document: &mut openapi::OpenApi) {
        let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
        document
            .components
            .get_or_insert_default()
            .add_security_scheme("token", bearer);
        let failure = ResponseBuilder::new()
            .description("A failure")
            .content(
                "application/json",
                Content::new(Some(Ref::from_schema_name("Failure"))),
            )
            .build();
        for path in document.paths.paths.values_mut() {
            for call in [&mut path.get, &mut path.post, &mut path.delete]
                .into_iter()
                .flatten()
            {
                call.tags = None;
                call.parameters
                    .get_or_insert_default()
                    .push(schemas::lang_parameter().into());
                call.responses
                    .responses
                    .insert("default".to_owned(), RefOr::T(failure.clone()));
            }
        }
    }
}

/// Describe the API
#[utoipa::path(get, path = "/openapi.json", responses((status = 200, description = "This document")))]
pub async fn describe() -> HttpResponse {
    static JSON: LazyLock<String> =
        LazyLock::new(|| Document::openapi().to_json().expect("a valid document"));
    HttpResponse::Ok()
        .content_type("application/json")
        .body(JSON.as_str())
}

/// Reads a JSON body, whatever its `Content-Type` and with or without a byte order mark.
fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(body);
    if has_errors {
        return Err(Error::malformed("the body is not UTF-8"));
    }
    serde_json::from_str(&text).map_err(Error::malformed)
}
