//! The settings of BookSim that flitwise has no key for.

/// Settings, by the start or the end of their names, with the values at which they ask for what
/// flitwise does anyway, and what it does otherwise.
const FIXED: [(&[&str], &[&str], &str); 14] = [
    (&["router"], &["iq"], "routers are input-queued"),
    (
        &["_delay", "speculative", "spec_", "noq"],
        &[],
        "a hop takes 2 cycles, and a credit is back 4 after it was spent",
    ),
    (
        &["_allocator", "alloc_iters", "hold_switch_for_packet"],
        &[],
        "VCs and ports go round, and a packet keeps a port unless it stalls",
    ),
    (&["arb_type"], &[], "arbiters are sender-fair, unless router.arbiter names another"),
    (&["_speedup"], &["1"], "each port moves one flit a cycle"),
    (
        &["wait_for_tail_credit", "vc_busy_when_full"],
        &["0"],
        "a VC is free once its packet's last flit is sent",
    ),
    (
        &["buffer_policy", "buf_size", "output_buffer_size"],
        &["private", "-1"],
        "each VC of each input has its own buffer",
    ),
    (
        &["classes", "subnets"],
        &["1"],
        "there is one kind of traffic; router.classes gives several their own VCs",
    ),
    (
        &["priority", "class_priority"],
        &["none", "0"],
        "only traffic classes have priorities, by router.class_arbiter",
    ),
    (
        &["use_read_write", "read_", "write_"],
        &["0"],
        "packets get no replies, but with --traffic request-reply",
    ),
    (
        &["c", "xr", "yr"],
        &["1"],
        "each router has one endpoint; topology.concentration gives it more",
    ),
    (&["sim_type"], &["latency", "throughput"], "a run has a set load, and lasts --cycles"),
    (&["_thres"], &[], "a run lasts --cycles, and is saturated if its queues grow"),
    (
        &["sim_count", "include_queuing"],
        &["1"],
        "there is one run, whose latencies include the senders' queues",
    ),
];

/// Why a setting that was not translated has no equivalent; none if it needs none.
pub fn reason(key: &str, value: &str) -> Option<&'static str> {
    let is_named = |name: &&str| match *name {
        name if name.starts_with('_') => key.ends_with(name),
        name if name.ends_with('_') => key.starts_with(name),
        name => key == name,
    };
    let is_same = |same: &&str| {
        *same == value || value.parse::<f64>().is_ok_and(|number| same.parse() == Ok(number))
    };
    match FIXED.iter().find(|fixed| fixed.0.iter().any(is_named)) {
        Some((_, same, reason)) => (!same.iter().any(is_same)).then_some(reason),
        None => Some("flitwise has no such setting"),
    }
}
