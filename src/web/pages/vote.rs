//! A lecture room's question on a listener's phone.

use actix_web::{
    HttpRequest, HttpResponse,
    web::{Bytes, Path},
};
use serde_json::{Value, json};

use super::answer_form::{self, AnswerForm, Draft};
use crate::{
    classes::holds::Holds,
    course::store::Revision,
    rooms::{Room, Stage},
    web::{access::Visit, error::Result, forms::redirect, limits::Rate, visitor::Visitor},
};

const TEMPLATE: &str = "rooms/vote.html";

async fn find(visitor: &Visitor, code: &str) -> Result<(Room, std::sync::Arc<Revision>)> {
    let room = visitor
        .site
        .guesses
        .limit(visitor.client, None, Room::find(visitor.database(), code))
        .await?;
    let revision = Revision::find(visitor.database(), room.revision_id).await?;
    Ok((room, revision))
}

pub async fn show(
    visitor: Visit,
    code: Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse> {
    let ((room, revision), draft) = (find(&visitor, &code).await?, Draft::in_address(&request));
    let (exercise, vote) = (
        &revision.exercise,
        room.vote_of(visitor.database(), &visitor.token.alias(&room.code))
            .await?,
    );
    if room.stage == Stage::Asking && (vote.is_none() || draft != Draft::default()) {
        return visitor.page(
            TEMPLATE,
            answer_form::values(&visitor, &revision, draft).await?,
        );
    }
    let is_reserved = Holds::on(visitor.database(), visitor.user_id(), &exercise.id)
        .await?
        .reserved_by()
        .is_some();
    let values = json!({
        "stage": room.stage,
        "change": vote.as_ref().map(|vote| Draft::of(&vote.response, &exercise.kind).address(&visitor.path)),
        "correct": vote.filter(|_| room.stage == Stage::Answer && !is_reserved).map(|vote| vote.correct),
    });
    visitor.page("rooms/voted.html", values)
}

async fn vote(
    visitor: &Visitor,
    room: &Room,
    revision: &Revision,
    form: &AnswerForm,
) -> Result<HttpResponse> {
    let response = form.complete_response(visitor, revision).await?;
    visitor.limit(Rate::Practice)?;
    let correct = visitor
        .site
        .grader
        .judge(revision, visitor.lang, &response)
        .await?
        .score
        >= 1.0;
    room.vote(
        visitor.database(),
        &visitor.token.alias(&room.code),
        &response,
        correct,
    )
    .await?;
    Ok(redirect(&visitor.path))
}

pub async fn submit(visitor: Visit, code: Path<String>, body: Bytes) -> Result<HttpResponse> {
    let ((room, revision), form) = (find(&visitor, &code).await?, AnswerForm::parse(&body)?);
    // The page itself is sent back, since an empty draft in the address would show the earlier vote.
    let outcome = if form.is_move {
        Ok(None)
    } else {
        vote(&visitor, &room, &revision, &form).await.map(Some)
    };
    form.respond(&visitor, outcome, &revision, TEMPLATE, Value::Null)
        .await
}
