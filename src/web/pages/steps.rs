//! The stepper, for an attempt, a lesson's example, a playground program or an exercise of the bank.

use actix_web::{HttpResponse, web::Path};
use serde::Serialize;

use crate::{
    answering::{
        playground,
        reviews::{self, Replay},
    },
    authoring::bank,
    course::{Sample, Wording},
    engine::{
        output::is_blank,
        teaching::{Analysis, Extras, Walk},
    },
    ids::{AttemptId, ExerciseId, LessonId, ProgramId},
    sandbox::{
        Workload,
        jobs::{Analyze, WalkThrough},
    },
    web::{
        error::{Error, Result},
        roles::{Anyone, Instructor},
        views::{
            Translator,
            course::Code,
            stepper::{Position, Stepper},
        },
        visitor::Visitor,
    },
};

const TEMPLATE: &str = "steps.html";

#[derive(Serialize)]
struct StepsPage {
    program: Code,
    stepper: Stepper,
    back: String,
}

/// A program to step through.
struct Subject<'a> {
    sample: &'a Sample,
    analysis: &'a Analysis,
    workload: Workload,
    /// The page that it was opened from.
    back: String,
}

impl Subject<'_> {
    async fn walk(&self, visitor: &Visitor, position: Position) -> Result<Walk> {
        let order = self
            .analysis
            .orders()
            .nth(position.order.unwrap_or_default())
            .ok_or(Error::NOT_FOUND)?;
        let job = WalkThrough(self.sample.for_engine(), order.clone());
        visitor
            .site()
            .sandbox
            .run(self.workload, job)
            .await?
            .ok_or(Error::NOT_FOUND)
    }

    fn page(self, visitor: &Visitor, walk: &Walk, position: Position) -> StepsPage {
        let translator = Translator {
            lang: visitor.lang,
            wording: &self.sample.wording,
        };
        StepsPage {
            program: Code::of(self.sample.in_language(visitor.lang)),
            stepper: Stepper::new(self.analysis, walk, position, translator),
            back: self.back,
        }
    }

    async fn show(self, visitor: &Visitor) -> Result<HttpResponse> {
        let position = visitor.query()?;
        let walk = self.walk(visitor, position).await?;
        visitor.render(TEMPLATE, &self.page(visitor, &walk, position))
    }
}

pub async fn of_attempt(visitor: Anyone, id: Path<AttemptId>) -> Result<HttpResponse> {
    let Replay {
        orders,
        lines,
        first_wrong,
    } = reviews::replay(visitor.site(), &visitor.caller, *id).await?;
    let sample = &orders.solution.sample;
    let back = format!("/attempts/{id}");
    let subject = Subject {
        sample,
        analysis: orders.solution.analysis(),
        workload: Workload::Course,
        back,
    };
    let mut position: Position = visitor.query()?;
    position.order = position.order.or(orders.own);
    let walk = subject.walk(&visitor, position).await?;
    let mut page = subject.page(&visitor, &walk, position);
    if let Some(index) = first_wrong
        && position.order == orders.own
    {
        let printed_before = lines
            .iter()
            .take(index)
            .filter(|line| !is_blank(line))
            .count();
        let expected = lines
            .get(index)
            .map(|text| sample.wording.reword(text, visitor.lang));
        page.stepper
            .mark_mistake(&walk, position, printed_before, expected);
    }
    visitor.render(TEMPLATE, &page)
}

pub async fn of_example(visitor: Anyone, path: Path<(LessonId, String)>) -> Result<HttpResponse> {
    let (lesson, name) = path.into_inner();
    let entry = visitor.catalog.lesson(&lesson).ok_or(Error::NOT_FOUND)?;
    let sample = entry.lesson.examples.get(&name).ok_or(Error::NOT_FOUND)?;
    let workload = Workload::Course;
    let analysis = &visitor
        .site()
        .sandbox
        .run(workload, Analyze(sample.for_engine(), Extras::default()))
        .await?;
    Subject {
        sample,
        analysis,
        workload,
        back: format!("/lessons/{lesson}"),
    }
    .show(&visitor)
    .await
}

pub async fn of_playground(visitor: Anyone, id: Path<ProgramId>) -> Result<HttpResponse> {
    let run = playground::open(visitor.site(), &visitor.caller, &id).await?;
    let subject = Subject {
        sample: &Sample {
            program: run.program,
            wording: Wording::default(),
        },
        analysis: &run.analysis?,
        workload: Workload::Playground,
        back: format!("/playground/{id}"),
    };
    subject.show(&visitor).await
}

pub async fn of_bank(instructor: Instructor, id: Path<ExerciseId>) -> Result<HttpResponse> {
    let solution = bank::solution(instructor.site(), &id, instructor.lang).await?;
    let subject = Subject {
        sample: &solution.sample,
        analysis: solution.analysis(),
        workload: Workload::Course,
        back: format!("/teach/exercises/{id}"),
    };
    subject.show(&instructor).await
}
