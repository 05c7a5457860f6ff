//! The buttons that start, edit, copy, open, move and archive exercises and lessons.

use actix_web::web::Path;
use serde::Deserialize;

use crate::{
    authoring::{
        ExerciseFields, bank,
        drafts::{self, Fields},
        opening,
    },
    course::publishing::Subject,
    ids::{DraftId, ExerciseId, LessonId},
    web::{
        error::Result,
        forms::{Confirmation, Form, Notice, Outcome, Upload},
        roles::Instructor,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PastedProgram {
    pub source: String,
}

#[derive(Deserialize)]
pub struct ItemPath {
    subject: Subject,
    id: String,
}

#[derive(Deserialize)]
struct Shelving {
    archived: bool,
}

fn to_editor(draft: DraftId) -> Outcome {
    Outcome::go_to(format!("/teach/drafts/{draft}"))
}

pub async fn new_exercises(instructor: Instructor, form: Form) -> Result<Outcome> {
    let PastedProgram { source } = form.fields()?;
    let of_file = |file: &Upload| ExerciseFields::of_file(&file.name, &file.bytes, instructor.lang);
    let files = form.files.iter().map(of_file).collect::<Result<_, _>>()?;
    let begun =
        drafts::begin_exercises(instructor.database(), &instructor.account, files, &source).await?;
    Ok(match begun[..] {
        [only] => to_editor(only),
        _ => Outcome::done("/teach", Notice::DraftsMade),
    })
}

pub async fn new_lesson(instructor: Instructor) -> Result<Outcome> {
    let blank = Fields::Lesson(Box::default());
    Ok(to_editor(
        drafts::begin(instructor.database(), &instructor.account, &blank).await?,
    ))
}

pub async fn edit(instructor: Instructor, item: Path<ItemPath>) -> Result<Outcome> {
    Ok(to_editor(
        drafts::resume(
            instructor.site(),
            &instructor.account,
            item.subject,
            &item.id,
        )
        .await?,
    ))
}

pub async fn copy(instructor: Instructor, item: Path<ItemPath>) -> Result<Outcome> {
    Ok(to_editor(
        drafts::copy(
            instructor.site(),
            &instructor.account,
            item.subject,
            &item.id,
        )
        .await?,
    ))
}

pub async fn put_in_course(
    instructor: Instructor,
    id: Path<ExerciseId>,
    form: Form,
) -> Result<Outcome> {
    let site = instructor.site();
    if opening::would_spoil_an_exam(site, &instructor.account, &id).await? {
        form.confirm(Confirmation::OpenExamExercise)?;
    }
    opening::put_in_course(site, &instructor.account, &id).await?;
    Ok(Outcome::done(
        format!("/teach/exercises/{id}"),
        Notice::PutInCourse,
    ))
}

pub async fn archive(instructor: Instructor, item: Path<ItemPath>, form: Form) -> Result<Outcome> {
    let Shelving { archived } = form.fields()?;
    bank::set_archived(
        instructor.site(),
        &instructor.account,
        item.subject,
        &item.id,
        archived,
    )
    .await?;
    let back = match item.subject {
        Subject::Exercise => format!("/teach/exercises/{}", item.id),
        Subject::Lesson => "/teach/lessons".to_owned(),
    };
    Ok(Outcome::done(
        back,
        if archived {
            Notice::Archived
        } else {
            Notice::Restored
        },
    ))
}

pub async fn move_up(instructor: Instructor, id: Path<LessonId>) -> Result<Outcome> {
    bank::move_lesson_up(instructor.site(), &instructor.account, &id).await?;
    Ok(Outcome::go_to("/teach/lessons"))
}
