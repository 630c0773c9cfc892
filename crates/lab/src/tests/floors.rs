//! The floors of `lab` and of `search`, held to their rules.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each crate's floors, from the ground up.
const FLOORS: [(&str, &[&str]); 2] = [
    ("lab", &["base", "experiment", "analysis", "show", "library", "cli"]),
    ("search", &["contract", "values", "agents", "play"]),
];

/// What only the command line may do.
const OF_THE_COMMAND_LINE: &str = "print!( println!( dbg!( io::stdout io::stderr process::exit \
    process::abort ExitCode clap:: indicatif:: ratatui:: signal_hook::";

/// The code of every module below a crate's root, by its path, such as `lab::base::files`. Tests
/// are left out, since they may print, and use any floor.
fn modules() -> BTreeMap<String, String> {
    let source = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src");
    let mut due = Vec::from(["lab", "search", "python"].map(|it| (it.to_owned(), source(it))));
    let mut modules = BTreeMap::new();
    while let Some((module, path)) = due.pop() {
        for entry in fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()) {
            match entry.file_stem().unwrap().to_str().unwrap() {
                "lib" | "main" | "tests" | "assets" => {}
                "mod" => due.push((module.clone(), entry)),
                stem => due.push((format!("{module}::{stem}"), entry.clone())),
            }
        }
        if path.is_file() {
            let text = fs::read_to_string(path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code = Vec::from_iter(lines.filter(|line| !line.trim().starts_with("//")));
            modules.insert(module, code.join("\n"));
        }
    }
    modules
}

/// The paths into its own crate that a module spells out, in full. Each comes with whether the
/// module only offers it to others.
fn paths_in(module: &str, modules: &BTreeMap<String, String>) -> Vec<(String, bool)> {
    let (mut paths, mut lists, mut is_offered) = (Vec::new(), Vec::<String>::new(), false);
    let ends_a_path = |c: char| !c.is_alphanumeric() && !"_:".contains(c);
    let offers = ["pub use ", "pub(crate) use ", "pub(super) use "];
    let code = offers.iter().fold(modules[module].clone(), |code, it| code.replace(it, "pub_use "));
    for word in code.split_inclusive(ends_a_path) {
        let name = word.trim_end_matches(ends_a_path);
        let path = lists.last().cloned().unwrap_or_default() + name;
        if word.ends_with("::{") {
            lists.push(path);
        } else if !name.is_empty() && path.contains("::") {
            paths.extend(in_full(&path, module, modules).map(|path| (path, is_offered)));
        }
        lists.pop_if(|_| word.ends_with('}'));
        is_offered = (is_offered || word == "pub_use ") && !word.ends_with(';');
    }
    paths
}

fn in_full(path: &str, module: &str, modules: &BTreeMap<String, String>) -> Option<String> {
    let (first, rest) = path.split_once("::")?;
    match first {
        "crate" => Some(format!("{}::{rest}", module.split("::").next()?)),
        "super" if rest.starts_with("super::") => in_full(rest, parent(module), modules),
        "super" => Some(format!("{}::{rest}", parent(module))),
        "self" => Some(format!("{module}::{rest}")),
        _ => {
            modules.contains_key(&format!("{module}::{first}")).then(|| format!("{module}::{path}"))
        }
    }
}

fn parent(path: &str) -> &str {
    path.rsplit_once("::").map_or("", |(parent, _)| parent)
}

/// The module that defines what a path names, however many others hand it on.
fn home(path: &str, modules: &BTreeMap<String, String>) -> Option<String> {
    if modules.contains_key(path) || path.is_empty() {
        return modules.contains_key(path).then(|| path.to_owned());
    }
    let (module, name) = (parent(path), &path[parent(path).len()..]);
    let paths = if modules.contains_key(module) { paths_in(module, modules) } else { Vec::new() };
    let origin = paths.iter().find(|(origin, _)| origin.ends_with(name) && origin != path);
    home(origin.map_or(module, |(origin, _)| origin), modules)
}

#[test]
fn a_floor_uses_only_those_below_it_and_the_command_line_only_the_library() {
    let (modules, mut offences) = (modules(), Vec::new());
    for module in modules.keys() {
        let Some((_, floors)) = FLOORS.iter().find(|it| module.starts_with(it.0)) else { continue };
        let level = |path: &str| floors.iter().position(|it| path.split("::").nth(1) == Some(it));
        let allowed = match level(module).unwrap() {
            own if floors[own] == "cli" => vec![0, own - 1, own],
            own => Vec::from_iter(0..=own),
        };
        // A path through the crate's root has no floor, and could hide any.
        let mut paths = paths_in(module, &modules);
        paths.retain(|(path, _)| level(path).is_none_or(|level| !allowed.contains(&level)));
        offences.extend(paths.iter().map(|(path, _)| format!("{module} uses {path}")));
    }
    assert!(offences.is_empty(), "{offences:#?}");
}

/// A folder's files may use what its `mod.rs` defines for them.
#[test]
fn no_files_import_each_other_in_a_circle() {
    let modules = modules();
    let imports_of = |module: &String| {
        let used = paths_in(module, &modules).into_iter().filter(|(_, is_offered)| !is_offered);
        let homes = used.filter_map(|(path, _)| home(&path, &modules));
        let is_above = |home: &String| format!("{module}::").starts_with(&format!("{home}::"));
        BTreeSet::from_iter(homes.filter(|home| !is_above(home)))
    };
    let imports = BTreeMap::from_iter(modules.keys().map(|module| (module, imports_of(module))));
    assert!(imports.values().flatten().any(|home| home == "lab::library::running"));
    let leads_to = |start, end| {
        let (mut due, mut seen) = (vec![start], BTreeSet::new());
        while let Some(module) = due.pop() {
            due.extend(imports[module].iter().filter(|&next| seen.insert(next)));
        }
        seen.contains(end)
    };
    let pairs = imports.iter().flat_map(|(&from, all)| all.iter().map(move |to| (from, to)));
    let circles = pairs.filter(|&(from, to)| leads_to(to, from));
    let circles = Vec::from_iter(circles.map(|(from, to)| format!("{from} uses {to}")));
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn nothing_below_the_command_line_prints_exits_or_parses_flags() {
    for (module, code) in modules().iter().filter(|(module, _)| !module.starts_with("lab::cli")) {
        let word = OF_THE_COMMAND_LINE.split(' ').find(|word| code.contains(word));
        assert_eq!(word, None, "in {module}");
    }
}
