//! One question of an assignment: opening it, saving an answer, and submitting one.
//!
//! Each change loads the work, applies one `WorkEvent` to it and stores the result.

use std::sync::Arc;

pub use crate::classes::work::events::Tab;

use super::{Asked, Submission, asking::revision_for, saved_answers};
use crate::{
    classes::{
        sittings::Sitting,
        work::{
            self, OutlineEntry, SavedAnswer, State, WillCount, Work, WorkInSitting,
            events::WorkEvent,
            store::{MOST_RETRIES, Stored},
        },
    },
    clock::{self, Time},
    course::Revision,
    error::{Conflict, Forbidden, Result, Unknown, require},
    grading::{
        KeyedExercise, MissingEnding, Response,
        attempts::{self, NewAttempt, SubmissionId},
    },
    i18n::Lang,
    ids::{AssignmentId, AttemptId, QuestionId, UserId},
    site::{Caller, Site},
};

/// Which question is meant.
#[derive(Clone, Copy, serde::Deserialize)]
pub struct QuestionPath {
    pub assignment: AssignmentId,
    pub question: QuestionId,
}

pub enum Opening {
    Question(Box<OpenQuestion>),
    /// Its sitting has not started, is paused or is over.
    NotOpen,
    Dropped,
}

/// A question as its learner finds it.
pub struct OpenQuestion {
    pub asked: Asked,
    pub sitting: Sitting,
    /// What the form starts from: the saved answer, or else the last one.
    pub response: Response,
    /// What the page sends back as `Tab::edits_seen`.
    pub edits: u32,
    pub outline: Vec<OutlineEntry>,
    pub points: f64,
    pub standing: Standing,
    /// Why it cannot be answered now.
    pub barred: Option<Forbidden>,
}

/// What becomes of an answer to the question.
pub enum Standing {
    /// Feedback comes at once, for a number of tries.
    Tries {
        /// `None` where they are not limited.
        left: Option<u32>,
        has_few_choices: bool,
        last_result: Option<AttemptId>,
    },
    /// Results are withheld, and one answer is marked at the end.
    Withheld {
        will_count: WillCount,
        /// The earlier answer, if that is the one.
        earlier: Option<Response>,
    },
}

/// Where a submitted answer leads.
pub enum Submitted {
    /// Its verdict can be seen at once.
    Graded(AttemptId),
    /// Its verdict is withheld. `next` is the nearest later question with nothing sent.
    Taken { next: Option<QuestionId> },
}

/// A learner's work on a question, with what it asks them.
struct Desk {
    sitting: Sitting,
    work: Work,
    revision: Arc<Revision>,
    user: UserId,
}

impl Desk {
    async fn find(site: &Site, caller: &Caller, path: QuestionPath) -> Result<WorkInSitting> {
        let account = caller.account_id().ok_or(Unknown::NotFound)?;
        work::store::find(&site.database, account, path.assignment, path.question).await
    }

    async fn new(site: &Site, WorkInSitting { sitting, work }: WorkInSitting) -> Result<Self> {
        Ok(Self {
            revision: revision_for(site, &sitting, &work).await?,
            user: sitting.user_id.ok_or(Unknown::NotFound)?,
            sitting,
            work,
        })
    }

    /// Loads it for an answer that has arrived.
    async fn for_answer(
        site: &Site,
        caller: &Caller,
        path: QuestionPath,
        now: Time,
    ) -> Result<Self> {
        let found = Self::find(site, caller, path).await?;
        require(!found.work.question.dropped, Forbidden::QuestionDropped)?;
        // Nothing may be made or told of a question that is still secret.
        if let Err(reason @ Forbidden::AssignmentNotStarted) = found.sitting.check_open(now) {
            return Err(reason.into());
        }
        Self::new(site, found).await
    }

    /// What the form holds when nothing is saved: the last try, or the slots' own choices.
    async fn untouched_response(&self, site: &Site, keyed: &KeyedExercise<'_>) -> Result<Response> {
        let Some(id) = self.work.last_attempt else {
            return Ok(keyed.starting_response());
        };
        let attempt = attempts::find(&site.database, id).await?;
        let last = saved_answers::in_form(
            site,
            &attempt.response,
            attempt.revision_id,
            &self.revision,
            keyed.lang,
        );
        Ok(last.await?.unwrap_or_else(|| keyed.starting_response()))
    }

    async fn in_form(
        &self,
        site: &Site,
        saved: Option<&SavedAnswer>,
        lang: Lang,
    ) -> Result<Option<Response>> {
        let Some(saved) = saved else {
            return Ok(None);
        };
        saved_answers::in_form(site, &saved.response, saved.revision, &self.revision, lang).await
    }

    /// Whether a regrade has left a saved answer that the form cannot show. It is still marked.
    async fn has_answer_out_of_view(&self, site: &Site) -> Result<bool> {
        let Some(saved) = &self.work.record.saved else {
            return Ok(false);
        };
        let carried =
            saved_answers::carried_over(site, &saved.response, saved.revision, &self.revision);
        Ok(carried.await?.is_none())
    }

    async fn will_count(&self, site: &Site) -> Result<WillCount> {
        if self.has_answer_out_of_view(site).await? {
            return Ok(WillCount::BeforeRegrade);
        }
        Ok(self
            .work
            .record
            .will_count(self.sitting.terms.scoring.counted))
    }

    async fn standing(&self, site: &Site, keyed: &KeyedExercise<'_>) -> Result<Standing> {
        let Self { sitting, work, .. } = self;
        if !sitting.terms.withholds_feedback {
            // The verdict on what the clock took would close the question.
            let last_try = work.record.tries.all.last();
            let is_by_the_clock = last_try.is_some_and(|it| it.origin.is_by_the_clock());
            let last_result = if is_by_the_clock {
                None
            } else {
                work.last_attempt
            };
            return Ok(Standing::Tries {
                left: work.most_tries(sitting).map(|_| work.tries_left(sitting)),
                has_few_choices: work.record.has_few_choices,
                last_result,
            });
        }
        let earlier = work.record.last_complete.as_ref();
        let earlier = earlier.map(SavedAnswer::before_shortening);
        Ok(Standing::Withheld {
            will_count: self.will_count(site).await?,
            earlier: self.in_form(site, earlier, keyed.lang).await?,
        })
    }

    /// The id of a submission as the try with this number.
    fn submission_id(&self, submission: &Submission, try_number: u32) -> SubmissionId {
        let question = self.work.question.id;
        let once = submission
            .once
            .as_ref()
            .map(|once| format!("{once} {question} {try_number}"));
        SubmissionId::new(self.user, once.as_deref(), &submission.response)
    }

    /// The attempt of a form that repeats the latest try, even if that was the last one. A form that
    /// repeats an earlier try is a new answer.
    fn attempt_repeated_by(&self, submission: &Submission) -> Option<AttemptId> {
        let record = &self.work.record;
        let as_latest = self.submission_id(submission, record.tries.count());
        if record.last_submission == Some(as_latest) {
            self.work.last_attempt
        } else {
            None
        }
    }
}

pub async fn open(site: &Site, caller: &Caller, path: QuestionPath) -> Result<Opening> {
    let found = Desk::find(site, caller, path).await?;
    if found.sitting.check_open(clock::now()).is_err() {
        return Ok(Opening::NotOpen);
    }
    if found.work.question.dropped {
        return Ok(Opening::Dropped);
    }
    let mut desk = Desk::new(site, found).await?;
    let revision = desk.revision.clone();
    let keyed = site.grader.keyed(&revision, caller.lang).await?;
    desk.work.record.has_few_choices = saved_answers::has_few_choices(&keyed);
    let saved = desk.work.record.saved.as_ref();
    let response = match desk.in_form(site, saved, caller.lang).await? {
        Some(response) => response,
        None => desk.untouched_response(site, &keyed).await?,
    };
    Ok(Opening::Question(Box::new(OpenQuestion {
        response,
        edits: desk.work.record.edits,
        outline: work::store::outline(&site.database, &desk.sitting).await?,
        points: desk.work.question.points,
        standing: desk.standing(site, &keyed).await?,
        barred: desk.work.check_unfinished(&desk.sitting).err(),
        asked: Asked {
            question: keyed.question(),
            revision: desk.revision,
        },
        sitting: desk.sitting,
    })))
}

/// Saves what the form holds. Returns which answer will count, if results are withheld.
pub async fn save(
    site: &Site,
    caller: &Caller,
    path: QuestionPath,
    submission: &Submission,
    tab: &Tab,
) -> Result<Option<WillCount>> {
    let now = clock::now();
    for _ in 0..MOST_RETRIES {
        let mut desk = Desk::for_answer(site, caller, path, now).await?;
        if save_once(
            site,
            &mut desk,
            caller.lang,
            submission,
            tab,
            Button::NotPressed,
            now,
        )
        .await?
        {
            if !desk.sitting.terms.withholds_feedback {
                return Ok(None);
            }
            return Ok(Some(desk.will_count(site).await?));
        }
    }
    Err(Conflict::AnsweredElsewhere.into())
}

/// What the form's main button does. Where feedback comes at once it takes a try. Where results
/// are withheld it saves a complete answer, which can still be changed.
pub async fn submit(
    site: &Site,
    caller: &Caller,
    path: QuestionPath,
    submission: &Submission,
    tab: &Tab,
) -> Result<Submitted> {
    let now = clock::now();
    let lang = caller.lang;
    for _ in 0..MOST_RETRIES {
        let mut desk = Desk::for_answer(site, caller, path, now).await?;
        if !desk.sitting.terms.withholds_feedback {
            if let Some(attempt) = try_once(site, desk, lang, submission, tab, now).await? {
                return Ok(Submitted::Graded(attempt));
            }
        } else if save_once(site, &mut desk, lang, submission, tab, Button::Pressed, now).await? {
            let next = next_unsent(site, &desk.sitting, path.question).await?;
            return Ok(Submitted::Taken { next });
        }
    }
    Err(Conflict::AnsweredElsewhere.into())
}

#[derive(Clone, Copy, PartialEq)]
enum Button {
    Pressed,
    NotPressed,
}

/// Returns `false` if the work has been changed since it was loaded.
async fn save_once(
    site: &Site,
    desk: &mut Desk,
    lang: Lang,
    submission: &Submission,
    tab: &Tab,
    button: Button,
    now: Time,
) -> Result<bool> {
    let response = &submission.response;
    submission.check_is_about(&desk.revision)?;
    response.check_size()?;
    let revision = desk.revision.clone();
    let keyed = site.grader.keyed(&revision, lang).await?;
    let completeness = saved_answers::check_complete(&keyed, response);
    let is_complete = completeness.is_ok();
    if button == Button::Pressed {
        completeness?;
    }

    // Merely looking saves nothing, or the clock would mark what the learner never chose.
    let is_out_of_view = desk.has_answer_out_of_view(site).await?;
    let replaces_an_answer = desk.sitting.terms.withholds_feedback
        && desk.work.record.saved.is_some()
        && !is_out_of_view;
    let is_untouched = button == Button::NotPressed
        && !replaces_an_answer
        && *response == desk.untouched_response(site, &keyed).await?;
    if is_untouched && is_out_of_view {
        return Ok(true);
    }
    let answer = (!is_untouched).then(|| SavedAnswer {
        revision: revision.id,
        lang,
        response: response.clone(),
        is_complete,
        is_sent: button == Button::Pressed,
        shortened_from: None,
    });
    desk.work.record.has_few_choices = saved_answers::has_few_choices(&keyed);
    let record = desk
        .work
        .apply(&desk.sitting, WorkEvent::Save(answer, tab.clone()), now)?;
    let stored =
        work::store::store(&site.database, &desk.sitting, &desk.work, &record, None).await?;
    desk.work.record = record;
    Ok(stored != Stored::Overtaken)
}

/// Returns `None` if the work has been changed since it was loaded.
async fn try_once(
    site: &Site,
    mut desk: Desk,
    lang: Lang,
    submission: &Submission,
    tab: &Tab,
    now: Time,
) -> Result<Option<AttemptId>> {
    if let Some(attempt) = desk.attempt_repeated_by(submission) {
        return Ok(Some(attempt));
    }
    let response = &submission.response;
    let submission_id = desk.submission_id(submission, desk.work.record.tries.count() + 1);
    submission.check_is_about(&desk.revision)?;
    let keyed = site.grader.keyed(&desk.revision, lang).await?;
    desk.work.record.has_few_choices = saved_answers::has_few_choices(&keyed);
    desk.sitting.check_takes_answers(now)?;
    keyed.check_complete(response)?;
    let verdict = site
        .grader
        .grade(&keyed, response, MissingEnding::CostsALine)
        .await?;

    let event = WorkEvent::Submit {
        score: verdict.score,
        tab: tab.clone(),
    };
    let record = desk.work.apply(&desk.sitting, event, now)?;
    let attempt = NewAttempt {
        submission_id,
        user: desk.user,
        revision: &desk.revision,
        lang,
        response,
        verdict: &verdict,
    };
    let stored = work::store::store(
        &site.database,
        &desk.sitting,
        &desk.work,
        &record,
        Some(&attempt),
    );
    Ok(match stored.await? {
        Stored::WithAttempt(attempt) => Some(attempt),
        Stored::Alone | Stored::Overtaken => None,
    })
}

async fn next_unsent(
    site: &Site,
    sitting: &Sitting,
    after: QuestionId,
) -> Result<Option<QuestionId>> {
    let outline = work::store::outline(&site.database, sitting).await?;
    let mut later = outline.iter().skip_while(|entry| entry.id != after);
    Ok(later
        .find(|entry| entry.state != State::Answered)
        .map(|entry| entry.id))
}
