//! Accounts and their tokens.

use actix_web::{
    HttpResponse,
    web::{Bytes, Data, Json},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    caller::{Anonymous, Authorized},
    parse,
};
use crate::{
    accounts::sessions::Client,
    admission,
    web::{app::App, error::Result},
};

#[derive(Deserialize, ToSchema)]
pub struct Credentials {
    login: String,
    password: String,
}

#[derive(Serialize, ToSchema)]
pub struct NewToken {
    token: String,
}

impl Credentials {
    fn typed(&self) -> admission::Credentials<'_> {
        admission::Credentials {
            login: &self.login,
            password: &self.password,
        }
    }
}

/// Create an account
#[utoipa::path(
    post, path = "/accounts", request_body = Credentials,
    responses((status = 200, description = "A token of the new account", body = NewToken)),
)]
pub async fn create_account(
    app: Data<App>,
    caller: Anonymous,
    body: Bytes,
) -> Result<Json<NewToken>> {
    let credentials: Credentials = parse(&body)?;
    let token = admission::sign_up(&app.site, &caller.0, credentials.typed(), Client::Api).await?;
    Ok(Json(NewToken {
        token: token.secret().to_owned(),
    }))
}

/// Sign in
#[utoipa::path(
    post, path = "/tokens", request_body = Credentials,
    responses((status = 200, description = "A new token", body = NewToken)),
)]
pub async fn create_token(
    app: Data<App>,
    caller: Anonymous,
    body: Bytes,
) -> Result<Json<NewToken>> {
    let credentials: Credentials = parse(&body)?;
    let token = admission::sign_in(&app.site, &caller.0, credentials.typed(), Client::Api).await?;
    Ok(Json(NewToken {
        token: token.secret().to_owned(),
    }))
}

/// Revoke the token of this request
#[utoipa::path(
    delete, path = "/tokens", security(("token" = [])),
    responses((status = 204, description = "The token no longer works")),
)]
pub async fn revoke_token(app: Data<App>, caller: Authorized) -> Result<HttpResponse> {
    admission::sign_out(&app.site, &caller.0).await?;
    Ok(HttpResponse::NoContent().finish())
}
