//! What the split would cost. It picks the engine that draws a sample.

use crate::board::Residue;
use crate::plan::Plan;
use crate::split::checkerboard::{Checkerboard, Color};
use crate::split::schemes::{RowSets, row_sets::Class};

/// A rough guess of the nanoseconds that a vector kernel needs, from each class's middle.
pub(crate) fn guess_cost(residue: &Residue) -> f64 {
    let RowSets { board, classes, .. } = &RowSets::new(residue, false);
    let class_cost = |class: &Class| {
        let both =
            |color: Color| placements(board, class, color, 0) * placements(board, class, color, 1);
        let placements = both(Color::White).sqrt() + both(Color::Black).sqrt();
        let [[a, b], [c, d]] =
            [&class.rows, &class.columns].map(|sets| sets.each_ref().map(|sets| sets.len() as f64));
        let all_columns = f64::from(1u32 << board.columns[0].len());
        let tables = 1000.0 + c * d * (0.3 + 0.2 * placements);
        let lists = 10_000.0 + all_columns * (10.0 + 3.0 * placements);
        a * b * (tables + lists / a.min(b).min(8.0))
    };
    classes.iter().map(class_cost).sum()
}

/// A lattice's placements on one column set. The back ends have a guess of their own, which may change.
fn placements(board: &Checkerboard, class: &Class, color: Color, parity: usize) -> f64 {
    let (residue, sets) = (&board.residue, &class.rows[color.row_parity(parity)]);
    let own = board.rows[color.row_parity(parity)].own(color, sets[sets.len() / 2]);
    let pair_is_peaceful =
        decay(1.6 * residue.rules.families() as f64 / residue.size.max(1) as f64);
    let (mut placements, mut spared) = (1.0, 1.0);
    for (earlier, (_, open)) in board.lattice_rows(color, parity, own).into_iter().enumerate() {
        let density = f64::from(open.count_ones()) / board.columns[parity].len() as f64;
        placements *= (earlier + 1) as f64 * density * spared;
        spared *= pair_is_peaceful;
    }
    placements
}

/// About e⁻ˣ, for x from 0 up. Unlike `f64::exp` it rounds alike on every machine.
fn decay(x: f64) -> f64 {
    const SQUARINGS: u32 = 10;
    let small = x / f64::from(1 << SQUARINGS);
    let root = 1.0 / (1.0 + small * (1.0 + small * (0.5 + small / 6.0)));
    (0..SQUARINGS).fold(root, |power, _| power * power)
}
