//! An assignment as a whole, for its learner: its marks, starting its clock, and handing it in.

use super::{access::AllClaims, deadlines};
use crate::{
    classes::{
        assignments::Question,
        scoring::{rounded, total},
        sittings::{self, Sitting, Stage},
        work::{self, State, Work},
    },
    clock::{self, Time},
    error::Result,
    ids::{AssignmentId, AttemptId, QuestionId, UserId},
    site::Site,
};

/// A sitting, with how far it has come.
pub struct Summary {
    pub sitting: Sitting,
    /// The total, if there is one yet and the reader may see it.
    pub earned: Option<f64>,
    pub most: f64,
    pub answered: usize,
    pub count: usize,
}

/// One question, as far as its learner may see it.
pub struct QuestionSummary {
    pub question: Question,
    pub state: State,
    pub earned: Option<f64>,
    pub last_attempt: Option<AttemptId>,
}

pub struct Overview {
    pub summary: Summary,
    /// Empty until the learner's time starts.
    pub questions: Vec<QuestionSummary>,
    /// The first question that has had no try.
    pub next: Option<QuestionId>,
}

impl Summary {
    /// A summary with the total, for a reader who may see every mark.
    pub(super) fn of(sitting: Sitting, all_work: &[Work], now: Time) -> Self {
        let earned = total(all_work.iter().map(|work| work.earned(&sitting)));
        let is_closed = sitting.stage(now) == Stage::Closed;
        Self {
            earned: if is_closed {
                earned.or(Some(0.0))
            } else {
                earned
            },
            most: rounded(all_work.iter().map(|work| work.question.points).sum()),
            answered: all_work.iter().filter(|work| work.tries > 0).count(),
            count: all_work.len(),
            sitting,
        }
    }

    fn for_learner(sitting: Sitting, all_work: &[Work], claims: &AllClaims, now: Time) -> Self {
        let shows_all = all_work
            .iter()
            .all(|work| claims.shows_mark(&sitting, work, now));
        let summary = Self::of(sitting, all_work, now);
        if shows_all {
            summary
        } else {
            Self {
                earned: None,
                ..summary
            }
        }
    }
}

/// A learner's assignments: what is due soonest first, and then what closed last.
pub async fn list(site: &Site, account: UserId) -> Result<Vec<Summary>> {
    let now = clock::now();
    let claims = AllClaims::of(&site.database, Some(account), now).await?;
    let (closed, current): (Vec<Sitting>, Vec<Sitting>) =
        sittings::store::of_user(&site.database, account)
            .await?
            .into_iter()
            .filter(|sitting| !sitting.removed)
            .partition(|sitting| sitting.stage(now) == Stage::Closed);
    let mut summaries = Vec::new();
    for sitting in current.into_iter().chain(closed.into_iter().rev()) {
        let all_work = deadlines::settled_work(site, &sitting, now).await?;
        summaries.push(Summary::for_learner(sitting, &all_work, &claims, now));
    }
    Ok(summaries)
}

pub async fn overview(site: &Site, account: UserId, id: AssignmentId) -> Result<Overview> {
    let now = clock::now();
    let sitting = sittings::store::find(&site.database, account, id).await?;
    let all_work = deadlines::settled_work(site, &sitting, now).await?;
    // With no mark there is nothing that another assignment could be withholding.
    let has_marks = all_work.iter().any(|work| work.earned(&sitting).is_some());
    let claims = if has_marks {
        AllClaims::of(&site.database, Some(account), now).await?
    } else {
        AllClaims::default()
    };

    let summarize = |work: &Work| {
        let shows_mark = claims.shows_mark(&sitting, work, now);
        QuestionSummary {
            question: work.question.clone(),
            state: work.state(),
            earned: if shows_mark {
                work.earned(&sitting)
            } else {
                None
            },
            last_attempt: if shows_mark { work.last_attempt } else { None },
        }
    };
    let questions = if sitting.shows_questions(now) {
        all_work.iter().map(summarize).collect()
    } else {
        Vec::new()
    };
    Ok(Overview {
        questions,
        next: all_work
            .iter()
            .find(|work| work.tries == 0)
            .map(|work| work.question.id),
        summary: Summary::for_learner(sitting, &all_work, &claims, now),
    })
}

/// Starts the learner's clock, unless it runs already. Returns the first question.
pub async fn start(site: &Site, account: UserId, id: AssignmentId) -> Result<Option<QuestionId>> {
    let now = clock::now();
    let mut sitting = sittings::store::find(&site.database, account, id).await?;
    if sitting.stage(now) == Stage::Waiting {
        sitting.started_at = Some(now);
        sittings::store::store_times(&site.database, &sitting).await?;
    }
    sitting.check_open(now)?;
    let outline = work::store::outline(&site.database, &sitting).await?;
    Ok(outline.first().map(|entry| entry.id))
}

/// Checks that the assignment is the learner's, and says whether it can still be handed in.
pub async fn is_open(site: &Site, account: UserId, id: AssignmentId) -> Result<bool> {
    let sitting = sittings::store::find(&site.database, account, id).await?;
    Ok(sitting.check_open(clock::now()).is_ok())
}

/// Ends a sitting early, and submits what is saved in it.
pub async fn hand_in(site: &Site, account: UserId, id: AssignmentId) -> Result<()> {
    let now = clock::now();
    let mut sitting = sittings::store::find(&site.database, account, id).await?;
    if sitting.check_open(now).is_ok() {
        sitting.handed_in_at = Some(now);
        sittings::store::store_times(&site.database, &sitting).await?;
    }
    deadlines::settled_work(site, &sitting, now).await?;
    Ok(())
}
