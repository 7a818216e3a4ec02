//! The numbers that decide only the speed. `cellerity devices --tune` finds the best for a device.

use super::device::Class;
use crate::base::{Error, Result, excerpt};
use crate::jobs::Options;
use crate::platform::environment;

const VARIABLE: &str = "CELLERITY_GPU_TUNING";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tuning {
    /// The generations in a pass of a rule like Life. One that needs more registers takes fewer.
    pub(super) depth: usize,
    /// The most rows in a thread's strip.
    pub(super) rows: usize,
    /// The threads in a workgroup.
    pub(super) group: usize,
    /// A dispatch works out at most 2^this gates of 32 cells.
    pub(super) work: usize,
}

impl Tuning {
    /// `work` is a fraction of a second on the weakest device of each class, where desktops allow two.
    pub(super) fn usual(class: Class) -> Self {
        match class {
            Class::Discrete => Tuning { depth: 8, rows: 256, group: 128, work: 36 },
            Class::Integrated => Tuning { depth: 8, rows: 256, group: 64, work: 33 },
            Class::Software => Tuning { depth: 4, rows: 128, group: 32, work: 29 },
        }
    }

    /// The usual tuning, with the changes that the options or else the environment ask for.
    pub(super) fn chosen(class: Class, options: &Options) -> Result<Self> {
        let in_environment = || environment::text(VARIABLE).unwrap_or_default();
        Self::usual(class).changed_by(&options.gpu_tuning.clone().unwrap_or_else(in_environment))
    }

    /// `text` is like `depth=12,rows=512`.
    pub(super) fn changed_by(mut self, text: &str) -> Result<Self> {
        for setting in text.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            let fault = |cause: String| {
                Error::Invalid(format!(
                    "the GPU's tuning ({VARIABLE}) has {:?}, but {cause}",
                    excerpt(setting)
                ))
            };
            let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
            let (field, range) = match name {
                "depth" => (&mut self.depth, 1..=32),
                "rows" => (&mut self.rows, 1..=4096),
                "group" => (&mut self.group, 1..=256),
                "work" => (&mut self.work, 10..=40),
                _ => return Err(fault("the settings are depth, rows, group and work".into())),
            };
            *field = value.parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
                fault(format!("{name} must be from {} to {}", range.start(), range.end()))
            })?;
        }
        Ok(self)
    }
}
