//! Work: what one member has done at one question.
//!
//! `events` is the state machine that changes it. It holds scores, so pages do not read it:
//! `answering` decides who may see them.

pub mod events;
pub mod store;

use serde::{Deserialize, Serialize};

use super::{
    assignments::{MOST_TRIES, Question},
    scoring::{Counted, Origin, Tries},
    sittings::Sitting,
};
use crate::{
    clock::Time,
    error::Forbidden,
    grading::{Response, attempts::SubmissionId},
    i18n::Lang,
    ids::{AttemptId, ExerciseId, QuestionId, RevisionId},
};

#[derive(Clone, sqlx::FromRow)]
pub struct Work {
    #[sqlx(flatten)]
    pub question: Question,
    /// The member's personal variant, once they have opened it.
    pub variant_id: Option<ExerciseId>,
    /// Counts the writes, so that a change made from an older reading is not stored.
    pub version: u32,
    pub last_attempt: Option<AttemptId>,
    #[sqlx(flatten)]
    pub record: Record,
}

/// The part of work that events change.
#[derive(Clone, Default, PartialEq, Serialize, sqlx::FromRow)]
pub struct Record {
    #[sqlx(flatten)]
    #[serde(flatten)]
    pub tries: Tries,
    pub last_submission: Option<SubmissionId>,
    pub last_try_at: Option<Time>,

    /// What the learner's form holds, unless that is just their last try.
    #[sqlx(json(nullable))]
    pub saved: Option<SavedAnswer>,
    /// Where results are withheld and `saved` is incomplete, the last answer that was not.
    #[sqlx(json(nullable))]
    pub last_complete: Option<SavedAnswer>,
    /// Whether something has been saved that the end of the sitting has yet to mark.
    pub awaits_marking: bool,
    /// Counts the learner's changes. With the tab that made the last one, it tells a stale page.
    pub edits: u32,
    pub edited_in: Option<String>,

    /// Whether a second try could be right by elimination.
    pub has_few_choices: bool,
    /// Whether they have seen the solution, after which no answer counts.
    pub revealed: bool,
    /// Points given by the instructor, in place of what the tries earned.
    pub points_given: Option<f64>,
}

/// An answer that is saved and not yet marked.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedAnswer {
    pub revision: RevisionId,
    pub lang: Lang,
    pub response: Response,
    /// Whether it answers every part of the question. That never depends on the right answer, since
    /// the learner is told.
    pub is_complete: bool,
    /// Whether the learner pressed the button for it.
    #[serde(default)]
    pub is_sent: bool,
    /// The answer that it is left of, after lines were taken back and the button was not pressed.
    /// It may be a correction or half of a fresh start, and only its score tells which.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortened_from: Option<Box<SavedAnswer>>,
}

/// One member's work on one question, with the sitting that it belongs to.
#[derive(sqlx::FromRow)]
pub struct WorkInSitting {
    #[sqlx(flatten)]
    pub sitting: Sitting,
    #[sqlx(flatten)]
    pub work: Work,
}

/// How far a question has come, which tells nothing of its verdict.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    New,
    Saved,
    Answered,
}

/// A question in the list that leads between them.
#[derive(Clone, Serialize)]
pub struct OutlineEntry {
    pub id: QuestionId,
    pub state: State,
}

/// Which answer the end of the sitting will mark, where results are withheld.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum WillCount {
    Nothing,
    /// The one in the form.
    This,
    /// The one in the form, which is incomplete, since there is no other.
    ThisIncomplete,
    /// The one in the form, unless the longer one that it is left of is better.
    ThisUnlessWorse,
    /// An earlier one, since the one in the form is incomplete.
    Earlier,
    /// One of several tries from before results were withheld, or from release 7ced370.
    OneOfTries,
    /// One that the form cannot show, since a regrade has changed the choices.
    BeforeRegrade,
}

impl State {
    /// The state in an open sitting. `is_sent` is that of the saved answer, if there is one.
    fn of(is_sent: Option<bool>, has_tries: bool) -> Self {
        match is_sent {
            Some(false) => Self::Saved,
            None if !has_tries => Self::New,
            Some(true) | None => Self::Answered,
        }
    }
}

impl SavedAnswer {
    /// The answer from before any lines were taken back.
    pub fn before_shortening(&self) -> &Self {
        self.shortened_from.as_deref().unwrap_or(self)
    }

    /// What this answer is shortened from, if it follows that one.
    fn longer_of(&self, earlier: &Self) -> Option<Box<Self>> {
        let longer = earlier.before_shortening();
        let is_shorter = self.response.lines.len() < longer.response.lines.len();
        (is_shorter && !self.is_sent).then(|| Box::new(longer.clone()))
    }
}

impl Record {
    /// The saved answers of which the end of the sitting takes the best. Of equal ones it takes the
    /// first.
    pub fn answers_to_mark(&self) -> impl Iterator<Item = &SavedAnswer> {
        let last = self.last_complete.as_ref().or(self.saved.as_ref());
        let longer = last.and_then(|last| last.shortened_from.as_deref());
        last.into_iter().chain(longer)
    }

    pub fn will_count(&self, rule: Counted) -> WillCount {
        let has_earlier = self.last_complete.is_some() || self.tries.has_deliberate();
        match &self.saved {
            Some(saved) if saved.shortened_from.is_some() => WillCount::ThisUnlessWorse,
            Some(saved) if saved.is_complete => WillCount::This,
            Some(_) if has_earlier => WillCount::Earlier,
            Some(_) => WillCount::ThisIncomplete,
            None if self.tries.may_count_an_earlier(rule) => WillCount::OneOfTries,
            None if has_earlier => WillCount::This,
            None => WillCount::Nothing,
        }
    }
}

impl Work {
    /// The exercise that this member is asked. A variant has none until it is first opened.
    pub fn exercise_id(&self) -> Option<&ExerciseId> {
        self.question
            .source
            .exercise_id()
            .or(self.variant_id.as_ref())
    }

    /// Whether the learner has saved or submitted anything.
    pub fn is_touched(&self) -> bool {
        self.record.saved.is_some() || !self.record.tries.is_empty()
    }

    pub fn state(&self, sitting: &Sitting, now: Time) -> State {
        let record = &self.record;
        let has_tries = !record.tries.is_empty();
        if sitting.is_over(now) && !record.awaits_marking {
            return State::of(None, has_tries);
        }
        State::of(record.saved.as_ref().map(|saved| saved.is_sent), has_tries)
    }

    /// The limit on tries where feedback comes at once, if there is one.
    pub fn most_tries(&self, sitting: &Sitting) -> Option<u32> {
        if self.record.has_few_choices {
            Some(1)
        } else {
            sitting.terms.most_tries
        }
    }

    pub fn tries_left(&self, sitting: &Sitting) -> u32 {
        let tries = &self.record.tries;
        if self.record.revealed {
            return 0;
        }
        let used = tries.all.iter().filter(|it| it.origin == Origin::Submitted);
        let most = self.most_tries(sitting).unwrap_or(MOST_TRIES);
        let left = most.saturating_sub(used.count() as u32);
        left.max(tries.has_unused_permission().into())
    }

    /// The points that it has come to, or `None` if there is neither an answer nor a mark.
    pub fn earned(&self, sitting: &Sitting) -> Option<f64> {
        let Record {
            tries,
            points_given,
            ..
        } = &self.record;
        sitting
            .terms
            .scoring
            .earned(tries, *points_given, self.question.points)
    }

    /// Checks that an answer can still count, as far as the work itself decides that.
    pub fn check_unfinished(&self, sitting: &Sitting) -> Result<(), Forbidden> {
        if self.record.revealed {
            return Err(Forbidden::AnswerRevealed);
        }
        if !sitting.terms.withholds_feedback && self.tries_left(sitting) == 0 {
            return Err(Forbidden::NoTriesLeft);
        }
        Ok(())
    }

    /// Whether its sitting is over, with a saved answer still to be marked.
    pub fn is_overdue(&self, sitting: &Sitting, now: Time) -> bool {
        let counts = !self.question.dropped && !sitting.removed;
        self.record.awaits_marking && counts && sitting.is_over(now)
    }
}
