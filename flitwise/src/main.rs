//! The command line: it parses, calls the library and prints.

use std::{
    env,
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use flitwise::{Error, commands, report::Report};
use serde_json::{Value, json};

const DESIGN_FAILED: u8 = 1;
const WRONG_INPUT: u8 = 2;

/// A network-on-chip generator that checks its own Verilog flit for flit
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 the design failed, 2 the input or the set-up is wrong."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Init(commands::Init),
    Import(commands::Import),
    Analyze(commands::Analyze),
    Route(commands::Route),
    Draw(commands::Draw),
    Permute(commands::Permute),
    Embed(commands::Embed),
    Generate(commands::Generate),
    Simulate(commands::Simulate),
    Cosim(commands::Cosim),
    Sweep(commands::Sweep),
    Regress(commands::Regress),
    #[command(hide = true)]
    Worker(commands::Worker),
    Prove(commands::Prove),
    Synth(commands::Synth),
    Bitstream(commands::Bitstream),
    Doctor(commands::Doctor),
    Cache(commands::Cache),
    /// Print the JSON Schema of the config, for editors
    Schema,
    /// Print a shell's completion script
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let words: Vec<_> = env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let Cli { command, json } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() && words.iter().any(|word| word == "--json") {
            let message = error.to_string();
            print(
                as_line(&json!({ "error": message.trim_start_matches("error: ").trim_end() })),
                0,
            );
        }
        error.exit()
    });
    flitwise_host::on_interrupt(move |message| {
        complain(message);
        if json {
            print(as_line(&json!({ "error": message })), 0);
        }
    });
    ExitCode::from(match command {
        Command::Init(command) => finish(command.run(), json),
        Command::Import(command) => finish(command.run(), json),
        Command::Sweep(command) => finish(command.run(), json),
        Command::Analyze(command) if command.others.is_empty() => finish(command.run(), json),
        Command::Analyze(command) => finish(command.compare(), json),
        Command::Draw(command) => finish(command.run(), json),
        Command::Permute(command) => finish(command.run(), json),
        Command::Embed(command) => finish(command.run(), json),
        Command::Route(command) => finish(command.run(), json),
        Command::Generate(command) => finish(command.run(), json),
        Command::Simulate(command) => finish(command.run(), json),
        Command::Cosim(command) => {
            let repeat = shlex::try_join(words.iter().map(String::as_str)).ok();
            finish(commands::Cosim { repeat, ..command }.run(), json)
        }
        Command::Regress(command) if command.list => finish(command.list(), json),
        Command::Regress(command) => finish(command.run(), json),
        Command::Worker(command) => {
            command.run().inspect_err(|error| complain(error)).map_or(WRONG_INPUT, |()| 0)
        }
        Command::Prove(command) => finish(command.run(), json),
        Command::Synth(command) => finish(command.run(), json),
        Command::Bitstream(command) => finish(command.run(), json),
        Command::Doctor(command) => finish(command.run(), json),
        Command::Cache(command) => finish(command.run(), json),
        Command::Schema => print(as_line(&flitwise_formats::config::schema()), 0),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "flitwise", &mut script);
            let script = String::from_utf8_lossy(&script);
            if json { print(as_line(&json!({ "script": script })), 0) } else { print(script, 0) }
        }
    })
}

fn finish(result: Result<impl Report, Error>, wants_json: bool) -> u8 {
    let (mut object, failure, status) = match result {
        Ok(report) => {
            let failure = report.failure();
            let status = if failure.is_some() { DESIGN_FAILED } else { 0 };
            if !wants_json {
                return print(report, status);
            }
            (json!(report), failure, status)
        }
        Err(error) => {
            if let (Error::Unwritten { text, .. }, false) = (&error, wants_json) {
                print(text, 0);
            }
            let status = if error.is_design_failure() { DESIGN_FAILED } else { WRONG_INPUT };
            (error.details(), Some(error.to_string()), status)
        }
    };
    if let Some(failure) = failure {
        complain(&failure);
        object["error"] = failure.into();
    }
    let notes = flitwise_host::notes();
    if !notes.is_empty() {
        object["notes"] = notes.into();
    }
    if wants_json { print(as_line(&object), status) } else { status }
}

fn as_line(object: &Value) -> String {
    format!("{object:#}\n")
}

/// Prints the result, and passes `status` on unless that failed. A closed pipe is no failure.
fn print(text: impl Display, status: u8) -> u8 {
    match io::stdout().write_all(text.to_string().as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            complain(format!("cannot write the result: {error}"));
            WRONG_INPUT
        }
        _ => status,
    }
}

fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "error: {message}");
}
