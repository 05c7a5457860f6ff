//! What a class misunderstands, and who is stuck.

use std::{cmp::Reverse, collections::HashMap};

use actix_web::{
    HttpResponse,
    web::{Path, Query},
};
use serde_json::{Value, json};

use super::{Classroom, members::Page};
use crate::{
    classes::{insight, members::Member},
    engine::teaching::{Concept, MISCONCEPTIONS, Misconception},
    progress::{Progress, Stuck},
    web::{
        access::Instructor,
        error::Result,
        views::{self, feedback},
    },
};

const ROWS_PER_PAGE: usize = 100;
const HARDEST_SHOWN: usize = 10;
const STUCK_SHOWN: usize = 30;

type Learners = [(Member, Progress)];

fn holds(progress: &Progress, known: &Misconception) -> bool {
    progress
        .mastery
        .belief(known.id)
        .is_some_and(|belief| belief.owed > 0)
}

/// Those that somebody holds, the commonest first.
fn held(learners: &Learners) -> Vec<(&'static Misconception, usize)> {
    let count = |known| {
        (
            known,
            learners
                .iter()
                .filter(|(_, progress)| holds(progress, known))
                .count(),
        )
    };
    let mut held: Vec<_> = MISCONCEPTIONS
        .iter()
        .map(count)
        .filter(|(_, count)| *count > 0)
        .collect();
    held.sort_by_key(|(_, count)| Reverse(*count));
    held
}

fn hardest(instructor: &Instructor, learners: &Learners) -> Value {
    let mut tries: HashMap<&str, (usize, usize)> = HashMap::new();
    for (id, standing) in learners
        .iter()
        .flat_map(|(_, progress)| &progress.exercises)
    {
        let (all, right) = tries.entry(id).or_default();
        (*all, *right) = (*all + 1, *right + usize::from(standing.first_try));
    }
    let mut tries: Vec<_> = tries
        .into_iter()
        .filter(|(_, (all, right))| right < all)
        .collect();
    // By the number who missed it, so that one learner's slip does not head the list.
    tries.sort_by_key(|(id, (all, right))| (Reverse(all - right), *all, *id));
    let row = |(id, (all, right)): (&str, (usize, usize))| {
        Some(
            json!({ "exercise": views::exercise_link(&instructor.catalog.entry(id)?.revision, instructor.lang), "all": all, "right": right }),
        )
    };
    tries
        .into_iter()
        .filter_map(row)
        .take(HARDEST_SHOWN)
        .collect()
}

fn stuck(instructor: &Instructor, learners: &Learners) -> Value {
    let mut stuck: Vec<_> = learners
        .iter()
        .filter_map(|(member, progress)| Some((member, progress.stuck()?, progress.last_at)))
        .collect();
    stuck.sort_by_key(|(.., last_at)| Reverse(*last_at));
    let row = |(member, stuck, _): &(&Member, Stuck, _)| {
        let (exercise, count) = match stuck {
            Stuck::On(id, count) => (
                instructor
                    .catalog
                    .entry(id)
                    .map(|entry| views::exercise_link(&entry.revision, instructor.lang)),
                count,
            ),
            Stuck::Missing(count) => (None, count),
        };
        json!({ "id": member.id, "name": member.name, "exercise": exercise, "count": count })
    };
    json!({ "count": stuck.len(), "rows": stuck.iter().take(STUCK_SHOWN).map(row).collect::<Value>() })
}

/// The share of right first tries, with a tone from 0 to 4.
fn heat(right: u32, all: u32) -> Value {
    json!(
        (all > 0)
            .then(|| json!({ "percent": 100 * right / all, "tone": (5 * right / all).min(4) }))
    )
}

pub async fn show(
    instructor: Instructor,
    class: Path<i64>,
    page: Query<Page>,
) -> Result<HttpResponse> {
    let room = Classroom::enter(&instructor, *class).await?;
    let learners = insight::progress_of(instructor.database(), &room.class).await?;
    let (held, (shown, pages)) = (
        held(&learners),
        views::paged(&instructor, learners.len(), page.page, ROWS_PER_PAGE),
    );
    let concept = |id: Concept| {
        let skills = || {
            learners
                .iter()
                .map(move |(_, progress)| progress.mastery.skill(id))
        };
        json!({ "id": id, "heat": heat(skills().map(|skill| skill.right).sum(), skills().map(|skill| skill.first_tries).sum()) })
    };
    let misconception = |(known, count): &(&Misconception, usize)| {
        let mut view = feedback::misconception(&instructor.catalog, known.id, instructor.lang);
        view["count"] = json!(count);
        view
    };
    let row = |(member, progress): &(Member, Progress)| {
        let cell = |id| json!({ "heat": heat(progress.mastery.skill(id).right, progress.mastery.skill(id).first_tries), "mastered": progress.mastery.has_mastered(id) });
        json!({ "id": member.id, "name": member.name, "concepts": Concept::ALL.map(cell), "holds": held.iter().map(|(known, _)| holds(progress, known)).collect::<Value>() })
    };
    let values = json!({
        "active": learners.iter().filter(|(_, progress)| progress.attempts > 0).count(),
        "size": learners.len(),
        "concepts": Concept::ALL.map(concept),
        "misconceptions": held.iter().map(misconception).collect::<Value>(),
        "rows": learners[shown].iter().map(row).collect::<Value>(),
        "pages": pages,
        "hardest": hardest(&instructor, &learners),
        "stuck": stuck(&instructor, &learners),
    });
    room.page(None, "classes/insight.html", values)
}
