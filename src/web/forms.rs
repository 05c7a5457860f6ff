//! What forms send, and what is sent back.

use std::{ops::Deref, pin::Pin};

use actix_multipart::form::{MultipartFormConfig, bytes::Bytes as File};
use actix_web::{
    FromRequest, HttpRequest, HttpResponse, ResponseError,
    dev::Payload,
    http::{
        StatusCode,
        header::{
            self, Charset, ContentDisposition, DispositionParam, DispositionType, ExtendedValue,
        },
    },
    web::Bytes,
};
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    access::visitor_of,
    error::{Error, Result},
};

pub const MAX_BODY_BYTES: usize = 1024 * 1024;
const MAX_UPLOAD_BYTES: usize = 8 * 1024 * 1024;

pub fn upload_limits() -> MultipartFormConfig {
    MultipartFormConfig::default()
        .total_limit(MAX_UPLOAD_BYTES)
        .memory_limit(MAX_UPLOAD_BYTES)
        .error_handler(|error, _| {
            let is_too_large = error.status_code() == StatusCode::PAYLOAD_TOO_LARGE
                || matches!(error, actix_multipart::MultipartError::Payload(_));
            if is_too_large {
                Error::Told(StatusCode::PAYLOAD_TOO_LARGE, "upload-too-large")
            } else {
                Error::Malformed(error.to_string())
            }
            .into()
        })
}

/// A browser sends a nameless, empty file for a field in which none was chosen.
pub fn is_chosen(file: &File) -> bool {
    !file.data.is_empty() || file.file_name.as_ref().is_some_and(|name| !name.is_empty())
}

pub fn parse<T: DeserializeOwned>(form: &[u8]) -> Result<T> {
    serde_html_form::from_bytes(form).map_err(|error| Error::Malformed(error.to_string()))
}

/// A form whose CSRF token is right. A handler that keeps what was typed in a stale form takes `Bytes` and checks itself.
pub struct Posted<T = Nothing> {
    pub fields: T,
    pub body: Bytes,
}

#[derive(Deserialize)]
pub struct Nothing {}

#[derive(Deserialize)]
struct Signature {
    #[serde(default)]
    csrf: String,
}

impl<T: DeserializeOwned> FromRequest for Posted<T> {
    type Error = actix_web::Error;
    type Future = Pin<Box<dyn Future<Output = actix_web::Result<Self>>>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (visitor, body) = (visitor_of(request), Bytes::from_request(request, payload));
        Box::pin(async move {
            let body = body.await?;
            visitor.check_csrf(&parse::<Signature>(&body)?.csrf)?;
            Ok(Self {
                fields: parse(&body)?,
                body,
            })
        })
    }
}

impl<T> Deref for Posted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}

pub fn redirect(to: &str) -> HttpResponse {
    HttpResponse::SeeOther()
        .insert_header((header::LOCATION, to))
        .finish()
}

/// Goes to a page that then shows the message `done-ID`.
pub fn done(to: &str, id: &str) -> Result<HttpResponse> {
    Ok(redirect(&format!("{to}?done={id}")))
}

pub fn download(name: &str, content_type: &'static str, body: Vec<u8>) -> HttpResponse {
    let name: String = name
        .chars()
        .map(|letter| {
            if letter.is_alphanumeric() || " .-".contains(letter) {
                letter
            } else {
                '_'
            }
        })
        .collect();
    let in_ascii = DispositionParam::Filename(name.replace(|letter: char| !letter.is_ascii(), "_"));
    let whole = DispositionParam::FilenameExt(ExtendedValue {
        charset: Charset::Ext("UTF-8".to_owned()),
        language_tag: None,
        value: name.into_bytes(),
    });
    let disposition = ContentDisposition {
        disposition: DispositionType::Attachment,
        parameters: vec![in_ascii, whole],
    };
    HttpResponse::Ok()
        .content_type(content_type)
        .insert_header(disposition)
        .body(body)
}
