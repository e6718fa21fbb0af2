//! The files in `tests/stored/` are as a release wrote them. They are never written anew, and must
//! keep their meaning in every later one.

use std::process::Command;

use flitwise_generator::Verilog;
use flitwise_network::{Config, Network};
use serde_json::json;

use crate::{
    json::Json,
    random::drawn,
    support::{Outcome, Project, repository},
};

/// A copy of what commit 21ab63e wrote.
fn stored() -> Project {
    let project = Project::empty();
    let mut copy = Command::new("cp");
    Outcome::of(project.inside(
        copy.arg("-R").arg(repository().join("flitwise/tests/stored/format-1/.")).arg("."),
    ))
    .exits(0);
    project
}

/// Runs a saved failure's own script, with the binary under test.
fn repeat(project: &Project, folder: &str) -> Json {
    let binary = shlex::try_quote(env!("CARGO_BIN_EXE_flitwise")).unwrap();
    project.edit(&format!("{folder}/repeat.sh"), "/usr/local/bin/flitwise", &binary);
    Outcome::of(project.inside(Command::new("sh").args([&format!("{folder}/repeat.sh"), "--json"])))
        .exits(1)
        .json()
}

#[test]
fn a_folder_is_checked_and_can_be_generated_again() {
    let project = stored();
    let report = project.passes("--rtl rtl --cycles 500");
    assert_eq!(report["settings"]["router.buffer_depth"], 4);
    assert_eq!(report["check"], "links");
    project.report("generate", "-o rtl", 0);
}

#[test]
fn a_stimulus_and_a_trace_are_read_whole() {
    let project = stored();
    assert_eq!(project.passes("--rtl rtl --stimulus stimulus.toml")["packets_delivered"], 1);
    let packets = project.read("trace.csv").lines().count() - 1;
    assert_eq!(project.passes("--rtl rtl --replay trace.csv")["packets_delivered"], packets);
}

#[test]
fn saved_failures_fail_as_they_did() {
    let project = stored();
    for folder in ["failure-of-folder", "failure-of-blocks"] {
        let report = repeat(&project, folder);
        assert!(
            project
                .read(&format!("{folder}/failure.txt"))
                .starts_with(report["error"].as_str().unwrap()),
            "{report}"
        );
    }
}

#[test]
fn a_saved_failure_may_hold_a_block_that_is_gone() {
    let project = stored();
    project.write(
        "failure-of-blocks/blocks/flitwise_cutter.v",
        "module flitwise_cutter;\nendmodule\n",
    );
    let report = repeat(&project, "failure-of-blocks");
    assert!(report["notes"].mentions("`flitwise_cutter.v` is left out"), "{report}");
    let failure = project.read("failure-of-blocks/failure.txt");
    assert!(failure.starts_with(report["error"].as_str().unwrap()), "{report}");
}

#[test]
fn a_suite_runs_and_its_results_are_known() {
    let project = stored();
    let merged = project.regress("--merge results -o merged --coverage", 1);
    let cases = merged["cases"].as_array().unwrap();
    assert!(
        cases.len() == 2
            && cases.iter().all(|case| case["cause"].mentions("of another build of flitwise"))
    );
    let earlier = project.read("results/results.jsonl");
    assert_eq!(project.regress("--rtl rtl -o results --resume", 0)["passed"], 2);
    assert!(project.read("results/results.jsonl").starts_with(&earlier));
}

#[test]
fn a_key_that_is_left_out_takes_the_manifests_value() {
    let ends = |more: &str| [format!("name = 'a' {more}"), "name = 'b'".into()];
    let project = Project::with_endpoints(
        "line nodes=2 buffer_depth=7 data_width=4",
        &ends(", role = 'send'").each_ref().map(|table| &**table),
    );
    let generated = project.report("generate", "-o rtl", 0);
    let bare = Project::with_endpoints("line nodes=2", &ends("").each_ref().map(|table| &**table));
    project.write("noc.toml", bare.read("noc.toml"));
    assert_eq!(project.passes("--rtl rtl --cycles 200")["settings"], generated["settings"]);
    let refusal = project.report("cosim", "--rtl rtl --set topology.kind=ring", 2);
    assert!(refusal["error"].mentions("`topology.kind` is \"ring\" in the config"));
}

#[test]
fn resolved_settings_give_the_same_verilog() {
    for config in (1..=150).map(|case| drawn(1, case)) {
        let network = Network::new(&config).unwrap();
        let again =
            Network::new(&Config::parse("saved", &network.settings().text()).unwrap()).unwrap();
        assert_eq!(
            Verilog::generate(&again).hash(),
            Verilog::generate(&network).hash(),
            "{}",
            config.label()
        );
    }
}

#[test]
fn a_folder_of_another_revision_is_checked_as_far_as_it_can_be() {
    let project = stored();
    project.write("suite.toml", "configs = 'noc.toml'\ntraffic.cycles = 100");
    for (field, check, note) in [
        ("link_revision", "ports", "at its ports"),
        ("timing_revision", "promises", "by its promises"),
    ] {
        project.edit(
            "rtl/manifest.json",
            "\"format\": 1,",
            &format!("\"format\": 1, \"{field}\": 0,"),
        );
        for report in [
            project.passes("--rtl rtl --check links --cycles 200"),
            project.regress("--rtl rtl -o new", 0),
        ] {
            assert!(report["check"] == check && report["notes"].mentions(note), "{report}");
        }
    }
    project.edit("rtl/manifest.json", "\"format\": 1,", "\"format\": 2,");
    assert!(project.report("cosim", "--rtl rtl", 2)["error"].mentions("needs a newer flitwise"));

    project.report("generate", "-o fresh", 0);
    let manifest: Json = serde_json::from_str(&project.read("fresh/manifest.json")).unwrap();
    assert_eq!(json!([manifest["timing_revision"], manifest["link_revision"]]), json!([3, 3]));
}
