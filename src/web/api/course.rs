//! Lessons and exercises.

use std::collections::BTreeMap;

use actix_web::web::{Data, Json, Path};
use serde::Serialize;
use utoipa::ToSchema;

use super::{caller::Anonymous, schemas};
use crate::{
    answering::{Asked, exercises},
    course::{Exercise, KindName, catalog::LessonEntry},
    engine::ModuleKind,
    i18n::Lang,
    ids::{ExerciseId, LessonId},
    web::{app::App, error::Result},
};

#[derive(Serialize, ToSchema)]
pub struct LessonSummary {
    #[schema(value_type = String)]
    id: LessonId,
    #[schema(required)]
    title: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ExerciseSummary {
    #[schema(value_type = String)]
    id: ExerciseId,
    #[schema(value_type = Option<String>, required)]
    lesson: Option<LessonId>,
    #[schema(schema_with = schemas::kind)]
    kind: KindName,
    #[schema(required)]
    title: Option<String>,
}

/// An exercise with its question. `docs/api.md` says which fields each kind has.
#[derive(Serialize, ToSchema)]
pub struct ExerciseQuestion {
    #[serde(flatten)]
    summary: ExerciseSummary,
    /// Markdown.
    #[schema(required)]
    prompt: Option<String>,
    code: String,
    #[schema(schema_with = schemas::module)]
    module: ModuleKind,
    /// The program's data files, by name.
    files: BTreeMap<String, String>,
    /// The lines that the question is about.
    lines: Vec<String>,
    /// The exit codes to choose from, where the program may fail.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<u32>)]
    endings: Vec<u8>,
    /// The values that an element of a response's `choices` can take.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<String>,
    /// Orders to tick, or the choices of each slot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<Vec<String>>,
    /// The choice that each slot starts with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    start: Vec<usize>,
}

impl ExerciseSummary {
    pub fn of(exercise: &Exercise, lang: Lang) -> Self {
        Self {
            id: exercise.id.clone(),
            lesson: exercise.lesson.clone(),
            kind: exercise.kind.name(),
            title: exercise.title.nearest(lang).map(|(_, title)| title.clone()),
        }
    }
}

/// List the lessons
#[utoipa::path(
    get, path = "/lessons",
    responses((status = 200, description = "In teaching order", body = Vec<LessonSummary>)),
)]
pub async fn list_lessons(app: Data<App>, caller: Anonymous) -> Json<Vec<LessonSummary>> {
    let summary = |entry: &LessonEntry| LessonSummary {
        id: entry.lesson.id.clone(),
        title: entry
            .text
            .nearest(caller.0.lang)
            .map(|(_, text)| text.title.clone()),
    };
    Json(
        app.site
            .catalog
            .current()
            .lessons
            .iter()
            .map(summary)
            .collect(),
    )
}

/// List the public exercises
#[utoipa::path(
    get, path = "/exercises",
    responses((status = 200, description = "In teaching order", body = Vec<ExerciseSummary>)),
)]
pub async fn list_exercises(app: Data<App>, caller: Anonymous) -> Json<Vec<ExerciseSummary>> {
    let catalog = app.site.catalog.current();
    let exercises = catalog.public_exercises();
    Json(
        exercises
            .map(|revision| ExerciseSummary::of(&revision.exercise, caller.0.lang))
            .collect(),
    )
}

/// Get an exercise or a practice problem
#[utoipa::path(
    get, path = "/exercises/{id}", params(("id" = String, Path)),
    responses((status = 200, description = "Its question", body = ExerciseQuestion)),
)]
pub async fn show_exercise(
    app: Data<App>,
    caller: Anonymous,
    id: Path<ExerciseId>,
) -> Result<Json<ExerciseQuestion>> {
    let lang = caller.0.lang;
    let Asked { revision, question } = exercises::read(&app.site, &caller.0, &id).await?;
    let exercise = &revision.exercise;
    let program = exercise.sample.in_language(lang);
    Ok(Json(ExerciseQuestion {
        summary: ExerciseSummary::of(exercise, lang),
        prompt: exercise
            .prompt
            .nearest(lang)
            .map(|(_, prompt)| prompt.clone()),
        code: program.source,
        module: program.module,
        files: program.files,
        lines: question.lines,
        endings: question.endings,
        choices: question.choices,
        options: question.options,
        start: question.start,
    }))
}
