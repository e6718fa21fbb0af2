//! Reading suites and stimuli, and drawing random cases.

use flitwise_network::config::keys::{self, Accepts};

use crate::support::{Project, TINY, repository};

fn list(suite: &str, flags: &str) -> String {
    let project = Project::new(TINY);
    project.write("suites/suite.toml", suite);
    project.run(&format!("regress suites/suite.toml --list {flags}")).exits(0).stdout
}

#[test]
fn a_suite_crosses_its_values_and_leaves_out_its_exclusions() {
    let suite = r#"
        seeds = ["1..2", 12]
        exclude = { seed = 2 }
        [[group]]
        name = "a"
        configs = ["../noc.toml", { topology = { kind = "Ring", nodes = 5 } }]
        settings = { router.buffer_depth = [2, 8] }
        traffic = [{ load = [0.5, 1] }, { label = "slow", sink_stall = 0.9, reset_at = [5, 9] }]
        [[group.exclude]]
        "router.buffer_depth" = 8
        traffic.load = [1.0, 0.50]
        [[group.exclude]]
        topology.kind = "ring"
        seed = 12
        [[group.exclude]]
        config = "noc"
        seed = 1
        [[group]]
        seeds = 7
        settings.topology = { kind = "mesh", size = [[2, 2], [3]] }
    "#;
    let expected = "\
        a noc buffer_depth=2 load=0.5 seed=12\na noc buffer_depth=2 load=1 seed=12\n\
        a noc buffer_depth=2 slow seed=12\na noc buffer_depth=8 slow seed=12\n\
        a ring nodes=5 buffer_depth=2 load=0.5 seed=1\na ring nodes=5 buffer_depth=2 load=1 seed=1\n\
        a ring nodes=5 buffer_depth=2 slow seed=1\na ring nodes=5 buffer_depth=8 slow seed=1\n\
        kind=mesh size=[2,2] seed=7\nkind=mesh size=[3] seed=7\n";
    assert_eq!(list(suite, ""), expected);
    assert_eq!(list(suite, "--filter seed=1").lines().count(), 4);
    assert_eq!([1, 2, 3].map(|n| list(suite, &format!("--shard {n}/3"))).concat(), expected);
}

#[test]
fn a_mistake_in_a_suite_is_located_before_anything_runs() {
    let project = Project::new(TINY);
    let mut messages = String::new();
    for suite in [
        "",
        "[topology]\nkind = 'mesh'",
        "format = 2\nshiny = true",
        "config = 'noc.toml'",
        "configs = []",
        "configs = 'nac.toml'",
        "+check = 'port'",
        "+time_limit = '5 min'",
        "+seeds = '9..1'",
        "+seeds = [1, '0..3']",
        "+traffic.load = [1, 1.0]",
        "+[[group]]\n[[group]]",
        "+seeds = '1..1000'\nsettings.router.data_width = [1, 2, 3, 4]\ntraffic.cycles = [1, 2]\n[[group]]\nseeds = '1..200000'",
        "+settings.router.buffer_dept = [2]",
        "+settings.router.buffer_depth = [2, 0]",
        "+settings.topology.size = [2, 2]",
        "+traffic.load = [0.5, 2]",
        "+traffic.lode = 1",
        "+traffic.traffic = ['uniform', 'transpose']",
        "+exclude = { seed = 1 }",
        "+[[exclude]]",
        "+seeds = [1, 2]\nexclude = { seed = [1, 77] }",
        "+[traffic]\nseeds = 2",
        "+exclude = { router.data_width = 5 }",
        "configs = { topology = { kind = 'ring', nodes = 6 } }\nsettings.router.virtual_channels = [2, 1]",
    ] {
        project.write("suite.toml", suite.replacen('+', "configs = 'noc.toml'\n", 1));
        messages += &(project.run("regress suite.toml").exits(2).stderr + "\n");
    }
    project.write("suite.toml", "configs = 'noc.toml'");
    messages += &project.run("regress suite.toml --filter torus").exits(2).stderr;
    insta::assert_snapshot!(messages);
    assert!(!project.path("regression").exists());
}

#[test]
fn the_nightly_suite_is_sound() {
    let mut command = Project::empty().command("regress --list");
    command.arg(repository().join("testbenches/nightly.toml")).current_dir(repository());
    assert!(crate::support::Outcome::of(&mut command).exits(0).stdout.lines().count() > 2000);
}

#[test]
#[ignore = "slow"]
fn the_draw_has_every_value_of_every_key_and_depends_on_the_seed_alone() {
    let draw =
        |flags: &str| Project::empty().run(&format!("regress --list {flags}")).exits(0).stdout;
    let many = draw("--random 500 --seed 3");
    assert!(
        many.starts_with(&draw("--random 5 --seed 3")) && !many.starts_with(&draw("--random 5"))
    );
    let kinds = flitwise_network::topology::KINDS.iter().map(|kind| format!(" {} ", kind.name));
    let values = keys::ALL.iter().flat_map(|key| {
        let values = match key.accepts {
            // A file only stands for other keys.
            Accepts::Kind | Accepts::File | Accepts::Word([_]) => &[][..],
            Accepts::Word(words) => words,
            Accepts::Flag => &["true", "false"],
            _ => &[""],
        };
        values.iter().map(|value| format!(" {}={value}", key.parts().1))
    });
    let inner = keys::endpoint::ALL.iter().chain(keys::link::ALL).flat_map(|key| {
        let values = if let Accepts::Word(words) = key.accepts { words } else { &[""] };
        values.iter().map(|value| format!("{}={value}", key.parts().1))
    });
    let missing =
        Vec::from_iter(kinds.chain(values).chain(inner).filter(|word| !many.contains(word)));
    assert_eq!(missing, [" deadlock=allow"]);
}

/// The first format, which every later flitwise must read.
const STIMULUS: &str = r#"format = 1
seed = 9
cycles = 0
reset_at = [31]
source_stalls = [{ endpoint = 0, from = 1, cycles = 4 }]
sink_stalls = [{ endpoint = 1, from = 0, cycles = 12 }, { endpoint = 1, from = 3, cycles = 2 }]

[[packets]]
cycle = 0
source = 0
destination = 1
data = ["0xA", "0x0000_0005"]

[[packets]]
cycle = 30
source = 1
destination = 0
data = ["0x1"]
"#;

#[test]
fn a_stimulus_is_run_as_it_is_written() {
    let project = Project::new(TINY);
    project.write("stimulus.toml", STIMULUS);
    for command in ["simulate", "cosim"] {
        project.report(command, "--stimulus stimulus.toml --log log.csv", 0);
        assert_eq!(
            project.read("log.csv"),
            "cycle,source,destination,flits,delivered\n0,0,1,2,14\n30,1,0,1,\n"
        );
    }
    // A fault that only one payload shows.
    project.edit_block("egress", "flit_i : skid_q", "flit_i : skid_q ^ (skid_q[3:0] == 10)");
    let mismatch =
        &project.report("cosim", "--stimulus stimulus.toml --blocks blocks", 1)["mismatch"];
    assert_eq!([&mismatch["model"], &mismatch["rtl"]], ["0x0000000a", "0x0000000b"]);

    for (old, new, cause) in [
        ("\"0xA\"", "\"0x1A\"", "beats of 4 bits"),
        ("[\"0x1\"]", "[]", "one or more beats"),
        ("source = 1", "source = 2", "from 0 to 1"),
        ("cycle = 30", "", "`cycle` is missing"),
        ("from = 1", "form = 1", "did you mean `from`"),
    ] {
        project.write("stimulus.toml", STIMULUS.replace(old, new));
        let message = project.run("simulate noc.toml --stimulus stimulus.toml").exits(2).stderr;
        assert!(message.contains(cause) && message.contains("--> stimulus.toml:"), "{message}");
    }
}
