//! An exercise or a practice problem, outside any assignment.

use actix_web::{HttpResponse, web::Path};

use super::answer_form::{self, AnswerForm};
use crate::{
    answering::exercises::{self, Accept, Opened},
    ids::ExerciseId,
    web::{
        error::Result,
        forms::{Form, NOTICE, Notice, Outcome},
        local_address::LocalAddress,
        roles::Anyone,
    },
};

pub async fn show(visitor: Anyone, id: Path<ExerciseId>) -> Result<HttpResponse> {
    match exercises::open(visitor.site(), &visitor.caller, &id).await? {
        Opened::Question(asked) => {
            let fields = answer_form::brought_answer(&visitor).unwrap_or_default();
            answer_form::render(&visitor, "exercise.html", asked, fields, ())
        }
        Opened::Reserved(assignment) => {
            let address = LocalAddress::from(format!("/assignments/{assignment}"));
            Ok(address.with(NOTICE, Notice::Reserved).redirect())
        }
    }
}

pub async fn send(visitor: Anyone, id: Path<ExerciseId>, form: Form) -> Result<Outcome> {
    let form = AnswerForm::read(&form)?;
    if !form.is_submitted() {
        return Ok(form.back_to_page(&visitor));
    }
    let answered = exercises::answer(
        visitor.site(),
        &visitor.caller,
        &id,
        &form.submission(),
        Accept::Complete,
    )
    .await?;
    Ok(Outcome::go_to(format!("/attempts/{}", answered.attempt)))
}
