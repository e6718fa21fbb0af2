//! The page of `--report`, as headless Chromium shows it.

use std::process::Command;

use serde_json::json;

use crate::{
    json::Json,
    support::{MESH_3X3, Outcome, Project, number, toml},
};

/// Opens `page.html`, with no network, and gives what the body of a function returns in it.
fn in_browser(project: &Project, script: &str) -> Json {
    let probe = format!(
        "<script>const $ = (s) => document.querySelector(s), all = (s) => [...document.querySelectorAll(s)];
         (async () => {{ {script} }})().catch(String).then((seen) => document.documentElement.innerHTML =
           'SEEN ' + encodeURIComponent(JSON.stringify(seen)).replaceAll('%', '=') + ' ');</script>"
    );
    project.write("probed.html", project.read("page.html") + &probe);
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args([
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]);
    chromium.args(["--user-data-dir=profile", "--virtual-time-budget=5000", "--dump-dom"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let dom =
        Outcome::of(project.inside(chromium.arg(project.path("probed.html")))).exits(0).stdout;
    let mut parts = dom.split("SEEN ").nth(1).unwrap().split(' ').next().unwrap().split('=');
    let first = parts.next().unwrap().to_owned();
    let decoded = parts.map(|part| {
        format!("{}{}", u8::from_str_radix(&part[..2], 16).unwrap() as char, &part[2..])
    });
    serde_json::from_str(&(first + &decoded.collect::<String>())).unwrap()
}

#[test]
fn a_packet_can_be_followed_cycle_by_cycle() {
    let project = Project::new("line nodes=3");
    project.write_trace([[10, 0, 2, 2]]);
    project.report("simulate", "--replay trace.csv --report page.html", 0);
    let seen = in_browser(
        &project,
        "const steps = [];
         for (let frame = 0; frame <= $('input').max; frame++, $('.forward').click()) {
           const head = $('.flit.head'), x = head && new DOMMatrix(head.style.transform).e;
           steps.push([$('.playback output').value, all('.flit').length, head && Math.floor(x)]);
         }
         const title = $('.flit title').textContent;
         $('.play').click();
         await new Promise((go) => setTimeout(go, 700));
         return { steps, title, played: [$('.play').textContent, $('.playback output').value] };",
    );
    // Taken in cycle 10, and then two cycles at each router: on the link, and in the buffer.
    let steps = json!([
        ["cycle 11", 1, -1],
        ["cycle 12", 2, 0],
        ["cycle 13", 2, 0],
        ["cycle 14", 2, 1],
        ["cycle 15", 2, 1],
        ["cycle 16", 2, 2],
        ["cycle 17", 1, null],
        ["cycle 18", 0, null]
    ]);
    assert_eq!(seen["steps"], steps, "{seen}");
    assert_eq!(seen["title"], "flit 0 of packet 0, from endpoint 0 to 2");
    assert_eq!(seen["played"], json!(["Pause", "cycle 13"]));
}

#[test]
fn a_sweeps_page_shows_each_point_and_keeps_names_as_text() {
    let (project, name) = (Project::empty(), "<img>&'\"<script>.toml");
    project.write(name, toml(MESH_3X3));
    let command = format!(
        "sweep {name} --vary router.buffer_depth=2,8 --loads 0.1,1 --report page.html --json"
    );
    let report = project.run(&command).exits(0).json();
    let seen = in_browser(
        &project,
        "const view = () => [$('.heat output').value, $('.run:not([hidden])').querySelectorAll('.histogram rect').length > 5];
         const light = view();
         $('select').selectedIndex = 1;
         $('select').dispatchEvent(new Event('change'));
         return {
           light, full: view(), says: $('.run:not([hidden])').textContent.includes('saturated'),
           name: $('h2').textContent, legend: all('.curves text').some((text) => text.textContent.includes('<img>&')),
           foreign: all('img, link, [src], [href]').length + performance.getEntriesByType('resource').length,
           counts: ['section', '.curves svg', '.heat .router', '.heat .link'].map((selector) => all(selector).length),
           colours: new Set(all('.heat .link').map((link) => getComputedStyle(link).stroke)).size > 10,
           flits: all('.flit').length > 0,
         };",
    );
    let busiest = |point: usize| {
        number(&report["designs"][0]["points"][point]["max_link_utilization"]) * 100.0
    };
    let expected = json!({
        "light": [format!("{:.1}%", busiest(0)), true], "full": [format!("{:.1}%", busiest(1)), false], "says": true,
        "name": format!("{name} buffer_depth=2"), "legend": true, "foreign": 0, "counts": [2, 2, 18, 48], "colours": true, "flits": true,
    });
    assert_eq!(seen, expected);
}

#[test]
fn the_rtl_gives_the_models_page_and_a_deadlock_is_on_it() {
    let project = Project::new(MESH_3X3);
    let flags = "--load 0.2 --cycles 500 --packet-flits 3 --source-stall 0 --sink-stall 0";
    project.report("simulate", &format!("{flags} --report model.html"), 0);
    project.passes(&format!("{flags} --report rtl.html"));
    assert!(project.read("model.html") == project.read("rtl.html"));

    let project = Project::new("ring nodes=4 one_way=true virtual_channels=1 deadlock='allow'");
    project.report("simulate", "--load 1 --warmup 0 --report page.html", 1);
    assert!(project.read("page.html").contains("<p class=\"failure\">deadlock: "));
}
