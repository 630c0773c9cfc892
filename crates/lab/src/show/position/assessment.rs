//! All that is known about the four moves on one board, as JSON and as a table.

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};
use engine::{Game, Move, WideBoard};
use search::endgame::Chances;
use search::solver::Solution;
use search::{Decision, Estimate, Unit, Work};
use serde_json::{Value as Json, json};

use super::meaning::{meaning_of_values, true_slide};
use crate::base::error::Result;
use crate::base::text::human;
use crate::experiment::advisor::{Advisor, Question};

const STYLE: TableStyle = TableStyle::new().header_separator(LineStyle::none().fill('─'));
const UNKNOWN: &str = "-";

pub(crate) struct Assessment {
    position: Game,
    /// `None` without an agent, or when the game is over.
    decision: Option<Decision>,
    /// What that took, if the agent was asked.
    work: Option<Work>,
    /// What the agent's values measure, if that is known.
    unit: Option<Unit>,
    exact: Exact,
    /// From the agent's endgame tables, where they apply.
    chances: Option<Chances>,
}

/// What the solver knows about a board.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Exact {
    Unsolved,
    Unreachable,
    Values([Option<f64>; 4]),
}

impl Exact {
    fn value(self, direction: Move) -> Option<f64> {
        let Self::Values(values) = self else { return None };
        values[direction as usize]
    }

    fn best(self) -> Option<Move> {
        Move::ALL.into_iter().find(|&direction| self.regret(direction) == Some(0.0))
    }

    fn regret(self, direction: Move) -> Option<f64> {
        let best = Move::ALL.into_iter().filter_map(|other| self.value(other)).reduce(f64::max);
        Some(best? - self.value(direction)?)
    }
}

impl Assessment {
    pub(crate) fn of(position: &Game, decision: Option<Decision>) -> Self {
        let position = position.clone();
        Self { position, decision, work: None, unit: None, exact: Exact::Unsolved, chances: None }
    }

    /// Asks the agent, if there is one and the game is not over.
    pub(crate) fn ask(position: &Game, advisor: Option<&mut Advisor>) -> Result<Self> {
        let asked = advisor.filter(|_| !position.is_over());
        let unit = asked.as_ref().map(|advisor| advisor.meaning().unit);
        let chances = asked.as_ref().and_then(|advisor| advisor.chances(position));
        let answer = asked.map(|advisor| advisor.ask(position, Question::Values)).transpose();
        let (decision, work) = answer?.unzip();
        Ok(Self { work, unit, chances, ..Self::of(position, decision) })
    }

    pub(crate) fn with_solution(self, solution: Option<&Solution>) -> Self {
        let Some(solution) = solution else { return self };
        let values = self.position.true_board().to_board().and_then(|it| solution.move_values(it));
        Self { exact: values.map_or(Exact::Unreachable, Exact::Values), ..self }
    }

    pub(crate) fn json(&self) -> Json {
        let mut json = json!({
            "board": self.position.true_board().to_string(),
            "game_over": self.position.is_over(),
            "best": self.decision.map(|decision| decision.direction.name()),
            "moves": Move::ALL.map(|direction| self.move_json(direction)),
        });
        if let Some((decision, work)) = self.decision.zip(self.work) {
            json["value"] = json!(decision.value());
            json["unit"] = json!(self.unit.map(Unit::name));
            json["descents"] = json!(work.descents);
            json["simulations"] = json!(work.simulations);
            json["depth"] = json!(decision.tree.map(|tree| tree.depth));
            json["nodes"] = json!(decision.tree.map(|tree| tree.nodes));
        }
        if let Some(chances) = self.chances {
            json["goal"] = json!(chances.tile);
        }
        json
    }

    fn move_json(&self, direction: Move) -> Json {
        let slide = true_slide(&self.position, direction);
        let mut entry = json!({ "move": direction.name(), "legal": slide.is_some() });
        let Some((after, reward)) = slide else { return entry };
        entry["after"] = json!(after.to_string());
        entry["reward"] = json!(reward);
        if self.decision.is_some() {
            entry["value"] = json!(self.estimate(direction).map(|estimate| estimate.value));
            entry["visits"] = json!(self.estimate(direction).map(|estimate| estimate.visits));
        }
        if let Some(policy) = self.decision.and_then(|decision| decision.policy) {
            entry["policy"] = json!(policy[direction as usize]);
        }
        if self.exact != Exact::Unsolved {
            entry["exact"] = json!(self.exact.value(direction));
        }
        if let Some(chances) = self.chances {
            entry["chance"] = json!(chances.moves[direction as usize]);
        }
        entry
    }

    /// A row for each move, then the agent's choice and the remarks.
    pub(crate) fn table(&self) -> String {
        let choice = self.decision.map(|chosen| format!("The agent plays {}.", chosen.direction));
        let goal = self.chances.map(|Chances { tile, .. }| {
            format!("A chance is a proven lower bound on that of making the next {tile}.")
        });
        let lines = [self.rows()].into_iter().chain(goal).chain(choice).chain(self.effort());
        lines.chain(self.cautions().map(str::to_owned)).map(|line| line + "\n").collect()
    }

    /// A row for each move, what the values mean, and last the move to play.
    pub(crate) fn advice(&self) -> String {
        let chosen = self.exact.best().or(self.decision.map(|decision| decision.direction));
        let advice = chosen.map(|direction| format!("\nRecommended move: {direction}"));
        let meaning = self.unit.map(|unit| format!("A value is {}.", meaning_of_values(unit)));
        let lines = [self.rows()].into_iter().chain(meaning).chain(self.effort());
        let lines = lines.chain(self.cautions().map(str::to_owned)).chain(advice);
        lines.map(|line| line + "\n").collect()
    }

    /// A row for each move.
    pub(crate) fn rows(&self) -> String {
        if self.position.is_over() {
            return "The game is over: no move is legal.".to_owned();
        }
        let mut header = vec!["move", "reward"];
        header.extend(self.decision.map(|_| ["value", "visits"]).into_iter().flatten());
        if let Exact::Values(_) = self.exact {
            header.extend(["exact", "regret"]);
        }
        header.extend(self.chances.map(|_| "chance"));
        let numbers = 1..header.len();
        header.push("after the slide");

        let mut table = Table::new();
        table.load_style(STYLE).set_header(header);
        for direction in Move::ALL {
            table.add_row(match true_slide(&self.position, direction) {
                Some((after, reward)) => self.row(direction, after, reward),
                None => vec![direction.to_string(), "illegal".to_owned()],
            });
        }
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            if numbers.contains(&index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }

    /// What a reader of the numbers should know.
    pub(crate) fn cautions(&self) -> impl Iterator<Item = &'static str> {
        let is_capped = self.decision.and_then(|d| d.tree).is_some_and(|tree| tree.capped);
        let is_unreachable = self.exact == Exact::Unreachable;
        let cautions = [
            is_capped.then_some("The tree reached its cap, and stopped growing."),
            is_unreachable.then_some("This board is unreachable, so it has no exact values."),
        ];
        cautions.into_iter().flatten()
    }

    fn effort(&self) -> Option<String> {
        let work = self.work.filter(|work| work.descents + work.simulations > 0)?;
        let descents = human::counted(work.descents, "descent");
        let simulations = human::counted(work.simulations, "simulation");
        let tree = self.decision?.tree.map(|tree| {
            let (nodes, depth) = (human::counted(tree.nodes, "node"), tree.depth.into());
            format!("\nIts tree has {nodes}, and looks {} ahead.", human::counted(depth, "move"))
        });
        Some(format!("The search made {descents} and {simulations}.{}", tree.unwrap_or_default()))
    }

    fn row(&self, direction: Move, after: WideBoard, reward: u32) -> Vec<String> {
        let fixed = |value: Option<f64>| value.map_or(UNKNOWN.into(), |v| human::fixed(v, 2));
        let mut row = vec![direction.to_string(), human::count(reward.into())];
        if self.decision.is_some() {
            let estimate = self.estimate(direction);
            row.push(fixed(estimate.map(|estimate| estimate.value)));
            row.push(estimate.map_or(UNKNOWN.into(), |estimate| human::count(estimate.visits)));
        }
        if let Exact::Values(_) = self.exact {
            row.extend([self.exact.value(direction), self.exact.regret(direction)].map(fixed));
        }
        let chance = self.chances.and_then(|chances| chances.moves[direction as usize]);
        row.extend(chance.map(|chance| format!("{}%", human::fixed(100.0 * chance, 2))));
        let grid = after.grid(self.position.size()).replace('\n', "/");
        row.push(grid.split_whitespace().collect::<Vec<_>>().join(" ").replace("/ ", "/"));
        row
    }

    fn estimate(&self, direction: Move) -> Option<Estimate> {
        self.decision?.estimates[direction as usize]
    }
}
