//! Result folders that earlier builds wrote. An agent's draws may have changed since, so the games
//! that they hold must stay, but those that are added need not be the ones that they would have had.

use serde_json::json;

use crate::support::*;

/// A folder's games, whichever build played them.
fn outcomes(sandbox: &Sandbox, folder: &str) -> Vec<Row> {
    let mut games = games(sandbox, folder);
    games.iter_mut().for_each(|row| _ = row.remove("descents"));
    games
}

/// Runs `line` on a folder, and checks that it keeps its rows and its agents' settings.
fn carry_on(sandbox: &Sandbox, folder: &str, line: &str, games_each: usize) -> String {
    let rows = read_csv(sandbox, &format!("{folder}/games.csv"));
    let before = manifest(sandbox, folder);
    let said = sandbox.messages(format!("{line} --out {folder}"), 0);

    let (all_rows, after) =
        (read_csv(sandbox, &format!("{folder}/games.csv")), manifest(sandbox, folder));
    let is_in = |old: &Row, new: &Row| old.iter().all(|(column, cell)| new[column] == *cell);
    assert!(rows.iter().all(|old| all_rows.iter().any(|new| is_in(old, new))));
    assert_eq!(
        games(sandbox, folder).len(),
        games_each * after["agents"].as_array().unwrap().len()
    );
    let agents = before["agents"].as_array().unwrap().iter().enumerate();
    for (index, agent) in agents {
        for (path, value) in agent["parameters"].as_object().unwrap() {
            assert_eq!(
                after["agents"][index]["parameters"][path], *value,
                "{}: {path}",
                agent["name"]
            );
        }
    }
    for (name, network) in before["networks"].as_object().into_iter().flatten() {
        assert_eq!(after["networks"][name]["hash"], network["hash"]);
    }
    said
}

#[test]
fn the_folders_of_the_release_compare_plot_and_replay() {
    let sandbox = with_fixture("release");
    for name in ["standard", "solved"] {
        for (state, is_partial) in [("finished", false), ("interrupted", true)] {
            let folder = &format!("{name}-{state}");
            let tables = sandbox.succeed(["compare", folder]);
            assert_eq!(tables.contains("This run is partial"), is_partial, "{tables}");
            sandbox.succeed(["plot", folder, "--format", "svg"]);
            assert_contains(&sandbox.read(&format!("{folder}/report.html")), "data-games");
            let rows = read_csv(&sandbox, &format!("{folder}/games.csv"));
            for row in rows.iter().filter(|row| row["game"] == "0") {
                assert_replays_to(&sandbox, folder, row);
            }
        }
    }
}

#[test]
fn the_folders_of_the_release_resume_and_extend() {
    let sandbox = with_fixture("release");
    for name in ["standard", "solved"] {
        let run = format!("run {name}.toml");
        let said = carry_on(&sandbox, &format!("{name}-interrupted"), &run, 4);
        assert!(said.contains("Carrying on") && !said.contains("Training"), "{said}");
        let more = format!("{run} --games 5 --set agents.new.kind=random");
        carry_on(&sandbox, &format!("{name}-finished"), &more, 5);
    }
}

#[test]
fn a_setting_taken_out_of_a_released_config_is_a_change_and_no_new_default() {
    let sandbox = with_fixture("release");
    sandbox.write(
        "solved.toml",
        sandbox.read("solved.toml").replacen("budget.simulations = 4000", "", 1),
    );
    sandbox.assert_refused(
        "run solved.toml --out solved-finished",
        "`flat`: `budget.simulations` was 4000",
    );
}

#[test]
fn folders_of_format_version_1_carry_on() {
    let sandbox = with_fixture("run-v1");
    for row in read_csv(&sandbox, "finished/games.csv") {
        assert_replays_to(&sandbox, "finished", &row);
    }
    sandbox.assert_refused("replay finished --agent random --game 3", "0 to 2");
    assert_contains(&carry_on(&sandbox, "finished", "run config.toml", 3), "already complete");

    let message = sandbox.messages("run config.toml --out interrupted", 0);
    for part in ["after 4 saved games", "cut short", "different builds", "different CPUs"] {
        assert_contains(&message, part);
    }
    assert_eq!(outcomes(&sandbox, "interrupted"), outcomes(&sandbox, "finished"));
    assert_eq!(manifest(&sandbox, "interrupted")["other_environments"][0]["commit"], "fixture");
}

#[test]
fn a_folder_of_format_version_2_exports_replays_and_extends() {
    let sandbox = with_fixture("run-v2");
    sandbox.succeed("export finished --out again.csv");
    let [stored, again] = ["moves.csv", "again.csv"].map(|file| read_csv(&sandbox, file));
    assert_eq!(stored.len(), again.len());
    for (stored, again) in stored.iter().zip(&again) {
        assert!(stored.iter().all(|(column, cell)| again[column] == *cell));
        assert_eq!([&again["unit"], &again["reward_left"], &again["policy_left"]], [""; 3]);
    }
    for row in read_csv(&sandbox, "finished/games.csv") {
        assert_replays_to(&sandbox, "finished", &row);
    }
    carry_on(&sandbox, "finished", "run config.toml --games 3", 3);
    for row in games(&sandbox, "finished") {
        assert_eq!(row["descents"].is_empty(), row["game"] != "2");
    }
}

#[test]
fn the_folders_of_the_second_release_open_and_carry_on_under_their_own_rules() {
    let sandbox = with_fixture("second-release");
    for folder in ["finished", "interrupted"] {
        assert_contains(&sandbox.succeed(["compare", folder]), "program");
        assert_replays_to(&sandbox, folder, &read_csv(&sandbox, &format!("{folder}/games.csv"))[0]);
        let said = carry_on(&sandbox, folder, "run config.toml --set goal.moves=6 --games 7", 7);
        assert_contains(&said, "`program` kept no record of its code");
        assert_contains(&said, "`largest_tile`");
        for row in games(&sandbox, folder) {
            assert_eq!(row["start"], (row["game"].parse::<u64>().unwrap() % 5).to_string());
        }
        let recorded = manifest(&sandbox, folder);
        assert_eq!(recorded["largest_tile"], 32768);
        assert_eq!(recorded["stop"]["baseline"], "random");
    }
    assert_eq!(outcomes(&sandbox, "interrupted"), outcomes(&sandbox, "finished"));

    sandbox.write("agent.sh", sandbox.read("agent.sh") + "# Changed.");
    let extend = "run config.toml --set goal.moves=6 --games 8 --out finished";
    sandbox.assert_refused(extend, "`agent.sh` differs");
}

#[test]
fn a_journal_of_version_3_keeps_its_descents_and_its_policies() {
    let sandbox = with_fixture("run-v3");
    sandbox.succeed("export finished --out again.csv");
    let [stored, again] = ["moves.csv", "again.csv"].map(|file| json!(read_csv(&sandbox, file)));
    assert_has_all_of(&again, &stored);
    carry_on(&sandbox, "finished", "run config.toml --games 3", 3);
}

#[test]
fn a_swept_study_of_version_3_compares_and_extends() {
    let sandbox = with_fixture("study-v3");
    let stored = serde_json::from_str(&sandbox.read("compared.json")).unwrap();
    assert_has_all_of(&compared(&sandbox, "finished"), &stored);
    carry_on(&sandbox, "finished", "run config.toml --games 4", 4);
}
