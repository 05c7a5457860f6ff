//! A list of learners: read, previewed, enrolled, and printed as first-login codes.

use actix_multipart::form::{MultipartForm, bytes::Bytes as File, text::Text};
use actix_web::{
    HttpResponse,
    web::{self, Path},
};
use serde_json::{Value, json};

use super::Classroom;
use crate::{
    classes::{
        members::{self, Slip},
        roster::{self, Fate, Person},
    },
    codes,
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, done, is_chosen},
    },
};

const FORM: &str = "classes/roster.html";

pub async fn form(instructor: Instructor, class: Path<i64>) -> Result<HttpResponse> {
    Classroom::enter(&instructor, *class)
        .await?
        .page(None, FORM, json!({ "text": "" }))
}

#[derive(MultipartForm)]
pub struct List {
    csrf: Text<String>,
    text: Option<Text<String>>,
    file: Option<File>,
}

pub async fn preview(
    instructor: Instructor,
    class: Path<i64>,
    MultipartForm(form): MultipartForm<List>,
) -> Result<HttpResponse> {
    let (room, text) = (
        Classroom::enter(&instructor, *class).await?,
        form.text.map(Text::into_inner).unwrap_or_default(),
    );
    let planned = async {
        instructor.check_csrf(&form.csrf)?;
        let people = match form.file.filter(is_chosen) {
            Some(_) if !text.trim().is_empty() => return Err(Error::invalid("roster-twice")),
            Some(file) => web::block(move || roster::from_file(&file.data))
                .await
                .map_err(anyhow::Error::from)??,
            None => roster::from_text(&text)?,
        };
        Ok(roster::preview(instructor.database(), &room.class, instructor.me.id, people).await?)
    };
    match planned.await {
        Ok(entries) => {
            let new = entries
                .iter()
                .filter(|entry| entry.fate != Fate::AlreadyIn)
                .count();
            // One field for the whole list keeps the form small; the ticks name rows of it.
            let people = json!(
                entries
                    .iter()
                    .map(|entry| [&entry.person.name, &entry.person.login])
                    .collect::<Vec<_>>()
            )
            .to_string();
            room.page(
                None,
                "classes/roster-preview.html",
                json!({ "entries": entries, "new": new, "people": people }),
            )
        }
        Err(error) => room.page(Some(&error), FORM, json!({ "text": text })),
    }
}

fn slips_page(room: &Classroom, slips: &[Slip]) -> Result<HttpResponse> {
    if slips.is_empty() {
        return done(&room.address("/members"), "no-new-codes");
    }
    let slip = |slip: &Slip| json!({ "name": slip.name, "login": slip.login, "code": codes::shown(&slip.code) });
    room.page(
        None,
        "classes/slips.html",
        json!({ "slips": slips.iter().map(slip).collect::<Value>(), "link": room.instructor.link("/join") }),
    )
}

#[derive(MultipartForm)]
pub struct Confirmed {
    csrf: Text<String>,
    people: Text<String>,
    row: Vec<Text<usize>>,
}

pub async fn enrol(
    instructor: Instructor,
    class: Path<i64>,
    MultipartForm(form): MultipartForm<Confirmed>,
) -> Result<HttpResponse> {
    let room = Classroom::enter(&instructor, *class).await?;
    instructor.check_csrf(&form.csrf)?;
    let people: Vec<Person> =
        serde_json::from_str(&form.people).map_err(|error| Error::Malformed(error.to_string()))?;
    let ticked: std::collections::HashSet<usize> = form.row.iter().map(|row| row.0).collect();
    let people = people
        .into_iter()
        .enumerate()
        .filter(|(row, _)| ticked.contains(row))
        .map(|(_, person)| person)
        .collect();
    slips_page(
        &room,
        &roster::enrol(instructor.database(), &room.class, instructor.me.id, people).await?,
    )
}

pub async fn reissue(instructor: Instructor, class: Path<i64>, _: Posted) -> Result<HttpResponse> {
    let room = Classroom::enter(&instructor, *class).await?;
    slips_page(
        &room,
        &members::reissue_slips(instructor.database(), &room.class).await?,
    )
}
