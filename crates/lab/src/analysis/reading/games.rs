//! Reading `games.csv`, or another program's log of its games.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use super::agent::{Agent, Conditions, GameRow, Origin};
use super::columns::Columns;
use super::measures::{Games, Measure};
use super::run_state::RunState;
use super::sheet::{Range, Schema, Sheet, column_name};
use super::trainings;
use crate::base::error::Result;
use crate::base::text::{escape, human};

const MAX_AGENTS: usize = 100_000;

pub(super) struct GamesFile {
    /// In order of first appearance. Each has at least one game.
    pub(super) agents: Vec<(Agent, Games)>,
    /// Finished games of an unfinished run that come after a gap in the game numbers.
    pub(super) left_out: usize,
    /// The names in its header, before any renaming.
    pub(super) header: Vec<String>,
    /// What was made of its columns.
    pub(super) notes: Vec<String>,
}

impl GamesFile {
    /// If the file has no `agent` column, its games are those of the agent named `nameless`.
    pub(super) fn read(
        path: &Path,
        run: &RunState,
        renamings: &[(String, String)],
        nameless: &str,
    ) -> Result<Self> {
        let mut numbers = Vec::from_iter(Measure::COLUMNS.map(|(_, name, range)| (name, range)));
        numbers.retain(|column| column.1 != Range::Text);
        let schema = Schema { usual: &["agent"], renamings, ..Schema::new(&["score"], &numbers) };
        let mut sheet = Sheet::open(path, &schema)?.unfinished(!run.manifest.complete);
        let (agents, notes) = read_rows(&mut sheet, run, nameless)?;
        let header = sheet.header().to_vec();
        let mut file = Self { agents: Vec::new(), left_out: 0, header, notes };
        for AgentRows { mut agent, mut games, lines, .. } in agents {
            let mut order = game_order(&games, &lines, &agent, &sheet)?;
            if agent.partial {
                // Short games finish first, so those that overtook an unfinished game would pull
                // the mean down.
                let numbers = order.iter().map(|&game| games.get(game, Measure::Number));
                let due = run.manifest.part().games(u64::MAX).map(|number| Some(number as f64));
                order.truncate(numbers.zip(due).take_while(|(found, due)| found == due).count());
                file.left_out += games.count() - order.len();
            }
            if agent.partial || agent.stop.is_some() && !order.is_empty() {
                games.select(&order);
            }
            agent.origin.notable_games = notable_games(&games);
            agent.origin.parts = vec![(agent.origin.name.clone(), games.count())];
            if games.count() > 0 {
                file.agents.push((agent, games));
            }
        }
        file.notes.extend(sheet.into_note());
        Ok(file)
    }
}

fn read_rows(
    sheet: &mut Sheet,
    run: &RunState,
    nameless: &str,
) -> Result<(Vec<AgentRows>, Vec<String>)> {
    let mut columns = Columns::find(sheet)?;
    let numbers = (!run.manifest.complete).then(|| sheet.required_column("game")).transpose()?;
    let scores = Vec::from_iter(columns.scores.iter().map(|&at| (at, sheet.header()[at].clone())));
    let is_sparse = scores.len() > 1 || column_name(&scores[0].1) != "score";
    // The lab's own files need no repairs, and may have any names.
    let is_foreign = !run.has_manifest;
    let mut agents: Vec<AgentRows> = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    let (mut unscored, mut totals, mut notes) = (0, vec![0.0; scores.len()], Vec::new());
    while sheet.advance()? {
        // A training log also has rows for the steps at which no game ended.
        let is_filled = |column| !is_sparse || sheet.optional_text(column).is_some();
        unscored += u64::from(!scores.iter().any(|it| is_filled(it.0)));
        for ((column, heading), total) in
            scores.iter().zip(&mut totals).filter(|it| is_filled(it.0.0))
        {
            let score = sheet.required_number(*column)?;
            if is_foreign
                && (score / *total - 1.0).abs() < 1e-9
                && is_label_of_totals(sheet.text(0))
            {
                notes.push(format!("Line {} is left out, as it holds the totals.", sheet.line()));
                continue;
            }
            *total += score;
            numbers.map(|column| sheet.required_number(column)).transpose()?;
            let own_name = columns.agent.map(|column| sheet.required_text(column)).transpose()?;
            let mut name = Cow::from(own_name.unwrap_or(nameless));
            if scores.len() > 1 {
                name = own_name.map_or(heading.into(), |name| format!("{name} ({heading})").into());
            }
            // A spreadsheet may turn a space into one that does not break.
            if is_foreign && name.contains('\u{a0}') {
                name = name.replace('\u{a0}', " ").into();
            }
            let position = positions.get(&*name).copied().unwrap_or(agents.len());
            if position == MAX_AGENTS {
                let limit = human::count(MAX_AGENTS as u64);
                return Err(sheet.error_at(sheet.line(), format!("more than {limit} agents")));
            }
            if position == agents.len() {
                agents.push(AgentRows::start(&name, sheet, &columns, run));
                agents[position].agent.has_running_means = is_of_means(heading);
                positions.insert(name.into(), position);
            }
            agents[position].add(score, sheet, &mut columns)?;
        }
    }

    notes.dedup();
    if columns.agent.is_none() && scores.len() == 1 {
        notes.push("A file with no agent column is read as the games of one agent.".into());
    }
    if unscored > 0 {
        notes.push(format!("Left out: {} with no score.", human::counted(unscored, "row")));
    }
    if let Some((_, name)) = scores.iter().find(|it| is_of_means(&it.1)) {
        notes.push(format!(
            "The rows of {name} are means, not games, so each file or seed counts once."
        ));
    }
    notes.extend(columns.settle(agents.iter_mut().map(|rows| &mut rows.games).collect()));
    Ok((agents, notes))
}

fn is_of_means(heading: &str) -> bool {
    let mut words = heading.split(|c: char| !c.is_alphabetic());
    words.any(|word| ["mean", "avg", "average"].contains(&&*word.to_lowercase()))
}

fn is_label_of_totals(cell: &str) -> bool {
    ["total", "totals", "grand total", "sum"].contains(&cell.to_lowercase().trim_end_matches(':'))
}

struct AgentRows {
    agent: Agent,
    games: Games,
    /// That of each game.
    lines: Vec<u64>,
    /// The first row's cells in `Columns::settings`: as written, and as understood.
    settings: Vec<(String, Option<String>)>,
}

impl AgentRows {
    fn start(name: &str, sheet: &Sheet, columns: &Columns, run: &RunState) -> Self {
        let variant_of = name.split_once('[').filter(|parts| !parts.0.is_empty());
        let (manifest, entry) = (&run.manifest, run.agent(name));
        let arena = manifest.arena_of(entry);
        let mut parameters = HashMap::from_iter(entry.parameters.clone());
        trainings::spell_out_networks(&mut parameters, &arena.networks);
        let mut agent = Agent {
            name: name.into(),
            table: variant_of.map_or(name, |parts| parts.0).into(),
            partial: !manifest.complete || entry.partial,
            optimal_score: arena.optimal_score,
            stop: manifest.stop.clone(),
            conditions: run.has_manifest.then(|| Conditions {
                book: arena.book.as_ref().map(|book| book.hash.clone()),
                goal: manifest.goal,
                study: arena.study.clone(),
                four_chance: arena.four_chance,
                largest_tile: manifest.largest_tile,
                parameters,
                given: entry.given.clone(),
                fingerprint: entry.fingerprint.clone().unwrap_or_default(),
            }),
            origin: Origin { name: name.into(), ..Origin::default() },
            ..Agent::default()
        };
        let mut settings = Vec::new();
        for &column in &columns.settings {
            let (text, setting) = (sheet.text(column), sheet.setting(column));
            match (sheet.column_names()[column].as_str(), setting.clone()) {
                (_, None) => {}
                ("table", _) => agent.table = text.into(),
                ("kind", kind) => agent.kind = kind,
                ("size", size) => agent.size = size,
                (name, Some(value)) => agent.params.push((name["param.".len()..].into(), value)),
            }
            settings.push((text.into(), setting));
        }
        Self { agent, games: Games::default(), lines: Vec::new(), settings }
    }

    fn add(&mut self, score: f64, sheet: &Sheet, columns: &mut Columns) -> Result<()> {
        let position = self.games.count();
        self.games.set(position, Measure::Score, score);
        columns.read(sheet, &mut self.games, position);
        self.lines.push(sheet.line());
        for (&column, (text, setting)) in columns.settings.iter().zip(&self.settings) {
            if sheet.text(column) != text && sheet.setting(column) != *setting {
                let (text, line) = (escape::quoted(text), self.lines[0]);
                let problem = format!("differs from {text} on line {line}, for the same agent");
                let help = "give different agents different names, or separate files";
                return Err(sheet.cell_error(column, problem).with_help(help));
            }
        }
        Ok(())
    }
}

/// The positions of the games that have a number, in the order of those. A game that is there
/// twice is refused, since it would make every interval too narrow.
fn game_order(games: &Games, lines: &[u64], agent: &Agent, sheet: &Sheet) -> Result<Vec<usize>> {
    let mut ids = Vec::from_iter((0..games.count()).filter_map(|at| Some((games.id(at)?, at))));
    ids.sort_unstable();
    if let Some(&[(id, first), (_, again)]) = ids.array_windows().find(|[a, b]| a.0 == b.0) {
        let name = escape::quoted(&agent.name);
        let problem = format!("game {} of {name} is already on line {}", id.0, lines[first]);
        let help = "give separate runs as separate files, or tell them apart by a `seed` column";
        return Err(sheet.error_at(lines[again], problem).with_help(help));
    }
    Ok(ids.into_iter().map(|(_, position)| position).collect())
}

/// The best, the median and the worst game. Of two in the middle, the median is the lower.
fn notable_games(games: &Games) -> Option<[GameRow; 3]> {
    let numbered = games.pairs(Measure::Number, Measure::Score);
    let mut rows = Vec::from_iter(numbered.map(|(at, score)| GameRow { number: at as u64, score }));
    rows.sort_unstable_by(|a, b| a.score.total_cmp(&b.score).then(a.number.cmp(&b.number)));
    let last = rows.len().checked_sub(1)?;
    Some([last, last / 2, 0].map(|rank| rows[rank]))
}
