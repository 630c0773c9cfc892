//! Agents whose code changes under the same name and parameters.

use rustix::process::Signal;

use crate::support::*;

/// Takes the first legal move of those in `order`, a file that no command names.
const AGENT: &str = r#"read -r order < order
while read -r line; do
  legal=${line#*'"legal":['}
  for move in $order; do case ${legal%%]*} in *$move*) break;; esac; done
  echo "{\"move\":\"$move\"}"
done
"#;
const CONFIG: &str = "games = 4\nsize = '3x2'\n[agents.other]\nkind = 'greedy'\n\
                      [agents.mine]\nkind = 'external'\ncommand = ['sh', 'agent.sh']\n";

fn project(config: &str) -> Sandbox {
    let sandbox = with_config(config);
    sandbox.write("agent.sh", AGENT);
    sandbox.write("order", "left right up down\n");
    sandbox
}

fn change_behaviour(sandbox: &Sandbox) {
    sandbox.write("order", "down left right up\n");
}

#[test]
fn a_changed_agent_is_refused_until_it_alone_is_played_again() {
    let sandbox = project(CONFIG);
    sandbox.succeed("run e.toml --out r");
    let (rows, before) = (read_csv(&sandbox, "r/games.csv"), contents(&sandbox.path("r")));
    change_behaviour(&sandbox);
    for line in ["run e.toml --out r", "run e.toml --out r --games 8 --vouch other"] {
        let refusal = sandbox.refuse(line);
        assert_contains(&refusal, "agent `mine`: its answers on fixed positions differ");
        assert_contains(&refusal, "`--fresh --only mine`");
    }
    assert_eq!(contents(&sandbox.path("r")), before);

    let said = sandbox.messages("run e.toml --out r --fresh --only mine", 0);
    assert!(!said.contains("damaged"), "{said}");
    assert_eq!(read_csv(&sandbox, "r/games.csv")[..4], rows[..4], "their times would differ");
    assert_contains(&sandbox.messages("run e.toml --out r --games 8", 0), "after 8 saved games");
    sandbox.succeed("run e.toml --out clean --games 8");
    assert_eq!(games(&sandbox, "r"), games(&sandbox, "clean"));
}

#[test]
fn an_edit_that_no_answer_shows_is_refused_until_it_is_vouched_for() {
    let sandbox = project(CONFIG);
    sandbox.succeed("run e.toml --out r");
    sandbox.write("agent.sh", format!("# A remark.\n{AGENT}"));
    sandbox.assert_refused("run e.toml --out r", "`mine`: `agent.sh` differs");
    sandbox.assert_refused("run e.toml --out r --vouch mien", "`mine`?");
    assert_contains(&sandbox.messages("run e.toml --out r --vouch mine", 0), "already complete");
    assert_contains(&sandbox.messages("run e.toml --out r --games 5", 0), "after 8 saved games");
}

#[test]
fn two_projects_do_not_share_the_default_folder() {
    let sandbox = Sandbox::new();
    for (folder, order) in [("v1", "left right up down\n"), ("v2", "up down left right\n")] {
        for (name, text) in [("exp.toml", CONFIG), ("agent.sh", AGENT), ("order", order)] {
            sandbox.write(&format!("{folder}/{name}"), text);
        }
    }
    sandbox.succeed("run v1/exp.toml");
    sandbox.assert_refused("run v2/exp.toml --games 8", "agent `mine`");
}

#[test]
fn two_versions_of_an_agent_are_neither_merged_nor_pooled() {
    let sandbox = project(CONFIG);
    for line in ["--shard 0/2 --out a", "--seed 2 --out two", "--seed 3 --out three"] {
        sandbox.succeed(format!("run e.toml {line}"));
    }
    change_behaviour(&sandbox);
    for line in ["--shard 1/2 --out b", "--seed 4 --out four"] {
        sandbox.succeed(format!("run e.toml {line}"));
    }
    sandbox.assert_refused("merge a b --out m", "`mine` is not the same in a");
    sandbox.succeed("merge a b --out m --vouch mine");

    sandbox.succeed("compare two three --pool");
    sandbox.assert_refused("compare two four --pool", "`mine` has other code");
    sandbox.succeed("compare two four --pool --vouch mine");
}

#[test]
fn agents_that_are_random_or_timed_or_keep_a_log_resume() {
    let sandbox = project(
        "size = '3x2'\n[agents.timed]\nkind = 'mcts'\nbudget.time = '20us'\n\
         [agents.each-move]\nkind = 'external'\ncommand = ['sh', 'random.sh', 'log']\n\
         [agents.each-start]\nkind = 'external'\ncommand = ['sh', 'start.sh']",
    );
    let toss = "case $(od -An -N1 -tu1 /dev/urandom) in *[02468]) order='down up right left';; \
                *) order='left right up down';; esac";
    let each_move = AGENT.replace("  legal=", &format!("  echo move >> $1; {toss}\n  legal="));
    sandbox.write("random.sh", each_move);
    sandbox.write("start.sh", AGENT.replace("read -r order < order", "echo >> starts; \
        [ $(($(wc -l < starts) % 3)) = 0 ] && order='down up right left' || order='left right up down'"));
    sandbox.write("log", "");
    for games in 1..=4 {
        sandbox.succeed(format!("run e.toml --out r --threads 1 --games {games}"));
    }
    let timed = &manifest(&sandbox, "r")["agents"][0]["fingerprint"]["answers"];
    assert_ne!(timed, "", "a timed search is asked under a counted budget");
}

#[test]
fn an_interrupted_tuning_refuses_a_changed_agent() {
    let sandbox = project(&format!("{CONFIG}sweep.idle = [1, 2]"));
    let mut tuning = Background::lab(&sandbox, "tune e.toml --games 1000000 --threads 1");
    let saved =
        || contents(&sandbox.path("cache")).into_iter().filter(|it| it.0.ends_with("jsonl"));
    wait_until("a game is saved", || {
        sandbox.path("cache").exists() && saved().any(|(_, bytes)| bytes.len() > 100)
    });
    tuning.stop(Signal::INT);
    change_behaviour(&sandbox);
    sandbox.assert_refused("tune e.toml", "agent `mine`: its answers");
    assert_contains(&sandbox.messages("tune e.toml --vouch mine", 0), "Carrying on after");
}

#[test]
fn a_cached_book_does_not_outlive_its_agent() {
    let recipe =
        r#"book = { agent = 'external:command=["sh","agent.sh"]', tile_sum = 20, positions = 6 }"#;
    let sandbox = project(&format!("{recipe}\nagents.a.kind = 'random'\ngames = 2"));
    let collects =
        |out: &str| sandbox.messages(format!("run e.toml --out {out}"), 0).contains("Collecting");
    assert_eq!(["a", "b"].map(collects), [true, false]);
    change_behaviour(&sandbox);
    assert!(!sandbox.messages("run e.toml --out a --vouch book.agent", 0).contains("Collecting"));
    assert_eq!(["c", "d"].map(collects), [true, false]);
    assert_ne!(manifest(&sandbox, "a")["book"], manifest(&sandbox, "c")["book"]);
    sandbox.assert_refused("run e.toml --out a", "`book` was");
}

#[test]
fn agents_outside_todays_config_keep_their_games_and_join_no_table_unasked() {
    let sandbox = with_config(
        "games = 4\nsize = '3x2'\n[agents.e]\nkind = 'expectimax'\nsweep.budget.depth = [1, 2]",
    );
    sandbox.succeed("run e.toml --out r");
    let depths =
        |text: &str| [1, 2, 3].map(|depth| text.contains(&format!("\ne[budget.depth={depth}],")));
    let change = "--set agents.e.evaluator.kind=zero --set agents.e.sweep.budget.depth";
    // The first leaves depth 2 in the config, as another agent than the one that played.
    for rest in ["[2,3] --only e[budget.depth=3]", "[3]"] {
        sandbox.succeed(format!("run e.toml --out r {change}={rest}"));
        assert_eq!(depths(&sandbox.read("r/summary.csv")), [false, false, true]);
        assert_eq!(depths(&sandbox.read("r/games.csv")), [true; 3]);
    }
    assert_contains(&sandbox.succeed("compare r"), "--dropped");
    assert_eq!(depths(&sandbox.succeed("compare r --dropped --format csv")), [true; 3]);

    sandbox.succeed("run e.toml --out r --only e[budget.depth=1]");
    assert_eq!(depths(&sandbox.read("r/summary.csv")), [true, true, false]);
}

#[test]
fn a_result_folder_names_no_absolute_path() {
    let sandbox = project(CONFIG);
    let [config, out] = ["e.toml", "results/r"].map(|it| sandbox.path(it).display().to_string());
    sandbox.succeed(["run", &config, "--out", &out]);
    assert_eq!(manifest(&sandbox, "results/r")["directory"], "../..");
    let secret = config.trim_end_matches("/e.toml");
    for (name, bytes) in contents(out.as_ref()) {
        assert!(!String::from_utf8_lossy(&bytes).contains(secret), "{name}");
    }
}
