//! A *upload* is as many terms as a device takes at once: light passes, then the heavy ones they weigh.

use super::pass::Pass;
use super::script;
use super::tuning::{self, Limits};
use crate::split::checkerboard::{Color, INNER, OUTER, Set};
use crate::split::panels::{Addresses, PANELS, Sets};
use crate::split::tables::{Rows, Weighed, lights_of};
use crate::split::terms::Terms;
use std::collections::BTreeMap;
use std::ops::Range;

/// A heavy strip's number and its cell make an address, with so many bits for the cell.
const CELL_BITS: u32 = 16;

pub struct Upload {
    pub light: Vec<Pass>,
    pub heavy: Vec<HeavyPass>,
    /// The cells of all light tables.
    pub light_cells: usize,
    /// For each heavy table in turn, where each of its light ones starts.
    pub light_starts: Vec<u32>,
    /// For each of the terms' column weights, that of each kind of link.
    pub weights: Vec<u32>,
}

pub struct HeavyPass {
    pub pass: Pass,
    /// Each strip's place among the terms' sets of `c`.
    pub places: Vec<usize>,
    /// Strip by strip, and there by their light cells, so that neighboring items read neighboring cells.
    pub links: Vec<[u32; 2]>,
    pub link_starts: Vec<u32>,
}

/// Cuts terms into uploads that fit a device: each some places of `c` and `d`, by some tables.
pub fn cut<'a>(
    terms: &Terms,
    groups: &'a [Vec<Weighed>],
    limits: &Limits,
) -> Vec<([Range<usize>; 2], Vec<&'a Weighed>)> {
    let all = Vec::from_iter(groups.iter().flatten());
    let load = tuning::load(terms, &all, limits);
    // Parts of `c` repeat no work, so tables are parted only where those are not enough.
    let columns = terms.cut(INNER, load.ceil() as usize);
    let mut uploads = Vec::new();
    for places in columns {
        let own = load * places[INNER].len() as f64 / terms.columns[INNER].len() as f64;
        // `Limits::bytes` leaves room for twice the load.
        let batches = all.chunks(all.len().div_ceil((own / 2.0).ceil().max(1.0) as usize));
        uploads.extend(batches.map(|tables| (places.clone(), tables.to_vec())));
    }
    uploads
}

/// One color's inner and outer sets in each panel, and its passes.
fn passes(
    terms: &Terms,
    color: Color,
    tables: &[Rows],
    needed: i64,
    limits: &Limits,
) -> ([Sets; 2], [Option<Pass>; PANELS]) {
    let outer = tuning::outer_sets(terms, color, needed);
    let inner = terms.inner_sets(color, &outer);
    let passes = [0, 1].map(|panel| {
        let sets = [&inner[panel][..], &outer[panel][..]];
        sets.iter()
            .all(|it| !it.is_empty())
            .then(|| Pass::new(terms, color, tables, panel, sets, limits))
    });
    ([inner, outer], passes)
}

/// `strip` gives the address of a panel's strip.
fn addresses(
    terms: &Terms,
    [inner, outer]: &[Sets; 2],
    passes: &[Option<Pass>; PANELS],
    strip: impl Fn(usize, usize) -> usize,
) -> Addresses {
    Addresses::new(terms, [inner, outer], |parity, panel, place| match &passes[panel] {
        Some(pass) if parity == OUTER => {
            pass.cells.of(script::columns(terms.board, OUTER, outer[panel][place]))
        }
        _ => strip(panel, place),
    })
}

impl Upload {
    /// There must be tables.
    pub fn new(terms: &Terms, tables: &[&Weighed], limits: &Limits) -> Self {
        let (color, lights) = (terms.heavy(), lights_of(tables));
        let (light_sets, mut light) = passes(terms, color.other(), &lights, 0, limits);
        let lengths = light.each_ref().map(|it| it.as_ref().map_or(0, |pass| pass.cells.len()));
        let [first, second] = [0, 1].map(|panel| lengths[panel] * light_sets[INNER][panel].len());
        let light_addresses = addresses(terms, &light_sets, &light, |panel, strip| {
            panel * first + strip * lengths[panel]
        });
        for (panel, pass) in light.iter_mut().enumerate() {
            let Some(Pass { shapes: [_, shape], .. }) = pass else { continue };
            (shape.first_address, shape.table_size) =
                ((panel * first) as u32, (first + second) as u32);
        }

        let needed = tables.iter().map(|table| table.needed).min().unwrap_or(0);
        let rows = Vec::from_iter(tables.iter().map(|table| table.rows));
        let (sets, heavy) = passes(terms, color, &rows, needed, limits);
        let first_strips = sets[INNER][0].len();
        let heavy_addresses = addresses(terms, &sets, &heavy, |panel, strip| {
            (panel * first_strips + strip) << CELL_BITS
        });
        let kinds = Kinds::new(terms);
        let mut links = vec![Vec::new(); first_strips + sets[INNER][1].len()];
        terms.links(&heavy_addresses, &light_addresses, |[heavy, light], places, images| {
            let link =
                [light, (heavy % (1 << CELL_BITS)) | (kinds.of(places, images) << CELL_BITS)];
            links[(heavy >> CELL_BITS) as usize].push(link);
        });

        let own_c = terms.own_sets(color, INNER).into_iter().zip(0..);
        let place_of: BTreeMap<Set, usize> = own_c.collect();
        let heavy = heavy.into_iter().enumerate().filter_map(|(panel, pass)| {
            let (mut pass, [inner, outer]) = (pass?, sets.each_ref().map(|it| &it[panel]));
            let (reach, mut end_light) = (terms.reach(color, inner, outer), 0);
            for (own, table) in pass.tables.iter_mut().zip(tables) {
                let wanted = terms.wanted(table, &reach);
                (own.first_set, own.end_set) = (wanted.start as u32, wanted.end as u32);
                own.first_light = end_light;
                end_light += table.lights.len() as u32;
                own.end_light = end_light;
                own.weights = (table.column_weights * kinds.count()) as u32;
            }
            let (mut flat, mut link_starts) = (Vec::new(), vec![0]);
            for strip in &mut links[panel * first_strips..][..inner.len()] {
                strip.sort_unstable_by_key(|link| link[0]);
                flat.extend(std::mem::take(strip));
                link_starts.push(flat.len() as u32);
            }
            let places = inner.iter().map(|set| place_of[set]).collect();
            Some(HeavyPass { pass, places, links: flat, link_starts })
        });
        let start =
            |rows: &Rows| (lights.partition_point(|it| it < rows) * (first + second)) as u32;
        Self {
            heavy: heavy.collect(),
            light: light.into_iter().flatten().collect(),
            light_cells: lights.len() * (first + second),
            light_starts: tables.iter().flat_map(|table| &table.lights).map(start).collect(),
            weights: kinds.weights(terms),
        }
    }
}

/// Links of one kind weigh the same in every row set, so that all tables can use one list of them.
struct Kinds {
    /// For each `c` and each `d`, the number of its like.
    like: [Vec<u32>; 2],
    /// A place for each of those numbers.
    examples: [Vec<usize>; 2],
}

impl Kinds {
    fn new(terms: &Terms) -> Self {
        let (all, mut examples) = (&terms.column_weights, [Vec::new(), Vec::new()]);
        let like = [INNER, OUTER].map(|parity| {
            let mut numbers: BTreeMap<Vec<u16>, u32> = BTreeMap::new();
            let number = |place: usize| {
                let marks = match parity {
                    INNER => {
                        all.iter().flat_map(|it| &it.by_kind).map(|by_c| by_c[place]).collect()
                    }
                    _ => all.iter().map(|it| it.kind_of_d[place].into()).collect(),
                };
                *numbers.entry(marks).or_insert_with(|| {
                    examples[parity].push(place);
                    examples[parity].len() as u32 - 1
                })
            };
            (0..terms.columns[parity].len()).map(number).collect()
        });
        let kinds = Self { like, examples };
        assert!(kinds.count() <= 1 << 16, "a chunk's 16 ranks of `a` make a few thousand kinds");
        kinds
    }

    fn count(&self) -> usize {
        2 * self.examples[INNER].len() * self.examples[OUTER].len()
    }

    #[inline]
    fn of(&self, [c, d]: [usize; 2], images: u16) -> u32 {
        2 * (self.like[INNER][c] * self.examples[OUTER].len() as u32 + self.like[OUTER][d])
            + u32::from(images - 1)
    }

    fn weights(&self, terms: &Terms) -> Vec<u32> {
        let [all_c, all_d] = &self.examples;
        let pairs = Vec::from_iter(all_c.iter().flat_map(|&c| all_d.iter().map(move |&d| [c, d])));
        let weights = terms
            .column_weights
            .iter()
            .flat_map(|it| pairs.iter().map(|&pair| u32::from(it.get(pair))));
        weights.flat_map(|weight| [weight, 2 * weight]).collect()
    }
}
