use super::*;

fn read(text: &str, layout: Option<&str>) -> Result<Board> {
    super::read(text, Rules::Queens, layout)
}

const SAME_BOARD: &[&str] = &[
    "...x\n....\nQ...\n....",
    "My board\nmade by hand\n\n___*\n____\nq___\n____\n",
    "_____\n...x\n....\nQ...\n....",
    "# a comment\n- - - #\n- - - -\nQ - - -\n- - - -\n",
    "  a b c d\n4 . . . x\n3 . . . .\n2 Q . . .\n1 . . . .\n  a b c d\n",
    "+-+-+-+-+\n| | | |x|\n| | | | |\n|Q| | | |\n| | | | |\n+-+-+-+-+\n",
    ",,,x\r\n,,,\r\nQ,,,\r\n,,,\r\n",
    "Board one;;;\n;;;X\n;;;\nQ;;;\n;;;\n",
    "\t\t\tx\n\t\t\t\nQ\t\t\t\n\t\t\t\n",
    "\".\",\".\",\".\",\"x\"\n\".\",\".\",\".\",\".\"\n\"Q\",\"\",\".\",\".\"\n\".\",\".\",\".\",\".\"",
    ".,.,.,x,\n.,.,.,.,\nQ,.,.,.,\n.,.,.,.,\n,,,,\n",
    "```text\n4 │ │ │ │x│\n  ├─┼─┼─┼─┤\n3 │ │ │ │ │\n2 │\x1b[1m♛\x1b[0m│ │ │ │\n1 │ │ │ │ │\n   a b c d\n```",
    "letting n = 4\nletting init = [[0, 1]]\nletting blocks = [[4,4]]",
    r#"["...x", "....", "Q...", "...."]"#,
    "# mine\nboard = [\n  '...x',\n  '....',\n  'Q...',\n  '....',\n]",
];

#[test]
fn each_layout_reads_the_same_board() {
    let expected: Board = SAME_BOARD[0].parse().unwrap();
    for text in SAME_BOARD {
        assert_eq!(
            read(text, None).map_err(|error| format!("{error:#}")),
            Ok(expected.clone()),
            "{text}"
        );
    }
}

#[test]
fn a_parameter_file_blocks_columns_and_rows_from_1() {
    let text = "language ESSENCE' 1.0\n$ two\nletting n = 3\nletting blocks = [[1,2],\n[3,3],\n]";
    assert_eq!(read(text, None).unwrap().to_string(), "..x\nx..\n...\n");
}

#[test]
fn fen_starts_at_the_top_rank() {
    let board = read("A start\n4/4/Q3/4 w - - 0 1", None).unwrap();
    assert_eq!(board.to_string(), "....\n....\nQ...\n....\n");
}

#[test]
fn blank_cells_never_make_a_smaller_board() {
    let blocked = ",,,\n,x,x,\n,x,x,\n,,,\n";
    assert_eq!(read(blocked, None).unwrap().size(), 4);
    assert!(blocked.parse::<Board>().is_err() && read(blocked, Some("grid")).is_err());
    for text in [",,,\n,x,x,\n,x,x,\n", "    \n xx \n xx \n    \n", "Q,,,\n"] {
        assert!(read(text, None).is_err(), "{text}");
    }
}

#[test]
fn a_refusal_names_the_line() {
    for (text, expected) in [
        (",,\n,#REF!,\n,,\n", "line 2, cell 2"),
        ("#N/A,,\n,,\n,,\n", "line 1, cell 1"),
        ("...\n...\n...\n.?.\n", "line 4, character 2"),
        ("letting n = 3\nletting blocks = [[0,1]]", "line 2: the block [0,1]"),
        ("letting n = 3\nletting blocked_squares = [[1,1]]", "line 2: \"blocked_squares\""),
        ("letting n = 3\nletting rooks = [[0,1]]", "line 2: \"rooks\""),
    ] {
        let error = format!("{:#}", read(text, None).unwrap_err());
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn fuzzed_boards_that_read_print_back() {
    let samples = [SAME_BOARD, &["letting n = 5\nletting blocks = [[3,3],[1,2]]"]].concat();
    crate::fuzz::mutations(&samples, |text| {
        if let Some(board) = read(text, None).ok().filter(|board| board.size() > 0) {
            assert_eq!(read(&board.to_string(), None).unwrap(), board);
        }
    });
}
