//! What a search has found, for the terminal and for its HTML report.

use std::collections::BTreeMap;

use cellerity::{
    CellShape, CutOff, Pattern, PatternFile, Rect, Search, common_name, named_pattern,
};
use serde_json::{Value, json};

use super::grouped;

/// The settings and the totals, each with its label.
pub fn search_rows(search: &Search) -> [(&'static str, String); 4] {
    let objects = search.objects();
    let total = objects.iter().fold(0, |total: u64, object| total.saturating_add(object.1));
    [
        ("rule", search.rule().to_string()),
        ("symmetry", search.symmetry().to_string()),
        ("soups", grouped(search.soups())),
        ("objects", format!("{}, of {} kinds", grouped(total), grouped(objects.len() as u64))),
    ]
}

/// One find of [`Search::watcher`], such as `pond (xs8_6996) in soup:C1:abc7`.
pub fn find_in_words(search: &Search, apgcode: &str, soup: &str) -> String {
    let soup = search.soup_name(soup);
    match common_name(apgcode, search.rule()) {
        Some(name) => format!("{name} ({apgcode}) in {soup}"),
        None => format!("{apgcode} in {soup}"),
    }
}

/// The `Report` of `web/report/report.d.ts`.
pub fn search_report(search: &Search) -> Value {
    // One soup can be a sample of many objects, so each is given once and then by its index.
    let (mut soups, mut indices) = (Vec::new(), BTreeMap::new());
    let mut index_of = |text: &String| {
        *indices.entry(text.clone()).or_insert_with(|| {
            let cells = packed(&search.symmetry().soup(text));
            soups.push(json!({ "name": search.soup_name(text), "cells": cells }));
            soups.len() - 1
        })
    };
    let rule = search.rule();
    let groups = Vec::from_iter(search.groups().into_iter().map(|(heading, objects)| {
        let objects = Vec::from_iter(objects.iter().map(|(code, count)| {
            let name = common_name(code, rule);
            // A switch engine's code holds no cells, but its name has some.
            let text = name.filter(|_| !code.starts_with('x')).unwrap_or(code);
            let file = named_pattern(text)
                .and_then(|text| PatternFile::read(text.as_bytes(), Some(rule)).ok());
            json!({
                "apgcode": code,
                "name": name,
                "count": grouped(*count),
                "cells": file.and_then(|file| packed(&file.pattern)),
                "samples": Vec::from_iter(search.samples(code).iter().map(&mut index_of)),
            })
        }));
        json!({ "heading": heading, "objects": objects })
    }));
    let longest_lived =
        Vec::from_iter(search.longest_lived().iter().map(
            |(text, lifespan)| json!({ "soup": index_of(text), "lifespan": grouped(*lifespan) }),
        ));
    let cut_off = Vec::from_iter(search.cut_off().map(|(limit, count, samples)| {
        let cause = match limit {
            CutOff::TooLong => "did not settle in time",
            CutOff::TooLarge => "grew too large",
            _ => "spread too far",
        };
        let samples = Vec::from_iter(samples.iter().map(&mut index_of));
        json!({ "cause": cause, "count": grouped(count), "samples": samples })
    }));
    json!({
        "summary": search_rows(search),
        "rule": rule.to_string(),
        "ruleFile": rule.source().split_once('\n').map_or("", |(_, file)| file),
        "shape": CellShape::of(rule).to_string(),
        "groups": groups,
        "longestLived": longest_lived,
        "cutOff": cut_off,
        "soups": soups,
    })
}

/// The cells' box, and then their bits in reading order, four to a digit. `None` if the box is too large
/// for a small picture.
fn packed(cells: &Pattern) -> Option<Value> {
    const MOST_CELLS: u64 = 1 << 18;
    let Rect { x, y, width, height } = cells.bounding_box().unwrap_or_default();
    let [left, top, width, height] = [
        x.to_i64()?,
        y.to_i64()?,
        width.to_u64()?.try_into().ok()?,
        height.to_u64()?.try_into().ok()?,
    ];
    let area = u64::try_from(width.checked_mul(height)?).ok().filter(|&area| area <= MOST_CELLS)?;
    let mut digits = vec![0; area.div_ceil(4) as usize];
    for (x, y) in cells.live_cells() {
        let index = ((y.to_i64()? - top) * width + x.to_i64()? - left) as usize;
        digits[index / 4] |= 1 << (index % 4);
    }
    let bits: String = digits.into_iter().filter_map(|digit| char::from_digit(digit, 16)).collect();
    Some(json!([left, top, width, height, bits]))
}
