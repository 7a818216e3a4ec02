//! `cellerity devices`.

mod tune;

use std::num::NonZero;
use std::thread;

use anyhow::Result;
use cellerity::{Adapter, InstructionSet};
use serde_json::{Value, json};
use sysinfo::{CpuRefreshKind, System};

use crate::args::analysis::parse_number;
use crate::output::report;
use crate::output::summary::Summary;

const NOTES: &str = "\
--engine gpu takes the first adapter that CUDA_VISIBLE_DEVICES does not leave out. The environment
variable CELLERITY_GPU chooses another, by its number or a part of its name; CELLERITY_GPU=none keeps
auto from using any.";

/// List the processors, instruction sets and GPUs that are found, or tune the GPU
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub(crate) struct Args {
    /// Time Life on the GPU with each of its settings, and print the best
    #[arg(long)]
    tune: bool,

    /// The side of the torus for that [default: 65536, or 4096 on a software adapter]
    #[arg(long, value_name = "N", requires = "tune", value_parser = parse_number)]
    size: Option<u64>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(args: &Args, ranks: usize) -> Result<()> {
    if args.tune {
        return tune::execute(args.size, args.json);
    }
    let (mut summary, mut system) = (Summary::default(), System::new());
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|name| !name.is_empty());
    let name = brand.unwrap_or(std::env::consts::ARCH);
    summary.add("processor", name.into(), "processor", name);
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    summary.add("threads", threads.to_string(), "threads", threads);
    let sets: Vec<_> = InstructionSet::available().map(|set| set.to_string()).collect();
    summary.add("instructions", sets.join(", "), "instruction_sets", sets);

    let adapters = Adapter::available();
    let text = match adapters.as_deref() {
        None => "not in this build; it needs --features gpu".into(),
        Some([]) => {
            "none found; it needs a driver for Vulkan, Metal or DirectX 12, which NVIDIA's\n\
                     containers have only with graphics in NVIDIA_DRIVER_CAPABILITIES"
                .into()
        }
        Some(all) => all.iter().enumerate().map(described).collect::<Vec<_>>().join("\n"),
    };
    let list = adapters.map(|all| all.iter().map(as_json).collect::<Vec<_>>());
    summary.add("gpu", text, "adapters", list);

    let has_mpi = cfg!(feature = "mpi");
    let text = match ranks {
        _ if !has_mpi => "not in this build; it needs --features mpi".into(),
        1 => "one rank; mpirun or srun starts more".into(),
        _ => format!("{ranks} ranks; the above is rank 0's"),
    };
    summary.add("mpi", text, "ranks", has_mpi.then_some(ranks));
    report::print(&summary.into_string(args.json))
}

fn described((number, adapter): (usize, &Adapter)) -> String {
    let driver =
        if adapter.driver.is_empty() { String::new() } else { format!("; {}", adapter.driver) };
    let kind = if adapter.is_software { "; software, which auto never takes" } else { "" };
    format!("{number}: {adapter}{driver}{kind}")
}

fn as_json(Adapter { name, interface, driver, is_software, .. }: &Adapter) -> Value {
    json!({ "name": name, "interface": interface, "driver": driver, "software": is_software })
}
