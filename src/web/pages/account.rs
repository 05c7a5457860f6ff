//! One's own account: the password, the sessions, a copy of the data, and leaving.

use actix_web::HttpResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    accounts::{self, MIN_PASSWORD, directory, sessions},
    classes::{holds::Holds, members, sittings::Terms},
    grading::attempts::{self, Answered},
    web::{
        access::{SignedIn, Visit},
        error::{Error, Result},
        forms::{Posted, done, download},
        views::{self, assignments},
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Form {
    password: String,
    new_password: String,
    /// The session to end. With none, all the others are.
    session: Option<String>,
}

async fn page(owner: &SignedIn, error: Option<&Error>) -> Result<HttpResponse> {
    let sessions = sessions::list(owner.database(), owner.me.id, &owner.token).await?;
    let session = |session: &sessions::Session| json!({ "id": session.id, "for_api": session.for_api, "is_this": session.is_this, "at": views::moment(session.started_at) });
    let values = json!({
        "role": owner.me.role,
        "classes": members::classes_of(owner.database(), owner.me.id).await?,
        "sessions": sessions.iter().map(session).collect::<Value>(),
        "min_password": MIN_PASSWORD,
    });
    owner.page_after(error, "accounts/account.html", values)
}

async fn or_page(owner: &SignedIn, outcome: Result<HttpResponse>) -> Result<HttpResponse> {
    match outcome {
        Err(error) => page(owner, Some(&error)).await,
        reply => reply,
    }
}

async fn confirm(owner: &SignedIn, password: &str) -> Result<()> {
    Ok(owner
        .site
        .guesses
        .limit(
            owner.client,
            owner.me.login.as_deref(),
            accounts::confirm_password(owner.database(), &owner.me, password),
        )
        .await?)
}

pub async fn show(owner: SignedIn) -> Result<HttpResponse> {
    page(&owner, None).await
}

pub async fn change_password(owner: SignedIn, form: Posted<Form>) -> Result<HttpResponse> {
    let changed = async {
        confirm(&owner, &form.password).await?;
        accounts::change_password(
            owner.database(),
            &owner.me,
            &owner.token,
            &form.new_password,
        )
        .await?;
        done("/account", "password")
    };
    or_page(&owner, changed.await).await
}

pub async fn end_sessions(owner: SignedIn, form: Posted<Form>) -> Result<HttpResponse> {
    match &form.session {
        Some(id) => sessions::end_listed(owner.database(), owner.me.id, id).await?,
        None => {
            sessions::end_all(owner.database().writer(), owner.me.id, Some(&owner.token)).await?
        }
    }
    done("/account", "sessions-ended")
}

pub async fn delete(owner: SignedIn, form: Posted<Form>) -> Result<HttpResponse> {
    let deleted = async {
        confirm(&owner, &form.password).await?;
        directory::delete(owner.database(), owner.me.id).await?;
        owner.continue_as(None, "/?done=account-deleted").await
    };
    or_page(&owner, deleted.await).await
}

/// A guest can have theirs too. It withholds what the pages withhold.
pub async fn download_data(visitor: Visit) -> Result<HttpResponse> {
    let (database, user) = (
        visitor.database(),
        visitor.user.as_ref().ok_or(Error::SIGN_IN)?,
    );
    let (holds, mut marks, mut answers) = (
        Holds::in_force(database, Some(user.id)).await?,
        Vec::new(),
        Vec::new(),
    );
    for terms in Terms::all_of(database, user.id).await? {
        let view = assignments::with_marks(&terms, &terms.tasks(database).await?, Some(&holds));
        marks.push(json!({ "class": terms.class_name, "assignment": terms.title, "earned": view["earned"], "out_of": view["most"] }));
    }
    for Answered { attempt, exercise } in attempts::all_of(database, user.id).await? {
        let program = exercise.sample.in_language(attempt.lang);
        let is_open = attempt.question_id.is_some() || holds.is_free(&attempt.exercise_id);
        let verdict = (is_open && !holds.hides(&attempt.exercise_id))
            .then(|| json!({ "correct": attempt.correct, "score": attempt.score, "misconceptions": attempt.feedback.misconceptions }));
        let at = &views::moment(attempt.created_at)["exact"];
        answers.push(json!({ "id": attempt.id, "at": at, "exercise": attempt.exercise_id, "program": program.source, "answer": attempt.response, "verdict": verdict }));
    }
    let classes = members::classes_of(database, user.id)
        .await?
        .into_iter()
        .map(|(class, name)| json!({ "class": class, "name": name }));
    let data = json!({ "login": user.login, "role": user.role, "classes": classes.collect::<Value>(), "marks": marks, "attempts": answers });
    Ok(download(
        "loopquiz-data.json",
        "application/json",
        format!("{data:#}").into_bytes(),
    ))
}
