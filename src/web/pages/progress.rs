//! A learner's own progress.

use actix_web::HttpResponse;
use serde::Serialize;

use crate::{
    answering::{
        history,
        practice::{OwnProgress, own_progress},
    },
    web::{
        error::Result,
        roles::Anyone,
        views::progress::{NextStep, Report},
    },
};

#[derive(Serialize)]
struct ProgressPage {
    #[serde(flatten)]
    report: Report,
    next: Option<NextStep>,
}

pub async fn show(visitor: Anyone) -> Result<HttpResponse> {
    let OwnProgress { progress, next } = own_progress(visitor.site(), &visitor.caller).await?;
    let history = history::own(visitor.site(), &visitor.caller, Report::paging(&visitor)?).await?;
    let page = ProgressPage {
        report: Report::of(&visitor, &progress, &history),
        next: NextStep::of(&visitor.catalog, &next, visitor.lang),
    };
    visitor.render("progress/own.html", &page)
}
