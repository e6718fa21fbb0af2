//! Area and clock, from the real tools. Whole networks take minutes, and are in `make figures`.

use crate::support::{MESH_4X4, Project, number};

#[test]
#[ignore = "slow"]
fn a_network_with_more_clocks_is_timed_as_one_and_lists_its_stages() {
    let endpoints = ["name = 'a', role = 'send'", "name = 'b', role = 'receive', clock = 'far'"];
    let project = Project::with_endpoints("line nodes=2 data_width=2", &endpoints);
    let report = project.report("synth", "--family ecp5", 0);
    assert!(number(&report["fmax_mhz"]) > 50.0);
    let row =
        |name: &str| report["blocks"].as_array().unwrap().iter().find(|row| row["block"] == name);
    assert!(
        number(&row("clock crossings").unwrap()["flip_flops"]) > 32.0
            && row("bus bridges").is_none()
    );
    project.passes("--netlist ecp5 --cycles 500 --hold-reset 100..120");
}

#[test]
fn the_router_meets_its_targets_on_ecp5() {
    assert_router_meets("", [(1, 880.0, 180.0), (2, 1350.0, 135.0)]);
}

#[test]
#[ignore = "slow"]
fn so_does_the_one_with_round_robin_and_shallow_buffers() {
    assert_router_meets(
        "arbiter='round-robin' buffer_depth=4",
        [(1, 850.0, 180.0), (2, 1350.0, 135.0)],
    );
}

/// A target is for some VCs: the most LUTs and flip-flops, and the least MHz.
fn assert_router_meets(keys: &str, targets: [(u8, f64, f64); 2]) {
    for (vcs, most_cells, least_mhz) in targets {
        let project = Project::new(&format!("{MESH_4X4} virtual_channels={vcs} {keys}"));
        let report = project.report("synth", "--family ecp5 --router 5", 0);
        // Its payload alone needs more than the lower bound, so nothing was optimised away.
        for cells in ["luts", "flip_flops"] {
            assert!((300.0..=most_cells).contains(&number(&report[cells])), "{report:#}");
        }
        assert!(number(&report["fmax_mhz"]) >= least_mhz, "{report:#}");
        assert_eq!(report["fmax_by_seed"].as_array().unwrap().len(), 3);

        let blocks = report["blocks"].as_array().unwrap();
        let total = |figure: &str| blocks.iter().map(|block| number(&block[figure])).sum::<f64>();
        assert_eq!(
            [total("luts"), total("flip_flops")],
            [&report["luts"], &report["flip_flops"]].map(number)
        );
        let (remainder, kinds) = blocks.split_last().unwrap();
        assert!(kinds.iter().all(|block| number(&block["luts"]) > 0.0), "{report:#}");
        assert!(number(&remainder["luts"]).abs() < 0.2 * total("luts"), "{report:#}");

        let path_end = report["critical_path"].as_array().unwrap().last().unwrap();
        assert!(
            (number(&path_end["arrival_ns"]) * number(&report["fmax_mhz"]) - 1000.0).abs() < 100.0
        );
        assert_eq!(report["tools"][0]["version"], "0.69");
    }
}

#[test]
fn ice40_is_measured_too() {
    let report = Project::new("line nodes=2 data_width=8").report("synth", "--family ice40", 0);
    assert!(report["notes"].mentions("hold 4 flits, where `simulate` takes 16"), "{report:#}");
    assert!(report["notes"].mentions("`router.buffer_depth`"), "{report:#}");
    assert!((50.0..500.0).contains(&number(&report["luts"])), "{report:#}");
    assert!((64.0..500.0).contains(&number(&report["flip_flops"])), "{report:#}");
    assert!((50.0..400.0).contains(&number(&report["fmax_mhz"])), "{report:#}");
}

#[test]
#[ignore = "slow"]
fn a_design_that_does_not_fit_says_by_how_much() {
    let project = Project::new("line nodes=1 data_width=2000");
    let error = &project.report("synth", "--family ice40", 1)["error"];
    assert!(error.as_str().unwrap().contains("of its 7680 ICESTORM_LC"), "{error}");
}

#[test]
#[ignore = "slow"]
fn the_router_is_smaller_than_the_best_public_one_on_ice40() {
    let report = Project::new(MESH_4X4).report("synth", "--family ice40 --router 5 --seeds 1", 0);
    assert!((300.0..=950.0).contains(&number(&report["luts"])), "{report:#}");
    assert!(
        (number(&report["flip_flops"])..=1600.0).contains(&number(&report["logic_cells"])),
        "{report:#}"
    );
}

#[test]
#[ignore = "slow"]
fn buffers_land_in_the_memory_that_is_asked_for() {
    for family in ["ecp5", "ice40", "gowin", "xilinx"] {
        let area = |keys: &str| {
            let project = Project::new(&format!("line nodes=2 data_width=8 {keys}"));
            let report = project.report("synth", &format!("--family {family}"), 0);
            assert_eq!(report["fmax_mhz"].is_null(), family == "xilinx");
            ["luts", "flip_flops", "block_rams"].map(|figure| number(&report[figure]))
        };
        // Two links of 256 flits, each of 9 bits and more, and next to nothing of them in logic.
        let [luts, flip_flops, block_rams] = area("buffer_depth=256");
        assert!(
            block_rams == 2.0 && luts < 450.0 && flip_flops < 300.0,
            "{family}: {luts} {flip_flops} {block_rams}"
        );
        if family == "ecp5" {
            assert_eq!(area("buffer_memory='block-ram'")[2], 2.0);
            let [_, flip_flops, block_rams] = area("buffer_depth=16 buffer_memory='registers'");
            assert!(flip_flops > 2.0 * 16.0 * 8.0 && block_rams == 0.0);
            let [_, flip_flops, block_rams] = area("buffer_depth=64 buffer_memory='lut-ram'");
            assert!(flip_flops < 2.0 * 16.0 * 8.0 && block_rams == 0.0);
        }
    }
}
