//! A search's objects by kind and period, which their apgcodes tell.

use std::collections::BTreeMap;

use super::Search;
use crate::analysis::replicator;

impl Search {
    /// The apgcodes with their counts, under headings such as `oscillators of period 3`. The group with
    /// the fewest objects comes first, and so does the rarest object of a group.
    pub fn groups(&self) -> Vec<(String, Vec<(String, u64)>)> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (code, count) in self.objects().into_iter().rev() {
            groups.entry(heading(&code)).or_default().push((code, count));
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_cached_key(|(_, objects)| {
            objects.iter().map(|object| u128::from(object.1)).sum::<u128>()
        });
        groups
    }

    /// Each apgcode that starts so, with its samples.
    pub(crate) fn objects_with_prefix<'a>(
        &'a self,
        prefix: &'a str,
    ) -> impl Iterator<Item = (&'a String, &'a [String])> {
        let later = self.tally.objects.range(prefix.to_owned()..);
        let matching = later.take_while(move |(code, _)| code.starts_with(prefix));
        matching.map(|(code, finds)| (code, &finds.samples[..]))
    }
}

fn heading(code: &str) -> String {
    let number_after = |prefixes: &[&str]| {
        let rest = prefixes.iter().find_map(|prefix| code.strip_prefix(prefix))?;
        rest.split('_').next()?.parse::<u64>().ok()
    };
    if number_after(&["xs", "ov_s"]).is_some() {
        "still lifes".into()
    } else if let Some(period) = number_after(&["xp", "ov_p"]) {
        format!("oscillators of period {period}")
    } else if let Some(period) = number_after(&["xq", "ov_q"]) {
        format!("spaceships of period {period}")
    } else if let Some(period) = number_after(&["yl"]) {
        format!("linear growth of period {period}")
    } else {
        match code {
            "zz_LINEAR" => "linear growth of a long period",
            replicator::APGCODE => "replicators",
            _ => "other objects",
        }
        .into()
    }
}
