//! `record = "decisions"` and `lab export`.

use crate::support::*;

const DIRECTIONS: [&str; 4] = ["up", "right", "down", "left"];

#[test]
fn every_move_is_exported_as_it_replays() {
    let sandbox = with_config("games = 3\nsize = '3x2'\n[agents.'=a,\"b']\nkind = 'random'");
    sandbox.succeed("run e.toml --out r");
    sandbox.succeed("export r --out moves.csv");
    assert!(sandbox.read("moves.csv").starts_with("agent,game,move_number,board,move,reward\n"));
    let mut moves = read_csv(&sandbox, "moves.csv").into_iter();
    for mut game in games(&sandbox, "r") {
        let guarded = game.insert("agent".into(), "=a,\"b".into()).unwrap();
        let positions = replay(&sandbox, "r", &game);
        for (number, position) in positions[..positions.len() - 1].iter().enumerate() {
            let row = moves.next().unwrap();
            let place = [&row["agent"], &row["game"], &row["move_number"]];
            assert_eq!(place, [&guarded, &game["game"], &number.to_string()]);
            assert!(position["board"] == *row["board"] && position["move"] == *row["move"]);
            assert_eq!(position["reward"].to_string(), row["reward"]);
        }
    }
    assert_eq!(moves.next(), None);

    sandbox.succeed("export r --out moves.csv");
    for (out, reason) in [("r/games.csv", "not an export"), ("nodir/m.csv", "no folder nodir")] {
        sandbox.assert_refused(["export", "r", "--out", out], reason);
    }
}

#[test]
fn recorded_decisions_are_those_of_the_game_and_change_no_move() {
    let sandbox = with_config(
        "games = 2\nsize = '3x2'\n[agents.counted]\nkind = 'flat'\nbudget.simulations = 12\nhalving = false",
    );
    sandbox.succeed("run e.toml --out plain");
    sandbox.succeed("run e.toml --out r --set record=decisions");
    assert_eq!(games(&sandbox, "r"), games(&sandbox, "plain"));

    let timed =
        "--set record=decisions --set agents.timed={kind=flat,budget.time=200us,halving=false}";
    sandbox.succeed(format!("run e.toml --out r {timed}"));
    sandbox.succeed("export r --out moves.csv");
    let mut visits = 0.0;
    let mut searched = std::collections::BTreeSet::new();
    for row in read_csv(&sandbox, "moves.csv") {
        let cell = |measure: &str, direction: &str| {
            row[&format!("{measure}_{direction}")].parse::<f64>().ok()
        };
        let best = DIRECTIONS.iter().filter_map(|it| cell("value", it)).reduce(f64::max);
        assert_eq!(cell("value", &row["move"]), best);
        searched.extend(best.map(|_| row["agent"].clone()));
        if row["agent"] == "counted" {
            visits += DIRECTIONS.iter().filter_map(|it| cell("visits", it)).sum::<f64>();
        }
    }
    assert_eq!(Vec::from_iter(searched), ["counted", "timed"]);
    assert_eq!(visits, totals(&games(&sandbox, "r"), "simulations")["counted"]);

    let said = sandbox.messages("run e.toml --out plain --games 3 --set record=decisions", 0);
    assert_contains(&said, "the games saved so far have no decisions");
}

#[test]
fn decisions_have_the_reward_of_their_search_and_its_policy() {
    let sandbox = with_config(
        "games = 1\nrecord = 'decisions'\ngoal.moves = 30\n[networks.n]\npatterns = '0123'\nmoves = 2000\n\
         [agents.a]\nkind = 'mcts'\npreset = 'uct'\nbudget.descents = 8\ndiscount = 0.5\n\
         evaluator = { kind = 'ntuple', network = 'n' }",
    );
    sandbox.succeed("run e.toml --out r");
    let values = &manifest(&sandbox, "r")["agents"][0]["values"];
    assert!(values["unit"] == "lifetime" && values["move_reward"] == 32.0, "{values}");
    sandbox.succeed("export r --out moves.csv");
    let mut descents = 0.0;
    for row in read_csv(&sandbox, "moves.csv") {
        let of_move = |measure: &str| &row[&format!("{measure}_{}", row["move"])];
        let reading = [of_move("reward"), &row["unit"], &row["lost"], &row["discount"]];
        assert_eq!(reading, ["32", "lifetime", "0", "0.5"]);
        if let Ok(visits) = of_move("visits").parse::<f64>() {
            assert_eq!(of_move("policy").parse(), Ok(visits / 8.0));
            descents += 8.0;
        }
    }
    assert!(descents > 0.0 && totals(&games(&sandbox, "r"), "descents")["a"] == descents);
}

#[test]
fn descents_stand_beside_simulations() {
    let sandbox = with_config(
        "games = 2\ngoal.moves = 2\n[agents.a]\nkind = 'mcts'\nevaluator.kind = 'heuristic'\n\
         sweep.budget.descents = [7, 70]\n[figures.mine]\nx = 'descents'",
    );
    let forecast = sandbox.succeed("run e.toml --dry-run");
    assert!(forecast.contains("descents a move") && forecast.contains(" 70 "), "{forecast}");
    sandbox.succeed("run e.toml --out r");
    let summary = read_csv(&sandbox, "r/summary.csv");
    let effort = |column: &str| summary[0][column].parse::<f64>().unwrap();
    assert!(effort("descents_per_move") == 7.0 && effort("simulations_per_move") > 70.0);
    sandbox.succeed("plot r --only mine,success-vs-budget --format svg");
    for plot in ["mine", "success-vs-budget"] {
        assert_contains(&sandbox.read(&format!("r/plots/{plot}.svg")), "Descents per move");
    }

    let analyze = "analyze --board 0x0000000000000011 --agent mcts:preset=uct,budget.descents=50";
    assert_contains(&sandbox.succeed(analyze), "50 descents and 50 simulations");
    let line = sandbox.json(format!("{analyze} --json"));
    assert!(line["descents"] == 50 && line["depth"].is_u64() && line["nodes"].is_u64(), "{line}");
    let [policy, visits] = ["policy", "visits"].map(|key| line["moves"][3][key].as_f64().unwrap());
    assert!((50.0 * policy - visits).abs() < 1e-4, "{line}");
}
