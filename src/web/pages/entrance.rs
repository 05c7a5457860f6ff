//! Signing up, in and out, and coming in by a one-time link.

use std::net::IpAddr;

use actix_web::{
    HttpResponse,
    http::StatusCode,
    web::{Bytes, Path, Query},
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    accounts::{self, MIN_PASSWORD, UserId, passes},
    web::{
        Site,
        access::Visit,
        error::{Error, Result},
        forms::{Posted, parse},
        limits::Rate,
        visitor::Visitor,
    },
};

const SIGN_UP_CLOSED: Error = Error::Told(StatusCode::FORBIDDEN, "sign-up-closed");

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
            && self
                .next
                .bytes()
                .all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        if is_local && !self.next.starts_with("/sign-") {
            &self.next
        } else {
            "/"
        }
    }
}

fn page(visitor: &Visitor, door: &str, form: &Form, error: Option<&Error>) -> Result<HttpResponse> {
    let onward = serde_html_form::to_string([("next", form.next())]).unwrap_or_default();
    let values = json!({ "door": door, "login": form.login, "next": form.next(), "onward": onward, "min_password": MIN_PASSWORD });
    visitor.page_after(error, "accounts/door.html", values)
}

pub async fn form(visitor: Visit, door: Path<String>, query: Query<Form>) -> Result<HttpResponse> {
    if *door == "sign-up" && visitor.site.settings().sign_up_closed {
        return Err(SIGN_UP_CLOSED);
    }
    page(&visitor, &door, &query, None)
}

/// Open sign-up, with no class behind it.
pub async fn sign_up(site: &Site, client: IpAddr, login: &str, password: &str) -> Result<UserId> {
    if site.settings().sign_up_closed {
        return Err(SIGN_UP_CLOSED);
    }
    site.limits.check(Rate::Newcomers, client)?;
    Ok(accounts::sign_up(&site.database, login, password, None).await?)
}

pub async fn enter(visitor: Visit, door: Path<String>, body: Bytes) -> Result<HttpResponse> {
    let (form, site): (Form, _) = (parse(&body)?, &visitor.site);
    let entered = async {
        visitor.check_csrf(&form.csrf)?;
        let account = if *door == "sign-up" {
            sign_up(site, visitor.client, &form.login, &form.password).await?
        } else {
            site.guesses
                .limit(
                    visitor.client,
                    Some(&form.login),
                    accounts::sign_in(&site.database, &form.login, &form.password),
                )
                .await?
        };
        visitor.continue_as(Some(account), form.next()).await
    };
    entered
        .await
        .or_else(|error| page(&visitor, &door, &form, Some(&error)))
}

pub async fn leave(visitor: Visit, _: Posted) -> Result<HttpResponse> {
    visitor.continue_as(None, "/").await
}

async fn holder(visitor: &Visitor, code: &str) -> Result<passes::Holder> {
    Ok(visitor
        .site
        .guesses
        .limit(
            visitor.client,
            None,
            passes::holder(visitor.database().read(), code),
        )
        .await?)
}

fn pass_page(
    visitor: &Visitor,
    holder: &passes::Holder,
    typed_login: &str,
    error: Option<&Error>,
) -> Result<HttpResponse> {
    visitor.page_after(
        error,
        "accounts/pass.html",
        json!({ "holder": holder.login, "login": typed_login, "min_password": MIN_PASSWORD }),
    )
}

pub async fn pass_form(visitor: Visit, code: Path<String>) -> Result<HttpResponse> {
    pass_page(&visitor, &holder(&visitor, &code).await?, "", None)
}

pub async fn redeem(visitor: Visit, code: Path<String>, body: Bytes) -> Result<HttpResponse> {
    let (form, holder): (Form, _) = (parse(&body)?, holder(&visitor, &code).await?);
    let entered = async {
        visitor.check_csrf(&form.csrf)?;
        let account =
            passes::redeem(visitor.database(), &code, &form.login, &form.password).await?;
        visitor
            .continue_as(
                Some(account),
                if holder.login.is_some() {
                    "/?done=password"
                } else {
                    "/teach?done=set-up"
                },
            )
            .await
    };
    entered
        .await
        .or_else(|error| pass_page(&visitor, &holder, &form.login, Some(&error)))
}
