//! Reading games back from a result folder.

use std::path::{Path, PathBuf};

use engine::Game;
use search::Decision;

use super::journal::Journal;
use super::{AgentEntry, GameRecord, Manifest};
use crate::base::error::{Error, Result};

/// The recorded games of a run, finished or not. It holds an index, and none of the games.
pub(crate) struct Recordings {
    folder: PathBuf,
    pub(crate) manifest: Manifest,
    journal: Journal,
}

/// A game whose moves are known to take it from its start to its recorded end.
pub(crate) struct RecordedGame {
    pub(super) agent: String,
    /// The game before its first move.
    pub(crate) start: Game,
    pub(crate) record: GameRecord,
}

/// One move of a recorded game.
pub(crate) struct Step {
    /// The game before the move.
    pub(crate) game: Game,
    pub(crate) reward: u32,
    /// It has only the move, unless decisions were recorded.
    pub(crate) decision: Decision,
}

impl Recordings {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let (manifest, journal) = (Manifest::read(folder)?, Journal::open(folder)?);
        Ok(Self { folder: folder.to_owned(), manifest, journal })
    }

    /// How many games are here, of all agents.
    pub(crate) fn game_count(&self) -> u64 {
        self.manifest.agents.iter().map(|agent| self.journal.count_of(&agent.name)).sum()
    }

    /// Every game, in the order of `games.csv`, with few of them in memory at a time.
    pub(crate) fn games(&self) -> impl Iterator<Item = Result<RecordedGame>> {
        self.manifest.agents.iter().flat_map(|agent| {
            self.journal.games(&agent.name).map(|record| self.checked(agent, record?))
        })
    }

    pub(crate) fn game(&self, agent: &str, number: u64) -> Result<RecordedGame> {
        let entry = self.manifest.agent(agent)?;
        let last = self.manifest.games_of(entry).saturating_sub(1);
        for place in self.journal.places_of(agent).iter().filter(|it| it.span.contains(&number)) {
            let mut games = self.journal.read(place)?.games.into_iter();
            if let Some(record) = games.find(|record| record.game == number) {
                return self.checked(entry, record);
            }
        }
        Err(Error::input(format!("game {number} of `{agent}` is not recorded here"))
            .with_help(format!("the whole run has games 0 to {last}")))
    }

    fn checked(&self, entry: &AgentEntry, record: GameRecord) -> Result<RecordedGame> {
        let agent = &entry.name;
        let rules =
            self.manifest.rules_of(entry).map_err(|error| error.at(self.folder.display()))?;
        let (seed, number) = (self.manifest.seed, record.game);
        let start = match record.start {
            Some(start) => Game::from_board(rules, start.board, seed, number),
            None => Game::new(rules, seed, number),
        };
        let mut game = start.clone();
        let is_legal = record.moves.iter().all(|direction| game.play(direction).is_ok());
        if !is_legal || (game.score(), game.true_board()) != (record.score, record.final_board) {
            let message = format!("game {number} of `{agent}` does not replay to its score");
            return Err(Error::input(message)
                .at(self.folder.display())
                .with_help("was the manifest's seed edited?"));
        }
        Ok(RecordedGame { agent: agent.to_owned(), start, record })
    }
}

impl RecordedGame {
    /// What the agent thought before each move, or nothing if that was not recorded.
    pub(crate) fn decisions(&self) -> impl Iterator<Item = Decision> {
        self.record.decisions.iter(&self.record.moves)
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = Step> {
        let (mut game, mut decisions) = (self.start.clone(), self.decisions());
        self.record.moves.iter().map(move |direction| Step {
            game: game.clone(),
            reward: game.play(direction).expect("the game has been replayed"),
            decision: decisions.next().unwrap_or(Decision::new(direction)),
        })
    }
}
