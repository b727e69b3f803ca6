//! The tables that some terms need, and which of them weigh which.

use super::checkerboard::{Color, INNER, OUTER, Pattern, Set};
use super::moments::least_column_spread;
use super::schemes::pattern::Axis;
use super::terms::{RowGroup, Terms, hull};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// The name of a table: a color's own rows on its inner lattice, and on its outer one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rows {
    pub inner: Set,
    pub outer: Set,
}

/// A table that is weighed, and the other color's tables that it is weighed by.
pub struct Weighed {
    pub rows: Rows,
    /// White's rows in the row sets that have this table. Unshared, there is one.
    pub row_sets: SmallVec<[Pattern; 4]>,
    /// The other color's table in each of those. If each comes twice, it is listed once.
    pub lights: SmallVec<[Rows; 4]>,
    /// The spread that the moment bound asks of the heavy color's columns.
    pub needed: i64,
    /// The weight of its [`RowGroup`], and the place of its column weights.
    row_weight: u32,
    pub column_weights: usize,
}

impl Weighed {
    /// What each of its lights weighs.
    pub fn weight(&self) -> u32 {
        self.row_weight * (self.row_sets.len() / self.lights.len()) as u32
    }
}

/// A row set and its mirror image often have the same two tables, and one product does for both.
fn paired(mut lights: SmallVec<[Rows; 4]>) -> SmallVec<[Rows; 4]> {
    lights.sort_unstable();
    match lights.chunks(2).all(|pair| matches!(pair, [one, other] if one == other)) {
        true => lights.into_iter().step_by(2).collect(),
        false => lights,
    }
}

/// The least spread that any of these tables needs, if there is one.
pub fn least_needed(groups: &[Vec<Weighed>]) -> Option<i64> {
    groups.iter().flatten().map(|table| table.needed).min()
}

/// The light tables that some heavy ones need, in order.
pub fn lights_of(tables: &[&Weighed]) -> Vec<Rows> {
    Vec::from_iter(BTreeSet::from_iter(tables.iter().flat_map(|table| &table.lights).copied()))
}

impl Terms<'_> {
    /// The terms of only the row sets that have these tables.
    pub fn of_tables(&self, tables: &[&Weighed]) -> Self {
        let group = |table: &&Weighed| {
            let Weighed { row_weight: weight, column_weights, .. } = **table;
            RowGroup { row_sets: table.row_sets.to_vec(), weight, column_weights, hubs: None }
        };
        let (columns, column_weights) = (self.columns.clone(), self.column_weights.clone());
        Self { groups: tables.iter().map(group).collect(), columns, column_weights, ..*self }
    }

    /// The tables of one color, for each group of row sets. Those that the moment bound shows to be
    /// all zeros are left out.
    pub fn tables(&self, color: Color) -> Vec<Vec<Weighed>> {
        let reach: i64 = self.heavy_spreads().iter().flat_map(|all| all.iter().max()).sum();
        let of_group = |group: &RowGroup| {
            let mut all =
                Vec::from_iter(group.row_sets.iter().map(|&it| (self.rows(color, it), it)));
            all.sort_unstable();
            let tables = all.chunk_by(|one, next| one.0 == next.0).map(|same| Weighed {
                rows: same[0].0,
                row_sets: same.iter().map(|it| it.1).collect(),
                lights: paired(same.iter().map(|it| self.rows(color.other(), it.1)).collect()),
                needed: self.needed(same[0].1),
                row_weight: group.weight,
                column_weights: group.column_weights,
            });
            let mut kept = Vec::with_capacity(all.len());
            kept.extend(tables.filter(|table| table.needed <= reach));
            kept
        };
        self.groups.iter().map(of_group).collect()
    }

    /// Drops the columns at either end that cannot reach the `needed` spread, which some must.
    /// Shared cells keep all, since a term's cell may lie at any image of its columns.
    pub fn trimmed(&self, needed: i64) -> Cow<'_, Self> {
        let spreads = self.heavy_spreads();
        self.within([0, 1].map(|parity| {
            let least = needed - spreads[1 - parity].iter().max().unwrap_or(&0);
            let own = &spreads[parity];
            hull(own.len(), |place| self.shares_cells() || own[place] >= least)
        }))
    }

    /// The spread of the heavy color's own sets, for each `c` and each `d`.
    pub fn heavy_spreads(&self) -> [Vec<i64>; 2] {
        [0, 1].map(|parity| {
            let spread = |set: Set| self.board.spread(&self.board.columns[parity], set);
            self.own_sets(self.heavy(), parity).into_iter().map(spread).collect()
        })
    }

    fn own_rows(&self, color: Color, white: Pattern) -> Pattern {
        [0, 1].map(|parity| self.board.rows[parity].own(color, white[parity]))
    }

    fn rows(&self, color: Color, white: Pattern) -> Rows {
        let mut own = self.own_rows(color, white);
        if self.shares_cells() {
            own = Axis::new(self.board.residue.size).anchored(color, own);
        }
        Rows { inner: own[color.row_parity(INNER)], outer: own[color.row_parity(OUTER)] }
    }

    fn needed(&self, white: Pattern) -> i64 {
        if self.board.residue.rules.families() < 2 {
            return 0;
        }
        let own = self.own_rows(self.heavy(), white);
        let rows = (0..2).flat_map(|parity| self.board.rows[parity].members(own[parity]));
        least_column_spread(rows.map(|row| self.board.offset(row)))
    }
}
