//! Assignments' terms and marks. Their times are shown in the class's time zone.

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::{
    classes::{
        self,
        assignments::{Assignment, Question},
        holds::Holds,
        sittings::{Stage, Task, Terms},
        spreadsheets::with_comma,
    },
    clock,
    course::store::Catalog,
    engine::teaching::{Concept, Statement},
    i18n::{Lang, Locale},
};

pub fn time(time: i64, zone: &TimeZone) -> String {
    clock::format(time, zone, "%d.%m.%Y %H:%M")
}

/// For the `countdown` component.
pub fn time_left(seconds: i64) -> Value {
    let seconds = seconds.max(0);
    let hours = if seconds < clock::HOUR {
        String::new()
    } else {
        format!("{}:", seconds / clock::HOUR)
    };
    json!({ "seconds": seconds, "days": seconds / clock::DAY, "clock": format!("{hours}{:02}:{:02}", seconds / 60 % 60, seconds % 60) })
}

pub fn points(points: Option<f64>) -> Value {
    json!(points.map(with_comma))
}

pub fn question_title(catalog: &Catalog, question: &Question, lang: Lang) -> String {
    let variant = || {
        let concept =
            Locale::from(lang).concept(question.concept.as_deref().and_then(Concept::from_id)?);
        let named = Statement::new("variant-title")
            .name("concept", &concept)
            .number("difficulty", question.difficulty?);
        Some(Locale::from(lang).say(&named, &str::to_owned).to_string())
    };
    let exercise = question
        .exercise_id
        .as_ref()
        .and_then(|id| catalog.entry(id));
    exercise
        .map(|entry| super::title(&entry.revision.exercise, lang).1)
        .or_else(variant)
        .unwrap_or_default()
}

/// As its instructor set it.
pub fn as_set(assignment: &Assignment, zone: &TimeZone) -> Value {
    let mut view = json!(assignment);
    let now = clock::now();
    view["opens"] = json!(time(assignment.opens_at, zone));
    view["due"] = json!(time(assignment.due_at, zone));
    view["zone"] = json!(zone.iana_name());
    view["stage"] = json!(match assignment {
        Assignment {
            published: false, ..
        } => "draft",
        _ if now < assignment.opens_at => "upcoming",
        _ if now < assignment.due_at => "open",
        _ => "closed",
    });
    view
}

/// As it holds for one member.
pub fn terms(terms: &Terms) -> Value {
    let (zone, stage) = (classes::zone(&terms.time_zone), terms.stage());
    let counts_to = if stage == Stage::Upcoming {
        terms.opens_at
    } else {
        terms.ends_at
    };
    json!({
        "id": terms.assignment_id,
        "title": terms.title,
        "class": terms.class_name,
        "stage": stage,
        "opens": time(terms.opens_at, &zone),
        "due": time(terms.due_at, &zone),
        "zone": terms.time_zone,
        "left": time_left(counts_to - clock::now()),
        "minutes": terms.minutes,
        "most_tries": terms.most_tries,
        "withholds_feedback": terms.withholds_feedback,
        "is_withheld": terms.is_withheld(),
        "scoring": terms.scoring,
    })
}

/// Whether its learner may know how a question went. Another assignment may be withholding the same exercise.
pub fn is_disclosed(terms: &Terms, task: &Task, holds: &Holds) -> bool {
    !terms.is_withheld()
        && !task
            .exercise_id()
            .is_some_and(|exercise| holds.hides(exercise))
}

/// The same, with how far the learner has come. An instructor has no `holds`, and sees the marks at once.
pub fn with_marks(own: &Terms, tasks: &[Task], holds: Option<&Holds>) -> Value {
    let (mut view, (earned, most)) = (terms(own), own.total(tasks));
    let has_marks =
        own.stage() == Stage::Closed || tasks.iter().any(|task| own.earned(task).is_some());
    let is_shown =
        holds.is_none_or(|holds| tasks.iter().all(|task| is_disclosed(own, task, holds)));
    view["earned"] = points((has_marks && is_shown).then_some(earned));
    view["most"] = points(Some(most));
    view["answered"] = json!(tasks.iter().filter(|task| task.tries > 0).count());
    view["count"] = json!(tasks.len());
    view
}
