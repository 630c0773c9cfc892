//! How long a run would take, in words.

use std::time::Duration;

use search::Need;

use crate::base::text::{escape, human};
use crate::experiment::config::Plan;
use crate::experiment::folder::Shard;
use crate::experiment::runner::{Machine, estimate};

pub(crate) fn forecast(plan: &Plan, machine: &Machine, shard: Shard) -> String {
    let games = shard.game_count(plan.games);
    let estimates = estimate(plan, machine.backend);
    let row = |time: &str, [descents, simulations]: [String; 2], agent: &str| {
        format!("{time:>24}  {descents:>15}  {simulations:>11}  {agent}\n")
    };
    let mut text = row("time a game", ["descents a move", "simulations"].map(Into::into), "agent");
    for (variant, sample) in plan.variants.iter().zip(&estimates) {
        let time = sample.map_or("unknown".to_owned(), |it| span(it.seconds));
        let effort = sample.and_then(|it| it.effort).map(|effort| effort.map(human::number));
        text += &row(&time, effort.unwrap_or_default(), &escape::terminal(&variant.name));
    }

    let count = plan.variants.len() as u64;
    let [agents, each, all] = [(count, "agent"), (games, "game"), (count * games, "game")]
        .map(|(number, noun)| human::counted(number, noun));
    text += &format!("\n{agents}, {each} each, {all} in all.\n");
    if plan.stop.is_some() {
        text += "That is the most: `stop` may end each comparison sooner.\n";
    }
    let known = Vec::from_iter(estimates.into_iter().flatten().map(|it| it.seconds));
    if !known.is_empty() {
        let threads = (machine.threads() as u64).min(count * games);
        let round = |end: usize| known.iter().map(|seconds| seconds[end]).sum::<f64>();
        let total = span([0, 1].map(|end| round(end) * games as f64 / threads as f64));
        text += &format!("Estimated time: {total} on {}.\n", human::counted(threads, "thread"));
    }
    if let unknown @ 1.. = count - known.len() as u64 {
        text += &format!("No time is estimated for {}.\n", human::counted(unknown, "agent"));
    }
    if plan.needs().iter().any(|need| !matches!(need, Need::Program | Need::Source { .. })) {
        text += "Training or solving, unless it is cached, comes on top.\n";
    }
    text
}

fn span(seconds: [f64; 2]) -> String {
    let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let [least, most] = seconds.map(duration).map(human::duration);
    if least == most { least } else { format!("{least} to {most}") }
}
