//! Typing a code, and joining a class.

use actix_web::{
    HttpResponse,
    web::{Bytes, Path, Query},
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    accounts::{self, MIN_PASSWORD, passes},
    classes::{self, Class, members},
    codes,
    rooms::{self, Room},
    web::{
        access::Visit,
        error::{Error, Result},
        forms::{done, parse, redirect},
        limits::Rate,
        visitor::Visitor,
    },
};

#[derive(Deserialize)]
pub struct Typed {
    code: Option<String>,
}

async fn class(visitor: &Visitor, code: &str) -> Result<Class> {
    Ok(visitor
        .site
        .guesses
        .limit(
            visitor.client,
            None,
            Class::by_code(visitor.database(), code),
        )
        .await?)
}

/// One field takes the code of a room, of a class or of a first sign-in, since their lengths differ.
pub async fn ask_for_code(visitor: Visit, typed: Query<Typed>) -> Result<HttpResponse> {
    let (code, database) = (
        codes::read(typed.code.as_deref().unwrap_or_default()),
        visitor.database(),
    );
    let leads_to = async {
        match code.len() {
            rooms::CODE_LENGTH => Room::find(database, &code).await.map(|_| "r"),
            classes::JOIN_CODE_LENGTH => Class::by_code(database, &code).await.map(|_| "join"),
            _ => passes::holder(database.read(), &code).await.map(|_| "pass"),
        }
    };
    let error = match &typed.code {
        None => None,
        Some(_) => match visitor
            .site
            .guesses
            .limit(visitor.client, None, leads_to)
            .await
        {
            Ok(place) => return Ok(redirect(&format!("/{place}/{code}"))),
            Err(error) => Some(Error::from(error)),
        },
    };
    visitor.page_after(
        error.as_ref(),
        "accounts/code.html",
        json!({ "code": typed.code.as_deref().unwrap_or_default() }),
    )
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Form {
    csrf: String,
    name: String,
    login: String,
    password: String,
}

fn page(
    visitor: &Visitor,
    class: &Class,
    form: &Form,
    error: Option<&Error>,
) -> Result<HttpResponse> {
    visitor.page_after(
        error,
        "accounts/join.html",
        json!({ "class": class.name, "name": form.name, "login": form.login, "min_password": MIN_PASSWORD }),
    )
}

pub async fn form(visitor: Visit, code: Path<String>) -> Result<HttpResponse> {
    page(
        &visitor,
        &class(&visitor, &code).await?,
        &Form::default(),
        None,
    )
}

/// A class's code also makes an account, even where open sign-up is closed.
pub async fn join(visitor: Visit, code: Path<String>, body: Bytes) -> Result<HttpResponse> {
    let (class, form, database): (_, Form, _) = (
        class(&visitor, &code).await?,
        parse(&body)?,
        visitor.database(),
    );
    let joined = async {
        visitor.check_csrf(&form.csrf)?;
        if let Some(account) = visitor.account() {
            members::join(database, &class, account.id, &form.name).await?;
            return done("/", "joined");
        }
        members::check_name(&form.name)?;
        visitor.limit(Rate::Newcomers)?;
        let account =
            accounts::sign_up(database, &form.login, &form.password, Some(class.id)).await?;
        members::join(database, &class, account, &form.name).await?;
        visitor.continue_as(Some(account), "/?done=joined").await
    };
    joined
        .await
        .or_else(|error| page(&visitor, &class, &form, Some(&error)))
}
