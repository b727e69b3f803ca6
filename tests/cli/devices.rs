//! The commands on the first OpenCL device. Without one, the test says that it was skipped,
//! or fails if `QUEENCOUNT_NEEDS_DEVICE` is set.

use crate::bash;
use std::io::Write;

#[test]
fn every_command_takes_a_device() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| {
        let output = bash(line, folder.path());
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    if !run("queencount devices").1.starts_with("0  ") {
        assert!(std::env::var_os("QUEENCOUNT_NEEDS_DEVICE").is_none(), "there is no OpenCL device");
        return writeln!(std::io::stderr(), "skipped, since there is no OpenCL device").unwrap();
    }
    let mixed = "queencount 15 --shard 1/2 --ledger a --device 0; queencount 15 --shard 2/2 --ledger b; \
                 grep -q ' device=.* driver=' a && queencount audit a --all && queencount merge a b";
    let stopped = "queencount 19 --device 0 --ledger c & \
                   until grep -qs chunk= c; do sleep 0.01; done; kill -TERM $!; wait $!";
    // By default this board goes by backtracking, which no device runs.
    let board = "queencount 26 --place a2,c6,e10,g14,i18,k22,m1,o5,q9,s13";
    let alike = format!(
        "{board} --shard 1/2 --ledger d --device 0; {board} --shard 2/2 --ledger e; queencount merge d e"
    );
    for (line, status, part) in [
        (alike.as_str(), 0, "the CPU counts this job"),
        (stopped, 130, "stopped with"),
        ("queencount 0..12 --distinct --device 0", 0, "11 341\n12 1787\n"),
        (
            "queencount 8 --place b4,d5 --device 0 --format json",
            0,
            r#""count":"2","counted":"all","engine":"split""#,
        ),
        (mixed, 0, "2279184\n"),
        ("queencount estimate 15 --device 0", 0, "device-hours"),
        ("queencount bench 9 --runs 1 --device 0 --save t.json && cat t.json", 0, r#""driver": "#),
        ("queencount verify A099152 --max-n 10 --device 0", 0, "ok  recomputed n = 0 to 10"),
        ("queencount oeis A051223 --device 0", 2, "choose the device cpu"),
        ("queencount 13 --scheme stars-1 --device 0 --format json", 0, r#""recounted_on_cpu":0"#),
        ("queencount 8 --device 0 --time", 0, "; 0 uploads recounted on the CPU"),
        ("queencount 8 --device 999", 2, "there is no device 999"),
    ] {
        let (found, text) = run(line);
        assert!(found == Some(status) && text.contains(part), "{line}: {text}");
    }
    if run("queencount devices")
        .1
        .lines()
        .next()
        .unwrap()
        .ends_with("on Portable Computing Language")
    {
        let (status, text) =
            run("POCL_DEVICES='pthread pthread' queencount 15 --device 0,1 --format json");
        assert!(
            status == Some(0) && text.contains(r#""2279184""#) && text.contains(r#""2 of "#),
            "{text}"
        );
    }
}
