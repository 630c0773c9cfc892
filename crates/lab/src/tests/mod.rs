//! Tests that span the modules: the help, the manual, and damaged input to every reader.

mod excerpts;
mod floors;
mod fuzz;
mod help;
mod manual;
#[path = "../../tests/cli/markdown.rs"]
mod markdown;
mod mutation;

use std::process::Command;

use search::Registry;

use crate::base::error::Result;
use crate::experiment::config::{Overrides, Plan, Source};

/// The agents of the `lab` binary.
fn registry() -> Registry {
    crate::experiment::external::register(Registry::default())
}

/// The plan of a named experiment or a file.
fn plan(experiment: &str) -> Result<Plan> {
    Plan::new(Source::find(experiment)?, &Overrides::default(), &registry())
}

/// The words that a shell would pass to `lab`, if a line starts it. No program is run.
fn shell_words(line: &str) -> Option<Vec<String>> {
    let arguments = line.split(" | ").flat_map(|part| part.split(" &&")).find_map(|command| {
        let command = command.trim();
        let by_cargo = || Some(command.strip_prefix("cargo run ")?.split_once(" -- ")?.1);
        command.strip_prefix("lab ").or_else(by_cargo)?.split(" > ").next()
    })?;
    let script = format!("set -f; printf '%s\\0' lab {arguments}");
    let output =
        Command::new("/bin/sh").args(["-c", &script]).env("PATH", "/none").output().unwrap();
    assert!(output.status.success(), "a shell cannot read {line}");
    let words = String::from_utf8(output.stdout).unwrap();
    Some(words.split_terminator('\0').map(str::to_owned).collect())
}
