//! Uniform samples. A draw is a rank among all solutions, and draws share the counting that tells
//! which share of them each rank lies in.

use crate::backtrack::{self, Partial, Rows, tightest};
use crate::bits::bits;
use crate::board::{MAX_DRAWS, Residue};
use crate::error::unsupported;
use crate::plan::Plan;
use crate::split::{self, Cpu, RowSetCount, RowSets};
use crate::work::{Mode, Work};
use crate::{Board, Control, Counter, Error, Job, Kernel, Random, Solution, Square};
use rayon::prelude::*;

/// Which engine draws. A count's own choice may be tuned, and this one may not.
fn is_by_split(residue: &Residue) -> bool {
    let is_cheaper = |by_split: f64| by_split < backtrack::guess_cost(residue, by_split);
    split::takes(residue)
        && residue.queens_left() > 12
        && (residue.is_empty_board() || is_cheaper(split::guess_cost(residue)))
}

struct Draw {
    /// Within the share at hand.
    rank: u128,
    /// Its place in the sample.
    place: usize,
    /// For any choice below its rank.
    seed: u64,
    rows: Option<Rows>,
}

/// So many solutions, drawn uniformly and with replacement, or none if the board has none.
///
/// One seed gives the same draws on every machine and any number of threads. Up to 10⁷ cost a few
/// counts, on the caller's rayon pool. The control's progress is that of the first.
///
/// ```
/// use queencount::{Board, Control, random_solutions};
///
/// let draw = |seed| random_solutions(&Board::new(14)?, 3, seed, &Control::new());
/// assert!(draw(1)?.len() == 3 && draw(1)? == draw(1)? && draw(1)? != draw(2)?);
/// # Ok::<(), queencount::Error>(())
/// ```
/// # Errors
/// If too many are asked for, or it is cancelled.
pub fn random_solutions(
    board: &Board,
    amount: usize,
    seed: u64,
    control: &Control,
) -> Result<Vec<Solution>, Error> {
    if amount > MAX_DRAWS {
        return unsupported(format!(
            "a sample has up to {MAX_DRAWS} solutions: draw several, by other seeds"
        ));
    }
    let root = Partial::of(board);
    let job = Job::of_residue(&Counter::new(), &root.residue)?;
    let drawn = if amount == 0 || job.proof_of_zero().is_some() {
        control.unless_cancelled(Vec::new())?
    } else if is_by_split(&root.residue) {
        by_split(&root, amount, seed, control)?
    } else {
        let mut draws = draws_below(job.count(control)?.total(), amount, seed);
        by_subtrees(&root, &mut draws, control);
        in_order(draws, control)?
    };
    Ok(drawn.iter().map(|rows| root.solution(rows)).collect())
}

/// So many draws by the color split, or none if the board has no solution.
pub fn by_split(
    root: &Partial,
    amount: usize,
    seed: u64,
    control: &Control,
) -> Result<Vec<Rows>, Error> {
    let (plan, cpu) = (RowSets::new(&root.residue, true), Cpu::new(Kernel::Auto));
    let counts = control
        .unless_cancelled(plan.row_set_counts(&cpu, Work::begin(control, Mode::Parallel)))?;
    let mut draws = draws_below(counts.iter().map(|count| count.thirds).sum(), amount, seed);
    let mut left = Dealer(&mut draws, 0);
    let shares = Vec::from_iter(counts.iter().map(|count| (count, left.deal(count.thirds))));
    let wanted =
        shares.into_par_iter().filter(|(_, draws)| !draws.is_empty() && !control.is_cancelled());
    wanted.for_each(|(count, draws)| by_terms(root, &plan, count, draws));
    in_order(draws, control)
}

/// Random ranks, the least first.
fn draws_below(total: u128, amount: usize, seed: u64) -> Vec<Draw> {
    let mut random = Random::new(seed);
    let draw =
        |place| Draw { rank: random.below128(total), place, seed: random.draw(), rows: None };
    let mut draws = Vec::from_iter((0..amount).filter(|_| total > 0).map(draw));
    draws.sort_by_key(|draw| draw.rank);
    draws
}

fn in_order(mut draws: Vec<Draw>, control: &Control) -> Result<Vec<Rows>, Error> {
    draws.sort_by_key(|draw| draw.place);
    // A rank that fell in no share would mean that two counts of one thing differ.
    control
        .unless_cancelled(draws.into_iter().map(|draw| draw.rows).collect::<Option<_>>())?
        .ok_or(Error::Inconsistent)
}

/// Draws in order of rank, and the ranks that earlier shares have taken.
struct Dealer<'a>(&'a mut [Draw], u128);

impl<'a> Dealer<'a> {
    /// The draws that fall in the next share, with their ranks within it.
    fn deal(&mut self, size: u128) -> &'a mut [Draw] {
        let start = self.1;
        self.1 += size;
        let inside = self.0.iter().take_while(|draw| draw.rank < self.1).count();
        let draws = self.0.split_off_mut(..inside).expect("they were counted");
        draws.iter_mut().for_each(|draw| draw.rank -= start);
        draws
    }
}

fn by_subtrees(partial: &Partial, draws: &mut [Draw], control: &Control) {
    if draws.is_empty() || control.is_cancelled() {
        return;
    }
    if partial.residue.queens_left() <= 12 {
        let found = partial.solutions();
        for draw in draws {
            draw.rows = found.get(draw.rank as usize).copied();
        }
        return;
    }
    let mut left = Dealer(draws, 0);
    let mut shares = Vec::new();
    for child in
        tightest::tightest_line(&partial.residue).into_iter().map(|queen| partial.with(queen))
    {
        if !left.0.is_empty() {
            let size =
                backtrack::completions(&child.residue, Kernel::Auto, Work::unwatched(control));
            shares.push((child, left.deal(size)));
        }
    }
    shares.into_par_iter().for_each(|(child, draws)| by_subtrees(&child, draws, control));
}

fn by_terms(root: &Partial, plan: &RowSets, row_set: &RowSetCount, draws: &mut [Draw]) {
    let placements = |residue: Residue| {
        let mut found: Vec<Vec<Square>> = Vec::new();
        let queens = |rows: &Rows| {
            bits(residue.columns).map(|column| Square::new(column, rows[column].into())).collect()
        };
        tightest::visit(&residue, [0; 64], |rows| found.push(queens(rows)));
        found
    };
    let mut left = Dealer(draws, 0);
    plan.visit_terms(row_set, |size, colors| {
        let draws = left.deal(size);
        if draws.is_empty() {
            return;
        }
        let colors = colors().map(placements);
        for draw in draws {
            let mut random = Random::new(draw.seed);
            let image = plan.random_symmetry(&mut random);
            let mut rows = root.rows;
            for placements in &colors {
                let queens = &placements[random.below(placements.len())];
                queens
                    .iter()
                    .map(|&queen| image(queen))
                    .for_each(|queen| rows[queen.column] = queen.row as u8);
            }
            draw.rows = Some(rows);
        }
    });
}
