//! Playing one game and measuring it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering;

use engine::Game;
use search::{AgentError, Budget, Seat, Setup, TreeStats};

use super::judge::Judge;
use crate::experiment::book::Book;
use crate::experiment::config::{Plan, Record, Variant};
use crate::experiment::folder::{
    Decisions, GameRecord, Judgement, Moves, Regret, Start, TreeMeans,
};

/// All that a game depends on, but for its agent and its number.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub(super) plan: &'a Plan,
    pub(super) book: Option<&'a Book>,
    pub(super) setup: &'a Setup,
    /// With one, a game is a single decision.
    pub(super) judge: Option<&'a Judge>,
}

/// An agent's error, or its panic, and where it struck.
pub(super) struct Failure {
    /// It continues `agent X failed`.
    pub(super) place: String,
    pub(super) cause: AgentError,
}

/// The running totals of a game. One is reused from game to game.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) move_times_ns: Vec<u64>,
    /// Whether a tree stopped growing at its cap.
    pub(super) capped: bool,
    moves: Moves,
    decisions: Decisions,
    descents: u64,
    simulations: u64,
    steps: u64,
    trees: u64,
    tree_depth: u64,
    tree_nodes: u64,
    regret: f64,
    optimal_moves: u64,
    judged: Option<(Judgement, Regret)>,
}

impl Conditions<'_> {
    /// Plays game `number` to its end or its goal. `None` if it was cancelled, since its last move
    /// is then unsound.
    pub(super) fn play(
        self,
        variant: &Variant,
        seat: &mut Seat,
        number: u64,
        tally: &mut Tally,
    ) -> Result<Option<GameRecord>, Failure> {
        let Self { plan, book, setup, .. } = self;
        tally.clear();
        let start = book.map(|book| book.start(number));
        let start = start.map(|(number, board)| Start { number, board });
        let mut game = match start {
            Some(start) => Game::from_board(plan.rules, start.board, plan.seed, number),
            None => Game::new(plan.rules, plan.seed, number),
        };
        let success = |game: &Game| plan.goal.map(|goal| goal.is_reached(game));
        let is_cancelled = || setup.cancel.load(Ordering::Relaxed);
        let outcome = without_panic(|| {
            seat.start_game(plan.seed, number)?;
            let has_ended = |game: &Game| game.is_over() || success(game) == Some(true);
            while !has_ended(&game) && tally.judged.is_none() && !is_cancelled() {
                tally.play_move(variant, seat, &mut game, self)?;
            }
            Ok(())
        });
        if is_cancelled() {
            return Ok(None);
        }
        let place = || format!("in game {number}, on board {}", game.true_board());
        outcome.map_err(|cause| Failure { place: place(), cause })?;
        Ok(Some(GameRecord {
            start,
            success: success(&game),
            ..tally.record(number, &game, setup)
        }))
    }
}

/// Runs an agent's code, and turns a panic into an error so that the finished games are saved.
pub(super) fn without_panic<T>(
    run: impl FnOnce() -> Result<T, AgentError>,
) -> Result<T, AgentError> {
    panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err("it panicked".into()))
}

impl Tally {
    /// The moves that a cancelled game has made, with the one that was cut short as a fraction.
    pub(super) fn moves_worth(&self, budget: Budget) -> f64 {
        let used = [
            (self.descents, budget.descents),
            (self.simulations, budget.simulations),
            (self.steps, budget.steps),
        ];
        let worths = used.iter().filter_map(|&(used, limit)| Some(used as f64 / limit? as f64));
        worths.fold(self.moves.count().saturating_sub(1) as f64, f64::max)
    }

    /// The descents and the simulations of each of so many moves, if it has made any.
    pub(super) fn effort(&self, moves: f64) -> Option<[f64; 2]> {
        (self.simulations > 0)
            .then(|| [self.descents, self.simulations].map(|it| it as f64 / moves))
    }

    fn clear(&mut self) {
        let mut move_times_ns = std::mem::take(&mut self.move_times_ns);
        move_times_ns.clear();
        *self = Self { move_times_ns, ..Self::default() };
    }

    fn play_move(
        &mut self,
        variant: &Variant,
        seat: &mut Seat,
        game: &mut Game,
        Conditions { plan, setup, judge, .. }: Conditions,
    ) -> Result<(), AgentError> {
        // A study wants values even where the move is forced.
        let (decision, work) =
            if judge.is_some() { seat.analyze(&*game)? } else { seat.choose(&*game)? };
        self.move_times_ns.push(work.time.as_nanos() as u64);
        self.descents += work.descents;
        self.simulations += work.simulations;
        self.steps += work.steps;
        self.moves.push(decision.direction);
        if plan.record == Record::Decisions {
            self.decisions.push(&decision);
        }
        if let Some(TreeStats { depth, nodes, capped, .. }) = decision.tree {
            self.trees += 1;
            self.tree_depth += u64::from(depth);
            self.tree_nodes += nodes;
            self.capped |= capped;
        }
        if let Some(judge) = judge {
            self.judged = Some(judge.judge(variant, &decision, game, setup)?);
        } else if let Some(solution) = setup.solution() {
            let regret = solution.regret(game.board(), decision.direction);
            let regret = regret.ok_or("the solution does not cover this board")?;
            self.regret += regret;
            self.optimal_moves += u64::from(regret == 0.0);
        }
        game.play(decision.direction)?;
        Ok(())
    }

    fn record(&mut self, number: u64, game: &Game, setup: &Setup) -> GameRecord {
        let mean = |total: u64| total as f64 / self.trees as f64;
        let solved = setup.solution().map(|_| Regret {
            total: self.regret,
            optimal_share: self.optimal_moves as f64 / game.moves() as f64,
        });
        GameRecord {
            game: number,
            score: game.score(),
            start: None,
            final_board: game.true_board(),
            success: None,
            descents: Some(self.descents),
            simulations: self.simulations,
            steps: self.steps,
            think_ns: self.move_times_ns.iter().sum(),
            tree: (self.trees > 0)
                .then(|| TreeMeans { depth: mean(self.tree_depth), nodes: mean(self.tree_nodes) }),
            regret: self.judged.map(|(_, regret)| regret).or(solved),
            judgement: self.judged.map(|(judgement, _)| judgement),
            moves: std::mem::take(&mut self.moves),
            decisions: std::mem::take(&mut self.decisions),
        }
    }
}
