//! Reading every format, tidy and untidy. `rle.rs` has more on RLE.

use std::io::{self, Read, Write};

use cellerity::{Error, Format, Pattern, PatternFile, PatternReader, Rect, Rule};
use flate2::Compression;
use flate2::write::GzEncoder;

/// A glider in each format, with its top left at (0, 0).
const GLIDERS: [(Format, &str); 15] = [
    (Format::Rle, "#C a glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n"),
    (Format::Rle, "bo$2bo$3o!\n"),
    (Format::Plaintext, "!Name: glider\n!\n.O\n..O\nOOO\n"),
    (Format::Picture, ".*.\n..*\n***\n"),
    (Format::Plaintext, "! dblife\n1k1h@!\n.O\n2.O\n3O\n"),
    (Format::Picture, ". * .\n. . *\n* * *\n"),
    (Format::Picture, "010\n001\n111\n"),
    (Format::Picture, "3 3\n0 1 0\n0 0 1\n1 1 1\n"),
    (Format::Picture, "[[0 1 0]\n [0 0 1]\n [1 1 1]]\n"),
    (Format::Life105, "#Life 1.05b\n#N\n1 0\n2 1\n#P 0 2\n3*\n"),
    (Format::Life105, "#Life 1.05\n#D a glider\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n"),
    (Format::Life106, "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n"),
    (Format::Macrocell, "[M2] (x)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n"),
    (Format::MCell, "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$\n#L 3A\n"),
    (Format::Apgcode, "xq4_456\n"),
];

fn glider() -> Pattern {
    Pattern::from_live_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap()
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> PatternFile {
    read_with_report(bytes).0
}

#[track_caller]
fn read_with_report(bytes: impl AsRef<[u8]>) -> (PatternFile, Format, Vec<String>) {
    let (mut reader, bytes) = (PatternReader::new(), bytes.as_ref());
    let file = reader.read(bytes);
    let file = file.unwrap_or_else(|error| panic!("{:?}: {error}", String::from_utf8_lossy(bytes)));
    (file, reader.format().unwrap(), reader.warnings().iter().map(ToString::to_string).collect())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(to_bytes).collect()
}

fn each_line(text: &str, before: &str, after: &str) -> String {
    text.lines().map(|line| format!("{before}{line}{after}\n")).collect()
}

struct OneByteAtATime<'a>(&'a [u8]);

impl Read for OneByteAtATime<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

#[test]
fn every_untidiness_goes_with_every_format() {
    for (format, text) in GLIDERS {
        let mut variants: Vec<Vec<u8>> = [
            text.to_owned(),
            text.trim_end().to_owned(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', "\r\r\n"),
            format!("\u{feff}{text}"),
            format!("\n \n{text}\n\n"),
            format!("{text}\u{1a}"),
            each_line(text, "", " \t"),
            each_line(text, "\u{200b}", "\u{a0}"),
            text.replace(' ', "\u{a0}"),
            format!("```\n{text}```\n"),
            format!("Look at this:\n\n```life\r\n{text}```\r\nNice, isn't it?\n"),
            format!("# A heading\n~~~~\n{text}~~~~"),
            format!("```{}```", text.trim_end()),
            format!("---\n`Life` is fun.\n```sh\nls -l\n```\n``` {{.life}}\n{text}```"),
            format!("[quote=\"bob\"]Look: [code]{text}[/code][/quote]"),
            text.replace('\n', "\u{200d}\n"),
            format!("[CODE]{}[/CODE] thanks", text.trim_end()),
        ]
        .map(String::into_bytes)
        .into();
        variants.extend([utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)]);
        variants.push(text.bytes().map(|byte| if byte == b' ' { 0xa0 } else { byte }).collect());
        variants.extend([gzip(text.as_bytes()), gzip(&utf16(text, u16::to_le_bytes))]);
        variants.push([gzip(text.as_bytes()), b"\0\0\n".into()].concat());
        if format != Format::Apgcode {
            variants
                .push(format!("{text}\nIt flies, for 1000 steps.\n[[ ZOOM 4 ]]\n-- \nBob").into());
        }
        variants.push([gzip(&text.as_bytes()[..5]), gzip(&text.as_bytes()[5..])].concat());
        // In a picture, blanks and empty lines are cells and rows.
        if format != Format::Picture {
            for margin in ["    ", "\t", "\u{a0}\u{a0}", "> > "] {
                variants.push(each_line(text, margin, "").into());
            }
            variants.push(format!("Bob wrote:\n{}\nSo do I.", each_line(text, "> ", "")).into());
        }
        if ![Format::Picture, Format::Plaintext].contains(&format) {
            variants.push(each_line(text, "", "\n").into());
        }
        for bytes in variants {
            let ((file, found, warnings), shown) =
                (read_with_report(&bytes), String::from_utf8_lossy(&bytes));
            assert_eq!((found, &file.pattern, warnings), (format, &glider(), vec![]), "{shown:?}");
            assert_eq!(PatternFile::read(OneByteAtATime(&bytes), None).unwrap(), file);
        }
    }
}

#[test]
fn prose_before_a_pattern_is_left_out_with_a_warning() {
    for (format, text) in GLIDERS {
        for prose in ["Code: Select all", "<bob> here is one", ":glider: (c/4, p4)"] {
            let (file, found, warnings) = read_with_report(format!("{prose}\n{text}"));
            assert_eq!((found, file.pattern), (format, glider()), "{prose} {text:?}");
            assert_eq!(warnings, ["line 2: the text before this line is left out"]);
        }
    }
}

#[test]
fn the_rule_is_found_however_it_is_written() {
    for text in [
        "#r23/36\nx = 1, y = 1\no!",
        "#R b36s23\nx = 1, y = 1\no!",
        "x = 1, y = 1,\nrule = B36/S23\no!",
        "x = 1, y = 1, rule =\nB36/S23\no!",
        "x = 1, y = 1, rule = B36 S23\no!",
        "#Life 1.05\n#N\n#R23/36\n*",
        "#R 23/36\n*",
        "!Rule: B36/S23\nO",
        "[M2]\n#RB36/S23\n#Glider\n*$",
    ] {
        let file = read(text);
        assert_eq!(
            (file.rule.to_string(), file.pattern.population()),
            ("B36/S23".into(), 1.into()),
            "{text:?}"
        );
    }
    assert_eq!(read("#Life 1.05\n#R 23/36\n#N\n*").rule.to_string(), "B3/S23");
    assert_eq!(read("#CXRLE Gen=7\n#C a\nb c\nx = 1, y = 1\no!").generation, 7);
    assert_eq!(read("[M2]\n#g100\n*$").generation, 100);
    assert_eq!(read("x = 3, y = 2, rule = LifeHistory 2A.\nA$A!").pattern.population(), 4);
}

#[test]
fn a_long_apgcode_may_be_wrapped() {
    assert_eq!(read(format!("xp2_{}\n7", "7x".repeat(30))).pattern.population(), 93);
}

#[test]
fn other_ways_to_write_a_glider() {
    for text in [
        "x = 3, y = 3, rule = B3 / S23 bo$2bo$ 3o!",
        "x=3,y=3 b o$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23,\nbo$2bo$3o!",
        "x = 3, y = 3, rule =\nbo$2bo$3o!",
        "!Name: glider\nx = 3, y = 3\nbo$2bo$3o!",
        "####\n#P 0 0\nx = 3, y = 3\nbo$2bo$3o!",
        "#C no header\n.A$2.A$3A!",
        "bo$bbo$ooo",
        "#P 0 0\n.*\n..*\n***",
        "1, 0\n2, 1\n0\t2\n+1 2\n2  2",
        " O\n  O\nOOO",
        ".#.\n..#\n###",
        "#C a picture\n,x\n,,x\nxxx",
        ".%\n..%\n%%%",
        "!\n.o…\n..*\n! between\nOOO",
        "`xq4_456`",
        "x = 3, y = 3, rule = B3/S23\u{a0}bo\n$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 #Conway\nbo$2bo$3o!",
        "#CXRLE Pos=0,0, Gen=0\nx = 3, y = 3\nbo$2bo$3o!",
        "#####\n# my glider\n#####\n.O.\n..O\nOOO",
        "# glider\n.*\n..#\n#*#",
        "#Life 1.05\n#p0 0\n.*\n#P2 1\n*\n#P0 2\n***",
        "#D two blocks\n.*\n..*\n#P 0 2\n***",
        "#MCell\n#L.A$..A$\n3A",
        "x = -3, y = -3, h = 0, v = 0, skip = 2, fps = 9, rule = B3/S23\nbz$2bo$3z2!",
        "x = 1, y = 1\nx = 3, y = 3\nbo$2bo$3o!",
        "1.o\n2.o\n3o",
        "!\n1.O\n2.O\n3O\n! after",
        "#P 0 0\n1.o\n2.o\n3o",
        ".1.\n..1\n111",
        ".\t%\n.\t.\t%\n%\t%\t%",
        "!Name: spaced\n  . O\n  . . O\n  O O O",
        ". # .\n. . #\n# # #",
        ".,X,.\n.,.,X\nX,X,X",
        "# a comment\n0,1,0,\n0,0,1,\n1,1,1,",
        "0;1;0\n\n0;0;1\n\n1;1;1",
        "3 3\n.#.\n..#\n###",
        "4 3\n0 1 0 0\n0 0 1 0\n1 1 1 0",
        "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]",
        "['.', '*', '.']\n['.', '.', '*']\n['*', '*', '*']",
        "x = [[0,1,0],[0,0,1],[1,1,1]]",
        "Input: board =\n[[0,1,0],[0,0,1],[1,1,1]]",
        "grid = [\n    [0, 1, 0],\n    [0, 0, 1],\n    [1, 1, 1],\n]",
        "int[][] board = {{0,1,0},{0,0,1},{1,1,1}};",
        "array([[0., 1., 0.],\n       [0., 0.,\n 1.],\n       [1., 1., 1.]],\n      dtype=float32)",
        "[[False  True False]\n [False False  True]\n [ True  True  True]]",
        "0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00",
        "0E+00,1,0\n0E+00,0,1\n1E+00,1,1",
    ] {
        let (file, _, warnings) = read_with_report(text);
        assert_eq!((file.pattern, warnings), (glider(), vec![]), "{text:?}");
    }
}

#[test]
fn cells_are_placed_as_golly_places_them() {
    for (text, area) in [
        ("\t*.*\n\t***", (1, 0, 3, 2)),
        ("!\n\nO$O\n\n.O", (0, 1, 12, 3)),
        ("#Life 1.05\n#P -3 -9\n*\n\n.\n*\n#P -4 -9\n..", (-3, -9, 1, 3)),
        ("[M2]\n*$", (-4, -3, 1, 1)),
        ("[M2]\n#R /2/3\n1 0 0 0 2", (0, 1, 1, 1)),
        ("[M2]\n#R /2/3\n1 1 0 0 2\n2 1 0 0 0", (-2, -1, 2, 2)),
        ("#MCell\n#RULE 23/3\n#BOARD 20x15\n#L 3A$A", (-1, 0, 3, 2)),
        ("#R -5 7\nx = 1, y = 1\no!", (-5, 7, 1, 1)),
        ("x = 3, y = 3, rule = B3/S23:T0,10\n3o!", (-1, -1, 3, 1)),
        ("xs8_33yzy033", (0, 0, 47, 2)),
        ("x = 1, y = 1, h = -5, v = 7\no!", (-5, 7, 1, 1)),
        ("!\n2...O\n.\n999999999999.2O", (4, 0, 999_999_999_997, 3)),
        // With no mark for a dead cell, the blanks are the dead cells.
        ("* * *\n.\n*   *", (0, 0, 5, 3)),
        ("0 0\n0 1\n0 1\n0 0", (1, 1, 1, 2)),
        ("3 2\n0 1\n0 0\n0 1", (1, 0, 1, 3)),
        ("#Life 1.06\n0 0\n0 1\n0 1", (0, 0, 1, 2)),
        ("0 0\n0 1\n0 1\n0 2", (0, 0, 1, 3)),
        ("3 2\n0 1\n0 0", (0, 0, 4, 3)),
    ] {
        let (x, y, width, height) = area;
        assert_eq!(
            read(text).pattern.bounding_box(),
            Some(Rect::new(x, y, width, height)),
            "{text:?}"
        );
    }
}

#[test]
fn cells_with_no_position_are_centred_on_a_given_board() {
    for text in ["!\n.O.\n..O\nOOO", "xq4_456", "#MCell\n#BOARD 99x99\n#L .A$..A$3A"] {
        let file = PatternFile::read(text.as_bytes(), Some(&"B3/S23:T3,3".parse().unwrap()));
        assert_eq!(file.unwrap().pattern, glider().translated(-1, -1), "{text:?}");
    }
}

#[test]
fn high_states_have_two_letters() {
    for text in ["x = 4, y = 1, rule = /2/256\nXpAq\nByO!", "#MCell\n#RULE /2/256\n#L XaAb\n#L BjO"]
    {
        let pattern = read(text).pattern;
        assert_eq!([0, 1, 2, 3].map(|x| pattern.get(x, 0)), [24, 25, 50, 255]);
    }
}

#[test]
fn rules_and_text_are_found() {
    for (text, rule) in [
        (&b"#N Caf\xe9\n#O me\n#C one\nx = 1, y = 1, rule = g4b2s345\nA\n#c\n! two"[..], "345/2/4"),
        (b"!Name: Caf\xc3\xa9\n!Author: me\n!one\n!\nO\n! two", "B3/S23"),
        (b"#Life 1.05\n#N Caf\xe9\n#O me\n#D one\n#D\n#C two\n#R 23/36\n*", "B36/S23"),
        (b"[M2]\n#N Caf\xe9\n#O me\n#C one\n#C\n#R w22\n#C two\n*$\n4 1 0 0 0", "W22"),
    ] {
        let PatternFile { rule: found, metadata, .. } = read(text);
        assert_eq!(found.to_string(), rule);
        let name = if text.contains(&0xe9) { "Caf\u{fffd}" } else { "Café" };
        assert_eq!((metadata.name.unwrap(), metadata.author.unwrap()), (name.into(), "me".into()));
        assert_eq!(metadata.comments, ["one", "", "two"]);
    }
    let wires = "#MCell\n#GAME Rules table\n#RULE 1,0\n#GOLLY WireWorld\n#BOARD 9x8\n#WRAP 1\n#L C";
    let narrow = "#MCell\n#RULE R5,C0,M1,S1..2,B1..2,NM\n#BOARD 4x40\n#L A";
    assert!(read(narrow).rule.to_string().ends_with(":P10,40"));
    assert_eq!(read(wires).rule.to_string(), "WireWorld:T9,8");
    // Golly counts the empty columns and rows before the cells, and MCell does not.
    assert_eq!(read(wires.replace("#L C", "#L $2.C")).pattern.get(2, 1), 3);
}

#[test]
fn what_is_doubtful_gets_a_warning() {
    for (text, warning) in [
        (
            "Code: Select all\n#C x\nx = 1, y = 1\no!",
            "line 2: the text before this line is left out",
        ),
        ("```\no!\n```\n```\n2o!\n```", "line 1: only this block"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "line 3: a second pattern"),
        ("#C\n#CXRLE Gen=5\nx = 1, y = 1\no!", "line 2: #CXRLE is ignored"),
        ("#P 1 1\nx = 1, y = 1, rule = B3/S23:P9\no!", "line 1: on a bounded board"),
        (
            "x = 1, y = 1, rule = Lfie\no!",
            "line 1: the cells' states are not checked: unknown rule: no rule file named Lfie",
        ),
        ("x = 1, y = 1, rule = b39s23a\no!", "neighbour count 9"),
        ("0 1 0\n1 1 1\n\n0 0 0\n1 1 1", "line 4: a second matrix"),
        ("2 2\n0 1\n1 1", "if it is coordinates"),
        ("* *\n* *", "line 1: each blank is a dead cell; if they only part"),
        ("3 3 1\n.#.\n..#\n###", "line 2: the text before this line is left out"),
        (". O .\n.. O", "line 1: the picture has both dots and blanks"),
        ("*.*\n\t***", "line 2: the picture has both dots and blanks"),
        ("!\n.O\n\n..O\n\nOOO", "double-spaced"),
        ("!Name: nothing", "no cells"),
        (
            "#C found by the search\nprogram\nx = 1, y = 1\no!",
            "line 2: this line is taken for a comment",
        ),
        ("#Life 1.05\n#D cut", "no cells"),
        ("#Life 1.05\n *\n***", "line 3: the rows are unevenly indented"),
        ("xp2_7\nthanks", "line 2: the text after the apgcode"),
        ("x = 3, y = 3\nbo$2bo$3o\nsorry", "the cells are 8 x 3"),
        ("x = 3, y = 3\n.o.\n..o\nooo\n!", "the cells are 9 x 1"),
        ("x = 3, y = 3\n!foo\nbo$2bo$3o!", "the cells are 0 x 0"),
        ("x = 1, y = 1, rule = B3/S23, zoom = 2\no!", "what follows the rule"),
        ("[M2]\n#FRAMES 1 0 1 2^1\n*$\n4 1 0 0 0\n#FRAME 0 2", "line 2: of a timeline"),
        ("#MCell\n#RULE 23/3\n#L AC", "line 3: states that the rule lacks"),
    ] {
        let warnings = read_with_report(text).2;
        assert!(warnings.len() == 1 && warnings[0].contains(warning), "{text:?}: {warnings:?}");
    }
}

#[test]
fn errors_quote_no_binary_data() {
    let error = |bytes: &[u8]| PatternFile::read(bytes, None).unwrap_err().to_string();
    assert!(
        error(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x40").contains("binary data, and not text")
    );
    let of_rule = |text: &str| text.parse::<Rule>().unwrap_err().to_string();
    assert!(of_rule("B3\x01\x02\x03/S23").starts_with(r#"rule "(binary data)", character 3"#));
    assert!(of_rule("B3\x01/S23").starts_with(r#"rule "B3\u{1}/S23", character 3"#));
    let mut random = fastrand::Rng::with_seed(1);
    for start in ["", "x = 3, y = 3\n", "[M2]\n", "#Life 1.06\n", "#MCell 4.20\n#L "].repeat(40) {
        let bytes = [start.as_bytes(), &Vec::from_iter((0..300).map(|_| random.u8(..)))].concat();
        let Err(error) = PatternFile::read(&bytes[..], None) else { continue };
        let text = error.to_string();
        assert!(text.matches('\u{fffd}').count() + text.matches("\\u{").count() <= 4, "{text}");
    }
}

#[test]
fn errors_show_the_line_the_column_and_the_text() {
    for (text, at, because) in [
        ("Dear all,\nhere it is.", (1, 1), "not a pattern file"),
        ("{\"error\": 404}", (1, 1), "not a pattern file"),
        ("010\n001\n11", (3, 1), "row 3 has length 2"),
        ("n/a,1,0\n1,1,1\n0,1,0", (1, 1), "expected 0 or 1, found 'n/a'"),
        ("0 2 0\n1 1 1", (1, 1), "expected 0 or 1, found '2'"),
        ("[[0 0 ... 0 1]]", (1, 14), "NumPy has left out"),
        ("[[0, 1],\n [1, 1]", (2, 8), "cut off"),
        ("2 3\n010\n011\n111", (4, 1), "more than the 2 rows"),
        ("2 3\n0110\n0110", (2, 1), "given as 2 rows of 3"),
        ("0 0\n1 0\n0 1\n1 1", (1, 1), "could be coordinates"),
        ("!\n.O\nO12", (3, 2), "a count must be followed"),
        ("!\n.O\n9999999999999999999O", (3, 1), "the limit is 10^18"),
        ("!\n.O\n3j@!\nOO", (3, 1), "cursor"),
        ("#Life 1.05\n.10001*", (2, 2), "the limit is 10,000"),
        ("\n  <html>\nx = 1, y = 1\no!", (2, 3), "web page"),
        ("@RULE Wires", (1, 1), "rule file"),
        ("!\n.O.\n.0O", (3, 2), "'0' is out of place"),
        ("!\n.O.\nThanks\nOOO", (3, 1), "in the middle of the cells"),
        (".O.\u{2028}..O", (1, 4), "out of place"),
        ("#Life 1.06 0 0 1 0", (1, 12), "joined"),
        ("[M2] (golly) #R B3/S23 .*$ 4 0 0 0 1", (1, 14), "joined"),
        ("#MCell 4.20 #L .A", (1, 13), "joined"),
        ("x = 1, y = 1, rule = B3S239\no!", (1, 27), "neighbour count 9"),
        ("#Life 1.05\n#P 0 2000000000000000000\n*", (2, 4), "the limit is 10^18"),
        ("#Life 1.05\n#P 1\n*", (2, 5), "only one number"),
        ("#Life 1.05\n.*\n\u{a0}.?*", (3, 3), "'?'"),
        ("#Life 1.05\n#R 23/9\n*", (2, 7), "neighbour count 9"),
        ("#Life 1.06\n1 2 3", (2, 5), "nothing after"),
        ("#Life 1.06\n1 2.5", (2, 3), "not a coordinate"),
        ("[M2]\n*$\n4 1 2 0 0", (3, 5), "node 2 is used but not defined"),
        ("[M2]\n*$\n5 0 0 1 0\n\n\n\n\n\n\n\n", (3, 7), "of level 3, not 4"),
        ("[M2]\n*$\n4 1 0 0", (3, 8), "four node numbers"),
        ("[M2]\n*$\n........*$\n", (3, 9), "only 8 x 8"),
        ("[M2]\n*$\n$$$$$$$$*\n", (3, 9), "only 8 x 8"),
        ("[M2]\n1 0 2 0 0", (2, 5), "state 2 in a two-state rule"),
        ("[M2]\n10001 0 0 0 0", (2, 1), "the limit, 10000"),
        ("[M2]\n#G 1e9", (2, 4), "whole number"),
        ("[M2]\n*$\n#R B36/S23", (3, 1), "before the cells"),
        ("#MCell\n#GAME User DLL\n#RULE 46789\n#L A", (2, 7), "MCell game"),
        ("#MCell\n#GAME 1-D binary\n#RULE R1,W6EE\n#L A", (3, 7), "1 to 2 hexadecimal digits"),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", (1, 1), "found '#DIV/0!'"),
        ("0,1,0\n#N/A,0,1\n1,1,1", (2, 1), "found '#N/A'"),
        (",1,0\n0,0,1\n1,1,1", (1, 1), "nothing before a comma"),
        ("#MCell\n#GAME Margolus\n#L A", (2, 1), "needs a #RULE"),
        ("#MCell\n#GAME Margolus\n#RULE MS,D0;8\n#L A", (3, 7), "this has 2"),
        ("#MCell\n#GAME Vote for Life\n#RULE 09\n#L A", (3, 7), "empty space comes alive"),
        ("#MCell\n#BOARD 10\n#L A", (2, 8), "300x200"),
        ("#MCell\n#L A\n#BOARD 9x9", (3, 1), "before the cells"),
        ("#MCell\n#L A!", (2, 5), "'!'"),
        ("#MCell\n#L 99999999999999999999A", (2, 22), "too large"),
        ("xs5_33", (1, 3), "has 4 cells"),
        ("xq4_15Z", (1, 7), "'Z'"),
        ("xp2_7y", (1, 7), "cut off"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", (1, 1), "holds no cells"),
    ] {
        match PatternFile::read(text.as_bytes(), None) {
            Err(Error::Format { line, column, cause, text: shown, .. }) => {
                assert!(
                    (line, column) == at && cause.contains(because),
                    "{text:?}: {line}:{column}: {cause}"
                );
                let whole = text.lines().nth(line as usize - 1).unwrap().trim();
                assert!(!shown.is_empty() && whole.contains(&shown), "{text:?}: {shown:?}");
            }
            other => panic!("{text:?}: {other:?}"),
        }
    }
}

#[test]
fn a_gzip_file_is_checked_to_its_end() {
    let whole = gzip(b"x = 1, y = 1\no!\n");
    let refusal = |bytes: &[u8]| PatternFile::read(bytes, None).unwrap_err().to_string();
    for length in 2..whole.len() {
        assert!(refusal(&whole[..length]).contains("ends early"), "{length}");
    }
    let mut damaged = whole.clone();
    damaged[whole.len() - 6] ^= 1;
    assert!(refusal(&damaged).contains("damaged"));
    assert!(refusal(&gzip(&whole)).contains("gzipped twice"));
}

#[test]
fn a_gzip_bomb_is_refused_before_it_is_parsed() {
    // Parsing would meet an error of its own, after 8 MiB.
    let cells = gzip(&vec![b'o'; 1 << 22]);
    let bomb =
        [gzip(b"x = 0, y = 0\n"), cells.repeat(2), gzip(b"?"), cells.repeat(1 << 9)].concat();
    let error = PatternFile::read(&bomb[..], None).unwrap_err().to_string();
    assert!(error.contains("unpacks to over 1 GiB"), "{error}");
}

#[test]
fn endless_input_is_refused() {
    for (start, byte, because) in
        [("\n", b' ', "first 64 MiB"), ("!\n", b'O', "line is too long"), ("", 0, "not a pattern")]
    {
        let error = PatternFile::read(start.as_bytes().chain(io::repeat(byte)), None).unwrap_err();
        assert!(error.to_string().contains(because), "{error}");
    }
}

#[test]
fn long_runs_cost_no_more_than_short_ones() {
    let pattern =
        read("x = 0, y = 0\n1000000000000o$3b999999999999999o100000000000000000$o!").pattern;
    assert_eq!(pattern.population(), 1_001_000_000_000_000);
    assert_eq!(
        [2, 3, 1_000_000_000_000_001, 1_000_000_000_000_002].map(|x| pattern.get(x, 1)),
        [0, 1, 1, 0]
    );
}

#[test]
fn a_byte_that_is_not_utf_8_changes_only_a_comment() {
    for text in [
        &b"#N \xc9mile\n#C na\xefve \x85\n\xa0x = 3, y = 3\n\xa0bo$2bo$3o!"[..],
        b"\xa0!Name: \xc9mile\n\xa0!na\xefve \x85\n\xa0.O\xa0\n\xa0..O\n\xa0OOO\n",
    ] {
        let (PatternFile { pattern, metadata, .. }, _, warnings) = read_with_report(text);
        assert_eq!((pattern, warnings), (glider(), vec![]));
        assert_eq!(metadata.name.unwrap(), "\u{fffd}mile");
        assert_eq!(metadata.comments, ["na\u{fffd}ve \u{fffd}"]);
    }
    for (text, rle) in [
        (&b"!\n\x85O\nOOOO\n"[..], "3bo$4o!"),
        (b"\xb7O\xb7\nOOO\n", "bo$3o!"),
        (b".\x95\n..\x95\n", "bo$2bo!"),
        (b"#Life 1.05\n*\x85*\n", "o3bo!"),
        (b"x = 3, y = 3\nbo$\xa02bo$3o!", "bo$2bo$3o!"),
        (b".O.\n..O\nOOO\n\xa0\n\xa9 2001 Ren\xe9\n", "bo$2bo$3o!"),
    ] {
        assert_eq!(read(text).pattern, rle.parse().unwrap(), "{text:?}");
    }
    // A word processor makes 0x96, a dash, of a minus.
    for text in [
        &b"x = 3, y = 1, rule = B2\x96a/S12\n3o!"[..],
        b"#Life 1.06\n0 \x961\n0 1\n",
        b"#CXRLE Pos=\x965,3\nx = 3, y = 1\n3o!",
        b"#MCell\n#L \x85A$3A\n",
        b"#Life 1.05\n\xb7*\n**\n",
        b"x = 4, y = 1\n2o\xe9o!",
    ] {
        assert!(matches!(PatternFile::read(text, None), Err(Error::Format { .. })), "{text:?}");
    }
}
