//! Answering, and seeing how it went.
//!
//! This layer alone decides what a learner may do and see; `access` holds that rule. Pages and the
//! API call the same functions here, and have no other way to a stored verdict or an answer key.

mod access;
mod asking;
pub mod assignments;
pub mod deadlines;
pub mod exercises;
pub mod history;
pub mod marks;
pub mod playground;
pub mod practice;
pub mod preparing;
pub mod questions;
pub mod quizzes;
pub mod reviews;
pub mod rooms;
mod saved_answers;
pub mod supervising;

use std::sync::Arc;

use crate::{
    accounts::sessions,
    course::Revision,
    error::{Conflict, Result, require},
    grading::{QuestionContent, Response},
    i18n::Lang,
    ids::{RevisionId, UserId},
    site::{Caller, Site},
};

/// A question that is ready to be shown. Nothing in it gives the answer away.
pub struct Asked {
    pub revision: Arc<Revision>,
    pub question: QuestionContent,
}

/// An answer as it arrives.
pub struct Submission {
    pub response: Response,
    /// The sender's idempotency key. The same response with the same key counts once.
    pub once: Option<String>,
    /// The revision that the sender was shown, if they say.
    pub revision: Option<RevisionId>,
}

impl Asked {
    async fn new(site: &Site, revision: Arc<Revision>, lang: Lang) -> Result<Self> {
        let question = site.grader.keyed(&revision, lang).await?.question();
        Ok(Self { revision, question })
    }
}

impl Submission {
    /// An answer to a program that has since changed must not be graded against the new one.
    fn check_is_about(&self, revision: &Revision) -> Result<()> {
        require(
            self.revision.is_none_or(|shown| shown == revision.id),
            Conflict::ExerciseChanged,
        )
    }
}

/// The caller's user. A visitor who is nobody yet becomes a guest.
async fn user_or_guest(site: &Site, caller: &Caller) -> Result<UserId> {
    if let Some(user) = caller.user_id() {
        return Ok(user);
    }
    site.limits.new_users.check(caller.address)?;
    Ok(sessions::start_guest(&site.database, &caller.token).await?)
}
