//! A length of time, as a flag gives it.

use std::time::Duration;

pub(crate) fn parse_time(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 3.2e7;
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit {
        "" | "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    let seconds = unit.zip(number.trim().parse::<f64>().ok()).map(|(unit, number)| unit * number);
    (seconds.filter(|&seconds| seconds > 0.0))
        .map(|seconds| Duration::from_secs_f64(seconds.min(YEAR)))
        .ok_or("expected a time such as 30, 0.5s, 10m or 2h")
}
