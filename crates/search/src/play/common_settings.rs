//! What any agent can be given, whatever its kind: a downgraded board, endgame tables and thrift.

use std::iter::once;

use engine::Rules;

use super::thrift::Thrift;
use crate::contract::params::{ParamError, Params, Value};
use crate::contract::setup::Need;
use crate::values::endgame::TableSet;

const THRESHOLDS: [(&str, Option<u32>); 10] = [
    ("auto", None),
    ("never", Some(u32::MAX)),
    ("256", Some(256)),
    ("512", Some(512)),
    ("1024", Some(1024)),
    ("2048", Some(2048)),
    ("4096", Some(4096)),
    ("8192", Some(8192)),
    ("16384", Some(16384)),
    ("32768", Some(32768)),
];

#[derive(Clone, Copy)]
pub(super) struct CommonSettings {
    /// The tile from which boards are downgraded. `None` leaves that to the evaluator.
    pub(super) downgrade: Option<u32>,
    pub(super) endgame: Option<TableSet>,
    pub(super) thrift: Thrift,
}

impl CommonSettings {
    pub(super) fn read(params: &mut Params) -> Result<Self, ParamError> {
        let help = "From this tile up, the agent sees its large tiles halved; `auto` does as its \
                    evaluator asks";
        let downgrade = read_choice(params, "downgrade", &THRESHOLDS, help)?;
        let sets = TableSet::ALL.iter().map(|&set| (set.name(), Some(set)));
        let help =
            "The endgame tables to play from where they apply, on 4x4. They are built on first use";
        let endgame = read_choice(
            params,
            "endgame",
            &Vec::from_iter(once(("none", None)).chain(sets)),
            help,
        )?;
        match (endgame, params.rules().with_largest_tile(Rules::STANDARD.largest_tile)) {
            (None, _) => {}
            (Some(set), Rules::STANDARD) => params.need(Need::Endgame(set.name())),
            (Some(_), model) => {
                let reason = format!("has tables for the standard 4x4 only, not {model}");
                return Err(params.refuse("endgame", reason));
            }
        }
        Ok(Self { downgrade, endgame, thrift: Thrift::read(params)? })
    }
}

/// One of the `options`, of which the first is the default and asks for nothing.
fn read_choice<T: Copy>(
    params: &mut Params,
    name: &str,
    options: &[(&str, Option<T>)],
    help: &'static str,
) -> Result<Option<T>, ParamError> {
    // Stored configs may hand a program a setting of its own under this name.
    let is_ours = |value: &Value| options.iter().any(|(option, _)| *option == value.to_string());
    let is_passed_on = params.declared.iter().any(|it| it.path == name && it.is_passed_on);
    if is_passed_on && !params.value(name).is_some_and(is_ours) {
        return Ok(None);
    }
    let chosen = params.choice(name, options[0].0, options, help)?;
    params.when_absent(name, Value::Text(options[0].0.into()));
    Ok(chosen)
}
