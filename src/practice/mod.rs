//! Endless practice. A generated program is stored as a hidden exercise, so its attempts outlive the generator.

pub mod free;
pub mod quizzes;

use std::sync::Arc;

use serde_json::json;
use sqlx::types::Json;

use crate::{
    course::{Exercise, Kind, Sample, Wording, fingerprint, store::Revision},
    database::{Database, lookup},
    engine::{
        Program,
        generator::Recipe,
        teaching::{Analysis, Concept, Extras},
    },
    error::{Error, Result},
    grading::Grader,
    i18n::{Locale, Localized},
    progress::Mastery,
    sandbox::{Workload, jobs::Analyze},
};

/// No id of the course can have an underscore.
const PREFIX: &str = "p_";
/// One problem in this many asks for every possible order, and not for one.
const SELECT_EVERY: u64 = 4;

pub fn is_generated(exercise: &str) -> bool {
    exercise.starts_with(PREFIX)
}

fn random_seed() -> u64 {
    getrandom::u64().expect("the system gives random bytes")
}

/// Were they left out of the pool, it would tell which callbacks never run.
fn unprinted_labels(program: &Program, analysis: &Analysis) -> Vec<String> {
    let is_decoy = |label: &String| {
        program.source.contains(&format!("'{label}'"))
            && !analysis.orders().any(|order| order.output.contains(label))
    };
    ('A'..='Z').map(String::from).filter(is_decoy).collect()
}

async fn make(grader: &Grader, recipe: Recipe, kind: Kind, private: bool) -> Result<Arc<Revision>> {
    let (concept, lane) = (
        recipe.concept,
        if private {
            Workload::Course
        } else {
            Workload::Authoring
        },
    );
    let program = grader.sandbox().run(lane, recipe).await?;
    let kind = match kind {
        Kind::Order { .. } => {
            // The key asks the same, and so finds it in memory.
            let analysis = grader
                .sandbox()
                .run(
                    Workload::Course,
                    Analyze(
                        program.clone(),
                        Extras {
                            refuting: Some(concept),
                            ..Extras::default()
                        },
                    ),
                )
                .await?;
            Kind::Order {
                decoys: unprinted_labels(&program, &analysis),
            }
        }
        other => other,
    };
    let exercise = Exercise {
        // A program that comes up again is the same problem, and no longer a fresh one.
        id: format!(
            "{PREFIX}{}",
            &fingerprint(&(&program, &kind, concept, private))[..20]
        ),
        lesson: Some(concept.id().to_owned()),
        kind,
        title: Localized::from_fn(|lang| Some(Locale::from(lang).concept(concept))),
        prompt: Localized::default(),
        explanation: Localized::default(),
        sample: Sample {
            program,
            wording: Wording::default(),
        },
        private,
    };
    // The second statement keeps a problem that has come up again from being swept away as unused.
    let sql = "INSERT OR IGNORE INTO exercises (id, position, generated) SELECT value ->> 'key', 0, 1 FROM jsonb_each(?1);
               UPDATE revisions SET created_at = unixepoch() WHERE exercise_id IN (SELECT value ->> 'key' FROM jsonb_each(?1));
               INSERT INTO revisions (exercise_id, content, fingerprint)
               SELECT DISTINCT value ->> 'key', value ->> 'content', value ->> 'fingerprint' FROM jsonb_each(?1)
               WHERE NOT EXISTS (SELECT 1 FROM revisions WHERE exercise_id = value ->> 'key')
               RETURNING exercise_id, id";
    let fingerprint = fingerprint(&exercise);
    let row = json!({ "key": exercise.id, "content": json!(exercise).to_string(), "fingerprint": fingerprint });
    match grader.database().write_batched(sql, row).await? {
        Some(id) => Ok(Revision::new(id, fingerprint, exercise)),
        None => find(grader.database(), &exercise.id).await,
    }
}

/// For an assignment, outside which it cannot be opened. The same recipe gives the same problem.
pub async fn variant(grader: &Grader, recipe: Recipe) -> Result<Arc<Revision>> {
    make(grader, recipe, Kind::Order { decoys: Vec::new() }, true).await
}

/// A new problem, aimed at a misconception that the learner holds or has not ruled out.
pub async fn fresh_problem(
    grader: &Grader,
    mastery: &Mastery,
    concept: Concept,
    difficulty: Option<u8>,
) -> Result<Arc<Revision>> {
    let (seed, aim) = (
        random_seed(),
        mastery
            .open_misconception(concept)
            .map(|belief| belief.id.to_owned()),
    );
    let difficulty = difficulty
        .unwrap_or_else(|| mastery.difficulty(concept))
        .clamp(1, 3);
    // Five long orders side by side are a chore and not a question.
    let asks_for_all = aim.is_none() && difficulty < 3 && seed % SELECT_EVERY == 0;
    let kind = if asks_for_all {
        Kind::Select {}
    } else {
        Kind::Order { decoys: Vec::new() }
    };
    make(
        grader,
        Recipe {
            concept,
            difficulty,
            seed,
            aim,
        },
        kind,
        false,
    )
    .await
}

pub async fn find(database: &Database, exercise: &str) -> Result<Arc<Revision>> {
    let sql = lookup!(
        "id, fingerprint, content",
        "revisions ON exercise_id = given0"
    );
    let found: Option<(i64, _, _, _)> = if is_generated(exercise) {
        database.look_up(sql, json!([exercise])).await?.pop()
    } else {
        None
    };
    found
        .map(|(_, id, fingerprint, Json(exercise))| Revision::new(id, fingerprint, exercise))
        .ok_or(Error::Missing)
}

/// Deletes problems that were made two days ago or more, and that nobody answered or was assigned.
pub async fn forget_unused(database: &Database) -> sqlx::Result<()> {
    let unused: Vec<String> = sqlx::query_scalar(
        "SELECT exercises.id FROM exercises JOIN revisions ON exercise_id = exercises.id
         WHERE generated AND created_at < unixepoch('now', '-2 days') AND NOT EXISTS (SELECT 1 FROM attempts WHERE revision_id = revisions.id)
             AND exercises.id NOT IN (SELECT variant_id FROM work WHERE variant_id IS NOT NULL)",
    )
    .fetch_all(database.read())
    .await?;
    for ids in unused.chunks(500) {
        let mut transaction = database.write().await?;
        sqlx::query(
            "DELETE FROM revisions WHERE exercise_id IN (SELECT value FROM json_each(?1)) AND created_at < unixepoch('now', '-2 days')
                 AND NOT EXISTS (SELECT 1 FROM attempts WHERE revision_id = revisions.id);
             DELETE FROM exercises WHERE id IN (SELECT value FROM json_each(?1)) AND NOT EXISTS (SELECT 1 FROM revisions WHERE exercise_id = exercises.id)",
        )
        .bind(Json(ids))
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
    }
    Ok(())
}
