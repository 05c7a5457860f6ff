//! The instructors' pages.

pub mod assignment;
pub mod bank;
pub mod class;
pub mod editor;
pub mod exercise;
pub mod files;
pub mod gradebook;
pub mod home;
pub mod insight;
pub mod items;
pub mod members;
pub mod preview;
pub mod regrade;
pub mod room;
pub mod roster;
pub mod sitting;

mod exercise_editor;
mod lesson_editor;

use actix_web::HttpResponse;
use serde_json::{Value, json};

use crate::{
    classes::Class,
    web::{
        access::Instructor,
        error::{Error, Result},
    },
};

/// A class that this instructor may open. Every page of a class begins by finding it.
struct Classroom<'a> {
    instructor: &'a Instructor,
    class: Class,
}

impl<'a> Classroom<'a> {
    async fn enter(instructor: &'a Instructor, class: i64) -> Result<Self> {
        Ok(Self {
            class: Class::taught(instructor.database(), &instructor.me, class).await?,
            instructor,
        })
    }

    fn address(&self, rest: &str) -> String {
        format!("/teach/classes/{}{rest}", self.class.id)
    }

    fn page(
        &self,
        error: Option<&Error>,
        template: &str,
        mut values: Value,
    ) -> Result<HttpResponse> {
        values["class"] = json!(self.class);
        values["class"]["address"] = json!(self.address(""));
        self.instructor.page_after(error, template, values)
    }
}

fn time_zones() -> Vec<String> {
    const REGIONS: [&str; 8] = [
        "Africa/",
        "America/",
        "Asia/",
        "Atlantic/",
        "Australia/",
        "Europe/",
        "Indian/",
        "Pacific/",
    ];
    let names = jiff::tz::db().available().map(|name| name.to_string());
    let mut names: Vec<String> = names
        .filter(|name| REGIONS.iter().any(|region| name.starts_with(region)))
        .collect();
    names.sort();
    names
}
