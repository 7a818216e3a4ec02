//! The lines of a model. docs/models.md describes them.

use super::colour::Colour;
use super::cursor::{Cursor, Mistake, Parsed, word_at};
use super::formula::{Formula, SITES};
use super::pattern::{self, ARROWS, Pattern, Wildcard};
use super::{Definition, MOST_BYTES, Parameter, Reaction, Reactions};
use crate::base::{cold_sort, excerpt};

const MOST_STATES: usize = 256;
const MOST_PARAMETERS: usize = 256;
const LONGEST_NAME: usize = 24;

/// In all reactions together, once their wildcards are spelt out.
const MOST_CASES: u64 = 1 << 20;

/// A saved lattice has each line as one comment.
const LONGEST_LINE: usize = 8000;

/// The columns of results that stand beside those of states, and of parameters.
const NO_STATES: &[&str] = &["time", "record"];
const NO_PARAMETERS: &[&str] = &[SITES, "time", "size"];

/// In the order in which they are read, so that a file can have them in any.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Unknown,
    States,
    Parameter,
    Wildcards,
    Densities,
    Colours,
    Reaction,
}

const KEYWORDS: [(&str, Kind); 4] = [
    ("states", Kind::States),
    ("densities", Kind::Densities),
    ("colours", Kind::Colours),
    ("colors", Kind::Colours),
];

/// A mistake comes with the number of its line, from 0.
pub(super) fn parse(lines: &[&str]) -> Result<Reactions, (usize, Mistake)> {
    let cursors = lines.iter().map(|line| Cursor::new(line)).enumerate();
    let mut found: Vec<_> = cursors
        .filter(|(_, cursor)| !cursor.is_at_end())
        .map(|(number, mut cursor)| (kind(&mut cursor), number, cursor))
        .collect();
    cold_sort::by_key(&mut found, |&(kind, number, _)| (kind, number));
    let mut builder = Builder::default();
    for (kind, number, mut cursor) in found {
        builder
            .add(kind, &mut cursor)
            .and_then(|()| cursor.finish())
            .map_err(|cause| (number, cause))?;
    }
    let reactions =
        Reactions { definition: builder.definition.into(), parameters: builder.parameters };
    // Results hold the model as it is printed, and must be read back.
    let printed = reactions.to_string();
    let cause = match printed.lines().find(|line| line.len() > LONGEST_LINE) {
        _ if reactions.each().is_empty() => {
            "a model needs a reaction, such as A 0 -> A A : 1".into()
        }
        _ if printed.len() > MOST_BYTES / 2 => {
            "as it is printed, the model has over 512 KiB".into()
        }
        Some(line) => format!("{:?} has over {LONGEST_LINE} bytes", excerpt(line)),
        None => return Ok(reactions),
    };
    Err((lines.len().saturating_sub(1), Mistake { at: 0, cause }))
}

/// Passes the line's keyword, if it has one.
fn kind(cursor: &mut Cursor) -> Kind {
    let line = cursor.rest();
    if ARROWS.iter().any(|arrow| line.contains(arrow)) {
        Kind::Reaction
    } else if let Some(&(_, kind)) = KEYWORDS.iter().find(|(word, _)| cursor.eat_word(word)) {
        cursor.eat(&[":", "="]);
        kind
    } else if line[word_at(line).len()..].trim_start().starts_with('=') && !line.contains("=>") {
        Kind::Parameter
    } else if line.starts_with('?') {
        Kind::Wildcards
    } else {
        Kind::Unknown
    }
}

#[derive(Default)]
struct Builder {
    definition: Definition,
    parameters: Vec<Parameter>,
    cases: u64,
}

impl Builder {
    fn add(&mut self, kind: Kind, cursor: &mut Cursor) -> Parsed<()> {
        match kind {
            Kind::Unknown => Err(cursor.mistake(
                "expected a reaction (A 0 -> A A : birth), a parameter (birth = 2), wildcards \
                 (?x in A B), or states, densities or colours",
            )),
            Kind::States => self.states(cursor),
            _ if self.definition.states.is_empty() => {
                Err(cursor
                    .mistake("the model needs a line that names its states, such as: states 0 A"))
            }
            Kind::Parameter => self.parameter(cursor),
            Kind::Wildcards => self.wildcards(cursor),
            Kind::Densities => self.densities(cursor),
            Kind::Colours => self.colours(cursor),
            Kind::Reaction => self.reaction(cursor),
        }
    }

    fn states(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let (states, start) = (&mut self.definition.states, *cursor);
        if !states.is_empty() {
            return Err(start.mistake("the states have been named already"));
        }
        each(cursor, |cursor| {
            let (place, name) = (*cursor, new_name(cursor, "a state", states.iter(), NO_STATES)?);
            if matches!(&*name, "empty" | "0" | "∅") && !states.is_empty() {
                return Err(place.mistake(format!(
                    "only the first state, which is the background, can be called {name}"
                )));
            }
            states.push(name);
            Ok(())
        })?;
        match states.len() {
            2..=MOST_STATES => Ok(()),
            count => {
                Err(start
                    .mistake(format!("a model has from 2 to {MOST_STATES} states, not {count}")))
            }
        }
    }

    fn parameter(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        if self.parameters.len() == MOST_PARAMETERS {
            return Err(cursor.mistake(format!("a model has at most {MOST_PARAMETERS} parameters")));
        } else if !cursor.rest().starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Err(cursor.expected("a parameter's name, which starts with a letter"));
        }
        let known = self.parameters.iter().map(|parameter| &parameter.name);
        let name = new_name(cursor, "a parameter", known, NO_PARAMETERS)?;
        cursor.eat(&["="]);
        let (value, start) = (constant(cursor, &self.parameters)?, *cursor);
        let mut range = None;
        if cursor.eat_word("from") {
            let least = constant(cursor, &self.parameters)?;
            if !cursor.eat_word("to") {
                return Err(cursor.expected("\"to\""));
            }
            let most = constant(cursor, &self.parameters)?;
            if least >= most {
                return Err(start.mistake("a range goes from a lower number to a higher one"));
            }
            range = Some([least, most]);
        }
        self.parameters.push(Parameter { name, value, range, sets_start: false });
        Ok(())
    }

    fn wildcards(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let Definition { wildcards, states, .. } = &mut self.definition;
        let first = wildcards.len();
        while cursor.eat(&["?"]) {
            if wildcards.len() == MOST_STATES {
                return Err(cursor.mistake(format!("a model has at most {MOST_STATES} wildcards")));
            }
            let name = new_name(cursor, "a wildcard", wildcards.iter().map(|one| &one.name), &[])?;
            wildcards.push(Wildcard { name, states: Vec::new() });
            cursor.eat(&[","]);
        }
        if !cursor.eat_word("in") {
            return Err(cursor.expected("\"in\" and some states, or a reaction with \"->\""));
        }
        each(cursor, |cursor| {
            let (start, state) = (*cursor, pattern::state(cursor, states)?);
            if wildcards[first].states.contains(&state) {
                return Err(start.mistake("this state is in the list already"));
            }
            wildcards[first..].iter_mut().for_each(|wildcard| wildcard.states.push(state));
            Ok(())
        })
    }

    fn densities(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let (Definition { densities, states, .. }, start) = (&mut self.definition, *cursor);
        if !densities.is_empty() {
            return Err(start.mistake("the densities have been given already"));
        }
        each(cursor, |cursor| {
            Formula::parse(cursor, &self.parameters).map(|one| densities.push(one))
        })?;
        for (index, parameter) in self.parameters.iter_mut().enumerate() {
            parameter.sets_start = densities.iter().any(|density| density.uses(index));
        }
        match (densities.len(), states.len() - 1) {
            (given, species) if given == 1 || given == species => Ok(()),
            (given, species) => Err(start.mistake(format!(
                "give one density, or one for each of the {species} states after the first, not {given}"
            ))),
        }
    }

    fn colours(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let Definition { colours, states, .. } = &mut self.definition;
        each(cursor, |cursor| {
            let state = pattern::state(cursor, states)?;
            cursor.eat(&["=", ":"]);
            let start = *cursor;
            let colour =
                cursor.word("a colour such as red")?.replace("gray", "grey").parse::<Colour>();
            colours.insert(state, colour.map_err(|error| start.mistake(error.to_string()))?);
            Ok(())
        })
    }

    fn reaction(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let (Definition { reactions, states, wildcards, .. }, start) =
            (&mut self.definition, *cursor);
        let pattern = Pattern::parse(cursor, states, wildcards)?;
        let rate = Formula::parse(cursor, &self.parameters)?;
        refuse_decimal_comma(cursor)?;
        self.cases += pattern.cases(states.len());
        if self.cases > MOST_CASES {
            return Err(
                start.mistake("with their wildcards, the reactions have over a million cases")
            );
        }
        let changes: Vec<_> = pattern.changes(states.len()).collect();
        if changes.is_empty() {
            return Err(start.mistake("this reaction changes nothing"));
        }
        let text = format!("{} : {}", pattern.text(states), rate.text(&self.parameters));
        reactions.push(Reaction { text, rate, changes });
        Ok(())
    }
}

/// Reads one item or more, up to the end of the line.
fn each(cursor: &mut Cursor, mut item: impl FnMut(&mut Cursor) -> Parsed<()>) -> Parsed<()> {
    loop {
        item(cursor)?;
        cursor.eat(&[",", ":"]);
        if cursor.is_at_end() {
            return Ok(());
        }
    }
}

fn new_name<'a>(
    cursor: &mut Cursor,
    what: &str,
    mut known: impl Iterator<Item = &'a String>,
    reserved: &[&str],
) -> Parsed<String> {
    let start = *cursor;
    let name = cursor.word(&format!("the name of {what}, in letters and digits"))?;
    Err(start.mistake(match name {
        _ if name.chars().count() > LONGEST_NAME => {
            format!("{:?} is too long; a name has at most {LONGEST_NAME} letters", excerpt(name))
        }
        _ if reserved.contains(&name) => {
            format!("{name} has a meaning already, and cannot be {what}")
        }
        _ if known.any(|other| other == name) => format!("{name} is {what} already"),
        _ => return Ok(name.into()),
    }))
}

fn constant(cursor: &mut Cursor, parameters: &[Parameter]) -> Parsed<f64> {
    let start = *cursor;
    let formula = Formula::parse(cursor, parameters)?;
    refuse_decimal_comma(cursor)?;
    let value = formula.value(&|_| f64::NAN, f64::NAN);
    match value.is_finite() {
        true => Ok(value + 0.0),
        false => Err(start
            .mistake("expected a finite number; a formula of parameters or N belongs in a rate")),
    }
}

fn refuse_decimal_comma(cursor: &Cursor) -> Parsed<()> {
    match cursor.rest().strip_prefix(',') {
        Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => {
            Err(cursor.mistake("write a decimal point, not a comma"))
        }
        _ => Ok(()),
    }
}
