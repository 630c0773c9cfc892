//! Running the binary in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to run `lab` in. It is removed when dropped.
pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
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
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lab"));
        command.current_dir(self.0.path()).args(args).env("LAB_CACHE_DIR", self.path("cache"));
        command
    }

    /// The standard output of a command that must succeed.
    pub(crate) fn succeed(&self, args: &[&str]) -> String {
        let outcome = self.command(args).assert().success();
        String::from_utf8(outcome.get_output().stdout.clone()).unwrap()
    }

    /// The standard error of a command that must be refused as bad usage or input.
    pub(crate) fn refuse(&self, args: &[&str]) -> String {
        self.messages(args, 2)
    }

    /// The standard error of a command that must end with `status`.
    pub(crate) fn messages(&self, args: &[&str], status: i32) -> String {
        let outcome = self.command(args).assert().code(status);
        String::from_utf8(outcome.get_output().stderr.clone()).unwrap()
    }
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
