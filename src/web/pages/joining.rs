//! Typing a code, and joining a class.

use actix_web::{HttpResponse, ResponseError, web::Path};
use serde::{Deserialize, Serialize};

use crate::{
    accounts::MIN_PASSWORD,
    admission::{self, CodeUse, Credentials},
    codes,
    web::{
        error::{Error, Result},
        forms::{Form, NOTICE, Notice, Outcome},
        local_address::LocalAddress,
        roles::Anyone,
    },
};

const CODE_TEMPLATE: &str = "accounts/code.html";

#[derive(Deserialize)]
struct CodeQuery {
    code: Option<String>,
}

#[derive(Default, Serialize)]
struct CodePage {
    code: String,
    /// Why it leads nowhere, as HTML.
    problem: Option<String>,
}

/// One field takes the code of a room, of a class or of a first sign-in.
pub async fn ask_for_code(visitor: Anyone) -> Result<HttpResponse> {
    let CodeQuery { code: Some(typed) } = visitor.query()? else {
        return visitor.render(CODE_TEMPLATE, &CodePage::default());
    };
    let section = match admission::use_of_code(visitor.site(), &visitor.caller, &typed).await {
        Ok(CodeUse::Room) => "r",
        Ok(CodeUse::Class) => "join",
        Ok(CodeUse::Password) => "pass",
        Err(error) => {
            let error = Error::from(error);
            let page = CodePage {
                code: typed,
                problem: Some(error.message(visitor.lang).to_html()),
            };
            return visitor.render_with_status(error.status_code(), CODE_TEMPLATE, &page);
        }
    };
    Ok(LocalAddress::from(format!("/{section}/{}", codes::read(&typed))).redirect())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    name: String,
    login: String,
    password: String,
}

#[derive(Serialize)]
struct JoinPage {
    class: String,
    name: String,
    login: String,
    min_password: usize,
}

pub async fn show(visitor: Anyone, code: Path<String>) -> Result<HttpResponse> {
    let invitation = admission::invitation(visitor.site(), &visitor.caller, &code).await?;
    let Fields { name, login, .. } = visitor.typed(visitor.path()).unwrap_or_default();
    visitor.render(
        "accounts/join.html",
        &JoinPage {
            class: invitation.name,
            name,
            login,
            min_password: MIN_PASSWORD,
        },
    )
}

pub async fn join(visitor: Anyone, code: Path<String>, form: Form) -> Result<Outcome> {
    let Fields {
        name,
        login,
        password,
    } = form.fields()?;
    let site = visitor.site();
    let invitation = admission::invitation(site, &visitor.caller, &code).await?;
    let home = LocalAddress::new("/").with(NOTICE, Notice::Joined);
    if let Some(account) = visitor.caller.account() {
        admission::join(site, &invitation, account, &name).await?;
        return Ok(Outcome::GoTo(home));
    }
    let credentials = Credentials {
        login: &login,
        password: &password,
    };
    let session =
        admission::sign_up_and_join(site, &visitor.caller, &invitation, &name, credentials).await?;
    Ok(Outcome::GoWithSession(home, session))
}
