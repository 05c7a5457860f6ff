//! What an instructor is told when the engine no longer gives a key that their learners were
//! marked by.

use serde::Serialize;

use super::regrading::Regrade;
use crate::{
    accounts::{Role, User},
    database::Database,
    error::Result,
    grading::Standing,
    ids::ExerciseId,
    site::Site,
};

/// A key in doubt that still bears on marks which this instructor can change.
#[derive(Serialize, sqlx::FromRow)]
pub struct Doubt {
    /// For a question with personal variants, one of them stands for all.
    pub exercise: ExerciseId,
    pub standing: Standing,
    /// The title of the assignment that asks it, if that is how it concerns them.
    pub assignment: Option<String>,
    /// If not, only earlier attempts were marked by it.
    #[serde(skip)]
    is_asked: bool,
}

/// The doubts that a regrade or an edit has not yet settled.
pub async fn of(site: &Site, user: &User) -> sqlx::Result<Vec<Doubt>> {
    let mut doubts = Vec::new();
    for doubt in stored(&site.database, user).await? {
        // If that cannot be told just now, the notice stays.
        if !matches!(doubt.is_past_regrading(site, user).await, Ok(true)) {
            doubts.push(doubt);
        }
    }
    Ok(doubts)
}

impl Doubt {
    /// Whether all that is left of it are attempts that a regrade skips.
    async fn is_past_regrading(&self, site: &Site, user: &User) -> Result<bool> {
        if self.is_asked {
            return Ok(false);
        }
        let regrade = Regrade::of(site, user, &self.exercise).await?;
        regrade.only_skips().await
    }
}

async fn stored(database: &Database, user: &User) -> sqlx::Result<Vec<Doubt>> {
    sqlx::query_as(
        "WITH doubted AS MATERIALIZED (
             SELECT revision_id, standing, exercise_id, generated, owner_id, archived,
                 revision_id = (
                     SELECT max(id) FROM revisions AS later
                     WHERE later.exercise_id = exercises.id AND NOT awaits_regrade
                 ) AS is_asked
             FROM answer_keys INDEXED BY answer_keys_in_doubt
             CROSS JOIN revisions ON revisions.id = revision_id
             CROSS JOIN exercises ON exercises.id = exercise_id
             WHERE standing IN ('mended', 'differs', 'refused')
         ),
         taught AS MATERIALIZED (
             SELECT questions.id, revision_id, title FROM assignments
             JOIN questions ON assignment_id = assignments.id
             WHERE EXISTS (SELECT 1 FROM doubted) AND NOT dropped
                 AND (?1 OR class_id IN (SELECT class_id FROM instructors WHERE user_id = ?2))
         ),
         in_assignments AS (
             SELECT taught.id, title, exercise_id, standing, 1 AS is_asked
             FROM taught JOIN doubted USING (revision_id)
             UNION ALL
             SELECT taught.id, title, exercise_id, standing, 1 FROM taught
             CROSS JOIN work ON question_id = taught.id
             JOIN doubted ON doubted.exercise_id = variant_id AND is_asked
             WHERE taught.revision_id IS NULL
             UNION ALL
             SELECT taught.id, title, doubted.exercise_id, standing, 0 FROM doubted
             CROSS JOIN attempts ON attempts.revision_id = doubted.revision_id AND regraded_by IS NULL
             JOIN taught ON taught.id = question_id
             WHERE generated
         )
         SELECT min(exercise_id) AS exercise, standing, title AS assignment, sum(is_asked) > 0 AS is_asked
         FROM in_assignments GROUP BY id, standing
         UNION ALL
         SELECT DISTINCT exercise_id, standing, NULL, standing = 'refused' FROM doubted
         WHERE NOT generated AND NOT archived AND (?1 OR owner_id = ?2) AND iif(
             standing = 'refused',
             is_asked,
             EXISTS (
                 SELECT 1 FROM attempts
                 WHERE attempts.revision_id = doubted.revision_id AND question_id IS NULL
                     AND regraded_by IS NULL
             )
         )",
    )
    .bind(user.role == Role::Admin)
    .bind(user.id)
    .fetch_all(database.reader())
    .await
}
