//! Small parts of pages: times, QR codes, and links between the pages of a list.

use std::ops::Range;

use jiff::{SignedDuration, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::{
    clock::Time,
    web::{
        error::Result,
        forms::{KEPT_FORM, NOTICE},
        local_address::LocalAddress,
        visitor::Visitor,
    },
};

/// A time for a `<time>` element, which a script turns into the reader's own.
#[derive(Serialize)]
pub struct Moment {
    exact: String,
    text: String,
}

impl Moment {
    pub fn of(time: Time) -> Self {
        Self {
            exact: time.format(&TimeZone::UTC, "%FT%TZ"),
            text: time.format(&TimeZone::UTC, "%d.%m.%Y %H:%M UTC"),
        }
    }
}

/// The time that is left, which a script counts down.
#[derive(Serialize)]
pub struct Countdown {
    seconds: i64,
    days: i64,
    clock: String,
}

impl Countdown {
    pub fn of(left: SignedDuration) -> Self {
        let left = left.max(SignedDuration::ZERO);
        let mut clock = format!("{:02}:{:02}", left.as_mins() % 60, left.as_secs() % 60);
        if left.as_hours() > 0 {
            clock = format!("{}:{clock}", left.as_hours());
        }
        Self {
            seconds: left.as_secs(),
            days: left.as_hours() / 24,
            clock,
        }
    }
}

/// A QR code as an SVG path of unit squares.
#[derive(Serialize)]
pub struct QrCode {
    size: usize,
    path: String,
}

impl QrCode {
    /// The empty margin that scanners need.
    const MARGIN: usize = 4;

    pub fn of(link: &str) -> Option<Self> {
        let code = qrcode::QrCode::new(link).ok()?;
        let width = code.width();
        let mut path = String::new();
        for (index, color) in code.to_colors().into_iter().enumerate() {
            if color == qrcode::Color::Dark {
                path += &format!(
                    "M{} {}h1v1h-1z",
                    index % width + Self::MARGIN,
                    index / width + Self::MARGIN
                );
            }
        }
        Some(Self {
            size: width + 2 * Self::MARGIN,
            path,
        })
    }
}

/// One page of a list, with links to its neighbours.
#[derive(Serialize)]
pub struct Pager {
    #[serde(skip)]
    pub shown: Range<usize>,
    previous: Option<LocalAddress>,
    next: Option<LocalAddress>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PageNumber {
    /// From 0.
    pub page: u32,
}

impl Pager {
    /// The page that the visitor's address asks for, of a list of `count` rows.
    pub fn new(visitor: &Visitor, count: usize, rows_per_page: usize) -> Result<Self> {
        let last = count.div_ceil(rows_per_page).saturating_sub(1);
        let page = last.min(visitor.query::<PageNumber>()?.page as usize);
        let link = |page: usize| {
            visitor
                .here
                .clone()
                .without(NOTICE)
                .without(KEPT_FORM)
                .with("page", page)
        };
        Ok(Self {
            shown: page * rows_per_page..count.min((page + 1) * rows_per_page),
            previous: page.checked_sub(1).map(link),
            next: (page < last).then(|| link(page + 1)),
        })
    }
}

/// The IANA names that a class can choose from, besides UTC.
pub fn time_zones() -> Vec<String> {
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
    let mut names: Vec<String> = jiff::tz::db()
        .available()
        .map(|name| name.to_string())
        .collect();
    names.retain(|name| REGIONS.iter().any(|region| name.starts_with(region)));
    names.sort();
    names
}
