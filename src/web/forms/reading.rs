//! Reads a form from the body of a request, within the limits on size.

use std::convert::Infallible;

use actix_multipart::Multipart;
use actix_web::{
    HttpMessage,
    dev::ServiceRequest,
    http::header::HeaderMap,
    web::{Bytes, Payload},
};
use futures_util::{TryStreamExt, stream};
use url::form_urlencoded;

use super::{Form, Upload};
use crate::{
    accounts::Role,
    web::{
        error::{Error, Fault, Result},
        visitor::Visitor,
    },
};

pub const MAX_BODY_BYTES: usize = 1024 * 1024;
/// For the forms with files, which only instructors have.
const MAX_UPLOAD_BYTES: usize = 8 * 1024 * 1024;

/// Enough for a ticked box beside each row of the longest roster.
const MOST_PARTS: usize = 6_000;

pub async fn read(visitor: &Visitor, request: &mut ServiceRequest) -> Result<Form> {
    if request.content_type() != "multipart/form-data" {
        return Ok(Form::new(
            body(request, MAX_BODY_BYTES, Fault::TooLarge).await?,
            Vec::new(),
        ));
    }
    let body = match visitor.caller.account() {
        Some(account) if account.role >= Role::Instructor => {
            body(request, MAX_UPLOAD_BYTES, Fault::UploadTooLarge).await?
        }
        Some(_) => body(request, MAX_BODY_BYTES, Fault::TooLarge).await?,
        // It may be an instructor whose session has ended.
        None => body(request, MAX_BODY_BYTES, Fault::SignInNeeded).await?,
    };
    split_parts(request.headers(), body).await
}

async fn body(request: &mut ServiceRequest, limit: usize, if_larger: Fault) -> Result<Bytes> {
    let payload = request
        .extract::<Payload>()
        .await
        .map_err(Error::malformed)?;
    let body = payload
        .to_bytes_limited(limit)
        .await
        .map_err(|_| if_larger)?;
    body.map_err(Error::malformed)
}

async fn split_parts(headers: &HeaderMap, body: Bytes) -> Result<Form> {
    let limit = body.len();
    let mut parts = Multipart::new(
        headers,
        stream::iter([Ok::<_, Infallible>(body)]).map_err(|never| match never {}),
    );
    let mut fields = Vec::new();
    let mut files = Vec::new();
    while let Some(mut part) = parts.try_next().await.map_err(Error::malformed)? {
        if fields.len() + files.len() == MOST_PARTS {
            return Err(Fault::TooLarge.into());
        }
        let field_name = part.name().unwrap_or_default().to_owned();
        let file_name = part
            .content_disposition()
            .and_then(|header| header.get_filename())
            .map(str::to_owned);
        let bytes = part
            .bytes(limit)
            .await
            .map_err(Error::malformed)?
            .map_err(Error::malformed)?;
        match file_name {
            // A browser sends a nameless, empty file for a field in which none was chosen.
            Some(name) if name.is_empty() && bytes.is_empty() => {}
            Some(name) => files.push(Upload { name, bytes }),
            None => fields.push((field_name, String::from_utf8_lossy(&bytes).into_owned())),
        }
    }
    let encoded = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields)
        .finish();
    Ok(Form::new(encoded.into(), files))
}
