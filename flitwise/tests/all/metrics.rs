//! Bisection, symmetry and the failures that a graph survives, against known answers and brute force.

use flitwise_network::{Network, RouterId, topology::Topology};
use flitwise_studies::metrics::Metrics;
use proptest::prelude::*;

use crate::{
    random::{graph, list, seeded},
    support::{Project, config, toml},
};

fn metrics(description: &str) -> Metrics {
    Metrics::new(&Topology::of(&config(description)).unwrap())
}

#[test]
fn bisections_are_the_textbook_ones() {
    let meshes = [2, 3, 4, 5, 8, 9, 127, 128].map(|k| (format!("mesh size=[{k},{k}]"), k + k % 2));
    let tori = [4, 6, 16, 128].map(|k| (format!("torus size=[{k},{k}]"), 2 * k));
    let cubes = [1, 3, 6, 14].map(|bits| (format!("hypercube dimensions={bits}"), 1 << (bits - 1)));
    let others = [
        ("line nodes=9", 1),
        ("ring nodes=100", 2),
        ("mesh size=[9,4]", 5),
        ("complete nodes=6", 9),
        ("tree arity=2 levels=4", 1),
        ("illiac side=8", 16),
        ("bus endpoints=8", 1),
        ("crossbar endpoints=8", 4),
        ("omega endpoints=8", 4),
        ("fat-tree arity=2 levels=3", 4),
    ];
    for (description, links) in meshes
        .into_iter()
        .chain(tori)
        .chain(cubes)
        .chain(others.map(|(description, figure)| (description.into(), figure)))
    {
        let measured = metrics(&description);
        assert_eq!((measured.bisection, measured.bisection_exact), (links, true), "{description}");
    }
    let hard = metrics("de-bruijn radix=2 digits=8");
    assert!(!hard.bisection_exact && (1..hard.bisection).contains(&hard.bisection_at_least));
}

#[test]
fn symmetry_and_survival_are_the_known_ones() {
    for (description, is_symmetric, survives) in [
        ("line nodes=5", false, [0, 0]),
        ("ring nodes=9", true, [1, 1]),
        ("ring nodes=9 one_way=true", true, [0, 0]),
        ("mesh size=[4,4]", false, [1, 1]),
        ("torus size=[5,4]", true, [3, 3]),
        ("torus size=[5,4] failed_links=[[0,1]]", false, [2, 2]),
        ("hypercube dimensions=5", true, [4, 4]),
        ("complete nodes=7", true, [5, 5]),
        ("star-graph symbols=5", true, [3, 3]),
        ("cube-connected-cycles dimensions=5", true, [2, 2]),
        ("manhattan size=[6,6]", true, [1, 1]),
        ("kautz radix=3 digits=3", false, [2, 2]),
        ("custom links=[[0,1],[1,2],[2,0],[2,3],[3,4],[4,2]]", false, [1, 0]),
        // All its routers have three links, but only some lie on a triangle.
        (
            "custom links=[[0,1],[1,2],[2,0],[0,3],[1,4],[2,5],[3,6],[4,6],[5,6],[3,7],[4,7],[5,7]]",
            false,
            [2, 2],
        ),
        ("omega endpoints=16", false, [0, 0]),
        ("benes endpoints=16", false, [1, 1]),
        ("clos n=2 m=4 r=5", false, [3, 3]),
        ("delta radix=4 stages=2 outputs=2", false, [0, 0]),
        ("clos n=2 m=4 r=2", false, [3, 1]),
        ("clos n=2 m=4 r=3 failed_links=[[2,3]]", false, [2, 2]),
        ("fat-tree arity=3 levels=3", false, [2, 2]),
    ] {
        let measured = metrics(description);
        let found = (
            measured.symmetric,
            [measured.survives_link_failures, measured.survives_router_failures],
        );
        assert_eq!(found, (Some(is_symmetric), survives.map(Some)), "{description}");
    }
    let mesh = metrics("mesh size=[4,4]");
    assert_eq!((mesh.links, mesh.links_per_router, mesh.min_degree), (24, 1.5, 2));
    assert!((mesh.link_load - 16.0 / 9.0).abs() < 1e-9);
}

/// The sets of `size` among some things.
fn sets<T: Copy>(all: &[T], size: u32) -> impl Iterator<Item = Vec<T>> {
    let masks = (0u32..1 << all.len()).filter(move |mask| mask.count_ones() == size);
    masks
        .map(|mask| (0..all.len()).filter(|bit| mask >> bit & 1 != 0).map(|bit| all[bit]).collect())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn they_agree_with_brute_force(description in graph(9, false)) {
        let (topology, measured) = (Topology::of(&config(&description)).unwrap(), metrics(&description));
        let (routers, links) = (Vec::from_iter(0..topology.routers() as u16), topology.links());
        let cut = |half: Vec<u16>| links.iter().filter(|[a, b]| half.contains(&a.0) != half.contains(&b.0)).count() as u32;
        prop_assert_eq!(Some(measured.bisection), sets(&routers, routers.len() as u32 / 2).map(cut).min());

        let works = |key: &str, failed: String| Network::new(&config(&format!("{description} {key}={failed}"))).is_ok();
        let links = Vec::from_iter(links.iter().map(|ends| ends.map(RouterId::index)));
        let survives = |size| sets(&links, size).all(|failed| works("failed_links", list(&failed)));
        prop_assert_eq!(measured.survives_link_failures, (0..).take_while(|&size| survives(size)).last());
        let survives = |size| sets(&routers, size).all(|failed| works("failed_routers", list(&failed)));
        prop_assert_eq!(measured.survives_router_failures, (0..routers.len() as u32 - 1).take_while(|&size| survives(size)).last());
    }
}

#[test]
fn several_configs_are_compared_in_a_table() {
    let project = Project::new("mesh size=[4,4]");
    project.write("b.toml", toml("de-bruijn radix=2 digits=7"));
    project.write("c.toml", toml("omega endpoints=16"));
    insta::assert_snapshot!(
        project.run("analyze noc.toml b.toml c.toml --traffic uniform").exits(0).stdout
    );
    assert_eq!(
        project.report("analyze", "c.toml", 0)["designs"][1],
        project.run("analyze c.toml --json").json()
    );
}
