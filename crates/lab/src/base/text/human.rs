//! Numbers, durations and lists as people read them.

use std::time::Duration;

use unit_prefix::NumberPrefix::{self, Prefixed, Standalone};
use unit_prefix::Prefix;

use super::escape;
use crate::base::stats::{PlusMinus, Proportion};

/// `1,234,567`.
pub(crate) fn count(value: u64) -> String {
    fixed(value as f64, 0)
}

/// `1 game`, `1,200 games`: for nouns whose plural adds an s.
pub(crate) fn counted(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(value), if value == 1 { "" } else { "s" })
}

/// `200 games`, or `50 to 200 games` if the counts differ.
pub(crate) fn span(counts: impl IntoIterator<Item = u64>, noun: &str) -> String {
    let spans = counts.into_iter().map(|count| (count, count));
    match spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default() {
        (fewest, most) if fewest < most => format!("{} to {}", count(fewest), counted(most, noun)),
        (_, most) => counted(most, noun),
    }
}

/// The first `most` of `items`, and then `and 3 more` if there are others.
pub(crate) fn abridged(items: impl IntoIterator<Item = String>, most: usize) -> Vec<String> {
    let mut items = items.into_iter().fuse();
    let mut shown = Vec::from_iter(items.by_ref().take(most));
    if let more @ 1.. = items.count() {
        shown.push(format!("and {more} more"));
    }
    shown
}

/// Help for a name that is not among the `known` ones, of which there may be very many.
pub(crate) fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut known = Vec::from_iter(known);
    known.sort_by_cached_key(|&it| (!it.starts_with(name), strsim::levenshtein(it, name), it));
    known.dedup();
    match Vec::from_iter(known.iter().take(3).map(|name| escape::quoted(name))).join(" or ") {
        none if none.is_empty() => "these files have none".into(),
        closest => format!("did you mean {closest}?"),
    }
}

/// A phrase as the start of a sentence.
pub(crate) fn capitalised(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `-1,234.50`: grouped digits and exactly `decimals` decimals.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    let mut text = format!("{:.decimals$}", value.abs());
    let whole_digits = text.find('.').unwrap_or(text.len());
    for place in (1..whole_digits).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    if value < 0.0 && text.contains(|c| matches!(c, '1'..='9')) {
        text.insert(0, '-');
    }
    text
}

/// `41,250`, `12.3`, `0.5`: every whole digit, and decimals up to three significant digits.
pub(crate) fn number(value: f64) -> String {
    let text = fixed(value, decimals_for(value, 3));
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// `41,250 ± 1,830`, `3.21 ± 0.45`: a value to the precision that its interval supports.
pub(crate) fn estimate(estimate: PlusMinus) -> String {
    match estimate.margin {
        None => number(estimate.value),
        Some(0.0) => format!("{} ± 0", number(estimate.value)),
        Some(margin) => {
            let decimals = decimals_for(margin, 2);
            format!("{} ± {}", fixed(estimate.value, decimals), fixed(margin, decimals))
        }
    }
}

/// How many decimals show `digits` significant digits of `value`.
fn decimals_for(value: f64, digits: u8) -> usize {
    if !value.is_normal() {
        return 0;
    }
    (f64::from(digits) - 1.0 - value.abs().log10().floor()).clamp(0.0, 9.0) as usize
}

/// `950`, `12.3 k`, `410 M`.
pub(crate) fn compact(value: f64) -> String {
    with_unit(in_thousands(value), "").trim_end().into()
}

/// `512 B`, `1.5 MiB`.
pub(crate) fn bytes(value: u64) -> String {
    with_unit(NumberPrefix::binary(value as f64), "B")
}

/// `50 ns`, `1.25 ms`, `12 s`.
pub(crate) fn nanoseconds(value: f64) -> String {
    match in_thousands(value) {
        Standalone(value) => number(value) + " ns",
        Prefixed(Prefix::Kilo, value) => number(value) + " µs",
        Prefixed(Prefix::Mega, value) => number(value) + " ms",
        Prefixed(..) => number(value / 1e9) + " s",
    }
}

/// `250 ms`, `12.5 s`, `3 min 20 s`, `2 h 5 min`.
pub(crate) fn duration(value: Duration) -> String {
    match value.as_secs_f64().round() as u64 {
        ..60 => nanoseconds(value.as_nanos() as f64),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", count(seconds / 3600), seconds / 60 % 60),
    }
}

/// `71.5%` for 0.715. Only exactly none and exactly all read `0%` and `100%`.
pub(crate) fn percent(share: f64) -> String {
    match share * 100.0 {
        percent @ (0.0 | 100.0) => format!("{percent}%"),
        0.0..0.05 => "<0.1%".into(),
        99.95..100.0 => ">99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}

/// `71.5% (68-75)`: a rate with its interval.
pub(crate) fn rate(games: Proportion) -> String {
    percent_within(games.rate(), games.interval())
}

/// Like [`rate`], for any share and the ends of its interval.
pub(crate) fn percent_within(share: f64, (low, high): (f64, f64)) -> String {
    // Rounded outward, so that the interval shown is never narrower than the true one.
    let (low, high) = ((low.max(0.0) * 100.0).floor(), (high.min(1.0) * 100.0).ceil());
    format!("{} ({low}-{high})", percent(share))
}

/// The size of a parameter's value: a number, or a duration in nanoseconds.
pub(crate) fn magnitude(value: &str) -> Option<f64> {
    let number = value.parse().ok().filter(|number: &f64| number.abs() < 1e100);
    number.or_else(|| Some(search::parse_duration(value)?.as_nanos() as f64))
}

/// Rounded first, so that 999.7 is a thousand.
fn in_thousands(value: f64) -> NumberPrefix<f64> {
    NumberPrefix::decimal(format!("{value:.2e}").parse().unwrap_or(value))
}

fn with_unit(amount: NumberPrefix<f64>, unit: &str) -> String {
    match amount {
        Standalone(value) => format!("{} {unit}", number(value)),
        Prefixed(prefix, value) => format!("{} {prefix}{unit}", number(value)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_rounded() {
        assert_eq!([0, 999, 1000, 1_234_567].map(count), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([fixed(-1234.5, 2), fixed(-0.001, 1)], ["-1,234.50", "0.0"]);
        assert_eq!([41_250.4, 12.34, 0.5, 100.0].map(number), ["41,250", "12.3", "0.5", "100"]);
        assert_eq!([0.0, 1e-4, 0.715, 0.9999].map(percent), ["0%", "<0.1%", "71.5%", ">99.9%"]);
    }

    #[test]
    fn units_change_where_rounding_reaches_the_next() {
        assert_eq!([50.0, 999.7, 1.25e6].map(nanoseconds), ["50 ns", "1 µs", "1.25 ms"]);
        assert_eq!([compact(4.1e8), bytes(3 << 19)], ["410 M", "1.5 MiB"]);
        let durations = [0.25, 59.9, 7500.0].map(Duration::from_secs_f64).map(duration);
        assert_eq!(durations, ["250 ms", "1 min 0 s", "2 h 5 min"]);
    }
}
