//! The Makefile that repeats a build without flitwise.

use askama::Template;
use flitwise_generator::{File, Verilog};
use flitwise_host::{install::quoted, tools::Found};

use crate::{Board, steps};

pub(crate) const NAME: &str = "Makefile";

#[derive(Template)]
#[template(path = "bitstream.mk")]
struct Makefile<'a> {
    part: &'a str,
    yosys: String,
    nextpnr: String,
    packer: String,
    sources: String,
    pins: &'a str,
    placer_arguments: String,
    routed: &'a str,
    packer_arguments: String,
    bitstream: &'a str,
    loader: String,
    load_target: &'a str,
}

/// `tools` are Yosys, nextpnr and the packer, and `routing` is nextpnr's own arguments.
pub(crate) fn new(
    board: &Board,
    tools: &[Found; 3],
    design: &Verilog,
    routing: &[String],
    bitstream: &str,
) -> File {
    let command = |tool: &Found| quoted(&tool.path).replace('$', "$$").replace('#', "\\#");
    let [yosys, nextpnr, packer] = tools.each_ref().map(command);
    let names = Vec::from_iter(design.files.iter().map(|file| file.name.as_str()));
    let makefile = Makefile {
        part: &board.part.name,
        yosys,
        nextpnr,
        packer,
        sources: Vec::from_iter(names.chunks(4).map(|line| line.join(" "))).join(" \\\n  "),
        pins: &board.pins.name,
        placer_arguments: steps::placer_arguments(board, routing).join(" "),
        routed: board.part.flow().routed[1],
        packer_arguments: steps::packer_arguments(board, bitstream).join(" "),
        bitstream,
        loader: board.load_command(),
        load_target: board.load_target(),
    };
    File::from_template(NAME.into(), &makefile)
}
