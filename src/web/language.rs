//! The language that a request asks for.

use actix_web::{
    HttpRequest,
    http::header::{AcceptLanguage, Header, Quality},
};

use crate::i18n::Lang;

/// The language of last resort.
pub const FALLBACK: Lang = Lang::Uk;

/// The value of `?lang=`.
pub fn in_query(request: &HttpRequest) -> Option<String> {
    let pairs = url::form_urlencoded::parse(request.query_string().as_bytes());
    let (_, code) = pairs.filter(|(name, _)| name == "lang").last()?;
    Some(code.into_owned())
}

/// The one of our languages that `Accept-Language` prefers.
pub fn of_browser(request: &HttpRequest) -> Option<Lang> {
    let mut offered = AcceptLanguage::parse(request).ok()?;
    offered.retain(|item| item.quality > Quality::ZERO);
    let mut ranked = offered.ranked().into_iter();
    ranked.find_map(|preference| Lang::from_code(preference.item()?.primary_language()))
}
