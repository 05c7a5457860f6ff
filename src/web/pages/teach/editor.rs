//! What the two editors share: saving, conflicts and publishing. The page's script sends the same form after each change.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    authoring::{
        ExerciseFields, LessonFields,
        drafts::{Draft, Item},
    },
    course::{
        problems::{Flaw, Severity},
        publishing::Subject,
    },
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, done, parse, redirect},
    },
};

/// What the fields come to.
pub struct Preview {
    /// `None` if they cannot be published.
    pub item: Option<Item>,
    pub findings: Vec<(Severity, Flaw)>,
    pub values: Value,
}

pub trait Editor: Default + Serialize + DeserializeOwned {
    const TEMPLATE: &str;

    /// Does what a button of this editor's own asks for.
    async fn press(&mut self, _instructor: &Instructor, _form: &[u8]) -> Result<()> {
        Ok(())
    }

    async fn preview(&self, instructor: &Instructor, id: &str) -> Preview;
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Controls {
    version: i64,
    /// Sent by the script, which takes the new preview from the reply.
    live: bool,
    publish: bool,
    /// Publish over this newer version.
    replace: Option<String>,
    /// Save over what another window has saved.
    overwrite: bool,
    discard: bool,
}

fn page<E: Editor>(
    instructor: &Instructor,
    draft: &Draft,
    version: i64,
    fields: &E,
    preview: Preview,
    error: Option<&Error>,
) -> Result<HttpResponse> {
    let finding = |(severity, flaw): &(Severity, Flaw)| json!({ "severity": severity, "html": flaw.message(instructor.locale()).to_html() });
    let values = json!({
        "version": version,
        "item_id": draft.item_id,
        "subject": draft.subject,
        "overtaken_by": draft.overtaken_by(&instructor.catalog),
        "is_stale": version != draft.version,
        "fields": fields,
        "findings": preview.findings.iter().map(finding).collect::<Value>(),
    });
    let mut all = preview.values;
    all["editor"] = values;
    instructor.page_after(error, E::TEMPLATE, all)
}

async fn open<E: Editor>(instructor: &Instructor, draft: Draft) -> Result<HttpResponse> {
    let fields: E = draft.fields();
    page(
        instructor,
        &draft,
        draft.version,
        &fields,
        fields.preview(instructor, &draft.item_id_or_new()).await,
        None,
    )
}

pub async fn show(instructor: Instructor, id: Path<i64>) -> Result<HttpResponse> {
    let draft = Draft::find(instructor.database(), &instructor.me, *id).await?;
    match draft.subject {
        Subject::Exercise => open::<ExerciseFields>(&instructor, draft).await,
        Subject::Lesson => open::<LessonFields>(&instructor, draft).await,
    }
}

async fn publish(
    instructor: &Instructor,
    draft: &Draft,
    item: Option<&Item>,
    replacing: Option<&str>,
) -> Result<HttpResponse> {
    let item = item.ok_or(Error::invalid("cannot-publish"))?;
    draft
        .publish(
            instructor.database(),
            &instructor.catalog,
            &instructor.me,
            item,
            replacing,
        )
        .await?;
    instructor.site.refresh_catalog().await?;
    match item {
        Item::Exercise(exercise) => done(&format!("/teach/exercises/{}", exercise.id), "published"),
        Item::Lesson(lesson) => done(&format!("/lessons/{}", lesson.id), "published"),
    }
}

async fn take<E: Editor>(
    instructor: &Instructor,
    mut draft: Draft,
    form: Posted<Controls>,
) -> Result<HttpResponse> {
    let (mut fields, seen): (E, _) = (
        parse(&form.body)?,
        if form.overwrite {
            draft.version
        } else {
            form.version
        },
    );
    let pressed = fields.press(instructor, &form.body).await;
    let saved = draft
        .save(instructor.database(), seen, &fields)
        .await
        .map_err(Error::from);
    let (version, wants_publishing) = (
        if saved.is_ok() { draft.version } else { seen },
        form.publish || form.replace.is_some(),
    );
    let outcome = saved.and(pressed);
    if outcome.is_ok() && !wants_publishing && !form.live {
        return Ok(redirect(&instructor.path));
    }
    let preview = fields.preview(instructor, &draft.item_id_or_new()).await;
    let error = match outcome {
        Ok(()) if wants_publishing => {
            match publish(
                instructor,
                &draft,
                preview.item.as_ref(),
                form.replace.as_deref(),
            )
            .await
            {
                Ok(reply) => return Ok(reply),
                Err(error) => Some(error),
            }
        }
        other => other.err(),
    };
    page(
        instructor,
        &draft,
        version,
        &fields,
        preview,
        error.as_ref(),
    )
}

pub async fn submit(
    instructor: Instructor,
    id: Path<i64>,
    form: Posted<Controls>,
) -> Result<HttpResponse> {
    let draft = Draft::find(instructor.database(), &instructor.me, *id).await?;
    if form.discard {
        draft.discard(instructor.database()).await?;
        return done("/teach", "draft-discarded");
    }
    match draft.subject {
        Subject::Exercise => take::<ExerciseFields>(&instructor, draft, form).await,
        Subject::Lesson => take::<LessonFields>(&instructor, draft, form).await,
    }
}
