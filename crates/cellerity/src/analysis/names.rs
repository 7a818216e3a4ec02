//! What Life's common objects are called.

use crate::base::Topology;
use crate::rule::Rule;

/// The name of the object with this apgcode, if it is one of the common ones of Conway's Life. In
/// any other rule the same cells may be another thing, and have no name.
///
/// ```
/// use cellerity::{Rule, common_name};
///
/// assert_eq!(common_name("xq4_153", &Rule::life()), Some("glider"));
/// ```
pub fn common_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let name = NAMES.lines().find_map(|line| line.strip_prefix(apgcode)?.strip_prefix(' '))?;
    let rule = rule.clone().with_topology(Topology::UNBOUNDED);
    (rule.without_marks().unwrap_or(rule) == Rule::life()).then_some(name)
}

/// Each named object's apgcode and name.
pub(crate) fn common_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.lines().filter_map(|line| line.split_once(' '))
}

/// A line is an apgcode, a space and the object's usual name. The 200 commonest that have a name come
/// first, in the order of Catagolue's census.
const NAMES: &str = include_str!("names.txt");
