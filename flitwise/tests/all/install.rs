//! What comes with the binary. `make test-install` tries the installs themselves.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

#[test]
fn the_schema_agrees_with_the_reader() {
    let project = Project::empty();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("schema.json", json!(project.run("schema").exits(0).json())).unwrap();
    let schema = compiler.compile("schema.json", &mut schemas).unwrap();
    project.run("init").exits(0);
    let every_key = project.read("noc.toml").replace("\n# ", "\n");
    for (old, new, is_right) in [
        ("", "", true),
        ("\"mesh\"", "\"Torus\"", true),
        ("\"round-robin\"", "\"Round_Robin\"", true),
        ("\"mesh\"", "\"mush\"", false),
        ("kind =", "# kind =", false),
        ("data_width = 32", "data_width = 4097", false),
        ("data_width = 32", "width = 32", false),
        ("[4, 4]", "[4, 0]", false),
        ("\"cpu\"", "\"1st\"", false),
        ("in_order = true", "in_order = 1", false),
    ] {
        let text = every_key.replace(old, new);
        let value: Value = toml::from_str(&text).unwrap();
        assert_eq!(schemas.validate(&value, schema).is_ok(), is_right, "{new}");
        project.write("noc.toml", text);
        project.run("analyze noc.toml").exits(if is_right { 0 } else { 2 });
    }
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let project = Project::empty();
    project.write("completions", project.run("completions bash").exits(0).stdout);
    let complete = |words: &str| {
        let script = format!(
            "source ./completions; COMP_WORDS=(flitwise {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _flitwise flitwise \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[@]}}\""
        );
        Outcome::of(Command::new("bash").args(["-c", &script]).current_dir(project.path("")))
            .exits(0)
            .stdout
    };
    let lines = ["bit", "bitstream --mh", "synth --family go"].map(complete);
    assert_eq!(lines, ["bitstream\n", "--mhz\n", "gowin\n"]);
    for shell in ["zsh", "fish"] {
        assert!(project.run(&format!("completions {shell}")).exits(0).stdout.contains("netlist"));
    }
}

#[test]
fn doctor_installs_where_the_binary_looks() {
    let project = Project::empty();
    let mut copy = Command::new("install");
    Outcome::of(
        copy.args(["-D", env!("CARGO_BIN_EXE_flitwise")]).arg(project.path("bin/flitwise")),
    )
    .exits(0);
    let mut doctor = Command::new(project.path("bin/flitwise"));
    doctor
        .args(["doctor", "--json"])
        .env("PATH", project.path("none"))
        .env_remove("FLITWISE_TOOLS");
    let report = Outcome::of(&mut doctor).exits(0).json();
    let words = |line: usize| shlex::split(report["install"][line].as_str().unwrap()).unwrap();
    assert!(
        ["verilator", "g++", "iverilog", "python3-venv"]
            .iter()
            .all(|name| words(0).contains(&name.to_string()))
    );
    assert_eq!(json!(words(1)), json!(["python3", "-m", "venv", project.path(".tools")]));
    assert_eq!(json!(words(2)[0]), json!(project.path(".tools/bin/python")));
    assert_eq!(
        words(2)[4..],
        Vec::from_iter(include_str!("../../../scripts/python-tools.txt").lines())
    );
}
