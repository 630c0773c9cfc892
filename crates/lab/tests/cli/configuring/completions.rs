//! `lab completions`.

use std::process::Command;

use crate::support::*;

#[test]
fn bash_completes_commands_options_and_values() {
    let script = Sandbox::new().succeed("completions bash");
    let complete = |line: &str| {
        let ask = format!(
            r#"COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _lab lab "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            printf %s "${{COMPREPLY[*]}}""#
        );
        let output = Command::new("bash").args(["-c", &format!("{script}\n{ask}")]).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert_eq!(complete("lab rep"), "replay");
    assert_eq!(complete("lab run --dry"), "--dry-run");
    assert_eq!(complete("lab compare --format la"), "latex");
}

#[test]
fn other_shells_get_their_own_scripts() {
    let sandbox = Sandbox::new();
    assert_contains(&sandbox.succeed("completions zsh"), "#compdef lab");
    assert_contains(&sandbox.succeed("completions fish"), "complete -c lab");
    sandbox.assert_refused("completions csh", "bash, elvish, fish");
}
