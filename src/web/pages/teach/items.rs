//! Starting, copying, moving and archiving exercises and lessons.

use actix_multipart::form::{MultipartForm, bytes::Bytes as File, text::Text};
use actix_web::{HttpResponse, web::Path};
use serde::Deserialize;
use serde_json::{Value, json};

use super::home;
use crate::{
    authoring::{ExerciseFields, LessonFields, drafts},
    course::{
        publishing::{self, Subject},
        store::Catalog,
    },
    engine::{Program, teaching::Statement},
    text,
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, done, is_chosen, redirect},
    },
};

const MOST_FILES: usize = 100;

fn to_draft(id: i64) -> HttpResponse {
    redirect(&format!("/teach/drafts/{id}"))
}

#[derive(MultipartForm)]
pub struct Programs {
    csrf: Text<String>,
    source: Option<Text<String>>,
    files: Vec<File>,
}

fn fields_from(file: &File, instructor: &Instructor) -> Result<ExerciseFields> {
    let name = file.file_name.as_deref().unwrap_or_default();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let (ending, refusal) = (ending.to_lowercase(), |rule| {
        Err(Error::Explained(Statement::new(rule).name("name", name)))
    });
    if !["js", "mjs", "cjs"].contains(&ending.as_str()) {
        return refusal("not-a-program");
    }
    if file.data.len() > Program::MAX_SOURCE_BYTES {
        return refusal("program-too-large");
    }
    let mut fields = ExerciseFields {
        source: text::decode(&file.data),
        is_module: ending == "mjs",
        ..ExerciseFields::default()
    };
    *if instructor.lang == crate::i18n::Lang::Ru {
        &mut fields.title_ru
    } else {
        &mut fields.title_uk
    } = stem.to_owned();
    Ok(fields)
}

/// One draft for what was pasted, and one for each file.
pub async fn new_exercises(
    instructor: Instructor,
    MultipartForm(form): MultipartForm<Programs>,
) -> Result<HttpResponse> {
    let source = form.source.map(Text::into_inner).unwrap_or_default();
    let begun = async {
        instructor.check_csrf(&form.csrf)?;
        let mut all = form
            .files
            .iter()
            .filter(|file| is_chosen(file))
            .map(|file| fields_from(file, &instructor))
            .collect::<Result<Vec<_>>>()?;
        if all.len() > MOST_FILES {
            return Err(Error::invalid("many-files"));
        }
        if all.is_empty() || !source.trim().is_empty() {
            all.push(ExerciseFields {
                source: source.clone(),
                ..ExerciseFields::default()
            });
        }
        let mut ids = Vec::new();
        for fields in &all {
            ids.push(
                drafts::begin(
                    instructor.database(),
                    &instructor.me,
                    Subject::Exercise,
                    fields,
                )
                .await?,
            );
        }
        if let [only] = ids[..] {
            Ok(to_draft(only))
        } else {
            done("/teach", "drafts-made")
        }
    };
    match begun.await {
        Err(error) => home::page(&instructor, &Default::default(), &source, Some(&error)).await,
        reply => reply,
    }
}

pub async fn new_lesson(instructor: Instructor, _: Posted) -> Result<HttpResponse> {
    Ok(to_draft(
        drafts::begin(
            instructor.database(),
            &instructor.me,
            Subject::Lesson,
            &LessonFields::default(),
        )
        .await?,
    ))
}

fn fields_of(catalog: &Catalog, subject: Subject, id: &str) -> Result<Value> {
    let fields = match subject {
        Subject::Exercise => catalog
            .entry(id)
            .map(|entry| json!(ExerciseFields::of(&entry.revision.exercise))),
        Subject::Lesson => catalog
            .any_lesson(id)
            .map(|entry| json!(LessonFields::of(&entry.lesson))),
    };
    fields.ok_or(Error::NOT_FOUND)
}

pub async fn edit(
    instructor: Instructor,
    path: Path<(Subject, String)>,
    _: Posted,
) -> Result<HttpResponse> {
    let ((subject, id), catalog) = (path.into_inner(), &instructor.catalog);
    Ok(to_draft(
        drafts::resume(
            instructor.database(),
            catalog,
            &instructor.me,
            subject,
            &id,
            &fields_of(catalog, subject, &id)?,
        )
        .await?,
    ))
}

pub async fn copy(
    instructor: Instructor,
    path: Path<(Subject, String)>,
    _: Posted,
) -> Result<HttpResponse> {
    let mut fields = fields_of(&instructor.catalog, path.0, &path.1)?;
    // Or the lesson would show the exercise twice.
    fields["lesson"] = json!("");
    Ok(to_draft(
        drafts::begin(instructor.database(), &instructor.me, path.0, &fields).await?,
    ))
}

#[derive(Deserialize)]
pub struct Shelving {
    archived: bool,
}

pub async fn archive(
    instructor: Instructor,
    path: Path<(Subject, String)>,
    form: Posted<Shelving>,
) -> Result<HttpResponse> {
    let (subject, id) = path.into_inner();
    drafts::check_may_change(&instructor.catalog, &instructor.me, subject, &id)?;
    publishing::set_archived(instructor.database(), subject, &id, form.archived).await?;
    instructor.site.refresh_catalog().await?;
    let back = if subject == Subject::Lesson {
        "/teach/lessons".to_owned()
    } else {
        format!("/teach/exercises/{id}")
    };
    done(
        &back,
        if form.archived {
            "archived"
        } else {
            "restored"
        },
    )
}

pub async fn move_up(instructor: Instructor, id: Path<String>, _: Posted) -> Result<HttpResponse> {
    drafts::check_may_change(&instructor.catalog, &instructor.me, Subject::Lesson, &id)?;
    publishing::move_lesson_up(instructor.database(), &id).await?;
    instructor.site.refresh_catalog().await?;
    Ok(redirect("/teach/lessons"))
}
