//! Answering, and the caller's past attempts.

use actix_web::{
    HttpRequest, HttpResponse,
    http::header,
    web::{Bytes, Data, Json, Path, Query},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{caller::Authorized, parse};
use crate::{
    answering::{
        Submission,
        exercises::{self, Accept, Answered},
        history::{self, Entry, Paging},
    },
    clock::Time,
    course::catalog::Catalog,
    engine::teaching::Outcome,
    error::Invalid,
    grading::{Response, Solution},
    i18n::{Lang, Locale},
    ids::{AttemptId, ExerciseId},
    web::{
        app::App,
        error::Result,
        views::{Translator, feedback::Reading},
    },
};

const PAGE_SIZE: u32 = 100;
const MOST_ORDERS: usize = 100;

/// An answer. `docs/api.md` says which fields each kind of question reads.
#[derive(Default, PartialEq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerBody {
    lines: Option<Vec<String>>,
    /// Checked only if it is given.
    #[schema(maximum = 255)]
    exit_code: Option<u8>,
    choices: Option<Vec<NumberOrText>>,
    /// In milliseconds.
    time: Option<NumberOrText>,
}

#[derive(PartialEq, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum NumberOrText {
    #[schema(value_type = f64)]
    Number(serde_json::Number),
    Text(String),
}

#[derive(Serialize, ToSchema)]
pub struct GradedAttempt {
    #[schema(value_type = i64)]
    id: AttemptId,
    correct: bool,
    /// From 0 to 1.
    score: f64,
    feedback: Feedback,
}

#[derive(Serialize, ToSchema)]
pub struct Feedback {
    message: String,
    /// The id of the rule that says most about the mistake.
    #[schema(required)]
    rule: Option<String>,
    /// The section of a lesson that teaches that rule.
    #[schema(required)]
    link: Option<String>,
    /// The index of the first wrong line, from 0.
    #[schema(required)]
    first_wrong: Option<usize>,
    misconceptions: Vec<String>,
    /// Whether `rule` and `misconceptions` are still being worked out. Sending the answer again with
    /// the same `Idempotency-Key` fetches them.
    pending: bool,
    /// For `select` and `queues`, whether each option or line was dealt with rightly.
    marks: Vec<bool>,
    /// For `fix`, an order that the program can still print.
    #[schema(required)]
    counter_example: Option<Vec<String>>,
    /// After a right answer, the number of valid orders.
    #[schema(required)]
    order_count: Option<usize>,
    /// After a right answer, up to 100 of them.
    #[schema(required)]
    orders: Option<Vec<ValidOrder>>,
}

#[derive(Serialize, ToSchema)]
pub struct ValidOrder {
    lines: Vec<String>,
    exit_code: u8,
    /// The Node lines that can print it.
    #[schema(value_type = Vec<u32>)]
    node: Vec<u8>,
    /// The stall that it takes, if it is rare.
    #[schema(required)]
    rare_stall_ms: Option<i64>,
}

#[derive(Serialize, ToSchema)]
pub struct PastAttempt {
    #[schema(value_type = i64)]
    id: AttemptId,
    #[schema(value_type = String)]
    exercise: ExerciseId,
    /// Null, like `score`, while an assignment withholds it.
    #[schema(required)]
    correct: Option<bool>,
    #[schema(required)]
    score: Option<f64>,
    /// Unix seconds.
    #[schema(value_type = i64)]
    at: Time,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Page {
    /// Lists only the attempts before the one with this id.
    #[param(value_type = Option<i64>)]
    before: Option<AttemptId>,
}

impl From<NumberOrText> for String {
    fn from(value: NumberOrText) -> Self {
        match value {
            NumberOrText::Number(number) => number.to_string(),
            NumberOrText::Text(text) => text,
        }
    }
}

impl AnswerBody {
    fn into_response(self) -> Result<Response, Invalid> {
        // `{"lines": []}` says that nothing is printed; `{}` says nothing.
        if self == Self::default() {
            return Err(Invalid::EmptyAnswer);
        }
        Ok(Response {
            lines: self.lines.unwrap_or_default(),
            exit_code: self.exit_code,
            choices: self
                .choices
                .into_iter()
                .flatten()
                .map(String::from)
                .collect(),
            time: self.time.map(String::from).unwrap_or_default(),
        })
    }
}

impl Feedback {
    fn of(answered: &Answered, catalog: &Catalog, lang: Lang) -> Self {
        let wording = &answered.revision.exercise.sample.wording;
        let translator = Translator { lang, wording };
        let feedback = &answered.verdict.feedback;
        let analysis = answered.solution.as_ref().map(Solution::analysis);

        let mut sentences = Vec::new();
        if answered.verdict.correct {
            sentences.push(Locale::from(lang).text("verdict-right"));
        }
        let races = analysis.iter().flat_map(|analysis| &analysis.races);
        sentences.extend(
            feedback
                .reasons
                .iter()
                .chain(races)
                .map(|reason| translator.say(reason).to_string()),
        );

        let pending = feedback.unexplained.is_some();
        if pending {
            sentences.push(Locale::from(lang).text("explanation-pending"));
        }

        let order = |Outcome {
                         order, rare_stall, ..
                     }: &Outcome| ValidOrder {
            lines: wording.reword_all(&order.output, lang),
            exit_code: order.exit_code,
            node: order.node.clone(),
            rare_stall_ms: *rare_stall,
        };
        Self {
            message: sentences.join(" "),
            rule: feedback.rule().map(str::to_owned),
            link: feedback
                .rule()
                .and_then(|rule| Reading::on(catalog, rule, lang))
                .map(|reading| reading.href),
            first_wrong: feedback.first_wrong,
            misconceptions: feedback.misconceptions.clone(),
            pending,
            marks: feedback.parts_right.clone(),
            counter_example: feedback
                .counter_example
                .as_ref()
                .map(|order| wording.reword_all(&order.output, lang)),
            order_count: analysis.map(|analysis| analysis.outcomes.len()),
            orders: analysis.map(|analysis| {
                analysis
                    .outcomes
                    .iter()
                    .take(MOST_ORDERS)
                    .map(order)
                    .collect()
            }),
        }
    }
}

/// Answer an exercise or a practice problem
#[utoipa::path(
    post, path = "/exercises/{id}/attempts", request_body = AnswerBody, security(("token" = [])),
    params(
        ("id" = String, Path),
        ("Idempotency-Key" = Option<String>, Header, description = "The same answer with the same key counts once"),
    ),
    responses((status = 200, description = "The verdict", body = GradedAttempt)),
)]
pub async fn create_attempt(
    app: Data<App>,
    caller: Authorized,
    id: Path<ExerciseId>,
    request: HttpRequest,
    body: Bytes,
) -> Result<Json<GradedAttempt>> {
    let once = request
        .headers()
        .get("Idempotency-Key")
        .and_then(|value| value.to_str().ok());
    let submission = Submission {
        response: parse::<AnswerBody>(&body)?.into_response()?,
        once: once.map(str::to_owned),
        revision: None,
    };
    let answered = exercises::answer(&app.site, &caller.0, &id, &submission, Accept::Any).await?;
    let answered = answered.explained(&app.site).await;
    Ok(Json(GradedAttempt {
        id: answered.attempt,
        correct: answered.verdict.correct,
        score: answered.verdict.score,
        feedback: Feedback::of(&answered, &app.site.catalog.current(), caller.0.lang),
    }))
}

/// List the caller's attempts
#[utoipa::path(
    get, path = "/attempts", params(Page), security(("token" = [])),
    responses((
        status = 200, description = "Up to 100, newest first", body = Vec<PastAttempt>,
        headers(("Link" = String, description = "The next page, if there is one")),
    )),
)]
pub async fn list_attempts(
    app: Data<App>,
    caller: Authorized,
    page: Query<Page>,
) -> Result<HttpResponse> {
    let history = history::own(
        &app.site,
        &caller.0,
        Paging {
            before: page.before,
            size: PAGE_SIZE,
        },
    )
    .await?;
    let mut reply = HttpResponse::Ok();
    if let Some(before) = history.older {
        reply.insert_header((
            header::LINK,
            format!("</api/v1/attempts?before={before}>; rel=\"next\""),
        ));
    }
    let attempt = |entry: Entry| PastAttempt {
        id: entry.id,
        exercise: entry.exercise,
        correct: entry.outcome.map(|outcome| outcome.correct),
        score: entry.outcome.map(|outcome| outcome.score),
        at: entry.at,
    };
    Ok(reply.json(history.entries.into_iter().map(attempt).collect::<Vec<_>>()))
}
