//! An instructor's classes and drafts.

use actix_web::HttpResponse;
use serde::Serialize;

use super::publications::PastedProgram;
use crate::{
    authoring::{
        drafts::{self, Draft},
        key_doubts,
    },
    classes::{self, ClassSettings, ClassSummary},
    course::publishing::Subject,
    ids::DraftId,
    web::{
        error::Result,
        forms::{Form, Outcome},
        roles::Instructor,
        views::{
            key_doubts::DoubtView,
            widgets::{Moment, time_zones},
        },
    },
};

const LONGEST_DRAFT_NAME: usize = 70;

#[derive(Serialize)]
struct HomePage {
    classes: Vec<ClassSummary>,
    drafts: Vec<DraftRow>,
    key_doubts: Vec<DoubtView>,
    new_class: ClassSettings,
    source: String,
    time_zones: Vec<String>,
}

#[derive(Serialize)]
struct DraftRow {
    id: DraftId,
    subject: Subject,
    name: String,
    at: Moment,
}

impl DraftRow {
    fn of(draft: &Draft) -> Self {
        let name = draft
            .fields()
            .map(|fields| fields.name())
            .unwrap_or_default();
        Self {
            id: draft.id,
            subject: draft.subject,
            name: name.chars().take(LONGEST_DRAFT_NAME).collect(),
            at: Moment::of(draft.saved_at),
        }
    }
}

pub async fn show(instructor: Instructor) -> Result<HttpResponse> {
    let database = instructor.database();
    let doubts = key_doubts::of(instructor.site(), &instructor.account).await?;
    let page = HomePage {
        classes: classes::taught_by(database, &instructor.account).await?,
        drafts: drafts::of(database, &instructor.account)
            .await?
            .iter()
            .map(DraftRow::of)
            .collect(),
        key_doubts: DoubtView::all(doubts, &instructor.catalog, instructor.lang),
        new_class: instructor.typed("/teach/classes").unwrap_or_default(),
        source: instructor
            .typed::<PastedProgram>("/teach/exercises")
            .unwrap_or_default()
            .source,
        time_zones: time_zones(),
    };
    instructor.render("teach/home.html", &page)
}

pub async fn new_class(instructor: Instructor, form: Form) -> Result<Outcome> {
    let ClassSettings {
        name, time_zone, ..
    } = form.fields()?;
    let class = classes::create(
        instructor.database(),
        instructor.account.id,
        &name,
        &time_zone,
    )
    .await?;
    Ok(Outcome::go_to(format!("/teach/classes/{class}")))
}
