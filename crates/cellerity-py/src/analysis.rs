//! The answers about one pattern, as the fields of Python's dataclasses.

use cellerity::{Rule, Universe, common_name};
use pyo3::prelude::*;

use crate::call::Watch;
use crate::error::raise;

/// The most generations, and the most cells if that is not the default.
#[derive(FromPyObject)]
pub(crate) struct Limits(u64, Option<u64>);

impl Limits {
    pub(crate) fn get(&self) -> cellerity::Limits {
        let limits = cellerity::Limits::default().with_generations(self.0);
        self.1.map_or(limits, |most| limits.with_population(most))
    }
}

#[derive(IntoPyObject)]
pub(crate) struct Identity {
    kind: String,
    name: Option<&'static str>,
    apgcode: Option<String>,
    rule: String,
    period: Option<u64>,
    displacement: Option<(i64, i64)>,
    speed: Option<String>,
    min_population: Option<u64>,
    max_population: Option<u64>,
    heat: Option<f64>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    growth: Option<f64>,
    lifespan: Option<u64>,
    final_population: Option<u64>,
    peak_population: Option<u64>,
    peak_generation: Option<u64>,
    cut_off: Option<String>,
    generations_tried: u64,
    transient: Option<u64>,
    description: String,
    proved: Option<bool>,
    velocity: Option<String>,
    #[pyo3(item("mod"))]
    modulus: Option<u64>,
    volatility: Option<f64>,
    rotor: Option<u64>,
    stator: Option<u64>,
    emits: Vec<(String, u64)>,
    leaves: Vec<(String, u64)>,
    final_kind: Option<String>,
    final_period: Option<u64>,
    final_apgcode: Option<String>,
    final_name: Option<&'static str>,
}

pub(crate) fn identify(universe: &Universe, limits: Limits, watch: Watch) -> PyResult<Identity> {
    let it = raise(universe.identify_with(&limits.get(), |tried| watch(&tried.into())))?;
    Ok(fields(it, universe.rule()))
}

pub(crate) fn fields(it: cellerity::Identity, rule: &Rule) -> Identity {
    let rule_at = |end: usize| it.rule_range.as_ref().map(|ends| ends[end].to_string());
    let last = it.becomes.as_deref();
    let last_code = last.and_then(|last| last.apgcode.as_deref());
    Identity {
        kind: it.kind.to_string(),
        name: it.apgcode.as_ref().and_then(|code| common_name(code, rule)),
        apgcode: it.apgcode.clone(),
        rule: rule.to_string(),
        period: it.period,
        displacement: it.displacement.map(Into::into),
        speed: it.speed(),
        min_population: it.population_range.as_ref().map(|range| *range.start()),
        max_population: it.population_range.as_ref().map(|range| *range.end()),
        heat: it.heat,
        min_rule: rule_at(0),
        max_rule: rule_at(1),
        growth: it.growth,
        lifespan: it.lifespan,
        final_population: it.final_population,
        peak_population: it.peak_population,
        peak_generation: it.peak_generation,
        cut_off: it.cut_off.map(|limit| limit.to_string()),
        generations_tried: it.generations_tried,
        transient: it.transient,
        description: it.describe(rule),
        proved: it.is_proved(),
        velocity: it.velocity.clone(),
        modulus: it.modulus,
        volatility: it.volatility(),
        rotor: it.rotor,
        stator: it.stator,
        final_kind: last.map(|last| last.kind.to_string()),
        final_period: last.and_then(|last| last.period),
        final_apgcode: last_code.map(Into::into),
        final_name: last_code.and_then(|code| common_name(code, rule)),
        emits: it.emits,
        leaves: it.leaves,
    }
}

/// An apgcode, its name and its count.
pub(crate) type Object = (String, Option<&'static str>, u64);

pub(crate) fn named(objects: Vec<(String, u64)>, rule: &Rule) -> Vec<Object> {
    let with_name = |(code, count): (String, u64)| {
        let name = common_name(&code, rule);
        (code, name, count)
    };
    objects.into_iter().map(with_name).collect()
}

/// The objects, the lifespan and the final population.
pub(crate) type Census = (Vec<Object>, Option<u64>, Option<u64>);

pub(crate) fn census(universe: &Universe, limits: Limits, watch: Watch) -> PyResult<Census> {
    let it = raise(universe.census_with(&limits.get(), |tried| watch(&tried.into())))?;
    Ok((named(it.objects, universe.rule()), it.lifespan, it.final_population))
}
