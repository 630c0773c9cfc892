//! `lab run --shard` and `lab merge`.

use crate::support::*;

#[test]
fn merged_shards_equal_one_run_and_faults_are_named() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.succeed("run e.toml --games 7 --out whole");
    for (index, out) in ["a", "b", "c"].into_iter().enumerate() {
        sandbox.succeed(format!("run e.toml --games 7 --shard {index}/3 --out {out}"));
    }
    assert_eq!(
        Vec::from_iter(games(&sandbox, "b").iter().map(|row| &row["game"])),
        ["1", "4", "1", "4"]
    );
    sandbox.succeed("merge c a b --out m");
    assert_eq!(games(&sandbox, "m"), games(&sandbox, "whole"));
    assert!(manifest(&sandbox, "m")["shard"].is_null());

    sandbox.assert_refused("merge b --out x", "missing shards: 0/3, 2/3");
    sandbox.assert_refused("merge a b c ./b --out x", "shard 1/3 is given twice: b and ./b");
    sandbox.assert_refused("merge a whole --out x", "3 shards against 1");
    sandbox.assert_refused("merge a b c --out ./a", "is one of the shards");
    sandbox.assert_refused("merge a b c --out whole", "holds games that the shards do not");
    sandbox.assert_refused("run e.toml --shard 3/3", "from 0 to N-1");
    sandbox.assert_refused("run e.toml --shard 0/7", "7 shards are too many for 6 games");

    edit_manifest(&sandbox, "b", "commit", "other".into());
    edit_manifest(&sandbox, "b", "cpu", "Other CPU".into());
    sandbox.assert_refused("merge a b c --out x", "(commit other)");
    let again = sandbox.messages("merge a b c --out m --allow-mixed-builds", 0);
    assert_contains(&again, "Other CPU");
    edit_manifest(&sandbox, "c", "seed", 2.into());
    sandbox
        .assert_refused("merge a b c --out x", "between a and c:\n    `seed` was 1, and is now 2");
    assert!(!sandbox.path("x").exists());

    for out in ["m", "whole"] {
        let message = sandbox.messages(format!("run e.toml --games 9 --out {out}"), 0);
        assert_contains(&message, "after 14 saved games");
    }
    let replay = |out| sandbox.succeed(["replay", out, "--agent=random", "--game=4", "--json"]);
    assert_eq!(replay("m"), replay("whole"));
    assert_eq!(games(&sandbox, "m"), games(&sandbox, "whole"));
}
