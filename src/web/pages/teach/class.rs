//! A class's front page and its settings.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Classroom;
use crate::{
    accounts::UserId,
    classes::{assignments, members},
    codes,
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, done},
        views,
    },
};

pub async fn show(instructor: Instructor, class: Path<i64>) -> Result<HttpResponse> {
    let (room, database) = (
        Classroom::enter(&instructor, *class).await?,
        instructor.database(),
    );
    let (link, zone) = (
        instructor.link(&format!("/join/{}", room.class.join_code)),
        room.class.zone(),
    );
    let set = assignments::of_class(database, &room.class).await?;
    let values = json!({
        "assignments": set.iter().rev().map(|assignment| views::assignments::as_set(assignment, &zone)).collect::<Value>(),
        "members": members::count(database, room.class.id).await?,
        "code": codes::shown(&room.class.join_code),
        "qr": views::qr_code(&link),
        "link": link,
    });
    room.page(None, "classes/class.html", values)
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    #[default]
    Save,
    RenewCode,
    AddInstructor,
    RemoveInstructor,
    Delete,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    action: Action,
    name: String,
    time_zone: String,
    joinable: bool,
    login: String,
    instructor: UserId,
    /// The class's name, typed to confirm a deletion.
    confirmation: String,
}

async fn page(room: &Classroom<'_>, typed: Option<(&Form, &Error)>) -> Result<HttpResponse> {
    let shown = match typed {
        Some((
            form @ Form {
                action: Action::Save,
                ..
            },
            _,
        )) => json!(form),
        _ => json!(room.class),
    };
    let values = json!({
        "shown": shown,
        "login": typed.map(|(form, _)| &form.login),
        "instructors": room.class.instructors(room.instructor.database()).await?,
        "time_zones": super::time_zones(),
    });
    room.page(
        typed.map(|(_, error)| error),
        "classes/settings.html",
        values,
    )
}

pub async fn settings(instructor: Instructor, class: Path<i64>) -> Result<HttpResponse> {
    page(&Classroom::enter(&instructor, *class).await?, None).await
}

pub async fn change(
    instructor: Instructor,
    class: Path<i64>,
    form: Posted<Form>,
) -> Result<HttpResponse> {
    let (room, database) = (
        Classroom::enter(&instructor, *class).await?,
        instructor.database(),
    );
    let outcome = match form.action {
        Action::Save => {
            room.class
                .update(database, &form.name, &form.time_zone, form.joinable)
                .await
        }
        Action::RenewCode => Ok(room.class.renew_code(database).await?),
        Action::AddInstructor => room.class.add_instructor(database, &form.login).await,
        Action::RemoveInstructor => {
            room.class
                .remove_instructor(database, form.instructor)
                .await
        }
        Action::Delete => room.class.delete(database, &form.confirmation).await,
    };
    match (outcome, form.action) {
        (Err(error), _) => page(&room, Some((&form, &error.into()))).await,
        (Ok(()), Action::Delete) => done("/teach", "class-deleted"),
        (Ok(()), Action::RemoveInstructor) if form.instructor == instructor.me.id => {
            done("/teach", "saved")
        }
        (Ok(()), Action::RenewCode) => done(&room.address(""), "code-renewed"),
        (Ok(()), _) => done(&instructor.path, "saved"),
    }
}
