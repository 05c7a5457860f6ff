//! The learners of a class, and one learner's progress.

use actix_web::{
    HttpResponse,
    web::{Path, Query},
};
use serde::Deserialize;
use serde_json::json;

use super::{Classroom, gradebook::ROWS_PER_PAGE};
use crate::{
    classes::{
        holds::Holds,
        members::{self, Member},
    },
    progress::Progress,
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, done},
        pages::progress::Paging,
        views,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Page {
    pub page: usize,
}

pub async fn list(
    instructor: Instructor,
    class: Path<i64>,
    page: Query<Page>,
) -> Result<HttpResponse> {
    let room = Classroom::enter(&instructor, *class).await?;
    let mut all = members::all(instructor.database().read(), room.class.id).await?;
    all.sort_by_key(|member| member.removed);
    let (shown, pages) = views::paged(&instructor, all.len(), page.page, ROWS_PER_PAGE);
    let waiting = all
        .iter()
        .filter(|member| member.is_resettable && !member.has_password)
        .count();
    room.page(
        None,
        "classes/members.html",
        json!({ "members": all[shown], "pages": pages, "waiting": waiting }),
    )
}

async fn page(
    room: &Classroom<'_>,
    member: &Member,
    before: Option<i64>,
    mut values: serde_json::Value,
    error: Option<&Error>,
) -> Result<HttpResponse> {
    let learner = member.user_id.filter(|_| !member.removed);
    let progress = Progress::of(room.instructor.database(), learner, &Default::default()).await?;
    let mut report = views::progress::report(
        room.instructor,
        learner,
        &progress,
        &Holds::default(),
        before,
    )
    .await?;
    (report["member"], report["typed_name"], report["link"]) =
        (json!(member), values["name"].take(), values["link"].take());
    room.page(error, "classes/member.html", report)
}

pub async fn show(
    instructor: Instructor,
    path: Path<(i64, i64)>,
    paging: Query<Paging>,
) -> Result<HttpResponse> {
    let room = Classroom::enter(&instructor, path.0).await?;
    page(
        &room,
        &members::find(instructor.database(), &room.class, path.1).await?,
        paging.before,
        json!({}),
        None,
    )
    .await
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    Rename,
    Remove,
    Restore,
    Reset,
}

#[derive(Deserialize)]
pub struct Change {
    action: Action,
    #[serde(default)]
    name: String,
}

pub async fn change(
    instructor: Instructor,
    path: Path<(i64, i64)>,
    form: Posted<Change>,
) -> Result<HttpResponse> {
    let (room, database) = (
        Classroom::enter(&instructor, path.0).await?,
        instructor.database(),
    );
    let member = members::find(database, &room.class, path.1).await?;
    match form.action {
        Action::Remove => member.set_removed(database, true).await?,
        Action::Restore => member.set_removed(database, false).await?,
        Action::Reset => {
            let link = instructor.link(&format!("/pass/{}", member.reset_code(database).await?));
            return page(&room, &member, None, json!({ "link": link }), None).await;
        }
        Action::Rename => {
            if let Err(error) = member.rename(database, &form.name).await {
                return page(
                    &room,
                    &member,
                    None,
                    json!({ "name": form.name }),
                    Some(&error.into()),
                )
                .await;
            }
        }
    }
    done(&instructor.path, "saved")
}
