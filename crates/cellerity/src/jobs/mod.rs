//! Layer 7: how work is run and shared out among threads and ranks. It may use `format` and the layers
//! below that, and knows nothing of what the work is.

#[cfg(feature = "jobs")]
pub(crate) mod batch;
mod options;
#[cfg(feature = "jobs")]
pub(crate) mod parts;
#[cfg(feature = "jobs")]
pub(crate) mod transport;

pub use options::Options;
#[cfg(feature = "jobs")]
pub(crate) use options::Settings;
