use actix_web::{
    HttpResponse,
    web::{Bytes, Path, Query},
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    accounts::{self, MIN_PASSWORD, sessions, sessions::Token},
    web::{
        error::{Error, Result},
        visitor::{Visit, Visitor, parse, redirect, session_cookie},
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Form {
    csrf: String,
    login: String,
    password: String,
    next: String,
}

impl Form {
    /// Only a path on this site is followed.
    fn next(&self) -> &str {
        let is_local = self.next.starts_with('/')
            && !self.next.starts_with("//")
            && self.next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        if is_local && !self.next.starts_with("/sign-") { &self.next } else { "/" }
    }
}

fn page(visitor: &Visitor, door: &str, form: &Form, error: Option<&Error>) -> Result<HttpResponse> {
    let onward = serde_html_form::to_string([("next", form.next())]).unwrap_or_default();
    let values = json!({ "door": door, "login": form.login, "next": form.next(), "onward": onward, "min_password": MIN_PASSWORD });
    visitor.page_after(error, "account.html", values)
}

pub async fn form(visitor: Visit, door: Path<String>, query: Query<Form>) -> Result<HttpResponse> {
    page(&visitor, &door, &query, None)
}

async fn new_session(visitor: &Visitor, door: &str, form: &Form) -> Result<Token> {
    visitor.check_csrf(&form.csrf)?;
    let database = &visitor.site.database;
    let account = if door == "sign-up" {
        accounts::sign_up(database, &form.login, &form.password).await?
    } else {
        accounts::sign_in(database, &form.login, &form.password).await?
    };
    let token = sessions::start(database, account).await?;
    if let Some(previous) = &visitor.user {
        accounts::adopt_guest(database, previous, account).await?;
        sessions::end(database, &visitor.token).await?;
    }
    Ok(token)
}

fn continue_as(token: &Token, next: &str) -> Result<HttpResponse> {
    let mut response = redirect(next);
    response.add_cookie_0_18(&session_cookie(token)).map_err(anyhow::Error::from)?;
    Ok(response)
}

pub async fn enter(visitor: Visit, door: Path<String>, body: Bytes) -> Result<HttpResponse> {
    let form: Form = parse(&body)?;
    match new_session(&visitor, &door, &form).await {
        Ok(token) => continue_as(&token, form.next()),
        Err(error) => page(&visitor, &door, &form, Some(&error)),
    }
}

pub async fn leave(visitor: Visit, body: Bytes) -> Result<HttpResponse> {
    visitor.check_csrf(&parse::<Form>(&body)?.csrf)?;
    sessions::end(&visitor.site.database, &visitor.token).await?;
    continue_as(&Token::random(), "/")
}
