//! The one clock that rules read, and times as people type and read them.

use std::{
    ops::{Add, Sub},
    path::PathBuf,
    sync::OnceLock,
};

use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, DateTime},
    tz::TimeZone,
};
use serde::{Deserialize, Serialize};

pub const SECOND: SignedDuration = SignedDuration::from_secs(1);
pub const HOUR: SignedDuration = SignedDuration::from_hours(1);
pub const DAY: SignedDuration = days(1);

/// A file that holds the number of seconds to add to the system's time.
static OFFSET_FILE: OnceLock<PathBuf> = OnceLock::new();

/// A moment, stored and sent as Unix seconds.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    sqlx::Type,
)]
#[sqlx(transparent)]
pub struct Time(i64);

pub const fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

pub const fn minutes(count: i64) -> SignedDuration {
    SignedDuration::from_mins(count)
}

/// The present moment. SQL never reads a clock of its own: it is given this value.
#[allow(clippy::disallowed_methods, reason = "this is the one clock")]
pub fn now() -> Time {
    Time(Timestamp::now().as_second() + offset().unwrap_or(0))
}

/// Lets a test set the clock of a running server, by writing an offset in seconds to this file.
pub fn follow_offset_file(file: PathBuf) {
    OFFSET_FILE.get_or_init(|| file);
}

fn offset() -> Option<i64> {
    let text = std::fs::read_to_string(OFFSET_FILE.get()?).ok()?;
    text.trim().parse().ok()
}

/// The time zone with this IANA name, or UTC if there is none.
pub fn zone(name: &str) -> TimeZone {
    TimeZone::get(name).unwrap_or(TimeZone::UTC)
}

impl Time {
    pub const fn from_seconds(seconds: i64) -> Self {
        Self(seconds)
    }

    pub fn seconds(self) -> i64 {
        self.0
    }

    /// Reads what a `datetime-local` field sends, or `31.12.2030 18:00`.
    /// Of an hour that a clock change repeats, it takes the later.
    pub fn parse(typed: &str, zone: &TimeZone) -> Option<Self> {
        let typed = typed.trim();
        let local = DateTime::strptime("%d.%m.%Y %H:%M", typed)
            .or_else(|_| typed.parse())
            .ok()?;
        if !(2000..2200).contains(&local.year()) {
            return None;
        }
        let moment = zone.to_ambiguous_timestamp(local).later().ok()?;
        Some(Self(moment.as_second()))
    }

    /// The start of the period of this length that the moment lies in, counted from 1970.
    pub fn rounded_down(self, period: SignedDuration) -> Self {
        Self(self.0 - self.0.rem_euclid(period.as_secs()))
    }

    pub fn date(self, zone: &TimeZone) -> Date {
        self.local(zone).date()
    }

    /// The moment in a `strftime` pattern.
    pub fn format(self, zone: &TimeZone, pattern: &str) -> String {
        self.local(zone).strftime(pattern).to_string()
    }

    /// The moment as a `datetime-local` field holds it.
    pub fn for_field(self, zone: &TimeZone) -> String {
        self.format(zone, "%Y-%m-%dT%H:%M")
    }

    fn local(self, zone: &TimeZone) -> DateTime {
        zone.to_datetime(Timestamp::from_second(self.0).unwrap_or_default())
    }
}

impl Add<SignedDuration> for Time {
    type Output = Self;

    fn add(self, duration: SignedDuration) -> Self {
        Self(self.0 + duration.as_secs())
    }
}

impl Sub<SignedDuration> for Time {
    type Output = Self;

    fn sub(self, duration: SignedDuration) -> Self {
        Self(self.0 - duration.as_secs())
    }
}

impl Sub for Time {
    type Output = SignedDuration;

    fn sub(self, earlier: Self) -> SignedDuration {
        SignedDuration::from_secs(self.0 - earlier.0)
    }
}
