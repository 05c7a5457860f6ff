//! A lecture room, as its listeners and its screen see it.

use super::{Asked, Submission, access::Claims};
use crate::{
    accounts::{Guess, User},
    clock,
    course::Revision,
    error::Result,
    grading::{Group, Response, Solution, tally},
    lectures::{
        Room, Stage,
        votes::{self, Vote},
    },
    site::{Caller, Site},
};

/// A room on a listener's phone.
pub struct Listening {
    pub asked: Asked,
    pub stage: Stage,
    pub own_response: Option<Response>,
    /// Whether their vote was right, once they may know.
    pub correct: Option<bool>,
}

/// A room on its host's screen, which the whole audience sees.
pub struct Screen {
    pub room: Room,
    pub asked: Asked,
    /// Empty while the room is still asking.
    pub tally: Vec<Group<ShownVote>>,
    /// How many were right, and the answer, once that is shown.
    pub answer: Option<(usize, Solution)>,
}

pub struct ShownVote {
    pub response: Response,
    /// `None` until the answer is shown.
    pub correct: Option<bool>,
}

async fn find(site: &Site, caller: &Caller, code: &str) -> Result<Room> {
    site.guesses
        .limit(
            caller.address,
            Guess::Code,
            Room::find(&site.database, code),
        )
        .await
}

pub async fn listen(site: &Site, caller: &Caller, code: &str) -> Result<Listening> {
    let database = &site.database;
    let room = find(site, caller, code).await?;
    let revision = Revision::find(database, room.revision_id).await?;
    let vote = votes::of_browser(database, &room, &caller.token).await?;
    let mut correct = None;
    if room.stage == Stage::Answer {
        let claims = Claims::on(
            database,
            caller.account_id(),
            &revision.exercise.id,
            clock::now(),
        )
        .await?;
        if claims.reserved_by().is_none() {
            correct = vote.as_ref().map(|vote| vote.correct);
        }
    }
    Ok(Listening {
        asked: Asked::new(site, revision, caller.lang).await?,
        stage: room.stage,
        own_response: vote.map(|vote| vote.response),
        correct,
    })
}

pub async fn vote(site: &Site, caller: &Caller, code: &str, submission: Submission) -> Result<()> {
    let room = find(site, caller, code).await?;
    let revision = Revision::find(&site.database, room.revision_id).await?;
    submission.check_is_about(&revision)?;
    let keyed = site.grader.keyed(&revision, caller.lang).await?;
    keyed.check_complete(&submission.response)?;
    site.limits.practice.check(caller.address)?;
    let correct = keyed.judge(&submission.response)?.score >= 1.0;
    let vote = Vote {
        response: submission.response,
        correct,
    };
    votes::cast(&site.database, &room, &caller.token, &vote).await
}

pub async fn screen(site: &Site, caller: &Caller, host: &User, code: &str) -> Result<Screen> {
    let room = Room::hosted(&site.database, host, code).await?;
    let revision = Revision::find(&site.database, room.revision_id).await?;
    let keyed = site.grader.keyed(&revision, caller.lang).await?;
    let votes = match room.stage {
        Stage::Asking => Vec::new(),
        Stage::Tally | Stage::Answer => votes::all(&site.database, &room).await?,
    };
    let shows_answer = room.stage == Stage::Answer;
    let right = votes.iter().filter(|vote| vote.correct).count();
    let answer = if shows_answer {
        Some((right, keyed.solution(keyed.solved_candidate())?))
    } else {
        None
    };
    let shown = |vote: Vote| ShownVote {
        response: vote.response,
        correct: shows_answer.then_some(vote.correct),
    };
    let tally = tally(
        votes.into_iter().map(shown),
        &revision.exercise.sample.wording,
        |vote| &vote.response,
    );
    let question = keyed.question();
    Ok(Screen {
        room,
        asked: Asked { revision, question },
        tally,
        answer,
    })
}
