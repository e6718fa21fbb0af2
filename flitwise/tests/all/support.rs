//! Runs the binary and outside tools in a scratch folder.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use flitwise_host::tools::{ICARUS, Tool};
use flitwise_network::{Config, Network};
use tempfile::TempDir;

use crate::json::Json;

pub const TINY: &str = "line nodes=2 data_width=4";
pub const MESH_2X2: &str = "mesh size=[2,2]";
pub const MESH_3X3: &str = "mesh size=[3,3]";
pub const MESH_4X4: &str = "mesh size=[4,4]";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The TOML for a short description: a kind, then keys without their tables.
pub fn toml(description: &str) -> String {
    let mut words = description.split_whitespace();
    let kind = format!("topology.kind = \"{}\"\n", words.next().unwrap());
    let line = |word: &str| {
        let (leaf, value) = word.split_once('=').unwrap();
        let key = flitwise_network::config::keys::ALL.iter().find(|key| key.parts().1 == leaf);
        format!("{} = {value}\n", key.unwrap().name)
    };
    kind + &words.map(line).collect::<String>()
}

pub fn config(description: &str) -> Config {
    Config::parse("noc.toml", &toml(description)).unwrap()
}

pub fn network(description: &str) -> Network {
    Network::new(&config(description)).unwrap()
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        Self::from(command.output().unwrap())
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// A scratch folder with a `noc.toml`. Its name has a space, as users' folders do.
pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Project(tempfile::Builder::new().prefix("flitwise test ").tempdir().unwrap())
    }

    pub fn new(description: &str) -> Self {
        let project = Project::empty();
        project.write("noc.toml", toml(description));
        project
    }

    /// The same with `[[endpoint]]` tables, each given as the inside of an inline table.
    pub fn with_endpoints(description: &str, endpoints: &[&str]) -> Self {
        let project = Project::empty();
        project.write(
            "noc.toml",
            format!("{}endpoint = [\n{{ {} }},\n]\n", toml(description), endpoints.join(" },\n{ ")),
        );
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        flitwise_host::files::list(&self.path(folder)).unwrap()
    }

    /// Replaces text that must be there.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no `{old}`");
        self.write(name, text.replace(old, new));
    }

    /// Puts an edited copy of one of the built-in blocks into `blocks/`.
    #[track_caller]
    pub fn edit_block(&self, block: &str, old: &str, new: &str) {
        let name = format!("blocks/flitwise_{block}.v");
        if !self.path(&name).exists() {
            self.write(&name, built_in_block(block));
        }
        self.edit(&name, old, new);
    }

    /// Writes `trace.csv` from rows of cycle, source, destination and flits.
    pub fn write_trace(&self, rows: impl IntoIterator<Item = [u64; 4]>) {
        let rows = rows.into_iter().map(|[a, b, c, d]| format!("{a},{b},{c},{d}\n"));
        self.write(
            "trace.csv",
            "cycle,source,destination,flits\n".to_owned() + &rows.collect::<String>(),
        );
    }

    /// The rows of `log.csv`, in which every packet must have been delivered.
    pub fn read_log(&self) -> Vec<[u64; 5]> {
        let row = |line: &str| {
            Vec::from_iter(line.split(',').map(|n| n.parse().unwrap())).try_into().unwrap()
        };
        self.read("log.csv").lines().skip(1).map(row).collect()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flitwise"));
        self.inside(command.args(arguments.split_whitespace()));
        command
    }

    /// Has a command run in the project's folder, with the cache that the tests share.
    pub fn inside<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        let shared = || Path::new(env!("CARGO_TARGET_TMPDIR")).join("build cache").into();
        let cache = std::env::var_os("FLITWISE_CACHE").unwrap_or_else(shared);
        command.current_dir(self.0.path()).env("FLITWISE_CACHE", cache)
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// The report of a command on `noc.toml`, which must exit with `status`.
    #[track_caller]
    pub fn report(&self, command: &str, flags: &str, status: i32) -> Json {
        self.run(&format!("{command} noc.toml {flags} --json")).exits(status).json()
    }

    /// The report of a command on `noc.toml` that succeeds, and its peak memory in MiB.
    pub fn report_with_memory(&self, command: &str, flags: &str) -> (Json, f64) {
        let mut timed = Command::new("time");
        timed.args([
            "--format=%M",
            "--output=memory",
            env!("CARGO_BIN_EXE_flitwise"),
            command,
            "noc.toml",
            "--json",
        ]);
        let report = Outcome::of(self.inside(timed.args(flags.split(' ')))).exits(0).json();
        (report, self.read("memory").trim().parse::<f64>().unwrap() / 1024.0)
    }

    /// Writes a shell script into `tools/`, which `FLITWISE_TOOLS` can then name.
    pub fn write_tool(&self, name: &str, script: &str) {
        self.write("script", format!("#!/bin/sh\n{script}\n"));
        // Another process writes it, since a file that this one has had open may be busy.
        let mut install = Command::new("install");
        Outcome::of(self.inside(install.args(["-D", "script", &format!("tools/{name}")]))).exits(0);
    }

    /// The report of `suite.toml`, which must exit with `status`.
    #[track_caller]
    pub fn regress(&self, flags: &str, status: i32) -> Json {
        self.run(&format!("regress suite.toml {flags} --json")).exits(status).json()
    }

    /// The report of the command that repeats a saved failure, which must fail.
    #[track_caller]
    pub fn repeat(&self, saved: &Json) -> Json {
        let command = format!("{} --json", saved["repeat"].as_str().unwrap());
        Outcome::of(self.inside(Command::new("sh").args(["-c", &command]))).exits(1).json()
    }

    /// Co-simulates, and checks that it passed and that every packet arrived.
    #[track_caller]
    pub fn passes(&self, flags: &str) -> Json {
        let report = self.report("cosim", flags, 0);
        assert_eq!(report["verdict"], "pass");
        assert_eq!(report["packets_sent"], report["packets_delivered"]);
        assert!(number(&report["flits_compared"]) >= number(&report["packets_delivered"]));
        report
    }

    /// Lints, runs the testbench, and co-simulates under heavy traffic with a reset, and with long
    /// messages against the promises alone. Gives the first report.
    #[track_caller]
    pub fn passes_all(&self) -> Json {
        crate::verilog::lint_and_run_testbench(self);
        self.passes("--cycles 500 --load 1 --sink-stall 0.7 --packet-flits 1..20 --check promises");
        self.passes("--cycles 4000 --load 0.9 --reset-at 2500 --misaddress 0.05")
    }

    /// The error of a config that is refused.
    #[track_caller]
    pub fn refusal(&self, flags: &str) -> String {
        self.report("analyze", flags, 2)["error"].as_str().unwrap().into()
    }

    /// The cycles that one packet takes straight after reset.
    #[track_caller]
    pub fn latency(&self, [source, destination, flits]: [u64; 3], flags: &str) -> u64 {
        self.write_trace([[0, source, destination, flits]]);
        number(&self.report("simulate", &format!("--replay trace.csv {flags}"), 0)["mean_latency"])
            as u64
    }

    /// Runs an outside tool in one of the project's folders, and returns all that it printed.
    #[track_caller]
    pub fn tool(&self, tool: &Tool, folder: &str, arguments: &[&str]) -> String {
        let found = tool.find().unwrap_or_else(|error| panic!("{error}"));
        found
            .run(&self.path(folder), "tool.log", arguments)
            .unwrap_or_else(|error| panic!("{error}"))
    }

    /// What the generated testbench prints under Icarus.
    #[track_caller]
    pub fn run_testbench(&self, flags: &str) -> Outcome {
        let report = self.report("generate", &format!("-o rtl {flags}"), 0);
        let bench = format!("{}_tb.v", report["top"].as_str().unwrap());
        self.simulate("rtl", &["-g2005", "-Wall", "-c", "files.f"], &[bench])
    }

    /// Compiles `sources` with Icarus in one of the project's folders, and runs them.
    #[track_caller]
    pub fn simulate(&self, folder: &str, flags: &[&str], sources: &[String]) -> Outcome {
        let sources = Vec::from_iter(sources.iter().map(String::as_str));
        self.tool(&ICARUS, folder, &[flags, &["-o", "run.vvp"], &sources].concat());
        let simulator = ICARUS.find().unwrap().path.with_file_name("vvp");
        Outcome::of(Command::new(simulator).arg(self.path(folder).join("run.vvp")))
    }

    /// What `testbenches/board_tb.v` sees of the instance `board`, up to the end of some lines.
    #[track_caller]
    pub fn watch_board(
        &self,
        folder: &str,
        sources: &[String],
        board: &str,
        mhz: f64,
        lines: u32,
    ) -> Vec<String> {
        let bench = repository().join("testbenches/board_tb.v").display().to_string();
        let flags = [
            format!("-DBOARD={board}"),
            format!("-Pboard_tb.MHZ={mhz}"),
            format!("-Pboard_tb.LINES={lines}"),
            bench,
        ];
        let run = self.simulate(folder, &[], &[&flags, sources].concat());
        run.exits(0).stdout.lines().map(String::from).collect()
    }
}

/// Waits for what another process does. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let happened = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        is_so()
    });
    assert!(happened, "it never happened");
}

#[track_caller]
pub fn number(value: &Json) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// The text of one of the blocks in `rtl/`.
pub fn built_in_block(block: &str) -> String {
    let read = |folder| {
        fs::read_to_string(repository().join(format!("rtl/{folder}/flitwise_{block}.v"))).ok()
    };
    flitwise_generator::BLOCK_FOLDERS.iter().find_map(read).unwrap()
}
