//! Games under other rules than the usual ones.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_run_is_played_solved_and_replayed_under_its_chance_of_a_4() {
    let sandbox =
        with_config("size = '2x2'\nfour_chance = 1\ngames = 400\nagents.a.kind = 'optimal'");
    let [usual, twos, fours] = ["0.1", "0", "1"]
        .map(|it| sandbox.json(format!("solve --size 2x2 --json --four-chance {it}")));
    assert_contains(usual["file"].as_str().unwrap(), "solution-2x2/");
    // With 4s alone, the game is that of 2s alone with every tile doubled.
    let score = fours["optimal_score"].as_f64().unwrap();
    assert!((score - 2.0 * twos["optimal_score"].as_f64().unwrap()).abs() < 1e-9);

    sandbox.succeed("run e.toml --out out");
    let (rows, recorded) = (games(&sandbox, "out"), manifest(&sandbox, "out"));
    assert_eq!(
        [&recorded["four_chance"], &recorded["optimal_score"]],
        [&json!(1.0), &json!(score)]
    );
    assert!((totals(&rows, "score")["a"] / 400.0 / score - 1.0).abs() < 0.03);
    assert_eq!(totals(&rows, "regret")["a"], 0.0);
    assert_replays_to(&sandbox, "out", &rows[7]);

    let played = sandbox.succeed("play --size 2x2 --four-chance 1 --agent optimal --seed 1");
    assert_contains(&played, &format!("Game over: score {},", rows[0]["score"]));
    let [double, half] = [("4,0/0,4", 1), ("2,0/0,2", 0)].map(|(board, chance)| {
        let line = format!("analyze --size 2x2 --json --four-chance {chance} --board {board}");
        sandbox.json(&line)["moves"][0]["exact"].as_f64().unwrap()
    });
    assert!((double - 2.0 * half).abs() < 1e-9);
}

#[test]
fn a_book_belongs_to_its_chance_of_a_4() {
    let recipe = "book = { agent = 'random', tile_sum = 40, positions = 9 }";
    let sandbox = with_config(format!("games = 2\n{recipe}\nagents.a.kind = 'random'"));
    let [usual, other] = ["0.1", "1"].map(|chance| {
        sandbox.succeed(format!("run e.toml --set four_chance={chance} --out {chance}"));
        manifest(&sandbox, chance)["book"]["hash"].take()
    });
    assert_ne!(usual, other);

    for (made, played) in [("0.1", "1"), ("1", "0.1")] {
        let book = format!("book --agent random --tile-sum 40 --positions 9 --four-chance {made}");
        sandbox.succeed(format!("{book} --out b.txt"));
        let run = "run e.toml --fresh --set book=b.txt --set four_chance=";
        sandbox.succeed(format!("{run}{made}"));
        sandbox.assert_refused(
            format!("{run}{played}"),
            &format!("line 1: the book was made under four_chance = {made}, not {played}"),
        );
    }
}

#[test]
fn programs_are_told_the_chance_that_their_agent_believes_in() {
    let sandbox = with_config(
        "games = 1\ngoal.moves = 1\nfour_chance = 0.5\n\
         [agents.a]\nkind = 'external'\ncommand = ['sh', '-c', 'head -n 1 > a']\n\
         [agents.b]\nkind = 'greedy'\nmodel.four_chance = 0.25\n\
         evaluator = { kind = 'external', command = ['sh', '-c', 'head -n 1 > b'] }",
    );
    for (agent, chance) in [("a", 0.5), ("b", 0.25)] {
        // The programs give no answer.
        sandbox.messages(["run", "e.toml", "--only", agent], 1);
        assert_eq!(sandbox.read(agent).parse::<Value>().unwrap()["four_chance"], chance);
    }
}

#[test]
fn a_chance_out_of_range_is_refused_by_every_command() {
    let sandbox = with_config(TWO_AGENTS);
    for start in [
        "run e.toml --set four_chance=",
        "solve --size 2x2 --four-chance ",
        "play --four-chance ",
        "analyze --board 0x0000000000000001 --four-chance ",
        "book --agent random --tile-sum 20 --out b.txt --four-chance ",
    ] {
        for chance in ["-0.1", "10", "10%"] {
            sandbox.assert_refused(format!("{start}{chance}"), "from 0 to 1");
        }
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn the_largest_tile_parts_agents_only_once_they_make_a_32768_under_both_rules() {
    let sandbox = with_config(TWO_AGENTS);
    for tile in [32768, 65536] {
        sandbox.succeed(format!("run e.toml --set largest_tile={tile} --out {tile}"));
    }
    let compared = || sandbox.json("compare 32768 65536 --format json");
    let make_32768 = |folder: &str| {
        let file = format!("{folder}/games.csv");
        let mut rows = read_csv(&sandbox, &file);
        rows[0].insert("max_tile".into(), "32768".into());
        let line =
            |cells: Vec<&String>| Vec::from_iter(cells.into_iter().cloned()).join(",") + "\n";
        let body = String::from_iter(rows.iter().map(|row| line(row.values().collect())));
        sandbox.write(&file, line(rows[0].keys().collect()) + &body);
    };
    make_32768("32768");
    assert_eq!(compared()["agents"][3]["baseline"], compared()["agents"][0]["agent"]);
    make_32768("65536");
    assert_eq!(compared()["agents"][3]["baseline"], compared()["agents"][2]["agent"]);
    assert!(!compared().to_string().contains("unknown rules"));
}
