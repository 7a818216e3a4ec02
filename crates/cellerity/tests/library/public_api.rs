//! A snapshot of the public signatures. Programs are written against these, so a change that makes
//! this file fail to compile breaks them: add to it, and do not edit it.
#![allow(clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::str::FromStr;

use cellerity::*;

fn is_a_value<T: Clone + Debug + Eq + Hash + Send + Sync>() {}
fn is_text<T: Display + FromStr<Err = Error>>() {}
fn can_be_shared<T: Debug + Send + Sync + 'static>() {}

const _: fn() = || {
    let _ = [is_a_value::<Rule>, is_a_value::<Topology>, is_a_value::<Rect>, is_a_value::<Count>];
    let _ = [is_a_value::<Coordinate>, is_a_value::<EngineKind>, is_a_value::<InstructionSet>];
    let _ = [
        is_text::<Rule>,
        is_text::<Count>,
        is_text::<Coordinate>,
        is_text::<EngineKind>,
        is_text::<InstructionSet>,
    ];
    let _ = [
        can_be_shared::<Universe>,
        can_be_shared::<Error>,
        can_be_shared::<Options>,
        can_be_shared::<Grid>,
    ];

    let _: [fn() -> Rule; 2] = [Rule::life, Rule::rock_paper_scissors];
    let _: fn(Rule, Topology) -> Rule = Rule::with_topology;
    let _: fn(&Rule) -> Topology = Rule::topology;
    let _: fn(&Rule) -> usize = Rule::states;
    let _: fn(&Rule) -> bool = Rule::is_cyclic;
    let _: fn(&str, &[std::path::PathBuf]) -> Result<Rule> = Rule::parse_in;
    let _: fn(&str) -> Result<Rule> = Rule::from_rule_file;
    let _: Vec<(&'static str, &'static str)> = Rule::names().collect();
    let _: fn(&Rule, u8) -> Option<[u8; 3]> = Rule::color;
    let _: fn(&Rule) -> String = Rule::describe;
    let _: [fn(u64, u64) -> Result<Topology>; 2] = [Topology::bounded_plane, Topology::torus];
    let _: Option<Rect> = Topology::UNBOUNDED.area();

    let Rect { x, y, width, height } = Rect::new(0i64, 0i64, 0u64, 0u64);
    let _: [Option<i64>; 2] = [x.to_i64(), y.to_i64()];
    let _: (Option<u64>, Option<Count>) = (width.to_u64(), width.checked_sub(&height));

    let _: fn(usize, usize) -> Result<Grid> = Grid::new;
    let _: fn(Vec<Vec<u8>>) -> Result<Grid> = Grid::from_rows;
    let _: [fn(&Grid) -> usize; 2] = [Grid::width, Grid::height];
    let _: fn(&Grid, usize, usize) -> u8 = Grid::get;
    let _: fn(&mut Grid, usize, usize, u8) = Grid::set;
    let _: fn(&mut Grid, &[u8]) -> Result<()> = Grid::push_row;
    let _: fn(&Grid, usize, &mut [u8]) = Grid::read_row;

    let _: fn(u64, u64) -> Result<Soup> = Soup::new;
    let _: fn(Soup, u64) -> Soup = Soup::with_seed;
    let _: fn(Soup, f64) -> Result<Soup> = Soup::with_density;

    let _: fn(Options, EngineKind) -> Options = Options::with_engine;
    let _: fn(Options, usize) -> Options = Options::with_threads;
    let _: fn(Options, u64) -> Options = Options::with_memory;
    let _: fn(Options, InstructionSet) -> Options = Options::with_instruction_set;
    let _: fn(Options, bool) -> Options = Options::with_cycle_detection;
    let _: fn(Options, fn(&str)) -> Options = Options::with_log;
    let _: fn(Options, fn(&Warning)) -> Options = Options::with_warnings;
    let _ = [EngineKind::Auto, EngineKind::Reference, EngineKind::Dense, EngineKind::Tiles];
    let _ = [EngineKind::HashLife, EngineKind::StreamLife, EngineKind::Gpu];
    let _: Vec<InstructionSet> = InstructionSet::available().collect();

    let _: fn(&Grid, &Rule, &Options) -> Result<Universe> = Universe::from_grid;
    let _: fn(&Soup, &Rule, &Options) -> Result<Universe> = Universe::from_soup;
    let _: fn(&'static [u8], Option<&Rule>, &Options) -> Result<Universe> = Universe::read;
    let _: fn(&Universe, Vec<u8>) -> Result<()> = Universe::write_rle;
    let _: fn(&mut Universe, u64) -> Result<()> = Universe::advance;
    let _: fn(&mut Universe, Count, fn(&Count) -> ControlFlow<()>) -> Result<()> =
        Universe::advance_with;
    let _: fn(&Universe) -> &Rule = Universe::rule;
    let _: fn(&Universe) -> &Count = Universe::generation;
    let _: fn(&Universe) -> EngineKind = Universe::engine_kind;
    let _: fn(&Universe) -> Count = Universe::population;
    let _: fn(&Universe) -> Option<Vec<Count>> = Universe::state_counts;
    let _: fn(&Universe) -> Option<Rect> = Universe::bounding_box;
    let _: fn(&Universe, &Rect) -> Result<Grid> = Universe::cells;

    let _ = [is_a_value::<Pattern>, is_a_value::<Transform>, is_a_value::<Format>];
    let _ = [is_a_value::<Metadata>, can_be_shared::<PatternFile>, can_be_shared::<Destination>];
    let _ = is_text::<Format>;
    let _: (Coordinate, String) = (-&x, Rect::new(0, 0, 0, 0).to_string());

    let _: fn(Vec<(i64, i64)>) -> Result<Pattern> = Pattern::from_live_cells;
    let _: fn(Vec<(Coordinate, Coordinate, u8)>) -> Result<Pattern> = Pattern::from_cell_states;
    let _: fn(&Grid) -> Result<Pattern> = Pattern::from_grid;
    let _: fn(&str) -> Result<Pattern> = Pattern::from_str;
    let _: fn(&Pattern, &Rect) -> Result<Grid> = Pattern::to_grid;
    let _: Vec<(Coordinate, Coordinate, u8)> = Pattern::default().cell_states().collect();
    let _: Vec<(Coordinate, Coordinate)> = Pattern::default().live_cells().collect();
    let _: fn(&Pattern, i64, Coordinate) -> u8 = Pattern::get;
    let _: fn(&Pattern) -> bool = Pattern::is_empty;
    let _: fn(&Pattern) -> Count = Pattern::population;
    let _: fn(&Pattern) -> Vec<(u8, Count)> = Pattern::population_by_state;
    let _: fn(&Pattern) -> Option<Rect> = Pattern::bounding_box;
    let _: fn(&Pattern, i64, Coordinate) -> Pattern = Pattern::translated;
    let _: fn(&Pattern, Transform) -> Pattern = Pattern::transformed;
    let _: fn(&Pattern, &Rect) -> Pattern = Pattern::cropped;
    let _: [fn(&Pattern, &Pattern) -> Pattern; 3] =
        [Pattern::union, Pattern::intersection, Pattern::difference];
    let _: [Transform; 8] = Transform::ALL;

    let PatternFile { pattern, rule, generation, metadata, .. } =
        PatternFile::new(Pattern::default(), Rule::life());
    let _: (Pattern, Rule, Count) = (pattern, rule, generation);
    let Metadata { name, author, comments, .. } = metadata;
    let _: ([Option<String>; 2], Vec<String>) = ([name, author], comments);
    let _: fn(std::fs::File, Option<&Rule>) -> Result<PatternFile> = PatternFile::read;
    let _: fn(&PatternFile, Vec<u8>, Format) -> Result<Vec<Warning>> = PatternFile::write;
    let _: fn(&PatternFile, String) -> Result<Vec<Warning>> = PatternFile::save;
    let _: fn(String) -> Result<Format> = Format::from_path;
    let _: fn(Format, &Rule) -> Result<()> = Format::check_writable;
    let _: fn(String) -> Result<Destination> = Destination::new;
    let _: fn(&Destination) -> bool = Destination::is_atomic;
    let _: fn(&Destination, fn(&mut dyn std::io::Write) -> Result<u8>) -> Result<u8> =
        Destination::save;
    let _: Vec<&'static str> = built_in_names().collect();
    let _: fn(&str) -> Option<&str> = named_pattern;

    let _ = [is_a_value::<Warning>, can_be_shared::<PatternReader>];
    let _: fn(&Warning) -> (Option<u64>, String) = |warning| (warning.line(), warning.to_string());
    let _: PatternReader = PatternReader::new()
        .with_rule(Rule::life())
        .with_rule_folder("rules")
        .with_topology(Topology::UNBOUNDED);
    let _: fn(&mut PatternReader, std::fs::File) -> Result<PatternFile> = PatternReader::read;
    let _: fn(&mut PatternReader, std::fs::File, &Options) -> Result<Universe> =
        PatternReader::read_universe;
    let _: fn(&PatternReader) -> Option<Format> = PatternReader::format;
    let _: fn(&PatternReader) -> &[Warning] = PatternReader::warnings;

    let _: fn(&Pattern, &Rule, &Options) -> Result<Universe> = Universe::from_pattern;
    let _: fn(&PatternFile, &Options) -> Result<Universe> = Universe::from_pattern_file;
    let _: fn(&Universe, Vec<u8>, Format) -> Result<Vec<Warning>> = Universe::write;
    let _: fn(&Universe) -> Result<Pattern> = Universe::pattern;
    let _: fn(&Universe) -> &Metadata = Universe::metadata;
    let _: fn(&mut Universe) -> &mut Metadata = Universe::metadata_mut;

    let _: fn(&mut [Grid], &Rule, u64, &Options) -> Result<()> = evolve;
    let _: fn(&mut [Vec<i32>]) -> Result<()> = step_life_in_place;
    let _: fn(&mut [[bool; 3]]) -> Result<()> = step_life_in_place;
};

const _: fn() = || {
    let _ = [
        is_a_value::<Limits>,
        is_a_value::<PatternKind>,
        is_a_value::<CutOff>,
        is_a_value::<Symmetry>,
    ];
    let _ = [can_be_shared::<Identity>, can_be_shared::<Census>, can_be_shared::<Search>];
    let _ = [is_text::<Symmetry>];
    let _: Limits = Limits::default().with_generations(1u64).with_population(1u64);
    let _ = [
        PatternKind::StillLife,
        PatternKind::Oscillator,
        PatternKind::Spaceship,
        PatternKind::Gun,
        PatternKind::Methuselah,
    ];
    let _ = (
        [PatternKind::Dies, PatternKind::Unknown],
        [CutOff::TooLarge, CutOff::TooLong, CutOff::TooWide],
    );
    let _: fn(Error) -> Option<(Option<CutOff>, String)> = |error| match error {
        Error::CutOff { limit, cause, .. } => Some((Some(limit), cause)),
        Error::Explodes(cause) => Some((None, cause)),
        _ => None,
    };
    let _: fn(&str, &Rule) -> Option<&'static str> = common_name;

    type Watch = fn(u64) -> ControlFlow<()>;
    let _: fn(&Universe, &Limits) -> Result<Identity> = Universe::identify;
    let _: fn(&Universe, &Limits, Watch) -> Result<Identity> = Universe::identify_with;
    let _: fn(&Identity) -> Option<String> = Identity::speed;
    let _ = |it: Identity| {
        let _: (PatternKind, Option<CutOff>, u64) = (it.kind, it.cut_off, it.generations_tried);
        let _: [Option<u64>; 3] = [it.period, it.lifespan, it.final_population];
        let _: [Option<f64>; 2] = [it.heat, it.growth];
        let _: Option<[i64; 2]> = it.displacement;
        let _: [Option<u64>; 2] = [it.peak_population, it.peak_generation];
        let _: (Option<String>, Option<[Rule; 2]>) = (it.apgcode, it.rule_range);
        let _: Option<std::ops::RangeInclusive<u64>> = it.population_range;
    };
    let _: fn(&Universe, &Limits) -> Result<Census> = Universe::census;
    let _: fn(&Universe, &Limits, Watch) -> Result<Census> = Universe::census_with;
    let _: fn(Census) -> (Vec<(String, u64)>, [Option<u64>; 2]) =
        |it| (it.objects, [it.lifespan, it.final_population]);

    type Numbers = std::ops::Range<u64>;
    let _: Vec<Symmetry> = Symmetry::all().chain([Symmetry::default()]).collect();
    let _: fn(Symmetry, &str) -> Pattern = Symmetry::soup;
    let _: fn(&Rule, Symmetry, &Limits) -> Result<Search> = Search::new;
    let _: fn(&mut Search, &str, Numbers, &Options) -> Result<()> = Search::run;
    let _: fn(&mut Search, &str, Numbers, &Options, fn(&Search) -> ControlFlow<()>) -> Result<()> =
        Search::run_with;
    let _: fn(&mut Search, &Search) -> Result<()> = Search::merge;
    let _: fn(&Search) -> &Rule = Search::rule;
    let _: fn(&Search) -> Symmetry = Search::symmetry;
    let _: fn(&Search) -> u64 = Search::soups;
    let _: fn(&Search) -> Vec<(&str, Numbers)> = |search| search.counted().collect();
    let _: fn(&Search, &str, Numbers) -> u64 = Search::missing;
    let _: fn(&Search) -> Vec<(String, u64)> = Search::objects;
    let _: for<'a> fn(&'a Search, &str) -> &'a [String] = Search::samples;
    let _: fn(&Search) -> &[(String, u64)] = Search::longest_lived;
    let _: fn(&Search) -> Vec<(CutOff, u64, &[String])> = |search| search.cut_off().collect();
    let _: fn(&Search, Vec<u8>) -> Result<()> = Search::write;
    let _: fn(std::fs::File) -> Result<Search> = Search::read;
};

const _: fn() = || {
    type Watch = fn(&Count) -> ControlFlow<()>;
    let _: fn(&mut [Grid], &Rule, u64, &Options, Watch) -> Result<()> = evolve_with;
    let _: fn(usize, usize, &[u8]) -> Result<Grid> = Grid::from_states;
    let _: fn(&Grid, &mut [u8]) = Grid::read_states;

    let _: fn(Rule, &str, &[std::path::PathBuf]) -> Result<Rule> = Rule::overridden;
    let _: fn(&Rule) -> String = Rule::source;
    let _: fn(&str) -> Result<Rule> = Rule::from_source;
    let _: fn(&Rule) -> bool = Rule::has_phases;
    let _: fn(&Rule) -> bool = Rule::is_reversible;
    let _: Vec<(&str, &str)> = Rule::common_names().collect();
    let _: fn(&Rule, &Coordinate, &Coordinate) -> bool = Rule::allows_shift;

    let _: fn(String) -> Result<Box<dyn std::io::Read + Send>> = open_pattern;
    let _: fn(PatternReader, &str) -> Result<PatternReader> = PatternReader::with_rule_text;
    let _: fn(&Grid, Rule) -> Result<PatternFile> = PatternFile::from_grid;
    let _: fn(&PatternFile) -> Result<()> = PatternFile::check;
    let _: fn(&Pattern, &Pattern) -> Pattern = Pattern::symmetric_difference;
    let _: fn(&Pattern, &Pattern) -> bool = Pattern::is_subset;
    let _: fn(&mut Universe, &Pattern) -> Result<()> = Universe::set_pattern;
    let _: fn(&mut Universe, i64, i64, u8) -> Result<()> = Universe::set_cell;
    let _: fn(&Universe) -> Result<PatternFile> = Universe::pattern_file;
    let _: fn(&PatternFile, Transform) -> Result<PatternFile> = PatternFile::transformed;
    let _: fn(&PatternFile) -> bool = PatternFile::is_in_odd_phase;
    let _: fn(PatternFile, Rule) -> PatternFile = PatternFile::with_rule;
    let _: fn(&Search, &str) -> String = Search::soup_name;
    let _: fn(&Search) -> Limits = Search::limits;
    let _: fn(Rule, &Rule) -> Rule = Rule::in_place_of;
    let _: fn(&str) -> Result<PatternFile> = PatternFile::from_str;
    let _: [fn(&PatternReader) -> bool; 2] =
        [PatternReader::has_embedded_rule, PatternReader::has_changed_rule];
    let _: fn(Search, &Rule) -> Result<Search> = Search::with_rule;
};

const _: fn() = || {
    type Watch = fn(f64) -> ControlFlow<()>;
    let _ = [is_a_value::<Theme>, is_a_value::<PictureFormat>];
    let _ = [can_be_shared::<Snapshot>, can_be_shared::<Renderer>, can_be_shared::<Palette>];
    let _: fn(&Rule) -> bool = Rule::is_hexagonal;
    let _: fn(&Rule) -> bool = Rule::is_triangular;
    let _: fn(&Rule) -> cellerity::CellShape = cellerity::CellShape::of;
    let _: fn(&str, &'static [u8]) -> Result<Rule> = Rule::read_rule_file;
    let _: fn(&std::path::Path) -> Option<&std::path::Path> = cellerity::pattern_folder;
    let _: fn(&mut cellerity::MatrixParser, char) -> Result<()> = cellerity::MatrixParser::push;
    let _: fn(&Topology) -> [Option<u64>; 2] = Topology::sides;
    let _: fn(&Universe, &Rect) -> Result<Pattern> = Universe::pattern_in;
    let _: fn(&mut Universe, &Rect, &Pattern) -> Result<()> = Universe::set_pattern_in;

    let _: fn(&Universe) -> Result<Snapshot> = Universe::snapshot;
    let _: fn(&PatternFile, &Options) -> Result<Snapshot> = Snapshot::from_pattern_file;
    let _: fn(&Snapshot) -> Result<Universe> = Snapshot::resume;
    let _: fn(&Snapshot) -> u64 = Snapshot::memory_bytes;
    let _: fn(&Universe) -> u64 = Universe::memory_bytes;
    let _: fn(&Snapshot) -> &Universe = |snapshot| snapshot;

    let _: fn(&Universe, &Rect, u32) -> Result<Option<Raster>> = Universe::raster;
    let _: fn(Raster) -> (Rect, u32, usize, usize, Vec<u8>) =
        |raster| (raster.area, raster.level, raster.columns, raster.rows, raster.shades);
    let _: fn(&Rule, Theme) -> Palette = Palette::new;
    let _: fn(&Palette, u8) -> [u8; 3] = Palette::color;
    let _: fn(&Palette) -> &[[u8; 3]] = Palette::shades;
    let _: [fn(&Palette) -> [u8; 3]; 2] = [Palette::grid_color, Palette::outside_color];

    let _ = [Theme::Light, Theme::Dark];
    let _ = [PictureFormat::Png, PictureFormat::Svg, PictureFormat::Gif];
    let _: (Result<Theme>, Result<PictureFormat>) = ("".parse(), "".parse());
    let _: fn(String) -> Result<PictureFormat> = PictureFormat::from_path;
    let _: fn() -> Renderer = Renderer::default;
    let _: fn(Renderer, u32, u32) -> Renderer = Renderer::with_size;
    let _: [fn(Renderer, f64) -> Renderer; 2] = [Renderer::with_zoom, Renderer::with_fps];
    let _: [fn(Renderer, bool) -> Renderer; 2] = [Renderer::with_follow, Renderer::with_grid];
    let _: fn(Renderer, Rect) -> Renderer = Renderer::with_window;
    let _: fn(Renderer, Theme) -> Renderer = Renderer::with_theme;
    let _: fn(Renderer, u64) -> Renderer = Renderer::with_step;
    let _: fn(&Renderer, &Universe, PictureFormat, Vec<u8>) -> Result<()> = Renderer::write;
    let _: fn(&Renderer, &Universe, u64, Vec<u8>) -> Result<()> = Renderer::write_animation;
    let _: fn(&Renderer, &Universe, u64, PictureFormat, Vec<u8>) -> Result<()> =
        Renderer::write_plot;
    let _: fn(&Renderer, &Universe, PictureFormat, Vec<u8>, Watch) -> Result<()> =
        Renderer::write_with;
    let _: fn(&Renderer, &Universe, u64, Vec<u8>, Watch) -> Result<()> =
        Renderer::write_animation_with;
    let _: fn(&Renderer, &Universe, u64, PictureFormat, Vec<u8>, Watch) -> Result<()> =
        Renderer::write_plot_with;
    let _: fn(&Renderer) -> Result<()> = Renderer::check;
};

const _: fn() = || {
    use cellerity::ecology::*;

    type Watch<T> = fn(T) -> ControlFlow<()>;
    type Lists = (Vec<Vec<u8>>, Vec<f64>, Vec<f64>, Option<Vec<f64>>);

    let _ = [can_be_shared::<Model>, can_be_shared::<Lattice>, can_be_shared::<Sweep>];
    let _ = [is_text::<Predation>, is_text::<Time>];
    let _ = [Predation::MayLeonard, Predation::LotkaVolterra];
    let _: [fn(Vec<f64>) -> Movement; 2] = [Movement::Mobility, Movement::Exchange];
    let _: [fn(f64) -> Time; 2] = [Time::Units, Time::PerSite];
    let _: fn(Time, usize) -> f64 = Time::on;
    let _: fn(f64, f64, Option<f64>, bool) -> Result<Vec<f64>> = sample_times;

    let _: fn() -> Model = Model::default;
    let _: fn(Predation) -> Model = Model::new;
    let _: fn(Model) -> Lists = |x| (x.beats, x.selection, x.reproduction, x.densities);
    let _: fn(Model) -> (Predation, Movement, usize, bool) =
        |x| (x.predation, x.movement, x.neighbours, x.is_periodic);
    let _: fn(Model, usize) -> Result<Model> = Model::with_species;
    let _: fn(Model, &str) -> Result<Model> = Model::with_table;
    let _: fn(Model, &Rule) -> Result<Model> = Model::with_rule;
    let _: fn(&Model) -> usize = Model::species;
    let _: fn(&Model) -> Vec<String> = Model::names;
    let _: fn(&Model) -> Result<()> = Model::check;

    let _: fn(&Model, usize, usize, u64, &Options) -> Result<Lattice> = Lattice::new;
    let _: fn(&Model, usize, usize, &[u8], u64, &Options) -> Result<Lattice> = Lattice::from_states;
    let _: fn(&Model, &PatternFile, Option<[usize; 2]>, u64, &Options) -> Result<Lattice> =
        Lattice::from_pattern_file;
    let _: fn(&mut Lattice, &Model) -> Result<()> = Lattice::set_model;
    let _: fn(&mut Lattice, &[usize], u8) -> Result<()> = Lattice::set_states;
    let _: fn(&mut Lattice, f64) -> Result<()> = Lattice::advance_to;
    let _: fn(&mut Lattice, f64, Option<usize>, Watch<f64>) -> Result<()> =
        Lattice::advance_to_with;
    let _: fn(&Lattice, f64) -> Result<()> = Lattice::check_time;
    let _: fn(&Lattice) -> &Model = Lattice::model;
    let _: [fn(&Lattice) -> usize; 3] = [Lattice::width, Lattice::height, Lattice::survivors];
    let _: [fn(&Lattice) -> &[f64]; 2] = [Lattice::mobility, Lattice::exchange];
    let _: fn(&Lattice) -> f64 = Lattice::time;
    let _: fn(&Lattice) -> u64 = Lattice::steps;
    let _: fn(&Lattice) -> &[u8] = Lattice::states;
    let _: fn(&Lattice) -> &[u64] = Lattice::counts;
    let _: fn(&Lattice) -> Vec<f64> = Lattice::densities;
    let _: fn(&Lattice) -> &[Option<f64>] = Lattice::extinction_times;
    let _: fn(&Lattice) -> Result<PatternFile> = Lattice::pattern_file;
    let _: fn(&Lattice) -> String = Lattice::describe;
    let _: fn(&Lattice, Vec<u8>) -> Result<()> = Lattice::write_summary;

    let _: fn(&[usize], &[f64]) -> Plan = Plan::new;
    let _: fn(Plan) -> (Model, Vec<usize>, Vec<Movement>, Time, Option<usize>, u64) =
        |x| (x.model, x.sizes, x.movements, x.time, x.survivors, x.seed);
    let _: fn(&Plan) -> usize = Plan::most_survivors;
    let _: fn(&mut Sweep, &Sweep, u64) -> Result<()> = Sweep::resume;
    let _: fn(&Sweep) -> u64 = Sweep::runs_asked;
    let _: fn(&Sweep, &Sweep) -> bool = Sweep::includes;
    let _: fn(&Plan) -> Result<Sweep> = Sweep::new;
    let _: fn(&mut Sweep, u64, &Options) -> Result<()> = Sweep::run;
    let _: fn(&mut Sweep, u64, &Options, fn(&Sweep) -> ControlFlow<()>) -> Result<()> =
        Sweep::run_with;
    let _: fn(&mut Sweep, &Sweep) -> Result<()> = Sweep::merge;
    let _: fn(&Sweep) -> &Plan = Sweep::plan;
    let _: fn(&Sweep) -> &[Point] = Sweep::points;
    let _: fn(&Sweep) -> u64 = Sweep::runs;
    let _: fn(&Sweep, u64) -> u64 = Sweep::missing;
    let _: fn(&Sweep) -> String = Sweep::describe;
    let _: fn(&Sweep, Vec<u8>) -> Result<()> = Sweep::write;
    let _: fn(&'static [u8]) -> Result<Sweep> = Sweep::read;

    let _: fn(&Point) -> &Model = Point::model;
    let _: fn(&Point) -> usize = Point::size;
    let _: [fn(&Point) -> &[f64]; 2] = [Point::mobility, Point::exchange];
    let _: [fn(&Point) -> f64; 2] = [Point::time, Point::steps_per_time];
    let _: [fn(&Point) -> u64; 3] = [Point::first_seed, Point::runs, Point::extinctions];
    let _: fn(&Point) -> Vec<(u64, Option<f64>)> = |point| point.extinction_times().collect();
    let _: fn(&Point) -> Option<f64> = Point::extinction_probability;
    let _: fn(&Point) -> [f64; 2] = Point::interval;
    let _: fn(&Point) -> &[u64] = Point::survivals;

    let _: fn(Renderer, String) -> Renderer = Renderer::with_comment;
    let _: fn(&Renderer, Vec<Result<Snapshot>>, Vec<u8>) -> Result<()> = Renderer::write_frames;
    let _: fn(&Renderer, &Sweep, PictureFormat, Vec<u8>) -> Result<()> = Renderer::write_sweep_plot;
    let _: fn(&Renderer, &Model, &[(f64, Vec<f64>)], PictureFormat, Vec<u8>) -> Result<()> =
        Renderer::write_density_plot;
};

#[test]
fn checkpoints_keep_their_signatures() {
    use std::path::{Path, PathBuf};
    use std::time::Duration;

    use cellerity::ecology::{Lattice, Model, Run, Schedule, Time};
    use cellerity::{Checkpoint, Warning, Work};

    type Watch<T> = fn(T) -> std::ops::ControlFlow<()>;
    type Save = fn(&mut Checkpoint, Work, Watch<u64>) -> Result<Option<Warning>>;
    let _: [fn(&'static str) -> Result<Checkpoint>; 2] = [Checkpoint::open, Checkpoint::open_parts];
    let _: fn(Checkpoint, Duration) -> Checkpoint = Checkpoint::with_interval;
    let _: fn(&'static str, fn(std::fs::File) -> bool) -> Result<()> =
        Checkpoint::check_replaceable;
    let _: fn(&Checkpoint) -> &Path = Checkpoint::path;
    let _: fn(&Checkpoint) -> Result<bool> = Checkpoint::has_save;
    let _: fn(&Checkpoint) -> Result<PathBuf> = Checkpoint::back_up;
    let _: fn(&mut Checkpoint, Work) = Checkpoint::mark_saved;
    let _: fn(&Checkpoint) -> bool = Checkpoint::is_due;
    let _: [Save; 2] = [Checkpoint::save, Checkpoint::save_if_due];
    let _: fn(Work<'static>, &Path, Watch<u64>) -> Option<PathBuf> = Work::rescue;
    let _: fn(&Search, &Search) -> bool = Search::includes;
    let _: fn(&Search) -> Option<(&str, u64, Option<u64>)> = Search::asked;
    let _: fn(&mut Search, &Search, &str, std::ops::Range<u64>) -> Result<()> = Search::resume;
    let _: fn(Model, cellerity::ecology::Predation) -> Model = Model::with_predation;
    let _: fn(&Run, Vec<u8>) -> Result<()> = Run::write_summary;

    let _: fn(Model, &PatternFile) -> Result<Model> = Model::with_saved_rates;
    let _: fn() -> Result<u64> = Lattice::random_seed;
    let _: fn(&Lattice) -> u64 = Lattice::seed;
    let _: fn(Schedule) -> ([Time; 2], Option<Time>, Option<usize>) =
        |x| ([x.time, x.skip], x.every, x.survivors);
    let _: fn(Lattice, Schedule, &Options) -> Result<Run> = Run::new;
    let _: fn(Run, &Lattice, Schedule) -> Result<Run> = Run::resume;
    let _: fn(&mut Run) -> Result<()> = Run::keep_frames;
    let _: fn(&Run) -> Option<f64> = Run::next_time;
    let _: fn(&mut Run, f64, Watch<f64>) -> Result<()> = Run::advance_to_with;
    let _: fn(&mut Run) -> Result<bool> = Run::take_sample;
    let _: fn(&Run) -> &Lattice = Run::lattice;
    let _: fn(&Run) -> Schedule = Run::schedule;
    let _: fn(&Run) -> &[(f64, Vec<f64>)] = Run::samples;
    let _: fn(&Run) -> usize = Run::most_samples;
    let _: fn(&Run, usize) -> Result<Lattice> = Run::frame;
    let _: fn(&Run, Vec<u8>) -> Result<()> = Run::write;
    let _: fn(&'static [u8], &Options) -> Result<Run> = Run::read;
}

const _: fn() = || {
    use cellerity::ecology::*;

    let _ = [can_be_shared::<Reactions>, can_be_shared::<Walls>, can_be_shared::<RateMap>];
    let _ = [is_text::<Reactions>, is_text::<Measure>];
    let _: fn(Reactions) -> Model = Model::from;
    let _: fn(Model, &'static str) -> Result<Model> = Model::with_name;
    let _: fn(Model, &str) -> Result<Model> = Model::with_single;
    let _: fn(&mut Model, &str, f64) -> Result<()> = Model::set;
    let _: fn(&Model) -> Vec<Parameter> = Model::parameters;
    let _: fn(usize, usize, Vec<bool>) -> Result<Walls> = Walls::new;
    let _: fn(usize, usize, Vec<f64>) -> Result<RateMap> = RateMap::new;
    let _: fn(&Lattice, &[Measure]) -> Result<Structure> = Lattice::measure;
    let _: fn(&Lattice) -> Option<f64> = Lattice::absorbed_at;
    let _: fn(Model, &[usize]) -> Plan = Plan::of;
    let _: fn(&mut Plan, &str, &[f64]) = Plan::vary;
    let _: fn(&Point, &str) -> Option<Estimate> = Point::estimate;
};

#[test]
fn devices_and_clusters_keep_their_signatures() {
    use cellerity::{Adapter, Cluster, Error, Parts};

    let _: fn() -> Option<Vec<Adapter>> = Adapter::available;
    let _: fn() -> Result<Adapter> = Adapter::chosen;
    let _: fn(Adapter) -> ([String; 3], bool) =
        |adapter| ([adapter.name, adapter.interface, adapter.driver], adapter.is_software);
    let _: fn(Options, &str) -> Options = Options::with_gpu_tuning;
    let _: fn(Options, Option<&Cluster>) -> Options = Options::with_cluster;
    let _: fn(&Cluster) -> usize = Cluster::ranks;
    let _: fn(&'static str) -> Result<Parts> = Parts::new;
    let _: fn(&Parts, &Universe) -> Result<()> = Parts::save;
    let _: fn(&Parts) -> Result<bool> = Parts::has_save;
    let _: fn(&Parts, &'static str) -> Result<()> = Parts::copy_to;
    let _: fn(&'static str, &Options) -> Result<Universe> = Universe::from_parts;
    let _ = |error| matches!(error, Error::Device(_) | Error::Rank { rank: 0, cause: _, .. });
    assert_eq!(Cluster::run(|cluster| cluster.is_none()).unwrap(), Some(true));
}

const _: fn() -> Result<()> = || {
    let _ = [can_be_shared::<Line>, can_be_shared::<Row>];
    let row: Row = Row::new(&[1])?.with_background(&"0".parse()?);
    let rule = Rule::from_function(2, NeighbourhoodKind::Line, 1, |cells: &[u8]| cells[0])?;
    let _: [fn(u64) -> Result<Topology>; 2] = [Topology::ring, Topology::segment];
    let _: (String, Vec<Warning>) = rule.second_order()?.to_rule_file("Mine")?;
    let mut line = Line::new(&row, &rule, &Options::default())?;
    let _: (Count, Vec<u8>, Universe) = (line.population()?, line.cells(0, 1)?, line.diagram()?);
    line.for_each_row(0, 1, 1, |_: &[u8]| ControlFlow::Continue(()))?;
    evolve_rows(&mut Grid::new(1, 1)?, None, &rule, 1, &Options::default())
};

const _: fn(&cellerity::PatternFile) -> Result<()> = |file| {
    use cellerity::{
        Collisions, Limits, Match, Matches, PatternFile, Piece, Split, Target, Transform,
    };

    let _ = [can_be_shared::<Matches>, can_be_shared::<Split>, can_be_shared::<Collisions>];
    let target = Target::new(file.clone()).with_clearance(2);
    let matches: Matches = file.matches(&target)?;
    let _: Option<(Pattern, u64, Option<Transform>, Option<[i64; 2]>)> =
        matches.iter().next().map(|it: Match| (it.cells, it.phase, it.transform, it.displacement));
    let _: (PatternFile, Count) = file.replaced(&target, file, [0, 0])?;
    let split: Split = file.rewound(4)?.canonical()?.split()?;
    let _: (Count, &[(String, Count)], &Count, &Pattern) =
        (split.count(), split.objects(), split.active(), split.rest());
    let _: Option<(Pattern, Option<u64>)> =
        split.iter().next().map(|it: Piece| (it.cells, it.period));

    let mut collisions = Collisions::new(file, file, &Limits::default())?.with_third(file, 20)?;
    collisions.run_with(&Options::default(), |_: &Collisions| ControlFlow::Continue(()))?;
    let wanted: Vec<(String, u64)> = collisions.objects_of(file)?;
    collisions.iter().filter(|it| it.makes(&wanted, true)).try_for_each(|it| it.cells().map(drop))
};

#[test]
fn a_rule_space_keeps_its_signatures() {
    use cellerity::Work;
    use cellerity::rulespace::{Outcome, Plan, Record, RuleRange, RuleSpace};

    type Watch<T> = fn(T) -> std::ops::ControlFlow<()>;
    type Between = fn(&Rule, &Rule) -> Result<RuleRange>;
    let _: [Between; 3] = [RuleRange::between, RuleRange::life_like, RuleRange::isotropic];
    let _: fn(&Universe, Option<u64>) -> Result<RuleRange> = RuleRange::of_pattern;
    let _: fn(&Universe, Option<u64>, Watch<u64>) -> Result<RuleRange> = RuleRange::of_pattern_with;
    let _: [fn(&RuleRange) -> Rule; 2] = [RuleRange::min, RuleRange::max];
    let _: fn(&RuleRange) -> u128 = RuleRange::count;
    let _: fn(&RuleRange) -> bool = RuleRange::is_life_like;
    let _: fn(Vec<Pattern>, RuleRange) -> Plan = Plan::new;
    let _: fn(&Plan) -> u128 = Plan::rules;
    let _: fn(&Plan) -> Result<RuleSpace> = RuleSpace::new;
    let _: fn(&mut RuleSpace, RuleSpace) -> Result<()> = RuleSpace::resume;
    let _: fn(&mut RuleSpace, &Options) -> Result<()> = RuleSpace::run;
    let _: fn(&RuleSpace) -> &Plan = RuleSpace::plan;
    let _: [fn(&RuleSpace) -> u64; 2] = [RuleSpace::runs, RuleSpace::missing];
    let _: [fn(&RuleSpace, Vec<u8>) -> Result<()>; 2] = [RuleSpace::write, RuleSpace::write_csv];
    let _: fn(std::fs::File) -> Result<RuleSpace> = RuleSpace::read;
    let _: fn(&RuleSpace) -> Vec<Record> = |space| space.rows().collect();
    let _: fn(&RuleSpace) -> Vec<(Outcome, u64)> = |space| space.counts().collect();
    let _: fn(&'static RuleSpace) -> Work<'static> = Work::RuleSpace;
}

#[test]
fn a_finder_keeps_its_signatures() {
    use cellerity::Work;
    use cellerity::find::{Finder, Goal, Outcome, Query, Speed, Template};

    let _: fn([i32; 2], u32) -> Result<Speed> = Speed::new;
    let _: fn(std::fs::File) -> Result<Template> = Template::read;
    let _: fn(Goal) -> Query = Query::new;
    let _: fn(&PatternFile, u32, Option<u32>) -> Query = Query::parent;
    let _: fn(&Query) -> Result<Finder> = Finder::new;
    let _: fn(&mut Finder, Finder) -> Result<()> = Finder::resume;
    let _: fn(&mut Finder, &Options) -> Result<Outcome> = Finder::run;
    let _: fn(&Finder) -> Result<Vec<PatternFile>> = |finder| finder.finds().collect();
    let _: fn(&Finder) -> Option<Result<PatternFile>> = Finder::partial;
    let _: fn(&Finder) -> bool = Finder::is_garden_of_eden;
    let _: [fn(&Finder) -> u64; 2] = [Finder::steps, Finder::branches];
    let _: fn(&Finder, Vec<u8>) -> Result<()> = Finder::write;
    let _: fn(std::fs::File) -> Result<Finder> = Finder::read;
    let _: fn(&'static Finder) -> Work<'static> = Work::Finder;
}
