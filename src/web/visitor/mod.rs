//! The visitor: who is asking for a page, in which language, and from where.

pub mod cookies;
mod layout;
mod middleware;

use std::{rc::Rc, sync::Arc};

use actix_web::{HttpMessage, HttpRequest, web::Data};
use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;

pub use middleware::identify;

use super::{
    app::App,
    error::{Error, Result},
    forms::KeptForm,
    local_address::LocalAddress,
    public_address::Mismatch,
};
use crate::{
    clock::{self, Time},
    course::catalog::Catalog,
    database::Database,
    i18n::{Lang, Locale},
    site::{Caller, Site},
};

pub struct Visitor {
    pub app: Data<App>,
    pub caller: Caller,
    /// The same as the caller's.
    pub lang: Lang,
    /// The course as it stood when the request came.
    pub catalog: Arc<Catalog>,
    pub now: Time,
    /// The address that was asked for, without `?lang=`.
    pub here: LocalAddress,
    /// A browser is given the caller's `browser` only once it needs it.
    pub has_browser_cookie: bool,
    /// The form that the address names, if it is this visitor's.
    pub kept_form: Option<Arc<KeptForm>>,
    /// What whole links start with.
    origin: String,
    zone_name: Option<String>,
    mismatch: Option<Mismatch>,
}

impl Visitor {
    pub fn of(request: &HttpRequest) -> Rc<Self> {
        let extensions = request.extensions();
        extensions
            .get::<Rc<Self>>()
            .expect("`identify` stands before every page")
            .clone()
    }

    pub fn site(&self) -> &Site {
        &self.app.site
    }

    pub fn database(&self) -> &Database {
        &self.app.site.database
    }

    pub fn locale(&self) -> Locale {
        self.lang.into()
    }

    pub fn path(&self) -> &str {
        self.here.path()
    }

    /// The parameters of the address.
    pub fn query<T: DeserializeOwned>(&self) -> Result<T> {
        serde_html_form::from_str(&self.here.query_string()).map_err(Error::malformed)
    }

    /// The browser's time zone, once a page has told the server of it.
    pub fn zone(&self) -> TimeZone {
        self.zone_name.as_deref().map_or(TimeZone::UTC, clock::zone)
    }

    /// A whole address, for passing on to someone else.
    pub fn link(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }
}
