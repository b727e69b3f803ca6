use super::*;

/// Each has these two solutions for n = 4, in the named layout.
const TWO_SOLUTIONS: &[(&str, &str)] = &[
    (
        "rows",
        "4-Queens solutions\n1 3 0 2\n2 0 3 1\n2 solutions found\nTotal: 2 solutions in 0.01 s",
    ),
    ("rows", "q1,q2,q3,q4\n2,4,1,3\n3,1,4,2"),
    ("rows", "\"1\";\"3\";\"0\";\"2\";\n;;;;\n\"2\";\"0\";\"3\";\"1\";"),
    ("rows", "1) 1 3 0 2\n#2: 2.0 0.0 3.0 1.0"),
    ("rows", "1. [1 3 0 2]\nSolution 2 (2, 0, 3, 1)"),
    ("rows", "4\n1 3 0 2\n2 0 3 1\n2"),
    ("rows", "1\n3\n0\n2\n\n2\n0\n3\n1"),
    ("rows", "[[1,3,0,2],\n [2,0,3,1]]"),
    ("rows", "{{2, 4, 1, 3}, {3, 1, 4, 2}}"),
    ("rows", "{\n\"n\": 4, \"count\": 2,\n\"solutions\": [[1,3,0,2], [2,0,3,1]]\n}"),
    (
        "rows",
        "q = array1d(1..4, [2, 4, 1, 3]);\n----------\nq = [3, 1, 4, 2];\n----------\n==========\n% time: 1 s",
    ),
    ("rows", "Qs = [2, 4, 1, 3] ;\nQs = [3, 1, 4, 2] ;\nfalse."),
    (
        "rows",
        "n = 4;\nBest (0 conflicts): [1, 3, 0, 2]\nn=4: array([2, 0, 3, 1], dtype=int32)\nTime: 00:00:01\nNodes: 1,234",
    ),
    (
        "rows",
        "?- queens(4, Qs).\nSolution 1 (n = 4): 1 3 0 2\n2 0 3 1\nStarted 2026-12-27T06:45:36",
    ),
    ("rows", "[1] 2 4 1 3\n[[2]]\n[1] 3 1\n[3] 4 2"),
    ("rows", "     [,1] [,2] [,3] [,4]\n[1,]    2    4    1    3\n[2,]    3    1    4    2"),
    ("rows", "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",2,4,1,3\n\"2\",3,1,4,2"),
    ("rows", "id,q1,q2,q3,q4\n1,1,3,0,2\n2,2,0,3,1"),
    (
        "rows",
        "1.0e+00 3.0e+00 0.0e+00 2.0e+00\n[np.int64(2), np.int64(0), np.int64(3), np.int64(1)]",
    ),
    ("rows", "```text\n[1. 3. 0. 2.]\nc(3, 1, 4, 2)\n```"),
    (
        "pairs",
        "   row  col\n0    0    1\n1    1    3\n2    2    0\n3    3    2\n\n0  2\n1  0\n2  3\n3  1\ndtype: int64",
    ),
    (
        "matrix",
        "q = \n[| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0\n |];\n----------\nq = array2d(1..4, 1..4, [false, false, true, false, true, false, false, false, false, false, false, true, false, true, false, false]);",
    ),
    ("grid", "1Q2/3Q/Q3/2Q1 w - - 0 1\nSolution 2: 2Q1/Q3/3Q/1Q2"),
    (
        "grid",
        "  0 1 2 3\n ┌─┬─┬─┬─┐\n0│ │♛│ │ │\n1│ │ │ │♛│\n2│♛│ │ │ │\n3│ │ │♛│ │\n\n. . \x1b[32mQ\x1b[0m .\nQ . . .\n. . . Q\n. Q . .\na b c d",
    ),
    ("rows", "   0  1  2  3\n0  1  3  0  2\n1  2  0  3  1"),
    ("pairs", "{0: 1, 1: 3, 2: 0, 3: 2}\nPositions (row, col): [(0, 2), (1, 0), (2, 3), (3, 1)]"),
    ("rows", "[array([1, 3, 0, 2]), array([2, 0, 3, 1], dtype=int32)]"),
    (
        "grid",
        "[['.' 'Q' '.' '.']\n ['.' '.' '.' 'Q']\n ['Q' ' ' ' ' ' ']\n [' ' ' ' 'Q' ' ']]\n2Q1/Q3/3Q/1Q2",
    ),
    ("rows", ",0,1,2,3\n0,1,3,0,2\n1,2,0,3,1"),
    ("matrix", "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n\n0,0,1,0\n1,0,0,0\n0,0,0,1\n0,1,0,0"),
    (
        "matrix",
        "[[0 1 0 0]\n [0 0 0 1]\n [1 0 0 0]\n [0 0 1 0]]\n[0,0,1,0]\n[1,0,0,0]\n[0,0,0,1]\n[0,1,0,0]",
    ),
    ("pairs", "[(0, 1), (1, 3), (2, 0), (3, 2)]\n(1,3) (2,1) (3,4) (4,2)"),
    ("pairs", "column,row\n0,1\n1,3\n2,0\n3,2\n0,2\n1,0\n2,3\n3,1"),
    ("pairs", "S = [1/2, 2/4, 3/1, 4/3] ;\nS = [1-3, 2-1, 3-4, 4-2]."),
    (
        "atoms",
        "clingo version 5.4.0\nSolving...\nAnswer: 1\nqueen(1,2) queen(2,4) queen(3,1) queen(4,3)\n\
      Answer: 2\nq(1,3).\nq(2,1).\nq(3,4).\nq(4,2).\nSATISFIABLE\nModels : 2\n\
      Time : 0.003s (Solving: 0.00s 1st Model: 0.00s Unsat: 0.00s)",
    ),
    ("rows", "[1, 3, 0, 2]\n.Q..\n...Q\nQ...\n..Q.\n[2, 0, 3, 1]\n..Q.\nQ...\n...Q\n.Q.."),
    ("grid", ". 1 . .\n. . . 1\n1 . . .\n. . 1 .\n\n..1.\n1...\n...1\n.1.."),
    (
        "atoms",
        r#"{"Solver": "clingo 5", "Input": ["q.lp"], "Call": [{"Witnesses": [{"Value": ["q(1,2)", "q(2,4)",
        "q(3,1)", "q(4,3)"]}, {"Value": ["q(1,3)", "q(2,1)", "q(3,4)", "q(4,2)"]}]}], "Calls": 1}"#,
    ),
    ("atoms", "a2 b4 c1 d3\nA3, B1, C4, D2"),
    ("grid", r#"[[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]]"#),
    ("grid", "[['.Q..', '...Q', 'Q...', '..Q.'], ['..Q.', 'Q...', '...Q', '.Q..']]"),
    ("grid", "_ X _ _\n_ _ _ X\nX _ _ _\n_ _ X _\n\n* * Q *\nQ * * *\n* * * Q\n* Q * *"),
    ("grid", ",Q,,\n,,,Q\nQ,,,\n,,Q,\n,,,\n0010\n1000\n0001\n0100"),
    (
        "grid",
        "  1 2 3 4\n4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n\n+-+-+-+-+\n|#|#|Q|#|\n+-+-+-+-+\n|Q|#|#|#|\n|#|#|#|Q|\n|#|Q|#|#|",
    ),
];

fn outcome(text: &str, layout: Option<&str>) -> String {
    match check(text.as_bytes(), Rules::Queens, layout) {
        Ok(Report { fault: Some(Fault { line, .. }), layouts, .. }) => {
            format!("line {line} fails as {}", layouts[0].0)
        }
        Ok(Report { solutions, sizes, layouts, .. }) => {
            format!("{solutions} of {sizes:?} as {}", layouts[0].0)
        }
        Err(error) => format!("refused: {error:#}"),
    }
}

fn assert_outcomes(cases: impl IntoIterator<Item = (&'static str, String)>) {
    let differs = |(text, expected): (&str, String)| {
        let found = outcome(text, None);
        (!found.starts_with(&expected)).then(|| format!("{text:?}: {found}, not {expected}"))
    };
    let wrong = Vec::from_iter(cases.into_iter().filter_map(differs));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_layout_reads_the_same_solutions() {
    assert_outcomes(
        TWO_SOLUTIONS.iter().map(|&(layout, text)| (text, format!("2 of {{4}} as {layout}"))),
    );
}

#[test]
fn what_only_looks_like_a_second_layout_is_none() {
    let one_a_line = queencount::Solution::construct(1102).unwrap().unwrap().to_string();
    assert_eq!(outcome(&one_a_line.replace(' ', "\n"), None), "1 of {1102} as rows");
    assert_outcomes([
        ("0 2 4 1 3\nQ....\n..Q..\n....Q\n.Q...\n...Q.", "1 of {5}".into()),
        ("c1,c2", "refused: there are no solutions".into()),
    ]);
}

#[test]
fn a_wrong_solution_fails_in_its_own_layout() {
    let cases = [
        ("1 3 0 2\n0 1 2 3", "line 2 fails as rows"),
        ("n=8: [1, 3, 0, 2]", "line 1 fails as rows"),
        ("1 3 0 2\n0: 0\n1: 1\n2: 2\n3: 3", "line 5 fails as atoms"),
        ("0 2 4 1 5 3", "line 1 fails as rows"),
        ("1 3 0 2\n#2: 0 1 2 3", "line 2 fails as rows"),
        (r#"{"n":8,"rows":[1,3,0,2]}"#, "line 1 fails as rows"),
        ("[1] 2 4 1 3\n[1] 1 2 3 4", "line 2 fails as rows"),
        ("1 3 0 2\nQ3/1Q2/2Q1/3Q", "line 2 fails as grid"),
        ("a2 b4 c1 d3\na1 a2 a3 a4", "line 2 fails as atoms"),
        ("1 1 0 0\n0 0 0 1\n0 0 0 0\n0 0 1 0", "line 4 fails as matrix"),
        ("0 0\n1 1\n2 2\n3 3", "line 4 fails as pairs"),
        ("queen(1,2) queen(2,4) queen(4,3)", "line 1 fails as atoms"),
        ("1 3 0 2\n\nqueen(1,1).\nqueen(2,2).\nqueen(3,3).\nqueen(4,4).", "line 6 fails as atoms"),
        ("X...\n.X..\n..X.\n...X", "line 4 fails as grid"),
    ];
    assert_outcomes(cases.map(|(text, expected)| (text, expected.into())));
}

#[test]
fn what_could_be_data_is_never_skipped() {
    let bad_second_lines = [
        "1,3,0,2\n#DIV/0!,0,3,1",
        "1,3,0,2\n#N/A,#N/A,#N/A,#N/A",
        "1,3,0,2\nNaN,0,3,1",
        "0,2,4,1,3\n1,3,0,2,",
        "1,3,0,2\n2,,3,1",
        "1,3,0,2\n[2,null,3,1]",
        "1 3 0 2\n[2, 0, 3, 1",
        "1 3 0 2\n8",
        "1 3 0 2\n2031",
        "a,b,c,d,e\n1,3,0,2,",
        "x.\nxx",
        "1 3 0 2\n([0, 2, 4, 1], 3)",
        "a2 b4 c1 d3\nSolution 2 a1 b2 c3 d4",
        "1 3 0 2\nx0=1 x1=2 x2=0 x3=3",
        "1,3,0,2\nNA,1,4,NA",
        "1,3,0,2\nnan,nan,nan,nan",
        "1 3 0 2\n2 0 three 1",
        "1 3 0 2\n{\"n\":4,\"rows\":[]}",
        "1 3 0 2\n[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
        "1 3 0 2\nSolution 2: 1133",
        "1 3 0 2\nAlso 2013",
        "1 3 0 2\nb d c a",
        "1 3 0 2\nK3/1Q2/2Q1/3Q",
        "1 3 0 2\nv -1 -2 3 -4 5 0",
        "1 3 0 2\n{\"a\":0,\"b\":1,\"c\":2,\"d\":3}",
    ];
    assert_outcomes(bad_second_lines.map(|text| (text, "refused: line 2".into())));
}

#[test]
fn an_unknown_layout_is_refused_and_never_called_wrong() {
    let unknown = [
        "1 3 0 2\nQueen 1: row 1\nQueen 2: row 2\nQueen 3: row 3\nQueen 4: row 4",
        " Q\n   Q\nQ\n  Q",
        " Q .\n. .Q\nQ. .\n. Q ",
        "| |Q| | |",
        ".Q..   ..Q.\n...Q   Q...\nQ...   ...Q\n..Q.   .Q..",
        "0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0",
        "0 1 1 3 2 0 3 2",
        "1 7 8 14",
        "rows = [0, 1, 2, 3]\ncols = [1, 3, 0, 2]",
        "2413\n3142",
    ];
    assert_outcomes(unknown.map(|text| (text, "refused: line".into())));
}

#[test]
fn readings_that_disagree_need_the_flag() {
    for (text, layout) in
        [("5 0 2 4 1 3", "sized"), ("1,1,3,0,2", "numbered"), ("0,1,2,3\n1,3,0,2", "headed")]
    {
        let refusal = outcome(text, None);
        assert!(refusal.contains("line 1 reads two ways") && refusal.contains(layout), "{refusal}");
        assert!(outcome(text, Some(layout)).starts_with("1 of"));
        assert_eq!(outcome(text, Some("rows")), "line 1 fails as rows");
    }
}

#[test]
fn fuzzed_solutions_pass_or_are_refused_with_a_place() {
    let samples = Vec::from_iter(TWO_SOLUTIONS.iter().map(|&(_, text)| text));
    crate::fuzz::mutations(&samples, |text| match check(text.as_bytes(), Rules::Queens, None) {
        Ok(Report { fault: None, sizes, .. }) => {
            assert!(!sizes.contains(&2) && !sizes.contains(&3))
        }
        Ok(_) => {}
        Err(error) => assert!(error.to_string().contains("line"), "{error}"),
    });
}
