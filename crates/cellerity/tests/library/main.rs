//! The tests of the public API. They are one program, since linking takes longer than most of them do.

mod blocks;
mod bundles;
mod capped;
mod census;
mod collide;
mod common;
mod ecology;
mod ecology_law;
mod ecology_run;
mod editing;
mod engines;
mod evolve;
mod families;
mod find;
mod find_exhaustive;
mod formats_read;
mod formats_write;
mod functions;
mod golly_rules;
mod hashlife_table;
mod identify;
mod layers;
mod lifelib;
mod line;
mod marks;
mod objects;
mod pattern;
mod pictures;
mod public_api;
mod reactions;
mod reactions_law;
mod rle;
mod rule_files;
mod rules;
mod rulespace;
mod saved_files;
mod search;
mod soup;
mod sparse;
mod universe;
mod values;

// The source of HashLife's table names these two modules.
mod platform {
    pub(crate) mod memory {
        pub(crate) use crate::hashlife_table::shared_words;
    }
}

mod simd {
    pub(crate) fn prefetch<T>(_: *const T) {}
}
