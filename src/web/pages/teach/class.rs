//! A class's front page and its settings.

use actix_web::HttpResponse;
use serde::{Deserialize, Serialize};

use super::in_class::InClass;
use crate::{
    classes::{ClassSettings, Colleague, assignments, members},
    codes,
    ids::UserId,
    web::{
        error::Result,
        forms::{Baseline, Confirmation, Form, Notice, Outcome},
        views::{
            assignments::AssignmentView,
            widgets::{QrCode, time_zones},
        },
    },
};

#[derive(Serialize)]
struct FrontPage {
    assignments: Vec<AssignmentView>,
    members: i64,
    code: String,
    qr: Option<QrCode>,
    link: String,
}

pub async fn show(instructor: InClass) -> Result<HttpResponse> {
    let class = &instructor.class;
    let zone = class.zone();
    let link = instructor.link(&format!("/join/{}", class.join_code));
    let by_due_time = assignments::of_class(instructor.database(), class).await?;
    let page = FrontPage {
        assignments: by_due_time
            .iter()
            .rev()
            .map(|set| AssignmentView::of(set, &zone, instructor.now))
            .collect(),
        members: members::count(instructor.database(), class).await?,
        code: codes::shown(&class.join_code),
        qr: QrCode::of(&link),
        link,
    };
    instructor.render_in_class("classes/class.html", &page)
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    #[default]
    Save,
    RenewCode,
    AddInstructor,
    RemoveInstructor(UserId),
    Delete,
}

/// The fields of the page's smaller forms.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OtherFields {
    /// A colleague's.
    login: String,
    /// The class's name, typed again to confirm its deletion.
    confirmation: String,
}

#[derive(Serialize)]
struct SettingsPage {
    settings: ClassSettings,
    baseline: Baseline,
    typed: OtherFields,
    instructors: Vec<Colleague>,
    time_zones: Vec<String>,
}

pub async fn settings(instructor: InClass) -> Result<HttpResponse> {
    let current = &instructor.class.settings;
    let settings = match instructor.returned_form(instructor.path()) {
        Some(form) if matches!(form.action(), Ok(Action::Save)) => form.fields().ok(),
        _ => None,
    };
    let page = SettingsPage {
        settings: settings.unwrap_or_else(|| current.clone()),
        baseline: instructor.baseline(current),
        typed: instructor.typed(instructor.path()).unwrap_or_default(),
        instructors: instructor.class.instructors(instructor.database()).await?,
        time_zones: time_zones(),
    };
    instructor.render_in_class("classes/settings.html", &page)
}

pub async fn change(instructor: InClass, form: Form) -> Result<Outcome> {
    let database = instructor.database();
    let class = &instructor.class;
    let typed: OtherFields = form.fields()?;
    match form.action()? {
        Action::Save => class.change(database, &form.edit(form.fields()?)?).await?,
        Action::AddInstructor => class.add_instructor(database, &typed.login).await?,
        Action::RemoveInstructor(user) if user == instructor.account.id => {
            form.confirm(Confirmation::LeaveClass)?;
            class.remove_instructor(database, user).await?;
            return Ok(Outcome::done("/teach", Notice::Saved));
        }
        Action::RemoveInstructor(user) => class.remove_instructor(database, user).await?,
        Action::RenewCode => {
            form.confirm(Confirmation::RenewClassCode)?;
            class.renew_code(database).await?;
            return Ok(Outcome::done(instructor.address(""), Notice::CodeRenewed));
        }
        Action::Delete => {
            class.delete(database, &typed.confirmation).await?;
            return Ok(Outcome::done("/teach", Notice::ClassDeleted));
        }
    }
    Ok(Outcome::done(instructor.path(), Notice::Saved))
}
