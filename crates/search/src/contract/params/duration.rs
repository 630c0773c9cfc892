//! Times as people write them.

use std::time::Duration;

/// The first name of each unit is the one that is written.
const UNITS: [(&[&str], u64); 5] = [
    (&["min"], 60_000_000_000),
    (&["s", "sec"], 1_000_000_000),
    (&["ms"], 1_000_000),
    (&["us", "µs", "μs"], 1_000),
    (&["ns"], 1),
];

/// Reads a time such as `1ms`, `1 ms`, `0.001s` or `500µs`, to the nearest nanosecond.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_lowercase();
    let (_, nanos) = UNITS.iter().find(|(names, _)| names.contains(&unit.as_str()))?;
    let nanos = number.trim().parse::<f64>().ok()? * *nanos as f64;
    (0.0..u64::MAX as f64).contains(&nanos).then(|| Duration::from_nanos(nanos.round() as u64))
}

/// The one spelling of a time: a whole number of the largest unit that allows it.
pub(super) fn format_duration(time: Duration) -> String {
    let total = time.as_nanos();
    let divides = |(_, nanos): &&(_, u64)| total.is_multiple_of(u128::from(*nanos));
    let (names, nanos) = UNITS.iter().find(divides).unwrap_or(&UNITS[4]);
    format!("{}{}", total / u128::from(*nanos), names[0])
}
