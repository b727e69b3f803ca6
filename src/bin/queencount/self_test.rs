//! Checks every scheme and kernel of this machine against each other, and against the textbook.

use anyhow::Result;
use queencount::{Board, Control, Counter, Device, Engine, Job, Kernel, Square, textbook};
use serde::Serialize;
use std::ops::ControlFlow::Continue;

#[derive(Serialize)]
pub struct Report {
    pub kernels: Vec<String>,
    pub boards: usize,
    pub disagreements: Vec<String>,
}

/// The first size that every scheme takes. The next would take the textbook half a second.
const TEXTBOOK_SIZE: usize = 12;

fn boards() -> Result<Vec<Board>> {
    let mut boards: Vec<Board> = (0..=13).map(Board::new).collect::<Result<_, _>>()?;
    let mut random = queencount::Random::new(1);
    for (size, queens, blocks) in [(14, 0, 20), (15, 1, 30), (16, 2, 10), (24, 11, 0), (32, 19, 0)]
    {
        let mut board = Board::new(size)?;
        // Queens taken from a solution leave at least one.
        let mut solution: Vec<Square> =
            queencount::solve(&board).iter().flat_map(|solution| solution.queens()).collect();
        random.shuffle(&mut solution);
        solution[..queens].iter().try_for_each(|&queen| board.place(queen))?;
        let squares = (0..blocks).map(|_| Square::new(random.below(size), random.below(size)));
        squares
            .filter(|square| !solution.contains(square))
            .try_for_each(|square| board.block(square))?;
        boards.push(board);
    }
    Ok(boards)
}

/// Chunks of sizes that are too large to count here. Those of necklaces lie in thin classes, one where black
/// is heavy and one where white is. That of stars has long lists of states.
const LARGE_CHUNKS: [(&str, usize, usize); 3] =
    [("necklaces-1", 23, 600), ("necklaces-1", 23, 3600), ("stars-1", 24, 300)];

fn large_pieces(ways: &[(String, Counter)]) -> Result<Vec<String>> {
    let mut disagreements = Vec::new();
    for (kernel, counter) in ways {
        for (scheme, size, chunk) in LARGE_CHUNKS {
            let job = Job::new(&counter.clone().scheme(scheme.parse()?), &Board::new(size)?)?;
            let [fast, plain] = job.check_piece(chunk, 1, &Control::new())?.unwrap_or_default();
            if fast != plain || plain == 0 {
                let piece = format!("n = {size}: a piece of chunk {chunk} of {scheme}");
                disagreements
                    .push(format!("{piece} gives {fast} on {kernel}, but {plain} by plain search"));
            }
        }
    }
    Ok(disagreements)
}

pub fn run(device: &Device) -> Result<Report> {
    let (boards, mut disagreements) = (boards()?, Vec::new());
    let mut ways =
        Vec::from_iter(Kernel::available().map(|it| (it.to_string(), Counter::new().kernel(it))));
    ways.extend(
        (!device.is_cpu())
            .then(|| (format!("device {device}"), Counter::new().device(device.clone()))),
    );
    for board in &boards {
        let mut answers = Vec::new();
        for (kernel, counter) in &ways {
            let methods = [false, true].into_iter().flat_map(|symmetry| {
                let schemes = counter.clone().symmetry(symmetry).schemes(board);
                schemes.into_iter().map(move |scheme| (scheme, symmetry))
            });
            let is_device = kernel.starts_with("device");
            for (scheme, symmetry) in
                methods.filter(|it| !is_device || it.0.engine() == Engine::Split)
            {
                let counter = counter.clone().scheme(scheme).symmetry(symmetry);
                let count = counter.distinct(board.is_empty()).count(board)?;
                let name = format!(
                    "{} ({scheme}) on {kernel}{}",
                    scheme.engine(),
                    if symmetry { "" } else { " without symmetry" }
                );
                let distinct = count
                    .distinct()
                    .map_or(String::new(), |distinct| format!(" ({distinct} distinct)"));
                answers.push((name, format!("{}{distinct}", count.total())));
            }
        }
        let (first, expected) = &answers[0];
        if board.is_empty() && board.size() <= TEXTBOOK_SIZE {
            let n = board.size();
            for (name, total) in [
                ("arrays", textbook::by_arrays(n)?),
                ("masks", textbook::by_masks(n, |_| Continue(()))?),
            ] {
                if expected.split(' ').next() != Some(&total.to_string()) {
                    disagreements.push(format!(
                        "n = {n}: the textbook's {name} give {total}, but {first} gives {expected}"
                    ));
                }
            }
        }
        let differing = answers.iter().filter(|(_, answer)| answer != expected);
        disagreements.extend(differing.map(|(name, answer)| {
            format!("n = {}: {name} gives {answer}, but {first} gives {expected}", board.size())
        }));
    }
    disagreements.extend(large_pieces(&ways)?);
    let kernels = ways.into_iter().map(|(name, _)| name).collect();
    Ok(Report { kernels, boards: boards.len(), disagreements })
}
