//! The first argument of every handler under `/teach/classes/{class}`.

use std::ops::Deref;

use actix_web::{FromRequest, HttpRequest, HttpResponse, dev::Payload};
use futures_util::future::LocalBoxFuture;
use serde::Serialize;

use crate::{
    classes::{Class, ClassSettings},
    ids::ClassId,
    web::{
        error::{Error, Result},
        roles::Instructor,
    },
};

/// An instructor of the class that the address names.
pub struct InClass {
    instructor: Instructor,
    pub class: Class,
}

/// A page inside `classes/layout.html`.
#[derive(Serialize)]
struct ClassPage<'a, Page> {
    class: ClassHeading<'a>,
    #[serde(flatten)]
    page: &'a Page,
}

#[derive(Serialize)]
struct ClassHeading<'a> {
    id: ClassId,
    address: String,
    #[serde(flatten)]
    settings: &'a ClassSettings,
}

impl InClass {
    /// The path of one of the class's pages.
    pub fn address(&self, rest: &str) -> String {
        format!("/teach/classes/{}{rest}", self.class.id())
    }

    pub fn render_in_class(&self, template: &str, page: &impl Serialize) -> Result<HttpResponse> {
        let class = ClassHeading {
            id: self.class.id(),
            address: self.address(""),
            settings: &self.class.settings,
        };
        self.render(template, &ClassPage { class, page })
    }
}

impl FromRequest for InClass {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let instructor = Instructor::from_request(request, payload);
        let id = request
            .match_info()
            .query("class")
            .parse()
            .map_err(|_| Error::NOT_FOUND);
        Box::pin(async move {
            let instructor = instructor.await?;
            let class = Class::taught(instructor.database(), &instructor.account, id?).await?;
            Ok(Self { instructor, class })
        })
    }
}

impl Deref for InClass {
    type Target = Instructor;

    fn deref(&self) -> &Instructor {
        &self.instructor
    }
}
