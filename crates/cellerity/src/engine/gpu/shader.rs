//! The shaders' source: a rule's circuit as WGSL, and the constants for the files beside this.
//!
//! Whatever has to stay in registers is written out here in full. An array that a loop indexes goes
//! to memory on some drivers.

use hashbrown::HashMap;

use super::layout::Layout;
use crate::base::{Bounds, Edges, EngineKind, Requirement, Result};
use crate::compile::circuit::{Circuit, Gate, Tap, Wire};
use crate::compile::kernel;
use crate::rule::Rule;

/// Drivers take minutes to compile more.
const MOST_GATES: usize = 6000;

/// The rows that one thread surveys. Mesa's software driver silently ends loops after 65,535 rounds in all,
/// and a row can take 255 states times 9 of them.
pub(super) const SURVEY_ROWS: usize = 16;

/// A rule on its board, ready for the shaders.
pub(super) struct RuleCode {
    pub(super) bounds: Bounds,
    pub(super) planes: usize,
    pub(super) states: usize,
    pub(super) reach: usize,
    /// The gates for a block, counting once those that its cells share.
    pub(super) gates: usize,
    outside: usize,
    /// For each phase, the body of a function from `row_0`, `row_1`... and the middle one's `y` to its next cells.
    bodies: Vec<String>,
}

impl RuleCode {
    pub(super) fn new(rule: &Rule) -> Result<Self> {
        let bounds = rule.topology().bounds().expect("the table of support requires it");
        let reach = rule.stencil()?.range();
        let circuits = kernel::whole_circuits(rule)?;
        let bodies: Vec<_> = circuits.iter().map(|circuit| body(circuit, reach)).collect();
        let gates = bodies.iter().map(|body| body.lines().count()).fold(1, usize::max);
        if gates > MOST_GATES {
            let limit = format!("rules of up to {MOST_GATES} gates, not {gates}");
            let cause = format!("gpu runs only {limit}; dense and tiles run {rule}");
            return Err(Requirement::SmallCircuit.unmet(EngineKind::Gpu, cause));
        }
        let (planes, outside) = (kernel::planes(rule), kernel::outside(rule));
        Ok(RuleCode { bounds, planes, states: rule.states(), reach, gates, outside, bodies })
    }

    pub(super) fn phases(&self) -> usize {
        self.bodies.len()
    }

    pub(super) fn wrap_shader(&self, layout: &Layout) -> String {
        self.prelude(layout) + include_str!("wrap.wgsl")
    }

    pub(super) fn survey_shader(&self, layout: &Layout) -> String {
        let constants =
            format!("const SURVEY_ROWS = {SURVEY_ROWS}i;\nconst STATES = {}u;\n", self.states);
        self.prelude(layout) + &constants + include_str!("survey.wgsl")
    }

    /// The shader for `depth` generations, the first of which has this phase.
    pub(super) fn step_shader(&self, layout: &Layout, depth: usize, phase: usize) -> String {
        let mut text = self.prelude(layout) + include_str!("step.wgsl");
        let rows = list(0..=2 * self.reach, |row| format!("row_{row}: Cells"));
        for (phase, body) in self.bodies.iter().enumerate() {
            text += &format!("fn rule_{phase}({rows}, y: i32) -> Cells {{\n{body}}}\n");
        }
        let each_plane = |call: &dyn Fn(usize) -> String| list(0..self.planes, call);
        let load = each_plane(&|plane| format!("load_plane(y, {plane}u)"));
        let wall = each_plane(&|plane| format!("walled(y, {plane}u, cells[{plane}])"));
        let store: String = (0..self.planes)
            .map(|plane| format!("store_plane(y, {plane}u, cells[{plane}]); "))
            .collect();
        text + &format!(
            "const HALO = {}i;\nconst OUTSIDE = {}u;\nconst IS_CLOSED = {};\n\
             fn load(y: i32) -> Cells {{ return Cells({load}); }}\n\
             fn store(y: i32, cells: Cells) {{ {store}}}\n\
             fn wall(y: i32, cells: Cells) -> Cells {{ return Cells({wall}); }}\n{}",
            depth * self.reach,
            self.outside,
            self.bounds.edges == Edges::Closed,
            self.feed(depth, phase)
        )
    }

    /// Each generation keeps the last rows that it was given, and passes a row on to the next.
    fn feed(&self, depth: usize, phase: usize) -> String {
        let (mut variables, mut body) = (String::new(), String::new());
        for generation in 0..depth {
            let kept = (0..2 * self.reach).map(|row| format!("kept_{generation}_{row}"));
            let rows: Vec<_> = kept.chain([format!("given_{generation}")]).collect();
            let (behind, phase) = (generation * self.reach, (phase + generation) % self.phases());
            body += &format!("    let given_{generation} = wall(y - {behind}, row);\n");
            body += &format!(
                "    row = rule_{phase}({}, y - {});\n",
                rows.join(", "),
                behind + self.reach
            );
            for pair in rows.windows(2) {
                variables += &format!("var<private> {}: Cells;\n", pair[0]);
                body += &format!("    {} = {};\n", pair[0], pair[1]);
            }
        }
        format!(
            "{variables}fn feed(y: i32, loaded: Cells) -> Cells {{\n    var row = loaded;\n\
             {body}    return row;\n}}\n"
        )
    }

    /// Each shader has only the constants that it uses, so that more rules share a compiled one.
    fn prelude(&self, layout: &Layout) -> String {
        let (planes, margin, group) = (self.planes, layout.margin, layout.tuning.group);
        format!("const PLANES = {planes}u;\nconst MARGIN = {margin}i;\nconst GROUP = {group}u;\n")
            + include_str!("common.wgsl")
    }
}

fn list(items: impl Iterator<Item = usize>, text: impl Fn(usize) -> String) -> String {
    items.map(text).collect::<Vec<_>>().join(", ")
}

/// A block, and how many cells to the right each cell is to look in it.
#[derive(Clone)]
struct Value {
    name: String,
    right: i32,
}

/// A gate whose inputs are all in one column is worked out before they are moved. So the same gate
/// for another column is the same line, and each line is written once.
fn body(circuit: &Circuit, reach: usize) -> String {
    let (mut lines, mut values) = (Lines::default(), Vec::<Value>::new());
    for gate in &circuit.gates {
        values.push(match *gate {
            Gate::False => Value { name: "Block()".into(), right: 0 },
            // A block starts in an even column, and its words take the columns in turn.
            Gate::Parity(0) => Value { name: "Block(0u, ~0u, 0u, ~0u)".into(), right: 0 },
            Gate::Parity(_) => {
                Value { name: lines.name("Block(u32(-((slab.top + y) & 1)))".into()), right: 0 }
            }
            Gate::Input(Tap { plane, right, down }) => {
                Value { name: format!("row_{}[{plane}]", reach as i32 + down), right }
            }
            Gate::And(inputs) | Gate::Xor(inputs) => {
                let [one, other] = inputs.map(|wire| values[wire.gate()].right);
                let right = if one == other { one } else { 0 };
                let mut operands = inputs.map(|wire| lines.operand(&values, wire, right));
                operands.sort();
                let operator = if let Gate::And(_) = gate { " & " } else { " ^ " };
                Value { name: lines.name(operands.join(operator)), right }
            }
        });
    }
    let outputs: Vec<_> =
        circuit.outputs.iter().map(|&wire| lines.operand(&values, wire, 0)).collect();
    lines.text + &format!("    return Cells({});\n", outputs.join(", "))
}

#[derive(Default)]
struct Lines {
    text: String,
    names: HashMap<String, String>,
}

impl Lines {
    fn name(&mut self, expression: String) -> String {
        let number = self.names.len();
        let name = self.names.entry(expression).or_insert_with_key(|expression| {
            self.text += &format!("    let g{number} = {expression};\n");
            format!("g{number}")
        });
        name.clone()
    }

    /// The wire, for a gate that is itself still to be moved by `right`.
    fn operand(&mut self, values: &[Value], wire: Wire, right: i32) -> String {
        let value = &values[wire.gate()];
        let word = |word: i32| {
            let source = word + value.right;
            let part = format!("{}[{}]", value.name, source.rem_euclid(4));
            match source.div_euclid(4) {
                0 => part,
                bits @ 1.. => format!("{part} >> {bits}u"),
                bits => format!("{part} << {}u", -bits),
            }
        };
        let name = match value.right == right {
            true => value.name.clone(),
            false => self.name(format!("Block({})", [0, 1, 2, 3].map(word).join(", "))),
        };
        if wire.is_inverted() { format!("~{name}") } else { name }
    }
}
