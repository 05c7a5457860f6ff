//! A learner's progress, for them and for their instructors.

use jiff::{Timestamp, ToSpan, tz::TimeZone};
use serde_json::{Value, json};

use super::{exercise_link, feedback, lesson_link, moment};
use crate::{
    accounts::UserId,
    classes::holds::Holds,
    clock,
    course::store::{Catalog, LessonEntry, Revision},
    engine::teaching::{Concept, MISCONCEPTIONS},
    grading::attempts,
    i18n::{Lang, Locale},
    practice,
    progress::{ACTIVITY_DAYS, Progress, Step, percent},
    web::{error::Result, visitor::Visitor},
};

const HISTORY_PAGE: u32 = 20;
const BAR_HEIGHT: u32 = 60;

pub fn exercise(revision: &Revision, progress: &Progress, lang: Lang) -> Value {
    let (mut view, standing) = (
        exercise_link(revision, lang),
        progress.standing(&revision.exercise.id),
    );
    view["state"] = json!(match standing.attempts {
        _ if standing.solved => "solved",
        0 => "new",
        _ => "tried",
    });
    view["percent"] = json!(standing.best_percent);
    view
}

pub fn solved<'a>(
    exercises: impl IntoIterator<Item = &'a std::sync::Arc<Revision>>,
    progress: &Progress,
) -> usize {
    exercises
        .into_iter()
        .filter(|revision| progress.standing(&revision.exercise.id).solved)
        .count()
}

/// A lesson with how far the learner has come in each of its exercises.
pub fn lesson(entry: &LessonEntry, progress: &Progress, lang: Lang) -> Value {
    let mut view = lesson_link(entry, lang);
    view["exercises"] = entry
        .exercises
        .iter()
        .map(|revision| exercise(revision, progress, lang))
        .collect();
    view["solved"] = json!(solved(&entry.exercises, progress));
    view["concept"] = json!(Concept::from_id(&entry.lesson.id));
    view
}

pub fn concepts(progress: &Progress) -> Value {
    let (mastery, now) = (&progress.mastery, clock::now());
    let concept = |id: Concept| {
        let skill = mastery.skill(id);
        json!({
            "id": id, "level": mastery.level(id), "mastered": mastery.has_mastered(id), "first_tries": skill.first_tries, "right": skill.right,
            "is_due": skill.due_at.is_some_and(|due| due <= now),
        })
    };
    json!(Concept::ALL.map(concept))
}

/// What the "continue" button says.
pub fn next(catalog: &Catalog, progress: &Progress, holds: &Holds, lang: Lang) -> Value {
    match progress.next(catalog, clock::now(), |id| holds.is_free(id)) {
        Step::Lesson(entry) => {
            json!({ "reason": "lesson", "title": lesson_link(entry, lang)["title"]["text"] })
        }
        Step::Exercise(revision) => {
            json!({ "reason": "exercise", "title": super::title(&revision.exercise, lang).1 })
        }
        Step::Practice(concept, reason) => {
            json!({ "reason": reason, "title": Locale::from(lang).concept(concept) })
        }
        Step::Finished => Value::Null,
    }
}

/// Those that have shown: the ones still held first, and then by how often.
fn misconceptions(catalog: &Catalog, progress: &Progress, lang: Lang) -> Value {
    let mut shown: Vec<_> = MISCONCEPTIONS
        .iter()
        .filter_map(|known| {
            Some((
                known,
                progress
                    .mastery
                    .belief(known.id)
                    .filter(|belief| belief.shown > 0)?,
            ))
        })
        .collect();
    shown.sort_by_key(|(_, belief)| std::cmp::Reverse((belief.owed > 0, belief.shown)));
    let views = shown.into_iter().map(|(known, belief)| {
        let mut view = feedback::misconception(catalog, known.id, lang);
        (view["concept"], view["shown"], view["held"]) = (
            json!(known.concept),
            json!(belief.shown),
            json!(belief.owed > 0),
        );
        view
    });
    views.collect()
}

/// A bar for each of the last days.
fn activity(progress: &Progress, zone: &TimeZone) -> Value {
    let date = |time| {
        Timestamp::from_second(time)
            .unwrap_or_default()
            .to_zoned_datetime(zone.clone())
            .date()
    };
    let first = date(clock::now()).saturating_sub((ACTIVITY_DAYS - 1).days());
    let mut days: Vec<_> = first
        .series(1.day())
        .take(ACTIVITY_DAYS as usize)
        .map(|day| (day, 0, 0))
        .collect();
    for (hour, (all, right)) in &progress.activity {
        let on = date(*hour);
        days.iter_mut()
            .filter(|day| day.0 == on)
            .for_each(|day| (day.1, day.2) = (day.1 + all, day.2 + right));
    }
    let most = days
        .iter()
        .map(|day| day.1)
        .max()
        .unwrap_or_default()
        .max(1);
    let height = |count: u32| (count * BAR_HEIGHT).div_ceil(most);
    let bar = |(day, all, right): &(jiff::civil::Date, u32, u32)| json!({ "date": day.strftime("%d.%m").to_string(), "all": all, "right": right, "height": height(*all), "right_height": height(*right) });
    json!({ "days": days.iter().map(bar).collect::<Value>(), "total": days.iter().map(|day| day.1).sum::<u32>(), "active": days.iter().filter(|day| day.1 > 0).count() })
}

/// All that `progress/report.html` shows.
pub async fn report(
    visitor: &Visitor,
    learner: Option<UserId>,
    progress: &Progress,
    holds: &Holds,
    before: Option<i64>,
) -> Result<Value> {
    let (catalog, lang) = (&visitor.catalog, visitor.lang);
    let (history, older) = match learner {
        Some(learner) => attempts::page(visitor.database(), learner, before, HISTORY_PAGE).await?,
        None => Default::default(),
    };
    let row = |attempt: &attempts::Summary| {
        let concept = || {
            Concept::from_id(&attempt.concept).map(|concept| Locale::from(lang).concept(concept))
        };
        json!({
            "id": attempt.id,
            "title": catalog.entry(&attempt.exercise_id).map(|entry| super::title(&entry.revision.exercise, lang).1).or_else(concept),
            "is_practice": practice::is_generated(&attempt.exercise_id),
            "verdict": (!holds.hides(&attempt.exercise_id)).then(|| json!({ "correct": attempt.correct, "percent": percent(attempt.score) })),
            "at": moment(attempt.created_at),
        })
    };
    Ok(json!({
        "lessons": catalog.lessons.iter().map(|entry| lesson(entry, progress, lang)).collect::<Value>(),
        "total": catalog.exercises().count(),
        "solved": solved(catalog.exercises(), progress),
        "mastered": Concept::ALL.into_iter().filter(|concept| progress.mastery.has_mastered(*concept)).count(),
        "attempts": progress.attempts,
        "concepts": concepts(progress),
        "misconceptions": misconceptions(catalog, progress, lang),
        "activity": activity(progress, &visitor.zone()),
        "history": history.iter().map(row).collect::<Value>(),
        "older": older,
    }))
}
