//! Runs the release binary on a config, in a scratch folder.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Scratch(TempDir::new().expect("a scratch folder"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).expect("a writable scratch folder");
    }

    /// Makes `noc.toml` the network of a kind and one line of TOML for its size.
    pub fn describe(&self, kind: &str, size: &str) {
        self.write("noc.toml", &format!("[topology]\nkind = \"{kind}\"\n{size}\n"));
    }

    /// The report of a command on its usual input, which must succeed. `wrapper` goes before the binary.
    pub fn report(&self, wrapper: &[&str], command: &str, flags: &str) -> Value {
        let input = match command {
            "regress" => "suite.toml",
            "import" => "booksim booksim.cfg",
            _ => "noc.toml",
        };
        let program =
            [env!("CARGO_BIN_EXE_flitwise"), command, "--json"].into_iter().chain(input.split(' '));
        let words: Vec<_> =
            wrapper.iter().copied().chain(program).chain(flags.split_whitespace()).collect();
        let output = Command::new(words[0])
            .args(&words[1..])
            .current_dir(self.0.path())
            .stderr(Stdio::null())
            .output()
            .unwrap_or_else(|error| panic!("cannot run {}: {error}", words[0]));
        let report: Value = serde_json::from_slice(&output.stdout).expect("a JSON report");
        assert!(output.status.success(), "{command} {flags}: {}", report["error"]);
        report
    }
}
