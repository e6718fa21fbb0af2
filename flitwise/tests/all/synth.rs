//! Area and clock, from the real tools. Whole networks take minutes, and are in `make figures`.

use crate::support::{MESH_4X4, Project, number};

#[test]
fn the_router_meets_its_targets_on_ecp5() {
    for (vcs, most_cells, least_mhz) in [(1, 850.0, 180.0), (2, 1350.0, 135.0)] {
        let project = Project::new(&format!("{MESH_4X4} virtual_channels={vcs}"));
        let report = project.report("synth", "--family ecp5 --router 5", 0);
        // Its payload alone needs more than the lower bound, so nothing was optimised away.
        for cells in ["luts", "flip_flops"] {
            assert!((300.0..=most_cells).contains(&number(&report[cells])), "{report:#}");
        }
        assert!(number(&report["fmax_mhz"]) >= least_mhz, "{report:#}");
        assert_eq!(report["fmax_by_seed"].as_array().unwrap().len(), 3);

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
    assert!((50.0..500.0).contains(&number(&report["luts"])), "{report:#}");
    assert!((64.0..500.0).contains(&number(&report["flip_flops"])), "{report:#}");
    assert!((50.0..400.0).contains(&number(&report["fmax_mhz"])), "{report:#}");
}

#[test]
fn a_design_that_does_not_fit_says_by_how_much() {
    let project = Project::new("line nodes=1 data_width=2000");
    let error = &project.report("synth", "--family ice40", 1)["error"];
    assert!(error.as_str().unwrap().contains("of its 7680 ICESTORM_LC"), "{error}");
}
