//! Patterns, bursts, flows and long traces.

use std::{collections::BTreeMap, fmt::Write};

use flitwise_model::traffic::Pattern;
use insta::assert_snapshot;

use crate::support::{MESH_3X3, MESH_4X4, Project, network, number};

fn permutation(description: &str, name: &str) -> Vec<u16> {
    match Pattern::parse(name, &network(description), 1) {
        Ok(Pattern::Fixed(table)) => table.iter().map(|to| to.0).collect(),
        other => panic!("{name}: {other:?}"),
    }
}

#[test]
fn each_function_is_a_permutation_with_the_textbooks_values() {
    for (name, from, to) in [
        ("identity", 12, 12),
        ("exchange", 12, 13),
        ("cube:3", 12, 4),
        ("pm2:+3", 12, 4),
        ("pm2:-0", 12, 11),
        ("shift:7", 12, 3),
        ("shift:-13", 12, 15),
        ("shuffle", 12, 9),
        ("unshuffle", 12, 6),
        ("butterfly", 12, 5),
        ("bitrev", 12, 3),
        ("sub-shuffle:3", 0b1100, 0b1001),
        ("sub-unshuffle:3", 0b1001, 0b1100),
        ("sub-butterfly:3", 0b1110, 0b1011),
        ("Sub_Bitrev:2", 0b1110, 0b1101),
        ("sub-shift:3:2", 0b1110, 0b1101),
        ("super-shuffle:3", 0b1100, 0b1010),
        ("super-unshuffle:3", 0b0011, 0b1001),
        ("super-butterfly:3", 0b1100, 0b0110),
        ("super-bitrev:2", 0b1011, 0b0111),
        ("neighbor", 15, 0),
        ("neighbor", 6, 11),
    ] {
        let mut table = permutation(MESH_4X4, name);
        assert_eq!(table[from], to, "{name}");
        table.sort_unstable();
        assert_eq!(table, Vec::from_iter(0..16), "{name}");
    }
    assert_eq!(permutation("line nodes=32", "butterfly")[0b11000], 0b01001);
    assert_eq!(permutation("line nodes=6", "exchange"), [1, 0, 3, 2, 5, 4]);
    assert_eq!(permutation("line nodes=1", "shuffle"), [0]);
}

#[test]
fn a_random_permutation_follows_its_seed() {
    let drawn = |name| permutation(MESH_4X4, name);
    let mut first = drawn("random-permutation");
    assert_eq!(first, drawn("random-permutation:1"));
    assert_ne!(first, drawn("random-permutation:2"));
    assert!(!first.is_sorted());
    first.sort_unstable();
    assert_eq!(first, Vec::from_iter(0..16));
}

#[test]
fn patterns_that_do_not_suit_are_refused_with_the_reason() {
    let errors = |description: &str, names: &[&str]| {
        let error = |name: &&str| {
            Pattern::parse(name, &network(description), 1).unwrap_err().to_string() + "\n"
        };
        names.iter().map(error).collect::<String>()
    };
    let odd =
        ["shuffle", "bitrev", "exchange", "cube:0", "pm2:+4", "sub-shuffle:2", "super-bitrev:1"];
    let wrong = [
        "cube:4",
        "sub-shift:1:5",
        "super-shuffle:5",
        "cube",
        "cube:99",
        "sub-bitrev:0",
        "shuffle:2",
        "subshuffle:2",
        "random-permutation:x",
    ];
    assert_snapshot!(errors(MESH_3X3, &odd) + &errors(MESH_4X4, &wrong));
}

#[test]
fn all_to_all_goes_round_the_others() {
    let project = Project::new("ring nodes=5");
    project.report("simulate", "--traffic all-to-all --log log.csv", 0);
    let sent =
        Vec::from_iter(project.read_log().iter().filter(|row| row[1] == 2).map(|row| row[2]));
    assert_eq!(sent[..9], [3, 4, 0, 1, 3, 4, 0, 1, 3]);
}

#[test]
fn bursts_keep_the_load_and_bunch_the_packets() {
    let project = Project::new("line nodes=1");
    // The variance of the packets in long stretches, over their mean, is 1 - p without bursts, and
    // 1 - p + 2 r (1 - duty)² ON with them, for a chance r of a packet in a cycle that is on.
    for (burst, dispersion) in [("", 0.975), ("--burst 40", 16.7), ("--burst 50:50", 2.2)] {
        let report =
            project.report("simulate", &format!("{burst} --cycles 4000000 --log log.csv"), 0);
        assert!((number(&report["accepted_load"]) - 0.1).abs() < 0.004, "{report}");
        assert_eq!(report["saturated"], false);
        let mut counts = vec![0.0; 1001];
        for row in &project.read_log() {
            counts[row[0] as usize / 4000] += 1.0;
        }
        let mean = counts[..1000].iter().sum::<f64>() / 1000.0;
        let variance =
            counts[..1000].iter().map(|count| (count - mean).powi(2)).sum::<f64>() / 999.0;
        assert!((variance / mean / dispersion - 1.0).abs() < 0.15, "{burst}: {}", variance / mean);
    }
}

#[test]
fn long_bursts_are_not_taken_for_saturation() {
    let project = Project::new(MESH_4X4);
    for seed in 1..=10 {
        let report =
            project.report("simulate", &format!("--burst 300:1500 --load 0.25 --seed {seed}"), 0);
        assert_eq!(report["saturated"], false, "{seed}");
    }
    assert_eq!(project.report("simulate", "--burst 100 --load 0.7", 0)["saturated"], true);
}

const FLOWS: &str = "source,destination,rate\n0,1,0.3\n0,2,0.1\n2,0,0.2\n";

#[test]
fn flows_have_their_rates_and_a_load_scales_them() {
    let project = Project::new("line nodes=3");
    project.write("flows.csv", FLOWS);
    for (load, scale) in [("", 1.0), ("--load 0.1", 0.5)] {
        let report = project.report(
            "simulate",
            &format!("--flows flows.csv {load} --cycles 200000 --log log.csv"),
            0,
        );
        let mut rates = BTreeMap::new();
        for row in &project.read_log() {
            *rates.entry((row[1], row[2])).or_insert(0.0) += 4.0 / 201_000.0;
        }
        assert_eq!(Vec::from_iter(rates.keys().copied()), [(0, 1), (0, 2), (2, 0)]);
        for (rate, wanted) in rates.values().zip([0.3, 0.1, 0.2]) {
            assert!(f64::abs(rate / wanted / scale - 1.0) < 0.06, "{rates:?}");
        }
        assert!(number(&report["fairness"]) > 0.999);
    }
}

#[test]
fn flows_may_be_a_list_or_a_square_as_people_save_them() {
    let project = Project::new("line nodes=3 endpoint_names=['cpu','ram']");
    let log = |text: &str| {
        project.write("flows.csv", text);
        project.report("simulate", "--flows flows.csv --cycles 500 --log log.csv", 0);
        project.read_log()
    };
    let clean = log(FLOWS);
    for text in [
        "\u{feff}My flows;;\r\nRate;Destination;Source\r\n0,2;CPU;2\r\n0,1;2;cpu\r\n30 %;ram;0\r\n0;1;1\r\n",
        "0,0.3,0.1\n0,0,0\n0.2,0,0\n",
        "Rates\r# by sender\r0\t3E-1\t0,1\t\r\r0\t0\t0\r0,2\t0\t0",
        ",0,1,2\n0,0,0.3,0.1\n1,0,0,0\n2,0.2,0,0\n",
        "from/to;2;ram;cpu\n2;;;0,2\ncpu;0,1;0,3\n",
    ] {
        assert_eq!(log(text), clean, "{text}");
    }
}

#[test]
fn wrong_flows_and_bursts() {
    let project = Project::with_endpoints(
        "line nodes=3",
        &["name = 'a', talks_to = ['b']", "name = 'b'", "name = 'c'"],
    );
    let files = [
        "",
        "H0,3,0.1",
        "H0,2,0.1",
        "H0,1,-0.1",
        "H0,1,NaN",
        "H0,1,0,5",
        "H,1,0.5",
        "H0,1,0",
        "H1,0,0.7\n1,2,0.7",
        "0,0.1,0\n0,0,0\n",
        "0,0.1,0\n0,0\n0,0,0",
        "0,0.1,0\n0,0,0\n0,0,0\n0,0,0",
        "0,0.1\n0,0\n",
    ];
    let error = |flags: &str| project.run(&format!("simulate noc.toml {flags}")).exits(2).stderr;
    let of_file = |text: &str| {
        project.write("flows.csv", text.replace('H', "source,destination,rate\n"));
        error("--flows flows.csv")
    };
    let flags = ["--burst 0.5", "--burst 10:90 --load 0.5", "--flows /dev/zero"];
    assert_snapshot!(files.map(of_file).concat() + &flags.map(error).concat());
}

#[test]
fn the_new_kinds_of_traffic_run_the_same_on_the_rtl() {
    let project = Project::new(MESH_4X4);
    project.write("flows.csv", FLOWS);
    for traffic in
        ["--traffic super-shuffle:3", "--traffic all-to-all --burst 20", "--flows flows.csv"]
    {
        let flags = format!(
            "{traffic} --load 0.03 --cycles 3000 --packet-flits 1..6 --source-stall 0.1 --sink-stall 0.1"
        );
        let (model, rtl) = (project.report("simulate", &flags, 0), project.passes(&flags));
        for figure in [
            "cycles",
            "mean_latency",
            "mean_latency_interval",
            "max_latency",
            "fairness",
            "senders",
            "links",
        ] {
            assert_eq!(model[figure], rtl[figure], "{traffic}: {figure}");
        }
    }
}

#[test]
fn a_long_unsorted_trace_and_its_log_stream() {
    // A whole number of the batches that are sorted at once.
    const PACKETS: u64 = 6 << 18;
    let project = Project::new("line nodes=3");
    let mut trace = "cycle,source,destination,flits\n".to_owned();
    for cycle in (0..PACKETS).map(|row| row * 1_000_003 % PACKETS) {
        writeln!(trace, "{cycle},{},{},1", cycle % 3, cycle % 3).unwrap();
    }
    project.write("trace.csv", trace);
    let (report, mebibytes) =
        project.report_with_memory("simulate", "--replay trace.csv --log log.csv");
    assert_eq!(
        [&report["packets_delivered"], &report["max_latency"]],
        [PACKETS, 3].map(serde_json::Value::from).each_ref()
    );
    assert!(project.read_log().iter().map(|row| row[0]).eq(0..PACKETS));
    // The packets alone would take 48 MiB, and their log more.
    assert!(mebibytes < 48.0, "{mebibytes}");
}

#[test]
fn saturation_and_size_take_little_memory() {
    let (report, mebibytes) = Project::new(MESH_4X4)
        .report_with_memory("simulate", "--load 1 --packet-flits 1 --cycles 500000");
    assert!(report["saturated"] == true && mebibytes < 24.0, "{mebibytes}");
    let (report, mebibytes) = Project::new("mesh size=[128,128]")
        .report_with_memory("simulate", "--load 0.005 --cycles 300");
    assert!(report["saturated"] == false && mebibytes < 256.0, "{mebibytes}");
}
