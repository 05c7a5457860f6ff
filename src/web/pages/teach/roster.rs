//! A list of learners: sent, previewed, enrolled, and printed as first-login codes.
//!
//! The preview reads the list from a kept form. Its own form then carries the people, so that
//! enrolling needs nothing from the server's memory.

use std::collections::HashSet;

use actix_web::{HttpResponse, web};
use serde::{Deserialize, Serialize};

use super::in_class::InClass;
use crate::{
    classes::{
        members::{self, FirstLogin},
        roster::{self, Enrolment, Entry, Person},
    },
    codes,
    error::Invalid,
    web::{
        error::{Error, Fault, Result},
        forms::{Confirmation, Form, KEPT_FORM, Notice, Outcome, Receipt},
        local_address::LocalAddress,
    },
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PastedList {
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice {
    /// The id of the kept form that holds the list.
    list: String,
    /// Everyone in the list, as JSON.
    people: String,
    /// The indexes of the ticked people.
    row: HashSet<usize>,
}

#[derive(Serialize)]
struct PreviewPage<'a> {
    list: &'a str,
    people: String,
    rows: Vec<PreviewRow>,
    new: usize,
}

#[derive(Serialize)]
struct PreviewRow {
    #[serde(flatten)]
    entry: Entry,
    is_ticked: bool,
}

#[derive(Serialize)]
struct CodesPage {
    /// Empty once they are no longer shown.
    codes: Vec<PrintedCode>,
    link: String,
}

#[derive(Serialize)]
struct PrintedCode {
    name: String,
    login: String,
    code: String,
}

async fn people_in(form: &Form) -> Result<Vec<Person>> {
    let PastedList { text } = form.fields()?;
    let people = match form.files.first().cloned() {
        Some(_) if !text.trim().is_empty() => return Err(Invalid::RosterTwice.into()),
        Some(file) => web::block(move || roster::from_file(&file.bytes)).await?,
        None => web::block(move || roster::from_text(&text)).await?,
    };
    Ok(people?)
}

impl Choice {
    fn people(&self) -> Result<Vec<Person>> {
        serde_json::from_str(&self.people).map_err(Error::malformed)
    }
}

pub async fn show(instructor: InClass) -> Result<HttpResponse> {
    let typed: PastedList = instructor.typed(instructor.path()).unwrap_or_default();
    instructor.render_in_class("classes/roster.html", &typed)
}

pub async fn send(instructor: InClass, form: Form) -> Result<Outcome> {
    let people = people_in(&form).await?;
    roster::preview(
        instructor.database(),
        &instructor.class,
        instructor.account.id,
        people,
    )
    .await?;
    Ok(Outcome::GoWithForm(instructor.address("/enrol").into()))
}

/// The address names the kept list, or the choice among its rows if that has come back.
pub async fn preview(instructor: InClass) -> Result<HttpResponse> {
    let choice: Option<Choice> = instructor.typed(instructor.path());
    let list = match &choice {
        Some(choice) => &choice.list,
        None => instructor.here.parameter(KEPT_FORM).ok_or(Fault::Expired)?,
    };
    let people = match &choice {
        Some(choice) => choice.people()?,
        None => people_in(&instructor.kept_form.as_ref().ok_or(Fault::Expired)?.form).await?,
    };
    let as_json = serde_json::to_string(&people).map_err(anyhow::Error::from)?;
    let entries = roster::preview(
        instructor.database(),
        &instructor.class,
        instructor.account.id,
        people,
    )
    .await?;
    let new = entries
        .iter()
        .filter(|entry| entry.enrolment != Enrolment::AlreadyIn)
        .count();
    let row = |(index, entry)| PreviewRow {
        entry,
        is_ticked: choice
            .as_ref()
            .is_none_or(|choice| choice.row.contains(&index)),
    };
    let page = PreviewPage {
        list,
        people: as_json,
        rows: entries.into_iter().enumerate().map(row).collect(),
        new,
    };
    instructor.render_in_class("classes/roster-preview.html", &page)
}

pub async fn enrol(instructor: InClass, form: Form) -> Result<Outcome> {
    let choice: Choice = form.fields()?;
    let listed = choice.people()?.into_iter().enumerate();
    let ticked = listed
        .filter(|(index, _)| choice.row.contains(index))
        .map(|(_, person)| person);
    let issued = roster::enrol(
        instructor.database(),
        &instructor.class,
        instructor.account.id,
        ticked.collect(),
    )
    .await?;
    Ok(to_codes(&instructor, issued))
}

pub async fn reissue(instructor: InClass, form: Form) -> Result<Outcome> {
    let members = members::present(instructor.database(), &instructor.class).await?;
    let count = members
        .iter()
        .filter(|member| member.awaits_first_login())
        .count();
    if count > 0 {
        form.confirm(Confirmation::ReissueCodes { count })?;
    }
    Ok(to_codes(
        &instructor,
        members::reissue_codes(instructor.database(), &instructor.class).await?,
    ))
}

fn to_codes(instructor: &InClass, issued: Vec<FirstLogin>) -> Outcome {
    if issued.is_empty() {
        return Outcome::done(instructor.address("/members"), Notice::NoNewCodes);
    }
    Outcome::GoTo(
        instructor.issue_receipt(&instructor.address("/codes"), Receipt::FirstLogins(issued)),
    )
}

pub async fn codes(instructor: InClass) -> Result<HttpResponse> {
    let printed = |FirstLogin { name, login, code }| PrintedCode {
        name,
        login,
        code: codes::shown(&code),
    };
    let codes = match instructor.receipt().as_ref().map(Option::as_deref) {
        Ok(Some(Receipt::FirstLogins(issued))) => issued.iter().cloned().map(printed).collect(),
        Ok(_) => return Ok(LocalAddress::from(instructor.address("/members")).redirect()),
        Err(_) => Vec::new(),
    };
    instructor.render_in_class(
        "classes/codes.html",
        &CodesPage {
            codes,
            link: instructor.link("/join"),
        },
    )
}
