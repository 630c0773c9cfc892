//! Each agent's worst decisions in a study, as boards with its values and the reference's.

use std::collections::HashSet;

use engine::Move;
use minijinja::{Value, context};

use crate::analysis::comparison::Summary;
use crate::analysis::reading::Measure;
use crate::base::error::{Error, Result};
use crate::base::text::human;
use crate::experiment::folder::Recordings;

const MOST_SHOWN: usize = 3;

pub(super) fn worst(recordings: &Recordings, summary: &Summary) -> Result<Value> {
    worst_games(summary).map(|game| decision(recordings, game)).collect()
}

/// The recorded name, number and regret of the games that lost most, each from another position.
fn worst_games(summary: &Summary) -> impl Iterator<Item = (&str, u64, f64)> {
    let rows = &summary.rows;
    let game = |(at, name)| {
        let [number, regret, start] =
            [Measure::Number, Measure::Regret, Measure::Start].map(|it| rows.get(at, it));
        Some((start? as u64, (name, number? as u64, regret.filter(|&regret| regret > 0.0)?)))
    };
    let mut games = Vec::from_iter(summary.agent.origin.names().enumerate().filter_map(game));
    games.sort_by(|(_, a), (_, b)| b.2.total_cmp(&a.2));
    let mut seen = HashSet::new();
    games.into_iter().filter(move |it| seen.insert(it.0)).map(|it| it.1).take(MOST_SHOWN)
}

fn decision(recordings: &Recordings, (agent, number, regret): (&str, u64, f64)) -> Result<Value> {
    let recorded = recordings.game(agent, number)?;
    let (judgement, decision) = (recorded.record.judgement.zip(recorded.decisions().next()))
        .ok_or_else(|| Error::input(format!("game {number} was not judged")))?;
    let game = recorded.start;
    let (width, height) = (game.size().width(), game.size().height());
    let exponents = game.true_board().exponents();
    let cells = exponents[..height].iter().flat_map(|row| &row[..width]);
    let tile = |&exponent: &u8| {
        let text = if exponent == 0 { String::new() } else { (1u32 << exponent).to_string() };
        context!(exponent, text)
    };
    let spelled = |value: f64| human::fixed(value, 2);
    let row = |direction: Move| {
        let reference = spelled(judgement.move_values[direction as usize]?);
        let own = decision.estimates[direction as usize];
        Some(context! {
            name => direction.name(),
            is_played => direction == decision.direction,
            own => own.map(|it| spelled(it.value)).unwrap_or_default(),
            visits => own.map(|it| human::count(it.visits)).unwrap_or_default(),
            reference,
        })
    };
    Ok(context! {
        number,
        width,
        regret => human::number(regret),
        board => game.true_board().to_string(),
        tiles => Value::from_iter(cells.map(tile)),
        moves => Value::from_iter(Move::ALL.into_iter().filter_map(row)),
        shares_unit => judgement.value.is_some(),
    })
}
