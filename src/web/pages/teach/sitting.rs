//! One learner's work on one assignment, with their extension and marks given by hand.

use actix_web::{HttpResponse, web::Path};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::{
    in_class::InClass,
    planning::{optional_number, time_field},
};
use crate::{
    answering::supervising::{self, QuestionReport, SittingReport},
    classes::{
        adjustments::{self, Adjustments},
        assignments::Assignment,
        members::{self, Member},
        scoring::{parse_points, with_comma},
        sittings::Extension,
    },
    error::Invalid,
    ids::{AssignmentId, AttemptId, MemberId, QuestionId},
    web::{
        error::Result,
        forms::{Baseline, Form, Notice, Outcome},
        views::assignments::{SummaryView, local_time, question_title},
    },
};

#[derive(Deserialize)]
pub struct SittingPath {
    id: AssignmentId,
    member: MemberId,
}

/// The form as it was typed, so that a mistake in one field loses none.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    until: String,
    extra_minutes: String,
    question: Vec<QuestionId>,
    /// The points by hand for each of those. Blank leaves what the tries earned.
    given: Vec<String>,
    reopened: Vec<QuestionId>,
}

#[derive(Serialize)]
struct SittingPage {
    member: Member,
    assignment: SummaryView,
    started: Option<String>,
    questions: Vec<QuestionRow>,
    until: String,
    extra_minutes: String,
    baseline: Baseline,
}

#[derive(Serialize)]
struct QuestionRow {
    id: QuestionId,
    title: String,
    points: String,
    earned: Option<String>,
    given: String,
    tries: u32,
    attempt: Option<AttemptId>,
    revealed: bool,
    reopened: bool,
}

impl Fields {
    fn of(Adjustments { extension, points }: &Adjustments, zone: &TimeZone) -> Self {
        Self {
            until: extension
                .until
                .map(|until| until.for_field(zone))
                .unwrap_or_default(),
            extra_minutes: if extension.extra_minutes > 0 {
                extension.extra_minutes.to_string()
            } else {
                String::new()
            },
            question: points.keys().copied().collect(),
            given: points.values().copied().map(with_comma).collect(),
            reopened: Vec::new(),
        }
    }

    fn given_for(&self, question: QuestionId) -> Option<&String> {
        self.given
            .get(self.question.iter().position(|id| *id == question)?)
    }

    /// The adjustments that the form was opened with, as its fields change them.
    fn adjustments(&self, seen: Adjustments, zone: &TimeZone) -> Result<Adjustments> {
        let is_blank = |typed: &str| typed.trim().is_empty();
        let extension = Extension {
            until: if is_blank(&self.until) {
                None
            } else {
                Some(time_field(&self.until, seen.extension.until, zone)?)
            },
            extra_minutes: optional_number(&self.extra_minutes, Invalid::Minutes)?.unwrap_or(0),
        };
        let mut points = seen.points;
        for (question, typed) in self.question.iter().zip(&self.given) {
            if is_blank(typed) {
                points.remove(question);
            } else {
                points.insert(*question, parse_points(typed)?);
            }
        }
        Ok(Adjustments { extension, points })
    }
}

pub async fn show(instructor: InClass, path: Path<SittingPath>) -> Result<HttpResponse> {
    let zone = instructor.class.zone();
    let SittingReport {
        member,
        summary,
        questions,
        adjustments,
    } = supervising::sitting(instructor.site(), &instructor.class, path.id, path.member).await?;
    let fields = instructor
        .typed(instructor.path())
        .unwrap_or_else(|| Fields::of(&adjustments, &zone));
    let row = |report: &QuestionReport| QuestionRow {
        id: report.question.id,
        title: question_title(&instructor.catalog, &report.question, instructor.lang),
        points: with_comma(report.question.points),
        earned: report.earned_by_tries.map(with_comma),
        given: fields
            .given_for(report.question.id)
            .cloned()
            .unwrap_or_default(),
        tries: report.tries,
        attempt: report.last_attempt,
        revealed: report.revealed,
        reopened: fields.reopened.contains(&report.question.id),
    };
    let page = SittingPage {
        member,
        assignment: SummaryView::of(&summary, instructor.now),
        started: summary
            .sitting
            .started_at
            .map(|time| local_time(time, &zone)),
        questions: questions.iter().map(row).collect(),
        baseline: instructor.baseline(&adjustments),
        until: fields.until,
        extra_minutes: fields.extra_minutes,
    };
    instructor.render_in_class("classes/sitting.html", &page)
}

pub async fn change(instructor: InClass, path: Path<SittingPath>, form: Form) -> Result<Outcome> {
    let database = instructor.database();
    let assignment = Assignment::find(database.reader(), &instructor.class, path.id).await?;
    let member = members::find(database.reader(), &instructor.class, path.member).await?;
    let fields: Fields = form.fields()?;
    let edit = form.edit(fields.adjustments(form.seen()?, &instructor.class.zone())?)?;
    adjustments::apply(database, &assignment, member.id, &edit, &fields.reopened).await?;
    Ok(Outcome::done(instructor.path(), Notice::Saved))
}
