//! Agents in other languages, well and badly behaved, and the agent in Rust of `examples/`.

use std::fs;
use std::path::Path;
use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

pub(super) const PAIR: &str = "--board=0x0000000000000011";
/// Answers with the first legal move.
const ANSWER: &str = r#"rest=${line#*\"legal\":[\"}; echo "{\"move\":\"${rest%%\"*}\"}""#;
/// Leaves a grandchild behind, notes both process ids, and never reads again.
pub(super) const LINGER: &str = "sleep 600 & echo $$ $! > pids.draft; mv pids.draft pids";

fn agent(script: &str, more: &str) -> String {
    format!("--agent=external:command={}{more}", json!(["sh", "-c", script]))
}

pub(super) fn wait_until_all_are_gone(sandbox: &Sandbox) {
    for pid in sandbox.read("pids").split_whitespace() {
        let state = || Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        wait_until("the agent is gone", || state().iter().all(|&c| c != b'S' && c != b'R'));
    }
}

#[test]
fn a_request_has_the_stored_form_and_an_answer_may_carry_values() {
    let sandbox = Sandbox::new();
    let answer = r#"{"move":"left","values":{"left":7.5},"visits":{"left":3},"note":"any"}"#;
    let script = format!("head -n 1 > request; echo '{answer}'");
    let agent = agent(&script, r#",budget.time=2ms,depth=3,net.name=x,mix=[0.5,true]"#);
    let line = sandbox.json(["analyze", PAIR, &agent, "--json"]);
    let stored = fs::read_to_string(fixture("external/request-1.json")).unwrap();
    assert_has_all_of(&sandbox.read("request").parse().unwrap(), &stored.parse().unwrap());
    let left = &line["moves"][3];
    assert_eq!(
        [&line["best"], &left["value"], &left["visits"]],
        [&json!("left"), &json!(7.5), &json!(3)]
    );
}

#[test]
fn each_fault_is_named_with_the_board_and_the_error_output() {
    for (fault, cause) in [
        ("exit 3", "exit status: 3"),
        ("kill -s KILL $$", "SIGKILL"),
        ("echo thinking; wait", "printed `thinking`"),
        (r#"echo '{"move":"up"}'; wait"#, "chose `up`, which is illegal"),
        (r#"echo '{"mov":"up"}'; wait"#, "missing field `move`"),
        ("yes | tr -d '\\n'", "printed `yyy"),
    ] {
        let sandbox = Sandbox::new();
        let script =
            format!("{LINGER}; read -r line; seq 5000 >&2; printf 'last \\033[1m' >&2; {fault}");
        let message = sandbox.messages(["analyze", PAIR, &agent(&script, "")], 1);
        for part in [cause, "0x0000000000000011", "| 5000", r"| last \u{1b}[1m"] {
            assert_contains(&message, part);
        }
        assert!(message.split_once("error: ").unwrap().1.len() < 6000);
        wait_until_all_are_gone(&sandbox);
    }
}

#[test]
fn a_doubled_answer_is_named_as_the_likely_cause() {
    let sandbox = Sandbox::new();
    // Only right is legal on the first board, and only left on the second.
    sandbox.write("boards.txt", "0x0002000100020001\n0x2000100020001000\n");
    // The second copy comes at once, or only after the next request, when it passes for an answer.
    let late = format!(r#"read -r line; {ANSWER}; read -r next; {ANSWER}; line=$next; {ANSWER}"#);
    for script in [format!("while read -r line; do {ANSWER}; {ANSWER}; done"), late] {
        let message = sandbox.messages(["analyze", "--boards=boards.txt", &agent(&script, "")], 1);
        assert_contains(&message, "a doubled answer line is the likely cause");
    }
    let stubborn = agent(r#"while read -r line; do echo '{"move":"right"}'; done"#, "");
    let message = sandbox.messages(["analyze", "--boards=boards.txt", &stubborn], 1);
    assert!(message.contains("illegal") && !message.contains("doubled"), "{message}");
}

#[test]
fn numbers_may_be_written_as_python_and_numpy_write_them() {
    let answer = r#"{"move": "left", "values": {"up": -Infinity, "right": NaN, "down": null, "left": 1.e+01}, "visits": {"left": 3.0}, "simulations": 5000000000.0, "steps": null}"#;
    let agent = agent(&format!("read -r line; echo '{answer}'"), "");
    let line = Sandbox::new().json(["analyze", PAIR, &agent, "--json"]);
    let values = [1, 2, 3].map(|index| line["moves"][index]["value"].as_f64());
    assert_eq!((values, &line["moves"][3]["visits"]), ([None, None, Some(10.0)], &json!(3)));
}

#[test]
fn error_output_is_passed_on_by_analyze() {
    let sandbox = Sandbox::new();
    let script =
        format!("echo 'no GPU' >&2; while read -r line; do {ANSWER}; done; printf bye >&2");
    assert_eq!(sandbox.messages(["analyze", PAIR, &agent(&script, "")], 0), "no GPU\nbye\n");
}

#[test]
fn a_program_sees_the_true_tiles_unless_it_is_given_a_downgrade() {
    let sandbox = Sandbox::new();
    let request = |board, more| {
        let agent = agent(&format!("read -r line; echo \"$line\" > request; {ANSWER}"), more);
        sandbox.succeed(["analyze", "--board", board, &agent]);
        sandbox.read("request").parse::<Value>().unwrap()
    };
    let board = "65536 32768 . ./. . . ./. . . ./. . . 2";
    let wide = request(board, "");
    assert_eq!((&wide["board"], &wide["tiles"][0]), (&json!(board), &json!([65536, 32768, 0, 0])));
    let halved = request("4096 2 . ./. . . ./. . . ./. . . 2", ",downgrade=4096");
    assert_eq!(halved["tiles"][0], json!([2048, 2, 0, 0]));
}

#[test]
fn a_hang_times_out_even_if_the_request_is_never_read() {
    let more = format!(",timeout=100ms,padding={}", "x".repeat(100_000));
    let message = Sandbox::new().messages(["analyze", PAIR, &agent("sleep 600", &more)], 1);
    assert_contains(&message, "gave no answer in 100 ms");
}

#[test]
fn no_process_outlives_the_lab() {
    for (signal, status) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let (sandbox, hanging) =
            (Sandbox::new(), agent(&format!("{LINGER}; wait"), ",timeout=9min"));
        let mut lab = Background::lab(&sandbox, ["analyze", PAIR, &hanging]);
        wait_until("the agent starts", || sandbox.path("pids").exists());
        assert_eq!(lab.stop(signal), status);
        wait_until_all_are_gone(&sandbox);
    }
    let (sandbox, script) = (Sandbox::new(), format!("{LINGER}; read -r line; {ANSWER}; wait"));
    sandbox.succeed(["analyze", PAIR, &agent(&script, "")]);
    wait_until_all_are_gone(&sandbox);
}

#[test]
fn bad_parameters_and_missing_programs_are_refused() {
    let sandbox = Sandbox::new();
    for (agent, message) in [
        ("--agent=external".into(), "must name a program"),
        (r#"--agent=external:command=["./absent"]"#.into(), "cannot start `./absent`"),
        (agent("", ",timeout=5"), "must be a time"),
        (agent("", ",budget.tme=1ms"), "is not a limit"),
    ] {
        sandbox.assert_refused(["analyze", PAIR, &agent], message);
    }
}

#[test]
fn the_python_example_takes_its_parameter_and_repeats_on_any_threads() {
    let sandbox = Sandbox::new();
    let config = concat!(env!("CARGO_MANIFEST_DIR"), "/../../experiments/external.toml");
    let [one, two] = ["1", "2"].map(|threads| {
        let flags = format!("--games 6 --only corner --threads {threads} --out {threads}");
        sandbox.succeed(format!("run '{config}' {flags}"));
        games(&sandbox, threads)
    });
    assert_eq!(one, two);
    let scores = totals(&one, "score");
    assert!(scores["corner[noise=0.0]"] > scores["corner[noise=0.5]"]);
}

/// Runs an example of this crate on the config beside it, into `out`.
fn run_example(name: &str, games: &str) -> Sandbox {
    let lab = Path::new(env!("CARGO_BIN_EXE_lab"));
    let example = lab.with_file_name("examples").join(name);
    // `cargo test` builds the examples, unless it is told to run only this crate of tests.
    let version =
        |program: &Path| Some(Command::new(program).arg("--version").output().ok()?.stdout);
    if version(&example) != version(lab) {
        let mut build = Command::new(env!("CARGO"));
        build.args(["build", "--workspace", "--example", name]);
        build.args((!cfg!(debug_assertions)).then_some("--release"));
        assert!(build.status().unwrap().success());
    }
    let sandbox = Sandbox::new();
    let config = format!("{}/examples/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let mut run = assert_cmd::Command::new(example);
    run.args(["run", &config, "--games", games, "--out"]).arg(sandbox.path("out"));
    run.env("LAB_CACHE_DIR", sandbox.path("cache")).assert().success();
    sandbox
}

#[test]
fn the_rust_example_sweeps_its_own_selection_rule_up_to_a_figure() {
    let sandbox = run_example("own_rule", "20");
    let regrets = totals(&games(&sandbox, "out"), "regret");
    let [mild, keen] =
        [1, 10].map(|weight| regrets[&format!("curious[budget.descents=300,curiosity={weight}]")]);
    assert!(mild != keen && mild != regrets["ucb1[budget.descents=300]"], "{regrets:?}");
    assert!(std::fs::read(sandbox.path("out/plots/budget.pdf")).unwrap().starts_with(b"%PDF"));
    assert!(include_str!("../../../examples/own_rule.rs").lines().count() < 60);
}

#[test]
fn the_rust_example_sweeps_its_own_agent_and_evaluator() {
    let sandbox = run_example("own_agent", "20");
    let scores = totals(&games(&sandbox, "out"), "score");
    assert!(scores["habit[bonus=0]"] > scores["random"]);
    assert_ne!(scores["habit[bonus=0]"], scores["habit[bonus=1000]"]);
    let roomy = ["0", "100"].map(|n| scores[&format!("roomy[evaluator.points={n}]")]);
    assert!(roomy[0] != roomy[1] && roomy[1] > 2.0 * scores["random"]);
}
