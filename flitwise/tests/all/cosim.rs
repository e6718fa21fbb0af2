//! The real Verilog against the model.

use std::{fs, path::Path, process::Stdio, thread, time::Duration};

use flitwise_host::tools::{CXX, VERILATOR};
use serde_json::json;

use crate::{
    model::poorest_sender,
    support::{MESH_2X2, MESH_3X3, MESH_4X4, Outcome, Project, number},
};

fn passes_under_any_traffic(description: &str) {
    let project = Project::new(description);
    project.passes("--cycles 3000");
    project.passes("--cycles 1500 --load 1 --packet-flits 1 --source-stall 0 --sink-stall 0");
    project.passes("--cycles 1500 --load 1 --sink-stall 0.7 --check ports");
    project.passes("--cycles 1500 --load 1 --check promises");
    // Packets that are longer than all the buffers on their way together.
    project.passes("--cycles 3000 --load 1 --packet-flits 300..700");
    let resets = "--cycles 1000 --load 1 --packet-flits 20 --reset-at 0 --reset-at 333 --reset-at 334 --reset-at 700";
    assert!(number(&project.passes(resets)["packets_discarded"]) > 0.0);
}

macro_rules! designs {
    ($($name:ident: $description:expr;)*) => {
        $(#[test]
        fn $name() {
            passes_under_any_traffic($description);
        })*
        /// The designs that are co-simulated, and also linted.
        pub const DESIGNS: &[&str] = &[$($description),*];
    };
}

designs! {
    mesh: MESH_4X4;
    mesh_with_two_vcs: "mesh size=[4,4] virtual_channels=2";
    mesh_in_three_dimensions: "mesh size=[3,2,2] dimension_order=[2,0,1] buffer_depth=3";
    mesh_with_sides_of_one_and_two: "mesh size=[1,2,1] data_width=1 buffer_depth=1";
    one_router: "line nodes=1";
    one_router_with_many_endpoints: "line nodes=1 endpoint_routers=[0,0,0,0,0,0,0] data_width=9";
    endpoints_placed_freely: "mesh size=[4,4] endpoint_routers=[15,0,0,5,15] virtual_channels=2";
    line_with_deep_buffers: "line nodes=3 buffer_depth=37 data_width=65 buffer_memory='lut-ram'";
    line_in_block_ram: "line nodes=3 buffer_depth=37 data_width=65";
    block_ram_with_three_vcs: "line nodes=4 buffer_memory='block-ram' virtual_channels=3 in_order=false";
    block_ram_of_one_flit: "line nodes=2 buffer_memory='block-ram' buffer_depth=1";
    mesh_for_ice40: "mesh size=[3,3] fpga='ice40'";
    ring_in_registers: "ring nodes=5 buffer_memory='registers' virtual_channels=5 buffer_depth=19";
    line_with_sixteen_vcs: "line nodes=3 virtual_channels=16 in_order=false buffer_depth=2";
    line_with_the_widest_flits: "line nodes=2 data_width=4096";
    ring: "ring nodes=7 virtual_channels=3 buffer_depth=5";
    one_way_ring: "ring nodes=6 one_way=true buffer_depth=1";
    torus: "torus size=[5,6]";
    torus_with_one_vc: "torus size=[4,3] buffer_depth=8";
    torus_out_of_order: "torus size=[5,2] virtual_channels=5 in_order=false data_width=2";
    hypercube: "hypercube dimensions=4 virtual_channels=4";
}

#[test]
fn the_model_alone_gives_the_same_log() {
    let project = Project::new("mesh size=[4,4] virtual_channels=2");
    let flags =
        "--load 0.35 --packet-flits 1..6 --source-stall 0.1 --sink-stall 0.1 --cycles 2000 --log";
    let checked = project.passes(&format!("{flags} rtl.csv"));
    project.passes(&format!("--check promises {flags} alone.csv"));
    assert_eq!(
        project.report("simulate", &format!("{flags} model.csv"), 0)["cycles"],
        checked["cycles"]
    );
    assert_eq!(project.read("rtl.csv"), project.read("model.csv"));
    assert_eq!(project.read("alone.csv"), project.read("model.csv"));
}

#[test]
fn packets_for_no_endpoint_are_discarded_whole() {
    let project = Project::new(MESH_3X3);
    project.write_trace((0..300).map(|n| [n / 9, n % 9, n * 7 % 16, 1 + n % 4]));
    let misaddressed = (0..300).filter(|n| n * 7 % 16 >= 9).count();
    for flags in ["", "--sink-stall 0.5 --source-stall 0.5"] {
        let report = project.passes(&format!("--replay trace.csv {flags}"));
        assert_eq!(report["packets_discarded"], misaddressed);
        assert_eq!(report["packets_delivered"], 300 - misaddressed);
    }
}

#[test]
fn a_packet_to_oneself_arrives() {
    let project = Project::new(MESH_4X4);
    project.write_trace((0..16).map(|at| [0, at, at, 3]));
    assert_eq!(project.passes("--replay trace.csv")["packets_delivered"], 16);
}

#[test]
fn one_vc_does_not_starve_another() {
    // Endpoint 0 keeps a VC of the middle link full for ever so long; endpoint 1 needs the other.
    let project = Project::new("mesh size=[4,4] virtual_channels=2");
    project.write_trace((0..500).map(|_| [0, 0, 2, 4]).chain((0..20).map(|_| [50, 1, 3, 4])));
    project.passes("--replay trace.csv --log log.csv");
    let last_of_the_few =
        project.read_log().iter().filter(|row| row[1] == 1).map(|row| row[4]).max();
    assert!(last_of_the_few < Some(50 + 20 * 2 * 4 + 20), "{last_of_the_few:?}");
}

#[test]
#[ignore = "slow"]
fn every_sender_makes_progress_under_a_permutation() {
    for vcs in ["", "virtual_channels=2"] {
        let project = Project::new(&format!("{MESH_4X4} {vcs}"));
        for traffic in ["transpose", "bitcomp"] {
            let flags = "--load 1 --packet-flits 4 --source-stall 0 --sink-stall 0 --cycles 2000 --warmup 0";
            project.passes(&format!("--traffic {traffic} {flags} --log log.csv"));
            assert!(poorest_sender(&project.read_log(), 16, 2000) >= 30);
        }
    }
}

#[test]
fn a_run_that_moved_nothing_is_no_pass() {
    for flags in ["--load 0", "--cycles 0"] {
        let report = Project::new(MESH_2X2).report("cosim", flags, 1);
        assert_eq!(report["verdict"], "no-traffic");
        assert!(report["error"].is_string());
    }
}

#[test]
#[ignore = "slow"]
fn waveforms_are_written_in_both_formats() {
    let project = Project::new("line nodes=2");
    project.passes("--cycles 50 --wave run.vcd");
    let vcd = project.read("run.vcd");
    assert!(vcd.contains("s_axis_tvalid") && vcd.contains("router_1") && vcd.contains("\n#500\n"));
    project.passes("--cycles 50 --wave run.fst");
    let fst = fs::read(project.path("run.fst")).unwrap();
    // An FST file opens with a header block of 329 bytes.
    assert_eq!(fst[..9], [0, 0, 0, 0, 0, 0, 0, 1, 73]);
    assert!(fst.len() > 1000);
    assert_eq!(project.list("."), ["noc.toml", "run.fst", "run.vcd"]);
}

#[test]
fn an_edited_folder_is_used_as_it_stands() {
    let project = Project::new("line nodes=2");
    let generated = project.report("generate", "-o rtl", 0);
    assert_eq!(project.passes("--rtl rtl")["rtl_hash"], generated["rtl_hash"]);

    project.write("rtl/my notes; -v.v", "module helper; initial $display(\"hello\"); endmodule\n");
    project.write("rtl/files.f", project.read("rtl/files.f") + "\r\nmy notes; -v.v\r\n");
    project.edit("rtl/noc.v", "endmodule", "helper greeting ();\nendmodule");
    let outcome = project.run("cosim noc.toml --rtl rtl --json").exits(0);
    assert_ne!(outcome.json()["rtl_hash"], generated["rtl_hash"]);
    assert!(outcome.stderr.contains("hello"));

    let refused = project.report("cosim", "--rtl rtl --set router.buffer_depth=8", 2);
    assert!(
        refused["error"]
            .as_str()
            .unwrap()
            .contains("`router.buffer_depth` is 8 in the config, but 16")
    );
    project.edit("rtl/noc.v", "endmodule", "oops\nendmodule");
    assert!(project.report("cosim", "--rtl rtl", 2)["error"].as_str().unwrap().contains("noc.v:"));
}

#[test]
#[ignore = "slow"]
fn builds_survive_being_killed_and_being_shared() {
    let project = Project::new("line nodes=2");
    let start = || {
        let mut command = project.command("cosim noc.toml --cycles 200 --json");
        command.env("FLITWISE_CACHE", project.path("cache"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let mut killed = start();
    while !project.path("cache/verilator-runtime").exists() && killed.try_wait().unwrap().is_none()
    {
        thread::sleep(Duration::from_millis(10));
    }
    killed.kill().unwrap();
    assert!(!killed.wait().unwrap().success());

    let runs = [start(), start(), start()]
        .map(|run| Outcome::from(run.wait_with_output().unwrap()).exits(0).json());
    assert_eq!(runs.iter().filter(|report| report["cached"] == false).count(), 1);
    assert!(runs.iter().all(|report| report["verdict"] == "pass"));
    assert_eq!(Outcome::from(start().wait_with_output().unwrap()).json()["cached"], json!(true));
}

#[test]
#[ignore = "slow"]
fn routers_of_one_shape_share_their_code() {
    let router_code = |description: &str| {
        let report = Project::new(description).passes("--cycles 100");
        let files = fs::read_dir(Path::new(report["build"].as_str().unwrap()).join("cpp"))
            .unwrap()
            .flatten();
        let routers =
            files.filter(|file| file.file_name().to_string_lossy().contains("noc_router"));
        routers.map(|file| file.metadata().unwrap().len()).sum::<u64>()
    };
    let (small, large) = (router_code(MESH_4X4), router_code("mesh size=[8,9]"));
    assert!(
        small > 0 && large < 2 * small,
        "over four times the routers took {small} and then {large} bytes"
    );
}

#[test]
fn the_shim_compiles_without_a_warning() {
    let project = Project::new("line nodes=2");
    let cpp = format!("{}/cpp", project.passes("--cycles 100")["build"].as_str().unwrap());
    let include = project.tool(&VERILATOR, ".", &["--getenv", "VERILATOR_ROOT"]).trim().to_owned()
        + "/include";
    project.write("shim.cpp", include_str!("../../../cosim/src/shim.cpp"));
    let flags = ["-std=c++17", "-fsyntax-only", "-Wall", "-Wextra", "-DVM_TRACE=0", "shim.cpp"];
    let headers =
        ["-isystem", &cpp, "-isystem", &include, "-isystem", &format!("{include}/vltstd")];
    assert_eq!(project.tool(&CXX, ".", &[&flags[..], &headers].concat()), "");
}

#[test]
fn every_memory_carries_a_flit_in_every_cycle() {
    for memory in ["registers", "lut-ram", "block-ram"] {
        let project = Project::new(&format!("line nodes=3 buffer_memory='{memory}'"));
        project.write_trace([[0, 0, 2, 1000]]);
        project.passes("--replay trace.csv --check promises --log log.csv");
        // 2R + L - 1, and at most a cycle more at each router.
        assert!((1005..=1008).contains(&project.read_log()[0][4]), "{memory}");
    }
}

#[test]
fn a_folder_is_checked_against_the_memory_only_where_the_config_chooses_one() {
    let project = Project::new("line nodes=3 buffer_memory='registers'");
    project.report("generate", "-o rtl", 0);
    let report = project.passes("--rtl rtl --cycles 100 --set router.buffer_memory=auto");
    assert_eq!(report["settings"]["router.buffer_memory"], "registers");
    let refusal =
        project.run("cosim noc.toml --rtl rtl --set router.buffer_memory=block-ram").exits(2);
    assert!(refusal.stderr.contains("`router.buffer_memory` is \"block-ram\" in the config"));
}

#[test]
fn a_manifest_that_names_no_memory_means_lut_ram() {
    let project = Project::new("line nodes=3 buffer_depth=37 data_width=65");
    project.report("generate", "-o rtl --set router.buffer_memory=lut-ram", 0);
    project.edit("rtl/manifest.json", "\"router.buffer_memory\": \"lut-ram\",", "");
    project.edit("rtl/manifest.json", "\"router.fpga\": \"auto\",", "");
    assert_eq!(
        project.passes("--rtl rtl --cycles 100")["settings"]["router.buffer_memory"],
        "lut-ram"
    );
}
