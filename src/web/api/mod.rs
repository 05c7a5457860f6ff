//! The JSON API. `docs/api.md` describes it.

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{StatusCode, header},
    middleware::Next,
    web::{Bytes, Data, Path, Query},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    Site,
    error::{Error, Result, failure_of},
    limits::Rate,
    pages::entrance,
    views::feedback,
    visitor::{asked_language, browser_language},
};
use crate::{
    accounts::{
        self, User, UserId,
        sessions::{self, Token},
    },
    classes::holds::Holds,
    clock,
    course::Exercise,
    engine::teaching::{Concept, MISCONCEPTIONS},
    grading::{
        Response,
        attempts::{self, Submission},
    },
    i18n::Lang,
    practice::{self, free},
    progress::Step,
};

const PAGE_SIZE: u32 = 100;

fn language(request: &HttpRequest) -> Result<Lang> {
    match asked_language(request) {
        Some(code) => {
            Lang::from_code(&code).ok_or(Error::Told(StatusCode::BAD_REQUEST, "unknown-language"))
        }
        None => {
            let default = request
                .app_data::<Data<Site>>()
                .and_then(|site| site.settings().language);
            Ok(default
                .or_else(|| browser_language(request))
                .unwrap_or(Lang::Uk))
        }
    }
}

/// Says which language a reply is in, and gives every failure the same JSON form.
pub async fn word_errors(
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let lang = language(request.request()).unwrap_or(Lang::Uk);
    let mut response = next.call(request).await?;
    let word = |error: &Error| {
        let mut body = json!({ "error": error.code(), "message": error.message(lang).to_string() });
        if let Error::Malformed(detail) = error {
            body["detail"] = json!(detail);
        }
        HttpResponse::build(error.status_code()).json(body)
    };
    if let Some(worded) = failure_of(response.response(), word) {
        response = response.into_response(worded);
    }
    if response.status() == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(
            header::WWW_AUTHENTICATE,
            header::HeaderValue::from_static("Bearer"),
        );
    }
    response.headers_mut().insert(
        header::CONTENT_LANGUAGE,
        header::HeaderValue::from_static(lang.code()),
    );
    Ok(response)
}

const UNKNOWN_TOKEN: Error = Error::Told(StatusCode::UNAUTHORIZED, "bad-token");

fn token(request: &HttpRequest) -> Result<Token> {
    let credentials = request
        .headers()
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .and_then(|(_, token)| Token::parse(token.trim()));
    token.ok_or(UNKNOWN_TOKEN)
}

/// A guest's cookie is no API token.
async fn caller(site: &Site, request: &HttpRequest) -> Result<UserId> {
    match sessions::user(&site.database, &token(request)?).await? {
        Some(User {
            id, login: Some(_), ..
        }) => Ok(id),
        _ => Err(UNKNOWN_TOKEN),
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(body);
    if malformed {
        return Err(Error::Malformed("the body is not UTF-8".to_owned()));
    }
    serde_json::from_str(&text).map_err(|error| Error::Malformed(error.to_string()))
}

pub async fn describe() -> HttpResponse {
    HttpResponse::Ok()
        .content_type("application/json")
        .body(include_str!("openapi.json"))
}

#[derive(Deserialize)]
struct Credentials {
    login: String,
    password: String,
}

async fn issue_token(site: &Site, user: UserId) -> Result<HttpResponse> {
    Ok(HttpResponse::Ok()
        .json(json!({ "token": sessions::start(&site.database, user, true).await?.secret() })))
}

pub async fn create_account(
    site: Data<Site>,
    request: HttpRequest,
    body: Bytes,
) -> Result<HttpResponse> {
    let Credentials { login, password } = parse(&body)?;
    issue_token(
        &site,
        entrance::sign_up(&site, site.address.client(&request), &login, &password).await?,
    )
    .await
}

pub async fn create_token(
    site: Data<Site>,
    request: HttpRequest,
    body: Bytes,
) -> Result<HttpResponse> {
    let Credentials { login, password } = parse(&body)?;
    let signing_in = accounts::sign_in(&site.database, &login, &password);
    issue_token(
        &site,
        site.guesses
            .limit(site.address.client(&request), Some(&login), signing_in)
            .await?,
    )
    .await
}

pub async fn revoke_token(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse> {
    caller(&site, &request).await?;
    sessions::end(&site.database, &token(&request)?).await?;
    Ok(HttpResponse::NoContent().finish())
}

pub async fn list_lessons(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse> {
    let lang = language(&request)?;
    let catalog = site.catalog.now();
    let lessons = catalog
        .lessons
        .iter()
        .map(|entry| json!({ "id": entry.lesson.id, "title": entry.text.nearest(lang).map(|(_, text)| &text.title) }));
    Ok(HttpResponse::Ok().json(lessons.collect::<Value>()))
}

fn summary(exercise: &Exercise, lang: Lang) -> Value {
    let title = exercise.title.nearest(lang).map(|(_, title)| title);
    json!({ "id": exercise.id, "lesson": exercise.lesson, "kind": exercise.kind.name(), "title": title })
}

pub async fn list_exercises(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse> {
    let lang = language(&request)?;
    Ok(HttpResponse::Ok().json(
        site.catalog
            .now()
            .exercises()
            .map(|revision| summary(&revision.exercise, lang))
            .collect::<Value>(),
    ))
}

pub async fn show_exercise(
    site: Data<Site>,
    request: HttpRequest,
    id: Path<String>,
) -> Result<HttpResponse> {
    let (lang, revision) = (
        language(&request)?,
        &free::open(&site.database, &site.catalog.now(), &id).await?,
    );
    let (exercise, program) = (
        &revision.exercise,
        revision.exercise.sample.in_language(lang),
    );
    let prompt = exercise.prompt.nearest(lang).map(|(_, prompt)| prompt);
    let parts = [
        summary(exercise, lang),
        json!({ "prompt": prompt, "code": program.source, "module": program.module, "files": program.files }),
        json!(site.grader.question(revision, lang).await?),
    ];
    let fields: serde_json::Map<_, _> = parts
        .iter()
        .filter_map(Value::as_object)
        .flat_map(Clone::clone)
        .collect();
    Ok(HttpResponse::Ok().json(fields))
}

pub async fn create_attempt(
    site: Data<Site>,
    request: HttpRequest,
    id: Path<String>,
    body: Bytes,
) -> Result<HttpResponse> {
    let (user, lang) = (caller(&site, &request).await?, language(&request)?);
    site.limits.check_answer(user)?;
    let catalog = site.catalog.now();
    let revision = &free::open(&site.database, &catalog, &id).await?;
    let response: &Response = &parse(&body)?;
    // `{"lines": []}` says that nothing is printed; `{}` says nothing.
    if response.is_empty() && parse::<serde_json::Map<String, Value>>(&body)?.is_empty() {
        return Err(Error::invalid("empty-answer"));
    }
    let once = request
        .headers()
        .get("Idempotency-Key")
        .and_then(|value| value.to_str().ok());
    let (id, mark) = free::answer(
        &site.grader,
        &catalog,
        Submission {
            user,
            revision,
            lang,
            response,
            once,
        },
        false,
    )
    .await?;
    let feedback = feedback::for_api(
        &catalog,
        &revision.exercise,
        &*site.grader.key(revision).await?,
        &mark,
        lang,
    );
    Ok(HttpResponse::Ok().json(
        json!({ "id": id, "correct": mark.correct, "score": mark.score, "feedback": feedback }),
    ))
}

#[derive(Deserialize)]
pub struct Paging {
    before: Option<i64>,
}

pub async fn list_attempts(
    site: Data<Site>,
    request: HttpRequest,
    paging: Query<Paging>,
) -> Result<HttpResponse> {
    let user = caller(&site, &request).await?;
    let (page, next) = attempts::page(&site.database, user, paging.before, PAGE_SIZE).await?;
    let holds = Holds::in_force(&site.database, Some(user)).await?;
    let mut reply = HttpResponse::Ok();
    if let Some(before) = next {
        reply.insert_header((
            header::LINK,
            format!("</api/v1/attempts?before={before}>; rel=\"next\""),
        ));
    }
    let row = |attempt: &attempts::Summary| {
        let (correct, score) = (!holds.hides(&attempt.exercise_id))
            .then_some((attempt.correct, attempt.score))
            .unzip();
        json!({ "id": attempt.id, "exercise": attempt.exercise_id, "correct": correct, "score": score, "at": attempt.created_at })
    };
    Ok(reply.json(page.iter().map(row).collect::<Value>()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wish {
    concept: Concept,
    difficulty: Option<u8>,
}

pub async fn draw_problem(
    site: Data<Site>,
    request: HttpRequest,
    body: Bytes,
) -> Result<HttpResponse> {
    let (user, lang) = (caller(&site, &request).await?, language(&request)?);
    let Wish {
        concept,
        difficulty,
    } = parse(&body)?;
    site.limits
        .check(Rate::Practice, site.address.client(&request))?;
    let (progress, _) = free::own_progress(&site.database, Some(user)).await?;
    let revision =
        practice::fresh_problem(&site.grader, &progress.mastery, concept, difficulty).await?;
    Ok(HttpResponse::Ok().json(summary(&revision.exercise, lang)))
}

pub async fn show_progress(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse> {
    let (progress, holds) =
        free::own_progress(&site.database, Some(caller(&site, &request).await?)).await?;
    let (mastery, catalog) = (&progress.mastery, site.catalog.now());
    let concept = |id: Concept| {
        let skill = mastery.skill(id);
        json!({ "id": id, "level": mastery.level(id), "mastered": mastery.has_mastered(id), "first_tries": skill.first_tries, "right": skill.right, "due_at": skill.due_at })
    };
    let shown = MISCONCEPTIONS.iter().filter_map(|known| {
        Some((
            known.id,
            mastery.belief(known.id).filter(|belief| belief.shown > 0)?,
        ))
    });
    let next = match progress.next(&catalog, clock::now(), |id| holds.is_free(id)) {
        Step::Lesson(entry) => {
            json!({ "lesson": entry.lesson.id, "exercise": entry.exercises[0].exercise.id })
        }
        Step::Exercise(revision) => json!({ "exercise": revision.exercise.id }),
        Step::Practice(concept, reason) => json!({ "practice": concept, "reason": reason }),
        Step::Finished => Value::Null,
    };
    Ok(HttpResponse::Ok().json(json!({
        "attempts": progress.attempts,
        "solved": progress.exercises.iter().filter(|(_, standing)| standing.solved).map(|(id, _)| id).collect::<Vec<_>>(),
        "concepts": Concept::ALL.map(concept),
        "misconceptions": shown.map(|(id, belief)| json!({ "id": id, "shown": belief.shown, "held": belief.owed > 0 })).collect::<Value>(),
        "next": next,
    })))
}
