//! The games behind both environments.

use std::mem;

use engine::{Game, Move, Rules, Size, WideBoard};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::{Boards, Grids, Matrix, Vector};
use crate::arrays::{by_move, crop, exponents, refusal, rules_of, unpack};

/// Fewer games are stepped sooner than another thread could take the interpreter lock.
const WORTH_DETACHING: usize = 64;

/// The games of one environment, each in a slot of its own.
#[pyclass(module = "lab2048._native")]
pub(crate) struct Games {
    episodes: Episodes,
    slots: Vec<Slot>,
}

/// How games start and end.
struct Episodes {
    rules: Rules,
    /// Empty for games from the opening.
    book: Vec<WideBoard>,
    ends_on_illegal: bool,
    /// An episode is truncated after so many actions, or so many illegal ones in a row.
    limits: (u64, u64),
}

struct Slot {
    game: Game,
    /// A bit for each legal move, as of the last [`Slot::find_legal`].
    legal: u8,
    state: State,
}

/// What a pickle holds of a slot. Its game is played again from this.
#[derive(Clone, Default, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct State {
    /// The games to come are those of this seed, from `next` on, with numbers `stride` apart.
    seed: u64,
    next: u64,
    stride: u64,
    number: u64,
    score: u64,
    steps: u64,
    illegal_in_a_row: u64,
    /// The seed and the number of the spawn stream, the board it began on, and the moves since.
    spawns: (u64, u64),
    start: Option<u128>,
    moves: Vec<u8>,
}

/// What Python sees of each game.
struct View {
    boards: Vec<[u8; 16]>,
    masks: Vec<[i8; 4]>,
    scores: Vec<i64>,
    numbers: Vec<i64>,
}

/// What one step did to each game.
struct Step {
    rewards: Vec<f64>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
    illegal: Vec<bool>,
    view: View,
    /// The last of each game that was replaced at once, if any was. The other rows are zero.
    last_view: Option<View>,
}

/// The boards, their action masks, the scores and the games' numbers.
type Arrays<'py> = (Grids<'py>, Matrix<'py, i8>, Vector<'py, i64>, Vector<'py, i64>);

/// The rewards, and which games are terminated, are truncated, and were given an illegal action.
type Outcomes<'py> = (Vector<'py, f64>, Vector<'py, bool>, Vector<'py, bool>, Vector<'py, bool>);

impl Episodes {
    fn restore(&self, state: State) -> Slot {
        let (seed, number) = state.spawns;
        let game = match state.start.and_then(WideBoard::from_bits) {
            Some(board) => Game::from_board(self.rules, board, seed, number),
            None => Game::new(self.rules, seed, number),
        };
        let mut slot = Slot { game, legal: 0, state };
        for &action in &slot.state.moves {
            _ = slot.game.play(Move::ALL[usize::from(action & 3)]);
        }
        slot.find_legal();
        slot
    }

    /// Starts the slot's next game.
    fn restart(&self, slot: &mut Slot, board: Option<WideBoard>) {
        let State { seed, next: number, stride, mut moves, .. } = mem::take(&mut slot.state);
        moves.clear();
        let count = Some(self.book.len() as u64).filter(|&count| count > 0);
        let of_book = || Some(self.book[lab::book_position(seed, number, count?) as usize]);
        let (start, spawns) = (board.or_else(of_book).map(WideBoard::bits), (seed, number));
        let next = number.wrapping_add(stride);
        let state = State { seed, next, stride, number, spawns, start, moves, ..State::default() };
        *slot = self.restore(state);
    }

    /// Two short loops are faster than one long one, since the processor overlaps their rounds.
    fn step(&self, slots: &mut [Slot], actions: &[i64], restarts: bool, at_once: bool) -> Step {
        let count = slots.len();
        let (mut rewards, mut illegal) = (vec![0.0; count], vec![false; count]);
        for (index, (slot, &action)) in slots.iter_mut().zip(actions).enumerate() {
            if !self.has_ended(slot) {
                let reward = slot.act(action as u8);
                (rewards[index], illegal[index]) = (reward.unwrap_or(0).into(), reward.is_none());
            } else if restarts {
                self.restart(slot, None);
            }
        }
        let (mut terminated, mut truncated) = (vec![false; count], vec![false; count]);
        let (mut view, mut last_view) = (View::blank(count), None);
        for (index, slot) in slots.iter_mut().enumerate() {
            slot.find_legal();
            terminated[index] = self.is_terminated(slot);
            truncated[index] = self.is_truncated(slot);
            if at_once && terminated[index] | truncated[index] {
                last_view.get_or_insert_with(|| View::blank(count)).show(index, slot);
                self.restart(slot, None);
            }
            view.show(index, slot);
        }
        Step { rewards, terminated, truncated, illegal, view, last_view }
    }

    fn check(&self, slots: &[Slot], actions: &[i64], refuses_illegal: bool) -> PyResult<()> {
        if !refuses_illegal && actions.iter().fold(0, |all, action| all | action) >> 2 == 0 {
            return Ok(());
        }
        for (index, (slot, &action)) in slots.iter().zip(actions).enumerate() {
            let fault = match action {
                _ if self.has_ended(slot) => continue,
                0..4 if refuses_illegal && slot.legal >> action & 1 == 0 => {
                    let board = slot.game.true_board().grid(self.rules.size);
                    format!("{} is not a legal move on\n{board}", Move::ALL[action as usize])
                }
                0..4 => continue,
                _ => format!("{action} is not an action: use 0 up, 1 right, 2 down or 3 left"),
            };
            let is_alone = slots.len() == 1;
            return Err(refusal(if is_alone { fault } else { format!("board {index}: {fault}") }));
        }
        Ok(())
    }

    fn is_terminated(&self, slot: &Slot) -> bool {
        slot.legal == 0 || (self.ends_on_illegal && slot.state.illegal_in_a_row > 0)
    }

    fn is_truncated(&self, slot: &Slot) -> bool {
        slot.state.steps >= self.limits.0 || slot.state.illegal_in_a_row >= self.limits.1
    }

    fn has_ended(&self, slot: &Slot) -> bool {
        self.is_terminated(slot) || self.is_truncated(slot)
    }
}

impl Slot {
    #[inline(always)]
    fn find_legal(&mut self) {
        self.legal = self.game.board().legal_mask(self.game.size());
    }

    /// Returns the reward, or `None` if the action is illegal.
    #[inline(always)]
    fn act(&mut self, action: u8) -> Option<u32> {
        let (reward, state) = (self.game.play(Move::ALL[usize::from(action & 3)]), &mut self.state);
        (state.steps, state.illegal_in_a_row) = (state.steps + 1, state.illegal_in_a_row + 1);
        let reward = reward.ok()?;
        (state.score, state.illegal_in_a_row) = (state.score + u64::from(reward), 0);
        state.moves.push(action);
        Some(reward)
    }
}

impl View {
    fn blank(count: usize) -> Self {
        let (boards, masks) = (vec![[0; 16]; count], vec![[0; 4]; count]);
        Self { boards, masks, scores: vec![0; count], numbers: vec![0; count] }
    }

    #[inline(always)]
    fn show(&mut self, index: usize, slot: &Slot) {
        // The product has a copy of the four bits for each byte, each one place lower in it.
        let mask = (u32::from(slot.legal) * 0x0020_4081) & 0x0101_0101;
        self.masks[index] = mask.to_le_bytes().map(u8::cast_signed);
        self.boards[index] = exponents(slot.game.true_board());
        self.scores[index] = slot.state.score.cast_signed();
        self.numbers[index] = slot.state.number.cast_signed();
    }

    fn into_arrays(self, py: Python<'_>, size: Size) -> Arrays<'_> {
        let (boards, masks) = (crop(size, self.boards).into_pyarray(py), by_move(py, self.masks));
        (boards, masks, self.scores.into_pyarray(py), self.numbers.into_pyarray(py))
    }
}

#[pymethods]
impl Games {
    /// The shape of `book` gives the size, even if it holds no position.
    #[new]
    fn new(
        count: usize,
        book: Boards,
        four_chance: f64,
        largest_tile: u32,
        ends_on_illegal: bool,
        limits: (u64, u64),
    ) -> PyResult<Self> {
        let rules = rules_of(book.size, four_chance, largest_tile)?;
        let episodes = Episodes { rules, book: book.all, ends_on_illegal, limits };
        let slots = (0..count).map(|_| episodes.restore(State::default())).collect();
        Ok(Self { episodes, slots })
    }

    /// Gives each of these slots a seed, and the number of its next game. The game that is under
    /// way goes on with spawns that depend on the seed alone, and that are no other game's.
    fn seed(&mut self, slots: Vec<(usize, u64, u64)>, stride: u64) {
        for (index, seed, next) in slots {
            let Slot { game, state, .. } = &mut self.slots[index];
            let (start, spawns) = (Some(game.true_board().bits()), (!seed, next));
            let state = State { seed, next, stride, spawns, start, moves: Vec::new(), ..*state };
            self.slots[index] = self.episodes.restore(state);
        }
    }

    /// Starts the next game in each of these slots, or that of the number `game`, from its board.
    fn reset(&mut self, slots: Vec<usize>, boards: Option<Boards>, game: Option<u64>) {
        for (place, index) in slots.into_iter().enumerate() {
            let slot = &mut self.slots[index];
            let State { next, stride, .. } = &mut slot.state;
            *next = game.map_or(*next, |game| game + *next % *stride);
            self.episodes.restart(slot, boards.as_ref().map(|boards| boards.all[place]));
        }
    }

    /// Plays an action in each slot from the `first` on, or none if any is refused. If it
    /// `restarts`, a game that ends is replaced by the next: `at_once`, or at the next step.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        first: usize,
        actions: PyReadonlyArray1<'py, i64>,
        restarts: bool,
        at_once: bool,
        refuses_illegal: bool,
    ) -> PyResult<(Outcomes<'py>, Arrays<'py>, Option<Arrays<'py>>)> {
        let actions = actions.as_slice()?.to_vec();
        let slots = &mut self.slots[first..][..actions.len()];
        self.episodes.check(slots, &actions, refuses_illegal)?;
        let mut step = || self.episodes.step(slots, &actions, restarts, at_once);
        let step = if actions.len() < WORTH_DETACHING { step() } else { py.detach(step) };
        let [terminated, truncated, illegal] =
            [step.terminated, step.truncated, step.illegal].map(|flags| flags.into_pyarray(py));
        let outcomes = (step.rewards.into_pyarray(py), terminated, truncated, illegal);
        let arrays = |view: View| view.into_arrays(py, self.episodes.rules.size);
        Ok((outcomes, arrays(step.view), step.last_view.map(arrays)))
    }

    fn view<'py>(&self, py: Python<'py>, first: usize, count: usize) -> Arrays<'py> {
        let mut view = View::blank(count);
        (0..count).for_each(|index| view.show(index, &self.slots[first + index]));
        view.into_arrays(py, self.episodes.rules.size)
    }

    fn __getnewargs__<'py>(
        &self,
        py: Python<'py>,
    ) -> (usize, Grids<'py>, f64, u32, bool, (u64, u64)) {
        let Episodes { rules, book, ends_on_illegal, limits } = &self.episodes;
        let book = unpack(rules.size, book.iter().copied()).into_pyarray(py);
        (0, book, rules.four_chance.get(), rules.largest_tile.tile(), *ends_on_illegal, *limits)
    }

    fn __getstate__(&self) -> Vec<State> {
        self.slots.iter().map(|slot| slot.state.clone()).collect()
    }

    fn __setstate__(&mut self, states: Vec<State>) {
        self.slots = states.into_iter().map(|state| self.episodes.restore(state)).collect();
    }
}
