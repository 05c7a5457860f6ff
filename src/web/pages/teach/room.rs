//! The lecture room's screen.

use actix_web::{HttpResponse, web::Path};
use serde::Deserialize;
use serde_json::{Value, json};

use super::exercise::solved;
use crate::{
    classes::insight,
    course::store::Revision,
    rooms::{self, Room, Stage, Vote},
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, redirect},
        pages::answer_form::{self, Draft},
        views::{self, Voice, answers, orders},
    },
};

const ANSWERS_SHOWN: usize = 8;

pub async fn open(instructor: Instructor, id: Path<String>, _: Posted) -> Result<HttpResponse> {
    let revision = &instructor
        .catalog
        .entry(&id)
        .ok_or(Error::NOT_FOUND)?
        .revision;
    Ok(redirect(&format!(
        "/teach/rooms/{}",
        rooms::open(instructor.database(), instructor.me.id, revision.id).await?
    )))
}

async fn hosted(instructor: &Instructor, code: &str) -> Result<Room> {
    match Room::find(instructor.database(), code).await {
        Ok(room) if instructor.me.may_change(Some(room.host_id)) => Ok(room),
        Err(crate::error::Error::Database(error)) => Err(error.into()),
        _ => Err(Error::NOT_FOUND),
    }
}

pub async fn show(instructor: Instructor, code: Path<String>) -> Result<HttpResponse> {
    let (room, lang) = (hosted(&instructor, &code).await?, instructor.lang);
    let revision = Revision::find(instructor.database(), room.revision_id).await?;
    let (exercise, question) = (
        &revision.exercise,
        instructor.site.grader.question(&revision, lang).await?,
    );
    let (voice, link) = (
        Voice {
            lang,
            wording: &exercise.sample.wording,
        },
        instructor.link(&format!("/r/{}", room.code)),
    );
    let mut values = answer_form::values_for(&instructor, &revision, &question, Draft::default());
    values["room"] = json!({ "stage": room.stage, "votes": room.votes, "code": room.code, "link": link, "qr": views::qr_code(&link) });
    if room.stage != Stage::Asking {
        let votes = room.all_votes(instructor.database()).await?;
        let view = |(vote, count): (&Vote, usize)| {
            let mut view = answers::group(
                &exercise.kind,
                &question,
                &vote.response,
                (count, votes.len()),
                voice,
            );
            view["correct"] = json!((room.stage == Stage::Answer).then_some(vote.correct));
            view
        };
        values["tally"] = insight::tally(&votes, voice.wording, |vote| &vote.response)
            .into_iter()
            .take(ANSWERS_SHOWN)
            .map(view)
            .collect::<Value>();
        values["room"]["right"] = json!(votes.iter().filter(|vote| vote.correct).count());
    }
    if room.stage == Stage::Answer {
        let (sample, analysis) = solved(&instructor, &revision).await?;
        values["program"] = views::program(&sample.in_language(lang));
        values["orders"] = orders::all(
            &analysis,
            None,
            &format!("/teach/exercises/{}/steps", exercise.id),
            voice,
        );
    }
    instructor.page("rooms/screen.html", values)
}

#[derive(Deserialize)]
pub struct Move {
    stage: Stage,
}

pub async fn set_stage(
    instructor: Instructor,
    code: Path<String>,
    form: Posted<Move>,
) -> Result<HttpResponse> {
    hosted(&instructor, &code)
        .await?
        .set_stage(instructor.database(), form.stage)
        .await?;
    Ok(redirect(&instructor.path))
}
