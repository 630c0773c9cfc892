//! Agents and evaluators in any language: programs that answer a line of JSON with a line of JSON.

mod agent;
mod answer;
mod evaluator;
mod group;
mod process;
mod program;

use search::Registry;

use self::program::{Program, passed_on};

pub(crate) fn register(registry: Registry) -> Registry {
    registry
        .with_agent("external", "Runs your program, and asks it for each move", agent::configure)
        .with_evaluator(
            "external",
            "Runs your program, and asks it for the values of a batch of afterstates",
            evaluator::of_afterstates,
        )
        .with_evaluator(
            "external_policy_value",
            "The same for a program that values boards, and has a policy",
            evaluator::of_boards,
        )
}
