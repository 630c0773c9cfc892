//! One thread's share of training: playing greedily, and learning from each stretch that ends.

use std::hint::select_unpredictable;

use engine::{Afterstate, Board, Game, Move, Rng, Size, agent_rng};
use fearless_simd::{Level, Simd, dispatch};

use super::backward::{Pace, SharedWeights};
use super::block::Block;
use super::error::LearnError;
use super::lookups::{Lookups, Upcoming, sum};
use super::recipe::Recipe;
use super::steering;
use crate::values::endgame;
use crate::values::memory::Number;

/// Keeps training games apart from those of an experiment with the same seed.
const TRAINING_SEEDS: u64 = u64::from_le_bytes(*b"training");
/// A stretch this short was lost before it began, so it is not restarted.
const HOPELESS_MOVES: usize = 10;
/// Downgrading depends only on which tiles from this one up are on the board.
const LARGE_TILE: u32 = 64;
/// A search sees only the first few moves that endgame tables play, so only those are learned.
const LEARNED_TABLE_MOVES: u32 = 6;

pub(super) struct Learner<'a, N> {
    pub(super) recipe: &'a Recipe,
    pub(super) shared: SharedWeights<'a, N>,
    pub(super) endgames: Option<&'a endgame::Tables>,
    pub(super) block: &'a Block<'a>,
}

/// A game from the opening, and then its restarts.
struct Episode {
    number: u64,
    spawns: Rng,
    restarts: u64,
    score: u64,
    board: Board,
    /// The board as the network sees it.
    view: Board,
    choices: Choices,
    /// How many moves in a row the endgame tables have played.
    table_moves: u32,
    /// For each move of this stretch: its true board, its afterstate in the view, and its reward.
    boards: Vec<Board>,
    afters: Vec<Afterstate>,
    rewards: Vec<f32>,
}

/// The legal moves of a view.
#[derive(Default)]
struct Choices {
    count: usize,
    directions: [u8; 4],
    afters: [Afterstate; 4],
    points: [u32; 4],
    lookups: Lookups,
}

impl<N: Number> Learner<'_, N> {
    /// Learns from the episodes that the block hands out, and returns their whole games' scores.
    pub(super) fn play(&self) -> Result<Vec<u64>, LearnError> {
        dispatch!(Level::new(), simd => self.play_with(simd))
    }

    #[inline(always)]
    fn play_with<S: Simd>(&self, simd: S) -> Result<Vec<u64>, LearnError> {
        // Two games take turns. While one computes, memory fetches what the other will need.
        let (mut playing, mut waiting) = (self.start(simd), self.start(simd));
        let mut scores = Vec::new();
        while let Some(episode) = &mut playing {
            let next = waiting.as_ref().map_or(&[][..], |next| next.choices.lookups.all());
            if !self.advance(simd, episode, Upcoming::new(next))? {
                if episode.restarts == 0 {
                    scores.push(episode.score);
                }
                self.learn_from(simd, episode);
                if !self.restart(simd, episode) {
                    playing = self.start(simd);
                }
            }
            if waiting.is_some() {
                std::mem::swap(&mut playing, &mut waiting);
            }
        }
        Ok(scores)
    }

    fn start<S: Simd>(&self, simd: S) -> Option<Box<Episode>> {
        let (seed, number) = (self.recipe.seed ^ TRAINING_SEEDS, self.block.claim_episode()?);
        let board = Game::new(self.recipe.rules, seed, number).board();
        let mut episode = Box::new(Episode {
            number,
            spawns: agent_rng(seed, number),
            restarts: 0,
            score: 0,
            board,
            view: board,
            choices: Choices::default(),
            table_moves: 0,
            boards: Vec::new(),
            afters: Vec::new(),
            rewards: Vec::new(),
        });
        self.look_ahead(simd, &mut episode);
        Some(episode)
    }

    /// Goes back to the middle of the stretch that has ended. False if the episode is over.
    fn restart<S: Simd>(&self, simd: S, episode: &mut Episode) -> bool {
        let length = episode.boards.len();
        if episode.restarts == self.recipe.restarts
            || length <= HOPELESS_MOVES
            || self.block.is_budget_spent()
        {
            return false;
        }
        episode.restarts += 1;
        episode.table_moves = 0;
        episode.board = episode.boards[length / 2];
        episode.view = self.view_of(episode.board);
        episode.boards.clear();
        episode.afters.clear();
        episode.rewards.clear();
        self.look_ahead(simd, episode);
        true
    }

    /// Plays one move, and asks memory for what is `upcoming`. False once the game is over.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        simd: S,
        episode: &mut Episode,
        upcoming: Upcoming,
    ) -> Result<bool, LearnError> {
        let (advice, earned) = match self.endgames {
            Some(endgames) => self.consult(simd, endgames, episode),
            None => (None, 0.0),
        };
        let Some(best) = self.choose(simd, &episode.choices, upcoming)? else { return Ok(false) };
        let Choices { directions, afters, points, .. } = &episode.choices;
        let advised = |advice: Move| directions.iter().position(|&it| it == advice as u8);
        let best = advice.and_then(advised).unwrap_or(best);
        let (seen_after, seen_points) = (afters[best], points[best]);
        let (after, points) = match episode.view == episode.board {
            true => (seen_after, seen_points),
            false => {
                episode.board.slides(self.recipe.rules.size).all()[usize::from(directions[best])]
            }
        };
        episode.boards.push(episode.board);
        episode.afters.push(seen_after);
        episode.rewards.push(earned + self.reward(seen_points));
        episode.score += u64::from(points);
        episode.board = after.spawn(self.recipe.rules, &mut episode.spawns);
        let spawned = episode.board.bits() ^ after.bits();
        episode.view = match points < LARGE_TILE {
            true => Board::from_bits(seen_after.bits() | spawned),
            false => self.view_of(episode.board),
        };
        self.look_ahead(simd, episode);
        Ok(true)
    }

    /// The endgame tables' move, if they have one. Past the first few in a row, it plays all of
    /// theirs at once instead, and returns what they earned.
    #[inline(always)]
    fn consult<S: Simd>(
        &self,
        simd: S,
        endgames: &endgame::Tables,
        episode: &mut Episode,
    ) -> (Option<Move>, f32) {
        let mut advice = endgames.advice(episode.board);
        episode.table_moves = advice.map_or(0, |_| episode.table_moves + 1);
        if episode.table_moves <= LEARNED_TABLE_MOVES {
            return (advice, 0.0);
        }
        let mut earned = 0.0;
        while let Some(slide) = advice.and_then(|it| episode.board.slide(Size::STANDARD, it)) {
            earned += self.reward(slide.reward);
            episode.score += u64::from(slide.reward);
            episode.board = slide.after.spawn(self.recipe.rules, &mut episode.spawns);
            advice = endgames.advice(episode.board);
        }
        (episode.view, episode.table_moves) = (self.view_of(episode.board), 0);
        self.look_ahead(simd, episode);
        (None, earned)
    }

    /// The first of the choices with the highest reward plus value.
    #[inline(always)]
    fn choose<S: Simd>(
        &self,
        simd: S,
        choices: &Choices,
        mut upcoming: Upcoming,
    ) -> Result<Option<usize>, LearnError> {
        let weights = self.shared.weights;
        let (mut highest, mut best) = (f32::NEG_INFINITY, 0);
        for number in 0..choices.count {
            let indices = choices.lookups.of(number, self.shared.patterns);
            let value = sum(simd, indices, |at| weights[at].read(), || _ = upcoming.step(weights));
            let worth = self.reward(choices.points[number]) + value;
            if !worth.is_finite() {
                return Err(LearnError::Diverged);
            }
            (highest, best) =
                select_unpredictable(worth > highest, (worth, number), (highest, best));
        }
        while upcoming.step(weights) {}
        Ok((choices.count > 0).then_some(best))
    }

    /// Legality is hard to predict, so it takes no branch.
    #[inline(always)]
    fn look_ahead<S: Simd>(&self, simd: S, Episode { view, choices, .. }: &mut Episode) {
        let mut count = 0;
        for (direction, (after, points)) in
            Move::ALL.iter().zip(view.slides(self.recipe.rules.size).all())
        {
            choices.directions[count] = *direction as u8;
            (choices.afters[count], choices.points[count]) = (after, points);
            count += usize::from(after.bits() != view.bits());
        }
        choices.count = count;
        choices.lookups.find(simd, self.shared.patterns, &choices.afters[..count]);
    }

    #[inline(always)]
    fn learn_from<S: Simd>(&self, simd: S, episode: &mut Episode) {
        let pace = Pace {
            rate: self.recipe.rate_at(episode.number, self.block.moves()) as f32,
            steering: steering::strength(self.block.moves()),
        };
        let Episode { afters, rewards, choices, .. } = episode;
        afters.reverse();
        rewards.reverse();
        simd.vectorize(
            #[inline(always)]
            || self.shared.learn(simd, self.recipe, pace, afters, rewards, &mut choices.lookups),
        );
        self.block.count_moves(afters.len() as u64);
    }

    fn view_of(&self, board: Board) -> Board {
        self.recipe.meaning().view(board)
    }

    #[inline(always)]
    fn reward(&self, points: u32) -> f32 {
        self.recipe.reward.of_every_move().unwrap_or(points as f32)
    }
}
