//! A regrade, and the dry run before it.

use std::sync::Arc;

use actix_web::{HttpResponse, web::Path};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    classes::insight,
    course::store::Revision,
    grading::regrading::{self, Plan, Reach},
    progress::percent,
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, done},
        views::{self, Voice, answers},
    },
};

const CHANGES_SHOWN: usize = 30;

fn regradable<'a>(instructor: &'a Instructor, id: &str) -> Result<(&'a Arc<Revision>, Reach)> {
    let entry = instructor.catalog.entry(id).ok_or(Error::NOT_FOUND)?;
    Ok((&entry.revision, Reach::of(&instructor.me, entry.owner)))
}

pub async fn dry_run(instructor: Instructor, id: Path<String>) -> Result<HttpResponse> {
    let ((revision, reach), grader) = (regradable(&instructor, &id)?, &instructor.site.grader);
    let (Plan { tally, marks, .. }, exercise) = (
        regrading::plan(grader, revision, reach).await?,
        &revision.exercise,
    );
    let (question, voice) = (
        grader.question(revision, instructor.lang).await?,
        Voice {
            lang: instructor.lang,
            wording: &exercise.sample.wording,
        },
    );
    let changed = marks
        .iter()
        .filter(|(attempt, mark)| percent(attempt.score) != percent(mark.score));
    let changes = insight::tally(changed, voice.wording, |(attempt, _)| &attempt.response)
        .into_iter()
        .take(CHANGES_SHOWN)
        .map(|((attempt, mark), count)| {
            let mut view = answers::group(
                &exercise.kind,
                &question,
                &attempt.response,
                (count, marks.len()),
                voice,
            );
            (view["was"], view["becomes"]) =
                (json!(percent(attempt.score)), json!(percent(mark.score)));
            view
        });
    let values = json!({ "exercise": views::exercise_link(revision, instructor.lang), "revision": revision.id, "tally": tally, "assignments": regrading::outdated(instructor.database(), revision, reach).await?.1, "changes": changes.collect::<Value>() });
    instructor.page("teach/regrade.html", values)
}

#[derive(Deserialize)]
pub struct Confirmation {
    /// The one that the dry run was about.
    revision: i64,
}

pub async fn apply(
    instructor: Instructor,
    id: Path<String>,
    form: Posted<Confirmation>,
) -> Result<HttpResponse> {
    let ((revision, reach), grader) = (regradable(&instructor, &id)?, &instructor.site.grader);
    crate::error::require(
        form.revision == revision.id,
        crate::error::Error::Conflict("dry-run-outdated"),
    )?;
    regrading::plan(grader, revision, reach)
        .await?
        .apply(grader)
        .await?;
    done(&format!("/teach/exercises/{id}"), "regraded")
}
