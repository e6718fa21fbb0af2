//! The pictures of `draw`.

use flitwise_network::topology::KINDS;
use serde_json::json;

use crate::{
    bad_input::refusals,
    support::{Project, number},
};

/// Where a DOT file pins each router.
fn places(dot: &str) -> Vec<[f64; 2]> {
    let routers = dot.lines().filter(|line| line.starts_with("  r"));
    let pinned =
        routers.filter_map(|line| line.split_once("pos=\"")?.1.split_once('!')?.0.split_once(','));
    pinned.map(|(x, y)| [x, y].map(|digits| digits.parse().unwrap())).collect()
}

#[test]
fn every_kind_is_drawn_whole_with_its_routers_apart() {
    let project = Project::empty();
    for kind in KINDS {
        project.run(&format!("init {}", kind.name)).exits(0);
        let (figures, path) =
            (project.report("analyze", "", 0), project.report("route", "0 5", 0)["path"].clone());
        assert_eq!(project.report("draw", "-o a.svg --route 0 5", 0)["path"], path);
        project.report("draw", "-o a.DOT", 0);
        let (svg, dot) = (project.read("a.svg"), project.read("a.DOT"));
        let count = |text: &str| svg.matches(text).count();
        let links =
            dot.lines().filter(|line| line.starts_with("  r") && line.contains("-> r")).count();
        let drawn = json!([count("class=\"router "), count("class=\"router route"), links]);
        assert_eq!(
            drawn,
            json!([figures["routers"], path.as_array().unwrap().len(), figures["links"]]),
            "{}",
            kind.name
        );
        assert!(!svg.contains("NaN") && count("class=\"link ") == dot.matches(" -> ").count());
        let places = places(&dot);
        assert_eq!(places.len() as f64, number(&figures["routers"]));
        for (place, a) in places.iter().enumerate() {
            assert!(
                places[..place].iter().all(|b| (a[0] - b[0]).hypot(a[1] - b[1]) > 32.0),
                "{}",
                kind.name
            );
        }
    }
}

#[test]
fn grids_circles_and_stages_look_it() {
    let drawn = |description: &str| {
        let project = Project::new(description);
        project.report("draw", "-o a.dot", 0);
        project.read("a.dot")
    };
    let circle = places(&drawn("chordal-ring nodes=16 chord=5"));
    let middle = [0, 1].map(|axis| circle.iter().map(|point| point[axis]).sum::<f64>() / 16.0);
    let radius = |point: &[f64; 2]| (point[0] - middle[0]).hypot(point[1] - middle[1]);
    assert!(circle.iter().all(|point| (radius(point) - radius(&circle[0])).abs() < 2.0));
    let stages = places(&drawn("omega endpoints=8"));
    assert!(
        stages.chunks(4).all(|stage| stage.iter().all(|at| at[0] == stage[0][0]))
            && stages.is_sorted_by_key(|point| point[0])
    );
    insta::assert_snapshot!(drawn("torus size=[3,2] one_way=true failed_links=[[0,3]]"));
}

#[test]
fn a_wrong_drawing_is_refused() {
    let commands = [
        "draw noc.toml -o a.png",
        "draw noc.toml -o a.svg --route 0 9",
        "draw noc.toml -o none/a.svg",
    ];
    insta::assert_snapshot!(refusals(&Project::new("ring nodes=4"), &commands));
}
