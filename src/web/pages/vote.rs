//! A lecture room's question on a listener's phone.

use actix_web::{HttpResponse, web::Path};
use serde::Serialize;

use super::answer_form::{self, AnswerForm};
use crate::{
    answering::rooms::{self, Listening},
    lectures::Stage,
    web::{
        error::Result,
        forms::{Form, Outcome},
        local_address::LocalAddress,
        roles::Anyone,
        views::workspace::AnswerFields,
    },
};

#[derive(Serialize)]
struct VotedPage {
    stage: Stage,
    /// The form again, with their vote in it. `None` if they have not voted.
    change: Option<LocalAddress>,
    correct: Option<bool>,
}

pub async fn show(visitor: Anyone, code: Path<String>) -> Result<HttpResponse> {
    let Listening {
        asked,
        stage,
        own_response,
        correct,
    } = rooms::listen(visitor.site(), &visitor.caller, &code).await?;
    let brought = answer_form::brought_answer(&visitor);
    if stage == Stage::Asking && (own_response.is_none() || brought.is_some()) {
        return answer_form::render(
            &visitor,
            "rooms/vote.html",
            asked,
            brought.unwrap_or_default(),
            (),
        );
    }
    let own_fields = own_response
        .map(|response| AnswerFields::of(response, asked.revision.exercise.kind.name()));
    let change = own_fields.map(|fields| answer_form::address_with(visitor.path(), &fields));
    visitor.render(
        "rooms/voted.html",
        &VotedPage {
            stage,
            change,
            correct,
        },
    )
}

pub async fn send(visitor: Anyone, code: Path<String>, form: Form) -> Result<Outcome> {
    let form = AnswerForm::read(&form)?;
    if !form.is_submitted() {
        return Ok(form.back_to_page(&visitor));
    }
    rooms::vote(visitor.site(), &visitor.caller, &code, form.submission()).await?;
    Ok(Outcome::go_to(visitor.path()))
}
