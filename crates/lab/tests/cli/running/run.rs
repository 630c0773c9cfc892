//! `lab run` and `lab list`.

use std::fs;

use crate::support::*;

const SEARCHERS: [&str; 3] = [
    "[agents.random]\nkind = 'random'\n",
    "[agents.flat]\nkind = 'flat'\nbudget.simulations = 8\n",
    "[agents.uct]\nkind = 'mcts'\nbudget.simulations = 16\nleaves = 2\nrollouts = 2\n",
];

#[test]
fn threads_backends_and_other_agents_change_no_row() {
    let sandbox = with_config(SEARCHERS.concat());
    let [random, flat, uct] = SEARCHERS;
    sandbox.write("other.toml", [uct, "[agents.new]\nkind = 'greedy'\n", random, flat].concat());
    sandbox.succeed("run e.toml --games 7 --threads 1 --out one");
    sandbox.succeed("run e.toml --games 7 --threads 2 --backend portable --out two");
    sandbox.succeed("run other.toml --games 7 --threads 7 --out seven");

    let expected = games(&sandbox, "one");
    let order = expected.iter().map(|row| format!("{}{} ", &row["agent"][..1], row["game"]));
    assert!(String::from_iter(order).starts_with("r0 r1 r2 r3 r4 r5 r6 f0 f1"));
    assert_eq!(games(&sandbox, "two"), expected);
    assert_eq!(manifest(&sandbox, "two")["backend"], "portable");
    let reordered = games(&sandbox, "seven");
    assert_eq!([&reordered[14..], &reordered[..7]].concat(), expected);
    for row in expected {
        assert_eq!(row["tree_nodes"].parse().is_ok_and(|n: f64| n > 1.0), row["agent"] == "uct");
    }
}

#[test]
fn a_built_in_experiment_runs_anywhere_and_writes_every_file() {
    let sandbox = Sandbox::new();
    let line = "run quickstart --games 2 --set agents.flat.budget.simulations=8 \
                --set agents.mcts.budget.simulations=64 --set agents.mcts.rollouts=1 \
        --set agents.mcts.max_nodes=16";
    let outcome = sandbox.command(line).assert().success();
    let output = outcome.get_output();
    assert_contains(str::from_utf8(&output.stdout).unwrap(), "greedy");
    let warning = "the tree of `mcts` reached its cap";
    assert_eq!(str::from_utf8(&output.stderr).unwrap().matches(warning).count(), 1);

    let file = |name: &str| sandbox.read(&format!("results/quickstart/{name}"));
    let header = "agent,game,seed,score,max_tile,moves,simulations,steps,think_ns,final_board,\
                  table,kind,size,tree_depth,tree_nodes,regret,optimal_share,descents";
    assert_eq!(file("games.csv").lines().next(), Some(header));
    assert_eq!(file("summary.csv").lines().count(), 5);
    assert_contains(&file("plots/mean-score.svg"), "<svg");
    assert_eq!(file("latency.hlog").matches("\nTag=").count(), 4);
    let moves = totals(&games(&sandbox, "results/quickstart"), "moves")["flat"];
    assert_contains(&file("latency/flat.hgrm"), &format!("1.000000000000 {moves:10}\n"));

    let manifest = manifest(&sandbox, "results/quickstart");
    assert_eq!(manifest["complete"], true);
    assert_eq!(manifest["agents"][2]["parameters"]["evaluator.policy"], "uniform");
    assert_contains(manifest["config"].as_str().unwrap(), "[agents.mcts]");
    assert_contains(manifest["command"].as_str().unwrap(), "max_nodes=16' --games 2");
    assert_contains(&sandbox.succeed("--version"), manifest["commit"].as_str().unwrap());
}

#[test]
fn every_row_has_every_column_and_names_stay_text() {
    let sandbox = with_config(
        "games = 1\n[agents.'=树,\"x\"']\nkind = 'random'\n[agents.g]\nkind = 'greedy'\n\
         sweep.evaluator = [{ kind = 'zero' }, { kind = 'rollout', depth = 2 }]\n",
    );
    sandbox.succeed("run e.toml --out r");
    let rows = games(&sandbox, "r");
    let cells = Vec::from_iter(rows.iter().map(|row| [&row["agent"], &row["param.evaluator"]]));
    let expected = [
        ["'=树,\"x\"", ""],
        ["g[evaluator=zero]", "zero"],
        ["g[evaluator=rollout(depth=2)]", "rollout(depth=2)"],
    ];
    assert_eq!(cells, expected.each_ref().map(<[_; 2]>::each_ref));
    assert_contains(&sandbox.succeed("compare r"), "\n=树,\"x\" ");
}

#[test]
fn score_and_regret_add_up_to_the_optimal_score() {
    let sandbox = with_config(format!("size = '2x2'\n{TWO_AGENTS}[agents.best]\nkind = 'optimal'"));
    sandbox.succeed("run e.toml --games 4000 --out r");
    let optimal = manifest(&sandbox, "r")["optimal_score"].as_f64().unwrap();
    assert!((optimal - 66.964149).abs() < 1e-6);
    let rows = games(&sandbox, "r");
    let [score, regret, share] = ["score", "regret", "optimal_share"].map(|c| totals(&rows, c));
    for agent in ["random", "greedy", "best"] {
        // Scores deviate by about 35, so this is four standard errors.
        assert!(((score[agent] + regret[agent]) / 4000.0 - optimal).abs() < 2.2, "{agent}");
    }
    assert_eq!((regret["best"], share["best"]), (0.0, 4000.0));
    assert!(regret["random"] > 0.0 && share["random"] < 4000.0);
}

#[test]
fn a_folder_that_cannot_be_written_or_is_not_ours_is_refused_before_any_game() {
    let sandbox = with_config("[agents.a]\nkind = 'external'\ncommand = ['touch', 'started']");
    sandbox.assert_refused("run e.toml --out e.toml/r", "cannot write to e.toml");
    for file in ["a/games.csv", "b/manifest.json", "c/plots/mine.svg"] {
        sandbox.write(file, "{}");
        let before = contents(&sandbox.path(""));
        let message = sandbox.refuse(["run", "e.toml", "--fresh", "--out", &file[..1]]);
        assert_contains(&message, "that no run here wrote");
        assert_eq!(contents(&sandbox.path("")), before);
    }
    assert!(!sandbox.path("started").exists());
}

#[test]
fn a_run_shows_every_setting_in_which_its_variants_differ() {
    let sandbox = with_config(
        "[agents.plain]\nkind = 'mcts'\nevaluator.kind = 'zero'\nsweep.budget.simulations = [4, 8]\n\
         [agents.other]\nkind = 'mcts'\nbudget.simulations = 4\nreuse = false",
    );
    let said = sandbox.messages("run e.toml --games 1 --set size=2x2 --out r", 0);
    assert_contains(&said, "The agents of kind mcts differ in:\n");
    assert_contains(&said, "  evaluator.kind: zero (plain), rollout (default for other)\n");
    let manifest = manifest(&sandbox, "r");
    let [plain, other] =
        [1, 2].map(|index| manifest["agents"][index]["parameters"].as_object().unwrap());
    for (path, value) in plain {
        let differs = other.get(path).is_some_and(|other| other != value);
        assert_eq!(said.contains(&format!("  {path}: ")), differs, "{path} in {said}");
    }
}

#[test]
fn more_threads_than_cores_are_warned_of_under_a_time_budget_alone() {
    let sandbox = with_config("size = '2x2'\n[agents.f]\nkind = 'flat'\nbudget.time = '1ms'");
    let warns = |options| {
        sandbox
            .messages(format!("run e.toml --dry-run {options}"), 0)
            .contains("overrun their budgets")
    };
    let cases = ["--threads 1024", "--threads 1", "--threads 1024 --set agents.f={kind=random}"];
    assert_eq!(cases.map(warns), [true, false, false]);
}

#[test]
fn a_programs_error_output_is_kept_and_pointed_to() {
    let sandbox = with_config(
        "games = 2\ngoal.moves = 1\nbook = 'b'\n[agents.a]\nkind = 'external'\ncommand = ['sh', 'a.sh']",
    );
    sandbox.write("b", "2 . . ./. . . ./. . . ./. . . .");
    sandbox.write("a.sh", "echo careful >&2; while read line; do echo '{\"move\":\"down\"}'; done");
    let said = sandbox.messages("run e.toml --threads 1 --out r", 0);
    assert_eq!(said.matches("see r/programs.log").count(), 1, "{said}");
    assert_contains(&sandbox.read("r/programs.log"), ": careful\n");

    sandbox.succeed("run e.toml --out r --fresh --set agents.a={kind=random}");
    assert!(!sandbox.path("r/programs.log").exists());
}

#[test]
fn an_agents_failure_names_it_and_keeps_the_finished_games() {
    let sandbox =
        with_config(format!("{TWO_AGENTS}[agents.bad]\nkind='external'\ncommand=['true']"));
    let message = sandbox.messages("run e.toml --threads 1 --out r", 1);
    assert_contains(&message, "agent `bad` failed in game 0, on board 0x");
    assert_contains(&message, "2 of 18 games are saved");
    assert_eq!(rows_so_far(&sandbox, "r"), 2);
    let corrected = sandbox.messages("run e.toml --out r --set agents.bad={kind=random}", 0);
    assert_contains(&corrected, "after 2 saved games");
}

#[test]
fn a_dry_run_lists_and_estimates_but_starts_nothing() {
    let sandbox = with_config(
        "[networks.n]\npatterns = '8x6'\nepisodes = 1_000_000\n\
         [agents.a]\nkind = 'greedy'\nevaluator = { kind = 'ntuple', network = 'n' }\n\
         [agents.b]\nkind = 'external'\ncommand = ['touch', 'started']\nbudget.time = '1s'\n",
    );
    let text = sandbox.succeed("run e.toml --dry-run --games 9 --threads 1");
    assert!(text.lines().any(|line| words(line) == ["unknown", "a"]), "{text}");
    assert_contains(&text, "Estimated time: 2 h 30 min to 20 h 0 min on 1 thread.");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_local_experiment_wins_and_a_broken_one_hides_no_other() {
    let sandbox = Sandbox::new();
    assert_contains(&sandbox.succeed("list"), "flat Monte Carlo");
    sandbox.assert_refused("run quikstart", "did you mean `quickstart`?");
    sandbox.write("experiments/quickstart.toml", format!("description = 'Mine'\n{TWO_AGENTS}"));
    sandbox.write("experiments/broken.toml", "[");
    let list = sandbox.succeed("list");
    assert!(list.starts_with("To start with") && list.ends_with("  Mine\n"), "{list}");
    assert_contains(&list, "error: experiments/broken.toml:1");
    assert_contains(&sandbox.succeed("run quickstart --dry-run"), "2 agents, 6 games each");
}

#[test]
fn the_list_of_agents_has_every_kind_and_the_defaults_that_depend_on_others() {
    let list = Sandbox::new().succeed("list agents");
    let registry = search::Registry::default();
    for (kind, help) in registry.agents().chain(registry.evaluators()) {
        assert_contains(&list, &format!("\n{kind}: {help}\n"));
    }
    let conditions = ["; unused with heuristic, ntuple, ", "(only with selection = puct or "];
    for part in
        ["external: ", "range: uniform, guided", "from 1 to 1e12"].into_iter().chain(conditions)
    {
        assert_contains(&list, part);
    }
}
