//! Every reason for which a rule rejects a request.
//!
//! A variant's name in kebab case is its code in the API, and `error-CODE` is its message in
//! `locales/`. Its fields fill that message.

use serde::Serialize;
use strum::{EnumIter, IntoEnumIterator};

/// A reason for a rejection, by the kind that decides its HTTP status.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Rejection {
    Invalid(Invalid),
    Unknown(Unknown),
    Conflict(Conflict),
    Forbidden(Forbidden),
    TooOften(TooOften),
}

/// What was given will not do.
#[derive(Clone, Debug, PartialEq, Serialize, EnumIter)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Invalid {
    // Accounts
    LoginLength,
    LoginCharacters,
    PasswordShort,
    PasswordLong,
    PasswordCommon,
    ChooseLanguage,
    NameDiffers,

    // Answers
    EmptyAnswer,
    AnswerTooLong,
    ChooseEnding,
    ChooseOne,
    ChooseSome,
    ChooseEach,
    EnterTime,
    EnterWholeTime,
    CannotGrade,

    // Classes and rosters
    NameEmpty,
    NameLong,
    TimeZone,
    NoSuchInstructor,
    RosterEmpty,
    RosterTwice,
    RosterUnreadable,
    RosterTooLong,
    RosterLostLetters { row: usize, name: String },
    RosterLongName { row: usize, name: String },

    // Assignments
    Date,
    DueBeforeOpening,
    Tries,
    Minutes,
    Points,
    PointsAboveMost,
    NoQuestions,
    ManyQuestions,
    NoSuchExercise,
    NoSuchVariant,
    ExtensionTooEarly,
    ExtensionInThePast,
    ExtensionLacksMinutes,
    NotRunning,

    // Authoring and the playground
    EmptyProgram,
    LongProgram,
    NotAProgram { name: String },
    ProgramTooLarge { name: String },
    ManyFiles,
    ChooseFile,
    NotAZip,
    ZipTooLarge,
    CannotPublish,
    CannotStabilize,
}

/// What was asked for does not exist, or the caller may not know that it does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, EnumIter)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Unknown {
    NotFound,
    WrongCredentials,
    /// The current password, when it is asked for again.
    WrongPassword,
    /// A one-time code.
    WrongCode,
    WrongClassCode,
    WrongRoomCode,
}

/// The request does not fit how things stand now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, EnumIter)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Conflict {
    /// Someone else has changed a field that this edit changes too.
    ChangedMeanwhile,
    LoginTaken,
    /// The same, as an admin is told it.
    LoginExists,
    LastAdmin,
    LastInstructor,
    ClassFull,
    RoomFull,
    AssignmentHasWork,
    AnsweredElsewhere,
    ExerciseChanged,
    ManyDrafts,
    DraftChanged,
    PublishedMeanwhile,
    DryRunOutdated,
    TooManyLinks,
}

/// The caller may not do it, or not now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, EnumIter)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Forbidden {
    Role,
    NotOwner,
    AccountDisabled,
    SignUpClosed,
    GuestLimit,
    ClassClosed,
    RemovedFromClass,
    NotResettable,
    AssignmentNotStarted,
    AssignmentPaused,
    AssignmentClosed,
    /// A change to an answer arrived after the end.
    TooLate,
    QuestionDropped,
    NoTriesLeft,
    AnswerRevealed,
    AnswerGuarded,
    Withheld,
    ExerciseReserved,
    NeededElsewhere,
    VotingClosed,
    PlaygroundClosed,
    PlaygroundDuringExam,
}

/// A limit on rates has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, EnumIter)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum TooOften {
    #[serde(rename = "too-often")]
    Requests,
    #[serde(rename = "too-many-guesses")]
    Guesses,
}

impl Rejection {
    /// One rejection of each code, for the API's description and for tests.
    pub fn all() -> impl Iterator<Item = Self> {
        Invalid::iter()
            .map(Self::from)
            .chain(Unknown::iter().map(Self::from))
            .chain(Conflict::iter().map(Self::from))
            .chain(Forbidden::iter().map(Self::from))
            .chain(TooOften::iter().map(Self::from))
    }
}

macro_rules! rejection_from {
    ($($kind:ident),*) => {
        $(impl From<$kind> for Rejection {
            fn from(reason: $kind) -> Self {
                Self::$kind(reason)
            }
        })*
    };
}

rejection_from!(Invalid, Unknown, Conflict, Forbidden, TooOften);
