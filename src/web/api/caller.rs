//! Who is calling the API. A handler names whether it needs a token by the type of its argument.

use std::future::{Ready, ready};

use actix_web::{FromRequest, HttpRequest, dev::Payload, http::header, web::Data};
use futures_util::future::LocalBoxFuture;

use crate::{
    accounts::sessions::{self, Token},
    i18n::Lang,
    site::Caller,
    web::{
        app::App,
        error::{Error, Fault, Result},
        language,
    },
};

/// A caller whose token, if any, is ignored.
pub struct Anonymous(pub Caller);

/// A caller with an account's token.
pub struct Authorized(pub Caller);

fn app_of(request: &HttpRequest) -> &Data<App> {
    request.app_data().expect("the server sets it")
}

pub fn language_of(request: &HttpRequest) -> Result<Lang> {
    if let Some(code) = language::in_query(request) {
        return Ok(Lang::from_code(&code).ok_or(Fault::UnknownLanguage)?);
    }
    let default = app_of(request).site.settings.current().language;
    Ok(default
        .or_else(|| language::of_browser(request))
        .unwrap_or(language::FALLBACK))
}

fn bearer_token(request: &HttpRequest) -> Option<Token> {
    let credentials = request
        .headers()
        .get(header::AUTHORIZATION)?
        .to_str()
        .ok()?;
    let (scheme, token) = credentials.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") {
        Token::parse(token.trim())
    } else {
        None
    }
}

fn caller_with(request: &HttpRequest, token: Token) -> Result<Caller> {
    Ok(Caller {
        user: None,
        token,
        browser: Token::random(),
        address: app_of(request).address.client(request),
        lang: language_of(request)?,
    })
}

impl FromRequest for Anonymous {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(caller_with(request, Token::random()).map(Self))
    }
}

impl FromRequest for Authorized {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let request = request.clone();
        Box::pin(async move {
            let mut caller = caller_with(&request, bearer_token(&request).ok_or(Fault::BadToken)?)?;
            caller.user = sessions::user(&app_of(&request).site.database, &caller.token).await?;
            // A guest's cookie is no API token.
            caller.account().ok_or(Fault::BadToken)?;
            Ok(Self(caller))
        })
    }
}
