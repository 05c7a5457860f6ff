//! A published exercise: its answer, how learners did at it, and regrading.

use std::sync::Arc;

use actix_web::{HttpRequest, HttpResponse, web::Path};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    classes::{self, Class, insight},
    course::{Sample, store::Revision},
    engine::teaching::Analysis,
    grading::{
        self,
        kinds::{self, Context},
        regrading::{self, Plan, Reach},
    },
    progress::percent,
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, done, parse},
        views::{self, Voice, answers, feedback, orders},
        visitor::Visitor,
    },
};

const WRONG_ANSWERS_SHOWN: usize = 5;
const CHANGES_SHOWN: usize = 30;

/// The program that a full answer shows, and what it does.
pub async fn solved(visitor: &Visitor, revision: &Revision) -> Result<(Sample, Analysis)> {
    let (exercise, key) = (&revision.exercise, &*visitor.site.grader.key(revision).await?);
    let variant =
        kinds::of(exercise).solved_variant(&Context { exercise, key, lang: visitor.lang }).unwrap_or_default();
    Ok((
        grading::variant(exercise, variant),
        key.variant(variant).map_err(|refusal| Error::Refused(refusal.clone()))?.clone(),
    ))
}

async fn statistics(instructor: &Instructor, revision: &Revision, class: Option<&Class>) -> Result<Value> {
    let (exercise, lang) = (&revision.exercise, instructor.lang);
    let (tries, voice) = (
        insight::first_tries(instructor.database(), &exercise.id, class).await?,
        Voice { lang, wording: &exercise.sample.wording },
    );
    let (question, total) = (instructor.site.grader.question(revision, lang).await?, tries.len());
    // A choice by number means nothing once the options have changed.
    let wrong = tries
        .iter()
        .filter(|first| !first.correct && (exercise.kind.asks_for_output() || first.revision_id == revision.id));
    let view = |(first, count): (&insight::FirstTry, usize)| {
        let mut view = answers::group(&exercise.kind, &question, &first.response, (count, total), voice);
        view["feedback"] = feedback::for_page(&instructor.catalog, &first.feedback, voice);
        view
    };
    let groups = insight::tally(wrong, voice.wording, |first| &first.response).into_iter().take(WRONG_ANSWERS_SHOWN);
    let right = tries.iter().filter(|first| first.correct).count();
    Ok(
        json!({ "total": total, "right": right, "percent": percent(right as f64 / total.max(1) as f64), "wrong": groups.map(view).collect::<Value>() }),
    )
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scope {
    /// 0 is the whole site, which only the exercise's owner may ask about.
    class: Option<i64>,
}

pub async fn show(instructor: Instructor, id: Path<String>, request: HttpRequest) -> Result<HttpResponse> {
    let (entry, database, lang) =
        (instructor.catalog.entry(&id).ok_or(Error::NOT_FOUND)?, instructor.database(), instructor.lang);
    let (revision, may_change) = (&entry.revision, instructor.me.may_change(entry.owner));
    let own_classes = classes::taught_by(database, &instructor.me).await?;
    let scope = parse::<Scope>(request.query_string().as_bytes())?
        .class
        .or(own_classes.first().map(|class| class.id))
        .unwrap_or_default();
    let statistics = match scope {
        0 if may_change => statistics(&instructor, revision, None).await?,
        0 => Value::Null,
        class => {
            statistics(&instructor, revision, Some(&Class::taught(database, &instructor.me, class).await?)).await?
        }
    };
    let (sample, analysis) = solved(&instructor, revision).await?;
    let values = json!({
        "exercise": views::exercise_heading(&instructor.catalog, revision, lang),
        "program": views::program(&sample.in_language(lang)),
        "orders": orders::all(&analysis, None, &format!("/teach/exercises/{id}/steps"), Voice { lang, wording: &sample.wording }),
        "explanation": views::prose(&revision.exercise.explanation, lang),
        "concepts": revision.exercise.concepts(),
        "link": entry.is_public().then(|| instructor.link(&format!("/exercises/{id}"))),
        "archived": entry.archived,
        "may_change": may_change,
        "outdated": regrading::outdated(database, revision, Reach::of(&instructor.me, entry.owner)).await?,
        "classes": own_classes,
        "scope": scope,
        "statistics": statistics,
    });
    instructor.page("teach/exercise.html", values)
}

fn regradable<'a>(instructor: &'a Instructor, id: &str) -> Result<(&'a Arc<Revision>, Reach)> {
    let entry = instructor.catalog.entry(id).ok_or(Error::NOT_FOUND)?;
    Ok((&entry.revision, Reach::of(&instructor.me, entry.owner)))
}

pub async fn dry_run(instructor: Instructor, id: Path<String>) -> Result<HttpResponse> {
    let ((revision, reach), grader) = (regradable(&instructor, &id)?, &instructor.site.grader);
    let (Plan { tally, marks, .. }, exercise) = (regrading::plan(grader, revision, reach).await?, &revision.exercise);
    let (question, voice) = (
        grader.question(revision, instructor.lang).await?,
        Voice { lang: instructor.lang, wording: &exercise.sample.wording },
    );
    let changed = marks.iter().filter(|(attempt, mark)| percent(attempt.score) != percent(mark.score));
    let changes = insight::tally(changed, voice.wording, |(attempt, _)| &attempt.response)
        .into_iter()
        .take(CHANGES_SHOWN)
        .map(|((attempt, mark), count)| {
            let mut view = answers::group(&exercise.kind, &question, &attempt.response, (count, marks.len()), voice);
            (view["was"], view["becomes"]) = (json!(percent(attempt.score)), json!(percent(mark.score)));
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

pub async fn regrade(instructor: Instructor, id: Path<String>, form: Posted<Confirmation>) -> Result<HttpResponse> {
    let ((revision, reach), grader) = (regradable(&instructor, &id)?, &instructor.site.grader);
    crate::error::require(form.revision == revision.id, crate::error::Error::Conflict("dry-run-outdated"))?;
    regrading::plan(grader, revision, reach).await?.apply(grader).await?;
    done(&format!("/teach/exercises/{id}"), "regraded")
}
