//! All that is kept of one game.

use engine::WideBoard;

use super::{Decisions, Moves, varint};
use crate::base::metric::Metric;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameRecord {
    pub(crate) game: u64,
    /// `None` for a game from the opening.
    pub(crate) start: Option<Start>,
    pub(crate) score: u64,
    pub(crate) final_board: WideBoard,
    /// Whether it reached the goal, if there was one.
    pub(crate) success: Option<bool>,
    /// `None` for a game from before they were counted.
    pub(crate) descents: Option<u64>,
    pub(crate) simulations: u64,
    pub(crate) steps: u64,
    pub(crate) think_ns: u64,
    pub(crate) tree: Option<TreeMeans>,
    pub(crate) regret: Option<Regret>,
    /// Only in a study.
    pub(crate) judgement: Option<Judgement>,
    pub(crate) moves: Moves,
    pub(crate) decisions: Decisions,
}

/// A position of a book. It is kept with the game, which then replays without the book.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Start {
    pub(crate) number: u64,
    pub(crate) board: WideBoard,
}

/// Means over the moves for which a tree was grown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TreeMeans {
    pub(crate) depth: f64,
    pub(crate) nodes: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Regret {
    /// The expected score that the game's moves gave away.
    pub(crate) total: f64,
    /// The share of its moves that gave away nothing.
    pub(crate) optimal_share: f64,
}

/// What a study's reference made of the position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Judgement {
    /// The agent's value of the position, if it has one in the reference's unit.
    pub(crate) value: Option<f64>,
    pub(crate) reference_value: f64,
    /// The reference's value of each legal move, in numbered order.
    pub(crate) move_values: [Option<f64>; 4],
}

impl Judgement {
    fn to_bits(self) -> [u64; 6] {
        let [a, b, c, d] = self.move_values;
        let values = [self.value, Some(self.reference_value), a, b, c, d];
        values.map(|value| value.unwrap_or(f64::NAN).to_bits())
    }

    fn from_bits(bits: [u64; 6]) -> Self {
        let values = bits.map(|bits| Some(f64::from_bits(bits)).filter(|it| !it.is_nan()));
        let [value, _, move_values @ ..] = values;
        Self { value, reference_value: f64::from_bits(bits[1]), move_values }
    }
}

impl GameRecord {
    pub(crate) fn value(&self, metric: Metric) -> f64 {
        match (metric, self.regret) {
            (Metric::Regret, Some(regret)) => regret.total,
            (Metric::Success, _) => f64::from(self.success == Some(true)),
            _ => self.score as f64,
        }
    }

    /// Writes the part that every version of the journal has.
    pub(super) fn encode(&self, bytes: &mut Vec<u8>) {
        let Self { game, score, simulations, steps, think_ns, .. } = *self;
        for number in [game, score, halves(self.final_board)[0], simulations, steps, think_ns] {
            varint::put(bytes, number);
        }
        put_group(bytes, self.tree.map(|it| [it.depth, it.nodes].map(f64::to_bits)));
        put_group(bytes, self.regret.map(|it| [it.total, it.optimal_share].map(f64::to_bits)));
        varint::put(bytes, self.moves.count as u64);
        bytes.extend(&self.moves.packed);
    }

    pub(super) fn decode(bytes: &mut &[u8]) -> Option<Self> {
        let take_pair = |bytes: &mut _| Some(take_group(bytes)?.map(|it| it.map(f64::from_bits)));
        Some(Self {
            game: varint::take(bytes)?,
            score: varint::take(bytes)?,
            final_board: from_halves([varint::take(bytes)?, 0])?,
            simulations: varint::take(bytes)?,
            steps: varint::take(bytes)?,
            think_ns: varint::take(bytes)?,
            tree: take_pair(bytes)?.map(|[depth, nodes]| TreeMeans { depth, nodes }),
            regret: take_pair(bytes)?.map(|[total, optimal_share]| Regret { total, optimal_share }),
            moves: {
                let count = usize::try_from(varint::take(bytes)?).ok()?;
                Moves { packed: bytes.split_off(..count.div_ceil(4))?.to_vec(), count }
            },
            start: None,
            success: None,
            descents: None,
            judgement: None,
            decisions: Decisions::default(),
        })
    }

    /// Writes the part that version 2 adds.
    pub(super) fn encode_supplement(&self, bytes: &mut Vec<u8>) {
        varint::put(bytes, halves(self.final_board)[1]);
        put_group(
            bytes,
            self.start.map(|it| [it.number, halves(it.board)[0], halves(it.board)[1]]),
        );
        put_group(bytes, self.success.map(|success| [success.into()]));
        varint::put_run(bytes, &self.decisions.packed);
    }

    pub(super) fn decode_supplement(&mut self, bytes: &mut &[u8]) -> Option<()> {
        self.final_board = from_halves([halves(self.final_board)[0], varint::take(bytes)?])?;
        if let Some([number, low, high]) = take_group(bytes)? {
            self.start = Some(Start { number, board: from_halves([low, high])? });
        }
        self.success = take_group(bytes)?.map(|[success]| success == 1);
        self.decisions.packed = varint::take_run(bytes)?.to_vec();
        Some(())
    }

    /// The part that version 3 adds. A new group goes last, and is absent from shorter records.
    pub(super) fn encode_groups(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        put_group(&mut bytes, self.descents.map(|descents| [descents]));
        put_group(&mut bytes, self.judgement.map(Judgement::to_bits));
        bytes
    }

    pub(super) fn decode_groups(&mut self, bytes: &mut &[u8]) -> Option<()> {
        self.descents = take_group(bytes)?.map(|[descents]| descents);
        self.judgement = take_group(bytes)?.map(Judgement::from_bits);
        Some(())
    }
}

/// The high half is zero unless the board holds a 65536.
fn halves(board: WideBoard) -> [u64; 2] {
    [board.bits() as u64, (board.bits() >> 64) as u64]
}

fn from_halves([low, high]: [u64; 2]) -> Option<WideBoard> {
    WideBoard::from_bits(u128::from(high) << 64 | u128::from(low))
}

/// Numbers that are all there or all absent.
fn put_group<const N: usize>(bytes: &mut Vec<u8>, group: Option<[u64; N]>) {
    varint::put(bytes, group.is_some().into());
    group.into_iter().flatten().for_each(|number| varint::put(bytes, number));
}

fn take_group<const N: usize>(bytes: &mut &[u8]) -> Option<Option<[u64; N]>> {
    if bytes.is_empty() || varint::take(bytes)? == 0 {
        return Some(None);
    }
    let mut group = [0; N];
    for number in &mut group {
        *number = varint::take(bytes)?;
    }
    Some(Some(group))
}
