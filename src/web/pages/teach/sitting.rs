//! One learner's work on one assignment, with their extension and marks given by hand.

use actix_web::{HttpResponse, web::Path};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::{
    in_class::InClass,
    planning::{optional_number, time_field},
};
use crate::{
    answering::{
        marks::MarkBreakdown,
        supervising::{self, SittingReport},
    },
    classes::{
        adjustments::{self, Adjustments, Grants},
        assignments::Assignment,
        members::{self, Member},
        scoring::{parse_points, with_comma},
    },
    error::Invalid,
    ids::{AssignmentId, MemberId, QuestionId},
    web::{
        error::Result,
        forms::{Baseline, Confirmation, Form, Notice, Outcome},
        views::assignments::{SummaryView, local_time, question_title},
    },
};

#[derive(Deserialize)]
pub struct SittingPath {
    id: AssignmentId,
    member: MemberId,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    #[default]
    Save,
    CancelExtensions,
}

/// The form as it was typed, so that a mistake in one field loses none.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    until: String,
    /// Minutes to add.
    extra_minutes: String,
    question: Vec<QuestionId>,
    /// The points by hand for each of those. Blank leaves what the tries earned.
    given: Vec<String>,
    reopened: Vec<QuestionId>,
}

#[derive(Serialize)]
struct SittingPage<'a> {
    member: Member,
    assignment: SummaryView,
    started: Option<String>,
    questions: Vec<QuestionRow<'a>>,
    is_extended: bool,
    until: String,
    extra_minutes: String,
    baseline: Baseline,
}

#[derive(Serialize)]
struct QuestionRow<'a> {
    id: QuestionId,
    title: String,
    mark: &'a MarkBreakdown,
    given: String,
    /// Whether what was typed there is no mark for this question.
    is_given_wrongly: bool,
    revealed: bool,
    is_closed: bool,
    awaits_marking: bool,
    reopened: bool,
}

impl Fields {
    fn of(Adjustments { until, points }: &Adjustments, zone: &TimeZone) -> Self {
        Self {
            until: until.map(|until| until.for_field(zone)).unwrap_or_default(),
            question: points.keys().copied().collect(),
            given: points.values().copied().map(with_comma).collect(),
            ..Self::default()
        }
    }

    fn given_for(&self, question: QuestionId) -> Option<&String> {
        self.given
            .get(self.question.iter().position(|id| *id == question)?)
    }

    /// The adjustments that the form was opened with, as its fields change them.
    fn adjustments(&self, seen: Adjustments, zone: &TimeZone) -> Result<Adjustments> {
        let is_blank = |typed: &str| typed.trim().is_empty();
        let until = if is_blank(&self.until) {
            None
        } else {
            Some(time_field(&self.until, seen.until, zone)?)
        };
        let mut points = seen.points;
        for (question, typed) in self.question.iter().zip(&self.given) {
            if is_blank(typed) {
                points.remove(question);
            } else {
                points.insert(*question, parse_points(typed)?);
            }
        }
        Ok(Adjustments { until, points })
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
    let mut rows = Vec::new();
    for report in &questions {
        let question = &report.question;
        let given = fields.given_for(question.id).cloned().unwrap_or_default();
        let is_a_mark = parse_points(&given).is_ok_and(|points| points <= question.points);
        rows.push(QuestionRow {
            id: question.id,
            title: question_title(&instructor.catalog, question, instructor.lang),
            mark: &report.mark,
            is_given_wrongly: !is_a_mark && !given.trim().is_empty(),
            given,
            revealed: report.revealed,
            is_closed: report.is_closed,
            awaits_marking: report.awaits_marking,
            reopened: fields.reopened.contains(&question.id),
        });
    }
    let own_time = summary.sitting.own_time;
    let page = SittingPage {
        member,
        assignment: SummaryView::of(&summary, instructor.now),
        started: own_time.started_at.map(|time| local_time(time, &zone)),
        questions: rows,
        is_extended: own_time.extended_to.is_some() || own_time.extra_seconds > 0,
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
    let grants = Grants {
        minutes: optional_number(&fields.extra_minutes, Invalid::Minutes)?,
        cancels_extensions: matches!(form.action()?, Action::CancelExtensions),
        allowed_again: fields.reopened,
    };
    if grants.cancels_extensions {
        form.confirm(Confirmation::CancelExtensions)?;
    }
    adjustments::apply(database, &assignment, member.id, &edit, &grants).await?;
    Ok(Outcome::done(instructor.path(), Notice::Saved))
}
