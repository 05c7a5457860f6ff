//! The buttons that pause, resume and lengthen an assignment for its whole class.

use actix_web::web::Path;
use serde::Deserialize;

use super::{gradebook::AssignmentPath, in_class::InClass, planning::optional_number};
use crate::{
    classes::{assignments::Assignment, rescheduling, sittings::TimeEvent},
    error::Invalid,
    web::{
        error::Result,
        forms::{Confirmation, Form, Notice, Outcome},
    },
};

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    #[default]
    AddMinutes,
    Pause,
    Resume,
    ReleaseResults,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AddedMinutes {
    pub minutes: String,
}

pub async fn change(
    instructor: InClass,
    path: Path<AssignmentPath>,
    form: Form,
) -> Result<Outcome> {
    let database = instructor.database();
    let assignment = Assignment::find(database.reader(), &instructor.class, path.id).await?;
    let (event, notice) = match form.action()? {
        Action::Pause => (TimeEvent::Pause, Notice::Paused),
        Action::Resume => (TimeEvent::Resume, Notice::Resumed),
        Action::AddMinutes => {
            let AddedMinutes { minutes } = form.fields()?;
            let minutes = optional_number(&minutes, Invalid::Minutes)?.ok_or(Invalid::Minutes)?;
            if assignment.terms.withholds_feedback
                && assignment.class_time.has_released(instructor.now)
            {
                form.confirm(Confirmation::AddMinutesAfterResults)?;
            }
            (TimeEvent::AddMinutes(minutes), Notice::MinutesAdded)
        }
        Action::ReleaseResults => {
            form.confirm(Confirmation::ReleaseResults)?;
            (TimeEvent::ReleaseResults, Notice::ResultsReleased)
        }
    };
    rescheduling::for_class(database, &assignment, event).await?;
    Ok(Outcome::done(instructor.path(), notice))
}
