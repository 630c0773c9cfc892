//! A user's files stay, the lab's stale ones go, and its missing ones come back.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::thread;

use rustix::process::Signal;

use crate::support::*;

const SWEEP: &str = "games = 2\n[agents.flat]\nkind = 'flat'\nsweep.budget.simulations = [4, 8]";

/// Adds a line to a file, and returns what it then holds.
fn edit(sandbox: &Sandbox, file: &str) -> Vec<u8> {
    let edited = [fs::read(sandbox.path(file)).unwrap(), b"\n".into()].concat();
    sandbox.write(file, &edited);
    edited
}

/// The content of every file that is set aside, in any folder.
fn set_aside(sandbox: &Sandbox) -> BTreeSet<Vec<u8>> {
    let all = contents(&sandbox.path("")).into_iter();
    all.filter(|(path, _)| path.contains("set-aside")).map(|file| file.1).collect()
}

#[test]
fn an_edited_file_of_a_run_is_set_aside_and_no_other_is() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.succeed("run e.toml --out r");
    let all = "report.html plots/mean-score.svg plots/latency.png summary.csv games.csv \
               latency.csv latency/random.hgrm";
    let mut edits = BTreeSet::new();
    for (files, line) in [
        (all, "run e.toml --out r --games 7"),
        ("report.html plots/latency.png", "plot r"),
        (all, "run e.toml --out r --fresh --seed 2"),
    ] {
        edits.extend(words(files).iter().map(|file| edit(&sandbox, &format!("r/{file}"))));
        assert_contains(&sandbox.messages(line, 0), "may hold edits of yours");
        assert!(set_aside(&sandbox) == edits, "{line}");
    }
    assert!(sandbox.path("r/plots/set-aside/latency.2.png").exists());
}

#[test]
fn an_edited_output_of_any_command_is_set_aside() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.succeed("run e.toml --out r");
    let train = "train --patterns small --episodes 2 --fresh --out n.safetensors";
    let mut edits = BTreeSet::new();
    for (line, file) in [
        ("export r --out moves.csv", "moves.csv"),
        ("plot r --only latency --format pdf --out paper", "paper/latency.pdf"),
        ("book --agent random --tile-sum 20 --positions 2 --out book.txt", "book.txt"),
        (
            "analyze --board 0x0000000000001121 --agent mcts:budget.simulations=9 --tree t.dot",
            "t.dot",
        ),
        (train, "n.curve.csv"),
    ] {
        sandbox.succeed(line);
        sandbox.succeed(line);
        edits.insert(edit(&sandbox, file));
        sandbox.succeed(line);
        assert!(set_aside(&sandbox) == edits, "{line}");
    }
}

#[test]
fn a_folder_with_no_record_of_what_the_lab_wrote_loses_nothing() {
    let sandbox = with_fixture("run-v2");
    sandbox.write("finished/report.html", "my notes");
    let edits = ["games.csv", "summary.csv", "latency/flat.hgrm", "report.html"];
    let edits = edits.map(|file| edit(&sandbox, &format!("finished/{file}")));
    sandbox.succeed("run config.toml --out finished --games 3");
    let saved = set_aside(&sandbox);
    assert!(edits.iter().all(|edit| saved.contains(edit)));
    sandbox.succeed("run config.toml --out finished --games 4");
    assert!(set_aside(&sandbox) == saved);
}

#[test]
fn the_rows_of_a_killed_run_are_not_taken_for_an_edit() {
    let sandbox = with_config(ENDLESS);
    let mut run = Background::lab(&sandbox, "run e.toml --threads 1 --out r");
    wait_until("a game is saved", || rows_so_far(&sandbox, "r") == 1);
    run.stop(Signal::KILL);
    sandbox.succeed("run e.toml --out r --only random");
    assert!(set_aside(&sandbox).is_empty());
}

#[test]
fn a_link_is_followed_and_a_mode_is_kept() {
    let sandbox = with_config(TWO_AGENTS);
    let lines = ["run e.toml --out r", "export r --out moves.csv", "export r --out private.csv"];
    let write_all = |games: &str| {
        sandbox.succeed(format!("{} --games {games}", lines[0]));
        lines[1..].iter().for_each(|line| drop(sandbox.succeed(line)));
    };
    write_all("2");
    let links = [("moves.csv", "far.csv"), ("r/plots/mean-score.svg", "paper.svg")];
    for (link, target) in links {
        fs::rename(sandbox.path(link), sandbox.path(target)).unwrap();
        symlink(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    let private = ["private.csv", "r/report.html", "r/games.csv", "r/manifest.json"];
    let private = private.map(|file| sandbox.path(file));
    private.iter().for_each(|it| fs::set_permissions(it, Permissions::from_mode(0o600)).unwrap());
    write_all("3");
    assert!(links.iter().all(|(link, _)| sandbox.path(link).is_symlink()));
    assert_eq!(sandbox.read("far.csv"), sandbox.read("private.csv"));
    assert_contains(&sandbox.read("paper.svg"), "3 games");
    assert_eq!(
        private.map(|file| file.metadata().unwrap().permissions().mode() & 0o777),
        [0o600; 4]
    );
    assert!(set_aside(&sandbox).is_empty());
}

#[test]
fn the_draft_of_a_killed_command_is_cleared_by_the_next_write() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.succeed("run e.toml --out r");
    sandbox.write(".2048-lab-draft-Ab12Cd", "half an export");
    sandbox.succeed("export r --out moves.csv");
    assert!(!sandbox.path(".2048-lab-draft-Ab12Cd").exists());
}

#[test]
fn a_folder_can_be_read_at_any_moment_of_its_growth() {
    let sandbox = with_config("size = '2x2'\n[agents.random]\nkind = 'random'");
    let run = |games| sandbox.succeed(format!("run e.toml --out r --games {games}"));
    run(2);
    thread::scope(|scope| {
        let growth = scope.spawn(|| (3..6).for_each(|games| drop(run(games))));
        while !growth.is_finished() {
            let results = lab::Lab::default().load(sandbox.path("r")).unwrap();
            assert!(results.export(sandbox.path("r/moves.csv")).unwrap() > 0);
        }
    });
}

#[test]
fn fresh_deletes_only_what_the_lab_wrote() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.write("r/.draft-chapter1.md", "mine");
    sandbox.succeed("run e.toml --out r");
    let own = ["r/notes.txt", "r/plots/mine.svg", "r/plots/.draft-abc123", "r/latency/mine.hgrm"];
    own.iter().for_each(|file| sandbox.write(file, "mine"));
    sandbox.write("e.toml", "games = 2\n[agents.only]\nkind = 'random'");
    sandbox.succeed("run e.toml --out r --fresh");
    assert_eq!(games(&sandbox, "r").len(), 2);
    assert!(!sandbox.path("r/latency/greedy.hgrm").exists());
    assert_eq!(own.map(|file| sandbox.read(file)), ["mine"; 4]);
    assert!(!manifest(&sandbox, "r")["files"].to_string().contains("mine"));

    sandbox.assert_refused(
        "run e.toml --out r --set agents.mine.kind=random",
        "mine.hgrm: it exists, and is not a table of percentiles",
    );
    assert_eq!(["r/.draft-chapter1.md", own[3]].map(|file| sandbox.read(file)), ["mine"; 2]);
}

#[test]
fn a_run_whose_folder_is_replaced_stops_and_leaves_the_new_one_alone() {
    let sandbox = with_config(ENDLESS);
    let mut first = Background::lab(&sandbox, "run e.toml --threads 1 --out r");
    wait_until("a game is saved", || rows_so_far(&sandbox, "r") == 1);
    // Suspended, it next looks when the second run's folder is there.
    first.send(Signal::STOP);
    fs::remove_dir_all(sandbox.path("r")).unwrap();
    sandbox.write("second.toml", TWO_AGENTS);
    sandbox.succeed("run second.toml --out r");
    let before = contents(&sandbox.path("r"));

    assert_eq!(first.stop(Signal::CONT), Some(1));
    assert_contains(&first.messages(), "r was deleted, moved or replaced");
    assert_eq!(contents(&sandbox.path("r")), before);
}

#[test]
fn no_plot_outlives_its_games() {
    let sandbox = with_config(SWEEP);
    let has_sweep = || {
        let plots = fs::read_dir(sandbox.path("r/plots")).into_iter().flatten().flatten();
        plots.into_iter().any(|plot| plot.file_name().to_string_lossy().starts_with("sweep"))
    };
    let mut run = Background::lab(&sandbox, "run e.toml --out r");
    wait_until("the sweep is drawn", has_sweep);
    run.stop(Signal::KILL);
    sandbox.write("other.toml", TWO_AGENTS);
    sandbox.succeed("run other.toml --out r --fresh");
    assert!(!has_sweep());

    sandbox.succeed("plot r --only mean-score --format pdf");
    assert!(sandbox.path("r/plots/mean-score.pdf").exists());
    sandbox.succeed("run other.toml --out r --games 7");
    assert!(!sandbox.path("r/plots/mean-score.pdf").exists());
}

#[test]
fn a_missing_file_is_made_again_without_playing() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.succeed("run e.toml --out r");
    let visible = || {
        let mut files = contents(&sandbox.path("r"));
        files.retain(|path, _| !path.contains(".2048-lab-"));
        files
    };
    let before = visible();
    for name in ["summary.csv", "plots", "games.csv", "latency/random.hgrm"] {
        let path = sandbox.path(&format!("r/{name}"));
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
        assert_contains(&sandbox.messages("run e.toml --out r", 0), "already complete");
        assert!(visible() == before, "{name}");
    }
}

#[test]
fn a_damaged_journal_keeps_its_sound_games_and_the_others_are_played_again() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.succeed("run e.toml --threads 1 --out r");
    let expected = games(&sandbox, "r");
    let damages: [fn(&mut Vec<u8>); 2] = [|all| all.truncate(all.len() - 10), |all| all[60] ^= 1];
    for damage in damages {
        let mut journal = fs::read(sandbox.path("r/games.journal")).unwrap();
        damage(&mut journal);
        sandbox.write("r/games.journal", journal);
        let said = sandbox.messages("run e.toml --threads 1 --out r", 0);
        assert_contains(&said, "cut short or damaged");
        assert_contains(&said, "Carrying on after");
        assert_eq!(games(&sandbox, "r"), expected);
    }
}
