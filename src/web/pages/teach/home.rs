//! An instructor's classes and drafts.

use actix_web::HttpResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    authoring::{ExerciseFields, LessonFields, drafts},
    classes,
    course::{LessonText, publishing::Subject},
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, redirect},
        views,
    },
};

const LONGEST_HINT: usize = 70;

#[derive(Default, Deserialize, serde::Serialize)]
pub struct NewClass {
    name: String,
    time_zone: String,
}

/// A draft goes by its title, or else by how its program starts.
fn draft_view(draft: &drafts::Draft) -> Value {
    let names = match draft.subject {
        Subject::Exercise => {
            let ExerciseFields {
                title_uk,
                title_ru,
                source,
                ..
            } = draft.fields();
            vec![title_uk, title_ru, crate::text::tidy(&source)]
        }
        Subject::Lesson => {
            let LessonFields {
                text_uk, text_ru, ..
            } = draft.fields();
            [text_uk, text_ru]
                .map(|text| LessonText::parse(&text).title)
                .into()
        }
    };
    let name: String = names
        .iter()
        .find(|name| !name.trim().is_empty())
        .iter()
        .flat_map(|name| name.chars())
        .take(LONGEST_HINT)
        .collect();
    json!({ "id": draft.id, "subject": draft.subject, "name": name, "at": views::moment(draft.saved_at) })
}

/// `source` is a pasted program that could not be made a draft.
pub async fn page(
    instructor: &Instructor,
    typed: &NewClass,
    source: &str,
    error: Option<&Error>,
) -> Result<HttpResponse> {
    let values = json!({
        "classes": classes::taught_by(instructor.database(), &instructor.me).await?,
        "drafts": drafts::of(instructor.database(), &instructor.me).await?.iter().map(draft_view).collect::<Value>(),
        "typed": typed,
        "source": source,
        "time_zones": super::time_zones(),
    });
    instructor.page_after(error, "teach/home.html", values)
}

pub async fn show(instructor: Instructor) -> Result<HttpResponse> {
    page(&instructor, &NewClass::default(), "", None).await
}

pub async fn new_class(instructor: Instructor, form: Posted<NewClass>) -> Result<HttpResponse> {
    match classes::create(
        instructor.database(),
        instructor.me.id,
        &form.name,
        &form.time_zone,
    )
    .await
    {
        Ok(class) => Ok(redirect(&format!("/teach/classes/{class}"))),
        Err(error) => page(&instructor, &form, "", Some(&error.into())).await,
    }
}
