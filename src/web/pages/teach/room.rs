//! The lecture room's screen.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use crate::{
    answering::rooms::{self, Screen, ShownVote},
    grading::Group,
    ids::ExerciseId,
    lectures::{self, Room, Stage},
    web::{
        error::{Error, Result},
        forms::{Form, Outcome},
        roles::Instructor,
        views::{
            answers::{AnswerGroup, AnswerWriter},
            course::Code,
            orders::Orders,
            widgets::QrCode,
            workspace::{AnswerFields, Workspace},
        },
    },
};

const ANSWERS_SHOWN: usize = 8;

#[derive(Serialize)]
struct ScreenPage {
    #[serde(flatten)]
    workspace: Workspace,
    room: RoomView,
    tally: Vec<TallyRow>,
    solution: Option<SolutionView>,
}

#[derive(Serialize)]
struct RoomView {
    stage: Stage,
    votes: i64,
    code: String,
    qr: Option<QrCode>,
    link: String,
}

#[derive(Serialize)]
struct TallyRow {
    #[serde(flatten)]
    group: AnswerGroup,
    correct: Option<bool>,
}

#[derive(Serialize)]
struct SolutionView {
    /// How many votes were right.
    right: usize,
    program: Code,
    orders: Orders,
}

#[derive(Deserialize)]
struct NextStage {
    stage: Stage,
}

pub async fn open(instructor: Instructor, id: Path<ExerciseId>) -> Result<Outcome> {
    let revision = &instructor
        .catalog
        .entry(&id)
        .ok_or(Error::NOT_FOUND)?
        .revision;
    let code = lectures::open(instructor.database(), instructor.account.id, revision.id).await?;
    Ok(Outcome::go_to(format!("/teach/rooms/{code}")))
}

pub async fn show(instructor: Instructor, code: Path<String>) -> Result<HttpResponse> {
    let lang = instructor.lang;
    let Screen {
        room,
        asked,
        tally,
        answer,
    } = rooms::screen(
        instructor.site(),
        &instructor.caller,
        &instructor.account,
        &code,
    )
    .await?;
    let exercise = &asked.revision.exercise;
    let writer = AnswerWriter {
        exercise,
        question: &asked.question,
        lang,
    };
    let row = |Group { first, count }: &Group<ShownVote>| TallyRow {
        group: writer.group(&first.response, *count, room.votes as usize),
        correct: first.correct,
    };
    let link = instructor.link(&format!("/r/{}", room.code));
    let page = ScreenPage {
        tally: tally.iter().take(ANSWERS_SHOWN).map(row).collect(),
        solution: answer.map(|(right, solution)| SolutionView {
            right,
            program: Code::of(solution.sample.in_language(lang)),
            orders: Orders::of_solution(
                &solution,
                None,
                format!("/teach/exercises/{}/steps", exercise.id),
                lang,
            ),
        }),
        workspace: Workspace::new(
            &instructor,
            exercise,
            asked.question,
            AnswerFields::default(),
        ),
        room: RoomView {
            stage: room.stage,
            votes: room.votes,
            code: room.code,
            qr: QrCode::of(&link),
            link,
        },
    };
    instructor.render("rooms/screen.html", &page)
}

pub async fn set_stage(instructor: Instructor, code: Path<String>, form: Form) -> Result<Outcome> {
    let NextStage { stage } = form.fields()?;
    let room = Room::hosted(instructor.database(), &instructor.account, &code).await?;
    room.set_stage(instructor.database(), stage).await?;
    Ok(Outcome::go_to(instructor.path()))
}
