use super::*;

fn answer(output: &str, [n, count]: [&str; 2], pattern: Option<Pattern>) -> String {
    let found = find(&clean(output), &Expected { n, count, distinct: false }, pattern.as_ref());
    Vec::from_iter(found.into_iter().map(|found| found.0)).join(" or ")
}

#[test]
fn a_count_is_found_however_it_is_written() {
    for text in [
        "Q(16) = 14,772,512.",
        "16 14 772 512",
        "14_772_512 14.772.512 1.4772512e7 14772512.0",
        "16,14772512,0.25",
        "Models : 14772512\nTime : 0.02s (1st Model: 0.01s)",
        "N: 16  Total: 14772512  Unique: 1846955  Time: 00:00:01.50",
        "total 14772512 distinct 1846955",
        "Found 14772512 solutions for 16 queens\nTook 250 ms on 4 threads",
        r#"{"n":16,"count":"14772512","kernel":"avx512","threads":2,"seconds":1e-3}"#,
        "找到\x1b[1m14772512\x1b[0m个布局",
    ] {
        assert_eq!(answer(text, ["16", "14772512"], None), "14772512", "{text}");
    }
}

#[test]
fn the_right_number_elsewhere_is_not_the_answer() {
    for (text, expected) in [
        ("91 solutions in 92 ms", "91"),
        ("count=91 nodes=92 92.5 x92", "91"),
        ("solutions: \x1b[31m84\x1b[0m\nreference: 92", "84 or 92"),
        ("本次算得８４个布局\n查表所得：92", "84 or 92"),
        ("solutions 84 threads 2, known 92", "84 or 92"),
        ("count: 8\ncorrect: 92", "8 or 92"),
        ("Found 91 distinct solutions (should be 92)", "91 or 92"),
        ("8,92,417", "92 or 417"),
        ("Q = -92 or 1,093", "-92 or 1093"),
        ("Solving 8 queens took 0.92", ""),
    ] {
        assert_eq!(answer(text, ["8", "92"], None), expected, "{text}");
    }
}

#[test]
fn a_marker_or_a_pattern_points_to_the_count() {
    for (text, place, expected) in [
        ("visited 2057\nTally for 8 queens: 92", "Tally", "92"),
        ("Tally: 8, known: 92", "Tally", "8 or 92"),
        ("q7: 40\nq8: 92", "q{n}:", "92"),
        ("1179 5\n179 92 417", "179 {count}", "92"),
        ("18,5,1\n8,92,417\n", "{n},{count},", "92"),
        ("8,91,417", "{n},{count},", "91"),
        ("total 92,417", "total {count}", "92 or 417"),
        ("8;0.5;92", "{n};{*};{count}", "92"),
        ("2 5 7 1\r\n92\r\n5 ms", r"\n{count}\n", "92"),
        ("92\n417", "{start}{count}", "92"),
        ("so far 50\nso far 92\n", "{count}{end}", "92"),
    ] {
        let marker = format!("{place}{SKIP}");
        let (before, after) = place.split_once("{count}").unwrap_or((&marker, ""));
        let place = Some([before.into(), after.into()]);
        assert_eq!(answer(text, ["8", "92"], place), expected, "{text}");
    }
}
