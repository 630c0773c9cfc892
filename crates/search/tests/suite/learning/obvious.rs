//! The trainer, held bit for bit to the method as the manual gives it.

use std::collections::VecDeque;
use std::str::FromStr;

use engine::{Afterstate, Board, Game, Move, Rng, Rules, Size, Slide, agent_rng};
use search::learning::{Network, Recipe, Trainer};

use super::{ANY_MEMORY, recipe, train_block};
use crate::endgame::TINY;

struct Obvious {
    recipe: Recipe,
    /// Only finds indices, which another test checks.
    shape: Network,
    weights: Vec<f32>,
    coherence: Vec<(f32, f32)>,
    moves: u64,
    downgraded_moves: u64,
    skipped_moves: u64,
    scores: Vec<u64>,
}

struct Episode {
    number: u64,
    rules: Rules,
    board: Board,
    spawns: Rng,
    score: u64,
    restarts: u32,
    table_moves: u32,
    /// The true board, the afterstate as the network saw it, and the reward on the way there.
    stretch: Vec<(Board, Afterstate, f32)>,
}

impl Episode {
    fn play(&mut self, direction: Move) -> Slide {
        let slide = self.board.slide(self.rules.size, direction).unwrap();
        self.score += u64::from(slide.reward);
        self.board = slide.after.spawn(self.rules, &mut self.spawns);
        slide
    }
}

fn strays(after: Afterstate) -> bool {
    after.as_board().symmetries(Size::STANDARD).iter().all(|board| {
        let large: Vec<_> = (0..16).filter(|cell| board.tile(cell / 4, cell % 4) >= 128).collect();
        let has_all = |all: &[usize], some: &[usize]| some.iter().all(|cell| all.contains(cell));
        !match large.len() {
            0..=3 => has_all(&[0, 1, 4, 5], &large),
            4..=5 => has_all(&[0, 1, 2, 4, 5], &large),
            _ => has_all(&large, &[0, 1, 2, 4, 5, 6]),
        }
    })
}

/// The trainer's order of additions.
fn add_up(lanes: [f32; 4]) -> f32 {
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

impl Obvious {
    fn train(recipe: &Recipe) -> Self {
        let shape = Trainer::new(recipe.clone(), ANY_MEMORY).unwrap().into_network();
        let weights = shape.weights().to_vec();
        let mut this = Self {
            recipe: recipe.clone(),
            shape,
            coherence: vec![(0.0, 0.0); weights.len()],
            weights,
            moves: 0,
            downgraded_moves: 0,
            skipped_moves: 0,
            scores: Vec::new(),
        };
        let seed = this.get::<u64>("seed") ^ u64::from_le_bytes(*b"training");
        let mut episodes = (0..this.get("episodes")).map(|number| Episode {
            number,
            rules: recipe.rules(),
            board: Game::new(recipe.rules(), seed, number).board(),
            spawns: agent_rng(seed, number),
            score: 0,
            restarts: 0,
            table_moves: 0,
            stretch: Vec::new(),
        });
        let mut in_flight: VecDeque<_> = episodes.by_ref().take(2).collect();
        while let Some(mut episode) = in_flight.pop_front() {
            let goes_on = this.play_move(&mut episode) || this.end_stretch(&mut episode);
            in_flight.extend(if goes_on { Some(episode) } else { episodes.next() });
        }
        this
    }

    fn get<T: FromStr>(&self, name: &str) -> T {
        self.recipe.get(name).and_then(|text| text.parse().ok()).unwrap()
    }

    fn play_move(&mut self, episode: &mut Episode) -> bool {
        let endgame = self.recipe.endgame();
        let advice = |board| endgame.and_then(|_| TINY.advice(board));
        let mut earned = 0.0;
        while let Some(direction) = advice(episode.board).filter(|_| episode.table_moves == 6) {
            earned += self.reward(episode.play(direction));
            self.skipped_moves += 1;
        }
        let board = episode.board;
        episode.table_moves = if advice(board).is_some() { episode.table_moves + 1 } else { 0 };
        let view = self.recipe.meaning().downgrade.map_or(board, |tile| match endgame {
            Some(_) => board.downgraded_keeping_gap(tile),
            None => board.downgraded(tile),
        });
        let worth = |slide: Slide| self.reward(slide) + self.value(slide.after);
        let best =
            view.slides(episode.rules.size).reduce(|a, b| if worth(b) > worth(a) { b } else { a });
        let advised = advice(board).and_then(|direction| view.slide(episode.rules.size, direction));
        let Some(seen) = advised.or(best) else { return false };
        episode.stretch.push((board, seen.after, earned + self.reward(seen)));
        episode.play(seen.direction);
        self.moves += 1;
        self.downgraded_moves += u64::from(view != board);
        true
    }

    /// Learns from the stretch, and says whether the episode restarts.
    fn end_stretch(&mut self, episode: &mut Episode) -> bool {
        let stretch = std::mem::take(&mut episode.stretch);
        let lambda = self.get::<f32>("lambda");
        let left =
            (self.get::<f64>("episodes") - episode.number as f64) / self.get::<f64>("episodes");
        let rate = self.get::<f64>("rate") * (left / self.get::<f64>("cooling")).min(1.0);
        let mut target = 0.0;
        for &(_, after, reward) in stretch.iter().rev() {
            if self.recipe.endgame().is_some() && strays(after) {
                target *= 0.95;
            }
            let value = self.update(after, target, rate as f32);
            target = reward + lambda * target + (1.0 - lambda) * value;
        }
        if episode.restarts == 0 {
            self.scores.push(episode.score);
        }
        (episode.restarts, episode.table_moves) = (episode.restarts + 1, 0);
        episode.board = stretch[stretch.len() / 2].0;
        episode.restarts <= self.get("restarts") && stretch.len() > 10
    }

    /// Returns the value to bootstrap from.
    fn update(&mut self, after: Afterstate, target: f32, rate: f32) -> f32 {
        let (indices, value) = (self.shape.indices(after), self.value(after));
        let error = target - value;
        let size = self.recipe.rules().size;
        let repeats = if size.width() == size.height() { 1.0 } else { 2.0 };
        let step = error * rate / repeats / indices.len() as f32;
        let (mut changes, is_coherent) = ([0.0; 8], self.recipe.get("method") == Some("tc"));
        for (number, index) in indices.into_iter().enumerate() {
            let (sum, size) = &mut self.coherence[index as usize];
            let is_slowed = is_coherent && *size > 0.0;
            let change = if is_slowed { step * (sum.abs() / *size) } else { step };
            (*sum, *size) = (*sum + error, *size + error.abs());
            self.weights[index as usize] += change;
            changes[number % 8] += change;
        }
        let change =
            repeats * add_up(std::array::from_fn(|lane| changes[lane] + changes[lane + 4]));
        match self.get("corrected") {
            true => value + change.clamp(error.min(0.0), error.max(0.0)),
            false => value,
        }
    }

    fn value(&self, after: Afterstate) -> f32 {
        let mut lanes = [0.0; 4];
        for pattern in self.shape.indices(after).chunks(8) {
            let weight = |symmetry: usize| self.weights[pattern[symmetry] as usize];
            (0..4).for_each(|lane| lanes[lane] += weight(lane) + weight(lane + 4));
        }
        add_up(lanes)
    }

    fn reward(&self, slide: Slide) -> f32 {
        if self.recipe.get("reward") == Some("constant") { 32.0 } else { slide.reward as f32 }
    }
}

#[test]
fn every_setting_trains_as_the_obvious_version_does() {
    for settings in [
        "lambda=0.5",
        "lambda=0 method=td",
        "lambda=0.5 reward=constant downgrade=256 restarts=2 corrected=true cooling=0.4",
        "lambda=0.25 downgrade=512 restarts=20 corrected=true rate=2 seed=7",
        "lambda=1 method=td reward=constant corrected=true restarts=1",
        "lambda=0.5 reward=constant downgrade=512 restarts=1 endgame=tiny episodes=600",
        "corrected=true initial=9000 four_chance=0.4",
        "corrected=true restarts=1 size=4x3",
    ] {
        let recipe = recipe("0123 4567 0145", &format!("episodes=60 {settings}"));
        let obvious = Obvious::train(&recipe);
        assert_eq!(
            obvious.downgraded_moves > 100,
            recipe.meaning().downgrade.is_some(),
            "{settings}"
        );
        assert_eq!(obvious.skipped_moves > 0, recipe.endgame().is_some(), "{settings}");

        let mut trainer = Trainer::new(recipe.clone(), ANY_MEMORY).unwrap();
        if recipe.endgame().is_some() {
            assert!(trainer.train_block(1, &Default::default()).is_err(), "it lacks its tables");
            trainer.use_endgames(TINY.clone());
        }
        assert_eq!(train_block(&mut trainer), obvious.scores, "{settings}");
        assert_eq!(
            (trainer.episodes(), trainer.moves()),
            (obvious.get("episodes"), obvious.moves),
            "{settings}"
        );
        assert!(trainer.into_network().weights() == obvious.weights, "{settings}");
    }
}
