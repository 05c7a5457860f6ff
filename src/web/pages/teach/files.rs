//! The course as a zip file.

use actix_web::{HttpResponse, http::StatusCode, web};
use serde::Serialize;

use crate::{
    authoring::transfer::{Import, Report},
    course::{
        files::{self, archive},
        problems::{Problem, Severity},
        updating::Changes,
    },
    error::Invalid,
    web::{
        error::Result,
        forms::{Confirmation, Form, Outcome, Receipt},
        pages::downloads::download,
        roles::Instructor,
    },
};

const TEMPLATE: &str = "teach/files.html";
const PROBLEMS_SHOWN: usize = 200;

#[derive(Default, Serialize)]
struct FilesPage {
    problems: Vec<ProblemRow>,
    changes: Option<Changes>,
    is_rejected: bool,
}

#[derive(Serialize)]
struct ProblemRow {
    location: String,
    severity: Severity,
    html: String,
}

pub async fn show(instructor: Instructor) -> Result<HttpResponse> {
    let receipt = instructor.receipt().unwrap_or_default();
    let Some(Receipt::Import(Report { problems, changes })) = receipt.as_deref() else {
        return instructor.render(TEMPLATE, &FilesPage::default());
    };
    let row = |problem: &Problem| ProblemRow {
        location: problem.location.to_string(),
        severity: problem.severity,
        html: problem.flaw.message(instructor.locale()).to_html(),
    };
    let page = FilesPage {
        problems: problems.iter().take(PROBLEMS_SHOWN).map(row).collect(),
        changes: *changes,
        is_rejected: changes.is_none(),
    };
    if page.is_rejected {
        return instructor.render_with_status(StatusCode::UNPROCESSABLE_ENTITY, TEMPLATE, &page);
    }
    instructor.render(TEMPLATE, &page)
}

pub async fn export(instructor: Instructor) -> Result<HttpResponse> {
    let catalog = instructor.catalog.clone();
    let packed = web::block(move || archive::pack(&files::write(&catalog.to_course())?)).await??;
    Ok(download("course.zip", "application/zip", packed))
}

pub async fn import(instructor: Instructor, form: Form) -> Result<Outcome> {
    let zip = form.files.first().ok_or(Invalid::ChooseFile)?.bytes.clone();
    let files = web::block(move || archive::unpack(&zip)).await??;
    let import = Import::check(instructor.site(), &instructor.account, &files).await?;
    let count = import.replaced(&instructor.catalog);
    if count > 0 {
        form.confirm(Confirmation::ImportOver { count })?;
    }
    let report = import.store(instructor.site(), &instructor.account).await?;
    Ok(Outcome::go_to(
        instructor.issue_receipt(instructor.path(), Receipt::Import(report)),
    ))
}
