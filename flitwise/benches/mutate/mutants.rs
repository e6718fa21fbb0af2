//! A network in which one router has many faults behind a select, so that one build serves all.

use std::{fs, path::Path};

use flitwise::{Network, commands::Generate, inputs::ConfigArgs};
use flitwise_generator::{Verilog, names};
use flitwise_host::tools::YOSYS_FOR_PROOFS;
use flitwise_network::RouterId;

/// The environment variable that has the number of the fault.
pub const SELECT: &str = "FLITWISE_MUTANT";
/// The router with all faults, and with the input `mutant`.
pub const NETLIST: &str = "mutants.v";

pub struct Mutants {
    pub network: Network,
    pub router: RouterId,
    /// The router's module, and the one that takes its place.
    pub modules: [String; 2],
    /// Yosys's command for each fault, from number 1.
    pub faults: Vec<String>,
}

pub fn yosys(folder: &Path, name: &str, script: &str) {
    let file = format!("{name}.ys");
    fs::write(folder.join(&file), script).expect("a writable build folder");
    let ran = YOSYS_FOR_PROOFS
        .find()
        .and_then(|yosys| yosys.run(folder, &format!("{name}.log"), ["-q", "-s", &file]));
    ran.unwrap_or_else(|error| panic!("{error}"));
}

impl Mutants {
    /// Draws faults, and writes the network that has them into `folder/rtl`.
    pub fn draw(folder: &Path, config: &str, router: u16, count: usize, seed: u32) -> Self {
        let (network, router) =
            (flitwise::network(config).expect("a right config"), RouterId(router));
        let (rtl, config) =
            (folder.join("rtl"), ConfigArgs { config: folder.join("noc.toml"), set: Vec::new() });
        Generate { config, output: rtl.clone(), ..Generate::default() }.run().expect("the Verilog");
        let (_, variant) = network
            .plane()
            .built_routers()
            .find(|built| built.0 == router)
            .expect("a router that is built");
        let module = names::router_modules(network.name(), network.plane()).swap_remove(variant);
        // The probes are found by the start of a router's name.
        let mutated = format!("{module}_mutated");
        let read =
            |name: &str| fs::read_to_string(rtl.join(name)).expect("a file that was just written");
        let write = |name: &str, text: String| {
            fs::write(rtl.join(name), text).expect("a writable build folder")
        };

        // A fault in a clock is no fault of the logic, so more are drawn and those are left out.
        let script = format!(
            "{}setattr -unset init\nhierarchy -top {module}\nsetattr -mod -unset keep_hierarchy\nprep -flatten\n\
             memory_map\nopt -full\nsetundef -zero -undriven\nopt_clean\nrename {module} {mutated}\nwrite_rtlil router.il\n\
             mutate -list {} -seed {seed} -o drawn.txt\n",
            Verilog::generate(&network).yosys_reads(""),
            2 * count
        );
        yosys(&rtl, "draw", &script);
        let mut faults = Vec::from_iter(
            read("drawn.txt").lines().filter(|line| !line.contains("-port CLK")).map(String::from),
        );
        // Yosys lists first those that spread over the source, so a shuffle keeps its mix.
        faults.sort_by_cached_key(|fault| flitwise_generator::hash(fault));
        faults.truncate(count);
        assert_eq!(faults.len(), count, "too few faults were drawn");

        let apply =
            (1..).zip(&faults).map(|(number, fault)| format!("{fault} -ctrl mutant 16 {number}\n"));
        let apply: String = apply.collect();
        // Wires that are partly each other's aliases look like loops, and Verilator 5.006 gets those wrong.
        yosys(
            &rtl,
            "apply",
            &format!(
                "read_rtlil router.il\n{apply}splitnets -driver\nopt_clean -purge\n\
             write_verilog -noattr {NETLIST}\ndelete -input w:mutant\nwrite_verilog -noattr {mutated}.v\n"
            ),
        );
        let select = format!(
            "  reg [15:0] chosen;\n  initial chosen = $c16(\"std::atoi(std::getenv(\\\"{SELECT}\\\"))\");\n  \
             assign mutant = chosen;\nendmodule"
        );
        let (file, instance) = (format!("{mutated}.v"), names::router_instance(router));
        write(&file, read(&file).replace("endmodule", &select));
        write("files.f", read("files.f") + &file + "\n");
        write(
            "noc.v",
            read("noc.v")
                .replace(&format!("{module} {instance} ("), &format!("{mutated} {instance} (")),
        );
        Mutants { network, router, modules: [module, mutated], faults }
    }
}
