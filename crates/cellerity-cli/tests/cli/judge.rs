//! `cellerity judge`, through the real program.

use crate::common::{Outcome, Sandbox};

const CASES: [(&str, &str, &str); 3] = [
    ("life", include_str!("../judge_cases/life.in"), include_str!("../judge_cases/life.out")),
    ("rps", include_str!("../judge_cases/rps.in"), include_str!("../judge_cases/rps.out")),
    (
        "leetcode",
        include_str!("../judge_cases/leetcode.in"),
        include_str!("../judge_cases/leetcode.out"),
    ),
];

fn judge(problem: &str, input: impl AsRef<[u8]>) -> Outcome {
    Sandbox::new().run_on(&format!("judge {problem}"), input)
}

#[test]
fn the_examples_match_byte_for_byte() {
    for (problem, input, output) in CASES {
        let sandbox = Sandbox::new();
        sandbox.write("cases.txt", input);
        assert_eq!(sandbox.run(&format!("judge {problem} cases.txt")).clean(), output);
        assert_eq!(
            sandbox.run_on(&format!("judge {problem} --engine reference"), input).clean(),
            output
        );
    }
}

#[test]
fn whitespace_and_byte_order_marks_do_not_matter() {
    for (problem, input, output) in CASES {
        let spaced = |c: char| if c.is_ascii_digit() { c.to_string() } else { format!("{c}\t") };
        let utf16 = format!("\u{feff}{input}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for variant in [
            input.replace('\n', "\r\n").into_bytes(),
            input.replace('\n', "\r").into_bytes(),
            input.replace('\n', " \u{a0}\n\n  ").into_bytes(),
            format!("\u{feff}{}", input.trim_end()).into_bytes(),
            input.chars().map(spaced).collect::<String>().into_bytes(),
            input.replace('\n', " ").into_bytes(),
            utf16,
        ] {
            assert_eq!(judge(problem, variant).clean(), output);
        }
    }
}

#[test]
fn matrices_are_taken_as_they_are_typed_and_printed() {
    let input = include_str!("../judge_cases/leetcode-board.in");
    assert_eq!(judge("leetcode", input).clean(), include_str!("../judge_cases/leetcode-board.out"));
    for input in [
        "Example 1:\n\nInput: board = [[1,1,0],[1,0,0]]\nOutput: [[1,1,0],[1,1,0]]\n",
        "board =\n[[1,1,0],[1,0,0]];\n",
        "[[1 1 0]\n [1 0 0]]\n",
        "array([[1., 1., 0.],\n       [1., 0., 0.]], dtype=float32)\n",
        "[1, 1, 0]\n[1, 0, 0]\n\n",
        "1 1 0\n1 0 0\n\n",
        "1,1,0\r\n1,0,0\r\n\r\n",
        "2 3\n110\n100\n",
        "2 3\n* * .\n* . .\n",
    ] {
        for (text, cases) in [(input.trim_end().to_owned(), 1), (input.repeat(2), 2)] {
            let answers = judge("leetcode", &text).clean();
            assert_eq!(answers, "[[1,1,0],[1,1,0]]\n".repeat(cases), "{text:?}");
        }
    }
}

#[test]
fn two_ones_are_a_size_only_above_a_single_cell() {
    for (input, output) in [
        ("1 1\n1\n1 1\n0", "[[0]]\n[[0]]\n"),
        ("1 1\n1 0", "[[1,1],[1,1]]\n"),
        ("1 1\n", "[[0,0]]\n"),
    ] {
        assert_eq!(judge("leetcode", input).clean(), output, "{input:?}");
    }
}

#[test]
fn empty_things_are_answered() {
    for (problem, input, output) in [
        ("life", "", ""),
        ("life", "0 1000000000000 007\n2 0 +1", "0 1000000000000 7\n2 0 1\n\n\n"),
        ("rps", "0", ""),
        ("rps", "3\n0 0 1\n1 0 1\n1 1 0\nR", "\n\n\nR\n"),
        ("leetcode", "[] [[]][[],[]]", "[]\n[[]]\n[[],[]]\n"),
    ] {
        assert_eq!(judge(problem, input).clean(), output);
    }
}

#[test]
fn many_cases_of_one_size_match_the_reference_engine() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (problem, count, symbols) in [("life", "", ".#"), ("rps", "1300\n", "RSP")] {
        let mut input = count.to_owned();
        for case in 0..1300 {
            input += if case % 600 == 599 { "4 5 4 " } else { "4 5 3 " };
            input.extend((0..20).map(|_| rng.choice(symbols.bytes()).map(char::from).unwrap()));
            input.push('\n');
        }
        assert_eq!(
            judge(problem, &input).clean(),
            judge(&format!("{problem} --engine reference"), &input).clean()
        );
    }
}

#[test]
fn a_settled_board_answers_for_any_number_of_steps() {
    let huge = "1000000000000000000000000000001";
    let blinker = format!("3 3 {huge}\n...\n###\n...\n").repeat(2);
    assert_eq!(judge("life", blinker).clean(), format!("3 3 {huge}\n.#.\n.#.\n.#.\n").repeat(2));
    // This board has period 3, and 10^18 leaves 1.
    let spiral = |days: &str| judge("rps", format!("1\n2 2 {days}\nRP\nSS\n")).clean();
    assert_eq!(spiral("1000000000000000000"), spiral("100"));
    assert_ne!(spiral("100"), spiral("101"));
}

#[test]
fn unequal_rows_that_add_up_get_a_warning() {
    let outcome = judge("life", "1 1 0\n#\n2 3 0\n##\n#..#\n");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), "1 1 0\n#\n2 3 0\n###\n..#\n"));
    assert!(
        outcome.stderr.starts_with("warning: standard input: case 2, line 4: rows of unequal"),
        "{outcome:?}"
    );
}

#[test]
fn cases_past_the_count_get_a_warning() {
    let outcome = judge("rps", "1\n1 1 1\nR\n1 1 1\nS\n");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), "R\n"));
    assert!(outcome.stderr.contains("case 2, line 4: the count of cases is 1"), "{outcome:?}");
}

#[test]
fn errors_name_case_line_and_cause_after_the_earlier_answers() {
    let life = ("life", "1 1 0\n#\n", "1 1 0\n#\n");
    let rps = ("rps", "2 1 1 0\nR\n", "R\n");
    let leetcode = ("leetcode", "[[1]]\n\n", "[[0]]\n");
    for ((problem, first_case, first_answer), rest, message) in [
        (life, "2 2 1\n..\n.x\n", "line 5: expected '.' or '#', found 'x'"),
        (life, "1 1 1\n\u{1b}", "line 4: expected '.' or '#', found '\\u{1b}'"),
        (life, "2 2 1\n..\n.\n\n", "line 5: the board is cut off"),
        (life, "2 2 1\n.\n..\n1 1 1\n#", "line 6: the board is cut off"),
        (life, "1 2 1\n..\n##\n", "line 5: the board has more cells"),
        (life, "1000000000 1000000000 1\n##", "line 4: the board is cut off"),
        (life, "99999999999999999999999 1 1", "line 3: the number of rows is too large"),
        (life, "1 1 -1\n#", "line 3: expected the number of steps, found '-'"),
        (life, "2 2 1\n##\n##x", "line 5: expected the end of the board, found 'x'"),
        (life, "2 2 1\n01\n10", "line 4: expected '.' or '#', found '0'"),
        (life, "1 1 1e18\n#", "line 3: the number of steps must be plain digits"),
        (life, "1 1", "line 3: the input is cut off: expected the number of steps"),
        (rps, "1 2 1\nRs", "line 4: expected 'R' or 'P' or 'S', found 's'"),
        (rps, "", "line 2: the input is cut off"),
        (leetcode, "[[1,0],\n[1]]", "line 4: the matrix is ragged"),
        (leetcode, "[[2]]", "line 3: expected 0 or 1, found '2'"),
        (leetcode, "[[10]]", "line 3: expected 0 or 1"),
        (leetcode, "[[1,,0]]", "line 3: expected 0 or 1, found nothing"),
        (leetcode, "[[1], 0]", "line 3: expected '[' to start a row"),
        (leetcode, "0 1 0\n1 1\n", "line 4: the matrix is ragged"),
        (leetcode, "3 2\n01\n11\n", "line 5: the input is cut off: it has 2 of 3 rows"),
        (leetcode, "board =\n", "line 3: the input is cut off: expected a matrix"),
        (leetcode, "[[1],\n", "line 3: the input is cut off"),
    ] {
        let outcome = judge(problem, format!("{first_case}{rest}"));
        outcome.assert_fails(1, &format!("error: standard input: case 2, {message}"));
        assert_eq!(outcome.stdout, first_answer);
    }
}
