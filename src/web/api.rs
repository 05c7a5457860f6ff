//! The JSON API. `docs/api.md` describes it.

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{StatusCode, header},
    middleware::Next,
    web::{Bytes, Data, Path, Query, ServiceConfig, get, post, resource, to},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    Site,
    error::{Error, Result, failure_of},
    views::feedback,
    visitor::{asked_language, browser_language},
};
use crate::{
    accounts::{
        self, UserId,
        sessions::{self, Token},
    },
    course::Exercise,
    grading::{
        Response,
        attempts::{self, Submission},
    },
    i18n::Lang,
};

const PAGE_SIZE: u32 = 100;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(resource("/accounts").route(post().to(create_account)))
        .service(resource("/tokens").route(post().to(create_token)))
        .service(resource("/lessons").route(get().to(list_lessons)))
        .service(resource("/exercises").route(get().to(list_exercises)))
        .service(resource("/exercises/{id}").route(get().to(show_exercise)))
        .service(resource("/exercises/{id}/attempts").route(post().to(create_attempt)))
        .service(resource("/attempts").route(get().to(list_attempts)))
        .default_service(to(async || Err::<HttpResponse, _>(Error::NOT_FOUND)));
}

fn language(request: &HttpRequest) -> Result<Lang> {
    match asked_language(request) {
        Some(code) => Lang::from_code(&code).ok_or(Error::Told(StatusCode::BAD_REQUEST, "unknown-language")),
        None => Ok(browser_language(request).unwrap_or(Lang::Uk)),
    }
}

/// Says which language a reply is in, and gives every failure the same JSON form.
pub async fn word_errors(request: ServiceRequest, next: Next<BoxBody>) -> actix_web::Result<ServiceResponse> {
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
        response.headers_mut().insert(header::WWW_AUTHENTICATE, header::HeaderValue::from_static("Bearer"));
    }
    response.headers_mut().insert(header::CONTENT_LANGUAGE, header::HeaderValue::from_static(lang.code()));
    Ok(response)
}

async fn caller(site: &Site, request: &HttpRequest) -> Result<UserId> {
    const UNKNOWN: Error = Error::Told(StatusCode::UNAUTHORIZED, "bad-token");
    let credentials =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .and_then(|(_, token)| Token::parse(token.trim()));
    Ok(sessions::user(&site.database, &token.ok_or(UNKNOWN)?).await?.ok_or(UNKNOWN)?.id)
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let text = crate::text::decode(body).map_err(|error| Error::Malformed(error.to_string()))?;
    serde_json::from_str(&text).map_err(|error| Error::Malformed(error.to_string()))
}

#[derive(Deserialize)]
struct Credentials {
    login: String,
    password: String,
}

async fn issue_token(site: &Site, user: UserId) -> Result<HttpResponse> {
    Ok(HttpResponse::Ok().json(json!({ "token": sessions::start(&site.database, user).await?.secret() })))
}

async fn create_account(site: Data<Site>, body: Bytes) -> Result<HttpResponse> {
    let Credentials { login, password } = parse(&body)?;
    issue_token(&site, accounts::sign_up(&site.database, &login, &password).await?).await
}

async fn create_token(site: Data<Site>, body: Bytes) -> Result<HttpResponse> {
    let Credentials { login, password } = parse(&body)?;
    issue_token(&site, accounts::sign_in(&site.database, &login, &password).await?).await
}

async fn list_lessons(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse> {
    let lang = language(&request)?;
    let lessons =
        site.catalog.lessons.iter().map(
            |entry| json!({ "id": entry.lesson.id, "title": entry.text.nearest(lang).map(|(_, text)| &text.title) }),
        );
    Ok(HttpResponse::Ok().json(lessons.collect::<Value>()))
}

fn summary(exercise: &Exercise, lang: Lang) -> Value {
    let title = exercise.title.nearest(lang).map(|(_, title)| title);
    json!({ "id": exercise.id, "lesson": exercise.lesson, "kind": exercise.kind.name(), "title": title })
}

async fn list_exercises(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse> {
    let lang = language(&request)?;
    Ok(HttpResponse::Ok()
        .json(site.catalog.exercises().map(|revision| summary(&revision.exercise, lang)).collect::<Value>()))
}

async fn show_exercise(site: Data<Site>, request: HttpRequest, id: Path<String>) -> Result<HttpResponse> {
    let (lang, revision) = (language(&request)?, site.catalog.exercise(&id).ok_or(Error::NOT_FOUND)?);
    let (exercise, program) = (&revision.exercise, revision.exercise.sample.in_language(lang));
    let prompt = exercise.prompt.nearest(lang).map(|(_, prompt)| prompt);
    let parts = [
        summary(exercise, lang),
        json!({ "prompt": prompt, "code": program.source, "module": program.module, "files": program.files }),
        json!(site.grader.question(revision, lang).await?),
    ];
    let fields: serde_json::Map<_, _> = parts.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect();
    Ok(HttpResponse::Ok().json(fields))
}

async fn create_attempt(site: Data<Site>, request: HttpRequest, id: Path<String>, body: Bytes) -> Result<HttpResponse> {
    let (user, lang) = (caller(&site, &request).await?, language(&request)?);
    let revision = site.catalog.exercise(&id).ok_or(Error::NOT_FOUND)?;
    let response: Response = parse(&body)?;
    if parse::<serde_json::Map<String, Value>>(&body)?.is_empty() {
        return Err(Error::Told(StatusCode::UNPROCESSABLE_ENTITY, "empty-answer"));
    }
    let mark = site.grader.mark(revision, lang, &response).await?;
    let key = site.grader.key(revision).await?;
    let once = request.headers().get("Idempotency-Key").and_then(|value| value.to_str().ok());
    let id =
        attempts::record(&site.database, Submission { user, revision, lang, response: &response, once }, &mark).await?;
    let feedback = feedback::for_api(&site.catalog, &revision.exercise, &key, &mark, lang);
    Ok(HttpResponse::Ok().json(json!({ "id": id, "correct": mark.correct, "score": mark.score, "feedback": feedback })))
}

#[derive(Deserialize)]
struct Paging {
    before: Option<i64>,
}

async fn list_attempts(site: Data<Site>, request: HttpRequest, paging: Query<Paging>) -> Result<HttpResponse> {
    let (page, next) = attempts::page(&site.database, caller(&site, &request).await?, paging.before, PAGE_SIZE).await?;
    let mut reply = HttpResponse::Ok();
    if let Some(before) = next {
        reply.insert_header((header::LINK, format!("</api/v1/attempts?before={before}>; rel=\"next\"")));
    }
    let row = |attempt: &attempts::Summary| json!({ "id": attempt.id, "exercise": attempt.exercise_id, "correct": attempt.correct, "score": attempt.score, "at": attempt.created_at });
    Ok(reply.json(page.iter().map(row).collect::<Value>()))
}
