//! The outcome of a tuning, as a config with comments.

use crate::base::stats::ALPHA;
use crate::base::text::{escape, human};
use crate::experiment::tuning::{Outcome, Standing, Tuning};

pub(crate) fn tuned_config(outcome: &Outcome, tuning: &Tuning) -> String {
    let comment = |line: String| format!("# {}\n", escape::terminal(&line));
    let mut winner = outcome.winner.variant.clone();
    // Each game of a sweep has its own winner, and a config cannot hold one table twice.
    if !tuning.plan.arena.is_empty() {
        winner.table += &format!(" at {}", tuning.plan.arena);
    }
    String::from_iter(summary(outcome, tuning).into_iter().map(comment)) + &winner.to_toml()
}

fn summary(outcome: &Outcome, tuning: &Tuning) -> Vec<String> {
    let Outcome { entrants, has_ranges, winner, start } = outcome;
    let (metric, generations) =
        (tuning.metric.name(), human::counted(tuning.generations, "generation"));
    let games = human::counted(tuning.plan.games, "fresh game");
    let line = |estimate, name: &str| format!("{:>20}  {name}", human::estimate(estimate));
    let mean = |it: &Standing| line(it.observations.moments.estimate(), &it.variant.name);
    let mut lines = vec![
        match (entrants, has_ranges) {
            (_, false) => format!("The best of {entrants} variants by {metric}."),
            (1, true) => format!("The best by {metric} after {generations} of CMA-ES."),
            (_, true) => {
                format!("The best of {entrants} by {metric}, after {generations} of CMA-ES.")
            }
        },
        format!("Mean {metric} over {games}, with 95% intervals:"),
        mean(winner),
    ];
    let Some(start) = start else {
        lines.push("These are the starting settings.".to_owned());
        return lines;
    };
    let difference = winner.observations.minus(&start.observations);
    let is_established = difference.p_value.is_some_and(|p| p < ALPHA);
    let time = |it: &Standing| it.variant.blueprint.budget().time;
    let is_overrun = time(winner) == time(start) && (winner.is_overrun || start.is_overrun);
    let is_better = tuning.metric.sign() * difference.estimate.value > 0.0;
    let verdict = match (is_established, is_better, difference.size_to_settle(1)) {
        _ if is_overrun => "There is no verdict, as they did not take equal times.".to_owned(),
        (true, true, _) => "It beats the starting settings.".to_owned(),
        (true, false, _) => "It loses to the starting settings: keep those.".to_owned(),
        (false, _, None) => "The difference is not established.".to_owned(),
        (false, _, Some(size)) => format!(
            "The difference is not established; about {} would settle it.",
            human::counted(size, if difference.is_paired { "position" } else { "game" })
        ),
    };
    lines.extend([mean(start), line(difference.estimate, "difference"), verdict]);
    lines
}
