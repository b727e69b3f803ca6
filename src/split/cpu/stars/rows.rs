//! The searches that a pair of stars needs, and which white table weighs which black one.

use super::places::{moment, placed, positions};
use crate::bits::bits;
use crate::simd::Simd;
use crate::split::checkerboard::{Color, INNER, OUTER, Pattern};
use crate::split::cpu::interleave::place_of;
use crate::split::schemes::pattern::Axis;
use crate::split::terms::RowGroup;
use rustc_hash::FxHashMap;

/// The rows that a byte shuffle reaches.
pub const WINDOW: usize = 16;

/// A table's inner rows, its hub, and its last two rows, as places.
type Table = [u64; 3];

/// The tables that differ only in their last two rows.
pub struct Search {
    /// The rows that it fills, in order: the inner ones and then the hub, each from the center out.
    pub rows: Vec<usize>,
    /// The last rows of its tables, a vector of them at a time.
    pub vectors: Vec<Vec<[usize; 2]>>,
    /// The greatest moment of any table's rows.
    pub moment: usize,
}

#[derive(Clone, Copy)]
pub struct RowSet {
    /// White's, and black's.
    tables: [Table; 2],
    weight: u32,
}

/// Some row sets with the same tables: the place of the white one, that of the black one, and their weight.
pub type Link = [u32; 3];

pub struct Rows {
    pub row_sets: Vec<RowSet>,
    /// White's, and black's.
    pub searches: [Vec<Search>; 2],
    /// By weight.
    pub links: Vec<Link>,
}

/// The row sets of one pair of stars. Each image of a row set has that image of the hubs.
pub fn row_sets(axis: Axis, groups: &[RowGroup]) -> Vec<RowSet> {
    let table = |color: Color, white: Pattern, hubs: Pattern| {
        let [inner, outer] = [INNER, OUTER].map(|lattice| color.row_parity(lattice));
        let (own, hub) = (axis.own(color, white), hubs[outer]);
        placed([
            positions(own[inner], inner),
            positions(hub, outer),
            positions(own[outer] ^ hub, outer),
        ])
    };
    let mut all = Vec::new();
    for group in groups {
        let hubs = group.hubs.expect("only stars come here");
        let images = Vec::from_iter(axis.around(group.row_sets[0]).zip(axis.around(hubs)));
        for rows in &group.row_sets {
            let (_, hubs) = images.iter().find(|it| it.0 == *rows).expect("a group is a necklace");
            let tables = Color::BOTH.map(|color| table(color, *rows, *hubs));
            all.push(RowSet { tables, weight: group.weight });
        }
    }
    all
}

impl RowSet {
    pub fn moment(&self, color: usize) -> usize {
        moment(self.tables[color].iter().sum())
    }
}

impl Rows {
    pub fn new<S: Simd>(row_sets: Vec<RowSet>) -> Self {
        let [(white, white_places), (black, black_places)] =
            [0, 1].map(|color| searches::<S>(row_sets.iter().map(|it| it.tables[color]).collect()));
        let mut weights = FxHashMap::<_, u32>::default();
        for RowSet { tables: [white, black], weight } in &row_sets {
            *weights.entry([white_places[white], black_places[black]]).or_default() += weight;
        }
        let mut links =
            Vec::from_iter(weights.into_iter().map(|([white, black], it)| [white, black, it]));
        links.sort_unstable_by_key(|&[white, black, weight]| (weight, white, black));
        Self { row_sets, searches: [white, black], links }
    }

    /// The vectors that hold one cell of all white's tables, and of all black's.
    pub fn vectors(&self) -> [usize; 2] {
        self.searches.each_ref().map(|all| all.iter().map(|search| search.vectors.len()).sum())
    }
}

/// Also returns each table's place, once the lanes of all vectors are interleaved.
fn searches<S: Simd>(mut tables: Vec<Table>) -> (Vec<Search>, FxHashMap<Table, u32>) {
    tables.sort_unstable_by_key(|&[inner, hub, last]| (inner, hub, last.trailing_zeros(), last));
    tables.dedup();
    let (mut searches, mut places, mut earlier) = (Vec::new(), FxHashMap::default(), 0);
    for tables in tables.chunk_by(|one, next| one[..2] == next[..2]) {
        let mut vectors: Vec<Vec<[usize; 2]>> = Vec::new();
        for &table in tables {
            let last = [table[2].trailing_zeros() as usize, table[2].ilog2() as usize];
            let fits = |lanes: &&mut Vec<[usize; 2]>| {
                lanes.len() < S::LANES && last[1] - lanes[0][0] < 2 * WINDOW
            };
            match vectors.iter_mut().find(fits) {
                Some(lanes) => lanes.push(last),
                None => vectors.push(vec![last]),
            }
        }
        let [inner, hub, _] = tables[0];
        for lanes in &vectors {
            for (lane, [low, high]) in lanes.iter().enumerate() {
                let place = place_of::<S>((earlier * S::LANES + lane) as u32);
                places.insert([inner, hub, 1 << low | 1 << high], place);
            }
            earlier += 1;
        }
        // Central queens attack the most, so they keep the early lists short.
        let ends = ((inner | hub).trailing_zeros() + (inner | hub).ilog2()) as usize;
        let mut rows = Vec::from_iter(bits(inner | hub));
        rows.sort_by_key(|row| (row % 2, ends.abs_diff(2 * row)));
        let moment = tables.iter().map(|table| moment(table.iter().sum())).max().unwrap_or(0);
        searches.push(Search { rows, vectors, moment });
    }
    (searches, places)
}
