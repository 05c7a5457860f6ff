//! The stepper, for an attempt, a lesson's example or a playground program.

use actix_web::{
    HttpResponse,
    web::{Path, Query},
};
use serde_json::{Value, json};

use super::{playground, reopened::Reopened, teach::exercise::solved};
use crate::{
    course::{Sample, Wording},
    engine::teaching::{Analysis, Extras, Walk},
    sandbox::{
        Workload,
        jobs::{Analyze, WalkThrough},
    },
    web::{
        access::{Instructor, Visit},
        error::{Error, Result},
        views::{
            self, Voice,
            stepper::{self, Place},
        },
        visitor::Visitor,
    },
};

fn job(sample: &Sample, analysis: &Analysis, place: Place) -> Result<WalkThrough> {
    let order = analysis
        .orders()
        .nth(place.order.unwrap_or_default())
        .ok_or(Error::NOT_FOUND)?;
    Ok(WalkThrough(sample.for_engine(), order.clone()))
}

fn view(
    visitor: &Visitor,
    sample: &Sample,
    analysis: &Analysis,
    walk: &Walk,
    place: Place,
    back: &str,
) -> Value {
    let voice = Voice {
        lang: visitor.lang,
        wording: &sample.wording,
    };
    json!({
        "program": views::program(&sample.in_language(visitor.lang)),
        "stepper": stepper::view(analysis, place.order.unwrap_or_default(), walk, place, voice),
        "back": back,
    })
}

pub async fn of_attempt(
    visitor: Visit,
    id: Path<i64>,
    place: Query<Place>,
) -> Result<HttpResponse> {
    let reopened = Reopened::find(&visitor, *id).await?;
    reopened.disclose(&visitor).await?;
    let (sample, analysis) = (
        reopened.sample(),
        reopened.analysis().ok_or(Error::NOT_FOUND)?,
    );
    let (own, lines) = (reopened.own_order(), &reopened.attempt.response.lines);
    let wrong = reopened
        .attempt
        .feedback
        .first_wrong
        .filter(|_| place.order.is_none_or(|order| Some(order) == own));
    let wrong_line = wrong.map(|index| {
        lines
            .iter()
            .take(index)
            .filter(|line| !line.trim().is_empty())
            .count()
    });
    let mut place = Place {
        order: place.order.or(own),
        ..*place
    };

    let walk = visitor
        .site
        .sandbox
        .run(Workload::Course, job(&sample, analysis, place)?)
        .await?
        .ok_or(Error::NOT_FOUND)?;
    let mistake = wrong_line.map(|line| stepper::frame_of_mistake(&walk, line));
    place.step = place.step.or(mistake.filter(|_| place.line.is_none()));
    let mut values = view(
        &visitor,
        &sample,
        analysis,
        &walk,
        place,
        &format!("/attempts/{id}"),
    );
    if let Some((index, frame)) = wrong.zip(mistake) {
        let expected = lines
            .get(index)
            .map(|text| sample.wording.reword(text, visitor.lang));
        values["stepper"]["mistake"] = json!({ "frame": frame, "expected": expected });
    }
    visitor.page("steps.html", values)
}

pub async fn of_example(
    visitor: Visit,
    path: Path<(String, String)>,
    place: Query<Place>,
) -> Result<HttpResponse> {
    let ((lesson, name), sandbox) = (path.into_inner(), &visitor.site.sandbox);
    let sample = visitor
        .catalog
        .lesson(&lesson)
        .and_then(|entry| entry.lesson.examples.get(&name))
        .ok_or(Error::NOT_FOUND)?;
    let analysis = sandbox
        .run(
            Workload::Course,
            Analyze(sample.for_engine(), Extras::default()),
        )
        .await?;
    let walk = sandbox
        .run(Workload::Course, job(sample, &analysis, *place)?)
        .await?
        .ok_or(Error::NOT_FOUND)?;
    visitor.page(
        "steps.html",
        view(
            &visitor,
            sample,
            &analysis,
            &walk,
            *place,
            &format!("/lessons/{lesson}"),
        ),
    )
}

pub async fn of_playground(
    visitor: Visit,
    id: Path<String>,
    place: Query<Place>,
) -> Result<HttpResponse> {
    playground::check_open(&visitor).await?;
    let (program, _) = crate::playground::find(&visitor.site.database, &id)
        .await?
        .ok_or(Error::NOT_FOUND)?;
    let analysis = playground::analyze(&visitor, &program).await?;
    let sample = Sample {
        program,
        wording: Wording::default(),
    };
    let walk = visitor
        .site
        .sandbox
        .run(Workload::Playground, job(&sample, &analysis, *place)?)
        .await?
        .ok_or(Error::NOT_FOUND)?;
    visitor.page(
        "steps.html",
        view(
            &visitor,
            &sample,
            &analysis,
            &walk,
            *place,
            &format!("/playground/{id}"),
        ),
    )
}

pub async fn of_bank(
    instructor: Instructor,
    id: Path<String>,
    place: Query<Place>,
) -> Result<HttpResponse> {
    let (sample, analysis) = solved(
        &instructor,
        &instructor
            .catalog
            .entry(&id)
            .ok_or(Error::NOT_FOUND)?
            .revision,
    )
    .await?;
    let walk = instructor
        .site
        .sandbox
        .run(Workload::Course, job(&sample, &analysis, *place)?)
        .await?
        .ok_or(Error::NOT_FOUND)?;
    instructor.page(
        "steps.html",
        view(
            &instructor,
            &sample,
            &analysis,
            &walk,
            *place,
            &format!("/teach/exercises/{id}"),
        ),
    )
}
