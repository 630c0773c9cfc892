//! Runs with agents of their own, which the command cannot have.

use std::error::Error as _;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use search::{Agent, AgentError, AgentRecipe, Decision, Registry, Request, SharedEvaluator};
use search::{Turn, Value};

use super::{Experiment, Machine};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::experiment::config::{Overrides, Plan, Source};
use crate::experiment::folder::{Manifest, layout};

/// Plays `config` into `out`, and returns its rows without their times.
fn run(config: &str, registry: &Registry, threads: usize, out: &Path) -> Result<Vec<String>> {
    let plan = &Plan::new(Source::from_text("test", config), &Overrides::default(), registry)?;
    let machine = &Machine { threads: Some(threads), ..Machine::default() };
    let watch = &Watch::default();
    Experiment {
        plan,
        registry,
        machine,
        shard: None,
        only: &[],
        out,
        fresh: false,
        vouch: &[],
        watch,
    }
    .play()?;
    let mut reader = csv::Reader::from_path(out.join(layout::GAMES)).unwrap();
    let time = reader.headers().unwrap().iter().position(|column| column == "think_ns").unwrap();
    let untimed = |row: csv::StringRecord| {
        let mut cells = Vec::from_iter(&row);
        cells.remove(time);
        cells.join(",")
    };
    Ok(reader.records().map(|row| untimed(row.unwrap())).collect())
}

/// Takes the legal move at this place, counted round.
#[derive(Clone, Copy)]
struct Nth(usize);

impl Agent for Nth {
    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        let count = turn.slides().len();
        Ok(Decision::new(turn.slides().nth(self.0 % count).unwrap().direction))
    }
}

/// A later build has another default for `place`, and a new `shift`, which used to be 0.
fn build(is_later: bool) -> Registry {
    Registry::default().with_agent("nth", "", move |params| {
        let mut place = params.integer("place", is_later.into(), 0..=3, "")?;
        if is_later {
            place += params.integer("shift", 1, 0..=3, "")?;
            params.when_absent("shift", Value::Integer(0));
            params.flag("harmless", true, "")?;
        }
        Ok(AgentRecipe::new(move |_| Ok(Nth(place as usize))))
    })
}

#[test]
fn a_folder_carries_on_with_its_own_values_though_defaults_have_changed() {
    let config =
        |games: u64, more: &str| format!("games = {games}\n[agents.a]\nkind = 'nth'\n{more}");
    let scratch = tempfile::tempdir().unwrap();
    let run = |config: String, is_later, out| {
        run(&config, &build(is_later), 1, &scratch.path().join(out))
    };
    let as_before = run(config(4, ""), false, "before").unwrap();
    assert_ne!(run(config(4, ""), true, "later").unwrap(), as_before);

    run(config(1, ""), false, "r").unwrap();
    let refusal = run(config(2, "shift = 2"), true, "r").unwrap_err().to_string();
    assert!(refusal.contains("`shift` was 0, and is now 2"), "{refusal}");
    let recorded = Manifest::read(&scratch.path().join("r")).unwrap();
    let spec = recorded.agents[0]
        .spec(&build(true), recorded.rules_of(&recorded.agents[0]).unwrap())
        .unwrap();
    assert!(spec.to_string().starts_with("nth:place=0") && spec.to_string().contains("shift=0"));
    for games in [2, 3] {
        assert_eq!(run(config(games, ""), true, "r").unwrap(), as_before[..games as usize]);
    }
    assert_eq!(run(config(4, "place = 0\nshift = 0"), true, "r").unwrap(), as_before);

    // It is now the user who changes the values, by taking them out.
    let refusal = run(config(5, ""), true, "r").unwrap_err().to_string();
    assert!(refusal.contains("`place` was 0, and is now 1"), "{refusal}");
}

/// Values empty cells, notes its largest batch, and fails once it has answered `calls_left` times.
struct Room {
    largest_batch: Arc<AtomicUsize>,
    calls_left: u32,
}

impl SharedEvaluator for Room {
    fn evaluate(&mut self, request: Request<'_>) -> Result<(), AgentError> {
        let tired = || io::Error::new(io::ErrorKind::QuotaExceeded, "tired");
        self.calls_left = self.calls_left.checked_sub(1).ok_or_else(tired)?;
        self.largest_batch.fetch_max(request.afterstates.len(), Ordering::Relaxed);
        for (value, after) in request.values.iter_mut().zip(request.afterstates) {
            *value = 100.0 * after.as_board().empty_count(request.size) as f32;
        }
        Ok(())
    }
}

fn with_room(largest_batch: &Arc<AtomicUsize>, calls_left: u32) -> Registry {
    let largest_batch = largest_batch.clone();
    Registry::default().with_evaluator("room", "", move |params| {
        let largest_batch = largest_batch.clone();
        params.shared_evaluator(move |_| {
            Ok(Room { largest_batch: largest_batch.clone(), calls_left })
        })
    })
}

fn room_config(in_flight: u32) -> String {
    let evaluator = format!("evaluator = {{ kind = 'room', games = {in_flight} }}");
    format!(
        "games = 20\ngoal.moves = 40\n[agents.random]\nkind = 'random'\n\
         [agents.greedy]\nkind = 'greedy'\n{evaluator}\n\
         [agents.mcts]\nkind = 'mcts'\nbudget.simulations = 10\n{evaluator}"
    )
}

#[test]
fn games_in_flight_fill_the_batches_and_change_no_game() {
    let play = |in_flight, threads| {
        let (out, largest) = (tempfile::tempdir().unwrap(), Arc::default());
        let rows =
            run(&room_config(in_flight), &with_room(&largest, u32::MAX), threads, out.path());
        (rows.unwrap(), largest.load(Ordering::Relaxed))
    };
    let (alone, batch_alone) = play(1, 1);
    for threads in [1, 3] {
        let (together, batch) = play(8, threads);
        assert_eq!(together, alone);
        assert!(batch > 2 * batch_alone && batch <= 8 * batch_alone, "{batch} for {batch_alone}");
    }
}

#[test]
fn an_evaluators_error_comes_back_with_its_source_and_finished_games_are_kept() {
    let (out, config) = (tempfile::tempdir().unwrap(), room_config(8));
    let error = run(&config, &with_room(&Arc::default(), 60), 1, out.path()).unwrap_err();
    assert!(error.to_string().contains("agent `greedy` failed in game "), "{error}");
    let source = error.source().and_then(|source| source.downcast_ref::<io::Error>());
    assert_eq!(source.map(io::Error::kind), Some(io::ErrorKind::QuotaExceeded));
    let rows = fs::read_to_string(out.path().join(layout::GAMES)).unwrap();
    assert_eq!(rows.matches("\ngreedy,").count(), 8);
}

#[test]
fn a_change_of_a_users_own_rust_is_refused() {
    let build = |place| {
        Registry::default()
            .with_agent("nth", "", move |_| Ok(AgentRecipe::new(move |_| Ok(Nth(place)))))
    };
    let (out, config) = (tempfile::tempdir().unwrap(), "games = 2\nagents.a.kind = 'nth'");
    for _ in 0..2 {
        run(config, &build(0), 1, out.path()).unwrap();
    }
    let refusal = run(config, &build(1), 1, out.path()).unwrap_err().to_string();
    assert!(refusal.contains("agent `a`: its answers"), "{refusal}");
}
