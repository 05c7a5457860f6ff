//! Who is asking for a page, and in which language.

mod rendering;

use std::{net::IpAddr, rc::Rc, sync::Arc};

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    body::BoxBody,
    cookie_0_18::{Cookie, SameSite, time::Duration},
    dev::{ServiceRequest, ServiceResponse},
    http::{
        Method, StatusCode,
        header::{self, AcceptLanguage, Header, Quality},
    },
    middleware::Next,
    web::Data,
};
use jiff::tz::TimeZone;
use serde_json::json;

use super::{
    Site,
    error::{Error, Result, failure_of},
    forms::redirect,
    limits::Rate,
};
use crate::{
    accounts::{
        self, User, UserId,
        sessions::{self, Token},
    },
    course::store::Catalog,
    database::Database,
    i18n::{Lang, Locale},
};

const LANGUAGE_COOKIE: &str = "loopquiz_lang";
/// Set by `local-time.js`.
const ZONE_COOKIE: &str = "loopquiz_zone";

pub struct Visitor {
    pub site: Data<Site>,
    pub catalog: Arc<Catalog>,
    pub lang: Lang,
    pub token: Token,
    pub user: Option<User>,
    pub client: IpAddr,
    pub path: String,
    origin: String,
    zone: Option<String>,
    /// Without `lang` and `done`.
    query: Vec<(String, String)>,
    done: Option<String>,
    mismatch: Option<&'static str>,
    /// The browser says that another site sent it here.
    cross_site: bool,
}

fn query_pairs(request: &HttpRequest) -> Vec<(String, String)> {
    serde_html_form::from_str(request.query_string()).unwrap_or_default()
}

/// The value of `?lang=`.
pub fn asked_language(request: &HttpRequest) -> Option<String> {
    query_pairs(request)
        .into_iter()
        .rfind(|(name, _)| name == "lang")
        .map(|(_, code)| code)
}

pub fn browser_language(request: &HttpRequest) -> Option<Lang> {
    let mut offered = AcceptLanguage::parse(request).ok()?;
    offered.retain(|item| item.quality > Quality::ZERO);
    offered
        .ranked()
        .into_iter()
        .find_map(|preference| Lang::from_code(preference.item()?.primary_language()))
}

/// With the prefix, a browser takes the cookie only over HTTPS and from this very host.
fn session_cookie_name(site: &Site) -> &'static str {
    if site.address.is_secure() {
        "__Host-loopquiz_session"
    } else {
        "loopquiz_session"
    }
}

fn cookie(site: &Site, name: &'static str, value: &str) -> Cookie<'static> {
    let cookie = Cookie::build((name, value.to_owned()))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax);
    cookie
        .secure(site.address.is_secure())
        .max_age(Duration::days(400))
        .build()
}

/// Stands before every page: finds the visitor, asks for a language if need be, and draws errors.
pub async fn welcome(
    site: Data<Site>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let (http, settings) = (request.request(), site.settings());
    let value_of = |name| {
        http.cookie_0_18(name)
            .map(|cookie| cookie.value().to_owned())
    };
    let known_token = value_of(session_cookie_name(&site)).and_then(|text| Token::parse(&text));
    let asked = asked_language(http).and_then(|code| Lang::from_code(&code));
    let chosen = settings
        .only_language()
        .or(asked)
        .or_else(|| Lang::from_code(&value_of(LANGUAGE_COOKIE)?));
    let lang = chosen
        .or(settings.language)
        .or_else(|| browser_language(http));
    let user = match &known_token {
        Some(token) => sessions::user(&site.database, token).await,
        None => Ok(None),
    };
    let (done, query): (Vec<_>, _) = query_pairs(http)
        .into_iter()
        .filter(|(name, _)| name != "lang")
        .partition(|(name, _)| name == "done");
    let visitor = Rc::new(Visitor {
        catalog: site.catalog.now(),
        lang: lang.unwrap_or(Lang::Uk),
        token: known_token.clone().unwrap_or_else(Token::random),
        user: user.as_ref().ok().cloned().flatten(),
        client: site.address.client(http),
        path: http.path().to_owned(),
        origin: site.address.origin_for(http),
        zone: value_of(ZONE_COOKIE),
        query,
        done: done.into_iter().next().map(|(_, id)| id),
        mismatch: site.address.mismatch(http),
        cross_site: http
            .headers()
            .get("Sec-Fetch-Site")
            .is_some_and(|site| site == "cross-site"),
        site,
    });
    let is_read = http.method() == Method::GET;

    request.extensions_mut().insert(visitor.clone());
    let mut response = match user {
        Ok(_) => next.call(request).await?,
        Err(error) => request.error_response(Error::from(error)),
    };
    if lang.is_none() && is_read {
        let status = if response.status().is_redirection() {
            StatusCode::OK
        } else {
            response.status()
        };
        response = response.into_response(visitor.page_with(status, "language.html", json!({}))?);
    } else if let Some(page) = failure_of(response.response(), |error| {
        visitor.error_page(error, is_read)
    }) {
        response = response.into_response(page?);
    }

    let response_mut = response.response_mut();
    // "Back" must not bring up a question as it was before it was answered.
    if visitor.path.starts_with("/assignments/") || visitor.path.starts_with("/quizzes/") {
        response_mut.headers_mut().insert(
            header::CACHE_CONTROL,
            header::HeaderValue::from_static("no-store"),
        );
    }
    // A form from another site comes without our cookie, and must not replace it.
    if known_token.is_none()
        && (is_read || !visitor.cross_site)
        && response_mut.cookies_0_18().next().is_none()
    {
        response_mut.add_cookie_0_18(&visitor.session_cookie(&visitor.token))?;
    }
    if let Some(lang) = asked.filter(|_| response_mut.status() != StatusCode::NO_CONTENT) {
        response_mut.add_cookie_0_18(&cookie(&visitor.site, LANGUAGE_COOKIE, lang.code()))?;
    }
    Ok(response)
}

impl Visitor {
    pub fn locale(&self) -> Locale {
        self.lang.into()
    }

    pub fn database(&self) -> &Database {
        &self.site.database
    }

    pub fn user_id(&self) -> Option<UserId> {
        self.user.as_ref().map(|user| user.id)
    }

    /// `None` for a guest too.
    pub fn account(&self) -> Option<&User> {
        self.user.as_ref().filter(|user| user.login.is_some())
    }

    /// The browser's, once a page has told the server of it.
    pub fn zone(&self) -> TimeZone {
        crate::classes::zone(self.zone.as_deref().unwrap_or("UTC"))
    }

    pub fn limit(&self, rate: Rate) -> Result<()> {
        Ok(self.site.limits.check(rate, self.client)?)
    }

    /// Makes a guest of a visitor who is nobody yet.
    pub async fn user_or_guest(&self) -> Result<UserId> {
        match self.user_id() {
            Some(user) => Ok(user),
            None => {
                self.limit(Rate::Newcomers)?;
                Ok(sessions::start_guest(self.database(), &self.token).await?)
            }
        }
    }

    pub fn check_csrf(&self, sent: &str) -> Result<()> {
        let genuine = !self.cross_site && self.token.accepts_csrf(sent);
        genuine
            .then_some(())
            .ok_or(Error::Told(StatusCode::FORBIDDEN, "stale-form"))
    }

    fn session_cookie(&self, token: &Token) -> Cookie<'static> {
        cookie(&self.site, session_cookie_name(&self.site), token.secret())
    }

    /// Ends the browser's session and goes on with a new one, as this account or as nobody.
    pub async fn continue_as(&self, account: Option<UserId>, next: &str) -> Result<HttpResponse> {
        let token = match account {
            Some(account) => sessions::start(self.database(), account, false).await?,
            None => Token::random(),
        };
        if let Some(previous) = &self.user {
            if let Some(account) = account {
                accounts::adopt_guest(self.database(), previous, account).await?;
            }
            sessions::end(self.database(), &self.token).await?;
        }
        let mut response = redirect(next);
        response
            .add_cookie_0_18(&self.session_cookie(&token))
            .map_err(anyhow::Error::from)?;
        Ok(response)
    }

    /// A whole address, for passing on to someone else.
    pub fn link(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }
}
