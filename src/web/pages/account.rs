//! One's own account: the password, the sessions, a copy of the data, and leaving.

use actix_web::HttpResponse;
use serde::{Deserialize, Serialize};

use super::downloads::download;
use crate::{
    accounts::{
        MIN_PASSWORD, Role,
        sessions::{self, Session, Token},
    },
    admission,
    answering::history,
    classes::members::{self, Membership},
    web::{
        error::{Fault, Result},
        forms::{Confirmation, Form, NOTICE, Notice, Outcome},
        local_address::LocalAddress,
        roles::{Anyone, SignedIn},
        views::widgets::Moment,
    },
};

#[derive(Serialize)]
struct AccountPage {
    role: Role,
    classes: Vec<Membership>,
    sessions: Vec<SessionRow>,
    min_password: usize,
    /// Whether the form that deletes the account has just failed.
    is_deleting: bool,
}

#[derive(Serialize)]
struct SessionRow {
    id: String,
    for_api: bool,
    is_this: bool,
    at: Moment,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Passwords {
    password: String,
    new_password: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SessionAction {
    #[default]
    EndOthers,
    End(String),
}

pub async fn show(owner: SignedIn) -> Result<HttpResponse> {
    let sessions = sessions::list(owner.database(), owner.account.id, &owner.caller.token).await?;
    let row = |Session {
                   id,
                   for_api,
                   started_at,
                   is_this,
               }| SessionRow {
        id,
        for_api,
        is_this,
        at: Moment::of(started_at),
    };
    let page = AccountPage {
        role: owner.account.role,
        classes: members::memberships(owner.database(), owner.account.id).await?,
        sessions: sessions.into_iter().map(row).collect(),
        min_password: MIN_PASSWORD,
        is_deleting: owner.returned_form("/account/delete").is_some(),
    };
    owner.render("accounts/account.html", &page)
}

pub async fn change_password(owner: SignedIn, form: Form) -> Result<Outcome> {
    let Passwords {
        password,
        new_password,
    } = form.fields()?;
    admission::change_password(
        owner.site(),
        &owner.caller,
        &owner.account,
        &password,
        &new_password,
    )
    .await?;
    Ok(Outcome::done("/account", Notice::Password))
}

pub async fn end_sessions(owner: SignedIn, form: Form) -> Result<Outcome> {
    let database = owner.database();
    match form.action()? {
        SessionAction::End(id) => sessions::end_listed(database, owner.account.id, &id).await?,
        SessionAction::EndOthers => {
            form.confirm(Confirmation::EndOtherSessions)?;
            sessions::end_all(
                database.writer(),
                owner.account.id,
                Some(&owner.caller.token),
            )
            .await?;
        }
    }
    Ok(Outcome::done("/account", Notice::SessionsEnded))
}

/// Typing the password is what confirms it.
pub async fn delete(owner: SignedIn, form: Form) -> Result<Outcome> {
    let Passwords { password, .. } = form.fields()?;
    admission::delete_account(owner.site(), &owner.caller, &owner.account, &password).await?;
    Ok(Outcome::GoWithSession(
        LocalAddress::new("/").with(NOTICE, Notice::AccountDeleted),
        Token::random(),
    ))
}

/// A guest can have theirs too.
pub async fn download_data(visitor: Anyone) -> Result<HttpResponse> {
    let user = visitor.caller.user.as_ref().ok_or(Fault::SignInNeeded)?;
    let data = history::personal_data(visitor.site(), user).await?;
    let json = serde_json::to_vec_pretty(&data).map_err(anyhow::Error::from)?;
    Ok(download("loopquiz-data.json", "application/json", json))
}
