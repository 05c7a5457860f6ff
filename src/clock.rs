//! Times are Unix seconds. They are typed and shown in a time zone.

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};

pub const HOUR: i64 = 60 * 60;
pub const DAY: i64 = 24 * HOUR;

pub fn now() -> i64 {
    Timestamp::now().as_second()
}

pub fn format(time: i64, zone: &TimeZone, pattern: &str) -> String {
    Timestamp::from_second(time)
        .unwrap_or_default()
        .to_zoned_datetime(zone.clone())
        .strftime(pattern)
        .to_string()
}

/// As a `datetime-local` field holds it.
pub fn for_field(time: i64, zone: &TimeZone) -> String {
    format(time, zone, "%Y-%m-%dT%H:%M")
}

/// Reads what such a field sends, or `31.12.2030 18:00`. Of an hour that a clock change repeats, it takes the later.
pub fn parse(typed: &str, zone: &TimeZone) -> Option<i64> {
    let typed = typed.trim();
    let local = DateTime::strptime("%d.%m.%Y %H:%M", typed)
        .or_else(|_| typed.parse::<DateTime>())
        .ok()?;
    let time = zone.to_ambiguous_timestamp(local).later().ok()?;
    (2000..2200)
        .contains(&local.year())
        .then(|| time.as_second())
}
