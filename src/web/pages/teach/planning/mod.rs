//! The form that makes and edits an assignment.

mod fields;
mod picker;

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

pub use fields::{optional_number, time_field};

use self::{fields::Fields, picker::Picker};
use super::{gradebook::AssignmentPath, in_class::InClass};
use crate::{
    authoring::assigning,
    classes::{
        assignments::{Assignment, Question, Source},
        exposure,
        planning::{self, Plan},
        scoring::with_comma,
    },
    course::public_programs::PublicPrograms,
    ids::{ExerciseId, QuestionId},
    web::{
        error::Result,
        forms::{Baseline, Confirmation, Form, Notice, Outcome},
        local_address::LocalAddress,
        views::assignments::{AssignmentView, question_title, source_title},
    },
};

const TEMPLATE: &str = "classes/assignment-form.html";

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    #[default]
    Save,
    SaveAndPreview,
    Publish,
    Delete,
}

#[derive(Serialize)]
struct PlanningPage<'a> {
    /// `None`, like the baseline, until it is stored.
    assignment: Option<AssignmentView>,
    baseline: Option<Baseline>,
    questions: Vec<QuestionRow<'a>>,
    picker: Picker,
    form: Fields,
}

#[derive(Serialize)]
struct QuestionRow<'a> {
    id: QuestionId,
    exercise: Option<&'a ExerciseId>,
    title: String,
    is_public: bool,
    points: String,
    place: String,
    dropped: bool,
    removed: bool,
}

impl<'a> QuestionRow<'a> {
    fn of(
        instructor: &InClass,
        place: usize,
        question: &'a Question,
        is_public: bool,
        fields: &Fields,
    ) -> Self {
        let mut row = Self {
            id: question.id,
            exercise: question.source.exercise_id(),
            title: question_title(&instructor.catalog, question, instructor.lang),
            is_public,
            points: with_comma(question.points),
            place: place.to_string(),
            dropped: question.dropped,
            removed: false,
        };
        if let Some(typed) = fields.row_of(question.id) {
            row.points = typed.points.to_owned();
            row.place = typed.place.to_owned();
            row.dropped = typed.dropped;
            row.removed = typed.removed;
        }
        row
    }
}

pub async fn blank(instructor: InClass) -> Result<HttpResponse> {
    let zone = instructor.class.zone();
    let usual = || Fields::of(&planning::usual_terms(instructor.now, &zone), &zone);
    let form = instructor.typed(instructor.path()).unwrap_or_else(usual);
    let public = PublicPrograms::of(&instructor.catalog);
    let page = PlanningPage {
        assignment: None,
        baseline: None,
        questions: Vec::new(),
        picker: Picker::new(&instructor, &public, &[], &form),
        form,
    };
    instructor.render_in_class(TEMPLATE, &page)
}

pub async fn moved_to_new(instructor: InClass) -> HttpResponse {
    LocalAddress::from(instructor.address("/assignments/new")).redirect()
}

pub async fn show(instructor: InClass, path: Path<AssignmentPath>) -> Result<HttpResponse> {
    let zone = instructor.class.zone();
    let assignment =
        Assignment::find(instructor.database().reader(), &instructor.class, path.id).await?;
    let questions = assignment
        .all_questions(instructor.database().reader())
        .await?;
    let form = instructor
        .typed(instructor.path())
        .unwrap_or_else(|| Fields::of(&assignment.terms, &zone));
    let public = PublicPrograms::of(&instructor.catalog);
    let mut rows = Vec::new();
    for (place, question) in (1..).zip(&questions) {
        let is_public =
            exposure::is_public(instructor.database(), &public, &question.source).await?;
        rows.push(QuestionRow::of(
            &instructor,
            place,
            question,
            is_public,
            &form,
        ));
    }
    let page = PlanningPage {
        assignment: Some(AssignmentView::of(&assignment, &zone, instructor.now)),
        baseline: Some(instructor.baseline(&Plan::of(&assignment, &questions))),
        questions: rows,
        picker: Picker::new(&instructor, &public, &questions, &form),
        form,
    };
    instructor.render_in_class(TEMPLATE, &page)
}

pub async fn create(instructor: InClass, form: Form) -> Result<Outcome> {
    let fields: Fields = form.fields()?;
    let action = form.action()?;
    let terms = fields.terms(None, &instructor.class.zone())?;
    let additions = fields.additions(action == Action::Publish)?;
    confirm_public(
        &instructor,
        &form,
        exposure::by_creating(&terms, &additions),
    )
    .await?;
    assigning::secure_keys(instructor.site(), &instructor.class, None, &additions).await?;
    let assignment = planning::create(
        instructor.database(),
        &instructor.catalog,
        &instructor.class,
        &terms,
        &additions,
    )
    .await?;
    Ok(what_follows(&instructor, &assignment, action))
}

pub async fn change(
    instructor: InClass,
    path: Path<AssignmentPath>,
    form: Form,
) -> Result<Outcome> {
    let action = form.action()?;
    if action == Action::Delete {
        return delete(&instructor, &path, &form).await;
    }
    let class = &instructor.class;
    let fields: Fields = form.fields()?;
    let edit = form.edit(fields.plan(form.seen()?, &class.zone())?)?;
    let additions = fields.additions(action == Action::Publish)?;
    let entering =
        exposure::by_changing(instructor.database(), class, path.id, &edit, &additions).await?;
    confirm_public(&instructor, &form, entering).await?;
    assigning::secure_keys(instructor.site(), class, Some(path.id), &additions).await?;
    let assignment = planning::change(
        instructor.database(),
        &instructor.catalog,
        class,
        path.id,
        &edit,
        &additions,
    )
    .await?;
    Ok(what_follows(&instructor, &assignment, action))
}

/// Asks first if any of the questions that are `entering` an exam is public.
async fn confirm_public(instructor: &InClass, form: &Form, entering: Vec<Source>) -> Result<()> {
    let catalog = &instructor.catalog;
    let public = exposure::public_among(instructor.database(), catalog, entering).await?;
    let Some(first) = public.first() else {
        return Ok(());
    };
    form.confirm(Confirmation::PublicInExam {
        count: public.len(),
        first: source_title(catalog, first, instructor.lang),
    })
}

async fn delete(instructor: &InClass, path: &AssignmentPath, form: &Form) -> Result<Outcome> {
    let database = instructor.database();
    let assignment = Assignment::find(database.reader(), &instructor.class, path.id).await?;
    planning::check_deletable(database.reader(), &assignment).await?;
    form.confirm(Confirmation::DeleteAssignment {
        title: assignment.terms.title.clone(),
    })?;
    planning::delete(database, &assignment).await?;
    Ok(Outcome::done(
        instructor.address(""),
        Notice::AssignmentDeleted,
    ))
}

fn what_follows(instructor: &InClass, assignment: &Assignment, action: Action) -> Outcome {
    let address = instructor.address(&format!("/assignments/{}", assignment.id));
    match action {
        Action::SaveAndPreview => Outcome::done(format!("{address}/preview/1"), Notice::Saved),
        Action::Publish => Outcome::done(address, Notice::AssignmentPublished),
        _ if assignment.published => Outcome::done(address, Notice::Saved),
        _ => Outcome::done(format!("{address}/edit"), Notice::AssignmentDrafted),
    }
}
