//! How an evaluator's values are to be read.

use engine::{Board, Move, Size};

/// What values measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// The points that the rest of the game is expected to score.
    #[default]
    Score,
    /// How long the game is expected to last.
    Lifetime,
    /// Nothing but their order: higher is better.
    Merit,
}

impl Unit {
    /// Every unit.
    pub const ALL: [Self; 3] = [Self::Score, Self::Lifetime, Self::Merit];

    /// Its name in configs and records.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Lifetime => "lifetime",
            Self::Merit => "merit",
        }
    }
}

/// What an evaluator's values mean, and so how an agent must search with them. The default is the
/// score still to come, on the board as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Meaning {
    /// What its values measure.
    pub unit: Unit,
    /// What a lost game is worth. No value may be less, or the search would seek to lose.
    pub lost: f32,
    /// The reward for each point that a move scores.
    pub point_reward: f32,
    /// The reward for every move, whatever it scores.
    pub move_reward: f32,
    /// From this tile up, it wants to see boards with their large tiles halved.
    pub downgrade: Option<u32>,
    /// Whether that downgrading [keeps a gap](Board::downgraded_keeping_gap).
    pub keeps_gap: bool,
    /// False where an error may take values below `lost`.
    pub(crate) has_floor: bool,
}

impl Default for Meaning {
    fn default() -> Self {
        Self::of(Unit::Score)
    }
}

impl Meaning {
    /// Values that measure `unit`, to which a move adds its points.
    pub const fn of(unit: Unit) -> Self {
        let (point_reward, move_reward) = (1.0, 0.0);
        Self {
            unit,
            lost: 0.0,
            point_reward,
            move_reward,
            downgrade: None,
            keeps_gap: false,
            has_floor: true,
        }
    }

    /// What a move that scores `points` adds to the value of its afterstate.
    #[inline(always)]
    pub fn reward(&self, points: u32) -> f32 {
        self.point_reward * points as f32 + self.move_reward
    }

    /// The reward of each legal move, in numbered order, as a search of this board counts it.
    pub fn rewards(&self, board: Board, size: Size) -> [Option<f32>; 4] {
        let slides = self.view(board).slides(size);
        Move::ALL.map(|direction| Some(self.reward(slides.get(direction)?.reward)))
    }

    /// The board that the evaluator wants to see in place of this one.
    #[inline]
    pub fn view(&self, board: Board) -> Board {
        match self.downgrade {
            Some(threshold) if self.keeps_gap => board.downgraded_keeping_gap(threshold),
            Some(threshold) => board.downgraded(threshold),
            None => board,
        }
    }
}
