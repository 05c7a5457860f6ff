//! A published exercise: its answer, and how learners did at it.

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
        regrading::{self, Reach},
    },
    progress::percent,
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::parse,
        views::{self, Voice, answers, feedback, orders},
        visitor::Visitor,
    },
};

const WRONG_ANSWERS_SHOWN: usize = 5;

/// The program that a full answer shows, and what it does.
pub async fn solved(visitor: &Visitor, revision: &Revision) -> Result<(Sample, Analysis)> {
    let (exercise, key) = (
        &revision.exercise,
        &*visitor.site.grader.key(revision).await?,
    );
    let variant = kinds::of(exercise)
        .solved_variant(&Context {
            exercise,
            key,
            lang: visitor.lang,
        })
        .unwrap_or_default();
    Ok((
        grading::variant(exercise, variant),
        key.variant(variant)
            .map_err(|refusal| Error::Refused(refusal.clone()))?
            .clone(),
    ))
}

async fn statistics(
    instructor: &Instructor,
    revision: &Revision,
    class: Option<&Class>,
) -> Result<Value> {
    let (exercise, lang) = (&revision.exercise, instructor.lang);
    let (tries, voice) = (
        insight::first_tries(instructor.database(), &exercise.id, class).await?,
        Voice {
            lang,
            wording: &exercise.sample.wording,
        },
    );
    let (question, total) = (
        instructor.site.grader.question(revision, lang).await?,
        tries.len(),
    );
    // A choice by number means nothing once the options have changed.
    let wrong = tries.iter().filter(|first| {
        !first.correct && (exercise.kind.asks_for_output() || first.revision_id == revision.id)
    });
    let view = |(first, count): (&insight::FirstTry, usize)| {
        let mut view = answers::group(
            &exercise.kind,
            &question,
            &first.response,
            (count, total),
            voice,
        );
        view["feedback"] = feedback::for_page(&instructor.catalog, &first.feedback, voice);
        view
    };
    let groups = insight::tally(wrong, voice.wording, |first| &first.response)
        .into_iter()
        .take(WRONG_ANSWERS_SHOWN);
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

pub async fn show(
    instructor: Instructor,
    id: Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse> {
    let (entry, database, lang) = (
        instructor.catalog.entry(&id).ok_or(Error::NOT_FOUND)?,
        instructor.database(),
        instructor.lang,
    );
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
            statistics(
                &instructor,
                revision,
                Some(&Class::taught(database, &instructor.me, class).await?),
            )
            .await?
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
