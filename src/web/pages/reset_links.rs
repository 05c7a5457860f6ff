//! The link that sets an account's password, on an admin's or an instructor's page about it.

use serde::Serialize;

use crate::{
    accounts::one_time_codes::{self, Purpose},
    ids::UserId,
    web::{
        error::Result,
        forms::{Confirmation, Form, Outcome, Receipt},
        visitor::Visitor,
    },
};

#[derive(Default, Serialize)]
pub struct ResetLink {
    link: Option<String>,
    /// Whether the address names a link that is no longer shown.
    has_expired: bool,
}

impl ResetLink {
    pub fn on_page(visitor: &Visitor) -> Self {
        match visitor.receipt().as_ref().map(Option::as_deref) {
            Ok(Some(Receipt::ResetCode(code))) => Self {
                link: Some(visitor.link(&format!("/pass/{code}"))),
                has_expired: false,
            },
            Ok(_) => Self::default(),
            Err(_) => Self {
                link: None,
                has_expired: true,
            },
        }
    }
}

/// Makes a link, and goes back to the form's page to show it.
pub async fn issue(visitor: &Visitor, form: &Form, user: UserId) -> Result<Outcome> {
    if one_time_codes::is_outstanding(visitor.database(), user).await? {
        form.confirm(Confirmation::ReplaceResetLink)?;
    }
    let code = one_time_codes::issue_alone(visitor.database(), Purpose::Reset(user)).await?;
    Ok(Outcome::go_to(
        visitor.issue_receipt(visitor.path(), Receipt::ResetCode(code)),
    ))
}
