//! Generates the network of `noc.toml`, and compiles what Verilator makes of it.

use std::{env, error::Error, fs, path::PathBuf};

use flitwise_cosim::Toolchain;
use flitwise_generator::Verilog;
use flitwise_network::{Config, Network};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=noc.toml");
    let network = Network::new(&Config::parse("noc.toml", &fs::read_to_string("noc.toml")?)?)?;
    let folder = PathBuf::from(env::var("OUT_DIR")?).join("network");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder)?;

    let toolchain = Toolchain::find()?;
    let include = toolchain.write_cpp(&Verilog::generate(&network), &network, &folder)?;
    let version = toolchain.tools().remove(0).version.unwrap_or_default();
    println!("cargo::rustc-env=GENERATED_BY={version}");

    // As one unit, the headers are parsed once. `verilated` has the runtime but for its threads.
    let mut sources = flitwise_host::files::list(&folder.join("cpp"))?;
    sources.retain(|name| name.ends_with(".cpp"));
    sources.push("verilated_threads.cpp".into());
    let unit: String = sources.iter().map(|name| format!("#include \"{name}\"\n")).collect();
    fs::write(folder.join("all.cpp"), unit)?;
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .define("VM_TRACE", "0")
        .includes([folder.join("cpp"), include.into(), include.join("vltstd")])
        .file(folder.join("all.cpp"))
        .compile("network");
    Ok(())
}
