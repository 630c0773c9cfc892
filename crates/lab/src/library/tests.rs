use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};

use engine::{Game, Size};

use super::*;
use crate::base::error::ErrorKind;
use crate::base::watch::{Observer, Progress, Watch};

const CONFIG: &str = r#"
games = 12

[agents.random]
kind = "random"

[agents.deep]
kind = "expectimax"
sweep."budget.depth" = [1]
"#;

fn plan(lab: &Lab) -> Plan {
    lab.plan(&Config::from_toml("mine", CONFIG).set("seed", 5)).unwrap()
}

fn games_in(folder: &Path) -> Vec<(String, u64, f64)> {
    let agents = Lab::default().load(folder).unwrap().agents();
    agents.into_iter().map(|agent| (agent.name, agent.games, agent.mean)).collect()
}

/// Cancels the run as soon as its games begin.
struct Impatient(Arc<OnceLock<Watch>>, Arc<Mutex<Vec<String>>>);

impl Observer for Impatient {
    fn note(&self, message: &str) {
        self.1.lock().unwrap().push(message.to_owned());
    }

    fn progress(&self, progress: &Progress<'_>) {
        assert_eq!((progress.unit, progress.total), ("games", 24));
        self.0.get().unwrap().cancel();
    }
}

#[test]
fn an_observer_hears_a_run_and_may_cancel_it_and_the_same_call_carries_on() {
    let (slot, notes) = (Arc::default(), Arc::default());
    let watch = Watch::new(Impatient(Arc::clone(&slot), Arc::clone(&notes)));
    let impatient = Lab::default().with_watch(slot.get_or_init(|| watch).clone());
    let (lab, scratch) = (Lab::default(), tempfile::tempdir().unwrap());
    let [stopped, clean] = ["stopped", "clean"].map(|name| scratch.path().join(name));

    let error = impatient.run(&plan(&lab), &RunOptions::in_folder(&stopped)).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    assert!(notes.lock().unwrap()[0].starts_with("Running mine"));
    for out in [&stopped, &clean] {
        lab.run(&plan(&lab), &RunOptions::in_folder(out)).unwrap();
    }
    assert_eq!(games_in(&stopped), games_in(&clean));
}

#[test]
fn a_run_that_fails_stops_no_other_work_of_its_lab() {
    let (lab, scratch) = (Lab::default(), tempfile::tempdir().unwrap());
    let mut advisor = lab.advisor("flat:budget.simulations=2000", Size::STANDARD).unwrap();
    let mut ask = || advisor.analyze(&[Game::new(Size::STANDARD, 1, 0)], 1).unwrap()[0].unwrap().0;
    let (alone, halt) = (ask(), lab.advisor("random", Size::STANDARD).unwrap().setup.cancel);
    // This is how a run ends its own searches when one of its agents fails.
    halt.store(true, Ordering::SeqCst);
    assert_eq!(ask(), alone);
    let results = lab.run(&plan(&lab), &RunOptions::in_folder(scratch.path())).unwrap();
    assert!(results.agents()[0].games == 12 && halt.load(Ordering::SeqCst));
}

#[test]
fn bad_input_is_an_error_of_its_own_kind() {
    let lab = Lab::default();
    let errors = [
        lab.plan(&Config::from_toml("mine", CONFIG).set("games", "many")).err(),
        Config::named("quickstrat").err(),
        lab.compare(&[""; 0], &CompareOptions::default()).err(),
        lab.players("mtcs", Size::STANDARD).err(),
        lab.players_of(&plan(&lab), "nobody").err(),
        lab.clone().with_threads(0).players("random", Size::STANDARD).err(),
    ];
    let causes = ["games", "quickstart", "at least one", "mcts", "nobody", "threads"];
    for (error, cause) in errors.map(Option::unwrap).iter().zip(causes) {
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_stored_config_with_every_key_and_parameter_of_the_first_release_plans() {
    let text = include_str!("../../tests/fixtures/release/every-key.toml");
    let plan = Lab::default().plan(&Config::from_toml("every-key", text)).unwrap();
    assert_eq!(plan.agents().count(), 43);
}
