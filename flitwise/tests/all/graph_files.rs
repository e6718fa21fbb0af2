//! Edge lists, anynet files and route tables.

use insta::assert_snapshot;
use serde_json::json;

use crate::{bad_input::refusals, support::Project};

#[test]
fn an_edge_list_is_read_as_people_save_it() {
    let expected = Project::new("custom links=[[0,1],[1,2]]").report("generate", "-o rtl", 0);
    for text in [
        "from,to\n0,1\n1,2\n",
        "0,1\n1,2",
        "\u{feff}My graph;;\r\n\r\nWeight;Target;Source\r\n0,5;1;0\r\n1;2.0;1\r\n",
        "# links\n0\t1\n\n1\t2\n",
        "src,dst,one way\n0,1,FALSE\n1,2,\n",
    ] {
        let project = Project::empty();
        project.write("net/noc.toml", "[topology]\nkind = 'custom'\nedge_list = 'links.csv'");
        project.write("net/links.csv", text);
        let report = project.run("generate net/noc.toml -o rtl --json").exits(0).json();
        assert_eq!(report["rtl_hash"], expected["rtl_hash"], "{text}");
        assert_eq!(report.get("notes").is_some(), text.contains("Weight"), "{text}");
    }
    let project = Project::new("custom edge_list='links.csv'");
    project.write("links.csv", "from,to,one_way\n0,1,true\n1,2,yes\n2,0,1\n");
    assert_eq!(project.report("route", "1 0", 0)["path"], json!([1, 2, 0]));
}

#[test]
fn an_anynet_gives_links_endpoints_and_latencies() {
    let project = Project::new("custom anynet='net'");
    project.write("net", "router 0 node 0 node 1 router 1 7\r\n\r\nRouter 1\trouter 0 router 2\nnode 2 router 2 // last\n");
    let route = project.report("route", "1 2", 0);
    let settings =
        ["topology.links", "topology.endpoint_routers", "link"].map(|key| &route["settings"][key]);
    assert_eq!(
        json!(settings),
        json!([[[0, 1], [1, 2]], [0, 0, 2], [{ "routers": [0, 1], "stages": 6 }]])
    );
    assert_eq!(route["path"], json!([0, 1, 2]));
}

#[test]
fn a_route_table_is_followed_and_gets_the_vcs_that_it_needs() {
    let project = Project::new("ring nodes=4 table='routes.csv'");
    let rows = (0..16)
        .filter(|pair| pair % 5 > 0)
        .map(|pair| format!("{},{},{}\n", pair / 4, pair % 4, (pair / 4 + 1) % 4));
    project.write("routes.csv", format!("router,destination,next\n{}", rows.collect::<String>()));
    assert_eq!(project.report("route", "1 0", 0)["path"], json!([1, 2, 3, 0]));
    let report = project.report("analyze", "", 0);
    assert_eq!(
        json!([report["virtual_channels"], report["stretch"], report["max_stretch"]]),
        json!([2, 1.5, 3.0])
    );
    assert_eq!(
        project.report("analyze", "--set router.virtual_channels=1", 1)["deadlock_free"],
        false
    );
}

#[test]
fn a_suite_reads_the_files_of_its_configs() {
    let project = Project::empty();
    project.write("suite.toml", "configs = 'net/noc.toml'\ntraffic.cycles = 200");
    project.write(
        "net/noc.toml",
        "topology = { kind = 'custom', edge_list = 'links.csv' }\nrouter.data_width = 4",
    );
    project.write("net/links.csv", "0,1\n");
    assert_eq!(project.regress("", 0)["passed"], 1);
}

#[test]
fn wrong_files_are_refused_with_their_line() {
    let project = Project::new("custom");
    let files = [
        ("topology.edge_list", ""),
        ("topology.edge_list", "0-1\n1-2\n"),
        ("topology.edge_list", "from,to\n"),
        ("topology.edge_list", "left,right\n0,1\n"),
        ("topology.edge_list", "from,to\n0,1\n1,0\n"),
        ("topology.edge_list", "0,1\n1,2,3\n"),
        ("topology.edge_list", "from,to\n0,2048\n"),
        ("topology.edge_list", "from,to,one_way\n0,1,maybe\n"),
        ("topology.edge_list", "0,1\n2,3\n"),
        ("topology.anynet", "router 0 node 0 switch 1"),
        ("topology.anynet", "router 0 node 0 router"),
        ("topology.anynet", "router 0 node 0 router 1 0"),
        ("topology.anynet", "router 0 node 0\nrouter 1 node 0"),
        ("topology.anynet", "router 0 node 0 node 2"),
        ("topology.links=[[0,1]] --set routing.table", "router,next\n0,1\n"),
        ("topology.links=[[0,1]] --set routing.table", "router,destination,next\n0,1,1\n"),
        ("topology.links=[[0,1]] --set routing.table", "router,destination,next\n0,1,1\n0,1,1\n"),
        ("topology.links=[[0,1]] --set topology.edge_list", "0,1\n"),
        ("topology.kind=mesh --set topology.edge_list", "0,1\n"),
    ];
    let refusal = |(key, text): (&str, &str)| {
        project.write("file", text);
        refusals(&project, &[&format!("analyze noc.toml --set {key}=file")])
    };
    let others = [
        "analyze noc.toml --set topology.anynet=none",
        "simulate noc.toml --set topology.edge_list=file --log file",
    ];
    assert_snapshot!(files.map(refusal).concat() + &refusals(&project, &others));
}
