//! `lab submit`: runs an experiment on Slurm, as an array of shards and a merge that waits for it.

mod sbatch;

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use self::sbatch::Sbatch;
use crate::base::error::{Error, Result};
use crate::base::files::{FileKind, check_replaceable, replace};
use crate::base::limits;
use crate::base::text::escape::{self, shell_word};
use crate::cli::arguments::ExperimentArgs;
use crate::cli::console::{note, print, print_line};
use crate::cli::signals;
use crate::library::{Lab, Plan, Shard, cache_folder};

const PREAMBLE: &str = "#!/bin/sh\nset -eu\ncd ";
const SCRIPT: FileKind =
    FileKind { name: "a job script of lab", begins: |start| start.starts_with(PREAMBLE) };

/// Run an experiment on Slurm: an array of shards, and then their merge
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab submit sweep.toml --shards 32 -- --cpus-per-task=8 --time=2:00:00
  lab submit sweep.toml --shards 32 -- --exclusive --array=0-31%4")]
pub(crate) struct Args {
    #[command(flatten)]
    experiment: ExperimentArgs,
    /// The number of array tasks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=limits::SHARDS))]
    shards: u64,
    /// The folder for the merged results, the shards and the logs [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the job scripts, and submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Options that sbatch gets for both jobs. --array=0-N%4 runs four shards at a time
    #[arg(last = true, value_name = "SBATCH OPTION")]
    sbatch_options: Vec<String>,
}

pub(crate) fn run(args: Args, lab: Lab) -> Result<()> {
    let plan = lab.plan(&args.experiment.config()?)?;
    plan.check_shards(args.shards)?;
    let sbatch = Sbatch::new(&args.sbatch_options, args.shards)?;
    let out = args.out.unwrap_or_else(|| plan.default_folder());
    let [shard_script, merge_script] = scripts(&plan, args.shards, &out)?;
    if args.dry_run {
        return print(format!("{shard_script}\n{merge_script}"));
    }
    sbatch.rehearse()?;
    if sbatch.is_test {
        return print_line("Nothing was submitted, because of --test-only.");
    }

    let folder = path::absolute(out.join("slurm")).map_err(Error::failed)?;
    fs::create_dir_all(&folder)
        .map_err(|cause| Error::input(format!("cannot write to {}: {cause}", folder.display())))?;
    let [shard_file, merge_file] = ["shard.sh", "merge.sh"].map(|name| folder.join(name));
    for (file, script) in [(&shard_file, shard_script), (&merge_file, merge_script)] {
        check_replaceable(file, SCRIPT, &[])?;
        replace(file, &lab.watch, script)?;
    }
    signals::cancel(&lab.watch)?;
    lab.prepare(&plan)?;

    let logs = text_of(&folder)?.replace('%', "%%");
    let naming = |job: &str, log: &str| {
        [format!("--job-name={}-{job}", plan.name()), format!("--output={logs}/{log}.log")]
    };
    let array = sbatch.submit_array(&shard_file, &naming("shard", "shard-%a"))?;
    let merge = sbatch.submit_after(&array, &merge_file, &naming("merge", "merge"));
    let merge = merge.map_err(|error| {
        error.with_help(format!("job {} plays on; use `lab merge` after it", array.id))
    })?;
    note(format!("Results will be in {}", escape::terminal(text_of(&out)?)));
    print_line(format!("shards: job {}\nmerge: job {}", array.id, merge.id))
}

/// The script of each array task, and that of the merge. They need nothing of our environment.
fn scripts(plan: &Plan, count: u64, out: &Path) -> Result<[String; 2]> {
    let word = |path: &Path| text_of(path).map(shell_word);
    // Where the lab runs inside an interpreter or a container, the executable does not start it.
    let lab = match env::var("LAB_PROGRAM") {
        Ok(words) if !words.trim().is_empty() => words,
        _ => word(&env::current_exe().map_err(Error::failed)?)?,
    };
    let here = env::current_dir().map_err(Error::failed)?;
    let (out, cache) = (word(&here.join(out))?, word(&here.join(cache_folder()?))?);
    let start = format!("{PREAMBLE}{}\nexport LAB_CACHE_DIR={cache}\n", word(&here)?);
    let experiment = &plan.arguments;
    let task = "\"$SLURM_ARRAY_TASK_ID\"";
    let threads = "\"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}\"";
    let (task_folder, each_folder) = (Shard::folder_name(task), Shard::folder_name("\"$index\""));
    Ok([
        format!(
            "{start}exec {lab} run {experiment} --threads {threads} \\\n  \
             --shard {task}/{count} --out {out}/{task_folder}\n"
        ),
        format!(
            "{start}for index in $(seq 0 {}); do set -- \"$@\" {out}/{each_folder}; done\n\
             exec {lab} merge \"$@\" --out {out}\n",
            count - 1
        ),
    ])
}

fn text_of(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| Error::input(format!("{} is not valid UTF-8", path.display())))
}
