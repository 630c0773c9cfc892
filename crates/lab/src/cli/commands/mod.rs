//! One module for each command: its arguments, and a `run` that calls the library and prints.

mod analyze;
mod bench;
mod book;
mod compare;
mod completions;
mod export;
mod list;
mod merge;
mod play;
mod plot;
mod replay;
mod run;
mod solve;
mod submit;
mod train;
mod tune;

use crate::base::error::Result;
use crate::library::Lab;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    List(list::Args),
    Run(run::Args),
    Compare(compare::Args),
    Plot(plot::Args),
    Export(export::Args),
    Tune(tune::Args),
    Book(book::Args),
    Merge(merge::Args),
    Submit(submit::Args),
    Analyze(analyze::Args),
    Solve(solve::Args),
    Train(train::Args),
    Play(play::Args),
    Replay(replay::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

impl Command {
    /// `cli` describes the whole command line.
    pub(crate) fn run(self, lab: Lab, cli: fn() -> clap::Command) -> Result<()> {
        match self {
            Self::List(args) => list::run(args, lab),
            Self::Run(args) => run::run(args, lab),
            Self::Compare(args) => compare::run(args, lab),
            Self::Plot(args) => plot::run(args, lab),
            Self::Export(args) => export::run(args, lab),
            Self::Tune(args) => tune::run(args, lab),
            Self::Book(args) => book::run(args, lab),
            Self::Merge(args) => merge::run(args, lab),
            Self::Submit(args) => submit::run(args, lab),
            Self::Analyze(args) => analyze::run(args, lab),
            Self::Solve(args) => solve::run(args, lab),
            Self::Train(args) => train::run(args, lab),
            Self::Play(args) => play::run(args, lab),
            Self::Replay(args) => replay::run(args, lab),
            Self::Bench(args) => bench::run(args, &lab.registry),
            Self::Completions(args) => completions::run(args, cli),
        }
    }
}
