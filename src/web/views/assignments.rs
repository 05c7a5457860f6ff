//! Assignments' terms and marks. Their times are shown in the class's time zone.

use jiff::{SignedDuration, tz::TimeZone};
use serde::Serialize;

use super::{course::title, widgets::Countdown};
use crate::{
    answering::assignments::Summary,
    classes::{
        assignments::{Assignment, Question, Source, Status, Terms},
        scoring::{Scoring, with_comma},
        sittings::{Sitting, Stage},
    },
    clock::{self, Time},
    course::{Variant, VariantKind, catalog::Catalog},
    engine::teaching::Statement,
    i18n::{Lang, Locale, id_of},
    ids::AssignmentId,
};

pub fn local_time(time: Time, zone: &TimeZone) -> String {
    time.format(zone, "%d.%m.%Y %H:%M")
}

pub fn question_title(catalog: &Catalog, question: &Question, lang: Lang) -> String {
    source_title(catalog, &question.source, lang)
}

pub fn source_title(catalog: &Catalog, source: &Source, lang: Lang) -> String {
    match source {
        Source::Exercise { id, .. } => match catalog.entry(id) {
            Some(entry) => title(&entry.revision.exercise, lang).text,
            None => id.to_string(),
        },
        Source::Variant(variant) => variant_title(*variant, Locale::from(lang)),
    }
}

fn variant_title(variant: Variant, locale: Locale) -> String {
    let title = match variant.kind {
        VariantKind::Order => Statement::new("variant-title"),
        VariantKind::Race | VariantKind::Select | VariantKind::Queues => {
            let kind = locale.text(&format!("kind-{}", id_of(variant.kind)));
            Statement::new("variant-title-with-kind").name("kind", &kind)
        }
    };
    let title = title
        .name("concept", &locale.concept(variant.concept))
        .number("difficulty", u8::from(variant.difficulty));
    locale.state(&title).to_string()
}

/// What the `assignment_rules` component shows.
#[derive(Serialize)]
struct TermsView {
    id: AssignmentId,
    title: String,
    opens: String,
    due: String,
    zone: Option<String>,
    minutes: Option<u32>,
    most_tries: Option<u32>,
    withholds_feedback: bool,
    scoring: Scoring,
}

impl TermsView {
    fn of(id: AssignmentId, terms: Terms, zone: &TimeZone) -> Self {
        Self {
            id,
            title: terms.title,
            opens: local_time(terms.opens_at, zone),
            due: local_time(terms.due_at, zone),
            zone: zone.iana_name().map(str::to_owned),
            minutes: terms.minutes,
            most_tries: terms.most_tries,
            withholds_feedback: terms.withholds_feedback,
            scoring: terms.scoring,
        }
    }
}

/// An assignment as its instructor set it.
#[derive(Serialize)]
pub struct AssignmentView {
    #[serde(flatten)]
    terms: TermsView,
    published: bool,
    stage: Status,
}

impl AssignmentView {
    pub fn of(assignment: &Assignment, zone: &TimeZone, now: Time) -> Self {
        Self {
            terms: TermsView::of(assignment.id, assignment.terms.clone(), zone),
            published: assignment.published,
            stage: assignment.status(now),
        }
    }
}

/// The time until a sitting opens, or else until the member's time is up.
pub fn countdown_of(sitting: &Sitting, now: Time) -> SignedDuration {
    if sitting.stage(now) == Stage::Upcoming {
        sitting.terms.opens_at - now
    } else {
        sitting.time_left(now)
    }
}

/// An assignment as it holds for one member.
#[derive(Serialize)]
pub struct SittingView {
    #[serde(flatten)]
    terms: TermsView,
    class: String,
    stage: Stage,
    left: Countdown,
    ends: String,
    is_withheld: bool,
}

impl SittingView {
    pub fn of(sitting: &Sitting, now: Time) -> Self {
        let stage = sitting.stage(now);
        let zone = clock::zone(&sitting.time_zone);
        let mut own_terms = Terms {
            due_at: sitting.due_at(),
            ..sitting.terms.clone()
        };
        // Once it has started, the limit also holds the pauses and outages that were given back.
        if sitting.own_time.started_at.is_none() {
            own_terms.minutes = sitting.limit().map(|limit| limit.as_mins() as u32);
        }
        Self {
            terms: TermsView::of(sitting.assignment_id, own_terms, &zone),
            class: sitting.class_name.clone(),
            stage,
            left: Countdown::of(countdown_of(sitting, now)),
            ends: local_time(sitting.finishes_at(), &zone),
            is_withheld: sitting.is_withheld(now),
        }
    }
}

/// The same, with how far the member has come.
#[derive(Serialize)]
pub struct SummaryView {
    #[serde(flatten)]
    sitting: SittingView,
    earned: Option<String>,
    hidden_marks: usize,
    most: String,
    answered: usize,
    count: usize,
}

impl SummaryView {
    pub fn of(summary: &Summary, now: Time) -> Self {
        Self {
            sitting: SittingView::of(&summary.sitting, now),
            earned: summary.earned.map(with_comma),
            hidden_marks: summary.hidden_marks,
            most: with_comma(summary.most),
            answered: summary.answered,
            count: summary.count,
        }
    }
}
