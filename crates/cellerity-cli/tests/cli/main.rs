//! The tests of the real program. They are one test program, because each would take long to link.

mod analysis;
mod common;
mod ecology;
mod files;
mod find;
#[cfg(unix)]
mod finished_work;
mod golly;
mod golly_collection;
mod gpu;
mod judge;
#[cfg(target_os = "linux")]
mod memory;
mod objects;
mod parts;
#[cfg(target_os = "linux")]
mod ranks;
mod render;
mod row;
mod rules;
mod rulespace;
mod run;
mod same_run;
mod serve;
#[cfg(unix)]
mod tutorials;
#[cfg(unix)]
mod unix;
#[cfg(target_os = "linux")]
mod view;
