//! `games.csv`: a row for each game.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use super::journal::Journal;
use super::{AgentEntry, GameRecord, Manifest, layout};
use crate::base::error::Result;
use crate::base::files::{Growing, Ledger};
use crate::base::text::{cells, or_empty};
use crate::base::watch::Watch;

const FIRST_COLUMNS: &str =
    "agent,game,seed,score,max_tile,moves,simulations,steps,think_ns,final_board,table,kind";
const LAST_COLUMNS: &str = "size,tree_depth,tree_nodes,regret,optimal_share,descents";
const STUDY_COLUMNS: &str = "value,reference_value,agrees";

/// Formats rows. The cells that hold text are quoted once for each agent, not once for each game.
pub(super) struct Rows {
    header: String,
    seed: u64,
    /// Whether there are the columns of a book, and those of a study.
    has_book: bool,
    is_study: bool,
    /// By agent: the cell of its name, and the cells from `table` to `size`.
    text_cells: HashMap<String, (String, String)>,
}

impl Rows {
    pub(super) fn new(manifest: &Manifest) -> Self {
        let mut paths: Vec<&str> = Vec::new();
        for path in manifest.agents.iter().flat_map(|agent| agent.swept.keys()) {
            if !paths.contains(&path.as_str()) {
                paths.push(path);
            }
        }
        let text_cells = manifest.agents.iter().map(|agent| {
            let value = |path: &&str| agent.swept.get(*path).and_then(|value| value.as_str());
            let values = paths.iter().map(|path| value(path).unwrap_or(""));
            let middle = [&*agent.table, &*agent.kind].into_iter().chain(values);
            let middle = middle.chain([&*manifest.arena_of(agent).size]);
            (agent.name.clone(), (cells([&agent.name]), cells(middle)))
        });
        let columns = |names: &'static str| names.split(',').map(String::from);
        let swept = paths.iter().map(|path| format!("param.{path}"));
        let has_book = manifest.all_arenas().any(|(_, arena)| arena.book.is_some());
        let is_study = manifest.all_arenas().any(|(_, arena)| arena.study.is_some());
        let optional =
            [("start", has_book), ("success", manifest.goal.is_some()), (STUDY_COLUMNS, is_study)];
        let optional = optional.into_iter().filter(|it| it.1).flat_map(|it| columns(it.0));
        let header =
            cells(columns(FIRST_COLUMNS).chain(swept).chain(columns(LAST_COLUMNS)).chain(optional));
        Self { header, seed: manifest.seed, has_book, is_study, text_cells: text_cells.collect() }
    }

    /// Replaces the file with all of the journal's games, in config order and then game order.
    pub(super) fn export(
        &self,
        folder: &Path,
        manifest: &Manifest,
        journal: &Journal,
        watch: &Watch,
    ) -> Result<Growing> {
        Ledger::open(folder, watch).write_with(&folder.join(layout::GAMES), |file| {
            writeln!(file, "{}", self.header)?;
            for AgentEntry { name, .. } in &manifest.agents {
                for record in journal.games(name) {
                    self.write(file, name, &record.map_err(io::Error::other)?)?;
                }
            }
            Ok(())
        })
    }

    pub(super) fn write(
        &self,
        out: &mut impl Write,
        agent: &str,
        record: &GameRecord,
    ) -> io::Result<()> {
        let (name, middle) = &self.text_cells[agent];
        let GameRecord { game, score, final_board, simulations, steps, think_ns, .. } = record;
        let (seed, max_tile, moves) = (self.seed, final_board.max_tile(), record.moves.count());
        write!(out, "{name},{game},{seed},{score},{max_tile},{moves},")?;
        write!(out, "{simulations},{steps},{think_ns},{final_board},{middle},")?;
        let GameRecord { tree, regret, descents, start, success, judgement, .. } = *record;
        let (depth, nodes) = tree.map(|it| (it.depth, it.nodes)).unzip();
        let (lost, share) = regret.map(|it| (it.total, it.optimal_share)).unzip();
        write!(out, "{:.2},{:.2},", or_empty(depth), or_empty(nodes))?;
        write!(out, "{:.6},{:.6},{}", or_empty(lost), or_empty(share), or_empty(descents))?;
        if self.has_book {
            write!(out, ",{}", or_empty(start.map(|start| start.number)))?;
        }
        success.iter().try_for_each(|&success| write!(out, ",{}", u8::from(success)))?;
        if self.is_study {
            let values =
                [judgement.and_then(|it| it.value), judgement.map(|it| it.reference_value)];
            let [value, reference] = values.map(or_empty);
            write!(out, ",{value:.6},{reference:.6},{}", or_empty(judgement.and(share)))?;
        }
        writeln!(out)
    }
}
