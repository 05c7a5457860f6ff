//! An assignment as a learner will see it. Answers are graded and not stored.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use super::in_class::InClass;
use crate::{
    answering::supervising::{self, Preview},
    classes::scoring::with_comma,
    grading::percent,
    ids::AssignmentId,
    web::{
        error::Result,
        forms::{Form, Outcome},
        local_address::LocalAddress,
        pages::answer_form::{self, AnswerForm},
        views::{Translator, assignments::AssignmentView, feedback::FeedbackView},
    },
};

/// The parameter that asks for the verdict on the kept form.
const CHECKED: &str = "checked";

#[derive(Deserialize)]
pub struct PreviewPath {
    id: AssignmentId,
    /// The question's number, from 1.
    number: usize,
}

#[derive(Serialize)]
struct Frame {
    assignment: AssignmentView,
    address: String,
    number: usize,
    count: usize,
    points: String,
    verdict: Option<VerdictView>,
}

#[derive(Serialize)]
struct VerdictView {
    correct: bool,
    percent: u8,
    feedback: FeedbackView,
}

async fn find(instructor: &InClass, path: &PreviewPath) -> Result<Preview> {
    Ok(supervising::preview(
        instructor.site(),
        &instructor.class,
        path.id,
        path.number,
        instructor.lang,
    )
    .await?)
}

async fn verdict(instructor: &InClass, preview: &Preview) -> Option<VerdictView> {
    instructor.here.parameter(CHECKED)?;
    let submission = AnswerForm::returned(instructor)?.submission();
    let verdict = preview
        .try_out(instructor.site(), &submission, instructor.lang)
        .await
        .ok()?;
    let translator = Translator {
        lang: instructor.lang,
        wording: &preview.asked.revision.exercise.sample.wording,
    };
    Some(VerdictView {
        correct: verdict.correct,
        percent: percent(
            preview
                .assignment
                .terms
                .scoring
                .points_for(verdict.score, 1.0),
        ),
        feedback: FeedbackView::of(&instructor.catalog, &verdict.feedback, translator),
    })
}

pub async fn show(instructor: InClass, path: Path<PreviewPath>) -> Result<HttpResponse> {
    let preview = find(&instructor, &path).await?;
    let frame = Frame {
        assignment: AssignmentView::of(
            &preview.assignment,
            &instructor.class.zone(),
            instructor.now,
        ),
        address: instructor.address(&format!("/assignments/{}", path.id)),
        number: path.number,
        count: preview.count,
        points: with_comma(preview.points),
        verdict: verdict(&instructor, &preview).await,
    };
    let fields = answer_form::brought_answer(&instructor).unwrap_or_default();
    answer_form::render(
        &instructor,
        "classes/preview.html",
        preview.asked,
        fields,
        frame,
    )
}

pub async fn send(instructor: InClass, path: Path<PreviewPath>, form: Form) -> Result<Outcome> {
    let form = AnswerForm::read(&form)?;
    if !form.is_submitted() {
        return Ok(form.back_to_page(&instructor));
    }
    // The page grades it again. This is for the error, if it is no answer.
    find(&instructor, &path)
        .await?
        .try_out(instructor.site(), &form.submission(), instructor.lang)
        .await?;
    Ok(Outcome::GoWithForm(
        LocalAddress::new(instructor.path()).with(CHECKED, true),
    ))
}
