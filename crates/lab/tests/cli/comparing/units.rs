//! What intervals and tests count: games, start positions or seeds, and how often they were seen.

use serde_json::{Value, json};

use crate::support::*;

/// For each agent and seed, 50 games within 25 points of the seed's level.
fn trainings(levels: [[u32; 3]; 2]) -> String {
    let mut csv = String::from("agent,seed,game,score\n");
    for (agent, levels) in ["A", "B"].into_iter().zip(levels) {
        for (seed, level) in levels.into_iter().enumerate() {
            csv.extend((0..50).map(|game| format!("{agent},{seed},{game},{}\n", level + game)));
        }
    }
    csv
}

#[test]
fn the_seeds_of_a_log_are_its_observations_whatever_their_scores() {
    let sandbox = with_games(trainings([[1000, 1500, 2000], [900, 1300, 1400]]));
    let comparison = compared(&sandbox, "g.csv");
    assert_eq!(column(&comparison, "verdict"), json!([null, "not established"]));
    assert_eq!(
        [column(&comparison, "games"), column(&comparison, "units")],
        [json!([150, 150]), json!([3, 3])]
    );
    // SciPy's ttest_ind and t.interval on the means of the seeds.
    assert_figures(&comparison["agents"][1], &[("p_value", 0.425285002), ("mean_low", 567.258939)]);
    assert_contains(&sandbox.succeed("compare g.csv"), "seeds each would settle");

    // The seeds agree as well as the games allow, and 150 games each would give a verdict.
    sandbox.write("g.csv", trainings([[1000, 1003, 1006], [996, 999, 1002]]));
    let comparison = compared(&sandbox, "g.csv");
    assert_eq!(column(&comparison, "verdict"), json!([null, "not established"]));
    assert_eq!(column(&comparison, "units"), json!([3, 3]));

    sandbox.write("one.csv", "agent,score\nC,1\nC,2\nC,3\n");
    let findings = compared(&sandbox, "g.csv one.csv")["findings"].to_string();
    assert_contains(&findings, "C and A is not established: a test needs at least two seeds");
}

#[test]
fn separate_trainings_are_the_observations_and_pair_the_agents_that_share_them() {
    let sandbox = with_config(
        "games = 10\n[networks.n]\npatterns = '01 45'\nmoves = 2000\n[agents.a]\nkind = 'greedy'\n\
         evaluator = { kind = 'ntuple', network = 'n' }\n[agents.b]\nlike = 'a'\n[agents.r]\nkind = 'random'",
    );
    sandbox.succeed("run e.toml --out one --seed 1 --set networks.n.seed=1");
    sandbox.succeed("run e.toml --out two --seed 2 --set networks.n.seed=2");
    sandbox.succeed("run e.toml --out again --seed 3 --set networks.n.seed=1");
    let comparison = compared(&sandbox, "one two again --pool");
    assert_eq!(column(&comparison, "unit"), json!(["seed", "seed", "game"]));
    assert_eq!(column(&comparison, "units"), json!([2, 2, 30]));
    assert_eq!(column(&comparison, "paired"), json!([null, true, false]));
    let one_training = compared(&sandbox, "one again --pool");
    assert_eq!(column(&one_training, "unit"), json!([null, null, null]));

    sandbox.succeed("run e.toml --out longer --seed 4 --set networks.n.moves=3000");
    sandbox.assert_refused("compare one longer --pool", "a different `evaluator.network.moves`");
}

#[test]
fn equal_boards_are_one_position_in_tables_stopping_and_tuning() {
    let sandbox = Sandbox::with("book.txt", "2 . ./. . 2\n".repeat(120));
    sandbox.write(
        "e.toml",
        "games = 120\nsize = '3x2'\nbook = 'book.txt'\nstop.margin = 0.02\n[agents.r]\n\
         kind = 'random'\n[agents.e]\nkind = 'expectimax'\nevaluator.kind = 'zero'\n\
         sweep.budget.depth = [2, 3]",
    );
    sandbox.succeed("run e.toml --out r");
    let comparison = compared(&sandbox, "r");
    // One position gives no test, so nothing settles and nothing has an interval.
    assert_eq!(column(&comparison, "units"), json!([1, 1, 1]));
    assert_eq!(column(&comparison, "games"), json!([120, 120, 120]));
    assert!(!sandbox.succeed("tune e.toml").contains('±'));
}

#[test]
fn an_agent_that_overran_gets_no_verdict_at_equal_time() {
    let mut csv = String::from("agent,score,moves,think_ns,param.budget.time\n");
    for (agent, level, micros, budget) in [
        ("base", 100, 200, "200us"),
        ("slow", 900, 338, "200us"),
        ("fair", 900, 219, "0.2ms"),
        ("free", 900, 338, ""),
    ] {
        csv.extend(
            [0, 10, 20].map(|luck| format!("{agent},{},1,{micros}000,{budget}\n", level + luck)),
        );
    }
    let sandbox = with_games(csv);
    let verdicts =
        |baseline| column(&compared(&sandbox, &format!("g.csv --baseline {baseline}")), "verdict");
    assert_eq!(verdicts("base"), json!([null, "not established", "better", "better"]));
    assert_eq!(verdicts("slow")[0], "not established");
    assert_contains(&sandbox.succeed("compare g.csv"), "slow took 338 µs of a 200 µs budget");

    // No search plays a rollout to its end within a microsecond.
    let timed = "kind = 'mcts'\nbudget.time = '1us'\n";
    sandbox.write("e.toml", format!("games = 3\n[agents.a]\n{timed}[agents.b]\n{timed}"));
    assert_contains(&sandbox.succeed("run e.toml"), "unequal times");
}

/// Ten games from each of six positions, of which so many are successes.
fn from_book(agent: &str, successes: [u32; 6]) -> String {
    let row = |game: u32| {
        let (start, round) = (game % 6, game / 6);
        format!("{agent},{game},100,{start},{}\n", u8::from(round < successes[start as usize]))
    };
    (0..60).map(row).collect()
}

const BOOK_HEADER: &str = "agent,game,score,start,success\n";

#[test]
fn with_a_book_intervals_count_positions_and_tests_are_paired() {
    let rows = [from_book("a", [0, 1, 3, 5, 7, 9]), from_book("b", [1, 3, 4, 7, 8, 10])];
    let sandbox = with_games(format!("{BOOK_HEADER}{}", rows.concat()));
    let comparison = compared(&sandbox, "g.csv");
    assert_eq!(comparison["metric"], "success");
    assert_eq!(column(&comparison, "verdict"), json!([null, "better"]));
    // SciPy's ttest_rel on the rates of the positions.
    let agent = &comparison["agents"][1];
    assert_figures(
        agent,
        &[("success", 0.55), ("p_value", 0.00145658179), ("difference_low", 0.0791407099)],
    );
    // Sixty independent games would put it at 0.42.
    assert!(agent["success_low"].as_f64().unwrap() < 0.3);
    let table = sandbox.succeed("compare g.csv");
    assert!(table.starts_with("Games that reach the goal"));
    assert_contains(&table, "+13.3 ± 5.4");
    assert_contains(&table, "over 60 games from 6 positions");
}

#[test]
fn always_against_never_is_a_verdict() {
    let sandbox =
        with_games("agent,score,success\n".to_owned() + &"a,1,False\nb,1,TRUE\n".repeat(9));
    assert_eq!(column(&compared(&sandbox, "g.csv"), "verdict"), json!([null, "better"]));
}

#[test]
fn a_run_that_could_stop_is_judged_as_it_judged_itself() {
    let sandbox = Sandbox::new();
    let mut csv = String::from("agent,game,score\n");
    for (agent, games, level) in
        [("far", 32, 2000), ("base", 600, 1000), ("near", 600, 1008), ("twin", 16, 1000)]
    {
        csv.extend(
            (0..games).rev().map(|game| format!("{agent},{game},{}\n", level + game * 37 % 200)),
        );
    }
    sandbox.write("plain.csv", &csv);
    sandbox.write("run/games.csv", &csv);
    let manifest = json!({
        "format_version": 2, "complete": true, "games": 600,
        "stop": { "margin": 0.02, "baseline": "base", "comparisons": 2 },
        "agents": [{ "name": "far", "games": 32 }, { "name": "twin", "games": 16 }],
    });
    sandbox.write("run/manifest.json", manifest.to_string());

    let once = compared(&sandbox, "plain.csv --baseline base");
    assert_eq!(column(&once, "verdict"), json!(["better", null, "better", "not established"]));
    let stopped = compared(&sandbox, "run");
    assert_eq!(
        column(&stopped, "verdict"),
        json!(["better", null, "not established", "not established"])
    );
    assert_eq!(column(&stopped, "within_margin"), json!([false, null, true, false]));
    // Against the baseline's first 32 games, not its 600.
    assert_figures(&stopped["agents"][0], &[("difference", 1000.0)]);
    // Its games equal those, so it beats them half of the time.
    assert_figures(&stopped["agents"][3], &[("chance_of_beating", 0.5)]);
    let low = |comparison: &Value| comparison["agents"][1]["mean_low"].as_f64().unwrap();
    assert!(low(&stopped) < low(&once));
    assert!(!stopped["notes"].to_string().contains("manifest lists"));
    assert_contains(&sandbox.succeed("compare run"), "it is known to be less than 2%");
}

#[test]
fn an_agent_left_unfinished_in_a_finished_folder_is_partial() {
    let sandbox =
        Sandbox::with("run/games.csv", "agent,game,score\na,0,1\na,1,2\na,2,3\nb,0,9\nb,2,1\n");
    let agents = json!([{ "name": "b", "partial": true }]);
    let manifest = json!({ "format_version": 2, "complete": true, "games": 3, "agents": agents });
    sandbox.write("run/manifest.json", manifest.to_string());
    let comparison = compared(&sandbox, "run");
    assert_eq!(column(&comparison, "mean"), json!([2.0, 9.0]));
    assert_eq!(column(&comparison, "partial"), json!([false, true]));
}
