//! Searching soups.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use crate::common::{on, plane};
use cellerity::*;

fn fresh(rule: &str, symmetry: &str, limits: Limits) -> Search {
    Search::new(&rule.parse().unwrap(), symmetry.parse().unwrap(), &limits).unwrap()
}

fn life(seed: &str, numbers: Range<u64>, options: &Options) -> Search {
    let mut search = fresh("Life", "C1", Limits::default());
    search.run(seed, numbers, options).unwrap();
    search
}

#[test]
fn a_soup_is_the_digest_of_its_text() {
    let mut universe = plane(&Symmetry::default().soup("abc"), "Life");
    for (generations, population) in [(0, 120), (100, 80), (900, 28), (9000, 28)] {
        universe.advance(generations).unwrap();
        assert_eq!(universe.population(), population);
    }
}

#[test]
fn the_ten_commonest_objects_have_catagolues_shares() {
    let objects = life("shares", 0..3000, &Options::default()).objects();
    let total = objects.iter().map(|object| object.1).sum::<u64>() as f64;
    assert!((20.5..23.0).contains(&(total / 3000.0)), "{total}");
    let counts = BTreeMap::from_iter(objects[..10].iter().cloned());
    for (code, percent) in [
        ("xs4_33", 30.888),
        ("xp2_7", 28.685),
        ("xs6_696", 16.369),
        ("xq4_153", 8.782),
        ("xs7_2596", 4.829),
        ("xs5_253", 4.465),
        ("xs6_356", 3.076),
        ("xs4_252", 0.972),
        ("xs8_6996", 0.946),
        ("xs7_25ac", 0.313),
    ] {
        let share: f64 = percent / 100.0;
        // Blinkers and beehives often come in fours, which makes their counts vary more.
        let at_a_time = if matches!(code, "xp2_7" | "xs6_696") { 3.0 } else { 1.0 };
        let deviation = (at_a_time * total * share * (1.0 - share)).sqrt();
        assert!(
            (counts[code] as f64 - total * share).abs() < 3.5 * deviation,
            "{code}: {counts:?}"
        );
    }
}

/// A search steps soups in crowds and lifts their ships out. A census does neither.
#[test]
fn a_search_is_the_sum_of_its_soups_censuses() {
    for (rule, symmetry, soups) in [
        ("Life", "C1", 300),
        ("Life", "D8_1", 200),
        ("Life", "D8_4", 100),
        ("Life", "D4_+2", 100),
        ("Life", "D2_+1", 60),
        ("Life", "D2_+2", 60),
        ("B3/S2-i34q", "D4_+4", 60),
        ("B2-a/S12", "D2_+1", 60),
        ("B2/S34H", "D4_+1", 100),
        ("B01245/S0125", "D8_1", 30),
        ("Life", "1x256", 20),
        ("HighLife", "C2_4", 40),
        ("B3678/S34678", "C1", 60),
        ("B3/S2-i34q", "C4_1", 60),
        ("B3/S2-i34q", "C1", 200),
        ("B36/S125", "D4_+1", 100),
        ("B2-a/S12", "C1", 100),
        ("B2/S34H", "C1", 300),
        ("B3/S12", "C1", 60),
        ("B0123478/S01234678", "C1", 30),
        ("B01245/S0125", "C1", 30),
        ("R2,C2,S6-9,B7-8,NM", "C1", 10),
    ] {
        let limits = Limits::default().with_generations(8000).with_population(20_000);
        let mut search = fresh(rule, symmetry, limits);
        search.run("sum", 0..soups, &Options::default()).unwrap();

        let (mut counts, mut samples) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        let (mut lives, mut cut_off) = (Vec::new(), 0);
        for text in (0..soups).map(|number| format!("sum{number}")) {
            let Ok(census) = plane(&search.symmetry().soup(&text), rule).census(&limits) else {
                cut_off += 1;
                continue;
            };
            for (code, count) in census.objects {
                *counts.entry(code.clone()).or_insert(0) += count;
                samples.entry(code).or_default().push(text.clone());
            }
            lives.extend(census.lifespan.map(|lifespan| (text, lifespan)));
        }
        lives.sort_by_key(|life| std::cmp::Reverse(life.1));
        lives.truncate(10);
        assert_eq!(BTreeMap::from_iter(search.objects()), counts, "{rule} {symmetry}");
        assert_eq!(search.longest_lived(), lives, "{rule} {symmetry}");
        assert_eq!(search.cut_off().map(|limit| limit.1).sum::<u64>(), cut_off);
        for (code, texts) in samples {
            assert_eq!(search.samples(&code), &texts[..texts.len().min(10)]);
        }
    }
}

#[test]
fn the_result_depends_on_neither_the_options_nor_the_division() {
    let whole = life("a", 0..200, &Options::default().with_threads(1));
    let sets = InstructionSet::available().map(|set| Options::default().with_instruction_set(set));
    for options in sets.chain([2, 7].map(|threads| Options::default().with_threads(threads))) {
        assert_eq!(life("a", 0..200, &options), whole);
    }
    assert_eq!(life("a", 0..12, &on(EngineKind::HashLife)), life("a", 0..12, &Options::default()));

    let mut pieces = life("a", 150..200, &Options::default());
    pieces.merge(&life("a", 0..40, &Options::default())).unwrap();
    assert_eq!(pieces.missing("a", 0..200), 110);
    pieces.run("a", 0..200, &Options::default()).unwrap();
    assert_eq!(pieces, whole);
}

#[test]
fn a_cancelled_search_is_written_read_and_finished() {
    let mut search = fresh("Life", "C1", Limits::default());
    let stop = |search: &Search| {
        if search.soups() > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert!(matches!(
        search.run_with("a", 0..200, &Options::default(), stop),
        Err(Error::Cancelled)
    ));
    let mut stored = Vec::new();
    search.write(&mut stored).unwrap();
    let mut resumed = Search::read(&stored[..]).unwrap();
    assert!(resumed == search && resumed.soups() < 200);
    resumed.run("a", 0..200, &Options::default()).unwrap();
    assert_eq!(resumed, life("a", 0..200, &Options::default()));
}

#[test]
fn searches_that_differ_or_overlap_are_not_merged() {
    let (mut search, limits) = (life("a", 0..20, &Options::default()), Limits::default());
    let before = search.clone();
    for (other, cause) in [
        (fresh("HighLife", "C1", limits), "its rule is B36/S23, not B3/S23"),
        (fresh("Life", "D8_1", limits), "its symmetry is D8_1, not C1"),
        (fresh("Life", "C1", limits.with_generations(5)), "its limit on generations is 5"),
        (life("a", 19..21, &Options::default()), "\"a19\" would be counted twice"),
        (life("a1", 3..4, &Options::default()), "\"a13\" would be counted twice"),
    ] {
        let error = search.merge(&other).unwrap_err().to_string();
        assert!(error.contains(cause) && search == before, "{error}");
    }
}

#[test]
fn an_exploding_rule_is_cut_off_and_reported() {
    let mut search = fresh("B2/S", "C1", Limits::default().with_population(1000));
    let error = search.run("a", 0..1 << 40, &Options::default()).unwrap_err().to_string();
    assert_eq!(error, "B2/S seems to explode: 32 of the first 32 soups were cut off");
    search.run("a", 0..40, &Options::default()).unwrap();
    let (limit, soups, samples) = search.cut_off().next().unwrap();
    assert_eq!((limit, soups, samples[0].as_str()), (CutOff::TooLarge, 40, "a0"));
    assert_eq!(search.objects(), []);
}

#[test]
fn a_low_limit_cuts_off_the_same_soups_on_any_engine() {
    let [crowded, alone] = [EngineKind::Tiles, EngineKind::Reference].map(|engine| {
        let mut search = fresh("B5/S012345678", "C1", Limits::default().with_generations(6));
        search.run("rv", 0..30, &on(engine)).map(|()| search).unwrap()
    });
    assert_eq!(crowded, alone);
}

#[test]
fn a_few_soups_that_are_cut_off_do_not_make_a_rule_explode() {
    let mut search = fresh("B2/S", "C1", Limits::default().with_population(1000));
    search.run("a", 0..31, &Options::default()).unwrap();
    search.run("a", 0..40, &Options::default()).unwrap();
    assert_eq!(search.soups(), 40);
}

#[test]
fn a_switch_engine_in_a_soup_is_found() {
    let search = life("k_test", 95_146..95_147, &Options::default());
    assert_eq!(search.samples("yl144_1_16_afb5f3db909e60548f086e22ee3353ac"), ["k_test95146"]);
}

/// Files like this one are kept by users: it must always open, and so is never edited.
const VERSION_1: &str = r#"{
  "format": "cellerity-search",
  "version": 1,
  "rule": "B3/S23",
  "symmetry": "C1",
  "max_generations": 400,
  "max_population": 100000,
  "soups": 2,
  "counted": [{"seed": "vh", "first": 0, "soups": 2}],
  "objects": {"xs4_33": 2, "xp2_7": 1},
  "samples": {"xs4_33": ["vh0"], "xp2_7": ["vh0"]},
  "longest_lived": [{"soup": "vh0", "lifespan": 71}],
  "cut_off": {"too_long": {"soups": 1, "samples": ["vh1"]}}
}"#;

#[test]
fn version_1_of_the_format_opens_whole() {
    let mut search = fresh("Life", "C1", Limits::default().with_generations(400));
    search.run("vh", 0..2, &Options::default()).unwrap();
    assert_eq!(Search::read(VERSION_1.as_bytes()).unwrap(), search);
}

fn high_life(numbers: Range<u64>) -> Search {
    let mut search = fresh("HighLife", "C1", Limits::default().with_generations(10_000));
    search.run("k_test", numbers, &Options::default()).map(|()| search).unwrap()
}

#[test]
fn a_soup_with_a_replicator_is_counted() {
    // One flies free, one keeps running into its ash, and the copies of one are mirrored.
    for number in [1463, 438, 14_474] {
        assert_eq!(high_life(number..number + 1).objects(), [("zz_REPLICATOR".into(), 1)]);
    }
    // The bomber is a ship that is made of a replicator.
    assert_eq!(high_life(490..491).samples("xq48_07z8ca7zy1e531"), ["k_test490"]);
    // By Nathan Thompson.
    let replicator = plane(&"2b3o$bo2bo$o3bo$o2bo$3o!".parse().unwrap(), "HighLife");
    let census = replicator.census(&Limits::default()).unwrap();
    assert_eq!((&census.objects[..], census.lifespan), (&[("zz_REPLICATOR".into(), 1)][..], None));
}

#[test]
fn a_replicator_that_is_stopped_within_the_limit_settles() {
    let (replicator, block): (Pattern, Pattern) =
        ("2b3o$bo2bo$o3bo$o2bo$3o!".parse().unwrap(), "2o$2o!".parse().unwrap());
    let walled = replicator.union(&block.translated(291, 297)).union(&block.translated(-294, -288));
    for limit in [8000, 10_000, 14_000, 30_000] {
        let census = plane(&walled, "HighLife").census(&Limits::default().with_generations(limit));
        assert_eq!(census.unwrap().lifespan, Some(7161), "{limit}");
    }
}

fn written(search: &Search) -> String {
    let mut text = Vec::new();
    search.write(&mut text).map(|()| String::from_utf8(text).unwrap()).unwrap()
}

/// Soup 323 of these has a replicator. Version 1 lists only the first ten soups that it has cut off.
fn as_version_1(numbers: Range<u64>, is_listed: bool) -> Search {
    let mut json: serde_json::Value = serde_json::from_str(&written(&high_life(numbers))).unwrap();
    let [count, samples] = ["objects", "samples"]
        .map(|key| json[key].as_object_mut().unwrap().remove("zz_REPLICATOR"));
    let samples = samples.filter(|_| is_listed).unwrap_or(serde_json::json!([]));
    json["cut_off"] = serde_json::json!({"too_long": {"soups": count, "samples": samples}});
    json["version"] = 1.into();
    Search::read(json.to_string().as_bytes()).unwrap()
}

#[test]
fn version_1_is_migrated_before_it_is_mixed_with_version_2() {
    for is_listed in [true, false] {
        let old = as_version_1(320..330, is_listed);
        assert!(written(&old).contains("\"version\": 1") && old.cut_off().count() == 1);

        let mut cancelled = old.clone();
        let stop =
            |so_far: &Search| match is_listed || written(so_far).matches("xs4_33").count() > 2 {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            };
        assert!(cancelled.run_with("k_test", 320..335, &Options::default(), stop).is_err());
        assert!(cancelled == old && cancelled.asked() == Some(("k_test", 320, Some(15))));
        assert_eq!(written(&cancelled).contains("recounted"), !is_listed);
        let cancelled = Search::read(written(&cancelled).as_bytes()).unwrap();

        let mut resumed = high_life(0..0);
        resumed.resume(&cancelled, "k_test", 320..335).unwrap();
        resumed.run("k_test", 320..335, &Options::default()).unwrap();
        let (mut one_way, mut other_way) = (old.clone(), high_life(330..335));
        one_way.merge(&other_way).unwrap();
        other_way.merge(&old).unwrap();
        for search in [resumed, one_way, other_way] {
            assert_eq!(written(&search), written(&high_life(320..335)));
            assert!(written(&search).contains("\"version\": 2"));
        }
    }
}

#[test]
fn a_damaged_file_is_refused() {
    for (part, damaged, cause) in [
        ("\"version\": 1", "\"version\": 3", "line 3, column 15: this is version 3"),
        ("cellerity-search", "other", "the format is not"),
        ("\"soups\": 2,", "\"soups\": 3,", "\"soups\" is 3, but \"counted\" lists 2"),
        ("\"soups\": 2,", "\"soups\": -2,", "line 8"),
        ("\"objects\": {", "\"objects\": {\"xs4_33\": 1, ", "this key is given twice"),
        ("\"objects\": {", "\"objects\": {\"=cmd\": 1, ", "is not an apgcode"),
        ("\"objects\": {", "\"objects\": {\"xs6_bd\": 1, ", "is missing from \"samples\""),
        ("C1", "C3", "is not a symmetry"),
        ("\n}", "", "are cut off"),
    ] {
        let error =
            Search::read(VERSION_1.replace(part, damaged).as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn groups_have_one_kind_and_period_each_and_the_rarest_come_first() {
    let mut stored = Vec::new();
    life("groups", 0..1, &Options::default()).write(&mut stored).unwrap();
    let mut stored: serde_json::Value = serde_json::from_slice(&stored).unwrap();
    let counts = [
        ("xs4_33", 90),
        ("ov_s900", 1),
        ("xp2_7", 40),
        ("xp2_7e", 5),
        ("xp24_1", 4),
        ("xq4_153", 30),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 2),
        ("zz_REPLICATOR", 3),
    ];
    stored["objects"] = counts.into_iter().collect();
    stored["samples"] = counts.into_iter().map(|(code, _)| (code, ["groups0"])).collect();
    let groups = Search::read(stored.to_string().as_bytes()).unwrap().groups();
    let counts = |objects: &[(String, u64)]| Vec::from_iter(objects.iter().map(|object| object.1));
    assert_eq!(
        Vec::from_iter(groups.iter().map(|(heading, objects)| (&**heading, counts(objects)))),
        [
            ("linear growth of period 144", vec![2]),
            ("replicators", vec![3]),
            ("oscillators of period 24", vec![4]),
            ("spaceships of period 4", vec![30]),
            ("oscillators of period 2", vec![5, 40]),
            ("still lifes", vec![1, 90]),
        ]
    );
}

#[test]
fn a_watcher_tells_of_each_find_once() {
    let mut search = fresh("Life", "C1", Limits::default());
    // The last is a glider in another phase.
    let (mut news, mut told) = (search.watcher(["Pond", "xp2", "xq4_163"]).unwrap(), Vec::new());
    let watch = |so_far: &Search| {
        told.extend(news(so_far));
        ControlFlow::Continue(())
    };
    search.run_with("demo", 0..100, &Options::default().with_threads(1), watch).unwrap();
    assert_eq!(news(&search), []);
    let mut expected = Vec::new();
    for (code, _) in search.objects() {
        let soups = match &*code {
            "xs8_6996" | "xq4_153" => 10,
            _ => code.starts_with("xp2_").into(),
        };
        expected
            .extend(search.samples(&code)[..soups].iter().map(|soup| (code.clone(), soup.clone())));
    }
    told.sort();
    expected.sort();
    assert_eq!(told, expected);

    let first = |wanted| search.watcher([wanted]).unwrap()(&search).remove(0).0;
    assert_eq!(
        ["spaceships", "still_life", "xs5_"].map(first),
        ["xq4_153", "xs12_g8o653z11", "xs5_253"]
    );
}

#[test]
fn what_a_search_cannot_find_is_not_watched_for() {
    let watch = |rule, wanted| fresh(rule, "C1", Limits::default()).watcher([wanted]).map(drop);
    for (rule, wanted, cause) in [
        ("Life", "pulsr", "did you mean \"pulsar\""),
        ("Life", "spacship", "did you mean \"spaceship\""),
        ("Life", "", "a prefix such as xp3"),
        ("Life", "acorn", "does not count it"),
        ("Life", "traffic light", "as its parts (blinker)"),
        ("Life", "xp3_7", "no such object in B3/S23"),
        ("Life", "xs0_0", "no such object"),
        ("Life", "xs5_33", "has 4 cells"),
        ("Life", "xp1", "a still life"),
        ("Life", "xs3", "no such object"),
        ("Life", "xq0", "of 0"),
        ("Life", "zz_CHAOS", "no such apgcode"),
        ("Life", "yl144_1_16_afb", "no such apgcode"),
        ("HighLife", "ship", "no such object in B36/S23"),
        ("HighLife", "block-laying switch engine", "only in Life"),
        ("B013/S23", "xp3", "every period is even"),
    ] {
        crate::common::assert_refused(watch(rule, wanted), cause);
    }
    for wanted in ["galaxy", "glider-producing-switch-engine", "yl144", "zz_LINEAR", "ov_p2", "gun"]
    {
        watch("Life", wanted).unwrap();
    }
    watch("HighLife", "glider").unwrap();
}
