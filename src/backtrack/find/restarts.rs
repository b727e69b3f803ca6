//! A short search that learns where a board is hard, and so soon finds a few lines that cannot be filled.
//!
//! It treats rows and columns alike, in the order known as dom/wdeg: it fills the line with the fewest
//! open squares for the times that it failed. It keeps starting afresh with what it has learned.

use super::Seen;
use crate::Random;
use crate::backtrack::{Partial, Rows};
use crate::bits::bits;
use crate::rules::{Rule, with_rule};
use std::ops::ControlFlow::{self, Break, Continue};

/// The steps of the first try, for each free line. Each later one has half as many again.
const FIRST_TRY: usize = 200;

/// A free column or row.
#[derive(Clone, Copy, Default)]
struct Line {
    /// The lines across it that it meets on an open square.
    open: u64,
    at: u32,
    /// 0 for a column, and 1 for a row.
    axis: u8,
}

struct Search {
    size: u32,
    rows: Rows,
    /// By axis and line: one more than the dead ends that it took part in.
    failures: [[u32; 64]; 2],
    steps_left: usize,
    random: Random,
}

/// A step is one line at one node, and takes about 5 ns. One seed gives one result on every machine.
pub(super) fn short_search(partial: &Partial, seed: u64, mut steps: usize) -> Seen {
    let mut lines = Vec::new();
    for (axis, residue) in (0..).zip([&partial.residue, &partial.residue.transposed()]) {
        lines.extend(bits(residue.columns).map(|at| Line {
            open: residue.open[at],
            at: at as u32,
            axis,
        }));
    }
    let (size, random) = (partial.residue.size as u32, Random::new(seed));
    // The central ones attack the most, and so should win ties.
    lines.sort_by_key(|line| (2 * line.at + 1).abs_diff(size));
    let mut room = vec![Line::default(); lines.len() * (lines.len() + 2) / 4];
    let mut search =
        Search { size, rows: partial.rows, failures: [[1; 64]; 2], steps_left: 0, random };
    let mut budget = FIRST_TRY * lines.len().max(1);
    while steps > 0 {
        search.steps_left = budget.min(steps);
        (steps, budget) = (steps - search.steps_left, budget + budget / 2);
        match with_rule!(partial.residue.rules, R => search.fill::<R>(&lines, &mut room)) {
            Continue(()) => {
                return Seen::NoSolution("a short search tried every way to fill some lines");
            }
            Break(Seen::Nothing) => {}
            Break(seen) => return seen,
        }
    }
    Seen::Nothing
}

impl Search {
    fn failures(&mut self, line: &Line) -> &mut u32 {
        &mut self.failures[usize::from(line.axis % 2)][line.at as usize % 64]
    }

    /// The line to fill next. One with a single square needs no choice, so it comes first.
    fn tightest(&mut self, lines: &[Line]) -> Option<Line> {
        let mut best: Option<(Line, u64, u64)> = None;
        for line in lines {
            let (choices, failures) =
                (u64::from(line.open.count_ones()), u64::from(*self.failures(line)));
            if choices == 0 {
                return Some(*line);
            }
            if best.is_none_or(|(_, least, most)| (choices - 1) * most < (least - 1) * failures) {
                best = Some((*line, choices, failures));
            }
        }
        best.map(|(line, ..)| line)
    }

    /// Goes on to the end only if the lines cannot be filled.
    fn fill<R: Rule>(&mut self, lines: &[Line], room: &mut [Line]) -> ControlFlow<Seen> {
        let Some(line) = self.tightest(lines) else { return Break(Seen::Solution(self.rows)) };
        let Some(steps_left) = self.steps_left.checked_sub(lines.len()) else {
            return Break(Seen::Nothing);
        };
        self.steps_left = steps_left;
        let (next, room) = room.split_at_mut(lines.len());
        let first = self.random.below32(64);
        for choice in bits(line.open.rotate_right(first)) {
            let mut queen = [(first + choice as u32) % 64; 2];
            queen[usize::from(line.axis)] = line.at;
            let mut left = 0;
            // Every rule looks the same transposed.
            for other in lines {
                let [along, across] =
                    [0, 1].map(|turn| queen[usize::from((other.axis + turn) % 2)]);
                if other.at != along {
                    let attacked = R::attacks(1 << across, [along, other.at], self.size);
                    next[left] = Line { open: other.open & !attacked, ..*other };
                    left += 1;
                }
            }
            self.rows[queen[0] as usize] = queen[1] as u8;
            self.fill::<R>(&next[..left], room)?;
        }
        *self.failures(&line) += 1;
        Continue(())
    }
}
