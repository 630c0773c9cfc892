//! This build against another build of `lab`. All cases take about twenty minutes, and need an idle core.
//!
//! ```sh
//! cargo bench -p benches --bench against -- /absolute/path/to/lab
//! cargo bench -p benches --bench against -- /absolute/path/to/lab flat mcts --backend avx2
//! ```
//!
//! Names after the path select cases, and the options after those go to this build's commands
//! alone. The builds take turns, so that a machine whose speed drifts treats them alike.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs};

/// With this set, the benchmark is the lab.
const AS_LAB: &str = "BENCH_AS_LAB";

#[derive(Clone, Copy)]
enum Work {
    /// One game a turn of an agent with so many simulations a move, timed by its thinking.
    Game(&'static str, u32, &'static str),
    /// So many games of it, timed by the wall clock.
    Games(u32, &'static str, u32, &'static str),
    /// A command that does the same work in both builds.
    Command(&'static str),
}

/// Settings are lines of TOML. Those that are the config's, and not the agent's, start with a slash.
#[rustfmt::skip]
const CASES: [(&str, Work); 18] = [
    ("flat", Work::Game("flat", 1600, "")),
    ("flat_4x3", Work::Game("flat", 400, "/size='4x3'")),
    ("flat_3x3", Work::Game("flat", 400, "/size='3x3'")),
    ("mcts", Work::Game("mcts", 6400, "")),
    ("guided", Work::Game("mcts", 600, "evaluator.policy='guided'")),
    ("one_leaf", Work::Game("mcts", 100, "leaves=1 rollouts=1")),
    ("uct", Work::Game("mcts", 400, UCT)),
    ("uct_256", Work::Games(256, "mcts", 400, UCT)),
    ("max", Work::Game("mcts", 1000, "evaluator.kind='heuristic'")),
    ("power_mean", Work::Game("mcts", 1000, "evaluator.kind='heuristic' backup='power_mean'")),
    ("puct", Work::Game("mcts", 500, "evaluator.kind='heuristic' selection='puct'")),
    ("ucb1_tuned", Work::Game("mcts", 500, "evaluator.kind='heuristic' selection='ucb1_tuned'")),
    ("widening", Work::Game("mcts", 200, "evaluator.kind='heuristic' chance='widening' expand='board'")),
    ("expectimax", Work::Game("expectimax", 1000, "evaluator.kind='heuristic'")),
    ("network", Work::Game("mcts", 400, NETWORK)),
    ("random", Work::Command("run quickstart --only random --games 100000 --threads 1 --out out")),
    ("solve", Work::Command("solve --size 3x3 --threads 1")),
    ("train", Work::Command("train --patterns 4x6 --moves 20000000 --out n.safetensors")),
];

/// Textbook UCT, spelled out for a build that has no presets.
const UCT: &str = "selection='ucb1' root='selection' backup='mean' chance='sampled' scaling='none' \
    exploration=300 final='visits' expand='move' reuse=false sharing=false leaves=1 rollouts=1 \
    evaluator.objective='score'";
const NETWORK: &str = "evaluator.kind='ntuple' evaluator.network='n' \
    /networks.n.patterns='4x6' /networks.n.moves=20000000";

struct Build<'a> {
    program: PathBuf,
    options: &'a [String],
    /// What games need is prepared once, and outside the timing.
    cache: &'a Path,
}

fn main() -> ExitCode {
    if env::var_os(AS_LAB).is_some() {
        return lab::main();
    }
    let arguments: Vec<_> = env::args().skip(1).filter(|word| word != "--bench").collect();
    measure(&arguments)
        .inspect_err(|cause| eprintln!("{cause}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn measure(arguments: &[String]) -> Result<(), String> {
    let (other, rest) = arguments
        .split_first()
        .filter(|(path, _)| Path::new(path).is_absolute() && Path::new(path).is_file())
        .ok_or("give the absolute path of another build of lab, after `--`")?;
    let (names, options) = rest.split_at(rest.iter().take_while(|it| !it.starts_with('-')).count());
    let known = CASES.map(|(name, _)| name);
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no case `{name}`; the cases are {}", known.join(", ")));
    }
    let cache = tempfile::tempdir().unwrap();
    let builds = [
        Build { program: env::current_exe().unwrap(), options, cache: cache.path() },
        Build { program: other.into(), options: &[], cache: cache.path() },
    ];
    println!("{:<12} {:>8} {:>8}  {:<16} speed-up (range)", "case", "this", "other", "");
    for (name, work) in CASES {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            println!("{name:<12} {}", compare(&builds, work)?);
        }
    }
    Ok(())
}

fn compare(builds: &[Build; 2], work: Work) -> Result<String, String> {
    let (turns, unit) = match work {
        Work::Game(..) => (9, "ns a simulation"),
        Work::Games(..) => (1, "ns a simulation"),
        Work::Command(_) => (3, "seconds"),
    };
    let mut times = vec![[0.0; 2]; turns];
    for (turn, times) in times.iter_mut().enumerate() {
        for side in [turn % 2, 1 - turn % 2] {
            times[side] = builds[side].time(work, turn)?;
        }
    }
    let [this, other] = [0, 1].map(|side| spread(times.iter().map(|it| it[side]))[1]);
    let [low, median, high] = spread(times.iter().map(|[this, other]| other / this));
    Ok(format!("{this:8.1} {other:8.1}  {unit:<16} {median:.2} ({low:.2}-{high:.2})"))
}

impl Build<'_> {
    fn time(&self, work: Work, seed: usize) -> Result<f64, String> {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        let (games, kind, budget, settings) = match work {
            Work::Command(line) => return self.run(line, folder, folder),
            Work::Game(kind, budget, settings) => (1, kind, budget, settings),
            Work::Games(games, kind, budget, settings) => (games, kind, budget, settings),
        };
        let lines = settings.split_whitespace().map(|setting| match setting.strip_prefix('/') {
            Some(setting) => format!("{setting}\n"),
            None => format!("agents.only.{setting}\n"),
        });
        let agent = format!("agents.only.kind='{kind}'\nagents.only.budget.simulations={budget}");
        fs::write(folder.join("one.toml"), String::from_iter(lines) + &agent).unwrap();
        let line = format!("run one.toml --games {games} --seed {seed} --threads 1 --out out");
        let seconds = self.run(&line, folder, self.cache)?;
        let [simulations, thought] = ["simulations", "think_ns"].map(|it| total(folder, it));
        Ok(if games > 1 { 1e9 * seconds } else { thought } / simulations)
    }

    /// The seconds that a command line takes.
    fn run(&self, line: &str, folder: &Path, cache: &Path) -> Result<f64, String> {
        let mut command = Command::new(&self.program);
        command.args(line.split_whitespace()).args(self.options).current_dir(folder);
        let failed = |cause: String| format!("{} failed: {cause}", self.program.display());
        let started = Instant::now();
        let output = command.env(AS_LAB, "1").env("LAB_CACHE_DIR", cache).output();
        let output = output.map_err(|cause| failed(cause.to_string()))?;
        match output.status.success() {
            true => Ok(started.elapsed().as_secs_f64()),
            false => Err(failed(String::from_utf8_lossy(&output.stderr).into())),
        }
    }
}

/// The sum of a column of the games that were played in `folder`.
fn total(folder: &Path, column: &str) -> f64 {
    let mut games = csv::Reader::from_path(folder.join("out/games.csv")).unwrap();
    let place = games.headers().unwrap().iter().position(|name| name == column).unwrap();
    games.records().map(|game| game.unwrap()[place].parse::<f64>().unwrap()).sum()
}

/// The least, the median and the greatest.
fn spread(numbers: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    [0, numbers.len() / 2, numbers.len() - 1].map(|index| numbers[index])
}
