//! Cut-through, store-and-forward and circuit switching, and messages that are cut into packets.

use flitwise_cosim::Bench;

use crate::support::{MESH_4X4, Project, network, number};

const LIMIT: &str = "max_packet_flits=8";

#[test]
fn idle_latencies_are_the_textbooks() {
    // Each is the textbook's figure for L flits through D routers, and a fixed delay for each router.
    type Formula = fn(u64, u64) -> u64;
    let formulas: [(&str, Formula); 4] = [
        ("wormhole", |d, l| (d - 1) + l + d),
        ("cut-through", |d, l| (d - 1) + l + d),
        ("store-and-forward", |d, l| l * d + d),
        ("circuit", |d, l| (3 * d - 1) + d + (l - 1) + 2 * d),
    ];
    for (switching, formula) in formulas {
        let project = Project::new(&format!("line nodes=6 switching='{switching}' {LIMIT}"));
        for (source, flits) in [(0, 1), (1, 8), (5, 1), (5, 3), (5, 8)] {
            // After reset, a grant is parked with a link wherever there is one before the sender.
            let grant = u64::from(source < 5 && switching != "circuit");
            let expected = formula(source + 1, flits) + grant;
            assert_eq!(
                project.latency([source, 0, flits], ""),
                expected,
                "{switching} {source} {flits}"
            );
        }
    }
    let rests = |switching| {
        let project = Project::new(&format!(
            "line nodes=6 switching='{switching}' {LIMIT} virtual_channels=2"
        ));
        project.latency([0, 5, 8], "")
    };
    assert_eq!(rests("cut-through"), rests("wormhole"));
    assert_eq!(rests("store-and-forward"), rests("wormhole") + 5 * 7);
}

#[test]
fn the_estimate_knows_each_mechanism() {
    for settings in [
        "switching='store-and-forward' max_packet_flits=4",
        "switching='circuit' link_stages=2",
        "contention='drop' max_packet_flits=4",
        "contention='deflect'",
        "arbiter='time-slot'",
        "arbiter='first-come' switching='cut-through' max_packet_flits=4",
        "algorithm='adaptive' in_order=false",
    ] {
        let project = Project::new(&format!("{MESH_4X4} {settings}"));
        let estimate =
            number(&project.report("analyze", "--packet-flits 1..11", 0)["zero_load_latency"]);
        let run =
            project.report("simulate", "--packet-flits 1..11 --load 0.0005 --cycles 4000000", 0);
        assert!(
            (number(&run["mean_latency"]) / estimate - 1.0).abs() < 0.03,
            "{settings}: {estimate} {run}"
        );
    }
}

#[test]
fn a_blocked_packet_gathers_in_one_buffer() {
    // Endpoint 3 stalls, and its first packet leaves two slots of the last buffer. Under wormhole
    // the second takes those, and lets a packet for endpoint 2 pass. Under cut-through it waits whole.
    let passes_in = |switching: &str| {
        let network = network(&format!(
            "line nodes=4 switching='{switching}' max_packet_flits=4 buffer_depth=4"
        ));
        let mut bench = Bench::model(&network);
        bench.stall(3, 0..200).unwrap();
        for (to, flits) in [(3, 4), (3, 2), (2, 1)] {
            bench.send(1, to, &vec![0; flits]).unwrap();
        }
        bench.run().unwrap().into_iter().find(|arrival| arrival.destination == 2).unwrap().cycle
    };
    assert!(passes_in("wormhole") < 30 && passes_in("cut-through") > 200);
}

#[test]
fn each_way_of_switching_equals_the_model() {
    for description in [
        "ring nodes=5 data_width=3 switching='cut-through' max_packet_flits=3 in_order=false virtual_channels=3 counter_bits=9",
        "line nodes=3 data_width=8 switching='circuit' virtual_channels=2 link_stages=1 arbiter='time-slot' counter_bits=9",
    ] {
        Project::new(description).passes_all();
    }
}

#[test]
fn a_long_message_is_cut_and_nothing_is_lost() {
    let project =
        Project::new("line nodes=3 data_width=8 switching='store-and-forward' max_packet_flits=3");
    assert!(number(&project.passes_all()["cuts"]) > 100.0);
    project.write_trace([[0, 0, 1, 10], [0, 2, 1, 9], [0, 1, 1, 3]]);
    let report = project.passes("--replay trace.csv");
    assert_eq!([&report["packets_delivered"], &report["cuts"]], [3, 3 + 2]);
    assert!(!project.read("rtl/noc_ports.v").contains("too_long"));
    assert!(
        project.report("analyze", "", 0)["gives_up"][0].to_string().contains("more than 3 flits")
    );

    // The scoreboard alone knows where `tlast` and `too_long` belong.
    for (old, new, order, cause) in [
        ("too_long_q <= !rst &&", "too_long_q <= 1'b0 &&", false, "too_long never pulsed"),
        ("LAST_BEAT = FLITS - 1", "LAST_BEAT = FLITS - 2", true, "mixed"),
    ] {
        std::fs::remove_dir_all(project.path("blocks")).ok();
        project.edit_block("packetiser", old, new);
        let flags = format!(
            "--blocks blocks --check promises --cycles 500 --load 1 --set routing.in_order={order}"
        );
        let error = project.report("cosim", &flags, 1)["error"].to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn what_cannot_work_is_refused_with_the_reason() {
    let buses = "endpoint=[{name='a',role='initiator',bus='wishbone'},{name='b',role='target',bus='wishbone',base=0,size=16}]";
    for (settings, cause) in [
        ("switching='cut-through'", "needs `router.max_packet_flits`"),
        ("contention='drop'", "needs `router.max_packet_flits`"),
        ("group=[{name='all'}]", "needs `router.max_packet_flits`"),
        (
            "switching='store-and-forward' max_packet_flits=8 buffer_depth=7",
            "a whole packet of 8 flits",
        ),
        ("switching='circuit' contention='drop' max_packet_flits=2", "probe waits"),
        ("switching='circuit' group=[{name='all'}] max_packet_flits=2", "one acknowledgement"),
        ("algorithm='adaptive'", "routing.in_order = false"),
        ("deadlock='recover' in_order=true", "cannot keep order"),
        ("deadlock='recover' classes=2", "share the recovery lane"),
        ("deadlock='recover' virtual_channels=16", "16 VCs and the recovery lane"),
        ("deadlock='recover' failed_routers=[0]", "a whole mesh"),
        ("detector='fuzzy'", "routing.deadlock = \"recover\""),
        ("contention='deflect' in_order=true", "order cannot be kept"),
        ("contention='deflect' buffer_depth=4", "no buffers"),
        ("contention='deflect' max_packet_flits=2", "one flit"),
        ("contention='deflect' concentration=2", "one endpoint on each router"),
        (&format!("switching='cut-through' max_packet_flits=1 {buses}"), "a write has 2 flits"),
        ("arbiter='first-come' virtual_channels=16 in_order=false", "limit of 64"),
    ] {
        let error = Project::new(&format!("{MESH_4X4} {settings}")).refusal("");
        assert!(error.contains(cause), "{settings}: {error}");
    }
    let error = Project::new("line nodes=2 switching='circuit'").report("prove", "", 2)["error"]
        .to_string();
    assert!(error.contains("`cosim` checks its hardware"), "{error}");
}
