//! The README and `docs/`, held to the program. What they show is what users may rely on.
//!
//! Their Python runs in the package's tests, and the first experiment in those of the command.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};
use engine::{Board, Size};
use search::Spec;

use super::markdown::{blocks, in_repository};
use super::{registry, shell_words};
use crate::cli::Cli;
use crate::cli::arguments::ExperimentArgs;
use crate::experiment::config::{Catalogue, Overrides, Plan, Source};
use crate::show::plots::FigureSpec;

/// Its commands need its own rule.
const TUTORIAL: &str = "tutorial.md";

type Checked = Result<(), Box<dyn std::error::Error>>;

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// Checks what `find` takes from each page, and reports every fault at once.
#[track_caller]
fn check_pages(find: impl Fn(&str) -> Vec<String>, check: impl Fn(&Path, &str) -> Checked) {
    let (mut count, mut faults) = (0, Vec::new());
    for page in [files("", "md"), files("docs", "md")].concat() {
        for item in find(&fs::read_to_string(&page).unwrap()) {
            count += 1;
            let name = page.file_name().unwrap().display();
            faults
                .extend(check(&page, &item).err().map(|cause| format!("{name}: {item}: {cause}")));
        }
    }
    assert!(count > 0, "nothing was found to check");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_named_experiment_plans() {
    let experiments = files("experiments", "toml");
    assert!((1..=18).contains(&experiments.len()));
    for file in experiments {
        let source = Source::find(file.to_str().unwrap()).unwrap();
        for read in [Plan::new, Plan::for_tuning] {
            read(source.clone(), &Overrides::default(), &registry()).unwrap();
        }
    }
}

fn blocks_in(language: &str) -> impl Fn(&str) -> Vec<String> {
    move |page| blocks(page, language).map(String::from).collect()
}

/// Whether `block` is a part of an example, or of the excerpts beside these tests.
fn is_excerpt(block: &str, extension: &str) -> bool {
    let words = |text: &str| String::from_iter(text.split_whitespace());
    let files = [files("crates/lab/examples", extension), files("crates/lab/src/tests", extension)];
    files.concat().iter().any(|it| words(&fs::read_to_string(it).unwrap()).contains(&words(block)))
}

#[test]
fn all_rust_is_compiled() {
    check_pages(blocks_in("rust"), |page, block| {
        let included = format!("/{}\")]", page.file_name().unwrap().display());
        match include_str!("../lib.rs").contains(&included) || is_excerpt(block, "rs") {
            true => Ok(()),
            false => Err("copy it to excerpts.rs, or make its page a doctest in lib.rs".into()),
        }
    });
}

#[test]
fn every_config_plans() {
    check_pages(blocks_in("toml"), |_, text| {
        if let Some(crates) = text.parse::<toml::Table>()?.get("dependencies") {
            for source in crates.as_table().ok_or("it is no table")?.values() {
                let path = source["path"].as_str().ok_or("a path is text")?;
                fs::metadata(in_repository(&path.replace("../2048/", "")))?;
            }
        } else if !is_excerpt(text, "toml") {
            let has_open_range = text.contains("from =") && !text.contains("steps =");
            let read = if has_open_range { Plan::for_tuning } else { Plan::new };
            let source = Source::from_text("config", text);
            FigureSpec::of_plan(&read(source, &Overrides::default(), &registry())?)?;
        }
        Ok(())
    });
}

#[test]
fn every_script_parses_and_names_only_targets_that_exist() {
    check_pages(blocks_in("sh"), |_, script| {
        if !Command::new("sh").args(["-n", "-c", script]).status()?.success() {
            return Err("a shell cannot read it".into());
        }
        for pair in Vec::from_iter(script.split_whitespace()).windows(2) {
            let file = match pair[0] {
                "--bench" => format!("benches/{}.rs", pair[1]),
                "--example" => format!("crates/lab/examples/{}.rs", pair[1]),
                _ if ["crates/", "docs/"].iter().any(|it| pair[1].starts_with(it)) => {
                    pair[1].into()
                }
                _ => continue,
            };
            fs::metadata(in_repository(&file)).map_err(|cause| format!("{file}: {cause}"))?;
        }
        Ok(())
    });
}

#[test]
fn every_command_line_is_accepted() {
    let lines = |page: &str| {
        let script = String::from_iter(blocks(page, "sh")).replace("\\\n", " ");
        script.lines().filter(|line| shell_words(line).is_some()).map(String::from).collect()
    };
    check_pages(lines, check_command);
}

/// Parses a command line, and checks the agents, the board and the named experiment in it.
fn check_command(page: &Path, line: &str) -> Checked {
    let matches = match Cli::command().try_get_matches_from(shell_words(line).unwrap()) {
        Err(shown)
            if matches!(shown.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) =>
        {
            return Ok(());
        }
        parsed => parsed?,
    };
    let (command, args) = matches.subcommand().unwrap();
    let text = |name: &str| args.try_get_one::<String>(name).ok().flatten();
    let size: Size = args.try_get_one("size").ok().flatten().copied().unwrap_or_default();

    let cli = Cli::command();
    let options = cli.find_subcommand(command).unwrap().get_arguments();
    let specs =
        options.filter(|option| option.get_value_names().is_some_and(|names| names[0] == "SPEC"));
    for spec in specs.filter_map(|option| text(option.get_id().as_str())) {
        let spec: Spec = spec.parse()?;
        let is_the_pages_own = page.ends_with(TUTORIAL)
            || fs::read_to_string(page)?.contains(&format!("with_agent({:?}", spec.kind()));
        if !is_the_pages_own {
            registry().configure(&spec, size)?;
        }
    }
    text("board").map(|board| Board::parse(board, size)).transpose()?;
    let is_named = text("experiment").is_some_and(|name| !name.ends_with(".toml"));
    if is_named && command != "train" {
        crate::Lab::default().plan(&ExperimentArgs::from_arg_matches(args)?.config()?)?;
    }
    Ok(())
}

#[test]
fn every_relative_link_resolves() {
    let targets = |page: &str| {
        let prose = String::from_iter(page.split("```").step_by(2));
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next());
        targets.filter(|target| !target.contains("://")).map(String::from).collect()
    };
    check_pages(targets, |page, target| {
        let (name, anchor) = target.split_once('#').unwrap_or((target, ""));
        let file = if name.is_empty() { page.to_owned() } else { page.with_file_name(name) };
        fs::metadata(&file)?;
        if !anchor.is_empty()
            && !fs::read_to_string(file)?.lines().any(|line| has_anchor(line, anchor))
        {
            return Err("there is no such heading".into());
        }
        Ok(())
    });
}

fn has_anchor(line: &str, anchor: &str) -> bool {
    let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    let kept = title.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_');
    line.starts_with('#') && kept.eq(anchor.chars())
}

const REWRITE: &str = "LAB_REWRITE_DOCS=1 cargo test -p lab --lib parameter_reference";

#[test]
fn the_parameter_reference_is_current() {
    let mut page = format!(
        "# Parameters\n\n\
         `lab list agents` prints the same. [Agents](agents.md) explains what the parameters do. This page is made from\n\
         the code by `{REWRITE}`.\n"
    );
    let Catalogue { sections, rules } = Catalogue::new(&registry());
    for section in sections {
        page += &format!("\n## {}\n", section.heading);
        for kind in section.kinds {
            page += &format!("\n### `{}`\n\n{}.\n", kind.name, kind.help);
            if !kind.entries.is_empty() {
                page += "\n| Parameter | Meaning | Default | Range |\n|---|---|---|---|\n";
            }
            for entry in kind.entries {
                let cells =
                    [&format!("`{}`", entry.path), entry.help, &entry.default, &entry.range];
                page +=
                    &format!("| {} |\n", cells.map(|cell| cell.replace('|', r"\|")).join(" | "));
            }
        }
    }
    page += "\n## Rules, as parameters of `mcts`\n\n| Rule | What it does |\n|---|---|\n";
    page.extend(
        rules.iter().map(|(path, name, help)| format!("| `{path} = \"{name}\"` | {help} |\n")),
    );
    let file = in_repository("docs/parameters.md");
    if env::var_os("LAB_REWRITE_DOCS").is_some() {
        fs::write(&file, &page).unwrap();
    }
    assert!(
        fs::read_to_string(file).unwrap() == page,
        "docs/parameters.md is stale: run {REWRITE}"
    );
}
