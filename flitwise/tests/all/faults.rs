//! Faults planted in the RTL, which co-simulation must catch.

use crate::{
    json::Json,
    support::{MESH_2X2, Project},
};

/// The report of a run with the project's `blocks/`, which must fail with `verdict`.
#[track_caller]
pub fn caught(project: &Project, flags: &str, verdict: &str) -> Json {
    fails(project, &format!("--blocks blocks {flags}"), verdict)
}

/// The same for any Verilog. The failure must shrink to ten packets or fewer, and repeat.
#[track_caller]
fn fails(project: &Project, flags: &str, verdict: &str) -> Json {
    let _ = std::fs::remove_dir_all(project.path("small"));
    let report = project.report("cosim", &format!("{flags} --shrink small"), 1);
    assert_eq!(report["verdict"], verdict, "{}", report["error"]);
    let saved = &report["saved"];
    println!("{flags}: {} cycles, then {saved}", report["cycles"]);
    assert!(saved["packets"].as_u64().unwrap() <= 10, "{}", project.read("small/stimulus.toml"));
    let again = project.repeat(saved);
    assert_eq!(again["verdict"], verdict);
    assert!(project.read("small/failure.txt").starts_with(again["error"].as_str().unwrap()));
    assert!(project.read("small/wave.vcd").contains("m_axis_tdata"));
    report
}

/// The scoreboard alone must find a broken promise, and say `cause`.
#[track_caller]
fn breaks_a_promise(project: &Project, flags: &str, cause: &str) {
    let report = caught(project, &format!("--check promises {flags}"), "violation");
    assert!(report["error"].as_str().unwrap().contains(cause), "{}", report["error"]);
}

fn with_fault(description: &str, block: &str, old: &str, new: &str) -> Project {
    let project = Project::new(description);
    project.edit_block(block, old, new);
    project
}

#[test]
fn a_credit_returned_twice() {
    let echo = "reg [VCS-1:0] echo_q;
        always @(posedge clk) echo_q <= rst ? 0 : credit_q & last_o & ~pop_i;
        assign credit_o = credit_q | echo_q;";
    let project = with_fault(MESH_2X2, "input_buffer", "assign credit_o = credit_q;", echo);
    let mismatch = &caught(&project, "", "mismatch")["mismatch"];
    assert_eq!(
        [&mismatch["field"], &mismatch["model"], &mismatch["rtl"]],
        ["credit", "none", "VC 0"]
    );
    caught(&project, "--check ports", "mismatch");
    caught(&project, "--check promises --load 1 --sink-stall 0.6", "violation");
}

#[test]
fn a_one_flit_packet_lost_behind_the_tail_of_another_input() {
    let swallow = "reg handed_q;
        always @(posedge clk) handed_q <= !rst && tail && next_grant != grant;
        assign send_o = |(offer_o & lane_turn_i) && !(handed_q && owner_last);";
    let project = with_fault(
        MESH_2X2,
        "arbiter",
        "assign send_o      = vc_turn_i && credit_i && |(grant & request_i & lane_turn_i);",
        swallow,
    );
    caught(&project, "", "mismatch");
    breaks_a_promise(&project, "", "lost or overtaken");
    // With nothing behind it to give it away, the watchdog finds it missing.
    project.write_trace([[0, 1, 0, 8], [3, 2, 0, 1]]);
    let report = caught(&project, "--check promises --replay trace.csv", "deadlock");
    assert_eq!(report["deadlock"]["stuck"][0]["number"], 1);
}

#[test]
fn a_swapped_route() {
    let project = Project::new("line nodes=3");
    project.report("generate", "-o rtl", 0);
    project.edit(
        "rtl/noc_router_interior_route.v",
        "local0_dest_x_i > here_x_i",
        "here_x_i > local0_dest_x_i",
    );
    project.edit(
        "rtl/noc_router_interior_route.v",
        "local0_dest_x_i < here_x_i",
        "here_x_i < local0_dest_x_i",
    );
    project.write_trace([[0, 0, 2, 2], [10, 1, 0, 2]]);
    let report = fails(&project, "--rtl rtl --replay trace.csv", "mismatch");
    assert_eq!(report["mismatch"]["router"], 1);
    fails(&project, "--rtl rtl --check promises", "violation");
}

#[test]
fn a_flipped_payload_bit_above_64() {
    let flip = "assign read_data_o = words_q[read_address_i] ^ (WIDTH > 70 ? 1 << 70 : 0);";
    let project = with_fault(
        "line nodes=3 data_width=96",
        "memory",
        "assign read_data_o = words_q[read_address_i];",
        flip,
    );
    project.write_trace([[4, 0, 2, 2]]);
    let outcome = project.run("cosim noc.toml --blocks blocks --replay trace.csv").exits(1);
    let (_, failure) = outcome.stdout.split_once("\nmismatch").unwrap();
    let binary = shlex::try_quote(env!("CARGO_BIN_EXE_flitwise")).unwrap();
    insta::assert_snapshot!("mismatch".to_owned() + &failure.replace(&*binary, "flitwise"));
    assert_eq!(
        caught(&project, "--check ports", "mismatch")["mismatch"]["field"],
        "m_axis_tdata, first at bit 70"
    );
    breaks_a_promise(&project, "", "should have");
}

#[test]
fn a_frozen_arbiter_pointer() {
    let project =
        with_fault(MESH_2X2, "arbiter", "(grant),\n      .pick_o", "(FIRST_LANE), .pick_o");
    project.edit_block("arbiter", "wants_i | grant", "|wants_i ? wants_i : grant");
    caught(&project, "--seed 5", "mismatch");
    let report = project.report("cosim", "--blocks blocks --seed 5", 1);
    // The command that it prints repeats the run.
    let words = shlex::split(report["repeat"].as_str().unwrap()).unwrap();
    assert_eq!(project.run(&words[1..].join(" ")).exits(1).json()["mismatch"], report["mismatch"]);
    // Every packet still arrives, which is all that this check asks.
    project.passes("--blocks blocks --check promises");
}

#[test]
#[ignore = "slow"]
fn a_stray_finish() {
    for (task, cause) in
        [("$finish", "$finish at noc_egress.v"), ("$stop", "$stop at noc_egress.v")]
    {
        let stray = format!(
            "always @(posedge clk) if (!rst && send_i) begin {task}; {task}; end\nendmodule"
        );
        let project = with_fault("line nodes=1", "egress", "endmodule", &stray);
        caught(&project, "", "violation");
        breaks_a_promise(&project, "", cause);
    }
}

#[test]
fn a_register_that_reset_misses() {
    let project = with_fault(MESH_2X2, "link_driver", "rst ? {VCS{1'b0}} : send_i", "send_i");
    assert_eq!(
        caught(&project, "--load 1 --reset-at 100", "mismatch")["mismatch"]["field"],
        "valid"
    );
}

#[test]
#[ignore = "slow"]
fn a_stream_that_breaks_its_rules() {
    for (block, old, new, cause) in [
        ("egress", "presenting && !rst", "presenting && !rst && flowing_q", "fell before"),
        ("egress", "flowing_q ? flit_i : skid_q", "flit_i", "changed before"),
        ("egress", "(valid_q && stalled_q)", "valid_q", "arrived"),
        (
            "egress",
            "presenting && !rst",
            "presenting && !rst && tready_i",
            "tvalid follows an input",
        ),
        ("ingress", "load && !rst", "load || rst", "s_axis_tready is high during reset"),
        ("ingress", "bad_dest_q && !rst", "1'b0", "never pulsed"),
        ("ingress", "bad_dest_q && !rst", "tvalid_i && !rst", "no packet was misaddressed"),
    ] {
        let project = with_fault("line nodes=1", block, old, new);
        project.write_trace((0..40).map(|n| [n * 9, 0, n % 2, 3]));
        breaks_a_promise(&project, "--replay trace.csv --sink-stall 0.5", cause);
    }
}

#[test]
fn random_traffic_tries_a_destination_that_does_not_exist() {
    let project = with_fault("line nodes=1", "ingress", "bad_dest_q && !rst", "1'b0");
    assert_eq!(caught(&project, "", "mismatch")["mismatch"]["field"], "bad_dest");
}

#[test]
fn a_combinational_path_between_two_endpoints() {
    let project = Project::new("line nodes=2");
    project.report("generate", "-o rtl", 0);
    project.edit("rtl/noc.v", "(s_axis_tvalid[0])", "(s_axis_tvalid[0] && m_axis_tready[1])");
    project.edit("rtl/noc.v", "(s_axis_tready[0])", "(ready)");
    project.edit(
        "rtl/noc.v",
        "\n);",
        "\n);\nwire ready;\nassign s_axis_tready[0] = ready && m_axis_tready[1];",
    );
    let report = fails(&project, "--rtl rtl --check promises", "violation");
    assert!(
        report["error"].as_str().unwrap().contains("endpoint 0: s_axis_tready follows an input"),
        "{report}"
    );
}

#[test]
fn packets_that_mix() {
    let project = with_fault(
        "line nodes=1 endpoint_routers=[0,0]",
        "arbiter",
        "(send_o && owner_yields)",
        "send_o",
    );
    breaks_a_promise(&project, "", "mixed");
}

#[test]
#[ignore = "slow"]
fn packets_that_overtake() {
    let project = Project::new("line nodes=4 virtual_channels=2 in_order=false");
    project.report("generate", "-o rtl", 0);
    project.passes("--rtl rtl --check promises --load 1");
    project.edit("rtl/manifest.json", "\"routing.in_order\": false", "\"routing.in_order\": true");
    let report = fails(
        &project,
        "--rtl rtl --check promises --load 1 --set routing.in_order=true",
        "violation",
    );
    assert!(report["error"].as_str().unwrap().contains("overtaken"), "{report}");
}
