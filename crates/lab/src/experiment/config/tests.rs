use search::Registry;

use super::{Goal, Overrides, Plan, Record, Source, Stop};
use crate::base::error::{ErrorKind, Result};

const UCT: &str = "[agents.uct]\nkind = 'mcts'\n";

fn plan(text: &str, settings: &[&str]) -> Result<Plan> {
    let settings = settings.iter().map(|&setting| setting.to_owned()).collect();
    let overrides = Overrides { settings, ..Overrides::default() };
    Plan::new(Source::from_text("e.toml", text), &overrides, &Registry::default())
}

fn names(text: &str, settings: &[&str]) -> Vec<String> {
    plan(text, settings).unwrap().variants.into_iter().map(|variant| variant.name).collect()
}

#[track_caller]
fn assert_refused(text: &str, settings: &[&str], place: &str, cause: &str) {
    let error = plan(text, settings).err().unwrap_or_else(|| panic!("accepted: {text}"));
    let message = error.to_string();
    let start = format!("{place}{}", if place == "--set" { " " } else { ": " });
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(message.starts_with(&start) && message.contains(cause), "{message}");
}

#[test]
fn a_sweep_gives_every_combination_with_one_spelling_of_each_time() {
    let sweep = "[agents.uct.sweep]\nexploration = [0.3, 1.0]\n'budget.time' = ['500µs', '0.001s']";
    let expected = [
        "uct[exploration=0.3,budget.time=500us]",
        "uct[exploration=0.3,budget.time=1ms]",
        "uct[exploration=1.0,budget.time=500us]",
        "uct[exploration=1.0,budget.time=1ms]",
    ];
    assert_eq!(names(&format!("{UCT}{sweep}"), &[]), expected);
    assert_eq!(
        names(&format!("{UCT}{}", sweep.replace("'budget.time'", "budget.time")), &[]),
        expected
    );
}

#[test]
fn a_swept_table_replaces_the_agents_own() {
    let text = format!(
        "{UCT}evaluator.policy = 'guided'\nbudget.steps = 9\nsweep.kind = ['flat']\n\
         sweep.evaluator = [{{ kind = 'heuristic' }}]\nsweep.budget = [{{ time = '1 ms' }}]"
    );
    let variant = &plan(&text, &[]).unwrap().variants[0];
    assert_eq!(variant.name, "uct[kind=flat,evaluator=heuristic,budget=(time=1ms)]");
    assert_eq!(variant.spec.to_string(), "flat:evaluator.kind=heuristic,budget.time=1 ms");
    assert_refused(&text, &["agents.uct.evaluator.depth=3"], "--set", "swept as a whole");
}

#[test]
fn set_replaces_any_value_and_stops_its_sweep() {
    let text = format!(
        "{UCT}sweep = {{ exploration = [1, 2], 'budget.time' = ['1s'] }}\n\
         [networks.big]\npatterns = '4x6'\nepisodes = 1e6"
    );
    let settings = [
        "games=5",
        "seed=18446744073709551615",
        "description=a=b, c",
        "agents.uct.exploration=0.3",
        "agents.uct.sweep.budget.time=[1ms, 2 ms]",
        "agents.\"v1.2\".kind=greedy",
        "agents.\"v1.2\".evaluator={kind=ntuple, network=big}",
        "networks.big.episodes=10",
    ];
    assert_eq!(names(&text, &settings), ["uct[budget.time=1ms]", "uct[budget.time=2ms]", "v1.2"]);
    let plan = plan(&text, &settings).unwrap();
    assert_eq!((plan.games, plan.seed, &*plan.description), (5, u64::MAX, "a=b, c"));
    assert_eq!(plan.variants[0].spec.to_string(), "mcts:exploration=0.3,budget.time=1ms");
    assert_eq!(plan.networks["big"].recipe.get("episodes"), Some("10"));

    for (setting, cause) in [
        ("games", "write PATH=VALUE"),
        ("gmes=5", "did you mean `games`?"),
        ("agents.utc.exploration=1", "did you mean `uct`?"),
        ("agents.uct.kind.x=1", "not a table"),
        ("agents.uct.exploration=-1", "must be a number from 0"),
    ] {
        assert_refused(&text, &[setting], "--set", cause);
    }
}

#[test]
fn a_fault_in_an_agent_is_named_with_its_line() {
    for (line, cause) in [
        ("exploraton = 0.5", "did you mean `exploration`?"),
        ("exploration = -0.1", "must be a number from 0"),
        ("exploration = nan", "must be a number from 0"),
        ("budget = { time = 1 }", "must be a time"),
        ("budget = { time = 1ms }", "quoted"),
        ("evaluator = { kind = 'ntuple', network = 'x' }", "no network recipe named \"x\""),
        ("evaluator.weights = \"C:\\nets\\w\"", "'single quotes'"),
        ("exploration = 0,5", "without commas"),
        ("backup = “max”", "curly quotes"),
        ("backup =\u{a0}'max'", "no-break space"),
        ("budget = { 'a.b' = 1, a.b = 2 }", "given twice"),
        ("sweep.exploration = 1", "must be a list"),
        ("sweep.exploration = []", "swept over nothing"),
        ("sweep.exploration = [1, -1]", "not -1"),
        ("sweep.exploration = [1, 1.0]", "same variant twice"),
        ("sweep.budget.time = ['1 ms', '0.001s']", "twice: `uct[budget.time=1ms]`"),
        ("[agents.b]", "has no `kind`"),
        ("[agents.' b']", "start or end with a space"),
        ("[agents.\"\\u001b\"]", "control character"),
        ("[networks.n]", "needs `episodes`"),
    ] {
        assert_refused(&format!("{UCT}{line}"), &[], "e.toml:3", cause);
    }
}

#[test]
fn a_fault_in_the_experiment_is_named_with_its_line() {
    for (line, cause) in [
        ("games = 0", "from 1 to"),
        ("games = 2.5", "not 2.5"),
        ("games = '5'", "not \"5\""),
        ("seed = -1", "from 0 to"),
        ("size = '5x5'", "not a board size"),
        ("game = 5", "did you mean `games`?"),
        ("format_version = 2\nnovelty = true", "later release"),
        ("networks.n = { patterns = '4x6', episodes = 1, rate = 0 }", "`rate` must be above 0"),
        ("networks.n = { patterns = '4x6', episode = 1 }", "did you mean `episodes`?"),
    ] {
        assert_refused(&format!("\n{line}\n{UCT}"), &[], "e.toml:2", cause);
    }
    assert_refused("format_version = 1", &[], "e.toml", "no agents");
}

#[test]
fn limits_are_checked_before_a_sweep_is_expanded() {
    let axes = String::from_iter((0..70).map(|axis| format!("sweep.p{axis} = [1, 2]\n")));
    assert_refused(&format!("{UCT}{axes}"), &[], "e.toml:3", "limit of 10,000 variants");
    let many = format!("games = 60_000_000\n{UCT}sweep.leaves = [1, 2]");
    assert_refused(&many, &[], "e.toml:1", "limit of 100,000,000");
    assert_refused(&format!("{UCT}'{}' = 1", "a.".repeat(100_000)), &[], "e.toml:3", "nest");
}

fn specs(text: &str, settings: &[&str]) -> Vec<String> {
    plan(text, settings).unwrap().variants.iter().map(|it| it.spec.to_string()).collect()
}

#[test]
fn set_reads_numbers_and_words_as_people_type_them() {
    for (typed, read) in
        [(".5", "0.5"), ("+.5", "0.5"), ("5.", "5"), ("1.e-3", "0.001"), ("00.5", "0.5")]
    {
        let setting = format!("agents.uct.exploration={typed}");
        assert_eq!(specs(UCT, &[&setting]), [format!("mcts:exploration={read}")]);
    }
    let sweeps = ["agents.uct.sweep={exploration=[.5], selection=['puct'], budget.time=[.5ms]}"];
    assert_eq!(names(UCT, &sweeps), ["uct[exploration=0.5,selection=puct,budget.time=500us]"]);
    let other = ["agents.'a.b'.like=uct", "agents.'a.b'.evaluator={kind=\"heuristic\", edge=-.5}"];
    assert_eq!(specs(UCT, &other)[1], "mcts:evaluator.kind=heuristic,evaluator.edge=-0.5");
    assert_eq!(plan(UCT, &["description=Ann's, not Bo's"]).unwrap().description, "Ann's, not Bo's");
    assert_refused(&format!("{UCT}exploration = .5"), &[], "e.toml:3", "as in 0.5");
}

#[test]
fn like_takes_a_table_and_its_sweep_except_what_is_set_beside_it() {
    let model = format!(
        "{UCT}evaluator = {{ kind = 'heuristic', edge = 1 }}\nsweep.budget.simulations = [30, 100]\n"
    );
    let like = |lines: &str, settings: &[&str]| {
        let text = format!("[agents.b]\nlike = 'uct'\n{lines}\n{model}");
        let mut specs = specs(&text, settings);
        specs.truncate(specs.len() - 2);
        specs.join(" ").replace("evaluator.", "").replace("budget.", "")
    };
    assert_eq!(
        like("evaluator.empty = 2", &["agents.uct.evaluator.edge=3"]),
        "mcts:kind=heuristic,edge=3,empty=2,simulations=30 \
         mcts:kind=heuristic,edge=3,empty=2,simulations=100"
    );
    for (lines, expected) in [
        ("budget.simulations = 7", "mcts:kind=heuristic,edge=1,simulations=7"),
        ("sweep.budget.simulations = [7]", "mcts:kind=heuristic,edge=1,simulations=7"),
        ("budget.time = '1ms'", "mcts:kind=heuristic,edge=1,time=1ms"),
        ("sweep.budget.steps = [9]", "mcts:kind=heuristic,edge=1,steps=9"),
        ("budget.steps = 9\nevaluator.kind = 'zero'", "mcts:steps=9,kind=zero"),
        ("kind = 'greedy'", "greedy:kind=heuristic,edge=1"),
    ] {
        assert_eq!(like(lines, &[]), expected, "{lines}");
    }
}

#[test]
fn like_names_a_missing_table_and_a_circle() {
    let text = format!("{UCT}[agents.b]\nlike = 'utc'");
    assert_refused(&text, &[], "e.toml:4", "did you mean `uct`?");
    assert_refused(&text, &["agents.b.like=uct", "agents.uct.like=b"], "--set", "in a circle");
    let swept =
        format!("{UCT}sweep.evaluator = [{{}}]\n[agents.b]\nlike = 'uct'\nevaluator.depth = 1");
    assert_refused(&swept, &[], "e.toml:6", "swept as a whole");
}

#[test]
fn a_range_gives_round_values_from_end_to_end() {
    for (path, range, expected) in [
        (
            "exploration",
            "from = 0.01, to = 1.0, steps = 5, log = true",
            "0.01 0.03162 0.1 0.3162 1.0",
        ),
        ("exploration", "from = 1, to = 0, steps = 4", "1 0.6667 0.3333 0"),
        ("exploration", "from = 1000, to = 1010, steps = 5", "1000 1002.5 1005 1007.5 1010"),
        ("evaluator.edge", "from = -0.1, to = 0.2, steps = 4", "-0.1 0.0 0.1 0.2"),
        ("budget.simulations", "from = 10, to = 1000, steps = 5, log = true", "10 32 100 316 1000"),
        ("leaves", "from = 1, to = 3, steps = 9", "1 2 3"),
        ("budget.time", "from = '100us', to = '10ms', steps = 3, log = true", "100us 1ms 10ms"),
    ] {
        let text = format!("{UCT}evaluator.kind = 'heuristic'\nsweep.{path} = {{ {range} }}");
        let variants = plan(&text, &[]).unwrap().variants;
        let values = Vec::from_iter(variants.iter().map(|variant| variant.swept[0].1.as_str()));
        assert_eq!(values.join(" "), expected);
    }
}

#[test]
fn a_fault_in_a_range_is_named() {
    for (range, cause) in [
        ("from = 0, to = 1", "has no `steps`"),
        ("from = 0, steps = 2", "needs `to`"),
        ("from = 0, to = 1, step = 2", "did you mean `steps`?"),
        ("from = 0, to = 1, steps = 1", "from 2 to"),
        ("from = 0, to = 1, steps = 2, log = true", "above 0"),
        ("from = 1, to = 1, steps = 2", "equal ends"),
        ("from = 1, to = inf, steps = 2", "finite"),
        ("from = 1, to = '2s', steps = 2", "both ends alike"),
        ("from = -1, to = 1, steps = 3", "must be a number from 0"),
    ] {
        assert_refused(&format!("{UCT}sweep.exploration = {{ {range} }}"), &[], "e.toml:3", cause);
    }
}

#[test]
fn a_setting_is_left_out_where_it_has_no_effect_and_refused_if_it_never_has_one() {
    let text = format!("{UCT}sweep.power = [2, 4]\nsweep.backup = ['max', 'power_mean']");
    let expected =
        ["uct[backup=max]", "uct[power=2,backup=power_mean]", "uct[power=4,backup=power_mean]"];
    assert_eq!(names(&text, &[]), expected);
    assert_eq!(
        specs(&text, &["agents.uct.power=3"]),
        ["mcts:backup=max", "mcts:power=3,backup=power_mean"]
    );
    assert_refused(&text, &["agents.uct.backup=max"], "e.toml:3", "has no effect");

    let kinds = format!("{UCT}sweep = {{ kind = ['random', 'mcts'], leaves = [1, 2] }}");
    let expected = ["uct[kind=random]", "uct[kind=mcts,leaves=1]", "uct[kind=mcts,leaves=2]"];
    assert_eq!(names(&kinds, &[]), expected);
    assert_refused(
        &kinds.replace("leaves", "laeves"),
        &[],
        "e.toml:3",
        "unknown parameter `laeves`",
    );
}

#[test]
fn the_rules_of_games_are_read_and_their_faults_named() {
    let agents = format!("{UCT}[agents.b]\nlike = 'uct'");
    let keys = "goal.tile = 65536\nlargest_tile = 65536\nrecord = 'decisions'\nstop.margin = 0.02";
    let read = plan(&format!("{keys}\n{agents}"), &["stop.baseline=b"]).unwrap();
    assert_eq!((read.goal, read.record), (Some(Goal::Tile(65536)), Record::Decisions));
    assert_eq!(read.stop, Some(Stop { margin: 0.02, baseline: Some("b".into()) }));

    for (line, cause) in [
        ("goal = 2048", "must be a table"),
        ("goal = { tile = 2048, moves = 9 }", "takes one of"),
        ("goal.tile = 2000", "a power of two"),
        ("goal.tile = 65536\nlargest_tile = 32768", "from 8 to 32768"),
        ("goal.tilesum = 99", "did you mean `tile_sum`?"),
        ("stop.margin = 2", "0.02 for 2%"),
        ("stop = {}", "needs `margin`"),
        ("stop = { margin = 0.1, baseline = 'utc' }", "did you mean `uct`?"),
        ("record = 'all'", "\"moves\" or \"decisions\""),
        ("four_chance = 10", "from 0 to 1"),
        ("four_chance = nan", "from 0 to 1"),
        ("four_chance = '10%'", "from 0 to 1"),
        ("largest_tile = 2048", "32768 or 65536"),
        ("book = 5", "a file's name"),
        ("book = { agent = 'greedy', tile_sum = 100 }", "needs `positions`"),
        ("book = { agent = 'greedy', tile_sum = 100, moves_before_loss = 9 }", "not both"),
        ("book = { agent = 'gredy', tile_sum = 100, positions = 1 }", "did you mean `greedy`?"),
    ] {
        assert_refused(&format!("\n{line}\n{agents}"), &[], "e.toml:2", cause);
    }
    assert_refused(&format!("stop.margin = 0.1\n{UCT}"), &[], "e.toml:1", "two agents or more");
}

#[test]
fn a_name_with_dots_stays_whole_outside_the_agents() {
    let text = format!("{UCT}[figures.f]\nagents = {{ 'v1.2' = 'A' }}");
    let figures = plan(&text, &[]).unwrap().figures.unwrap();
    assert!(figures.at("f.agents").unwrap().get("v1.2").is_some());
}

proptest::proptest! {
    #[test]
    fn no_config_or_setting_panics(
        lines in r#"((agents|networks|\.|sweep|kind|like|from|to|budget|[\[\]{}=,'"\n1é]|'flat'){0,12}\n){0,3}"#,
        setting in r#"(agents|uct|\.|sweep|kind|budget|[\[\]{}=,'"1é ]){0,12}"#,
    ) {
        for outcome in [plan(&format!("{UCT}{lines}"), &[]), plan(UCT, &[&setting])] {
            assert!(outcome.err().is_none_or(|error| error.kind() == ErrorKind::Input));
        }
    }
}

#[test]
fn the_tune_table_changes_the_config_for_tuning_alone() {
    let text = format!(
        "games = 9\n{UCT}sweep.budget.time = ['1ms', '2ms']\n\
         [agents.b]\nlike = 'uct'\nexploration = 5\n[agents.c]\nkind = 'flat'\n\
         [tune]\ngames = 50\nseed = 1000\n\
         [tune.agents.uct]\n'budget.simulations' = 8\nsweep.exploration = [1, 2]"
    );
    assert_eq!((names(&text, &[]).len(), plan(&text, &[]).unwrap().games), (5, 9));

    let overrides = Overrides { seed: Some(7), ..Overrides::default() };
    let tuned =
        |text| Plan::for_tuning(Source::from_text("e", text), &overrides, &Registry::default());
    let plan = tuned(&text).unwrap();
    assert_eq!((plan.games, plan.seed), (50, 7));
    assert_eq!(plan.variants[3].spec.to_string(), "mcts:exploration=2,budget.simulations=8");
    assert_eq!(Vec::from_iter(plan.tables.iter().map(|it| it.is_for_tuning)), [true, true, false]);
    let misspelt = text.replace("tune.agents.uct", "tune.agents.utc");
    assert!(tuned(&misspelt).err().unwrap().to_string().contains("did you mean `uct`?"));
}
