//! Who is asking for a page, in which language, and how a page is sent to them.

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse, ResponseError,
    body::BoxBody,
    cookie_0_18::{Cookie, SameSite, time::Duration},
    dev::{ServiceRequest, ServiceResponse},
    http::{
        Method, StatusCode,
        header::{self, AcceptLanguage, Header, Quality},
    },
    middleware::Next,
    web::{Data, ReqData},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    Site, assets,
    error::{Error, Result, failure_of},
};
use crate::{
    accounts::{
        User, UserId,
        sessions::{self, Token},
    },
    i18n::{Lang, Locale},
};

const SESSION_COOKIE: &str = "loopquiz_session";
const LANGUAGE_COOKIE: &str = "loopquiz_lang";

#[derive(Clone)]
pub struct Visitor {
    pub site: Data<Site>,
    pub lang: Lang,
    pub token: Token,
    pub user: Option<User>,
    path: String,
    /// Without `lang`.
    query: Vec<(String, String)>,
    /// The browser says that another site sent it here.
    cross_site: bool,
}

pub type Visit = ReqData<Visitor>;

fn query_pairs(request: &HttpRequest) -> Vec<(String, String)> {
    serde_html_form::from_str(request.query_string()).unwrap_or_default()
}

/// The value of `?lang=`.
pub fn asked_language(request: &HttpRequest) -> Option<String> {
    query_pairs(request).into_iter().rfind(|(name, _)| name == "lang").map(|(_, code)| code)
}

pub fn browser_language(request: &HttpRequest) -> Option<Lang> {
    let mut offered = AcceptLanguage::parse(request).ok()?;
    offered.retain(|item| item.quality > Quality::ZERO);
    offered.ranked().into_iter().find_map(|preference| Lang::from_code(preference.item()?.primary_language()))
}

fn cookie(name: &'static str, value: &str) -> Cookie<'static> {
    Cookie::build((name, value.to_owned()))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .max_age(Duration::days(400))
        .build()
}

pub fn session_cookie(token: &Token) -> Cookie<'static> {
    cookie(SESSION_COOKIE, token.secret())
}

pub fn redirect(to: &str) -> HttpResponse {
    HttpResponse::SeeOther().insert_header((header::LOCATION, to)).finish()
}

pub fn parse<T: DeserializeOwned>(form: &[u8]) -> Result<T> {
    serde_html_form::from_bytes(form).map_err(|error| Error::Malformed(error.to_string()))
}

/// Stands before every page: finds the visitor, asks for a language if need be, and draws errors.
pub async fn welcome(
    site: Data<Site>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let http = request.request();
    let value_of = |name| http.cookie_0_18(name).map(|cookie| cookie.value().to_owned());
    let known_token = value_of(SESSION_COOKIE).and_then(|text| Token::parse(&text));
    let asked = asked_language(http).and_then(|code| Lang::from_code(&code));
    let lang = asked.or_else(|| Lang::from_code(&value_of(LANGUAGE_COOKIE)?)).or_else(|| browser_language(http));
    let user = match &known_token {
        Some(token) => sessions::user(&site.database, token).await,
        None => Ok(None),
    };
    let visitor = Visitor {
        site,
        lang: lang.unwrap_or(Lang::Uk),
        token: known_token.clone().unwrap_or_else(Token::random),
        user: user.as_ref().ok().cloned().flatten(),
        path: http.path().to_owned(),
        query: query_pairs(http).into_iter().filter(|(name, _)| name != "lang").collect(),
        cross_site: http.headers().get("Sec-Fetch-Site").is_some_and(|site| site == "cross-site"),
    };
    let is_read = http.method() == Method::GET;

    request.extensions_mut().insert(visitor.clone());
    let mut response = match user {
        Ok(_) => next.call(request).await?,
        Err(error) => request.error_response(Error::from(error)),
    };
    if lang.is_none() && is_read {
        let status = response.status();
        response = response.into_response(visitor.page_with(status, "language.html", json!({}))?);
    } else if let Some(page) = failure_of(response.response(), |error| visitor.error_page(error)) {
        response = response.into_response(page?);
    }

    let response_mut = response.response_mut();
    // A form from another site comes without our cookie, and must not replace it.
    if known_token.is_none() && (is_read || !visitor.cross_site) && response_mut.cookies_0_18().next().is_none() {
        response_mut.add_cookie_0_18(&session_cookie(&visitor.token))?;
    }
    if let Some(lang) = asked {
        response_mut.add_cookie_0_18(&cookie(LANGUAGE_COOKIE, lang.code()))?;
    }
    Ok(response)
}

impl Visitor {
    pub fn locale(&self) -> Locale {
        self.lang.into()
    }

    pub fn user_id(&self) -> Option<UserId> {
        self.user.as_ref().map(|user| user.id)
    }

    pub fn check_csrf(&self, sent: &str) -> Result<()> {
        let genuine = !self.cross_site && self.token.accepts_csrf(sent);
        genuine.then_some(()).ok_or(Error::Told(StatusCode::FORBIDDEN, "stale-form"))
    }

    /// This page's address with some parameters replaced.
    pub fn here_with(&self, replaced: &[(&str, &str)]) -> String {
        let kept = self
            .query
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .filter(|(name, _)| replaced.iter().all(|(other, _)| name != other));
        let query =
            serde_html_form::to_string(kept.chain(replaced.iter().copied()).collect::<Vec<_>>()).unwrap_or_default();
        // Two slashes would make it the address of another site.
        format!("/{}{}{query}", self.path.trim_start_matches(['/', '\\']), if query.is_empty() { "" } else { "?" })
    }

    pub fn page(&self, template: &str, values: Value) -> Result<HttpResponse> {
        self.page_with(StatusCode::OK, template, values)
    }

    /// The same page again, with what was typed and a message.
    pub fn page_after(&self, error: Option<&Error>, template: &str, mut values: Value) -> Result<HttpResponse> {
        values["problem"] = json!(error.map(|error| error.message(self.lang).to_html()));
        self.page_with(error.map_or(StatusCode::OK, Error::status_code), template, values)
    }

    fn error_page(&self, error: &Error) -> Result<HttpResponse> {
        self.page_after(Some(error), "error.html", json!({ "missing": error.status_code() == StatusCode::NOT_FOUND }))
    }

    fn page_with(&self, status: StatusCode, template: &str, mut values: Value) -> Result<HttpResponse> {
        let languages = Lang::ALL.map(|lang| json!({ "code": lang, "name": Locale::from(lang).text("language-name"), "href": self.here_with(&[("lang", lang.code())]) }));
        let back_here = serde_html_form::to_string([("next", self.here_with(&[]))]).unwrap_or_default();
        values["lang"] = json!(self.lang);
        values["site"] = json!({
            "assets": *assets::PREFIX,
            "csrf": self.token.csrf(),
            "login": self.user.as_ref().and_then(|user| user.login.as_ref()),
            "is_guest": self.user.as_ref().is_some_and(|user| user.login.is_none()),
            "languages": languages,
            "path": self.path,
            "back_here": back_here,
        });
        let html =
            tera::Context::from_serialize(&values).and_then(|context| self.site.templates.render(template, &context));
        Ok(HttpResponse::build(status)
            .content_type("text/html; charset=utf-8")
            .body(html.map_err(anyhow::Error::from)?))
    }
}
