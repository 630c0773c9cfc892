//! `lab train`: its files, its refusals, and what survives a kill.

use std::fs;

use rustix::process::Signal;
use search::learning::Trainer;

use crate::background::{Background, wait_until};
use crate::support::{Sandbox, assert_contains};

const CHECKPOINT: &str = "net.training/checkpoint.safetensors";
const RECIPES: &str = r#"
games = 2
[networks.tiny]
patterns = "012 456"
episodes = 2000
threads = 2
[agents.learned]
kind = "greedy"
evaluator = { kind = "ntuple", network = "tiny" }
"#;

fn train<'a>(episodes: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    let fixed = ["train", "--patterns=012 456", "--out=net", "--checkpoint-every=0s", "--episodes"];
    [&fixed[..], &[episodes], more].concat()
}

fn files(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name != ".2048-lab-written");
    names.sort();
    names
}

/// The curve's rows, without the clock's column.
fn curve(sandbox: &Sandbox) -> Vec<Vec<String>> {
    let text = fs::read_to_string(sandbox.path("net.curve.csv")).unwrap_or_default();
    let cells = |row: &str| {
        row.split(',').enumerate().filter(|&(i, _)| i != 2).map(|(_, cell)| cell.into()).collect()
    };
    text.lines().map(cells).collect()
}

#[test]
fn it_writes_weights_that_an_agent_uses_and_a_curve_that_is_drawn() {
    let sandbox = Sandbox::new();
    sandbox.succeed(train("2001", &[]));
    assert_eq!(files(&sandbox, ""), ["net", "net.curve.csv"]);
    let rows = curve(&sandbox);
    assert_eq!(rows[0], ["episodes", "moves", "games", "mean_score", "score_sd"]);
    let blocks: Vec<_> = rows[1..].iter().map(|row| [&row[0], &row[2]]).collect();
    assert_eq!(blocks, [["1000", "1000"], ["2000", "1000"], ["2001", "1"]]);
    sandbox.succeed(["plot", "net.curve.csv", "--out=plots", "--format=svg"]);
    assert_eq!(files(&sandbox, "plots").len(), 1);

    let agent = "--agent=greedy:evaluator.kind=ntuple,evaluator.weights=net";
    let line = sandbox.succeed(["analyze", "--board=0x0000000000000011", agent, "--json"]);
    let line: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert!(line["moves"][3]["value"].as_f64().unwrap() > 500.0);
}

/// A training that was stopped six times, or `None` if it finished before one of the signals came.
fn stopped_again_and_again(command: &[&str]) -> Option<Sandbox> {
    let rough = Sandbox::new();
    // A new row comes just before a checkpoint is written, so these kills land around that write.
    for (rows, signal, status) in [
        (1, Signal::KILL, None),
        (3, Signal::KILL, None),
        (4, Signal::INT, Some(130)),
        (7, Signal::KILL, None),
        (8, Signal::TERM, Some(143)),
        (11, Signal::KILL, None),
    ] {
        let rows = rows.max(curve(&rough).len());
        let mut lab = Background::lab(&rough, command);
        let is_finished = || rough.path("net").exists();
        wait_until("the curve grows", || curve(&rough).len() > rows || is_finished());
        let found = lab.stop(signal);
        if is_finished() {
            return None;
        }
        assert_eq!(found, status);
    }
    Some(rough)
}

#[test]
fn kills_and_signals_change_neither_the_weights_nor_the_curve() {
    let (calm, command) = (Sandbox::new(), train("15000", &[]));
    calm.succeed(&command);
    let rough = (0..20).find_map(|_| stopped_again_and_again(&command)).expect("signals stop it");
    rough.write("net.training/.2048-lab-draft-left-by-a-kill", "");
    let outcome = rough.command(&command).assert().success();
    assert_contains(&String::from_utf8_lossy(&outcome.get_output().stderr), "Resuming after");
    assert!(fs::read(rough.path("net")).unwrap() == fs::read(calm.path("net")).unwrap());
    assert_eq!(curve(&rough), curve(&calm));
    assert_eq!(files(&rough, ""), ["net", "net.curve.csv"]);
}

#[test]
fn a_second_process_a_changed_recipe_and_a_damaged_checkpoint_are_refused() {
    let (sandbox, endless) = (Sandbox::new(), train("1000000", &[]));
    let mut lab = Background::lab(&sandbox, &endless);
    wait_until("there is a checkpoint", || sandbox.path(CHECKPOINT).exists());
    assert_contains(&sandbox.refuse(&endless), "another process");
    lab.stop(Signal::KILL);

    let before = (fs::read(sandbox.path(CHECKPOINT)).unwrap(), curve(&sandbox));
    assert_contains(&sandbox.refuse(train("1000000", &["--seed=2"])), "seed 1, not seed 2");
    assert!(before == (fs::read(sandbox.path(CHECKPOINT)).unwrap(), curve(&sandbox)));

    sandbox.write(CHECKPOINT, &before.0[..1000]);
    assert_contains(&sandbox.refuse(&endless), "cut short");
    sandbox.succeed(train("10", &["--fresh"]));
    assert_eq!(curve(&sandbox).len(), 2);
}

#[test]
fn a_schedulers_warning_writes_a_checkpoint_as_termination_does() {
    for signal in [Signal::TERM, Signal::USR1] {
        let sandbox = Sandbox::new();
        let mut lab = Background::lab(&sandbox, ["train", "--patterns=01", "--out=net"]);
        wait_until("the curve grows", || curve(&sandbox).len() > 1);
        assert!(!sandbox.path(CHECKPOINT).exists());
        assert_eq!(lab.stop(signal), Some(128 + signal.as_raw()));
        let checkpoint = fs::File::open(sandbox.path(CHECKPOINT)).unwrap();
        let trainer = Trainer::read_checkpoint(checkpoint, u64::MAX).unwrap();
        assert_eq!(trainer.moves().to_string(), curve(&sandbox).pop().unwrap()[1]);
    }
}

#[test]
fn weights_and_their_curve_are_replaced_only_when_asked() {
    let sandbox = Sandbox::new();
    let report = sandbox.succeed(train("10", &[]));
    assert_eq!(sandbox.succeed(train("10", &[])), report);
    assert_contains(&sandbox.refuse(train("11", &[])), "episodes 10, not episodes 11");
    assert_contains(&sandbox.refuse(train("10", &["--restarts=1"])), "restarts 0, not restarts 1");
    assert_ne!(sandbox.succeed(train("11", &["--fresh"])), report);
    fs::remove_file(sandbox.path("net")).unwrap();
    assert_contains(&sandbox.refuse(train("10", &[])), "net.curve.csv exists");
    assert_eq!(sandbox.succeed(train("10", &["--fresh"])), report);
}

#[test]
fn neither_an_input_nor_a_file_of_another_kind_is_ever_replaced() {
    for (config, reason) in [
        ("net", "is an input"),
        ("net.curve.csv", "is an input"),
        ("./net", "is not a weights file"),
        ("./net.curve.csv", "is not a learning curve"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(config, RECIPES);
        let command = match config.starts_with("./") {
            true => train("10", &["--fresh"]),
            false => vec!["train", config, "--out=net", "--fresh"],
        };
        assert_contains(&sandbox.refuse(&command), reason);
        assert_eq!((sandbox.read(config), files(&sandbox, "").len()), (RECIPES.into(), 1));
    }
}

#[test]
fn flags_and_a_config_give_the_same_network() {
    let sandbox = Sandbox::new();
    let settings = "patterns='01 45'\nmoves=20000\nlambda=0.25\nreward='score'\ndowngrade=256\n\
                    restarts=1\ncorrected=false\ncooling=0.5\nredundant=false";
    sandbox.write("e.toml", format!("[networks.n]\n{settings}"));
    let flags: Vec<_> =
        settings.lines().map(|line| format!("--{}", line.replace('\'', ""))).collect();
    let mut command = vec!["train", "--out=new/folder/net"];
    command.extend(flags.iter().map(String::as_str));
    let report = sandbox.succeed(&command);
    assert_contains(
        &report,
        "lambda 0.25, reward score, downgrade 256, restarts 1, corrected false",
    );
    let cached = sandbox.succeed(["train", "e.toml"]);
    assert_eq!(cached.split_once("Recipe").unwrap().1, report.split_once("Recipe").unwrap().1);
}

#[test]
fn a_recipe_is_known_by_the_weights_that_it_starts_from_and_not_by_their_path() {
    let sandbox = Sandbox::new();
    sandbox.succeed(train("10", &[]));
    let origin = fs::read(sandbox.path("net")).unwrap();
    sandbox.write("in/moved", &origin);
    sandbox.write("in/e.toml", "[networks.n]\nfrom = 'moved'\nepisodes = 5");
    let cached = sandbox.succeed(["train", "in/e.toml"]);
    let typed = sandbox.succeed(["train", "--from=net", "--episodes=5", "--out=more"]);
    assert_eq!(cached.split_once("Recipe").unwrap().1, typed.split_once("Recipe").unwrap().1);
    assert_contains(&sandbox.refuse(train("5", &["--from=net", "--fresh"])), "is an input");
    assert!(fs::read(sandbox.path("net")).unwrap() == origin);

    sandbox.write("in/moved", fs::read(sandbox.path("more")).unwrap());
    assert_ne!(sandbox.succeed(["train", "in/e.toml"]).lines().next(), cached.lines().next());
    sandbox.write("in/moved", "notes");
    assert_contains(&sandbox.refuse(["train", "in/e.toml"]), "moved: not a usable network");
}

#[test]
fn a_recipe_learns_the_game_of_its_config_or_the_model_of_its_agent() {
    let sandbox = Sandbox::new();
    let config = |recipe: &str, agent: &str| {
        let top = "games = 2\nsize = '3x2'\n[networks.n]\npatterns = 'small'\nepisodes = 5";
        let evaluator = "evaluator = { kind = 'ntuple', network = 'n' }";
        sandbox.write(
            "e.toml",
            format!("{top}\n{recipe}\n[agents.a]\nkind = 'greedy'\n{evaluator}\n{agent}"),
        );
    };
    config("", "");
    sandbox.succeed(["run", "e.toml", "--out=own"]);
    let usual = sandbox.succeed(["train", "e.toml"]);
    assert_contains(&usual, "size 3x2\n");
    config("four_chance = 0.5", "");
    assert_contains(&sandbox.refuse(["run", "e.toml"]), "needs `model.four_chance = 0.5`");
    config("four_chance = 0.5", "model.four_chance = 0.5");
    sandbox.succeed(["run", "e.toml", "--out=model"]);
    assert_ne!(sandbox.succeed(["train", "e.toml"]).lines().next(), usual.lines().next());

    sandbox.succeed(train("5", &["--size=3x3", "--four-chance=0.5"]));
    let agent = "--agent=greedy:evaluator.kind=ntuple,evaluator.weights=net";
    let message = sandbox.refuse(["analyze", "--board=0x0000000000000011", agent]);
    assert_contains(&message, "was trained on 3x3 with four_chance = 0.5, not on 4x4");
}

#[test]
fn bad_recipes_and_paths_are_refused_before_training() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    for (args, message) in [
        (["--out=file/net", "--patterns=01"], "cannot write file/net"),
        (["--out=.", "--patterns=01"], "not a file"),
        (["--out=net", "--patterns=smal"], "did you mean `small`?"),
        (["--out=net", "--rate=0"], "`rate` must be above 0"),
        (["--out=net", "--episodes=0"], "`episodes` must be"),
        (["--out=net", "--moves=0"], "`moves` must be"),
        (["--out=net", "--lambda=nan"], "`lambda` must be a number from 0 to 1"),
        (["--out=net", "--cooling=20"], "`cooling` must be a number from 0 to 1"),
        (["--out=net", "--downgrade=12"], "`downgrade` must be a tile"),
        (["--out=net", "--restarts=101"], "`restarts` must be a whole number from 0 to 100"),
        (["--out=net", "--reward=scor"], "a similar value exists: 'score'"),
        (["--out=net", "--corrected=yes"], "`corrected` must be true or false"),
        (["e.toml", "--moves=9"], "cannot be used with"),
    ] {
        assert_contains(&sandbox.refuse([&["train"][..], &args].concat()), message);
    }
    assert_contains(&sandbox.refuse(train("9", &["--moves=9"])), "both budgets");
    assert_eq!(files(&sandbox, ""), ["file"]);
}

#[test]
fn a_network_too_large_for_memory_is_refused() {
    let script = r#"ulimit -v 2000000; exec "$0" train --patterns 0123456 --out net"#;
    let mut shell = assert_cmd::Command::new("sh");
    let sandbox = Sandbox::new();
    shell.args(["-c", script, env!("CARGO_BIN_EXE_lab")]).current_dir(sandbox.path(""));
    let outcome = shell.assert().code(2);
    assert_contains(&String::from_utf8_lossy(&outcome.get_output().stderr), "needs 3074 MB");
}

#[test]
fn a_bad_weights_file_is_named_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.succeed(train("10", &[]));
    let sound = fs::read(sandbox.path("net")).unwrap();
    let mut altered = sound.clone();
    altered[sound.len() / 2] ^= 1;
    for (content, cause) in [
        (&sound[..sound.len() - 1], "cut short"),
        (&altered, "checksum"),
        (b"episodes,moves\n", "not a safetensors file"),
    ] {
        sandbox.write("bad.bin", content);
        let agent = "--agent=greedy:evaluator.kind=ntuple,evaluator.weights=bad.bin";
        let message = sandbox.refuse(["analyze", "--board=0x0000000000000011", agent]);
        assert_contains(&message, "bad.bin: ");
        assert_contains(&message, cause);
    }
}

#[test]
fn concurrent_processes_train_a_recipe_once_and_runs_then_use_it() {
    let sandbox = Sandbox::new();
    sandbox.write("learn.toml", RECIPES);
    let run = |args: &[&str]| {
        let output = sandbox.command(args).assert().success().get_output().clone();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let outputs = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| run(&["train", "learn.toml"]))).map(|t| t.join().unwrap())
    });
    assert!(outputs.iter().all(|[report, _]| *report == outputs[0][0]));
    assert_eq!(outputs.iter().filter(|[_, messages]| messages.contains("Training")).count(), 1);

    let [_, messages] = run(&["run", "learn.toml", "--out=out"]);
    assert!(!messages.contains("Training"));
    let hash = outputs[0][0].split_whitespace().last().unwrap();
    assert_contains(&sandbox.read("out/manifest.json"), hash);
    assert_contains(&sandbox.refuse(["train", "learn.toml", "--network=tin"]), "`tiny`?");
}
