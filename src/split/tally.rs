//! One tile of one row set: fill the light color's table, then weigh the heavy color against it.

use super::class::Class;
use super::lanes::{Deal, Lanes};
use super::outer::Outer;
use super::sweep::{Fill, MAX_SLICES, Masks, Sink, Weigh};
use crate::Control;
use crate::simd::{MAX_LANES, Simd};

/// One color's placements: inner ones by lane, and outer ones.
pub(super) struct Side<'a> {
    pub inner: Lanes<'a>,
    pub outer: &'a Outer,
}

/// The weights of a table's cells: a few patterns of lanes, and the pattern of each row.
pub(super) struct Weights<'a> {
    pub patterns: [[u16; MAX_LANES]; 3],
    pub rows: &'a [u8],
}

/// Cells below this stay below 2¹⁵ when they are weighted.
const SMALL_CELL: u16 = 1 << (i16::MAX as u16 / Class::MAX_WEIGHT).ilog2();

/// The buffers of one thread.
pub(super) struct Tally<S: Simd> {
    walker: Walker<S>,
    /// The keys that survive each depth of the prefix tree.
    levels: Vec<Vec<u64>>,
    cells: Vec<S::Vector>,
    weighted: Vec<S::Vector>,
}

struct Walker<S: Simd> {
    simd: S,
    masks: Masks<S>,
    deal: Deal,
    marks: Vec<(u32, u8)>,
}

impl<S: Simd> Tally<S> {
    pub fn new(simd: S) -> Self {
        let walker =
            Walker { simd, masks: Masks::new(simd), deal: Deal::default(), marks: Vec::new() };
        Self { walker, levels: vec![Vec::new(); 16], cells: Vec::new(), weighted: Vec::new() }
    }

    /// The weighted dot product of the two colors' tables, or `None` if a cell outgrew 16 bits.
    pub fn dot(
        &mut self,
        light: &Side,
        heavy: &Side,
        weights: &Weights,
        control: &Control,
    ) -> Option<u128> {
        let simd = self.walker.simd;
        if [light, heavy]
            .iter()
            .any(|side| side.inner.len::<S>() == 0 || side.outer.prefixes.is_empty())
        {
            return Some(0);
        }
        self.cells.clear();
        self.cells.resize(weights.rows.len(), simd.zero());
        self.walker.walk(
            light.outer,
            0,
            &light.inner,
            &mut self.levels,
            &mut Fill(&mut self.cells),
            control,
        );
        self.weigh_cells(heavy, weights, control)
    }

    fn weigh_cells(&mut self, heavy: &Side, weights: &Weights, control: &Control) -> Option<u128> {
        match self.weight_cells(weights, 0, u16::MAX) {
            0 => Some(0),
            seen if seen < SMALL_CELL => Some(self.weigh(heavy, control)),
            _ if self.is_saturated() => None,
            _ => {
                let by_byte = [0, 8].map(|shift| {
                    self.weight_cells(weights, shift, 0xff);
                    self.weigh(heavy, control) << shift
                });
                Some(by_byte.iter().sum())
            }
        }
    }

    /// Weights the field `cell >> shift & mask` of each cell. Returns the union of the cells' bits.
    fn weight_cells(&mut self, weights: &Weights, shift: u32, mask: u16) -> u16 {
        let (simd, cells) = (self.walker.simd, &self.cells[..]);
        self.weighted.resize(cells.len(), simd.zero());
        let weighted = &mut self.weighted[..];
        simd.enter(
            #[inline(always)]
            move || {
                let (mut seen, mask) = (simd.zero(), simd.load(&[mask; MAX_LANES]));
                for ((out, &row), &pattern) in weighted.iter_mut().zip(cells).zip(weights.rows) {
                    let field = simd.and(simd.shift_right32(row, shift), mask);
                    *out =
                        simd.multiply16(field, simd.load(&weights.patterns[usize::from(pattern)]));
                    seen = simd.or(seen, row);
                }
                let mut lanes = [0; MAX_LANES];
                simd.store(seen, &mut lanes);
                lanes.iter().fold(0, |all, lane| all | lane)
            },
        )
    }

    fn is_saturated(&self) -> bool {
        self.cells.iter().any(|&row| {
            let mut lanes = [0; MAX_LANES];
            self.walker.simd.store(row, &mut lanes);
            lanes.contains(&u16::MAX)
        })
    }

    fn weigh(&mut self, heavy: &Side, control: &Control) -> u128 {
        let mut sink = Weigh { table: &self.weighted, total: 0 };
        self.walker.walk(heavy.outer, 0, &heavy.inner, &mut self.levels, &mut sink, control);
        sink.total
    }
}

impl<S: Simd> Walker<S> {
    /// Visits the subtree of a prefix, given the keys that it spares.
    fn walk<K: Sink<S>>(
        &mut self,
        outer: &Outer,
        prefix: usize,
        lanes: &Lanes,
        levels: &mut [Vec<u64>],
        sink: &mut K,
        control: &Control,
    ) {
        let (simd, end) = (self.simd, outer.prefixes[prefix].next);
        let mut child = prefix + 1;
        if child == end {
            let deal = &mut self.deal;
            simd.enter(
                #[inline(always)]
                move || {
                    if K::FOLLOWS_ROUTES {
                        deal.packed::<S>(lanes)
                    } else {
                        deal.in_place::<S>(lanes)
                    }
                },
            );
            let slices = &self.deal.slices;
            for batch in slices.chunks(slices.len().div_ceil(slices.len().div_ceil(MAX_SLICES))) {
                self.masks.run(simd, outer, &outer.prefixes[prefix], lanes.keys, batch, sink);
            }
        }
        while child < end && !control.is_cancelled() {
            let (keys, deeper) = levels.split_first_mut().expect("a lattice has at most 16 rows");
            let (queen, marks) = (outer.prefixes[child].queen, &mut self.marks);
            let spared = simd.enter(
                #[inline(always)]
                move || lanes.survivors(simd, queen, keys, marks),
            );
            if spared.len::<S>() > 0 {
                self.walk(outer, child, &spared, deeper, sink, control);
            }
            child = outer.prefixes[child].next;
        }
    }
}
