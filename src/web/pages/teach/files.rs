//! The course as a zip file.

use actix_multipart::form::{MultipartForm, bytes::Bytes as File, text::Text};
use actix_web::{HttpResponse, web};
use serde_json::{Value, json};

use crate::{
    authoring::transfer,
    course::{
        files::{self, archive},
        problems::Problem,
    },
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{download, is_chosen},
    },
};

const TEMPLATE: &str = "teach/files.html";
const PROBLEMS_SHOWN: usize = 200;

pub async fn show(instructor: Instructor) -> Result<HttpResponse> {
    instructor.page(TEMPLATE, json!({ "problems": [], "changes": null }))
}

pub async fn export(instructor: Instructor) -> Result<HttpResponse> {
    let catalog = instructor.catalog.clone();
    let packed = web::block(move || archive::pack(&files::write(&catalog.to_course())?))
        .await
        .map_err(anyhow::Error::from)??;
    Ok(download("course.zip", "application/zip", packed))
}

#[derive(MultipartForm)]
pub struct Upload {
    csrf: Text<String>,
    file: Option<File>,
}

pub async fn import(
    instructor: Instructor,
    MultipartForm(form): MultipartForm<Upload>,
) -> Result<HttpResponse> {
    let imported = async {
        instructor.check_csrf(&form.csrf)?;
        let file = form
            .file
            .filter(is_chosen)
            .ok_or(Error::invalid("choose-file"))?;
        let files = web::block(move || archive::unpack(&file.data))
            .await
            .map_err(anyhow::Error::from)??;
        let outcome = transfer::import(
            &instructor.site.grader,
            &instructor.catalog,
            &instructor.me,
            &files,
        )
        .await?;
        instructor.site.refresh_catalog().await?;
        Ok(outcome)
    };
    let (problems, changes, error) = match imported.await {
        Ok((problems, None)) => (problems, None, Some(Error::invalid("nothing-imported"))),
        Ok((problems, changes)) => (problems, changes, None),
        Err(error) => (Vec::new(), None, Some(error)),
    };
    let view = |problem: &Problem| json!({ "place": problem.place(), "severity": problem.severity, "html": problem.flaw.message(instructor.locale()).to_html() });
    let mut problems: Vec<&Problem> = problems.iter().collect();
    problems.sort_by_key(|problem| problem.severity as u8);
    instructor.page_after(error.as_ref(), TEMPLATE, json!({ "problems": problems.into_iter().take(PROBLEMS_SHOWN).map(view).collect::<Value>(), "changes": changes }))
}
