//! Flows, traces and graphs as other tools write them. Nothing is misread or dropped in silence.

use serde_json::json;

use crate::{
    json::Json,
    support::{MESH_4X4, Project, number},
};

fn simulate(project: &Project, name: &str, text: &str, flags: &str, status: i32) -> Json {
    project.write(name, text);
    project.report(
        "simulate",
        &format!("--flows {name} --cycles 2000 --log log.csv {flags}"),
        status,
    )
}

const CLEAN: &str = "source,destination,rate\n0,1,1200\n2,3,900\n";

#[test]
fn flows_of_other_tools_are_those_of_a_clean_file() {
    let project = Project::new(MESH_4X4);
    let log = |name: &str, text: &str| {
        simulate(&project, name, text, "--load 0.05", 0);
        project.read_log()
    };
    let clean = log("flows.csv", CLEAN);
    for (name, text) in [
        ("flows.csv", "src,dst,bandwidth\n0,1,1200\n2,3,900\n"),
        ("flows.csv", "From;To;Bandwidth (MB/s)\n0;1;1.200,00\n2;3;900\n"),
        ("flows.csv", "src_id,dst_id,bw\n0,1,\"1,200.0\"\n2,3,900\n"),
        ("flows.csv", "source;destination;rate\n0;1;1\u{a0}200\n2;3;900\n"),
        ("flows.csv", "source;destination;rate\n0;1;1,200\n2;3;0,9\n"),
        ("flows.csv", "source\tdestination\trate\n0\t1\t1.200\n2\t3\t0.900\n"),
        (
            "flows.txt",
            "source  destination   rate\n  0     1   1200 # video\n#0 5 3\n  2\t3  900\n",
        ),
        ("flows.txt", "# src dst rate\n0.0e+00 1.0e+00 1.2e+03\n2.0e+00 3.0e+00 9.0e+02\n"),
        ("flows.csv", "0,1,1200\n2,3,900\n"),
        ("flows.csv", "id,src,dst,rate\n#1,0,1,1200\n# 2,0,5,1\n%2,2,3,900\n"),
        (
            "flows.csv",
            "src,dst,load_id,traffic class,bandwidth (MB/s)\n0,1,7,1,1200\n2,3,8,1,900\n",
        ),
        ("flows.txt", "rate [MB / s] src dst hops\n1200 0 1 5\n900 2 3 6\n"),
        ("flows.txt", "# dst src rate (flits/cycle)\n1 0 1200\n3 2 900\n"),
        (
            "tasks.dot",
            "strict digraph { 0 -> 1 [rate=5, label=\"-\"]; 2 -> 3 [rate=900]; 0 -> 1 [rate=1200] }",
        ),
        (
            "design.flows",
            "<!DOCTYPE traffic_flows><traffic_flows><single_flow src='.*r_3.*' dst='.*r_4.*' bandwidth='9'/>\
            <single_flow src='.*r_1.*' dst='.*r_2.*' bandwidth='12'/></traffic_flows>",
        ),
        ("tasks.app", "# number of tasks\n4\n\n# bandwidth requirements\n0 1 1200\n2 3 900\n"),
        ("noxim.txt", "% a table\n0 1 0.12 0.12\n2 3 0.09 0.09\n"),
        ("noxim.txt", "0 1 0.12\t0.12\n2 3 0.18 0.18 0 51 100\n"),
        ("tasks.dot", "digraph { t0 -> t1 [weight=1200]; t2 -> t3 [weight=\"900\"] }"),
        (
            "design.flows",
            "<traffic_flows>\n<single_flow src='.*cpu.*' dst='.*ram.*' bandwidth='1.2e9'/>\n\
             <single_flow src='.*dma.*' dst='.*ddr.*' bandwidth='9e8' priority='2'/></traffic_flows>",
        ),
    ] {
        assert_eq!(log(name, text), clean, "{text}");
    }
}

#[test]
fn vtrs_patterns_find_the_endpoints_of_their_names() {
    let project = Project::new("line nodes=3 endpoint_names=['core_10','core_1','ram']");
    let flows = |source: &str| {
        format!(
            "<traffic_flows><single_flow src='{source}' dst='.*ram.*' bandwidth='1e9'/></traffic_flows>"
        )
    };
    simulate(&project, "a.flows", &flows(r".*core_1[^\d].*"), "--load 0.1", 0);
    assert!(project.read_log().iter().all(|row| row[1..3] == [1, 2]));
    for (source, cause) in [
        ("core_1.*", "both `core_10` and `core_1`"),
        ("gpu", "no endpoint's name"),
        ("(", "no regular"),
    ] {
        assert!(
            simulate(&project, "a.flows", &flows(source), "--load 0.1", 2)["error"].mentions(cause)
        );
    }
}

#[test]
fn rates_keep_their_unit() {
    let project = Project::new("line nodes=4");
    let load = |text: &str, flags| {
        number(&simulate(&project, "flows.txt", text, flags, 0)["traffic"]["load"])
    };
    assert_eq!(load("0 1 0.1\n2 3 0.7\n", ""), 0.2);
    // Noxim counts packets.
    assert_eq!(load("% pir\n0 1 0.05\n", "--packet-flits 8"), 0.1);
    assert_eq!(load("src,dst,injection rate (packets/cycle)\n0,1,0.05\n", "--packet-flits 8"), 0.1);
    assert_eq!(load("src,dst,rate (flit/cycle)\n0,1,0.4\n", ""), 0.1);
    assert_eq!(load("% a square\n0 0 0.1 0\n0 0 0 0.1\n0 0 0 0.1\n0 0 0.1 0\n", ""), 0.1);
    let to_itself = simulate(&project, "flows.dot", "graph { 0 -- 0 [rate=0.4] }", "", 0);
    assert_eq!(to_itself["traffic"]["load"], 0.1);
    let short = simulate(&project, "flows.txt", "0 0 0.1 0\n0 0 0 0.1\n0 0 0 0.1\n", "", 2);
    assert!(short["error"].mentions("4 rows of 4 rates"));
    for text in [
        "2\n0 1 0.5\n",
        "src dst rate (%)\n0 1 1\n",
        "src,dst,rate (kflits/cycle)\n0,1,0.5\n",
        "src,dst,rate (MB/s)\n0,1,0.5\n",
        "% no rates\n0 1\n",
    ] {
        assert!(
            simulate(&project, "flows.txt", text, "", 2)["error"].mentions("with --load"),
            "{text}"
        );
    }
    let assumed = simulate(&project, "flows.txt", "src,dst,bandwidth\n0,1,0.5\n", "", 0);
    assert!(assumed["notes"].mentions("`bandwidth` is read as flits"));
}

#[test]
fn what_could_be_read_in_two_ways_is_refused() {
    let project = Project::new("line nodes=3 endpoint_names=['cpu','ram']");
    for (text, cause) in [
        (
            "source,destination,rate\n0,1,\"1,200\"\n2,0,900\n",
            "flows.csv:2: `1,200` may have a mark between thousands",
        ),
        ("source;destination;rate\n0;1;900\n2;0;1.500\n", "flows.csv:3: `1.500` may have"),
        ("source\tdestination\trate\n0\t1\t1,500\n", "`1,500` may have"),
        ("source;destination;rate\n0;1;0.5\n2;0;1,500\n", "`1,500` may have"),
        ("0,1,0.2\n1,2,0.1\n2,0,0.3\n", "a list of 3 flows, or a square"),
        ("1,2,0.1\nsource,destination,rate\n0,1,0.1\n", "flows.csv:1: this row is no title"),
        ("source,destination,rate,\n0,1,0,5\n", "more fields"),
        (",cpu,rma\ncpu,0,1\nram,1,0\n", "no header"),
        ("flow id src dst rate hops\n7 0 1 1 2\n", "fewer fields than the header"),
        ("% Noxim\n0 1 0.1 oops\n", "no header"),
        ("% Noxim\n0 1 0.1 0.1\n1 2 0.1 oops\n", "not `oops`"),
        ("2\n0 2 40\n", "from 0 to 1, not `2`"),
        ("0 1 0.1\n1 2 0.1 0.3\n", "more fields"),
    ] {
        let report = simulate(&project, "flows.csv", text, "--load 0.01", 2);
        assert!(report["error"].mentions(cause), "{text}\n{report}");
    }
}

#[test]
fn what_is_not_read_is_named() {
    let project = Project::new("line nodes=3 endpoint_names=['cpu','ram']");
    for (text, named) in [
        ("source,destination,rate,deadline,class\n0,1,0.1,40,1\n", "not read: `deadline`, `class`"),
        (",source,destination,rate\n7,0,1,0.1\n", "column 1 has no heading"),
        ("% mine\n0 1 0.01\n", "a traffic table of Noxim"),
        ("# dst src mean rate\n0 1 0.01\n", "line 1 is no header"),
        ("src,dst,rate,t_on,t_off\n0,1,0.1,0,9\n", "without a `t_period`"),
        ("0 1 0.01 0.5\n", "`por` is not used"),
        ("0 1 0.01 0.01 0 100\n", "without a `t_period`"),
    ] {
        assert!(simulate(&project, "flows.csv", text, "", 0)["notes"].mentions(named), "{text}");
    }
    project.write("trace.txt", "time src dst size\n3 ram cpu 2\n");
    let outcome = project.run("simulate noc.toml --replay trace.txt --log log.csv").exits(0);
    assert!(outcome.stderr.contains("note: trace.txt: the column `size` is read as `flits`"));
    assert_eq!(project.read_log()[0][..4], [3, 1, 0, 2]);
    assert!(project.report("simulate", "--replay log.csv", 0).get("notes").is_none());
}

fn analyze(name: &str, text: &str, status: i32) -> Json {
    let project = Project::new(&format!("custom edge_list='{name}'"));
    project.write(name, text);
    project.report("analyze", "", status)
}

fn graphml(default: &str, edges: &str) -> String {
    format!(
        "<?xml version='1.0'?><graphml xmlns='http://graphml.graphdrawing.org/xmlns'>\
         <key id='d0' for='edge' attr.name='latency' attr.type='int'/><graph edgedefault='{default}'>\
         <node id='n2'/><node id='n0'/><node id='n1'/>{edges}</graph></graphml>"
    )
}

#[test]
fn graphs_keep_their_directions_and_latencies() {
    let expected = |keys: &str| {
        Project::new(&format!("custom {keys}")).report("analyze", "", 0)["settings"].clone()
    };
    let ring = "<edge source='n0' target='n1'/><edge source='n1' target='n2'/><edge source='n2' target='n0'/>";
    let two_way = expected("links=[[0,1],[1,2],[2,0]]");
    let one_way = expected("one_way_links=[[0,1],[1,2],[2,0]]");
    for (name, text, settings) in [
        ("ring.txt", "0 1\n1 2\n2 0\n", &two_way),
        ("ring.txt", "0 1 {}\n1 2 {}\n2 0 {}\n", &two_way),
        (
            "ring.csv",
            "Source,Target,Type\n0,1,Undirected\n1,2,Undirected\n2,0,Undirected\n",
            &two_way,
        ),
        (
            "ring.csv",
            "Source,Target,Type,Weight\n0,1,Directed,1\n1,2,Directed,1\n2,0,Directed,1\n",
            &one_way,
        ),
        ("ring.csv", "from,to,bidirectional\n0,1,no\n1,2,no\n2,0,no\n", &one_way),
        (
            "ring.dot",
            "/* a ring */ strict Graph \"a ring\" { rankdir=LR; {rank=same; 0 1}\n0 -- 1 -- 2:n -- 0; 1 -- 0 }",
            &two_way,
        ),
        (
            "ring.GV",
            "digraph { node [shape=box] r0 -> {r1} r1 -> \"r2\" // r2 -> r1\n r0 -> r2 [dir=back] }",
            &one_way,
        ),
        ("ring.graphml", &graphml("undirected", ring), &two_way),
        ("ring.graphml", &graphml("directed", ring), &one_way),
    ] {
        assert_eq!(analyze(name, text, 0)["settings"], settings, "{text}");
    }
    for (name, text) in [
        ("slow.csv", "src,dst,latency\n0,1,5\n1,2,\n"),
        ("slow.txt", "a b stages\n0 1 4\n"),
        ("slow.dot", "strict graph { 0 -- 1 -- 2; 1 -- 0 [latency=5] }"),
        ("slow.dot", "graph { 0 -- 1 [latency=5]; 1 -- 2 }"),
        (
            "slow.graphml",
            &graphml(
                "undirected",
                "<edge source='n0' target='n1'><data key='d0'>5</data></edge><edge source='n1' target='n2'/>",
            ),
        ),
    ] {
        assert_eq!(
            analyze(name, text, 0)["settings"]["link"],
            json!([{ "routers": [0, 1], "stages": 4 }]),
            "{text}"
        );
    }
}

#[test]
fn a_link_of_one_cycle_is_stated_as_any_other_is() {
    let project = Project::new("custom edge_list='links.csv'");
    project.write("links.csv", "from,to,latency\n0,1,1\n");
    let latency = |flags| project.latency([0, 1, 1], flags);
    assert_eq!(latency("--set router.link_stages=2"), latency(""));
    project.write("slow.csv", "from,to,latency\n0,1,3\n");
    project.report("generate", "-o rtl --set topology.edge_list=slow.csv", 0);
    assert!(project.report("cosim", "--rtl rtl", 2)["error"].mentions("disagrees"));
}

#[test]
fn what_a_graph_loses_is_named_or_refused() {
    for (name, text, named) in [
        ("g.csv", "from,to,weight,type\n0,1,3,optical\n", "not read: `weight`, `type`"),
        ("g.txt", "0 1 {'weight': 3, 'a': 1}\n", "is not read"),
        (
            "g.csv",
            "from,to,one_way,latency\n0,1,yes,7\n1,0,yes,2\n",
            "0 to 1 has a latency of 7, and the way back 2",
        ),
        ("g.dot", "graph { cpu -- ram [width=64, color=red] }", "not read: `width`"),
        ("g.dot", "graph { ram -- cpu }", "in this order: `ram`, `cpu`"),
        ("g.dot", "graph { 2 -- 1 }", "in this order: `1`, `2`"),
    ] {
        assert!(analyze(name, text, 0)["notes"].mentions(named), "{text}");
    }
    for (name, text, cause) in [
        ("g.tsv", "4\t3\n0\t1\n1\t2\n2\t3\n", "or count 4 routers and 3 links"),
        ("g.csv", "src,dst,latency\n0,1,0\n", "g.csv:2: `latency` must be"),
        ("g.dot", "graph {\n0 -> 1 }", "on line 2, and not `->`"),
        ("g.dot", "graph { 0 -- 1; 2 }", "the node `2` has no edge"),
        ("g.dot", "graph { 0 -- 1 } graph { 1 -- 2 }", "after one graph"),
        ("g.graphml", "<graphml><graph>", "not valid XML"),
        ("g.graphml", &graphml("directed", "<hyperedge/>"), "`<hyperedge>` on line 1"),
    ] {
        assert!(analyze(name, text, 2)["error"].mentions(cause), "{text}");
    }
}

#[test]
fn a_drawing_is_read_back() {
    let project = Project::new("manhattan size=[4,4]");
    project.report("draw", "-o drawn.dot", 0);
    let (read, drawn) =
        (analyze("drawn.dot", &project.read("drawn.dot"), 0), project.report("analyze", "", 0));
    for figure in ["routers", "channels", "diameter", "mean_distance"] {
        assert_eq!(read[figure], drawn[figure], "{figure}");
    }
}
