//! An exercise or a practice problem, outside any assignment.

use actix_web::{
    HttpRequest, HttpResponse,
    web::{Bytes, Path},
};

use super::answer_form::{self, AnswerForm, Draft};
use crate::{
    classes::holds::Holds,
    course::store::Revision,
    grading::attempts::Submission,
    practice::free,
    web::{
        access::Visit,
        error::Result,
        forms::{done, redirect},
        limits::Rate,
        visitor::Visitor,
    },
};

pub async fn show(visitor: Visit, id: Path<String>, request: HttpRequest) -> Result<HttpResponse> {
    let revision = free::open(visitor.database(), &visitor.catalog, &id).await?;
    match Holds::on(
        visitor.database(),
        visitor.account().map(|user| user.id),
        &id,
    )
    .await?
    .reserved_by()
    {
        Some(hold) if hold.is_member => {
            return done(&format!("/assignments/{}", hold.assignment_id), "reserved");
        }
        Some(_) => return Err(crate::error::Error::Forbidden("exercise-reserved").into()),
        None => {}
    }
    visitor.page(
        "exercise.html",
        answer_form::values(&visitor, &revision, Draft::in_address(&request)).await?,
    )
}

/// Returns the attempt's id.
pub async fn record(visitor: &Visitor, revision: &Revision, form: &AnswerForm) -> Result<i64> {
    let (response, is_guest) = (
        &form.complete_response(visitor, revision).await?,
        visitor.account().is_none(),
    );
    match visitor.account() {
        Some(account) => visitor.site.limits.check_answer(account.id)?,
        None => visitor.limit(Rate::Practice)?,
    }
    let submission = Submission {
        user: visitor.user_or_guest().await?,
        revision,
        lang: visitor.lang,
        response,
        once: Some(&form.controls.once),
    };
    Ok(
        free::answer(&visitor.site.grader, &visitor.catalog, submission, is_guest)
            .await?
            .0,
    )
}

pub async fn submit(visitor: Visit, id: Path<String>, body: Bytes) -> Result<HttpResponse> {
    let (revision, form) = (
        free::open(visitor.database(), &visitor.catalog, &id).await?,
        AnswerForm::parse(&body)?,
    );
    let outcome = if form.is_move {
        Ok(form.back_with_draft(&visitor))
    } else {
        record(&visitor, &revision, &form)
            .await
            .map(|attempt| Some(redirect(&format!("/attempts/{attempt}"))))
    };
    form.respond(
        &visitor,
        outcome,
        &revision,
        "exercise.html",
        serde_json::Value::Null,
    )
    .await
}
