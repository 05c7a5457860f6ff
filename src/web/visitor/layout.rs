//! Renders a page for a visitor, with what the layout around it needs.

use actix_web::{HttpResponse, ResponseError, http::StatusCode};
use serde::Serialize;

use super::Visitor;
use crate::{
    accounts::Role,
    answering::playground,
    i18n::{Lang, Locale},
    ids::UserId,
    web::{
        assets,
        error::{Error, Fault, Result},
        forms::{KEPT_FORM, NOTICE, Notice, csrf},
        local_address::LocalAddress,
        public_address::Mismatch,
    },
};

/// What templates know as `site`.
#[derive(Serialize)]
struct Layout<'a> {
    assets: &'a str,
    origin: &'a str,
    path: &'a str,
    here: &'a LocalAddress,
    /// The query that leads back here after signing in.
    back_here: String,
    csrf: String,
    account: Option<UserId>,
    login: Option<&'a str>,
    is_guest: bool,
    teaches: bool,
    is_admin: bool,
    has_sign_up: bool,
    has_playground: bool,
    languages: Vec<LanguageLink>,
    notice: Option<Notice>,
    /// Why the form that led here failed, as HTML.
    problem: Option<String>,
    /// Whether the page's fields come from a form that was sent.
    has_kept_form: bool,
    /// What was typed in that form, if this page has no place for it.
    unsent_text: Option<String>,
    /// Whether the browser does not keep our cookies.
    lacks_cookies: bool,
    mismatch: Option<Mismatch>,
}

#[derive(Serialize)]
struct LanguageLink {
    code: Lang,
    name: String,
    href: LocalAddress,
}

#[derive(Serialize)]
struct ErrorPage {
    status: u16,
    message: String,
    unsent_text: Option<String>,
}

#[derive(Serialize)]
struct LanguagePage {}

impl Visitor {
    /// Renders a template with the fields of a struct. After a failed form the page has that
    /// form's message and status.
    pub fn render(&self, template: &str, page: &impl Serialize) -> Result<HttpResponse> {
        let status = self.form_error().map_or(StatusCode::OK, Error::status_code);
        self.render_with_status(status, template, page)
    }

    pub fn render_with_status(
        &self,
        status: StatusCode,
        template: &str,
        page: &impl Serialize,
    ) -> Result<HttpResponse> {
        let mut context = tera::Context::from_serialize(page).map_err(anyhow::Error::from)?;
        context.insert("lang", &self.lang);
        context.insert("site", &self.layout());
        let html = self
            .app
            .templates
            .render(template, &context)
            .map_err(anyhow::Error::from)?;
        Ok(HttpResponse::build(status)
            .content_type("text/html; charset=utf-8")
            .body(html))
    }

    /// The sign-in page, which leads on to this address.
    pub fn sign_in_then(next: &LocalAddress) -> LocalAddress {
        LocalAddress::new("/sign-in").with("next", next)
    }

    /// The page for a request that failed. If a failed form led here, its error says more.
    pub(super) fn error_page(&self, error: &Error, is_read: bool) -> Result<HttpResponse> {
        if is_read && error.is(Fault::SignInNeeded) {
            return Ok(Self::sign_in_then(&self.here).redirect());
        }
        let error = self.form_error().unwrap_or(error);
        let page = ErrorPage {
            status: error.status_code().as_u16(),
            message: error.message(self.lang).to_html(),
            unsent_text: self
                .kept_form
                .as_ref()
                .and_then(|kept| kept.form.typed_text()),
        };
        self.render_with_status(error.status_code(), "error.html", &page)
    }

    /// Asks for a language, in place of a response with this status.
    pub(super) fn language_page(&self, status: StatusCode) -> Result<HttpResponse> {
        let status = if status.is_redirection() {
            StatusCode::OK
        } else {
            status
        };
        self.render_with_status(status, "language.html", &LanguagePage {})
    }

    fn layout(&self) -> Layout<'_> {
        let account = self.caller.account();
        let role = account.map(|account| account.role);
        let moved_form = self
            .kept_form
            .as_ref()
            .filter(|kept| kept.from.path() != self.path());
        Layout {
            assets: &assets::PREFIX,
            origin: &self.origin,
            path: self.path(),
            here: &self.here,
            back_here: Self::sign_in_then(&self.here.clone().without(NOTICE)).query_string(),
            csrf: csrf::new_token(&self.caller.token, self.caller.account_id()),
            account: self.caller.account_id(),
            login: account.and_then(|account| account.login.as_deref()),
            is_guest: self.caller.user.is_some() && account.is_none(),
            teaches: role >= Some(Role::Instructor),
            is_admin: role == Some(Role::Admin),
            has_sign_up: !self.site().settings.current().sign_up_closed,
            has_playground: playground::is_offered(self.site(), &self.caller),
            languages: self.language_links(),
            notice: self.here.parameter(NOTICE).and_then(|id| id.parse().ok()),
            problem: self
                .form_error()
                .map(|error| error.message(self.lang).to_html()),
            has_kept_form: self.kept_form.is_some(),
            unsent_text: moved_form
                .filter(|kept| kept.error().is_some())
                .and_then(|kept| kept.form.typed_text()),
            lacks_cookies: self.here.parameter(KEPT_FORM).is_some() && !self.has_browser_cookie,
            mismatch: self.mismatch,
        }
    }

    fn language_links(&self) -> Vec<LanguageLink> {
        if self.site().settings.current().only_language().is_some() {
            return Vec::new();
        }
        let link = |lang: Lang| LanguageLink {
            code: lang,
            name: Locale::from(lang).text("language-name"),
            href: self.here.clone().with("lang", lang.code()),
        };
        Lang::ALL.map(link).into()
    }
}
