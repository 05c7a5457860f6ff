//! The site's settings and its accounts.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use super::reset_links::{self, ResetLink};
use crate::{
    accounts::{
        Role,
        directory::{self, Access, Account, PAGE_SIZE},
        sessions,
    },
    ids::UserId,
    settings::Settings,
    web::{
        error::Result,
        forms::{Baseline, Confirmation, Form, Notice, Outcome, Receipt},
        roles::Admin,
        views::widgets::{PageNumber, Pager},
    },
};

#[derive(Serialize)]
struct SettingsPage {
    settings: Settings,
    baseline: Baseline,
}

pub async fn settings(admin: Admin) -> Result<HttpResponse> {
    let current = admin.site().settings.current();
    let page = SettingsPage {
        settings: admin.typed(admin.path()).unwrap_or(current),
        baseline: admin.baseline(&current),
    };
    admin.render("admin/settings.html", &page)
}

pub async fn change_settings(admin: Admin, form: Form) -> Result<Outcome> {
    admin
        .site()
        .settings
        .change(admin.database(), &form.edit(form.fields()?)?)
        .await?;
    Ok(Outcome::done(admin.path(), Notice::Saved))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct UserQuery {
    q: String,
}

#[derive(Serialize, Deserialize)]
struct Invitation {
    login: String,
    role: Role,
}

#[derive(Serialize)]
struct UsersPage {
    accounts: Vec<Account>,
    q: String,
    pages: Pager,
    invitation: Invitation,
}

pub async fn users(admin: Admin) -> Result<HttpResponse> {
    let UserQuery { q } = admin.query()?;
    let PageNumber { page } = admin.query()?;
    let mut accounts = directory::search(admin.database(), &q, page).await?;
    let count_so_far = page as usize * PAGE_SIZE as usize + accounts.len();
    accounts.truncate(PAGE_SIZE as usize);
    let page = UsersPage {
        accounts,
        q,
        pages: Pager::new(&admin, count_so_far, PAGE_SIZE as usize)?,
        invitation: admin.typed(admin.path()).unwrap_or(Invitation {
            login: String::new(),
            role: Role::Instructor,
        }),
    };
    admin.render("admin/users.html", &page)
}

/// Makes an account, and shows the link with which its owner sets a password.
pub async fn invite(admin: Admin, form: Form) -> Result<Outcome> {
    let Invitation { login, role } = form.fields()?;
    let (user, code) = directory::invite(admin.database(), &login, role).await?;
    Ok(Outcome::go_to(admin.issue_receipt(
        &format!("/admin/users/{user}"),
        Receipt::ResetCode(code),
    )))
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum UserAction {
    #[default]
    Save,
    Reset,
    SignOut,
    Delete,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Deletion {
    /// Typed again to confirm it.
    login: String,
}

#[derive(Serialize)]
struct UserPage {
    login: String,
    access: Access,
    baseline: Baseline,
    reset: ResetLink,
    typed_login: String,
}

pub async fn user(admin: Admin, id: Path<UserId>) -> Result<HttpResponse> {
    let account = directory::find(admin.database().reader(), *id).await?;
    let page = UserPage {
        access: admin.typed(admin.path()).unwrap_or(account.access),
        baseline: admin.baseline(&account.access),
        reset: ResetLink::on_page(&admin),
        typed_login: admin
            .typed::<Deletion>(admin.path())
            .unwrap_or_default()
            .login,
        login: account.login,
    };
    admin.render("admin/user.html", &page)
}

pub async fn change_user(admin: Admin, id: Path<UserId>, form: Form) -> Result<Outcome> {
    let database = admin.database();
    let account = directory::find(database.reader(), *id).await?;
    match form.action()? {
        UserAction::Save => change_access(&admin, account.id, &form).await,
        UserAction::Reset => reset_links::issue(&admin, &form, account.id).await,
        UserAction::SignOut => {
            form.confirm(Confirmation::EndAllSessions {
                login: account.login,
            })?;
            sessions::end_all(database.writer(), account.id, None).await?;
            Ok(Outcome::done(admin.path(), Notice::SessionsEnded))
        }
        UserAction::Delete => {
            directory::delete_named(database, account.id, &form.fields::<Deletion>()?.login)
                .await?;
            Ok(Outcome::done("/admin/users", Notice::AccountDeleted))
        }
    }
}

async fn change_access(admin: &Admin, user: UserId, form: &Form) -> Result<Outcome> {
    let access: Access = form.fields()?;
    let shuts_self_out =
        user == admin.account.id && (access.role != Role::Admin || access.disabled);
    if shuts_self_out {
        form.confirm(Confirmation::GiveUpAdmin)?;
    }
    directory::change_access(admin.database(), user, &form.edit(access)?).await?;
    Ok(Outcome::done(
        if shuts_self_out { "/" } else { admin.path() },
        Notice::Saved,
    ))
}
