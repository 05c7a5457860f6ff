//! What an instructor grants one member: more time, another try, points by hand.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;

use super::{
    assignments::Assignment,
    sittings::{self, Extension, Sitting},
    work::{self, Work},
};
use crate::{
    clock::{self, Time},
    database::Database,
    edit::Edit,
    error::{Invalid, Result, require},
    ids::{MemberId, QuestionId},
};

/// Extra minutes count from the learner's start, so reopening an old sitting takes many.
const MOST_EXTRA_MINUTES: u32 = 60 * 24 * 60;

#[derive(Clone, Serialize, Deserialize)]
pub struct Adjustments {
    pub extension: Extension,
    /// Points by hand, in place of what the tries earned.
    pub points: BTreeMap<QuestionId, f64>,
}

impl Adjustments {
    pub fn of(sitting: &Sitting, all_work: &[Work]) -> Self {
        let given = |work: &Work| Some((work.question.id, work.scores.points_given?));
        Self {
            extension: sitting.extension,
            points: all_work.iter().filter_map(given).collect(),
        }
    }
}

/// Stores all of the changes or none. The member may answer the `reopened` questions again,
/// although they have seen their answers.
pub async fn apply(
    database: &Database,
    assignment: &Assignment,
    member: MemberId,
    edit: &Edit<Adjustments>,
    reopened: &[QuestionId],
) -> Result<()> {
    let mut transaction = database.begin().await?;
    let sitting = sittings::store::of_member(&mut *transaction, member, assignment.id).await?;
    let all_work = work::store::of_sitting_in(&mut transaction, &sitting).await?;
    let wanted = edit.apply_to(&Adjustments::of(&sitting, &all_work))?;
    if wanted.extension != sitting.extension {
        extend(&mut transaction, sitting, wanted.extension, clock::now()).await?;
    }
    for work in &all_work {
        let question = &work.question;
        let points = wanted.points.get(&question.id).copied();
        if points != work.scores.points_given {
            require(points <= Some(question.points), Invalid::PointsAboveMost)?;
            work::store::give_points(&mut transaction, member, question.id, points).await?;
        }
        if reopened.contains(&question.id) {
            work::store::forget_reveal(&mut transaction, member, question.id).await?;
        }
    }
    Ok(transaction.commit().await?)
}

/// Changes a member's extension. It also reopens work that was handed in.
async fn extend(
    connection: &mut SqliteConnection,
    sitting: Sitting,
    extension: Extension,
    now: Time,
) -> Result<()> {
    work::store::close_released(connection, &sitting, now).await?;
    let extended = Sitting {
        extension,
        handed_in_at: None,
        ..sitting
    };
    check_extension(&extended, now)?;
    Ok(sittings::store::store_extension(connection, &extended).await?)
}

/// An extension must leave the learner some time.
fn check_extension(sitting: &Sitting, now: Time) -> Result<()> {
    let Extension {
        until,
        extra_minutes,
    } = sitting.extension;
    require(
        until.is_none_or(|until| until > sitting.terms.due_at),
        Invalid::ExtensionTooEarly,
    )?;
    require(extra_minutes <= MOST_EXTRA_MINUTES, Invalid::Minutes)?;
    if sitting.extension == Extension::default() || now < sitting.ends_at() {
        return Ok(());
    }
    require(now < sitting.due_at(), Invalid::ExtensionInThePast)?;
    let minutes_short = (now - sitting.ends_at()).as_mins() + 1;
    Err(Invalid::ExtensionLacksMinutes {
        minutes: i64::from(extra_minutes) + minutes_short,
    }
    .into())
}
