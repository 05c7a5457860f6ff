//! Generated problems, for practice and as personal variants.
//!
//! Each is stored as a hidden exercise, so its attempts outlive changes to the generator.

pub mod quizzes;

use std::sync::Arc;

use serde::Serialize;
use sqlx::types::Json;

use crate::{
    clock::{self, Time},
    codes,
    course::{
        Difficulty, Exercise, Kind, Revision, Sample, Variant, VariantKind, Wording, fingerprint,
    },
    database::{BatchedInsert, BatchedWrite, Database},
    engine::{
        Program,
        generator::{Purpose, Recipe},
        teaching::{Concept, Extras},
    },
    error::{Result, Unknown},
    i18n::{Locale, Localized},
    ids::{ExerciseId, LessonId, RevisionId},
    progress::Mastery,
    sandbox::{Sandbox, Workload, jobs::Analyze},
};

/// One problem in this many asks for every possible order, and not for one.
const SELECT_EVERY: u64 = 4;

/// Makes problems and stores them.
pub struct Generator<'a> {
    pub database: &'a Database,
    pub sandbox: &'a Sandbox,
}

impl Generator<'_> {
    /// A personal variant, which opens only in its assignment. One seed always gives one problem.
    pub async fn variant(
        &self,
        variant: Variant,
        seed: u64,
        workload: Workload,
    ) -> Result<Arc<Revision>> {
        let concept = variant.concept;
        let recipe = Recipe {
            concept,
            purpose: variant.kind.purpose(),
            difficulty: variant.difficulty.into(),
            seed,
            aim: None,
        };
        let program = self.sandbox.run(workload, recipe).await?;
        let kind = match variant.kind {
            VariantKind::Order => self.ordering(&program, concept).await?,
            VariantKind::Race => Kind::Race { pair: None },
            VariantKind::Select => Kind::Select {},
            VariantKind::Queues => Kind::Queues {},
        };
        self.store(problem(program, kind, concept, true)).await
    }

    /// A new practice problem, aimed at a misconception that the learner holds or has not ruled out.
    pub async fn practice_problem(
        &self,
        mastery: &Mastery,
        concept: Concept,
        difficulty: Option<Difficulty>,
    ) -> Result<Arc<Revision>> {
        let seed = u64::from_le_bytes(codes::random_bytes());
        let aim = mastery
            .open_misconception(concept)
            .map(|known| known.id.to_owned());
        let difficulty = difficulty.unwrap_or_else(|| mastery.difficulty(concept));
        // Five long orders side by side are a chore and not a question.
        let asks_for_all =
            aim.is_none() && difficulty != Difficulty::Hard && seed % SELECT_EVERY == 0;
        let recipe = Recipe {
            concept,
            purpose: Purpose::Order,
            difficulty: difficulty.into(),
            seed,
            aim,
        };
        let program = self.sandbox.run(Workload::Authoring, recipe).await?;
        let kind = if asks_for_all {
            Kind::Select {}
        } else {
            self.ordering(&program, concept).await?
        };
        self.store(problem(program, kind, concept, false)).await
    }

    /// An ordering question. Labels that never print are its decoys, or the pool would tell which
    /// callbacks never run.
    async fn ordering(&self, program: &Program, concept: Concept) -> Result<Kind> {
        // The key asks the same, and so finds it in memory.
        let extras = Extras {
            refuting: Some(concept),
            ..Extras::default()
        };
        let analysis = self
            .sandbox
            .run(Workload::Course, Analyze(program.clone(), extras))
            .await?;
        let is_decoy = |label: &String| {
            program.source.contains(&format!("'{label}'"))
                && !analysis.orders().any(|order| order.output.contains(label))
        };
        Ok(Kind::Order {
            decoys: ('A'..='Z').map(String::from).filter(is_decoy).collect(),
        })
    }

    async fn store(&self, exercise: Exercise) -> Result<Arc<Revision>> {
        let fingerprint = fingerprint(&exercise);
        let row = InsertProblem {
            exercise: &exercise.id,
            content: &exercise,
            fingerprint: &fingerprint,
            created_at: clock::now(),
        };
        match self.database.insert_batched(&row).await? {
            Some(id) => Ok(Revision::new(id, fingerprint, exercise)),
            None => find(self.database, &exercise.id).await,
        }
    }
}

fn problem(program: Program, kind: Kind, concept: Concept, private: bool) -> Exercise {
    Exercise {
        // A program that comes up again is the same problem, and no longer a fresh one.
        id: ExerciseId::generated(&fingerprint(&(&program, &kind, concept, private))[..20]),
        lesson: Some(LessonId::new(concept.id())),
        kind,
        title: Localized::from_fn(|lang| Some(Locale::from(lang).concept(concept))),
        prompt: Localized::default(),
        explanation: Localized::default(),
        sample: Sample {
            program,
            wording: Wording::default(),
        },
        private,
    }
}

#[derive(Serialize)]
struct InsertProblem<'a> {
    exercise: &'a ExerciseId,
    content: &'a Exercise,
    fingerprint: &'a str,
    created_at: Time,
}

impl BatchedWrite for InsertProblem<'_> {
    // The second statement keeps a problem that has come up again from being deleted as unused.
    const SQL: &'static str = "
        INSERT OR IGNORE INTO exercises (id, position, generated)
        SELECT value ->> 'exercise', 0, 1 FROM jsonb_each(?1);

        UPDATE revisions SET created_at = value ->> 'created_at'
        FROM jsonb_each(?1) WHERE exercise_id = value ->> 'exercise';

        INSERT INTO revisions (exercise_id, content, fingerprint, created_at)
        SELECT value ->> 'exercise', value -> 'content', value ->> 'fingerprint', value ->> 'created_at'
        FROM jsonb_each(?1)
        WHERE NOT EXISTS (SELECT 1 FROM revisions WHERE exercise_id = value ->> 'exercise')
        GROUP BY 1
        RETURNING exercise_id, id";
}

impl BatchedInsert for InsertProblem<'_> {
    type Id = RevisionId;

    fn key(&self) -> String {
        self.exercise.to_string()
    }
}

/// A stored problem.
pub async fn find(database: &Database, exercise: &ExerciseId) -> Result<Arc<Revision>> {
    let revision = Revision::find_generated(database, exercise).await?;
    Ok(revision.ok_or(Unknown::NotFound)?)
}

/// Deletes the problems that are two days old, and that nobody answered or has been set.
pub async fn forget_unused(database: &Database, now: Time) -> sqlx::Result<()> {
    let made_before = now - clock::days(2);
    let unused: Vec<ExerciseId> = sqlx::query_scalar(
        "SELECT exercises.id FROM exercises JOIN revisions ON exercise_id = exercises.id
         WHERE generated AND created_at < ?
             AND NOT EXISTS (
                 SELECT 1 FROM revisions AS own JOIN attempts ON revision_id = own.id
                 WHERE own.exercise_id = exercises.id
             )
             AND NOT EXISTS (SELECT 1 FROM variants WHERE variants.exercise_id = exercises.id)
             AND exercises.id NOT IN (SELECT variant_id FROM work WHERE variant_id IS NOT NULL)",
    )
    .bind(made_before)
    .fetch_all(database.reader())
    .await?;
    for ids in unused.chunks(500) {
        let mut transaction = database.begin().await?;
        // One may have been answered, or have come up again, since it was listed.
        sqlx::query(
            "DELETE FROM answer_keys WHERE revision_id IN (
                 SELECT id FROM revisions
                 WHERE exercise_id IN (SELECT value FROM json_each(?1)) AND created_at < ?2
                     AND NOT EXISTS (SELECT 1 FROM attempts WHERE revision_id = revisions.id)
             );
             DELETE FROM revisions
             WHERE exercise_id IN (SELECT value FROM json_each(?1)) AND created_at < ?2
                 AND NOT EXISTS (SELECT 1 FROM attempts WHERE revision_id = revisions.id);
             DELETE FROM exercises
             WHERE id IN (SELECT value FROM json_each(?1))
                 AND NOT EXISTS (SELECT 1 FROM revisions WHERE exercise_id = exercises.id)",
        )
        .bind(Json(ids))
        .bind(made_before)
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
    }
    Ok(())
}
