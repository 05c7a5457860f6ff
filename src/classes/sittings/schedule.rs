//! The events that move an assignment's time. `Schedule::apply` is a pure function of the times,
//! an event and a moment.

use jiff::SignedDuration;

use super::{ClassTime, GRACE, OwnTime, Sitting};
use crate::{
    classes::assignments::{MOST_MINUTES, Terms},
    clock::{self, Time},
    error::{Invalid, Result, Unknown, require},
    ids::MemberId,
};

/// An assignment's times, with the sittings that an event can touch and all that are extended.
#[derive(Clone)]
pub struct Schedule {
    pub terms: Terms,
    pub class_time: ClassTime,
    pub sittings: Vec<Sitting>,
}

#[derive(Clone)]
pub enum TimeEvent {
    // The instructor, for the whole class.
    SetTerms(Terms),
    Pause,
    Resume,
    AddMinutes(u32),
    ReleaseResults,

    /// Somebody has been removed or brought back, so the results may have less or more to wait for.
    MembersChanged,

    /// The server has been down from this moment until now.
    Outage {
        since: Time,
    },

    Member(MemberId, MemberEvent),
}

#[derive(Clone, Copy)]
pub enum MemberEvent {
    Start,
    HandIn,
    /// Any extension also reopens work that was handed in.
    Extend(Extension),
    CancelExtensions,
}

#[derive(Clone, Copy)]
pub struct Extension {
    /// The member's own due time, changed or not.
    pub until: Option<Time>,
    /// Minutes to add to what they have left. A sitting that is over gets them from now.
    pub minutes: Option<u32>,
}

impl TimeEvent {
    /// The last moment before it at which anyone could have seen results.
    pub fn seen_until(&self, now: Time) -> Time {
        match self {
            Self::Outage { since } => *since,
            _ => now,
        }
    }
}

impl Schedule {
    /// The schedule after an event.
    pub fn apply(&self, event: TimeEvent, now: Time) -> Result<Self> {
        let mut next = self.clone();
        let mut stays_released = self.class_time.has_released(event.seen_until(now));
        match event {
            TimeEvent::SetTerms(terms) => {
                // A due time that is moved into the future starts the assignment anew.
                stays_released &= terms.due_at <= self.terms.due_at || terms.due_at <= now;
                next.terms = terms;
            }
            TimeEvent::Pause => next.pause(now)?,
            TimeEvent::Resume => next.resume(now),
            TimeEvent::AddMinutes(minutes) => next.add_minutes(minutes, now)?,
            TimeEvent::ReleaseResults => {
                next.release_results(now);
                stays_released = true;
            }
            TimeEvent::MembersChanged => {}
            TimeEvent::Outage { since } => next.give_back(since, now),
            TimeEvent::Member(member, event) => next.apply_to_member(member, event, now)?,
        }
        next.share_with_sittings();
        if !stays_released {
            next.class_time.results_at = next.last_finish();
            next.share_with_sittings();
        }
        Ok(next)
    }

    /// The sittings that are open again although their withheld results had come out.
    pub fn reopened_since<'a>(
        &'a self,
        before: &'a Self,
        now: Time,
    ) -> impl Iterator<Item = &'a Sitting> {
        let had_results =
            move |was: &Sitting| was.terms.withholds_feedback && !was.is_withheld(now);
        let pairs = before.sittings.iter().zip(&self.sittings);
        pairs
            .filter(move |(was, is)| had_results(was) && !is.is_over(now))
            .map(|(_, is)| is)
    }

    /// When the last sitting ends. Until the due time somebody may still join the class and start.
    pub fn last_finish(&self) -> Time {
        let present = self.sittings.iter().filter(|sitting| !sitting.removed);
        present
            .map(Sitting::finishes_at)
            .fold(self.terms.due_at, Time::max)
    }

    /// Whether it has opened, and somebody has time left.
    pub fn is_running(&self, now: Time) -> bool {
        let moment = self.class_time.paused_at.unwrap_or(now);
        self.terms.opens_at <= now && moment < self.last_finish()
    }

    fn share_with_sittings(&mut self) {
        for sitting in &mut self.sittings {
            sitting.terms.clone_from(&self.terms);
            sitting.class_time = self.class_time;
        }
    }

    fn pause(&mut self, now: Time) -> Result<()> {
        require(self.is_running(now), Invalid::NotRunning)?;
        self.class_time.paused_at.get_or_insert(now);
        Ok(())
    }

    /// Everyone goes on with the time that they had left.
    fn resume(&mut self, now: Time) {
        let Some(paused_at) = self.class_time.paused_at.take() else {
            return;
        };
        let length = now - paused_at;
        if paused_at < self.terms.due_at {
            self.terms.due_at = self.terms.due_at + length;
        }
        for sitting in &mut self.sittings {
            // Work that was handed in keeps its time too, in case it is reopened.
            if paused_at < sitting.ends_at() {
                let own = &mut sitting.own_time;
                own.extended_to = own.extended_to.map(|until| until + length);
                if own.started_at.is_some() {
                    own.extra_seconds += length.as_secs();
                }
            }
        }
    }

    /// Everyone's time ends this much later, also if it has just run out.
    fn add_minutes(&mut self, minutes: u32, now: Time) -> Result<()> {
        let added = checked_minutes(minutes)?;
        self.terms.due_at = self.terms.due_at + added;
        if let Some(limit) = &mut self.terms.minutes {
            *limit += minutes;
            require(*limit <= MOST_MINUTES, Invalid::Minutes)?;
        }
        for sitting in &mut self.sittings {
            let own = &mut sitting.own_time;
            own.extended_to = own.extended_to.map(|until| until + added);
        }
        self.share_with_sittings();
        require(self.is_running(now), Invalid::NotRunning)
    }

    fn release_results(&mut self, now: Time) {
        let time = &mut self.class_time;
        let at_once = (now - GRACE).min(time.paused_at.unwrap_or(now));
        time.results_at = time.results_at.min(at_once);
    }

    /// Gives the length of an outage back to each time limit that was running when it began.
    fn give_back(&mut self, since: Time, now: Time) {
        for sitting in &mut self.sittings {
            let Some(started_at) = sitting.own_time.started_at else {
                continue;
            };
            let lost_from = since.max(started_at);
            // Resuming gives back the whole of a pause.
            let was_ticking = sitting.limit().is_some()
                && sitting.was_running_at(lost_from)
                && sitting.stopped_at().is_none();
            if was_ticking && lost_from < now {
                sitting.postpone(now - lost_from);
            }
        }
    }

    fn apply_to_member(&mut self, member: MemberId, event: MemberEvent, now: Time) -> Result<()> {
        let found = self.sittings.iter_mut().find(|it| it.member_id == member);
        let sitting = found.ok_or(Unknown::NotFound)?;
        match event {
            MemberEvent::Start => sitting.start(now)?,
            MemberEvent::HandIn => sitting.hand_in(now)?,
            MemberEvent::Extend(extension) => extend(sitting, extension, now)?,
            MemberEvent::CancelExtensions => {
                sitting.own_time = OwnTime {
                    extended_to: None,
                    extra_seconds: 0,
                    ..sitting.own_time
                }
            }
        }
        Ok(())
    }
}

fn checked_minutes(minutes: u32) -> Result<SignedDuration> {
    require((1..=MOST_MINUTES).contains(&minutes), Invalid::Minutes)?;
    Ok(clock::minutes(minutes.into()))
}

fn extend(sitting: &mut Sitting, extension: Extension, now: Time) -> Result<()> {
    let Extension { until, minutes } = extension;
    if until != sitting.own_time.extended_to {
        let is_later = until.is_none_or(|until| until > sitting.terms.due_at);
        require(is_later, Invalid::ExtensionTooEarly)?;
        sitting.own_time.extended_to = until;
    }
    if until.is_none() && minutes.is_none() {
        return Ok(());
    }
    sitting.own_time.handed_in_at = None;
    // During a pause the time is counted from its start, and resuming adds the rest.
    let moment = sitting.class_time.paused_at.unwrap_or(now);
    if let Some(minutes) = minutes {
        let added = checked_minutes(minutes)?;
        if sitting.awaits_start() {
            sitting.own_time.extra_seconds += added.as_secs();
        }
        let overdue = (moment - sitting.ends_at()).max(SignedDuration::ZERO);
        sitting.postpone(overdue + added);
    }
    require(moment < sitting.due_at(), Invalid::ExtensionInThePast)?;
    require(moment < sitting.ends_at(), Invalid::ExtensionLacksMinutes)
}
