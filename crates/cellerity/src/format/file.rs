//! The contents of a pattern file, as a value. The layer `io` adds its methods for reading and writing.

use crate::base::{Count, Point, Result};
use crate::cells::{Grid, Metadata, Pattern, Transform};
use crate::rule::{Rule, fit};

/// All that a pattern file holds. To run a file, [`Universe::read`](crate::Universe::read) takes
/// less memory.
///
/// ```
/// use cellerity::{Format, PatternFile};
///
/// let mut file = PatternFile::read("!Name: glider\n.O.\n..O\nOOO\n".as_bytes(), None)?;
/// assert_eq!(file.pattern.population(), 5);
/// file.rule = "B36/S23".parse()?;
///
/// let mut text = Vec::new();
/// let warnings = file.write(&mut text, Format::Rle)?;
/// assert_eq!(text, b"#CXRLE Pos=0,0\n#N glider\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n");
/// assert!(warnings.is_empty());
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PatternFile {
    /// The cells, where the file puts them.
    pub pattern: Pattern,
    /// The rule, with its topology. A file that names none is Life.
    pub rule: Rule,
    /// The generation that the cells are in.
    pub generation: Count,
    /// The name, the author and the comments.
    pub metadata: Metadata,
}

impl PatternFile {
    /// A pattern at generation 0, with no comments.
    pub fn new(pattern: Pattern, rule: Rule) -> Self {
        PatternFile { pattern, rule, generation: Count::default(), metadata: Metadata::default() }
    }

    /// The cells of `grid`, placed as those of a file without a position are: centred on a bounded
    /// board, and from (0, 0) on the infinite plane. They must pass the [`check`](Self::check).
    pub fn from_grid(grid: &Grid, rule: Rule) -> Result<Self> {
        let size = [grid.width(), grid.height()].map(|side| side as u64);
        let Point { x, y } = super::centred(size, &rule);
        let file = Self::new(Pattern::from_grid(grid)?.translated(x, y), rule);
        file.check().map(|()| file)
    }

    /// The same cells under another rule, as [`PatternReader::with_rule`](crate::PatternReader::with_rule) gives
    /// them. Marks that the rule lacks are left out. Under a Margolus or triangular rule, they move by a cell if
    /// the new board would change their parities. They need not pass the [`check`](Self::check).
    #[must_use]
    pub fn with_rule(mut self, rule: Rule) -> Self {
        if let Some(states) = self.rule.reduction_to(&rule) {
            self.pattern = self.pattern.with_states(&states);
        }
        let [right, down] = rule.realignment_from(self.rule.topology());
        PatternFile { pattern: self.pattern.translated(right, down), rule, ..self }
    }

    /// As [`Universe::population`](crate::Universe::population) gives it.
    pub fn population(&self) -> Count {
        self.rule.population_of(self.pattern.state_counts())
    }

    /// Fails if a cell is off the rule's board, or in a state that the rule lacks.
    pub fn check(&self) -> Result<()> {
        fit::check_fit(&self.pattern, &self.rule)
    }

    /// A copy with the cells turned or mirrored about the centre of the rule's board, which on an
    /// even side lies between two cells. Where there is none, or a quarter turn about it would miss
    /// the grid, they turn about the cell (0, 0). They must then pass the [`check`](Self::check).
    pub fn transformed(&self, transform: Transform) -> Result<Self> {
        let (exchanges, negates) = transform.steps();
        let is_even = self.rule.topology().sides.map(|side| side > 0 && side % 2 == 0);
        let [right, down] = [0, 1].map(|axis| {
            -i64::from(negates[axis] && is_even[axis] && is_even[axis ^ usize::from(exchanges)])
        });
        let pattern = self.pattern.transformed(transform).translated(right, down);
        let file = PatternFile { pattern, ..self.clone() };
        file.check().map(|()| file)
    }

    /// Whether the rule [has phases](Rule::has_phases) and the generation is odd. Nothing else about the
    /// generation affects what the cells do.
    pub fn is_in_odd_phase(&self) -> bool {
        self.rule.has_phases() && self.generation.0.bit(0)
    }
}
