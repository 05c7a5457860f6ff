//! Forms that edit something stored. Each carries the values that it was opened with, so that the
//! rules can apply only what its sender changed; see `crate::edit`.

use serde::{Serialize, de::DeserializeOwned};

use super::Form;
use crate::{
    edit::Edit,
    error::{Conflict, Rejection},
    web::{
        error::{Error, Result},
        visitor::Visitor,
    },
};

const SEEN: &str = "seen";
const OVERRULED: &str = "overruled";

/// The hidden fields of such a form, as JSON.
#[derive(Serialize)]
pub struct Baseline {
    seen: String,
    overruled: Option<String>,
    /// Whether the form has just been refused because someone else changed the same field.
    has_conflict: bool,
}

impl Form {
    /// The values that the form was opened with.
    pub fn seen<T: DeserializeOwned>(&self) -> Result<T> {
        let json = self
            .value(SEEN)
            .ok_or_else(|| Error::malformed("missing field `seen`"))?;
        serde_json::from_str(&json).map_err(Error::malformed)
    }

    /// The edit that the form makes, given the values that it was sent with.
    pub fn edit<T: DeserializeOwned>(&self, wanted: T) -> Result<Edit<T>> {
        let overruled = self
            .value(OVERRULED)
            .map(|json| serde_json::from_str(&json));
        Ok(Edit {
            seen: self.seen()?,
            wanted,
            overruled: overruled.transpose().map_err(Error::malformed)?,
        })
    }
}

impl Visitor {
    /// The baseline for this page's form, which edits what is now `current`.
    pub fn baseline(&self, current: &impl Serialize) -> Baseline {
        let current = serde_json::to_string(current).expect("what forms edit is plain data");
        let returned = self.returned_form(self.path());
        // A form that has come back shows what was typed, and so is still an edit of what it saw.
        let Some(seen) = returned.and_then(|form| form.value(SEEN)) else {
            return Baseline {
                seen: current,
                overruled: None,
                has_conflict: false,
            };
        };
        let has_conflict = matches!(
            self.form_error(),
            Some(Error::Rejected(Rejection::Conflict(
                Conflict::ChangedMeanwhile
            )))
        );
        let overruled = if has_conflict {
            Some(current)
        } else {
            returned.and_then(|form| form.value(OVERRULED))
        };
        Baseline {
            seen,
            overruled,
            has_conflict,
        }
    }
}
