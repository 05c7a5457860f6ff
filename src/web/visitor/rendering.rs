//! Sends a visitor a page, with what the layout around it needs.

use actix_web::{HttpResponse, ResponseError, http::StatusCode};
use serde_json::{Value, json};

use super::Visitor;
use crate::web::{
    assets,
    error::{Error, Result},
    forms::redirect,
};
use crate::{
    accounts::Role,
    i18n::{Lang, Locale},
};

impl Visitor {
    /// This page's address with some parameters replaced.
    pub fn here_with(&self, replaced: &[(&str, &str)]) -> String {
        let kept = self
            .query
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .filter(|(name, _)| replaced.iter().all(|(other, _)| name != other));
        let query =
            serde_html_form::to_string(kept.chain(replaced.iter().copied()).collect::<Vec<_>>())
                .unwrap_or_default();
        // Two slashes would make it the address of another site.
        format!(
            "/{}{}{query}",
            self.path.trim_start_matches(['/', '\\']),
            if query.is_empty() { "" } else { "?" }
        )
    }

    pub fn page(&self, template: &str, values: Value) -> Result<HttpResponse> {
        self.page_after(None, template, values)
    }

    /// The same page again, with what was typed and a message.
    pub fn page_after(
        &self,
        error: Option<&Error>,
        template: &str,
        mut values: Value,
    ) -> Result<HttpResponse> {
        values["problem"] = json!(error.map(|error| error.message(self.lang).to_html()));
        self.page_with(
            error.map_or(StatusCode::OK, Error::status_code),
            template,
            values,
        )
    }

    fn back_here(&self) -> String {
        serde_html_form::to_string([("next", self.here_with(&[]))]).unwrap_or_default()
    }

    pub(super) fn error_page(&self, error: &Error, is_read: bool) -> Result<HttpResponse> {
        if is_read && error.code() == Error::SIGN_IN.code() {
            return Ok(redirect(&format!("/sign-in?{}", self.back_here())));
        }
        self.page_after(
            Some(error),
            "error.html",
            json!({ "status": error.status_code().as_u16() }),
        )
    }

    pub(super) fn page_with(
        &self,
        status: StatusCode,
        template: &str,
        mut values: Value,
    ) -> Result<HttpResponse> {
        let (settings, role) = (self.site.settings(), self.account().map(|user| user.role));
        let language = |lang: Lang| json!({ "code": lang, "name": Locale::from(lang).text("language-name"), "href": self.here_with(&[("lang", lang.code())]) });
        values["lang"] = json!(self.lang);
        values["site"] = json!({
            "assets": *assets::PREFIX,
            "csrf": self.token.csrf(),
            "login": self.account().map(|user| &user.login),
            "is_guest": self.user.is_some() && role.is_none(),
            "teaches": role >= Some(Role::Instructor),
            "is_admin": role == Some(Role::Admin),
            "has_sign_up": !settings.sign_up_closed,
            "has_playground": !settings.playground_closed || role >= Some(Role::Instructor),
            "languages": Lang::ALL.into_iter().filter(|_| settings.only_language().is_none()).map(language).collect::<Value>(),
            "path": self.path,
            "back_here": self.back_here(),
            "done": self.done.as_ref().and_then(|id| self.locale().try_format(&format!("done-{id}"), &Default::default()).ok()),
            "mismatch": self.mismatch.map(|id| json!({ "id": id, "origin": self.origin })),
        });
        let html = tera::Context::from_serialize(&values)
            .and_then(|context| self.site.templates.render(template, &context));
        Ok(HttpResponse::build(status)
            .content_type("text/html; charset=utf-8")
            .body(html.map_err(anyhow::Error::from)?))
    }
}
