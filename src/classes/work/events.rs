//! The state machine of work. `Work::apply` is a pure function of the state, an event and a moment.

use super::{Record, SavedAnswer, Work};
use crate::{
    classes::{
        scoring::{Origin, Try},
        sittings::Sitting,
    },
    clock::Time,
    error::{Conflict, Forbidden, Invalid, Result, require},
};

const LONGEST_TAB_ID: usize = 64;

#[derive(Clone)]
pub enum WorkEvent {
    // The learner.
    /// The form has changed. `None` if it is again as their last try left it.
    Save(Option<SavedAnswer>, Tab),
    /// A try, where feedback comes at once.
    Submit {
        score: f64,
        tab: Tab,
    },
    /// They are about to see the solution, or the verdict on an answer that they did not send.
    Reveal,

    /// The sitting is over, and this is the best of `Record::answers_to_mark`. `None` if it is no answer.
    Mark(Option<Judged>),

    // The instructor.
    AllowAgain,
    GivePoints(Option<f64>),
    /// The sitting is open again after its withheld results came out.
    ReopenAfterResults,
}

/// The page that a change comes from.
#[derive(Clone, Default)]
pub struct Tab {
    pub id: Option<String>,
    /// `Record::edits` when it was opened. `None` writes over whatever is there.
    pub edits_seen: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Judged {
    pub score: f64,
    pub is_complete: bool,
    pub is_sent: bool,
}

impl Work {
    /// The record after an event. It has one more try if the event's answer is to be stored as an
    /// attempt.
    pub fn apply(&self, sitting: &Sitting, event: WorkEvent, now: Time) -> Result<Record> {
        let mut record = self.record.clone();
        match event {
            WorkEvent::Save(answer, _) if self.already_holds(answer.as_ref()) => {}
            WorkEvent::Save(answer, tab) => {
                self.check_change(sitting, &tab, now)?;
                record.save(answer, sitting.terms.withholds_feedback);
                record.note_edit(tab.id);
            }
            WorkEvent::Submit { score, tab } => {
                require(!sitting.terms.withholds_feedback, Forbidden::Withheld)?;
                self.check_change(sitting, &tab, now)?;
                record.add_try(score, Origin::Submitted, now);
                record.forget_saved();
                // The tab's own late save must not bring back half of this answer.
                record.note_edit(None);
            }
            WorkEvent::Reveal => {
                record.revealed = true;
                if record.awaits_marking {
                    record.forget_saved();
                }
            }
            WorkEvent::Mark(judged) if self.is_overdue(sitting, now) => {
                record.awaits_marking = false;
                if let Some(judged) = judged
                    && let Some(origin) = self.origin_of_saved(sitting, judged)
                {
                    record.add_try(judged.score, origin, now);
                }
            }
            WorkEvent::Mark(_) => {}
            WorkEvent::AllowAgain => {
                record.revealed = false;
                record.tries.allowed_again_after = Some(record.tries.count());
            }
            WorkEvent::GivePoints(points) => {
                require(
                    points <= Some(self.question.points),
                    Invalid::PointsAboveMost,
                )?;
                record.points_given = points;
            }
            WorkEvent::ReopenAfterResults => {
                // The mark of an answer that they stood by is as good as its verdict.
                let recent = record.tries.since_allowed_again();
                record.revealed |= recent.iter().any(|it| !it.origin.is_by_the_clock());
            }
        }
        Ok(record)
    }

    /// A page that is only looked at, or that repeats a save, changes nothing and cannot be late.
    fn already_holds(&self, answer: Option<&SavedAnswer>) -> bool {
        match (&self.record.saved, answer) {
            (Some(saved), Some(new)) => {
                saved.response == new.response
                    && saved.revision == new.revision
                    && saved.is_sent >= new.is_sent
            }
            (None, None) => true,
            _ => false,
        }
    }

    fn check_change(&self, sitting: &Sitting, tab: &Tab, now: Time) -> Result<()> {
        require(!self.question.dropped, Forbidden::QuestionDropped)?;
        sitting.check_takes_answers(now)?;
        self.check_unfinished(sitting)?;
        let has_seen_all = tab.edits_seen.is_none_or(|seen| seen == self.record.edits);
        let made_the_last = tab.id.is_some() && tab.id == self.record.edited_in;
        require(has_seen_all || made_the_last, Conflict::AnsweredElsewhere)
    }

    /// What kind of try the saved answer becomes at the end, if any.
    fn origin_of_saved(&self, sitting: &Sitting, judged: Judged) -> Option<Origin> {
        let record = &self.record;
        self.check_unfinished(sitting).ok()?;
        // With so few choices, its mark alone tells the solution.
        let is_firm = judged.is_sent || record.has_few_choices;
        let helps = record
            .tries
            .would_count(judged.score, sitting.terms.scoring.counted);
        match (sitting.terms.withholds_feedback, judged.is_complete) {
            (true, true) if is_firm => Some(Origin::Final),
            (true, true) => Some(Origin::LastSaved),
            (true, false) if record.tries.has_deliberate() => None,
            (false, true) if is_firm && helps => Some(Origin::Submitted),
            (_, _) => helps.then_some(Origin::Leftover),
        }
    }
}

impl Record {
    fn save(&mut self, mut answer: Option<SavedAnswer>, is_withheld: bool) {
        let earlier = self.saved.take().filter(|saved| saved.is_complete);
        let earlier = earlier.or(self.last_complete.take());
        match &mut answer {
            Some(new) if is_withheld && new.is_complete => {
                new.shortened_from = earlier.and_then(|earlier| new.longer_of(&earlier));
            }
            Some(_) if is_withheld => self.last_complete = earlier,
            _ => {}
        }
        // An emptied form is saved only so that it does not fill with an earlier answer again.
        let has_earlier = self.last_complete.is_some() || !self.tries.is_empty();
        self.saved =
            answer.filter(|new| has_earlier || new.is_complete || !new.response.is_empty());
        self.awaits_marking = self.saved.is_some();
    }

    fn forget_saved(&mut self) {
        self.saved = None;
        self.last_complete = None;
        self.awaits_marking = false;
    }

    fn note_edit(&mut self, tab: Option<String>) {
        self.edits += 1;
        self.edited_in = tab.filter(|id| id.len() <= LONGEST_TAB_ID);
    }

    fn add_try(&mut self, score: f64, origin: Origin, now: Time) {
        self.tries.all.push(Try { score, origin });
        self.last_try_at = Some(now);
    }
}
