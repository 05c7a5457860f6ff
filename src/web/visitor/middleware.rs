//! Stands before every page: finds the visitor, asks for a language if need be, and draws errors.

use std::rc::Rc;

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{Method, header},
    middleware::Next,
    web::Data,
};

use super::{Visitor, cookies::Cookie};
use crate::{
    accounts::sessions::{self, Token},
    clock,
    i18n::Lang,
    site::Caller,
    web::{
        app::App,
        error::{Error, Result},
        forms::KEPT_FORM,
        language,
        local_address::LocalAddress,
    },
};

pub async fn identify(
    app: Data<App>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let http = request.request();
    let known_token = Cookie::Session.read_token(&app.address, http);
    let known_browser = Cookie::Browser.read_token(&app.address, http);
    let asked_lang = language::in_query(http).and_then(|code| Lang::from_code(&code));
    let lang = choose_language(&app, http, asked_lang);
    let is_read = http.method() == Method::GET;
    // A form from another site comes without our cookie, and must not replace it.
    let needs_token = known_token.is_none() && (is_read || !app.address.may_be_cross_site(http));

    let user = match &known_token {
        Some(token) => sessions::user(&app.site.database, token).await,
        None => Ok(None),
    };
    let caller = Caller {
        user: user.as_ref().ok().cloned().flatten(),
        token: known_token.unwrap_or_else(Token::random),
        browser: known_browser.unwrap_or_else(Token::random),
        address: app.address.client(http),
        lang: lang.unwrap_or(language::FALLBACK),
    };
    let visitor = Rc::new(new_visitor(app, http, caller));
    request.extensions_mut().insert(visitor.clone());
    let response = match user {
        Ok(_) => next.call(request).await?,
        Err(error) => request.error_response(Error::from(error)),
    };

    let (request, response) = response.into_parts();
    let mut response = if lang.is_none() && is_read {
        visitor.language_page(response.status())?
    } else {
        finish(&visitor, response, is_read)?
    };
    let address = &visitor.app.address;
    if needs_token && !Cookie::Session.is_set_by(address, &response) {
        Cookie::Session.set(address, &mut response, visitor.caller.token.secret());
    }
    if is_read && let Some(lang) = asked_lang {
        Cookie::Language.set(address, &mut response, lang.code());
    }
    Ok(ServiceResponse::new(request, response))
}

/// `None` if neither the visitor, nor the admin, nor the browser has said.
fn choose_language(app: &App, request: &HttpRequest, asked: Option<Lang>) -> Option<Lang> {
    let settings = app.site.settings.current();
    settings
        .only_language()
        .or(asked)
        .or_else(|| Lang::from_code(&Cookie::Language.read(&app.address, request)?))
        .or(settings.language)
        .or_else(|| language::of_browser(request))
}

fn new_visitor(app: Data<App>, request: &HttpRequest, caller: Caller) -> Visitor {
    let mut visitor = Visitor {
        lang: caller.lang,
        caller,
        catalog: app.site.catalog.current(),
        now: clock::now(),
        here: LocalAddress::of_request(request).without("lang"),
        has_browser_cookie: Cookie::Browser.read_token(&app.address, request).is_some(),
        kept_form: None,
        origin: app.address.origin_for(request),
        zone_name: Cookie::Zone.read(&app.address, request),
        mismatch: app.address.mismatch(request),
        app,
    };
    visitor.kept_form = visitor
        .here
        .parameter(KEPT_FORM)
        .and_then(|id| visitor.find_kept_form(id));
    visitor
}

/// Draws the page for a handler's error, and passes a failed form's message on through a redirect.
fn finish(visitor: &Visitor, response: HttpResponse, is_read: bool) -> Result<HttpResponse> {
    if let Some(error) = Error::behind(&response) {
        return visitor.error_page(&error, is_read);
    }
    let location = response
        .headers()
        .get(header::LOCATION)
        .and_then(|value| value.to_str().ok());
    match location.zip(visitor.here.parameter(KEPT_FORM)) {
        Some((location, form)) if is_read => {
            Ok(LocalAddress::new(location).with(KEPT_FORM, form).redirect())
        }
        _ => Ok(response),
    }
}
