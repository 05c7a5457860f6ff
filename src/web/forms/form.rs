//! A form as it was sent, in either encoding.

use std::future::{Ready, ready};

use actix_web::{FromRequest, HttpMessage, HttpRequest, dev::Payload, web::Bytes};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use url::form_urlencoded;

use super::Confirmation;
use crate::web::error::{Error, Result};

/// The hidden fields, buttons and choices of our forms, as opposed to what people type.
const CONTROLS: [&str; 19] = [
    "csrf",
    "from",
    "leave",
    "confirms",
    "action",
    "seen",
    "overruled",
    "once",
    "revision",
    "edits",
    "tab",
    "choice",
    "ending",
    "version",
    "number",
    "question",
    "list",
    "people",
    "row",
];

/// What a file takes in memory besides its name and content.
const FILE_OVERHEAD_BYTES: usize = 2048;

#[derive(Clone, Default)]
pub struct Form {
    /// Its text fields, URL-encoded.
    encoded: Bytes,
    pub files: Vec<Upload>,
    /// Whether its sender has been asked "are you sure?", and said yes.
    is_confirmed: bool,
}

#[derive(Clone)]
pub struct Upload {
    pub name: String,
    pub bytes: Bytes,
}

impl Form {
    pub(super) fn new(encoded: Bytes, files: Vec<Upload>) -> Self {
        Self {
            encoded,
            files,
            is_confirmed: false,
        }
    }

    fn pairs(&self) -> form_urlencoded::Parse<'_> {
        form_urlencoded::parse(&self.encoded)
    }

    /// The fields that a struct has. Others are ignored.
    pub fn fields<T: DeserializeOwned>(&self) -> Result<T> {
        serde_html_form::from_bytes(&self.encoded).map_err(Error::malformed)
    }

    pub(super) fn value(&self, name: &str) -> Option<String> {
        let (_, value) = self.pairs().find(|(other, _)| other == name)?;
        Some(value.into_owned())
    }

    /// The button that was pressed, or the default. Its value is the name of a variant, and after
    /// a colon what that variant holds: `undo`, `remove:2`.
    pub fn action<A: DeserializeOwned + Default>(&self) -> Result<A> {
        let Some(value) = self.value("action") else {
            return Ok(A::default());
        };
        let Some((name, argument)) = value.split_once(':') else {
            return serde_json::from_value(Value::from(value)).map_err(Error::malformed);
        };
        let holding = |argument: Value| {
            serde_json::from_value(Map::from_iter([(name.to_owned(), argument)]).into())
        };
        let action = match argument.parse::<i64>() {
            Ok(number) => holding(number.into()).or_else(|_| holding(argument.into())),
            Err(_) => holding(argument.into()),
        };
        action.map_err(Error::malformed)
    }

    /// Stops the handler until the sender has answered this question with yes. The form is then
    /// handled again from the start.
    pub fn confirm(&self, question: Confirmation) -> Result<()> {
        if self.is_confirmed {
            Ok(())
        } else {
            Err(Error::Unconfirmed(question))
        }
    }

    pub(super) fn confirmed(&self) -> Self {
        Self {
            is_confirmed: true,
            ..self.clone()
        }
    }

    pub(super) fn without_passwords(&self) -> Self {
        let kept = self.pairs().filter(|(name, _)| !name.contains("password"));
        let encoded = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(kept)
            .finish();
        Self::new(encoded.into(), self.files.clone())
    }

    /// All that was typed in it, for a page that has no fields to put it back in.
    pub fn typed_text(&self) -> Option<String> {
        let is_typed =
            |name: &str, value: &str| !CONTROLS.contains(&name) && !value.trim().is_empty();
        let values: Vec<_> = self
            .pairs()
            .filter(|(name, value)| is_typed(name, value))
            .map(|(_, value)| value)
            .collect();
        (!values.is_empty()).then(|| values.join("\n"))
    }

    pub(super) fn size(&self) -> usize {
        self.encoded.len()
            + self
                .files
                .iter()
                .map(|file| FILE_OVERHEAD_BYTES + file.name.len() + file.bytes.len())
                .sum::<usize>()
    }

    /// A hash that is equal only for the same form, from the same page, sent to the same path.
    pub(super) fn fingerprint(&self, path: &str) -> [u8; 32] {
        let mut hash = Sha256::new()
            .chain_update(path)
            .chain_update("?")
            .chain_update(&self.encoded);
        for file in &self.files {
            hash.update(Sha256::digest(&file.name));
            hash.update(Sha256::digest(&file.bytes));
        }
        hash.finalize().0
    }
}

impl FromRequest for Form {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let form = request.extensions_mut().remove();
        ready(Ok(
            form.expect("`handle` stands before every form's handler")
        ))
    }
}
