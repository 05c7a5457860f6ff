//! Which attempts a reader may know of.

use sqlx::types::Json;

use crate::ids::MemberId;

#[derive(Clone)]
pub enum Scope {
    Everything,
    /// Attempts outside assignments, and those that these members made in their classes.
    OpenCourseAnd(Vec<MemberId>),
}

impl Scope {
    /// The parameter for a statement's condition
    /// `? IS NULL OR member_id IS NULL OR member_id IN (SELECT value FROM json_each(?))`.
    pub fn members(&self) -> Option<Json<&[MemberId]>> {
        match self {
            Self::Everything => None,
            Self::OpenCourseAnd(members) => Some(Json(members)),
        }
    }
}
