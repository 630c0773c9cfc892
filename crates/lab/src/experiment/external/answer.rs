//! Reading a program's answer: JSON, with numbers as Python's `json` and numpy write them.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::base::text::escape::{self, quoted};

/// An error continues a sentence about the program, and shows it the `example`.
pub(super) fn parse<T: DeserializeOwned>(line: &str, example: &str) -> Result<T, String> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let refusal = |advice: &str| {
        format!(
            "printed {}, not an answer like {example}: {}",
            quoted(line),
            escape::terminal(advice)
        )
    };
    if !line.starts_with('{') {
        return Err(refusal(
            "an answer is a JSON object, and other output belongs on standard error",
        ));
    }
    serde_json::from_str(line)
        .or_else(|_| serde_json::from_str(&quote_odd_numbers(line)))
        .map_err(|cause| refusal(&cause.to_string()))
}

/// Puts quotes around the numbers that JSON lacks, such as `NaN`, `-inf` and `1.e-05`.
fn quote_odd_numbers(line: &str) -> String {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    let (mut quoted, mut is_in_string, mut is_escaped) = (String::new(), false, false);
    for piece in line.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        let end = &piece[word.len()..];
        let is_odd = word.parse::<f64>().is_ok() && serde_json::from_str::<f64>(word).is_err();
        let mark = if is_odd && !is_in_string { "\"" } else { "" };
        quoted.extend([mark, word, mark, end]);
        is_escaped &= word.is_empty();
        is_in_string ^= end == "\"" && !is_escaped;
        is_escaped = end == "\\" && !is_escaped;
    }
    quoted
}

/// A number, perhaps in quotes, as `json.dumps(…, default=str)` writes numpy's. `null` is NaN.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Json")]
pub(super) struct Number(pub(super) f64);

impl TryFrom<Json> for Number {
    type Error = &'static str;

    fn try_from(value: Json) -> Result<Self, Self::Error> {
        let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
        number.or(value.is_null().then_some(f64::NAN)).map(Self).ok_or("expected a number")
    }
}

/// A whole number, however it is spelled: `3`, `3.0` or `3e0`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Number")]
pub(super) struct Count(pub(super) u64);

impl TryFrom<Number> for Count {
    type Error = String;

    fn try_from(Number(number): Number) -> Result<Self, String> {
        // A game's total must fit in 64 bits.
        if number.fract() == 0.0 && (0.0..=1e12).contains(&number) {
            return Ok(Self(number as u64));
        }
        Err(format!("a count must be a whole number from 0 to 10^12, not {number}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    struct Sample {
        note: String,
        numbers: Vec<Number>,
    }

    #[test]
    fn numbers_are_read_as_python_writes_them_and_texts_are_left_alone() {
        let line = r#"{"note": "NaN \" 1. \\", "numbers": [NaN,-Infinity, inf, 1.e-05, 2., "0.5", null, -3]}"#;
        let Sample { note, numbers } = parse(line, "").unwrap();
        assert_eq!(note, r#"NaN " 1. \"#);
        let numbers: Vec<_> = numbers.iter().map(|number| number.0.to_string()).collect();
        assert_eq!(numbers, ["NaN", "-inf", "inf", "0.00001", "2", "0.5", "NaN", "-3"]);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn quoting_changes_only_the_odd_number(note in r#"(NaN|inf|1\.|["\\ ,é])*"#) {
            let note = serde_json::to_string(&note).unwrap();
            let line = |number| format!("[{note}, {number}, 1e5, {note}]");
            assert_eq!(quote_odd_numbers(&line("-inf")), line(r#""-inf""#));
        }
    }

    #[test]
    fn a_count_is_whole() {
        let count = |text| serde_json::from_str::<Count>(text).ok().map(|count| count.0);
        let counts = ["3.0", "5e9", "2.5", "-1", "1e30"].map(count);
        assert_eq!(counts, [Some(3), Some(5_000_000_000), None, None, None]);
    }
}
