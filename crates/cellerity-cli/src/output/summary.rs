//! What most commands print: one set of facts, as a table or as JSON.

use cellerity::{Count, EngineKind, Rect, Rule};
use cellerity_player::text::{area_json, grouped};
use serde_json::{Map, Value};

use crate::output::message;

#[derive(Default)]
pub(crate) struct Summary {
    rows: Vec<(&'static str, String)>,
    /// Numbers that can outgrow 2^53 are strings.
    fields: Map<String, Value>,
}

impl Summary {
    pub(crate) fn new(
        rule: &Rule,
        generation: &Count,
        population: &Count,
        area: Option<Rect>,
    ) -> Self {
        let mut summary = Summary::default();
        summary.add("rule", rule.to_string(), "rule", rule.to_string());
        summary.add("generation", grouped(generation), "generation", generation.to_string());
        summary.add("population", grouped(population), "population", population.to_string());
        let text = area.as_ref().map_or("empty".into(), Rect::to_string);
        summary.add("bounding box", text, "bounding_box", area.as_ref().map(area_json));
        summary
    }

    pub(crate) fn from_parts(
        rows: Vec<(&'static str, String)>,
        fields: Map<String, Value>,
    ) -> Self {
        let rows = rows.into_iter().map(|(label, text)| (label, message::escaped(&text)));
        Summary { rows: rows.collect(), fields }
    }

    /// Adds a JSON field, and a row for each line of `text`.
    pub(crate) fn add(
        &mut self,
        label: &'static str,
        text: String,
        key: &str,
        value: impl Into<Value>,
    ) {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        self.rows.extend(labels.zip(text.lines().map(message::escaped)));
        self.fields.insert(key.into(), value.into());
    }

    /// Adds the number of cells in each state from 0 up, which is `None` where it is infinite.
    /// A cyclic rule's colours are all shown, since
    /// it matters that one has died out.
    pub(crate) fn add_state_counts(&mut self, rule: &Rule, counts: &[Option<Count>]) {
        let present = counts.iter().enumerate().filter_map(|(state, count)| {
            let count = count.as_ref().filter(|count| rule.is_cyclic() || **count != 0)?;
            Some(format!("{state}: {}", grouped(count)))
        });
        let strings: Vec<_> =
            counts.iter().map(|count| count.as_ref().map(Count::to_string)).collect();
        self.add("states", present.collect::<Vec<_>>().join("; "), "state_counts", strings);
    }

    /// `place` follows the engine's name.
    pub(crate) fn add_engine(&mut self, engine: EngineKind, place: &str, seconds: f64) {
        self.add(
            "engine",
            format!("{engine}{place}, {seconds:.3} s"),
            "engine",
            engine.to_string(),
        );
        self.add("", String::new(), "seconds", seconds);
    }

    /// JSON that ends in an open list, for [`json_items`] and then `]}` to follow.
    pub(crate) fn into_open_json(self, list: &str) -> String {
        let facts = self.into_string(true);
        format!("{},\"{list}\":[", &facts[..facts.len() - "}\n".len()])
    }

    pub(crate) fn into_string(self, as_json: bool) -> String {
        if as_json {
            return json_line(&self.fields.into());
        }
        let row = |(label, value)| format!("{label:<14}{value}").trim_end().to_owned() + "\n";
        self.rows.into_iter().map(row).collect()
    }
}

/// JSON escapes only some of the control characters that a terminal obeys.
pub(crate) fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for character in value.to_string().chars() {
        match character.is_control() {
            true => line += &format!("\\u{:04x}", u32::from(character)),
            false => line.push(character),
        }
    }
    line + "\n"
}

/// A part of a list that is printed as it is made.
pub(crate) fn json_items(items: Value, is_first: bool) -> String {
    let list = json_line(&items);
    format!("{}{}", if is_first { "" } else { "," }, &list[1..list.len() - "]\n".len()])
}
