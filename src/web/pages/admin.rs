//! The site's settings and its accounts.

use actix_web::{
    HttpResponse,
    web::{Path, Query},
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    accounts::{
        self, Login, Role, UserId,
        directory::{self, PAGE_SIZE},
        passes::{self, Pass},
        sessions,
    },
    error::Error as Broken,
    settings::Settings,
    text,
    web::{
        access::Admin,
        error::{Error, Result},
        forms::{Posted, done},
    },
};

pub async fn settings(admin: Admin) -> Result<HttpResponse> {
    admin.page(
        "admin/settings.html",
        json!({ "settings": admin.site.settings() }),
    )
}

pub async fn change_settings(admin: Admin, form: Posted<Settings>) -> Result<HttpResponse> {
    if form.one_language && form.language.is_none() {
        return admin.page_after(
            Some(&Error::invalid("choose-language")),
            "admin/settings.html",
            json!({ "settings": form.fields }),
        );
    }
    admin.site.change_settings(form.fields).await?;
    done("/admin", "saved")
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Listing {
    q: String,
    page: u32,
}

#[derive(Deserialize)]
pub struct Invitation {
    login: String,
    role: Role,
}

async fn list(
    admin: &Admin,
    listing: &Listing,
    typed: Option<(&Invitation, &Error)>,
) -> Result<HttpResponse> {
    let mut accounts = directory::search(admin.database(), &listing.q, listing.page).await?;
    let count = listing.page as usize * PAGE_SIZE as usize + accounts.len();
    let (_, pages) =
        crate::web::views::paged(admin, count, listing.page as usize, PAGE_SIZE as usize);
    accounts.truncate(PAGE_SIZE as usize);
    let (login, role) = typed.map_or(("", Role::Instructor), |(invitation, _)| {
        (&invitation.login, invitation.role)
    });
    let values = json!({ "accounts": accounts, "q": listing.q, "pages": pages, "login": login, "role": role });
    admin.page_after(typed.map(|(_, error)| error), "admin/users.html", values)
}

pub async fn users(admin: Admin, listing: Query<Listing>) -> Result<HttpResponse> {
    list(&admin, &listing, None).await
}

async fn page(
    admin: &Admin,
    id: UserId,
    code: Option<String>,
    error: Option<&Error>,
) -> Result<HttpResponse> {
    let link = code.map(|code| admin.link(&format!("/pass/{code}")));
    admin.page_after(
        error,
        "admin/user.html",
        json!({ "account": directory::find(admin.database(), id).await?, "link": link }),
    )
}

/// Makes an account and shows the link with which its owner sets a password.
pub async fn invite(admin: Admin, form: Posted<Invitation>) -> Result<HttpResponse> {
    let database = admin.database();
    let created = async {
        accounts::create(
            database.writer(),
            &Login::new(&form.login)?,
            None,
            form.role,
            None,
        )
        .await?
        .ok_or(Broken::Conflict("login-exists"))
    };
    match created.await {
        Ok(id) => {
            page(
                &admin,
                id,
                Some(passes::issue_now(database, Pass::Reset(id)).await?),
                None,
            )
            .await
        }
        Err(error) => list(&admin, &Listing::default(), Some((&form, &error.into()))).await,
    }
}

pub async fn user(admin: Admin, id: Path<UserId>) -> Result<HttpResponse> {
    page(&admin, *id, None, None).await
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    Save,
    Reset,
    SignOut,
    Delete,
}

#[derive(Deserialize)]
pub struct Change {
    action: Action,
    role: Option<Role>,
    #[serde(default)]
    disabled: bool,
    /// Typed to confirm a deletion.
    #[serde(default)]
    login: String,
}

pub async fn change_user(
    admin: Admin,
    id: Path<UserId>,
    form: Posted<Change>,
) -> Result<HttpResponse> {
    let (database, account) = (
        admin.database(),
        directory::find(admin.database(), *id).await?,
    );
    let outcome = match form.action {
        Action::Reset => {
            return page(
                &admin,
                *id,
                Some(passes::issue_now(database, Pass::Reset(*id)).await?),
                None,
            )
            .await;
        }
        Action::Save => directory::set_standing(
            database,
            *id,
            form.role.unwrap_or(account.role),
            form.disabled,
        )
        .await
        .map(|()| done(&admin.path, "saved")),
        Action::SignOut => Ok(sessions::end_all(database.writer(), *id, None)
            .await
            .map(|()| done(&admin.path, "sessions-ended"))?),
        Action::Delete if text::fold(&form.login) != text::fold(&account.login) => {
            Err(Broken::Invalid("name-differs"))
        }
        Action::Delete => directory::delete(database, *id)
            .await
            .map(|()| done("/admin/users", "account-deleted")),
    };
    match outcome {
        Ok(reply) => reply,
        Err(error) => page(&admin, *id, None, Some(&error.into())).await,
    }
}
