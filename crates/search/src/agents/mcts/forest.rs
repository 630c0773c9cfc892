//! The `mcts` agent: one tree, or several that search side by side and are joined at the root.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use engine::{Move, Rng, agent_rng};

use super::settings::Settings;
use super::single::Mcts;
use super::verdict::Verdict;
use super::view::view;
use crate::contract::agent::{Agent, Decision, GameStart};
use crate::contract::batching::Company;
use crate::contract::budget::{Meter, Work};
use crate::contract::error::AgentError;
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::AgentRecipe;
use crate::contract::tree_view::TreeNode;
use crate::contract::turn::{Question, Turn};

/// More trees than this add next to nothing to a search that was not asked for them.
const MOST_ON_IDLE_THREADS: usize = 8;
/// A thread that has just searched looks for the next move this long before it sleeps, since waking
/// it would take a good part of a short budget.
const VIGIL: Duration = Duration::from_micros(100);

pub(crate) fn configure(params: &mut Params) -> Result<AgentRecipe, ParamError> {
    configure_with(params, false)
}

/// If it `takes_idle_threads`, it grows a tree on each.
pub(crate) fn configure_with(
    params: &mut Params,
    takes_idle_threads: bool,
) -> Result<AgentRecipe, ParamError> {
    let (settings, prototypes, evaluator) = Settings::read(params)?;
    let (prototypes, budget) = (Arc::new(prototypes), params.demands.budget);
    Ok(AgentRecipe::new(move |setup| {
        let trees = match takes_idle_threads {
            true => (1 + setup.idle_threads).min(MOST_ON_IDLE_THREADS),
            false => settings.trees,
        };
        let threads = setup.threads_a_player.unwrap_or(trees).clamp(1, trees);
        if threads < trees && budget.time.is_some() {
            let need = format!("`trees = {trees}` needs {trees} threads under a time budget");
            return Err(format!("{need}, but has {threads}").into());
        }
        let tree = |number| -> Result<Mcts, AgentError> {
            Ok(Mcts::new(settings, prototypes.clone(), evaluator.valuer(setup)?, number))
        };
        let mut groves = Vec::from_iter((0..threads).map(|_| Grove::default()));
        for number in 1..trees {
            let meter = Meter::new(budget, setup.cancel.clone());
            let (mcts, rng) = (tree(number)?, agent_rng(0, 0));
            groves[number % threads].push(Companion { mcts, number, meter, rng, found: None });
        }
        let helpers = (1..threads).map(|_| Helper::start()).collect::<Result<_, _>>()?;
        Ok(Forest { first: tree(0)?, groves, helpers })
    }))
}

struct Forest {
    /// It searches with the player's own generator and meter.
    first: Mcts,
    /// The other trees of each thread. The first thread is the caller's.
    groves: Vec<Grove>,
    helpers: Vec<Helper>,
}

type Grove = Vec<Companion>;

/// A tree beside the first, with the whole budget to itself.
struct Companion {
    mcts: Mcts,
    number: usize,
    meter: Meter,
    rng: Rng,
    found: Option<(Result<Option<Verdict>, AgentError>, Work)>,
}

impl Agent for Forest {
    fn start_game(&mut self, start: &GameStart) -> Result<(), AgentError> {
        self.first.start_game();
        for tree in self.groves.iter_mut().flatten() {
            tree.mcts.start_game();
            tree.meter.start_game();
            tree.rng = agent_rng(start.seed, tree.number as u64);
        }
        Ok(())
    }

    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        const PANICKED: &str = "the thread of one of its trees panicked";
        let order = (turn.question, turn.meter.share, turn.meter.started);
        for (helper, grove) in self.helpers.iter().zip(&mut self.groves[1..]) {
            helper.orders.send((std::mem::take(grove), order)).map_err(|_| PANICKED)?;
        }
        let first = self.first.search(turn);
        search_all(&mut self.groves[0], order);
        for (helper, grove) in self.helpers.iter().zip(&mut self.groves[1..]) {
            *grove = receive(&helper.done).ok_or(PANICKED)?;
        }
        // Trees are joined in the order of their numbers, whichever threads they were on.
        let (mut verdict, threads) = (first?, self.groves.len());
        for number in 1..=self.groves.iter().map(Vec::len).sum() {
            let tree = self.groves[number % threads].iter_mut().find(|it| it.number == number);
            let (other, work) = tree.and_then(|tree| tree.found.take()).ok_or(PANICKED)?;
            verdict = verdict.zip(other?).map(|(ours, theirs)| ours.joined(theirs));
            turn.meter.add_from_elsewhere(work);
        }
        Ok(match verdict {
            Some(verdict) => verdict.decision(&self.first.state.settings, turn.rng),
            None => {
                let forced = turn.forced_move().ok_or("no move was searched")?;
                let policy = Some(Move::ALL.map(|it| f32::from(it == forced)));
                Decision { policy, ..Decision::new(forced) }
            }
        })
    }

    fn tree(&self, max_nodes: usize) -> Option<TreeNode> {
        view(&self.first.state, max_nodes)
    }
}

/// What to search, with what share of the budget, and when the move began.
type Order = (Question, f64, Instant);

fn search_all(grove: &mut Grove, (question, share, started): Order) {
    for Companion { mcts, meter, rng, found, .. } in grove {
        meter.start_move(share);
        meter.started = started;
        let company = &Company::default();
        let verdict = mcts.search(&mut Turn { question, rng, meter, salvaged: None, company });
        let failure = meter.failure.take().or(company.failure.take());
        *found = Some((failure.map_or(verdict, Err), meter.end_move()));
    }
}

/// A thread that searches the groves that it is sent, and sends them back. It ends with its agent.
struct Helper {
    orders: Sender<(Grove, Order)>,
    done: Receiver<Grove>,
}

impl Helper {
    fn start() -> std::io::Result<Self> {
        let ((orders, inbox), (outbox, done)) = (channel(), channel());
        std::thread::Builder::new().name("tree".into()).spawn(move || {
            while let Some((mut grove, order)) = receive(&inbox) {
                search_all(&mut grove, order);
                let _agent_is_gone = outbox.send(grove);
            }
        })?;
        Ok(Self { orders, done })
    }
}

fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    let since = Instant::now();
    while since.elapsed() < VIGIL {
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => std::hint::spin_loop(),
            received => return received.ok(),
        }
    }
    receiver.recv().ok()
}
