//! How much of learners' work an instructor sees: the open course, and the assignments of the
//! classes that they teach. An admin may open every class, and so sees all of it.

use std::collections::HashMap;

use sqlx::types::Json;

use super::Class;
use crate::{
    accounts::{Role, User},
    database::Database,
    grading::Scope,
    ids::{AttemptId, MemberId, UserId},
};

/// What one instructor sees of each learner of one class.
pub struct ClassScopes {
    sees_everything: bool,
    members: HashMap<UserId, Vec<MemberId>>,
}

impl ClassScopes {
    pub async fn of(database: &Database, viewer: &User, class: &Class) -> sqlx::Result<Self> {
        // One row for all, since a row costs far more to fetch than a value in it.
        let Json(pairs): Json<Vec<(UserId, MemberId)>> = sqlx::query_scalar(
            "SELECT json_group_array(json_array(taught.user_id, taught.id))
             FROM members AS here CROSS JOIN members AS taught ON taught.user_id = here.user_id
             WHERE here.class_id = ?
                 AND taught.class_id IN (SELECT class_id FROM instructors WHERE user_id = ?)",
        )
        .bind(class.id())
        .bind(viewer.id)
        .fetch_one(database.reader())
        .await?;
        let mut members: HashMap<UserId, Vec<MemberId>> = HashMap::new();
        for (learner, member) in pairs {
            members.entry(learner).or_default().push(member);
        }
        Ok(Self {
            sees_everything: viewer.role == Role::Admin,
            members,
        })
    }

    pub fn of_learner(&self, learner: UserId) -> Scope {
        if self.sees_everything {
            return Scope::Everything;
        }
        Scope::OpenCourseAnd(self.members.get(&learner).cloned().unwrap_or_default())
    }
}

/// What an instructor sees of one learner's work.
pub async fn of_learner(
    database: &Database,
    viewer: &User,
    learner: UserId,
) -> sqlx::Result<Scope> {
    if viewer.role == Role::Admin {
        return Ok(Scope::Everything);
    }
    let members = sqlx::query_scalar(
        "SELECT id FROM members
         WHERE user_id = ? AND class_id IN (SELECT class_id FROM instructors WHERE user_id = ?)",
    )
    .bind(learner)
    .bind(viewer.id)
    .fetch_all(database.reader())
    .await?;
    Ok(Scope::OpenCourseAnd(members))
}

/// What an instructor's statistics may count, of anybody's work.
pub async fn of_everyone(database: &Database, viewer: &User) -> sqlx::Result<Scope> {
    if viewer.role == Role::Admin {
        return Ok(Scope::Everything);
    }
    let Json(members) = sqlx::query_scalar(
        "SELECT json_group_array(id) FROM members
         WHERE class_id IN (SELECT class_id FROM instructors WHERE user_id = ?)",
    )
    .bind(viewer.id)
    .fetch_one(database.reader())
    .await?;
    Ok(Scope::OpenCourseAnd(members))
}

/// Whether someone else's attempt is this user's to open: its learner is in one of their classes,
/// and it was made in the open course or for one of their classes.
pub async fn may_open(
    database: &Database,
    viewer: &User,
    attempt: AttemptId,
) -> sqlx::Result<bool> {
    if viewer.role < Role::Instructor {
        return Ok(false);
    }
    sqlx::query_scalar(
        "WITH taught AS (
             SELECT members.id, removed FROM attempts JOIN members USING (user_id)
             WHERE attempts.id = ?1
                 AND (?2 OR class_id IN (SELECT class_id FROM instructors WHERE user_id = ?3))
         )
         SELECT EXISTS (SELECT 1 FROM taught WHERE NOT removed)
             AND (?2 OR member_id IS NULL OR member_id IN (SELECT id FROM taught))
         FROM attempts WHERE id = ?1",
    )
    .bind(attempt)
    .bind(viewer.role == Role::Admin)
    .bind(viewer.id)
    .fetch_optional(database.reader())
    .await
    .map(Option::unwrap_or_default)
}
