//! A recorded game, the agents that can be asked about it, and the trees that chose its moves.

use std::path::Path;

use search::{Decision, suggest};

use super::lab::Lab;
use super::players::recipes;
use super::timeline::Timeline;
use crate::base::error::{Error, Result};
use crate::experiment::advisor::{Advisor, Question};
use crate::experiment::folder::Recordings;
use crate::show::position::tree::Tree;

/// Marks a name as that of a run's agent, as in a config's `[agents.NAME]`.
const OWN: &str = "agents.";
/// An agent that plays differently may still agree on a few moves, but not on this many.
const LEAST_CHECKED: usize = 100;

pub(crate) struct Replay<'a> {
    pub(crate) timeline: Timeline,
    lab: &'a Lab,
    recordings: Recordings,
    agent: &'a str,
    number: u64,
}

impl<'a> Replay<'a> {
    pub(crate) fn open(lab: &'a Lab, folder: &Path, agent: &'a str, number: u64) -> Result<Self> {
        let recordings = Recordings::open(folder)?;
        let timeline = Timeline::recorded(&recordings, agent, number)?;
        Ok(Self { timeline, lab, recordings, agent, number })
    }

    /// One of the run's agents, or a typed one.
    pub(crate) fn advisor(&self, name: &str) -> Result<Advisor> {
        let (lab, run) = (self.lab, &self.recordings.manifest);
        let kinds = || lab.registry.agents().map(|(kind, _)| kind as &str);
        let is_kind = kinds().any(|kind| Some(kind) == name.split(':').next().map(str::trim));
        let own = run.agent(self.agent)?;
        let bare = name.strip_prefix(OWN).unwrap_or(name);
        let problem = match (run.agent(name).or_else(|_| run.agent(bare)), is_kind) {
            (Ok(agent), false) if agent.arena != own.arena => "an agent of another game".to_owned(),
            (Ok(agent), false) => return lab.recorded(agent, run),
            (Err(_), true) => {
                return lab.typed(name, run.rules_of(own)?, &recipes(run.arena_of(own)));
            }
            (Ok(_), true) => format!(
                "both one of the run's agents and a kind; write `{OWN}{name}` for the agent, or \
                 `{name}:` for the kind with its defaults"
            ),
            (Err(_), false) => {
                let names = run.agents.iter().map(|agent| agent.name.as_str());
                let advice = suggest(bare, names.chain(kinds()));
                format!("neither one of the run's agents nor a kind; {advice}")
            }
        };
        Err(Error::input(format!("`{name}` is {problem}")).at("--ask"))
    }

    /// The tree behind the move at the timeline's place. The agent plays again from the first move,
    /// since its generator and its tree carry over.
    pub(crate) fn tree(&mut self, max_nodes: usize) -> Result<Tree> {
        let (run, timeline, name) = (&self.recordings.manifest, &mut self.timeline, self.agent);
        let wanted = timeline.place();
        let mut player = self.lab.recorded(run.agent(name)?, run)?.seeded(run.seed);
        if timeline.next_move().is_none() {
            return Err(Error::input(
                "no move was played from the last position, so it has no tree",
            )
            .with_help("--at -1 is the position before the last move"));
        }
        if player.blueprint.budget().time.is_some() {
            return Err(Error::input(format!(
                "`{name}` had a time budget, so its search cannot be repeated"
            ))
            .with_help("record = \"decisions\" keeps its values and visits"));
        }
        let moves = timeline.move_count().min(LEAST_CHECKED.max(wanted + 1));
        let (mut counter, mut tree) = (self.lab.watch.counter(0, moves as u64, "moves"), None);
        let is_study = run.arena_of(run.agent(name)?).study.is_some();
        let question = if is_study { Question::Study } else { Question::Move };
        player.start_game(self.number)?;
        for place in 0..moves {
            timeline.go_to(place);
            let (decision, _) = player.ask(timeline.game(), question)?;
            if !is_as_recorded(decision, timeline) {
                let message =
                    format!("`{name}` no longer plays as recorded: after {place} moves it differs");
                return Err(Error::input(message).with_help(
                    "use the build of lab that made the run; manifest.json names its commit",
                ));
            }
            if place == wanted && decision.tree.is_some() {
                tree = Tree::of(&player, timeline.game(), max_nodes);
            }
            counter.advance(1);
        }
        if let Some(tree) = &mut tree {
            tree.solution = self.lab.solution(timeline.game().rules(), Some(&player))?;
        }
        tree.ok_or_else(|| {
            Error::input(format!("`{name}` grew no tree for this move")).with_help(
                "`mcts` keeps a tree, except for a move that is forced or taken from a table",
            )
        })
    }
}

fn is_as_recorded(decision: Decision, timeline: &Timeline) -> bool {
    let visits = |of: Decision| of.estimates.map(|estimate| estimate.map_or(0, |it| it.visits));
    timeline.next_move().is_some_and(|(played, _)| played == decision.direction)
        && timeline.decision().is_none_or(|recorded| visits(recorded) == visits(decision))
}
