//! The graphics processors that this machine has.

use std::fmt;

use super::gpu;
use crate::base::Result;

/// A graphics processor as one interface sees it, or software that stands in for one.
///
/// ```
/// for adapter in cellerity::Adapter::available().unwrap_or_default() {
///     println!("{adapter}");
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// The name that its driver gives.
    pub name: String,
    /// `Vulkan`, `Metal` or `DirectX 12`.
    pub interface: String,
    /// The driver's name and version, if it tells them.
    pub driver: String,
    /// Whether it is only a program on the processor. [`EngineKind::Auto`](crate::EngineKind::Auto)
    /// takes none of those.
    pub is_software: bool,
}

impl Adapter {
    /// All of them, the best first. `None` if the crate was built without the feature `gpu`.
    pub fn available() -> Option<Vec<Adapter>> {
        gpu::adapters()
    }

    /// The one that the engine takes: the first that `CUDA_VISIBLE_DEVICES` does not leave out, unless
    /// the environment variable `CELLERITY_GPU` has another's place in that list, from 0, or a part of
    /// its name, or is `none`. It is opened, and stays open for the engine.
    pub fn chosen() -> Result<Adapter> {
        gpu::chosen_adapter()
    }
}

/// The name and the interface.
impl fmt::Display for Adapter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} on {}", self.name, self.interface)
    }
}
