//! A regrade, and the dry run that confirms it.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use crate::{
    authoring::regrading::{Change, Counts, DryRun, Regrade},
    grading::{Group, percent},
    ids::{ExerciseId, RevisionId},
    web::{
        error::Result,
        forms::{Form, Notice, Outcome},
        roles::Instructor,
        views::{answers::AnswerWriter, course::ExerciseLink},
    },
};

const CHANGES_SHOWN: usize = 300;

#[derive(Serialize)]
struct RegradePage {
    exercise: ExerciseLink,
    revision: RevisionId,
    counts: Counts,
    /// How many assignments would move to the current revision.
    assignments: usize,
    changes: Vec<ChangeRow>,
    changes_not_shown: usize,
    back: String,
}

#[derive(Serialize)]
struct ChangeRow {
    lines: Vec<String>,
    count: usize,
    was: u8,
    becomes: u8,
}

#[derive(Deserialize)]
struct DryRunOf {
    revision: RevisionId,
}

/// Where a regrade is offered. A personal variant has no page of its own.
fn page_of(exercise: &ExerciseId) -> String {
    if exercise.is_generated() {
        "/teach".to_owned()
    } else {
        format!("/teach/exercises/{exercise}")
    }
}

pub async fn dry_run(instructor: Instructor, id: Path<ExerciseId>) -> Result<HttpResponse> {
    let lang = instructor.lang;
    let regrade = Regrade::of(instructor.site(), &instructor.account, &id).await?;
    let DryRun {
        counts,
        questions,
        changes,
    } = regrade.dry_run(lang).await?;
    let exercise = &regrade.revision.exercise;
    let row = |Group { first, count }: &Group<Change>| {
        let writer = AnswerWriter {
            exercise: &first.revision.exercise,
            question: &questions[&first.revision.id],
            lang,
        };
        ChangeRow {
            lines: writer.lines(&first.new.response),
            count: *count,
            was: percent(first.old_score),
            becomes: percent(first.new.verdict.score),
        }
    };
    let page = RegradePage {
        exercise: ExerciseLink::of(exercise, lang),
        revision: regrade.revision.id,
        counts,
        assignments: regrade.outdated().await?.assignments,
        changes: changes.iter().take(CHANGES_SHOWN).map(row).collect(),
        changes_not_shown: changes.len().saturating_sub(CHANGES_SHOWN),
        back: page_of(&id),
    };
    instructor.render("teach/regrade.html", &page)
}

pub async fn apply(instructor: Instructor, id: Path<ExerciseId>, form: Form) -> Result<Outcome> {
    let DryRunOf { revision } = form.fields()?;
    Regrade::of(instructor.site(), &instructor.account, &id)
        .await?
        .apply(revision)
        .await?;
    Ok(Outcome::done(page_of(&id), Notice::Regraded))
}
