//! The page that a new user follows first, run as it is written.

use std::path::Path;
use std::{env, fs};

use crate::markdown::{blocks, in_repository};
use crate::support::*;

#[test]
fn the_first_experiment_runs_from_top_to_bottom() {
    let page = fs::read_to_string(in_repository("docs/first-experiment.md")).unwrap();
    let sandbox = Sandbox::with("first.toml", blocks(&page, "toml").next().unwrap());
    let programs = Path::new(env!("CARGO_BIN_EXE_lab")).parent().unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-exc", &String::from_iter(blocks(&page, "sh"))]);
    shell.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));

    let mut shell = Background::spawn(&sandbox, &mut shell);
    assert_eq!(shell.finish(), Some(0), "{}", shell.messages());
    assert!(sandbox.path("results/first/report.html").exists());
}
