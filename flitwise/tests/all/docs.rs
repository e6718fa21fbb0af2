//! The docs and the examples stay true.

use std::{collections::HashSet, env, fs, os::unix::fs::symlink, path::Path, process::Command};

use flitwise_network::config::keys;

use crate::support::{Outcome, Project, repository};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

/// The whole flags in some text, so that `--seeds` does not pass for `--seed`.
fn flags(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_lowercase() && c != '-').filter(|word| word.starts_with("--"))
}

#[test]
fn every_key_and_flag_is_documented() {
    let config = page("docs/config.md");
    for key in [keys::ALL, keys::endpoint::ALL, keys::link::ALL, keys::group::ALL].concat() {
        assert!(config.contains(&format!("`{}`", key.name)), "{}", key.name);
    }
    let commands = page("docs/commands.md");
    let help = Project::empty().run("--help").exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.map_while(|line| line.split_whitespace().next());
    for command in listed.filter(|command| *command != "help") {
        let has_row = |ending| commands.contains(&format!("\n| `{command}{ending}"));
        assert!(has_row(' ') || has_row('`'), "{command}");
        let help = Project::empty().run(&format!("{command} --help")).exits(0).stdout;
        let other_pages = match command {
            "regress" => page("docs/regression.md"),
            "prove" => page("docs/proofs.md"),
            "simulate" | "cosim" | "sweep" | "analyze" => {
                page("docs/traffic.md") + &page("docs/studies.md")
            }
            _ => String::new(),
        };
        let documented = HashSet::<_>::from_iter(flags(&commands).chain(flags(&other_pages)));
        for flag in flags(&help).filter(|flag| *flag != "--help") {
            assert!(documented.contains(flag), "{command} {flag}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_examples_do_what_they_say() {
    let names = flitwise_host::files::list(&repository().join("examples")).unwrap();
    for name in names.into_iter().filter(|name| name.ends_with(".toml")) {
        let project = Project::empty();
        project.write("noc.toml", page(&format!("examples/{name}")));
        let (verdict, status) = if name == "deadlock.toml" { ("deadlock", 1) } else { ("pass", 0) };
        assert_eq!(project.report("cosim", "", status)["verdict"], verdict, "{name}");
    }
}

/// Runs a page's `sh` blocks as one script, with the binary on the PATH and `examples/` at hand,
/// as is each `toml` block that starts with its name, and gives what they print. The block that builds and tests flitwise itself is left out.
fn run_page(name: &str) -> String {
    let (project, page) = (Project::empty(), page(name));
    let blocks = page.split("```").filter_map(|block| block.strip_prefix("sh\n"));
    let script: String = blocks.filter(|block| !block.contains("make demo")).collect();
    for block in page.split("```").filter_map(|block| block.strip_prefix("toml\n# ")) {
        project.write(block.lines().next().unwrap(), "# ".to_owned() + block);
    }
    symlink(repository().join("examples"), project.path("examples")).unwrap();
    let binary = Path::new(env!("CARGO_BIN_EXE_flitwise")).parent().unwrap().to_owned();
    let path = env::join_paths(
        [binary].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())),
    );
    let mut shell = Command::new("bash");
    shell.args(["-euo", "pipefail", "-c", &script]).env("PATH", path.unwrap());
    Outcome::of(project.inside(&mut shell)).exits(0).stdout
}

#[test]
#[ignore = "slow"]
fn the_commands_in_the_readme_work() {
    assert!(run_page("README.md").contains("PASS flits="));
}

#[test]
#[ignore = "slow"]
fn the_suite_in_the_manual_runs() {
    assert!(run_page("docs/regression.md").ends_with("18 passed, 0 failed\n"));
}

#[test]
fn the_pages_on_studies_work() {
    assert!(run_page("docs/studies.md").contains("channel-load bound"));
    assert!(run_page("docs/booksim.md").contains("no equivalent: credit_delay"));
}

#[test]
fn the_pages_on_graphs_work() {
    assert!(run_page("docs/topologies.md").contains("wrote benes.svg"));
    assert!(run_page("docs/files.md").contains("deadlock"));
    assert!(run_page("docs/routing.md").contains("gives up shortest routes"));
    assert!(run_page("docs/permutations.md").contains("5>0 7>1 meet at stage 1"));
}

#[test]
fn the_pages_on_systems_work() {
    for name in ["endpoints", "buses", "clocks"] {
        assert!(run_page(&format!("docs/{name}.md")).contains("verdict: pass"), "{name}");
    }
}

#[test]
fn the_pages_on_mechanisms_work() {
    assert!(run_page("docs/multicast.md").contains("repeated unicast"));
    assert!(run_page("docs/recovery.md").contains("by false alarm"));
}

#[test]
#[ignore = "slow"]
fn the_tutorial_works_and_shows_what_is_printed() {
    let (printed, page) = (run_page("docs/tutorial.md"), page("docs/tutorial.md"));
    let shown =
        page.split("```").filter_map(|block| block.strip_prefix("text\n")).flat_map(str::lines);
    let shown = Vec::from_iter(shown);
    assert!(shown.len() >= 2);
    for line in &shown {
        assert!(printed.contains(line), "{line}\n{printed}");
    }
}
