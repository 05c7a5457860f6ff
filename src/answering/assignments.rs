//! An assignment as a whole, for its learner: its marks, starting its clock, and handing it in.

use super::{access::AllClaims, deadlines};
use crate::{
    classes::{
        assignments::Question,
        rescheduling,
        scoring::{rounded, total},
        sittings::{self, Sitting, Stage, schedule::MemberEvent},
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
    /// How many marks it leaves out, since another assignment withholds their exercises.
    pub hidden_marks: usize,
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
    /// The first question with something still to send.
    pub next: Option<QuestionId>,
}

impl Summary {
    /// A summary for a reader who may see every mark.
    pub(super) fn of(sitting: Sitting, all_work: &[Work], now: Time) -> Self {
        Self::showing(sitting, all_work, |_, _| true, now)
    }

    fn for_learner(sitting: Sitting, all_work: &[Work], claims: &AllClaims, now: Time) -> Self {
        let is_withheld = sitting.is_withheld(now);
        let shows_mark = |sitting: &Sitting, work: &Work| claims.shows_mark(sitting, work, now);
        let summary = Self::showing(sitting, all_work, shows_mark, now);
        if is_withheld {
            return Self {
                earned: None,
                hidden_marks: 0,
                ..summary
            };
        }
        summary
    }

    fn showing(
        sitting: Sitting,
        all_work: &[Work],
        shows_mark: impl Fn(&Sitting, &Work) -> bool,
        now: Time,
    ) -> Self {
        let (shown, hidden): (Vec<&Work>, Vec<&Work>) =
            all_work.iter().partition(|work| shows_mark(&sitting, work));
        let earned = total(shown.iter().map(|work| work.earned(&sitting)));
        let has_total = sitting.stage(now) == Stage::Closed || !hidden.is_empty();
        let is_answered = |work: &&Work| {
            let has_complete = work
                .record
                .answers_to_mark()
                .next()
                .is_some_and(|saved| saved.is_complete);
            work.state(&sitting, now) == State::Answered
                || (sitting.terms.withholds_feedback && has_complete)
        };
        Self {
            earned: earned.or(has_total.then_some(0.0)),
            hidden_marks: hidden.len(),
            most: rounded(all_work.iter().map(|work| work.question.points).sum()),
            answered: all_work.iter().filter(is_answered).count(),
            count: all_work.len(),
            sitting,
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
            state: work.state(&sitting, now),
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
            .find(|work| work.state(&sitting, now) != State::Answered)
            .map(|work| work.question.id),
        summary: Summary::for_learner(sitting, &all_work, &claims, now),
    })
}

/// Starts the learner's clock, unless it runs already. Returns the first question.
pub async fn start(site: &Site, account: UserId, id: AssignmentId) -> Result<Option<QuestionId>> {
    let now = clock::now();
    let mut sitting = sittings::store::find(&site.database, account, id).await?;
    let before = sitting.own_time;
    sitting.start(now)?;
    if sitting.own_time != before {
        rescheduling::for_learner(&site.database, &sitting, MemberEvent::Start, now).await?;
    }
    let outline = work::store::outline(&site.database, &sitting).await?;
    Ok(outline.first().map(|entry| entry.id))
}

/// The learner's own sitting, which holds times and no marks.
pub async fn sitting(site: &Site, account: UserId, id: AssignmentId) -> Result<Sitting> {
    sittings::store::find(&site.database, account, id).await
}

/// Ends a sitting early, and marks what is saved in it.
pub async fn hand_in(site: &Site, account: UserId, id: AssignmentId) -> Result<()> {
    let now = clock::now();
    let mut sitting = sittings::store::find(&site.database, account, id).await?;
    let before = sitting.own_time;
    sitting.hand_in(now)?;
    if sitting.own_time != before {
        rescheduling::for_learner(&site.database, &sitting, MemberEvent::HandIn, now).await?;
    }
    deadlines::settled_work(site, &sitting, now).await?;
    Ok(())
}
