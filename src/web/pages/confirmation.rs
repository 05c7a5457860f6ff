//! "Are you sure?", before a form does what cannot be undone.

use actix_web::HttpResponse;
use serde::Serialize;

use crate::{
    engine::teaching::Statement,
    web::{
        error::{Fault, Result},
        forms::KEPT_FORM,
        local_address::LocalAddress,
        roles::Anyone,
    },
};

#[derive(Serialize)]
struct ConfirmationPage<'a> {
    /// As HTML.
    question: String,
    yes: String,
    form_id: &'a str,
    target: &'a LocalAddress,
    from: &'a LocalAddress,
    /// The form's page, with what was typed in it.
    cancel: LocalAddress,
}

pub async fn show(visitor: Anyone) -> Result<HttpResponse> {
    let form_id = visitor.here.parameter(KEPT_FORM).ok_or(Fault::Expired)?;
    let kept = visitor.kept_form.as_deref().ok_or(Fault::Expired)?;
    let question = kept.confirmation().ok_or(Fault::Expired)?.statement();
    let yes = Statement {
        rule: format!("{}.yes", question.rule),
        ..question.clone()
    };
    let page = ConfirmationPage {
        question: visitor.locale().state(&question).to_html(),
        yes: visitor.locale().state(&yes).to_string(),
        form_id,
        target: &kept.target,
        from: &kept.from,
        cancel: kept.from.clone().with(KEPT_FORM, form_id),
    };
    visitor.render("confirmation.html", &page)
}
