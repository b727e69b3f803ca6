//! Counts by square: each match's weight goes to the queens of its outer placement.
//!
//! Both colors fill a table, and each is weighed by the other's. A second pass swaps the inner
//! and the outer lattices, so that the even columns get their turn.

use super::RowSets;
use super::class::overlap;
use super::lists::{self, Lists};
use super::patch::{Patch, RowSet};
use crate::plan::Plan;
use crate::simd::Simd;
use crate::split::join::{Join, Purpose, SPARE_WEIGHTS, Side, WEIGHT_BITS, Weights, tile_width};
use crate::split::lattice::{self, Color};
use crate::work::{Pool, Work, lock};
use crate::{Error, Square};
use std::ops::Range;
use std::sync::Mutex;

const COLORS: [Color; 2] = [Color::White, Color::Black];

/// Thirds for each square, column by column. `None` once a cell has outgrown 16 bits.
type Sums = Mutex<Option<Vec<u128>>>;

impl RowSets {
    /// The solutions with a queen on each free square, column by column. `None` if it cannot tell.
    pub fn squares<S: Simd>(&self, simd: S, work: Work) -> Result<Option<Vec<u128>>, Error> {
        let (size, control) = (self.board.residue.size, work.control());
        let sums = Mutex::new(Some(vec![0; size * size]));
        let both_passes = |patch: &Patch, row_sets: Vec<RowSet>, work: Work| {
            work.sum_in_turn(2, |parity, work| pass(simd, patch, &row_sets, parity, &sums, work))
        };
        work.queue(self.chunks(), |chunk, work| {
            lists::sum_within_budget(&self.patch(chunk), work, &both_passes);
        });
        let Some(weighted) = control.unless_cancelled(lock(&sums).take())? else { return Ok(None) };

        // A weighted term stands for its images, so each of those gets its share.
        let symmetries = self.symmetry.members();
        let mut shares = vec![0; size * size];
        for (place, sum) in weighted.into_iter().enumerate() {
            for &symmetry in symmetries {
                let image = self.image(Square::new(place / size, place % size), symmetry);
                shares[image.column * size + image.row] += sum;
            }
        }
        let parts = 3 * symmetries.len() as u128;
        let whole =
            |sum: u128| sum.is_multiple_of(parts).then_some(sum / parts).ok_or(Error::Inconsistent);
        shares.into_iter().map(whole).collect::<Result<_, _>>().map(Some)
    }
}

/// Credits the squares in the columns of one parity.
fn pass<S: Simd>(
    simd: S,
    patch: &Patch,
    row_sets: &[RowSet],
    outer_parity: usize,
    sums: &Sums,
    work: Work,
) -> u128 {
    if lock(sums).is_none() {
        return 0;
    }
    let size = patch.board.residue.size;
    let lists = work.map(&COLORS, |&color| {
        Lists::new(simd, patch, color, outer_parity, Purpose::FillOrCredit, &work)
    });
    let all_inner = &patch.columns[1 - outer_parity];
    let width = tile_width::<S>(size, None, all_inner.len()).next_multiple_of(S::LANES);
    let buffers = Pool::new();
    work.sum(all_inner.len().div_ceil(width), |index, work| {
        let first = all_inner.start + index * width;
        let ranks = first..all_inner.end.min(first + width);
        let tiles = work.map(&lists, |lists| lists.tiles(simd, patch, &ranks, &work));
        work.sum(row_sets.len(), |row_set, work| {
            let row_set = &row_sets[row_set];
            let sides = [0, 1]
                .map(|color| lists[color].side(patch, row_set, &tiles[color], work.control()));
            let tile = Tile { patch, row_set, sides, outer_parity, ranks: ranks.clone(), width };
            let make = || Buffers { simd, join: Join::new(simd, size), tables: Default::default() };
            let credits = buffers.lend(make, |buffers| buffers.credits(&tile));
            let mut sums = lock(sums);
            match (sums.as_mut(), credits) {
                (Some(sums), Some(credits)) => sums
                    .iter_mut()
                    .zip(credits)
                    .for_each(|(sum, credit)| *sum += patch.class.unit() * credit),
                _ => *sums = None,
            }
            0
        })
    })
}

/// The terms of one row set whose inner column sets have some ranks.
struct Tile<'a> {
    patch: &'a Patch<'a>,
    row_set: &'a RowSet,
    sides: [Side<'a>; 2],
    outer_parity: usize,
    ranks: Range<usize>,
    width: usize,
}

impl Tile<'_> {
    /// The places in the tile that the row set has terms for.
    fn wanted(&self) -> Range<usize> {
        let own = overlap(&self.row_set.columns[1 - self.outer_parity], &self.ranks);
        own.start - self.ranks.start..own.end - self.ranks.start
    }

    /// Each term's weight, in a row for each of the patch's outer column sets.
    fn weights(&self) -> Vec<u16> {
        let Self { patch, row_set, outer_parity, width, .. } = *self;
        let ([a, b], all_outer) = (row_set.ranks, &patch.columns[outer_parity]);
        let mut weights = vec![0; all_outer.len() * width];
        for outer in row_set.columns[outer_parity].clone() {
            let row = &mut weights[(outer - all_outer.start) * width..];
            for place in self.wanted() {
                let inner = self.ranks.start + place;
                let [c, d] = if outer_parity == 1 { [inner, outer] } else { [outer, inner] };
                row[place] = patch.class.weight([a, b, c], patch.class.ties(a, d));
            }
        }
        weights
    }
}

struct Buffers<S: Simd> {
    simd: S,
    join: Join<S>,
    /// For each color, one table after another, each a vector wide.
    tables: [Vec<S::Vector>; 2],
}

impl<S: Simd> Buffers<S> {
    fn credits(&mut self, tile: &Tile) -> Option<Vec<u128>> {
        let (size, wanted) = (tile.patch.board.residue.size, tile.wanted());
        if wanted.is_empty() {
            return Some(Vec::new());
        }
        let rows = tile.patch.columns[tile.outer_parity].len();
        let mut greatest = [0; 2];
        for ((tables, side), greatest) in self.tables.iter_mut().zip(tile.sides).zip(&mut greatest)
        {
            tables.resize(tile.width / S::LANES * rows, self.simd.zero());
            for (first, table) in (0..).step_by(S::LANES).zip(tables.chunks_mut(rows)) {
                self.join.restart(false);
                *greatest = self.join.fill(side, first, &wanted, table).max(*greatest);
            }
            match *greatest {
                0 => return Some(Vec::new()),
                u16::MAX => return None,
                _ => {}
            }
        }
        let weights = tile.weights();
        let heaviest = u32::from(weights.iter().copied().max().unwrap_or(0));
        let mut credits = vec![0; size * size];
        let mut digits = vec![0; weights.len() + SPARE_WEIGHTS];
        for color in 0..2 {
            let most = heaviest * u32::from(greatest[1 - color]);
            for shift in [0, WEIGHT_BITS].into_iter().filter(|shift| most >> shift > 0) {
                for (vector, cells) in
                    S::lanes16(&self.tables[1 - color]).chunks(S::LANES).enumerate()
                {
                    let start = vector % rows * tile.width + vector / rows * S::LANES;
                    for ((digit, &weight), &cell) in
                        digits[start..].iter_mut().zip(&weights[start..]).zip(cells)
                    {
                        *digit = ((u32::from(weight) * u32::from(cell)) >> shift) as u16
                            % (1 << WEIGHT_BITS);
                    }
                }
                self.join.restart(false);
                let weights = Weights { cells: &digits, width: tile.width };
                self.join.credit(tile.sides[color], &wanted, weights, &mut |diagonals, amount| {
                    let square = lattice::square(size, COLORS[color], diagonals);
                    credits[square.column * size + square.row] += u128::from(amount) << shift;
                });
            }
        }
        Some(credits)
    }
}
