//! The docs and the examples stay true.

use std::fs;

use flitwise_network::config::keys;

use crate::support::{Project, repository};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

#[test]
fn every_key_and_flag_is_documented() {
    let config = page("docs/config.md");
    for key in keys::ALL {
        assert!(config.contains(&format!("`{}`", key.name)), "{}", key.name);
    }
    let commands = page("docs/commands.md");
    for command in ["init", "analyze", "route", "generate", "simulate", "cosim", "synth", "doctor"]
    {
        let help = Project::empty().run(&format!("{command} --help")).exits(0).stdout;
        let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        for flag in words.filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(commands.contains(flag), "{command} {flag}");
        }
    }
}

#[test]
fn the_examples_do_what_they_say() {
    for name in flitwise_host::files::list(&repository().join("examples")).unwrap() {
        let project = Project::empty();
        project.write("noc.toml", page(&format!("examples/{name}")));
        let (verdict, status) = if name == "deadlock.toml" { ("deadlock", 1) } else { ("pass", 0) };
        assert_eq!(project.report("cosim", "", status)["verdict"], verdict, "{name}");
    }
}

#[test]
fn the_commands_in_the_readme_work() {
    let (project, readme) = (Project::empty(), page("README.md"));
    let commands: Vec<_> = readme
        .split("```")
        .skip(1)
        .step_by(2)
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("flitwise "))
        .collect();
    assert!(commands.len() >= 5);
    for command in commands {
        project.run(command.split('#').next().unwrap()).exits(0);
    }
}
