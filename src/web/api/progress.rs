//! The caller's progress, and practice problems for them.

use actix_web::web::{Bytes, Data, Json};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{caller::Authorized, course::ExerciseSummary, parse, schemas};
use crate::{
    answering::practice::{self, OwnProgress},
    clock::Time,
    course::Difficulty,
    engine::teaching::{Concept, Misconception},
    ids::{ExerciseId, LessonId},
    progress::{Mastery, MisconceptionRecord, Reason, Step},
    web::{app::App, error::Result},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProblemRequest {
    #[schema(schema_with = schemas::concept)]
    concept: Concept,
    #[schema(schema_with = schemas::difficulty)]
    difficulty: Option<Difficulty>,
}

#[derive(Serialize, ToSchema)]
pub struct Progress {
    attempts: u32,
    /// The ids of the exercises that have been solved.
    #[schema(value_type = Vec<String>)]
    solved: Vec<ExerciseId>,
    concepts: Vec<ConceptProgress>,
    /// Those that some answer has shown.
    misconceptions: Vec<ShownMisconception>,
    /// Null when all is done.
    #[schema(required)]
    next: Option<NextStep>,
}

#[derive(Serialize, ToSchema)]
pub struct ConceptProgress {
    #[schema(schema_with = schemas::concept)]
    id: Concept,
    /// From 0 to 100.
    level: u32,
    mastered: bool,
    first_tries: u32,
    /// How many of the first tries were right.
    right: u32,
    /// When it is due for review, in Unix seconds.
    #[schema(value_type = Option<i64>, required)]
    due_at: Option<Time>,
}

#[derive(Serialize, ToSchema)]
pub struct ShownMisconception {
    id: &'static str,
    shown: u32,
    /// Whether right answers have yet to rule it out.
    held: bool,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum NextStep {
    Exercise {
        /// The lesson to read first, if none of its exercises has been tried.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<String>)]
        lesson: Option<LessonId>,
        #[schema(value_type = String)]
        exercise: ExerciseId,
    },
    Practice {
        #[schema(schema_with = schemas::concept)]
        practice: Concept,
        #[schema(schema_with = schemas::reason)]
        reason: Reason,
    },
}

impl ConceptProgress {
    fn of(mastery: &Mastery, id: Concept) -> Self {
        let skill = mastery.skill(id);
        Self {
            id,
            level: mastery.level(id),
            mastered: mastery.has_mastered(id),
            first_tries: skill.first_tries.all,
            right: skill.first_tries.right,
            due_at: skill.due_at,
        }
    }
}

impl NextStep {
    fn of(step: Step) -> Option<Self> {
        match step {
            Step::Lesson {
                lesson,
                first_exercise,
            } => Some(Self::Exercise {
                lesson: Some(lesson),
                exercise: first_exercise,
            }),
            Step::Exercise(revision) => Some(Self::Exercise {
                lesson: None,
                exercise: revision.exercise.id.clone(),
            }),
            Step::Practice(practice, reason) => Some(Self::Practice { practice, reason }),
            Step::Finished => None,
        }
    }
}

/// Make a practice problem
#[utoipa::path(
    post, path = "/practice", request_body = ProblemRequest, security(("token" = [])),
    responses((status = 200, description = "It is got and answered as an exercise", body = ExerciseSummary)),
)]
pub async fn draw_problem(
    app: Data<App>,
    caller: Authorized,
    body: Bytes,
) -> Result<Json<ExerciseSummary>> {
    let ProblemRequest {
        concept,
        difficulty,
    } = parse(&body)?;
    let revision = practice::draw(&app.site, &caller.0, &[concept], difficulty).await?;
    Ok(Json(ExerciseSummary::of(&revision.exercise, caller.0.lang)))
}

/// Get the caller's progress
#[utoipa::path(
    get, path = "/progress", security(("token" = [])),
    responses((status = 200, description = "Without what assignments withhold", body = Progress)),
)]
pub async fn show_progress(app: Data<App>, caller: Authorized) -> Result<Json<Progress>> {
    let OwnProgress { progress, next } = practice::own_progress(&app.site, &caller.0).await?;
    let solved = progress
        .exercises
        .into_iter()
        .filter(|(_, record)| record.solved);
    let shown = |(known, record): (&Misconception, MisconceptionRecord)| ShownMisconception {
        id: known.id,
        shown: record.shown,
        held: record.is_held(),
    };
    Ok(Json(Progress {
        attempts: progress.attempts,
        solved: solved.map(|(id, _)| id).collect(),
        concepts: Concept::ALL
            .map(|id| ConceptProgress::of(&progress.mastery, id))
            .into(),
        misconceptions: progress
            .mastery
            .shown_misconceptions()
            .into_iter()
            .map(shown)
            .collect(),
        next: NextStep::of(next),
    }))
}
