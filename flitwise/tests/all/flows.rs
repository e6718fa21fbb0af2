//! The generated files under cocotb, FuseSoC and LiteX.

use std::{env, fs, process::Command};

use crate::support::{Outcome, Project, repository};

fn generated(config: &str) -> Project {
    let project = Project::empty();
    project.write("noc.toml", fs::read(repository().join(config)).unwrap());
    project.report("generate", "-o rtl", 0);
    project
}

/// Runs a program of the Python environment in `.tools/`.
pub fn run(project: &Project, program: &str, arguments: &[&str]) -> Outcome {
    let tools = repository().join(".tools/bin");
    let path = env::join_paths(
        [tools.clone()].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())),
    );
    let mut command = Command::new(tools.join(program));
    command.args(arguments).env("PATH", path.unwrap()).env("PYTHONPATH", project.path("rtl"));
    Outcome::of(project.inside(command.env("XDG_CACHE_HOME", project.path("cache"))))
}

fn python(project: &Project, script: &str) -> Outcome {
    run(project, "python", &["-B", repository().join(script).to_str().unwrap(), "rtl"])
}

#[test]
fn the_cocotb_example_passes() {
    let printed = python(&generated("examples/cocotb/noc.toml"), "examples/cocotb/test_streams.py")
        .exits(0)
        .stdout;
    assert!(printed.contains("TESTS=2 PASS=2"), "{printed}");
}

#[test]
fn the_bridges_suit_the_models_of_cocotbext_axi_and_cocotbext_wishbone() {
    let project = generated("testbenches/cocotb/buses.toml");
    let printed = python(&project, "testbenches/cocotb/test_buses.py").exits(0).stdout;
    assert!(printed.contains("TESTS=4 PASS=4"), "{printed}");
}

#[test]
#[ignore = "slow"]
fn the_litex_wrapper_serves_litexs_own_cores() {
    let project = generated("examples/litex/noc.toml");
    assert!(python(&project, "examples/litex/demo.py").exits(0).stdout.contains("PASS"));
    project.edit("rtl/noc_wb_target.v", "= dat_r_i", "= ~dat_r_i");
    assert!(python(&project, "examples/litex/demo.py").exits(1).stdout.contains("FAIL: 100"));
}

#[test]
fn the_litex_wrapper_makes_the_domain_of_a_reset() {
    let project = Project::new("line nodes=2 endpoint=[{name='a'},{name='b',reset='dsp'}]");
    project.report("generate", "-o rtl", 0);
    let script = "from migen import ClockDomain, Module
from migen.fhdl.verilog import convert
from litex.build.sim import SimPlatform
from noc_litex import Network
top = Module()
top.clock_domains.cd_sys = ClockDomain('sys')
top.submodules.network = Network(SimPlatform('SIM', []))
print(convert(top, create_clock_domains=False))";
    project.write("rtl/build.py", script);
    let verilog = run(&project, "python", &["-B", "rtl/build.py"]).exits(0).stdout;
    assert!(
        verilog.contains("dsp_clk = sys_clk") && verilog.contains("dsp_rst = (sys_rst |"),
        "{verilog}"
    );
}

#[test]
fn fusesoc_lints_and_simulates_the_core() {
    for config in ["examples/mesh.toml", "examples/cocotb/noc.toml"] {
        let project = generated(config);
        let target = |name| {
            run(
                &project,
                "fusesoc",
                &["--cores-root", "rtl", "run", "--clean", "--target", name, "noc"],
            )
        };
        target("lint").exits(0);
        assert!(target("sim").exits(0).stdout.contains("PASS: "));
        project.edit("rtl/noc_egress.v", "<= beat_o;", "<= beat_o[1:0];");
        assert!(target("lint").exits(1).stderr.contains("WIDTH"));
        assert!(target("sim").exits(1).stdout.contains("FAIL: "));
    }
}
