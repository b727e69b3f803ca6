//! Uniform solutions: a row set by its share of the count, a term by its share of that, a placement
//! of each color, and then one of the symmetries, which evens out the weights.
//!
//! A seed gives the same draws in every release, so every order here is frozen.

use crate::board::Residue;
use crate::plan::Plan;
use crate::split::checkerboard::{Checkerboard, Color, Pattern, Set};
use crate::split::cpu::{Cpu, Report};
use crate::split::{RowSets, Split, plain};
use crate::work::{Work, lock};
use crate::{Random, Square};
use std::collections::BTreeMap;
use std::sync::Mutex;

/// A row set's terms come by so many sets of `c` at a time, and there by `d`.
const SETS_AT_ONCE: usize = 128;

/// A row set that has solutions.
pub(crate) struct RowSetCount {
    chunk: usize,
    rows: Pattern,
    pub thirds: u128,
}

impl RowSets {
    /// One count gives them all, in an order that is the same on every machine.
    pub fn row_set_counts(&self, cpu: &Cpu, work: Work) -> Vec<RowSetCount> {
        let by_chunk = Mutex::new(BTreeMap::new());
        work.queue(self.chunks(), |chunk, work| {
            let (terms, sums) = (self.terms(chunk), Mutex::new(BTreeMap::new()));
            let note = |rows: Pattern, sum: u128| *lock(&sums).entry(rows).or_insert(0) += sum;
            cpu.weigh(&terms, terms.heavy(), Report::ByRowSet(&note), work);
            let (sums, all) = (lock(&sums), terms.groups.iter().flat_map(|it| &it.row_sets));
            let counts = all.filter_map(|&rows| {
                let thirds = sums.get(&rows).copied().filter(|&sum| sum > 0)?;
                Some(RowSetCount { chunk, rows, thirds })
            });
            lock(&by_chunk).insert(chunk, Vec::from_iter(counts));
        });
        std::mem::take(&mut *lock(&by_chunk)).into_values().flatten().collect()
    }

    /// Visits a row set's terms, each with its thirds and a way to get its two colors' boards.
    pub fn visit_terms(
        &self,
        &RowSetCount { chunk, rows, .. }: &RowSetCount,
        mut visit: impl FnMut(u128, &dyn Fn() -> [Residue; 2]),
    ) {
        let terms = self.terms(chunk);
        let Some(group) = terms.groups.iter().find(|it| it.row_sets.contains(&rows)) else {
            return;
        };
        let terms = terms.within(terms.column_weights[group.column_weights].support.clone());
        let weights = &terms.column_weights[group.column_weights];
        let [all_c, all_d] = [0, 1].map(|parity| terms.own_sets(Color::White, parity));
        for (first, all_c) in (0..).step_by(SETS_AT_ONCE).zip(all_c.chunks(SETS_AT_ONCE)) {
            let mut products = Vec::from_iter(plain::products(&self.board, rows, [all_c, &all_d]));
            products.sort_by_key(|&([c, d], _)| [d, c]);
            for ([c, d], term) in products {
                let weight = group.weight * u32::from(weights.get([first + c, d]));
                let boards =
                    || Color::BOTH.map(|color| self.half(color, rows, [all_c[c], all_d[d]]));
                visit(u128::from(weight) * term, &boards);
            }
        }
    }

    /// One color's lines and squares, given white's sets.
    fn half(&self, color: Color, rows: [Set; 2], columns: [Set; 2]) -> Residue {
        let Checkerboard { residue, .. } = &self.board;
        let [rows, columns] =
            [(&self.board.rows, rows), (&self.board.columns, columns)].map(|(lines, white)| {
                [0, 1].map(|parity| {
                    let set = lines[parity].own(color, white[parity]);
                    lines[parity].members(set).map(|line| 1 << line).sum::<u64>()
                })
            });
        let open =
            std::array::from_fn(|column| residue.open[column] & rows[color.row_parity(column % 2)]);
        Residue { columns: columns[0] | columns[1], rows: rows[0] | rows[1], open, ..*residue }
    }

    /// A random symmetry of the weights, from the squares of those boards to the given board's.
    pub fn random_symmetry(&self, random: &mut Random) -> impl Fn(Square) -> Square + use<'_> {
        let members = self.symmetries();
        let symmetry = members[random.below32(members.len() as u32) as usize];
        move |square| self.image(square, symmetry)
    }
}
