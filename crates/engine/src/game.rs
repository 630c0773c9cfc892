//! A game in progress, with its own spawn stream.

use crate::board::Board;
use crate::moves::Move;
use crate::rng::{Rng, spawn_rng};
use crate::rules::{LargestTile, Rules};
use crate::size::Size;
use crate::wide::WideBoard;

/// A seeded game. Its spawns depend on the seed and the game's number alone.
///
/// ```
/// use engine::{Game, Size};
///
/// let mut game = Game::new(Size::STANDARD, 1, 0);
/// while let Some(slide) = game.board().slides(game.size()).next() {
///     game.play(slide.direction)?;
/// }
/// assert!(game.is_over() && game.score() > 0);
/// # Ok::<(), engine::IllegalMove>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: Rules,
    tiles: WideBoard,
    /// The tiles as agents see them.
    board: Board,
    score: u64,
    moves: u64,
    spawns: Rng,
}

/// A move that would change nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{direction} is not a legal move on {board}")]
pub struct IllegalMove {
    direction: Move,
    board: WideBoard,
}

impl Game {
    /// Game number `game` of the experiment with this `seed`, after its first two spawns.
    pub fn new(rules: impl Into<Rules>, seed: u64, game: u64) -> Self {
        let mut new = Self::from_board(rules, Board::from_bits(0), seed, game);
        for _ in 0..2 {
            new.spawn_on(new.tiles);
        }
        new
    }

    /// A game that starts at `board` with a score of zero. If that holds a 65536, so may the game.
    pub fn from_board(
        rules: impl Into<Rules>,
        board: impl Into<WideBoard>,
        seed: u64,
        game: u64,
    ) -> Self {
        let (mut rules, tiles) = (rules.into(), board.into());
        if tiles.to_board().is_none() {
            rules.largest_tile = LargestTile::Tile65536;
        }
        let (board, spawns) = (tiles.seen_under(rules), spawn_rng(seed, game));
        Self { rules, tiles, board, score: 0, moves: 0, spawns }
    }

    /// Slides and spawns, and returns the reward.
    ///
    /// # Errors
    /// If the move is illegal. The board, the score and the spawn stream are then unchanged.
    #[inline]
    pub fn play(&mut self, direction: Move) -> Result<u32, IllegalMove> {
        let reward = match self.board.slide(self.rules.size, direction) {
            // Agents see the true tiles, and will until another 32768 is made.
            Some(slide) if slide.reward < 32768 && self.tiles == self.board.into() => {
                self.board = slide.after.spawn(self.rules, &mut self.spawns);
                self.tiles = self.board.into();
                slide.reward
            }
            _ => self.play_true_tiles(direction)?,
        };
        self.score += u64::from(reward);
        self.moves += 1;
        Ok(reward)
    }

    #[inline(never)]
    fn play_true_tiles(&mut self, direction: Move) -> Result<u32, IllegalMove> {
        let slide = self.tiles.slide(self.rules, direction);
        let (slid, reward) = slide.ok_or(IllegalMove { direction, board: self.tiles })?;
        self.spawn_on(slid);
        Ok(reward)
    }

    fn spawn_on(&mut self, slid: WideBoard) {
        self.tiles = slid.spawn(self.rules, &mut self.spawns);
        self.board = self.tiles.seen_under(self.rules);
    }

    /// The rules that it is played under.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.rules.size
    }

    /// The current position as agents see it. Once there are two 32768s that can merge, or a
    /// 65536, its large tiles are halved. It always has the legal moves of the true one.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The current position with its true tiles.
    #[inline]
    pub fn true_board(&self) -> WideBoard {
        self.tiles
    }

    /// The legal moves, in numbered order.
    #[inline]
    pub fn legal_moves(&self) -> impl ExactSizeIterator<Item = Move> + use<> {
        self.board.legal_moves(self.rules.size)
    }

    /// The sum of all rewards so far.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// The number of moves played.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// Whether no move is legal.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.board.is_game_over(self.rules.size)
    }
}
