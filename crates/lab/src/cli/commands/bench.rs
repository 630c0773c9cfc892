//! `lab bench`: this machine's engine and search speeds.

use std::time::Duration;

use engine::Backend;
use search::Registry;
use serde_json::json;

use crate::base::error::{Error, Result};
use crate::base::threads;
use crate::cli::console::print_line;
use crate::cli::speed::{self, Speed};
use crate::library::Environment;

/// Measure how many moves a second the engine and the agents simulate on this machine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab bench
  lab bench --time 3s --json
  lab bench --signature")]
pub(crate) struct Args {
    /// How long to measure each speed
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse_time)]
    time: Duration,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Print only a hash of how the built-in agents play under counted budgets
    #[arg(long, conflicts_with_all = ["time", "json"])]
    signature: bool,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    if args.signature {
        let signature = search::signature(Backend::Auto).map_err(Error::failed)?;
        return print_line(format!("{signature:016x}"));
    }
    let threads = threads::available();
    let speeds = speed::measure(registry, args.time, threads)?;
    let environment = Environment::current(Backend::Auto, threads);
    let text = if args.json {
        let speeds: Vec<_> = speeds.iter().map(as_json).collect();
        json!({ "environment": environment, "speeds": speeds }).to_string()
    } else {
        as_table(&environment, &speeds)
    };
    print_line(text)
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let time = search::parse_duration(text).filter(|time| time.as_secs() < 3600);
    time.ok_or("give a time under an hour, such as 500ms or 3s")
}

fn as_json(speed: &Speed) -> serde_json::Value {
    json!({
        "name": speed.name,
        "threads": speed.threads,
        "moves_per_second": speed.median,
        "slowest": speed.slowest,
        "fastest": speed.fastest,
    })
}

fn as_table(environment: &Environment, speeds: &[Speed]) -> String {
    let row = |speed: &Speed| {
        let [low, median, high] =
            [speed.slowest, speed.median, speed.fastest].map(|rate| rate / 1e6);
        format!("{:<30} {:>7} {median:>10.1}  {low:.1}-{high:.1}", speed.name, speed.threads)
    };
    let header = format!("{:<30} threads  M moves/s  range", "workload");
    let rows: Vec<_> = speeds.iter().map(row).collect();
    format!("{}\n\n{header}\n{}", environment.processor(), rows.join("\n"))
}
