//! Signing up, in and out, and setting a password by a one-time link.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use crate::{
    accounts::{
        MIN_PASSWORD,
        sessions::{Client, Token},
    },
    admission::{self, Credentials},
    web::{
        error::Result,
        forms::{Form, NOTICE, Notice, Outcome},
        local_address::LocalAddress,
        roles::Anyone,
        visitor::Visitor,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    login: String,
    password: String,
    /// Where to go afterwards.
    next: String,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Purpose {
    SignUp,
    SignIn,
}

#[derive(Serialize)]
struct CredentialsPage {
    purpose: Purpose,
    login: String,
    next: LocalAddress,
    /// The query that carries `next` to the other of the two pages.
    onward: String,
    min_password: usize,
}

#[derive(Serialize)]
struct PasswordPage {
    /// The login of the link's account. The set-up link has none yet.
    holder: Option<String>,
    login: String,
    min_password: usize,
}

impl Fields {
    fn credentials(&self) -> Credentials<'_> {
        Credentials {
            login: &self.login,
            password: &self.password,
        }
    }

    fn next(&self) -> LocalAddress {
        LocalAddress::given(if self.next.starts_with("/sign-") {
            "/"
        } else {
            &self.next
        })
    }
}

fn credentials_page(visitor: &Visitor, purpose: Purpose) -> Result<HttpResponse> {
    let fields: Fields = match visitor.typed(visitor.path()) {
        Some(typed) => typed,
        None => visitor.query()?,
    };
    let page = CredentialsPage {
        purpose,
        next: fields.next(),
        onward: Visitor::sign_in_then(&fields.next()).query_string(),
        login: fields.login,
        min_password: MIN_PASSWORD,
    };
    visitor.render("accounts/credentials.html", &page)
}

pub async fn sign_up_page(visitor: Anyone) -> Result<HttpResponse> {
    admission::check_sign_up_open(visitor.site())?;
    credentials_page(&visitor, Purpose::SignUp)
}

pub async fn sign_in_page(visitor: Anyone) -> Result<HttpResponse> {
    credentials_page(&visitor, Purpose::SignIn)
}

pub async fn sign_up(visitor: Anyone, form: Form) -> Result<Outcome> {
    let fields: Fields = form.fields()?;
    let client = Client::Browser(&visitor.caller.token);
    let session = admission::sign_up(
        visitor.site(),
        &visitor.caller,
        fields.credentials(),
        client,
    )
    .await?;
    Ok(Outcome::GoWithSession(fields.next(), session))
}

pub async fn sign_in(visitor: Anyone, form: Form) -> Result<Outcome> {
    let fields: Fields = form.fields()?;
    let client = Client::Browser(&visitor.caller.token);
    let session = admission::sign_in(
        visitor.site(),
        &visitor.caller,
        fields.credentials(),
        client,
    )
    .await?;
    Ok(Outcome::GoWithSession(fields.next(), session))
}

pub async fn sign_out(visitor: Anyone) -> Result<Outcome> {
    admission::sign_out(visitor.site(), &visitor.caller).await?;
    Ok(Outcome::GoWithSession("/".into(), Token::random()))
}

pub async fn password_page(visitor: Anyone, code: Path<String>) -> Result<HttpResponse> {
    let holder = admission::code_holder(visitor.site(), &visitor.caller, &code).await?;
    let page = PasswordPage {
        holder: holder.map(|holder| holder.login),
        login: visitor
            .typed::<Fields>(visitor.path())
            .unwrap_or_default()
            .login,
        min_password: MIN_PASSWORD,
    };
    visitor.render("accounts/password.html", &page)
}

pub async fn set_password(visitor: Anyone, code: Path<String>, form: Form) -> Result<Outcome> {
    let fields: Fields = form.fields()?;
    let site = visitor.site();
    let caller = &visitor.caller;
    Ok(match admission::code_holder(site, caller, &code).await? {
        Some(holder) => {
            let session =
                admission::set_password_by_code(site, caller, &code, &holder, &fields.password)
                    .await?;
            Outcome::GoWithSession(
                LocalAddress::new("/").with(NOTICE, Notice::Password),
                session,
            )
        }
        None => {
            let session = admission::set_up(site, caller, &code, fields.credentials()).await?;
            Outcome::GoWithSession(
                LocalAddress::new("/teach").with(NOTICE, Notice::SetUp),
                session,
            )
        }
    })
}
