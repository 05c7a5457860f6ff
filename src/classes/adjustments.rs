//! What an instructor grants one member: more time, another try, points by hand.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    assignments::Assignment,
    rescheduling,
    sittings::{
        self, Sitting,
        schedule::{Extension, MemberEvent, TimeEvent},
    },
    work::{self, Work, events::WorkEvent},
};
use crate::{
    clock::{self, Time},
    database::Database,
    edit::Edit,
    error::Result,
    ids::{MemberId, QuestionId},
};

/// The stored values that the instructor can edit.
#[derive(Clone, Serialize, Deserialize)]
pub struct Adjustments {
    /// The member's own due time.
    pub until: Option<Time>,
    /// Points by hand, in place of what the tries earned.
    pub points: BTreeMap<QuestionId, f64>,
}

/// What a form asks for besides its edits.
pub struct Grants {
    pub minutes: Option<u32>,
    pub cancels_extensions: bool,
    /// The questions that may be answered once more.
    pub allowed_again: Vec<QuestionId>,
}

impl Adjustments {
    pub fn of(sitting: &Sitting, all_work: &[Work]) -> Self {
        let given = |work: &Work| {
            let points = work.record.points_given?;
            Some((work.question.id, points.min(work.question.points)))
        };
        Self {
            until: sitting.own_time.extended_to,
            points: all_work.iter().filter_map(given).collect(),
        }
    }
}

/// Stores all of the changes or none.
pub async fn apply(
    database: &Database,
    assignment: &Assignment,
    member: MemberId,
    edit: &Edit<Adjustments>,
    grants: &Grants,
) -> Result<()> {
    let now = clock::now();
    let mut transaction = database.begin().await?;
    let sitting = sittings::store::of_member(&mut *transaction, member, assignment.id).await?;
    let all_work = work::store::of_sitting_in(&mut transaction, &sitting).await?;
    let current = Adjustments::of(&sitting, &all_work);
    let wanted = edit.apply_to(&current)?;

    if let Some(event) = time_event(&current, &wanted, grants) {
        let event = TimeEvent::Member(member, event);
        rescheduling::apply(&mut transaction, assignment.id, event, now).await?;
    }
    // Reopening may have changed the work.
    for stored in work::store::of_sitting_in(&mut transaction, &sitting).await? {
        let question = stored.question.id;
        let mut work = stored.clone();
        let points = wanted.points.get(&question).copied();
        if points != current.points.get(&question).copied() {
            work.record = work.apply(&sitting, WorkEvent::GivePoints(points), now)?;
        }
        if grants.allowed_again.contains(&question) {
            work.record = work.apply(&sitting, WorkEvent::AllowAgain, now)?;
        }
        work::store::store_in(&mut transaction, &sitting, &stored, &work.record).await?;
    }
    Ok(transaction.commit().await?)
}

fn time_event(current: &Adjustments, wanted: &Adjustments, grants: &Grants) -> Option<MemberEvent> {
    if grants.cancels_extensions {
        return Some(MemberEvent::CancelExtensions);
    }
    let extension = Extension {
        until: wanted.until,
        minutes: grants.minutes,
    };
    let is_asked_for = wanted.until != current.until || grants.minutes.is_some();
    is_asked_for.then_some(MemberEvent::Extend(extension))
}
