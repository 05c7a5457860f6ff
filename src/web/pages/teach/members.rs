//! The learners of a class, and one learner's progress.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};

use super::{gradebook::ROWS_PER_PAGE, in_class::InClass};
use crate::{
    answering::supervising::{self, MemberReport},
    classes::members::{self, Member},
    ids::MemberId,
    web::{
        error::Result,
        forms::{Baseline, Form, Notice, Outcome},
        pages::reset_links::{self, ResetLink},
        views::{progress::Report, widgets::Pager},
    },
};

#[derive(Serialize)]
struct MembersPage<'a> {
    members: &'a [Member],
    pages: Pager,
    /// How many have not signed in yet.
    waiting: usize,
}

pub async fn list(instructor: InClass) -> Result<HttpResponse> {
    let mut all = members::all(instructor.database().reader(), &instructor.class).await?;
    all.sort_by_key(|member| member.removed);
    let pages = Pager::new(&instructor, all.len(), ROWS_PER_PAGE)?;
    let waiting = all
        .iter()
        .filter(|member| member.awaits_first_login())
        .count();
    let page = MembersPage {
        members: &all[pages.shown.clone()],
        pages,
        waiting,
    };
    instructor.render_in_class("classes/members.html", &page)
}

#[derive(Deserialize)]
pub struct MemberPath {
    member: MemberId,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    #[default]
    Rename,
    Remove,
    Restore,
    Reset,
}

#[derive(Deserialize)]
struct Name {
    name: String,
}

#[derive(Serialize)]
struct MemberPage {
    #[serde(flatten)]
    report: Report,
    name: String,
    baseline: Baseline,
    reset: ResetLink,
    member: Member,
}

pub async fn show(instructor: InClass, path: Path<MemberPath>) -> Result<HttpResponse> {
    let paging = Report::paging(&instructor)?;
    let MemberReport {
        member,
        progress,
        history,
    } = supervising::member(
        instructor.site(),
        &instructor.account,
        &instructor.class,
        path.member,
        paging,
    )
    .await?;
    let typed: Option<Name> = instructor.typed(instructor.path());
    let page = MemberPage {
        report: Report::of(&instructor, &progress, &history),
        name: typed.map_or_else(|| member.name.clone(), |typed| typed.name),
        baseline: instructor.baseline(&member.name),
        reset: ResetLink::on_page(&instructor),
        member,
    };
    instructor.render_in_class("classes/member.html", &page)
}

pub async fn change(instructor: InClass, path: Path<MemberPath>, form: Form) -> Result<Outcome> {
    let database = instructor.database();
    let member = members::find(database.reader(), &instructor.class, path.member).await?;
    match form.action()? {
        Action::Rename => {
            let edit = form.edit(form.fields::<Name>()?.name)?;
            members::rename(database, &instructor.class, member.id, &edit).await?;
        }
        Action::Remove => member.set_removed(database, true).await?,
        Action::Restore => member.set_removed(database, false).await?,
        Action::Reset => {
            return reset_links::issue(&instructor, &form, member.resettable_account()?).await;
        }
    }
    Ok(Outcome::done(instructor.path(), Notice::Saved))
}
