//! A lattice to and from a pattern file.

use super::lattice::Lattice;
use super::model::{Model, Movement};
use super::process::Process;
use super::table;
use crate::base::{Error, Result, ensure};
use crate::cells::Grid;
use crate::format::PatternFile;
use crate::jobs::Options;
use crate::rule::Family;

impl Model {
    /// With the predation and the rates that a saved lattice has in its comments. Any other file changes
    /// nothing. [`with_rule`](Self::with_rule) takes the rest of its model from its rule.
    ///
    /// The raw exchange rate is kept, so on a lattice of another size the mobility is another.
    pub fn with_saved_rates(self, file: &PatternFile) -> Result<Self> {
        let comments = &file.metadata.comments;
        let after = |label| comments.iter().position(|line| line.starts_with(label));
        let (Some(model), Some(rates)) = (after("model: "), after("rates: selection ")) else {
            return Ok(self);
        };
        // A line of many rates is saved in pieces.
        let line: String =
            comments[rates..].iter().take(8).flat_map(|line| line.split_whitespace()).collect();
        let list = |label: &str| -> Option<Vec<f64>> {
            let numbers = line.split_once(label)?.1.split([',', '(']).next()?;
            numbers.split(':').map(|number| number.parse().ok()).collect()
        };
        let saved = || {
            Some(Model {
                predation: comments[model]["model: ".len()..].split(',').next()?.parse().ok()?,
                selection: list("rates:selection")?,
                reproduction: list(",reproduction")?,
                movement: Movement::Exchange(list(",exchange")?),
                ..self
            })
        };
        saved().ok_or_else(|| {
            Error::Invalid("the model or the rates in its comments are damaged".into())
        })
    }
}

impl Lattice {
    /// A start with the cells of a file: state 0 is an empty site, state 1 is species A, and so on.
    /// But under a cyclic rule such as `RPS`, whose state 0 is a colour, state 0 is species A.
    ///
    /// The lattice is the file's board, or if it has none the box round its cells. A `size` sets
    /// that in the middle of a lattice that is otherwise empty. Where state 0 is a species and there is
    /// no board, it needs a `size`, and fills the rest. Nothing else of the file applies, unless it is
    /// given to [`Model::with_rule`] and [`Model::with_saved_rates`].
    pub fn from_pattern_file(
        model: &Model,
        file: &PatternFile,
        size: Option<[usize; 2]>,
        seed: u64,
        options: &Options,
    ) -> Result<Self> {
        let has_no_empty_state = matches!(file.rule.family(), Ok(Family::Cyclic(cyclic))
            if !cyclic.is_excitable && !cyclic.has_empty_sites());
        let has_endless_species = has_no_empty_state && file.rule.topology().area().is_none();
        ensure!(
            !has_endless_species || size.is_some(),
            "its colour 0 is a species, and its rule has no board, so the lattice needs a size"
        );
        let area = file.rule.topology().area().or_else(|| file.pattern.bounding_box());
        let area = area.unwrap_or_default();
        let sides = [&area.width, &area.height];
        let [width, height] =
            sides.map(|side| side.to_u64().map_or(usize::MAX, |side| side as usize));
        let refusal = |cause| {
            let [width, height] = sides.map(|side| side.abridged());
            Error::Invalid(format!("the pattern is {width} x {height}, {cause}"))
        };
        model.check()?;
        let process =
            Process::new(model, size.unwrap_or([width, height])).map_err(|error| match size {
                None => refusal("and a lattice has sides from 1 to 32000".into()),
                Some(_) => error,
            })?;
        let [columns, rows] = process.size();
        if width > columns || height > rows {
            return Err(refusal(format!("which does not fit in {columns} x {rows}")));
        }
        let (colours, species) = (file.rule.states(), model.species());
        let has_room = !has_no_empty_state || colours <= species;
        ensure!(
            has_room,
            "the pattern has {colours} colours, and the model only {species} species"
        );
        Self::with_states(process, seed, None, options, |states| {
            states.fill(has_endless_species.into());
            let grid = file.pattern.to_grid(&area)?;
            let lines = states.chunks_mut(columns).skip((rows - height) / 2).take(height);
            for (y, line) in lines.enumerate() {
                let line = &mut line[(columns - width) / 2..][..width];
                grid.read_row(y, line);
                line.iter_mut().for_each(|state| *state += u8::from(has_no_empty_state));
            }
            Ok(())
        })
    }

    /// The sites as a file, to save or to draw. Its comments [`describe`](Self::describe) the run.
    /// Its rule is a cyclic one with the model's table, neighbours and edges, in which colour 0
    /// stands for empty sites.
    pub fn pattern_file(&self) -> Result<PatternFile> {
        let (model, [width, height]) = (self.model(), self.process.size());
        let (colours, wins) = (model.species() + 1, table::spell(&model.beats, 1));
        let shape = if model.neighbours == 4 { 'N' } else { 'M' };
        let board = if model.is_periodic { 'T' } else { 'P' };
        let rule = format!("R1/T1/C{colours}/N{shape}/W-,{wins}:{board}{width},{height}");
        let grid = Grid::from_states(width, height, self.states())?;
        let mut file = PatternFile::from_grid(&grid, rule.parse()?)?;
        file.metadata.comments = self.describe().lines().map(Into::into).collect();
        file.metadata.comments.push(format!("at time: {}", self.time()));
        Ok(file)
    }
}
