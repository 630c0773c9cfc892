//! Runs that are stopped, changed or extended.

use std::fs;
use std::process::Command;
use std::thread;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rustix::process::Signal;

use crate::support::*;

#[test]
fn kills_at_random_moments_lose_nothing_and_change_no_row() {
    let sandbox =
        with_config(format!("{TWO_AGENTS}[agents.f]\nkind='flat'\nbudget.simulations=16"));
    let mut rng = engine::Rng::seed_from_u64(1);
    let (mut saved, mut line) = (0, String::new());
    // The run grows as it goes, so that kills fall on starting, playing and exporting alike.
    for round in 0..24 {
        line = format!("run e.toml --threads 2 --games {}", 10 * (1 + round / 4));
        let mut run = Background::lab(&sandbox, format!("{line} --out killed"));
        let longest = [20, 400][round % 2];
        thread::sleep(Duration::from_millis(rng.random_range(0..longest)));
        let signal =
            [Signal::KILL, Signal::TERM, Signal::KILL, Signal::KILL, Signal::INT][round % 5];
        let (status, messages) = (run.stop(signal), run.messages());
        assert!(status.is_none_or(|status| status == 0 || status > 128), "{messages}");
        if let Some((_, rest)) = messages.split_once("Carrying on after ") {
            let found: usize = rest.split(' ').next().unwrap().parse().unwrap();
            assert!(found >= saved, "{saved} games were saved, and {found} are left");
        }
        saved = saved.max(rows_so_far(&sandbox, "killed"));
    }
    sandbox.succeed(format!("{line} --out killed"));
    sandbox.succeed(format!("{line} --out calm"));
    assert_eq!(games(&sandbox, "killed"), games(&sandbox, "calm"));
    assert!(contents(&sandbox.path("killed")).keys().all(|name| !name.contains("-draft-")));
}

#[test]
fn a_full_disk_is_reported_and_the_run_carries_on_afterwards() {
    let sandbox = with_config(TWO_AGENTS);
    // A limit on the size of files fails writes part of the way through, as a full disk does.
    for blocks in [0, 1, 3, 20, 47, 90] {
        let script = format!("ulimit -f {blocks}; exec \"$0\" run e.toml --games 400 --out full");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_lab")]);
        let output = shell.current_dir(sandbox.path("")).output().unwrap();
        assert_contains(str::from_utf8(&output.stderr).unwrap(), "cannot write full/");
        assert_eq!(output.status.code(), Some(1));
    }
    sandbox.succeed("run e.toml --games 400 --out full");
    sandbox.succeed("run e.toml --games 400 --out calm");
    assert_eq!(games(&sandbox, "full"), games(&sandbox, "calm"));
}

#[test]
fn a_signal_ends_a_long_move_and_a_second_process_is_refused() {
    let sandbox = with_config(ENDLESS);
    let mut run = Background::lab(&sandbox, "run e.toml --threads 1 --out r");
    wait_until("a game is saved", || rows_so_far(&sandbox, "r") == 1);
    for line in ["run e.toml --out r", "run e.toml --out r --fresh", "merge r --out m"] {
        sandbox.assert_refused(line, "another lab process is using r");
    }
    assert_eq!(run.stop(Signal::INT), Some(130));
    assert_contains(&run.messages(), "interrupted");
    assert_eq!(rows_so_far(&sandbox, "r"), 1, "the game that was cut is not kept");
    assert_eq!(manifest(&sandbox, "r")["complete"], false);
    sandbox.assert_refused("merge r --out m", "unfinished: 1 of 4 games");
}

#[test]
fn a_run_under_nohup_outlives_a_hang_up() {
    let sandbox = with_config(ENDLESS);
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_lab")).args(words("run e.toml --threads 1 --out r"));
    let mut run = Background::spawn(&sandbox, &mut nohup);
    wait_until("a game is saved", || rows_so_far(&sandbox, "r") == 1);
    run.send(Signal::HUP);
    thread::sleep(Duration::from_millis(200));
    assert_eq!(run.stop(Signal::TERM), Some(143));
}

#[test]
fn a_changed_config_is_refused_by_name_and_a_finished_run_is_left_alone() {
    let sandbox = with_config(format!("{TWO_AGENTS}evaluator.kind = 'rollout'"));
    let tables = sandbox.succeed("run e.toml --out r");
    let before = contents(&sandbox.path("r"));
    for (change, expected) in [
        ("--seed 2", "`seed` was 1, and is now 2"),
        ("--set size=4x3", "`size` was \"4x4\", and is now \"4x3\""),
        (
            "--set agents.greedy.evaluator.depth=5",
            "`greedy`: `evaluator.depth` was 0, and is now 5",
        ),
        ("--set agents.random.kind=greedy", "`random`: `kind` was \"random\""),
        ("--set goal.moves=5", "`goal` was unset, and is now {\"moves\":5}"),
        ("--set largest_tile=32768", "`largest_tile` was 65536, and is now 32768"),
        ("--set four_chance=0.5", "`four_chance` was 0.1, and is now 0.5"),
        ("--games 5", "cannot shrink to 5"),
        ("--shard 1/2", "holds shard 0/1, not 1/2"),
    ] {
        sandbox.assert_refused(format!("run e.toml --out r {change}"), expected);
    }
    let harmless = "--set description=New --set agents.greedy.evaluator.policy=uniform --threads 3";
    assert_eq!(sandbox.succeed(format!("run e.toml --out r {harmless}")), tables);
    assert_eq!(contents(&sandbox.path("r")), before);

    fs::remove_file(sandbox.path("r/games.journal")).unwrap();
    sandbox.assert_refused("run e.toml --out r", "without their games.journal");
}

#[test]
fn other_weights_are_refused_by_resumption_and_by_merging() {
    let sandbox = Sandbox::with(
        "sub/e.toml",
        "games = 2\n[networks.n]\npatterns = '0123'\nepisodes = 5\n[agents.a]\nkind = 'greedy'\n\
         sweep.evaluator = [{ kind = 'ntuple', weights = 'w' }, { kind = 'ntuple', network = 'n' }]",
    );
    let train =
        |seed| format!("train --patterns 0123 --episodes 5 --seed {seed} --out sub/w --fresh");
    let report = sandbox.succeed(train(1));
    sandbox.succeed("run sub/e.toml --shard 0/2 --out a");
    for network in ["w", "n"] {
        assert_contains(
            &report,
            manifest(&sandbox, "a")["networks"][network]["hash"].as_str().unwrap(),
        );
    }
    let longer = "run sub/e.toml --shard 0/2 --out a --set networks.n.episodes=1000000000";
    sandbox.assert_refused(longer, "network `n`: `episodes` was 5");

    sandbox.succeed(train(2));
    sandbox.succeed("run sub/e.toml --shard 1/2 --out b");
    for line in ["run sub/e.toml --shard 0/2 --out a", "merge a b --out m"] {
        sandbox.assert_refused(line, "network `w`: `hash` was");
    }
}
