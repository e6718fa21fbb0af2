//! One FPGA, as each tool must be told it.

use crate::family::{ECP5, Family, Flow, GOWIN, ICE40};

/// The Lattice parts that nextpnr knows, each with its flag.
const LATTICE: &[(&Family, &[(&str, &str)])] = &[
    (
        &ECP5,
        &[
            ("LFE5U-12F", "--12k"),
            ("LFE5U-25F", "--25k"),
            ("LFE5U-45F", "--45k"),
            ("LFE5U-85F", "--85k"),
            ("LFE5UM-25F", "--um-25k"),
            ("LFE5UM-45F", "--um-45k"),
            ("LFE5UM-85F", "--um-85k"),
            ("LFE5UM5G-25F", "--um5g-25k"),
            ("LFE5UM5G-45F", "--um5g-45k"),
            ("LFE5UM5G-85F", "--um5g-85k"),
        ],
    ),
    (
        &ICE40,
        &[
            ("iCE40LP384", "--lp384"),
            ("iCE40LP1K", "--lp1k"),
            ("iCE40LP4K", "--lp4k"),
            ("iCE40LP8K", "--lp8k"),
            ("iCE40HX1K", "--hx1k"),
            ("iCE40HX4K", "--hx4k"),
            ("iCE40HX8K", "--hx8k"),
            ("iCE40UP3K", "--up3k"),
            ("iCE40UP5K", "--up5k"),
            ("iCE5LP1K", "--u1k"),
            ("iCE5LP2K", "--u2k"),
            ("iCE5LP4K", "--u4k"),
        ],
    ),
];

/// An FPGA in its package.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its family.
    pub family: &'static Family,
    /// Its maker's name for it.
    pub name: String,
    /// The Yosys command that maps to it.
    pub(crate) synthesis: String,
    pub(crate) placer_arguments: Vec<String>,
    /// What the packer takes before the bitstream's name, and after.
    pub(crate) packer_arguments: [Vec<String>; 2],
}

fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(String::from).into()
}

impl Part {
    pub(crate) fn lattice_names() -> Vec<&'static str> {
        LATTICE.iter().flat_map(|(_, parts)| parts.iter().map(|part| part.0)).collect()
    }

    /// An ECP5 or an iCE40, if there is one of that name. Only an ECP5 has a speed.
    pub(crate) fn lattice(name: &str, package: &str, speed: u8) -> Option<Self> {
        let (family, &(name, flag)) = LATTICE.iter().find_map(|(family, parts)| {
            Some((*family, parts.iter().find(|part| part.0.eq_ignore_ascii_case(name))?))
        })?;
        let routed = family.flow.as_ref()?.routed[1];
        let (name, placer_arguments, before) = if family.name == ECP5.name {
            let (package, speed) = (package.to_uppercase(), speed.to_string());
            let arguments = words([flag, "--package", &package, "--speed", &speed]);
            (format!("{name}-{speed}"), arguments, words(["--compress", routed]))
        } else {
            (name.into(), words([flag, "--package", &package.to_lowercase()]), words([routed]))
        };
        let synthesis = family.synthesis.into();
        Some(Part {
            family,
            name,
            synthesis,
            placer_arguments,
            packer_arguments: [before, Vec::new()],
        })
    }

    /// A Gowin part, with the name of its database in Apicula, such as `GW2A-18C`.
    pub(crate) fn gowin(name: &str, series: &str) -> Option<Self> {
        let (name, series) = (name.to_uppercase(), series.to_uppercase());
        let generation =
            ["GW1N", "GW2A", "GW5A"].into_iter().find(|one| series.starts_with(one))?;
        let routed = GOWIN.flow.as_ref()?.routed[1];
        Some(Part {
            family: &GOWIN,
            synthesis: format!("{} -family {}", GOWIN.synthesis, generation.to_lowercase()),
            placer_arguments: words(["--device", &name, "--vopt", &format!("family={series}")]),
            packer_arguments: [words(["-c", "-d", &series, "-o"]), words([routed])],
            name,
        })
    }

    /// The part that a family's figures are measured on.
    pub(crate) fn for_measuring(family: &'static Family) -> Self {
        let part = match family.name {
            "ecp5" => Part::lattice("LFE5U-45F", "CABGA381", 6),
            "ice40" => Part::lattice("iCE40HX8K", "CT256", 0),
            "gowin" => Part::gowin("GW2AR-LV18QN88C8/I7", "GW2A-18C"),
            _ => None,
        };
        part.unwrap_or_else(|| Part {
            family,
            name: "7 series".into(),
            synthesis: family.synthesis.into(),
            placer_arguments: Vec::new(),
            packer_arguments: Default::default(),
        })
    }

    pub(crate) fn flow(&self) -> &'static Flow {
        self.family.flow.as_ref().expect("only parts that can be placed are")
    }
}
