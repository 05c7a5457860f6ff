//! An assignment as a learner will see it. Answers are marked and not stored.

use std::sync::Arc;

use actix_web::{
    HttpRequest, HttpResponse,
    web::{Bytes, Path},
};
use serde_json::{Value, json};

use super::Classroom;
use crate::{
    classes::{
        answering,
        assignments::{Assignment, Question},
    },
    course::store::Revision,
    progress::percent,
    web::{
        access::Instructor,
        error::{Error, Result},
        pages::answer_form::{self, AnswerForm, Draft},
        views::{Voice, assignments, feedback},
    },
};

const TEMPLATE: &str = "classes/preview.html";

/// The class, the assignment, and the question's number from 1.
type Place = Path<(i64, i64, usize)>;

async fn find(instructor: &Instructor, place: &Place) -> Result<(Arc<Revision>, Value)> {
    let (room, database) = (
        Classroom::enter(instructor, place.0).await?,
        instructor.database(),
    );
    let assignment = Assignment::find(database, &room.class, place.1).await?;
    let questions: Vec<Question> = assignment
        .questions(database)
        .await?
        .into_iter()
        .filter(|question| !question.dropped)
        .collect();
    let question = questions
        .get(place.2.wrapping_sub(1))
        .ok_or(Error::NOT_FOUND)?;
    let revision = match question.revision(database, &instructor.catalog).await? {
        Some(revision) => revision,
        None => answering::variant_for(&instructor.site.grader, question, 0).await?,
    };
    let frame = json!({
        "assignment": assignments::as_set(&assignment, &room.class.zone()),
        "address": room.address(&format!("/assignments/{}", assignment.id)),
        "number": place.2,
        "count": questions.len(),
        "points": assignments::points(Some(question.points)),
        "verdict": null,
    });
    Ok((revision, frame))
}

pub async fn show(
    instructor: Instructor,
    place: Place,
    request: HttpRequest,
) -> Result<HttpResponse> {
    let (revision, frame) = find(&instructor, &place).await?;
    let mut values =
        answer_form::values(&instructor, &revision, Draft::in_address(&request)).await?;
    values["frame"] = frame;
    instructor.page(TEMPLATE, values)
}

pub async fn submit(instructor: Instructor, place: Place, body: Bytes) -> Result<HttpResponse> {
    let ((revision, mut frame), form) =
        (find(&instructor, &place).await?, AnswerForm::parse(&body)?);
    let outcome = async {
        if !form.is_move {
            let mark = instructor
                .site
                .grader
                .mark(
                    &revision,
                    instructor.lang,
                    &form.complete_response(&instructor, &revision).await?,
                )
                .await?;
            let voice = Voice {
                lang: instructor.lang,
                wording: &revision.exercise.sample.wording,
            };
            frame["verdict"] = json!({ "correct": mark.correct, "percent": percent(mark.score), "feedback": feedback::for_page(&instructor.catalog, &mark.feedback, voice) });
        }
        Ok(None)
    };
    let outcome = outcome.await;
    form.respond(&instructor, outcome, &revision, TEMPLATE, frame)
        .await
}
