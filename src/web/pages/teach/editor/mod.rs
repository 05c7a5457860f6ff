//! What the two editors share: saving, conflicts and publishing.
//!
//! The page's script saves the form after each change, and then fetches the page for its preview.

mod exercise;
mod lesson;

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use crate::{
    authoring::{
        ExerciseChange,
        drafts::{Draft, Fields, Item},
        opening, previews,
    },
    course::{problems::Severity, publishing::Subject},
    grading::validation::Finding,
    i18n::Locale,
    ids::DraftId,
    playground::Repair,
    web::{
        error::Result,
        forms::{Confirmation, Form, Notice, Outcome, Save},
        roles::Instructor,
    },
};

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    /// Saves, and shows the page again.
    #[default]
    Preview,
    /// Sent by the page's script.
    Save,
    /// Saves over what another window has saved.
    Overwrite,
    Publish,
    /// Publishes over the newer version that has this fingerprint.
    PublishOver(String),
    Discard,

    // An exercise's one-click changes.
    Repair(Repair),
    AddFile(String),
    Stabilize(usize),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Version {
    /// The version of the draft that the window last saw.
    version: i64,
}

/// What `teach/editor.html` shows around either editor.
#[derive(Serialize)]
struct EditorFrame<'a> {
    subject: Subject,
    item_id: Option<&'a str>,
    version: i64,
    /// Whether the fields are not what is stored.
    is_unsaved: bool,
    /// Whether another window has saved since these fields were opened.
    is_stale: bool,
    overtaken_by: Option<&'a str>,
}

#[derive(Serialize)]
struct FindingView {
    severity: Severity,
    html: String,
}

impl FindingView {
    fn of(finding: &Finding, locale: Locale) -> Self {
        Self {
            severity: finding.severity,
            html: finding.flaw.message(locale).to_html(),
        }
    }
}

impl Action {
    fn exercise_change(&self) -> Option<ExerciseChange> {
        match self {
            Self::Repair(repair) => Some(ExerciseChange::Repair(*repair)),
            Self::AddFile(name) => Some(ExerciseChange::AddFile(name.clone())),
            Self::Stabilize(index) => Some(ExerciseChange::Stabilize(*index)),
            Self::Preview
            | Self::Save
            | Self::Overwrite
            | Self::Publish
            | Self::PublishOver(_)
            | Self::Discard => None,
        }
    }
}

fn fields_in(form: &Form, subject: Subject) -> Result<Fields> {
    Ok(match subject {
        Subject::Exercise => Fields::Exercise(form.fields()?),
        Subject::Lesson => Fields::Lesson(form.fields()?),
    })
}

pub async fn show(instructor: Instructor, id: Path<DraftId>) -> Result<HttpResponse> {
    let draft = Draft::find(instructor.database(), &instructor.account, *id).await?;
    let mut fields = draft.fields()?;
    let mut frame = EditorFrame {
        subject: draft.subject,
        item_id: draft.item_id.as_deref(),
        version: draft.version,
        is_unsaved: false,
        is_stale: false,
        overtaken_by: draft.overtaken_by(&instructor.catalog),
    };
    if let Some(form) = instructor.returned_form(instructor.path())
        && let Ok(typed) = fields_in(form, draft.subject)
        && typed != fields
    {
        fields = typed;
        frame.version = form.fields::<Version>()?.version;
        frame.is_unsaved = true;
        frame.is_stale = frame.version != draft.version;
    }
    let item_id = draft.item_id_or_new();
    match &fields {
        Fields::Exercise(fields) => exercise::render(&instructor, frame, fields, &item_id).await,
        Fields::Lesson(fields) => lesson::render(&instructor, frame, fields, &item_id).await,
    }
}

pub async fn send(instructor: Instructor, id: Path<DraftId>, form: Form) -> Result<Outcome> {
    let mut draft = Draft::find(instructor.database(), &instructor.account, *id).await?;
    let action = form.action()?;
    if let Action::Discard = action {
        form.confirm(Confirmation::DiscardDraft)?;
        draft.discard(instructor.database().writer()).await?;
        return Ok(Outcome::done("/teach", Notice::DraftDiscarded));
    }
    let fields = save(&instructor, &mut draft, &form, &action).await?;
    match action {
        Action::Save => Ok(Outcome::Saved(Save {
            version: Some(draft.version),
            will_count: None,
        })),
        Action::Publish => publish(&instructor, &form, &draft, &fields, None).await,
        Action::PublishOver(fingerprint) => {
            publish(&instructor, &form, &draft, &fields, Some(&fingerprint)).await
        }
        _ => Ok(Outcome::go_to(instructor.path())),
    }
}

/// Saves the form's fields with any one-click change made, and returns them.
async fn save(
    instructor: &Instructor,
    draft: &mut Draft,
    form: &Form,
    action: &Action,
) -> Result<Fields> {
    let mut fields = fields_in(form, draft.subject)?;
    if let Fields::Exercise(fields) = &mut fields
        && let Some(change) = action.exercise_change()
    {
        fields.apply(&instructor.site().sandbox, change).await?;
    }
    let seen = match action {
        Action::Overwrite => draft.version,
        _ => form.fields::<Version>()?.version,
    };
    draft.save(instructor.database(), seen, &fields).await?;
    Ok(fields)
}

async fn publish(
    instructor: &Instructor,
    form: &Form,
    draft: &Draft,
    fields: &Fields,
    replacing: Option<&str>,
) -> Result<Outcome> {
    let site = instructor.site();
    let item = previews::validated(
        &site.sandbox,
        fields,
        &draft.item_id_or_new(),
        instructor.lang,
    )
    .await?;
    if let Item::Exercise(exercise, _) = &item
        && !exercise.private
        && opening::would_spoil_an_exam(site, &instructor.account, &exercise.id).await?
    {
        form.confirm(Confirmation::OpenExamExercise)?;
    }
    draft
        .publish(site, &instructor.account, &item, replacing)
        .await?;
    let address = match item {
        Item::Exercise(exercise, _) => format!("/teach/exercises/{}", exercise.id),
        Item::Lesson(lesson) => format!("/lessons/{}", lesson.id),
    };
    Ok(Outcome::done(address, Notice::Published))
}
