//! `regress --slurm`. The ignored tests need the cluster that `make test-slurm` starts.

use std::{
    env, fs,
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
};

use crate::{
    json::Json,
    regress::{HANG, two_widths, verdicts},
    support::{Outcome, Project, wait_until},
};

fn queued(name: &str) -> String {
    Outcome::of(Command::new("squeue").args([
        "--noheader",
        "--array",
        "--states=R",
        "--format=%i",
        "--name",
        name,
    ]))
    .exits(0)
    .stdout
}

/// Starts a run whose second job hangs, and gives it with the array's name once only that job is left.
fn hanging(flags: &str) -> (Project, std::process::Child, String) {
    let project = two_widths(Some(HANG));
    let mut command = project.command(&format!(
        "regress suite.toml --blocks blocks --slurm --slurm-jobs 2 --json {flags}"
    ));
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let done = || {
        fs::read_to_string(project.path("regression/results-1-of-2.jsonl"))
            .is_ok_and(|text| text.lines().count() == 3)
    };
    wait_until(done);
    let all =
        Outcome::of(Command::new("squeue").args(["--noheader", "--format=%j %Z"])).exits(0).stdout;
    let job = all.lines().find(|line| line.contains(project.path("").to_str().unwrap())).unwrap();
    let name = job.split(' ').next().unwrap().to_owned();
    wait_until(|| queued(&name).trim().ends_with("_2") && queued(&name).lines().count() == 1);
    (project, run, name)
}

fn lost_cause(report: &Json) -> &str {
    assert_eq!(verdicts(report), ["pass", "pass", "lost", "lost"]);
    report["cases"][3]["cause"].as_str().unwrap()
}

#[test]
#[ignore = "needs Slurm"]
fn an_array_gives_what_one_machine_does() {
    let project = two_widths(None);
    let here = project.regress("--coverage -o here", 0);
    let there = project.regress("--coverage --slurm --slurm-jobs 3 --junit junit.xml", 0);
    assert_eq!(there["passed"], 4);
    assert_eq!(there["coverage"], here["coverage"]);
    assert_eq!(project.read("junit.xml").matches("<testcase").count(), 4);
    assert!(project.path("regression/results-3-of-3.jsonl").exists());
    assert_eq!(project.regress("--coverage --slurm --resume", 0)["reused"], 4);
    let refused = project.regress("--slurm --sbatch=--partition=none", 2);
    assert!(refused["error"].as_str().unwrap().contains("nvalid partition"), "{refused}");
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_that_is_cancelled_fails_its_cases() {
    let (_project, run, name) = hanging("");
    Outcome::of(Command::new("scancel").arg(queued(&name).trim())).exits(0);
    let report = Outcome::from(run.wait_with_output().unwrap()).exits(1).json();
    assert!(lost_cause(&report).contains("CANCELLED"), "{report}");
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_that_runs_out_of_time_fails_its_cases() {
    let (_project, run, _) = hanging("--sbatch=--time=1");
    let report = Outcome::from(run.wait_with_output().unwrap()).exits(1).json();
    assert!(lost_cause(&report).contains("TIME LIMIT"), "{report}");
}

#[test]
#[ignore = "needs Slurm"]
fn an_interrupt_cancels_the_array() {
    let (_project, mut run, name) = hanging("");
    Outcome::of(Command::new("kill").args(["-INT", &run.id().to_string()])).exits(0);
    assert!(!run.wait().unwrap().success());
    wait_until(|| queued(&name).is_empty());
}

#[test]
fn a_job_that_never_starts_is_no_silent_gap() {
    let project = two_widths(None);
    // An earlier run's results must not stand in for it.
    project.regress("", 0);
    let sbatch = "#!/bin/sh\ncase \"$*\" in *typo*) exit 1;; *--test-only*) exit 0;; esac\n\
                  echo 7\nSLURM_ARRAY_TASK_ID=1 sh job.sh >1.log 2>&1\nexit 1\n";
    for name in ["bin/sbatch", "bin/scancel"] {
        project.write(name, sbatch);
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", project.path("bin").display(), env::var("PATH").unwrap());
    // An array that is refused costs no result.
    Outcome::of(project.command("regress suite.toml --slurm --sbatch=typo").env("PATH", &path))
        .exits(2);
    assert_eq!(project.regress("--resume", 0)["reused"], 4);
    let mut command = project.command("regress suite.toml --slurm --slurm-jobs 2 --json");
    let report = Outcome::of(command.env("PATH", path)).exits(1).json();
    assert_eq!(lost_cause(&report), "Slurm job 2 of the array never started");
}
