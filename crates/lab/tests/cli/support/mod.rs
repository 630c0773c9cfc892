//! Running the binary in a scratch folder, and all else that the tests share.

mod comparisons;
mod runs;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) use self::{comparisons::*, runs::*};
pub(crate) use crate::background::{Background, wait_until};

/// What follows `lab`, in either `Form`: a line that is split as by a shell, or a list of words.
pub(crate) trait Arguments<Form: ?Sized> {
    fn words(&self) -> Vec<String>;
}

impl<T: AsRef<str>> Arguments<str> for T {
    fn words(&self) -> Vec<String> {
        shlex::split(self.as_ref()).unwrap()
    }
}

impl<'a, T: AsRef<[&'a str]>> Arguments<[&'a str]> for T {
    fn words(&self) -> Vec<String> {
        self.as_ref().iter().map(|&word| word.into()).collect()
    }
}

/// An empty folder to run `lab` in. It is removed when dropped.
pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// One that holds a file.
    pub(crate) fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, content);
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders that lead to it.
    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The command, for a test that sets its input or environment.
    pub(crate) fn command<F: ?Sized>(&self, args: impl Arguments<F>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lab"));
        command.current_dir(&self.0).args(args.words()).env("LAB_CACHE_DIR", self.path("cache"));
        command
    }

    /// The standard output of a command that must succeed.
    pub(crate) fn succeed<F: ?Sized>(&self, args: impl Arguments<F>) -> String {
        String::from_utf8(self.command(args).assert().success().get_output().stdout.clone())
            .unwrap()
    }

    /// The same, where it is JSON.
    pub(crate) fn json<F: ?Sized>(&self, args: impl Arguments<F>) -> Value {
        self.succeed(args).parse().unwrap()
    }

    pub(crate) fn json_lines<F: ?Sized>(&self, args: impl Arguments<F>) -> Vec<Value> {
        self.succeed(args).lines().map(|line| line.parse().unwrap()).collect()
    }

    /// The standard error of a command that must be refused as bad usage or input.
    pub(crate) fn refuse<F: ?Sized>(&self, args: impl Arguments<F>) -> String {
        self.messages(args, 2)
    }

    #[track_caller]
    pub(crate) fn assert_refused<F: ?Sized>(&self, args: impl Arguments<F>, cause: &str) {
        assert_contains(&self.refuse(args), cause);
    }

    /// The standard error of a command that must end with `status`.
    pub(crate) fn messages<F: ?Sized>(&self, args: impl Arguments<F>, status: i32) -> String {
        errors_of(self.command(args).assert().code(status))
    }
}

/// What a command wrote to standard error.
pub(crate) fn errors_of(outcome: Assert) -> String {
    String::from_utf8(outcome.get_output().stderr.clone()).unwrap()
}

/// The path of a file or folder under `tests/fixtures`.
pub(crate) fn fixture(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name).display().to_string()
}

#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Checks that `found` has all that `stored` has. A format may gain keys within its version.
#[track_caller]
pub(crate) fn assert_has_all_of(found: &Value, stored: &Value) {
    match (found, stored) {
        (Value::Object(found), Value::Object(stored)) => {
            stored.iter().for_each(|(key, value)| assert_has_all_of(&found[key], value));
        }
        (Value::Array(found), Value::Array(stored)) if found.len() == stored.len() => {
            found.iter().zip(stored).for_each(|(found, stored)| assert_has_all_of(found, stored));
        }
        // The last digits may differ between platforms.
        _ if stored.is_f64() => {
            let rounded = |it: &Value| it.as_f64().map(|number| format!("{number:.6e}"));
            assert_eq!(rounded(found), rounded(stored));
        }
        _ => assert_eq!(found, stored),
    }
}
