//! Damaged input is refused or understood, and never causes a panic.
//!
//! For a longer search: `LAB_FUZZ_SECONDS=120 cargo test --workspace --lib fuzz`.

use std::fs;
use std::path::Path;

use engine::{Afterstate, Board, Size};
use search::learning::{Network, Recipe, Trainer};

use super::markdown::in_repository;
use super::mutation::fuzz;
use super::{plan, registry};
use crate::analysis::comparison::Comparison;
use crate::analysis::reading::LearningCurve;
use crate::base::error::{ErrorKind, Result};
use crate::experiment::boards::read_boards;
use crate::experiment::config::{Plan, Source, Space};
use crate::experiment::folder::Recordings;
use crate::show::plots::{self, Figure, FigureSpec};
use crate::show::tables::{self, Format};

/// Whether the input was accepted. A refusal must blame the input, and name its place.
fn is_accepted(outcome: Result<()>, folder: &Path) -> bool {
    let Err(error) = outcome else { return true };
    assert!(
        error.kind() == ErrorKind::Input && error.to_string().contains(folder.to_str().unwrap()),
        "{error}"
    );
    false
}

#[test]
fn boards() {
    let originals = [
        ("4x4", "2 2 . ./. 32768 . ./. 4 . ./0,0,0,8"),
        ("3x2", "[[2, 0, 4],\n [0, 8, 1024]]"),
        ("3x3", "0x0000030002010011"),
    ];
    fuzz(&originals.map(|(_, text)| text), 3000, |index, input| {
        let size: Size = originals[index].0.parse().unwrap();
        let Ok(board) = Board::parse(&String::from_utf8_lossy(input), size) else { return false };
        for text in [board.grid(size), board.to_string(), format!("{:?}", board.tiles(size))] {
            assert_eq!(Board::parse(&text, size), Ok(board));
        }
        true
    });
}

#[test]
fn files_of_boards() {
    let originals = [
        "# two\n2 2 . ./. 65536 . ./. 4 . ./. . . 8\n0x0000030002010011\n",
        "+--+--+--+--+\n| 2| 4|  |  |\n| 8|  |  |  |\n|  |  |  |  |\n|  |  |  | 2|\n+--+--+--+--+\n",
        "[[[2,0,0,0],\n [0,4,0,0],\n [0,0,0,0],\n [0,0,0,0]], \"0x0000000000000011\"]",
        "Games\nagent;final_board\na;0x0000000000000011\nb;\"2 . . ./. . . ./. . . ./. . . 4\"\n",
        "{\"board\":\"0x0000000000000011\",\"move\":null}\n{\"board\":\"0x0000000000000021\"}\n",
    ];
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("boards.txt");
    fuzz(&originals, 1500, |_, input| {
        fs::write(&file, input).unwrap();
        let boards = read_boards(&file, Size::STANDARD.into());
        let outcome = boards.map(|boards| {
            fs::write(&file, String::from_iter(boards.iter().map(|it| format!("{it}\n")))).unwrap();
            assert_eq!(read_boards(&file, Size::STANDARD.into()).unwrap(), boards);
        });
        is_accepted(outcome, folder.path())
    });
}

#[test]
fn figure_tables() {
    let originals = [
        "[figures.a]\nx = 'time'\nreferences = true\nx_scale = 'log'\nwidth = '3.3in'\nfont_size = 8",
        "[figures.b]\ny = 'reach_2048'\ntitle = 'T'\nheight = '9 cm'\ncaption = ''\ny_label = 'Y'",
        "[figures.c]\ny = 'reach'\nagents = { uct = 'U' }\ncolors = { uct = '#0072b2' }",
    ];
    let games = [in_repository("crates/lab/tests/fixtures/analysis/run")];
    let comparison = Comparison::read(&games, &Default::default()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("figures.toml");
    let draw_all = || {
        let specs =
            FigureSpec::read_all(Source::read(&file)?.figures_with(&Default::default())?.as_ref())?;
        specs.iter().try_for_each(|spec| plots::draw(&comparison, spec).map(|it| draw(&it)))
    };
    fuzz(&originals, 300, |_, input| {
        fs::write(&file, input).unwrap();
        is_accepted(draw_all(), folder.path())
    });
}

#[test]
fn configs() {
    const CONFIG: &str = r#"
games = 20
size = "4x4"
networks.n = { patterns = "012 45", episodes = 100, method = "td", rate = 0.1, threads = 1 }
[agents.uct]
kind = "mcts"
budget = { time = "1ms", steps = 100 }
evaluator = { kind = "rollout", depth = 4, finish = { kind = "ntuple", network = "n" } }
[agents.uct.sweep]
exploration = [0.1, 1]
"budget.simulations" = [8, 16]
[agents.deep]
kind = "expectimax"
sweep.evaluator = [{ kind = "heuristic", empty = 2 }, { kind = "zero" }]
[agents.other]
kind = "external"
command = ["agent", "--fast"]
timeout = "5s"
"#;
    const RULES: &str = r#"
book = { agent = "flat:budget.simulations=8", tile_sum = 100, positions = 4, seed = 2 }
goal = { tile = 256 }
stop = { margin = 0.02, baseline = "few" }
record = "decisions"
four_chance = 0.1
largest_tile = 65536
[agents.few]
kind = "mcts"
budget.simulations = 8
[agents.swept]
like = "few"
sweep.backup = ["max", "power_mean"]
sweep.power = { from = 1, to = 8, steps = 2, log = true }
[agents.timed]
like = "few"
sweep.budget.time = { from = "10us", to = "1ms", steps = 3 }
"#;
    let stored = fs::read_to_string(in_repository("crates/lab/tests/fixtures/run-v1/config.toml"));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("e.toml");
    let plan_of = |text: &[u8]| {
        fs::write(&file, text).unwrap();
        plan(file.to_str().unwrap())
    };
    fuzz(&[CONFIG, RULES, &stored.unwrap()], 1000, |_, input| {
        let outcome = plan_of(input).map(|plan| {
            // What `lab tune` prints for a variant must give that variant again.
            let variant = plan.variants.last().unwrap();
            if variant.blueprint.needs().is_empty() {
                let printed = format!("size = '{}'\n{}", plan.rules.size, variant.to_toml());
                let again = plan_of(printed.as_bytes()).unwrap();
                assert_eq!(again.variants[0].spec.to_string(), variant.spec.to_string());
            }
        });
        is_accepted(outcome, folder.path())
    });
}

#[test]
fn ranges_for_tuning() {
    const CONFIG: &str = r#"
book = { agent = "greedy", moves_before_loss = 25, positions = 4 }
[agents.uct]
kind = "mcts"
exploration = 0.5
sweep.exploration = { from = 0.01, to = 3, log = true }
sweep.leaves = { from = 1, to = 16 }
sweep.budget.time = { from = "10us", to = "1ms" }
sweep.backup = ["max", "power_mean"]
sweep.power = { from = 8, to = 2 }
"#;
    let (registry, origin) = (registry(), "e.toml");
    let explore = |text: &str| {
        let plan =
            Plan::for_tuning(Source::from_text(origin, text), &Default::default(), &registry)?;
        for table in &plan.tables {
            for space in Space::all_of(table, plan.rules, &registry)? {
                // Tuning checks the ends before it plays, so no point between them may be refused.
                space.starting_settings(&space.corners()?[0])?;
                space.variant(&space.start()).unwrap();
                space.variant(&[0.001, 0.37, 0.999].repeat(space.start().len())).unwrap();
            }
        }
        Ok(())
    };
    fuzz(&[CONFIG], 300, |_, input| {
        is_accepted(explore(&String::from_utf8_lossy(input)), Path::new(origin))
    });
}

#[test]
fn result_files() {
    let names = [
        "run/games.csv",
        "solved/games.csv",
        "run/latency.csv",
        "run/references.csv",
        "run/manifest.json",
        "curve.csv",
    ];
    let stored = in_repository("crates/lab/tests/fixtures/analysis");
    let originals = names.map(|name| fs::read(stored.join(name)).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let files = names.map(|name| folder.path().join(name));
    for (file, original) in files.iter().zip(&originals) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, original).unwrap();
    }
    fuzz(&originals, 300, |index, input| {
        let file = &files[index];
        fs::write(file, input).unwrap();
        let outcome = match names[index] {
            "curve.csv" => LearningCurve::read_all(&[file])
                .and_then(|curves| plots::learning_curve(&curves, false))
                .map(|it| draw(&it)),
            _ => show(file.parent().unwrap()),
        };
        fs::write(file, &originals[index]).unwrap();
        is_accepted(outcome, folder.path())
    });
}

fn show(folder: &Path) -> Result<()> {
    let comparison = Comparison::read(&[folder], &Default::default())?;
    for format in [Format::Table, Format::Csv, Format::Latex] {
        assert!(!tables::render(&comparison, format).is_empty());
    }
    plots::with_standard(&comparison, &[], usize::MAX, &Default::default()).iter().for_each(draw);
    Ok(())
}

fn draw(figure: &Figure) {
    let svg = figure.svg();
    let mut tags = svg.split('<').filter_map(|part| part.split('>').next());
    assert!(tags.all(|tag| !tag.contains("NaN") && !tag.contains("inf")), "{}", figure.name);
}

#[test]
fn weights() {
    let recipe = Recipe::new([("patterns", "0 5"), ("episodes", "2")]).unwrap();
    let mut trainer = Trainer::new(recipe, u64::MAX).unwrap();
    trainer.train_block(1, &Default::default()).unwrap();
    let sound = trainer.into_network();
    let mut file = Vec::new();
    sound.write(&mut file).unwrap();
    let (header, tables) =
        file[8..].split_at(u64::from_le_bytes(file[..8].try_into().unwrap()) as usize);

    fuzz(&[&file[..], header], 3000, |index, input| {
        // Most changes to a header would be refused for its length alone.
        let framed = [&(input.len() as u64).to_le_bytes(), input, tables].concat();
        let Ok(network) = Network::read([input, &framed][index], 1 << 20) else { return false };
        assert_eq!(network.hash(), sound.hash());
        assert!(network.value(Afterstate::from_bits(u64::MAX)).is_finite());
        true
    });
}

#[test]
fn recordings() {
    let names = ["manifest.json", "games.journal"];
    let stored = in_repository("crates/lab/tests/fixtures/run-v2/finished");
    let originals = names.map(|name| fs::read(stored.join(name)).unwrap());
    let folder = tempfile::tempdir().unwrap();
    fuzz(&originals, 600, |damaged, input| {
        for (index, name) in names.iter().enumerate() {
            let content = if index == damaged { input } else { &originals[index] };
            fs::write(folder.path().join(name), content).unwrap();
        }
        let outcome = Recordings::open(folder.path()).and_then(|run| {
            run.games().try_for_each(|game| game.map(|game| game.steps().for_each(drop)))
        });
        is_accepted(outcome, folder.path())
    });
}
