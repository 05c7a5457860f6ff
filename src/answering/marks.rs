//! The tries behind a mark, for a reader who may see them.

use serde::Serialize;

use crate::{
    classes::{
        scoring::with_comma,
        sittings::Sitting,
        work::{self, Work},
    },
    error::Result,
    ids::AttemptId,
    site::Site,
};

/// A question's mark and how it came about. Points are written out, as pages show them.
#[derive(Serialize)]
pub struct MarkBreakdown {
    pub earned: Option<String>,
    pub most: String,
    pub is_by_hand: bool,
    pub tries: Vec<TryLine>,
}

#[derive(Serialize)]
pub struct TryLine {
    /// `None` once the account has been deleted.
    pub attempt: Option<AttemptId>,
    /// What it earns if it is the one that counts.
    pub points: String,
    pub counts: bool,
    pub is_by_the_clock: bool,
}

pub(super) async fn breakdown(
    site: &Site,
    sitting: &Sitting,
    work: &Work,
) -> Result<MarkBreakdown> {
    let record = &work.record;
    let scoring = sitting.terms.scoring;
    let most = work.question.points;
    let attempts = match (sitting.user_id, record.tries.count()) {
        (None, _) | (_, 0) => Vec::new(),
        (_, 1) => Vec::from_iter(work.last_attempt),
        _ => work::store::attempts_of(&site.database, sitting, work).await?,
    };
    let counted = record.tries.counted(scoring.counted);
    let tries = record
        .tries
        .all
        .iter()
        .enumerate()
        .map(|(index, the_try)| TryLine {
            attempt: attempts.get(index).copied(),
            points: with_comma(scoring.points_for(the_try.score, most)),
            counts: counted == Some(index) && record.points_given.is_none(),
            is_by_the_clock: the_try.origin.is_by_the_clock(),
        });
    Ok(MarkBreakdown {
        earned: work.earned(sitting).map(with_comma),
        most: with_comma(most),
        is_by_hand: record.points_given.is_some(),
        tries: tries.collect(),
    })
}
