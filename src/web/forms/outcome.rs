//! What a form's handler returns when it has done its work.

use actix_web::{HttpRequest, HttpResponse, Responder, body::BoxBody};

use serde::Serialize;

use super::{NOTICE, Notice};
use crate::{
    accounts::sessions::Token, classes::work::WillCount, web::local_address::LocalAddress,
};

#[derive(Clone)]
pub enum Outcome {
    /// The browser goes on to this address.
    GoTo(LocalAddress),
    /// The same, and it has this session from now on.
    GoWithSession(LocalAddress, Token),
    /// The same, and the page there can read the form.
    GoWithForm(LocalAddress),
    /// A script's save in the background was stored.
    Saved(Save),
}

/// What a script is told of its save.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Save {
    /// For a draft, the version that it is stored as.
    pub version: Option<i64>,
    /// For an answer whose results are withheld.
    pub will_count: Option<WillCount>,
}

impl Outcome {
    pub fn go_to(address: impl Into<LocalAddress>) -> Self {
        Self::GoTo(address.into())
    }

    /// Goes to a page that then shows a notice.
    pub fn done(address: impl Into<LocalAddress>, notice: Notice) -> Self {
        Self::GoTo(address.into().with(NOTICE, notice))
    }
}

/// The response only carries the outcome to `handle`, which writes the real one.
impl Responder for Outcome {
    type Body = BoxBody;

    fn respond_to(self, _: &HttpRequest) -> HttpResponse {
        let mut response = HttpResponse::NoContent().finish();
        response.extensions_mut().insert(self);
        response
    }
}
