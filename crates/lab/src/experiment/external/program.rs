//! The parameters that every outside program has.

use std::time::Duration;

use search::{Need, ParamError, Params, Value, parse_duration};
use serde_json::Value as Json;

use crate::base::text::to_json;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Program {
    pub(super) command: Vec<String>,
    pub(super) timeout: Duration,
}

impl Program {
    pub(super) fn read(params: &mut Params) -> Result<Self, ParamError> {
        params.need(Need::Program);
        let help = "The program and its arguments; no shell reads them";
        let command = params.texts("command", help)?.unwrap_or_default();
        let help =
            "How long to wait for an answer, beyond an agent's `budget.time`; 30s unless given";
        let Some(text) = params.text("timeout", help)? else {
            return Ok(Self { command, timeout: DEFAULT_TIMEOUT });
        };
        let timeout = parse_duration(&text).filter(|time| !time.is_zero()).ok_or_else(|| {
            let reason = format!(r#"must be a time above 0, such as "5s", not {text:?}"#);
            params.refuse("timeout", reason)
        })?;
        Ok(Self { command, timeout })
    }

    /// Comes after the last parameter is read, so that help lists them all without a command.
    pub(super) fn check(&self, params: &Params) -> Result<(), ParamError> {
        if self.command.first().is_none_or(String::is_empty) {
            let reason = r#"must name a program, as in ["python3", "mine.py"]"#;
            return Err(params.refuse("command", reason));
        }
        Ok(())
    }
}

/// The parameters that the lab does not know, as a request holds them.
pub(super) fn passed_on(params: &[(String, Value)]) -> Json {
    params.iter().map(|(path, value)| (path.as_str(), to_json(value))).collect()
}
