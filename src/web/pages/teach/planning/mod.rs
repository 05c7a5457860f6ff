//! The form that makes and edits an assignment.

mod fields;

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

pub use fields::{optional_number, time_field};

use self::fields::Fields;
use super::{gradebook::AssignmentPath, in_class::InClass};
use crate::{
    authoring::assigning,
    classes::{
        assignments::{Assignment, Question},
        planning::{self, Plan},
        scoring::with_comma,
    },
    course::catalog::BankEntry,
    engine::teaching::Concept,
    ids::{ExerciseId, QuestionId},
    web::{
        error::Result,
        forms::{Baseline, Confirmation, Form, Notice, Outcome},
        local_address::LocalAddress,
        views::{
            assignments::{AssignmentView, question_title},
            course::{ExerciseLink, LessonLink},
        },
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
    shelves: Vec<Shelf>,
    concepts: Vec<Concept>,
    form: Fields,
}

#[derive(Serialize)]
struct QuestionRow<'a> {
    id: QuestionId,
    exercise: Option<&'a ExerciseId>,
    title: String,
    points: String,
    place: String,
    dropped: bool,
    removed: bool,
}

/// Exercises that can be added, under one heading.
#[derive(Serialize)]
struct Shelf {
    title: String,
    is_open: bool,
    has_ticked: bool,
    exercises: Vec<ExerciseLink>,
}

impl<'a> QuestionRow<'a> {
    fn of(instructor: &InClass, place: usize, question: &'a Question, fields: &Fields) -> Self {
        let mut row = Self {
            id: question.id,
            exercise: question.source.exercise_id(),
            title: question_title(&instructor.catalog, question, instructor.lang),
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

/// What can still be added: the instructor's own exercises first, and then lesson by lesson.
fn shelves(instructor: &InClass, questions: &[Question], fields: &Fields) -> Vec<Shelf> {
    let catalog = &instructor.catalog;
    let is_asked = |id| {
        questions
            .iter()
            .any(|question| question.source.exercise_id() == Some(id))
    };
    let (own, others): (Vec<&BankEntry>, Vec<&BankEntry>) = catalog
        .bank
        .iter()
        .filter(|entry| !entry.archived && !is_asked(&entry.revision.exercise.id))
        .partition(|entry| entry.owner == Some(instructor.account.id));
    let shelf = |title, entries: &[&BankEntry], is_own: bool| {
        let has_ticked = entries
            .iter()
            .any(|entry| fields.exercise.contains(&entry.revision.exercise.id));
        let exercises = entries
            .iter()
            .map(|entry| ExerciseLink::of(&entry.revision.exercise, instructor.lang));
        Shelf {
            title,
            is_open: is_own || has_ticked,
            has_ticked,
            exercises: exercises.collect(),
        }
    };
    let lesson_of = |entry: &BankEntry| catalog.lesson_of(&entry.revision.exercise);
    let lesson_id = |entry: &BankEntry| lesson_of(entry).map(|lesson| &lesson.lesson.id);

    let mut shelves = Vec::new();
    if !own.is_empty() {
        shelves.push(shelf(instructor.locale().text("my-exercises"), &own, true));
    }
    for entries in others.chunk_by(|one, other| lesson_id(one) == lesson_id(other)) {
        let title = match lesson_of(entries[0]) {
            Some(lesson) => LessonLink::of(lesson, instructor.lang).title.text,
            None => instructor.locale().text("other-exercises"),
        };
        shelves.push(shelf(title, entries, false));
    }
    shelves
}

pub async fn blank(instructor: InClass) -> Result<HttpResponse> {
    let zone = instructor.class.zone();
    let usual = || Fields::of(&planning::usual_terms(instructor.now, &zone), &zone);
    let form = instructor.typed(instructor.path()).unwrap_or_else(usual);
    let page = PlanningPage {
        assignment: None,
        baseline: None,
        questions: Vec::new(),
        shelves: shelves(&instructor, &[], &form),
        concepts: Concept::ALL.into(),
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
    let rows = (1..)
        .zip(&questions)
        .map(|(place, question)| QuestionRow::of(&instructor, place, question, &form));
    let page = PlanningPage {
        assignment: Some(AssignmentView::of(&assignment, &zone, instructor.now)),
        baseline: Some(instructor.baseline(&Plan::of(&assignment, &questions))),
        questions: rows.collect(),
        shelves: shelves(&instructor, &questions, &form),
        concepts: Concept::ALL.into(),
        form,
    };
    instructor.render_in_class(TEMPLATE, &page)
}

pub async fn create(instructor: InClass, form: Form) -> Result<Outcome> {
    let fields: Fields = form.fields()?;
    let action = form.action()?;
    let terms = fields.terms(None, &instructor.class.zone())?;
    let additions = fields.additions(action == Action::Publish)?;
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
