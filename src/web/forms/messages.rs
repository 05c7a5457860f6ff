//! What forms say besides errors: that something was done, and "are you sure?".

use serde::Serialize;

use crate::{engine::teaching::Statement, i18n::statement_of};

/// A line at the top of the page that a form led to. Its message is `done-NAME`.
#[derive(Clone, Copy, Serialize, strum::Display, strum::EnumString, strum::EnumIter)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Notice {
    Saved,

    SetUp,
    Password,
    SignInAgain,
    SessionsEnded,
    AccountDeleted,
    Joined,

    Reserved,
    AnswerTaken,
    OnToTheNext,
    HandedIn,
    QuestionDropped,

    CodeRenewed,
    NoNewCodes,
    ClassDeleted,
    AssignmentDrafted,
    AssignmentPublished,
    AssignmentDeleted,
    Paused,
    Resumed,
    MinutesAdded,
    ResultsReleased,

    DraftsMade,
    DraftDiscarded,
    Published,
    PutInCourse,
    Archived,
    Restored,
    Regraded,
}

/// The question that comes before something that cannot be undone. Its message is `confirm-CODE`,
/// whose attribute `yes` is the button.
#[derive(Clone, Debug, Serialize, strum::EnumIter)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Confirmation {
    GiveUp,
    HandIn,

    ReplaceResetLink,
    EndOtherSessions,
    EndAllSessions { login: String },
    GiveUpAdmin,

    ReissueCodes { count: usize },
    RenewClassCode,
    LeaveClass,
    DeleteAssignment { title: String },
    ReleaseResults,
    AddMinutesAfterResults,
    CancelExtensions,
    PublicInExam { count: usize, first: String },

    DiscardDraft,
    OpenExamExercise,
    ImportOver { count: usize },
}

impl Confirmation {
    pub fn statement(&self) -> Statement {
        statement_of("confirm-", self)
    }
}
