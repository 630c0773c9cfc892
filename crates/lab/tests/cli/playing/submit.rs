//! `lab submit`, against a stand-in for sbatch.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use assert_cmd::assert::Assert;

use crate::support::*;

const CONFIG: &str = "games = 6
    networks.tiny = { patterns = '01', episodes = 10 }
    agents.a = { kind = 'greedy', evaluator = { kind = 'ntuple', network = 'tiny' } }";

/// Takes two tasks at most. It notes its arguments, and runs a script at once, as under
/// `--export=NONE` on a whole node of three cores.
const SBATCH: &str = r#"#!/bin/sh
case "$*" in
  *'--array 0-2'*) echo 'allocation failure: Invalid job array specification' >&2; exit 1 ;;
  *--test-only*) echo 'Job 40 to start at noon' >&2; exit ;;
  *-Qv*) exit ;;
esac
echo "$@" ${SBATCH_ARRAY_INX:+--array from the environment} >> calls
for script; do :; done
run() { env -i PATH="$PATH" HOME=no-home SLURM_CPUS_ON_NODE=3 "$@" sh "$script" >> log 2>&1 || exit; }
case $script in
  */shard.sh) run SLURM_ARRAY_TASK_ID=0; run SLURM_ARRAY_TASK_ID=1; echo '41;north' ;;
  *) run; echo '42;north' ;;
esac
"#;

fn cluster() -> Sandbox {
    let sandbox = with_config(CONFIG);
    sandbox.write("bin/sbatch", SBATCH);
    fs::set_permissions(sandbox.path("bin/sbatch"), Permissions::from_mode(0o755)).unwrap();
    sandbox
}

fn submit(sandbox: &Sandbox, args: &[&str]) -> Assert {
    let path = format!("{}:/usr/bin:/bin", sandbox.path("bin").display());
    let mut command = sandbox.command([&["submit", "e.toml"], args].concat());
    command.env("PATH", path).env("SBATCH_ARRAY_INX", "0-9").assert()
}

#[test]
fn the_scripts_play_and_merge_whatever_the_names_and_the_environment() {
    let sandbox = cluster();
    let (out, text) = ("it's 100% $HOME", "`echo no`; $(echo no)");
    let description = format!("description={text}");
    let args = ["--shards=2", "--out", out, "--set", &description, "--", "-t5"];
    submit(&sandbox, &args).stdout("shards: job 41\nmerge: job 42\n");
    assert_eq!(games(&sandbox, out).len(), 6);
    assert_eq!(manifest(&sandbox, out)["description"], text);
    assert_eq!(manifest(&sandbox, &format!("{out}/shard-0"))["threads"], 3);
    assert!(!sandbox.path("no-home").exists(), "the shards find the network in the same cache");
    for part in ["-t5 --array 0-1 ", "-t5 --dependency=afterok:41 ", "100%% $HOME/slurm/merge.log"]
    {
        assert_contains(&sandbox.read("calls"), part);
    }
}

#[test]
fn the_array_is_throttled_and_one_merge_follows_it_to_its_cluster() {
    for array in [&["--array=0-1%1"][..], &["-a", "0-1%1"], &["-a%1"], &["--arr", "0-1%1"]] {
        let sandbox = cluster();
        let args = [&["--shards=2", "--", "-M", "north,south", "--quiet"], array].concat();
        submit(&sandbox, &args).success();
        let calls = sandbox.read("calls");
        let (shards, merge) = calls.split_once('\n').unwrap();
        assert_contains(shards, "-M north,south --array 0-1%1 -- ");
        assert_contains(merge, "-M north,south --dependency=afterok:41 ");
        assert_contains(merge, " --clusters=north -- ");
        assert!(!merge.contains("--array"), "{merge}");
    }
}

#[test]
fn what_cannot_be_submitted_is_said_before_any_training() {
    let sandbox = cluster();
    assert_contains(&errors_of(submit(&sandbox, &["--shards=3"]).code(2)), "MaxArraySize");
    let other_tasks = submit(&sandbox, &["--shards=2", "--", "--array=0-31%4"]);
    assert_contains(&errors_of(other_tasks.code(2)), "write --array=0-1%4");
    let test = submit(&sandbox, &["--shards=2", "--", "--test-only"]);
    assert_contains(&errors_of(test.success()), "to start at noon");
    let mut without_slurm = sandbox.command("submit e.toml --shards=2");
    assert_contains(&errors_of(without_slurm.env("PATH", "none").assert().code(2)), "lab merge");
    assert!(["cache", "results", "calls"].iter().all(|name| !sandbox.path(name).exists()));
}

#[test]
fn no_merge_waits_for_a_job_without_an_id_and_no_users_script_is_replaced() {
    let sandbox = cluster();
    assert_contains(
        &errors_of(submit(&sandbox, &["--shards=2", "--", "-Qv"]).code(1)),
        "no job id",
    );
    sandbox.write("mine/slurm/merge.sh", "echo mine");
    assert_contains(
        &errors_of(submit(&sandbox, &["--shards=2", "--out=mine"]).code(2)),
        "merge.sh",
    );
    assert_eq!(sandbox.read("mine/slurm/merge.sh"), "echo mine");
}
