//! The solutions that a quarter turn leaves unchanged, as ways to pair up the lines.

use crate::Rules;
use crate::bits::{bits, low_bits};
use crate::work::Work;

/// A search of this many pairs is short.
const PIECE_PAIRS: usize = 9;

/// The sums of two lines' distances from the center must stay below 64.
pub(crate) const MAX_QUARTER_TURN: usize = 67;

/// The solutions fixed by a quarter turn.
pub(crate) fn quarter_turn(size: usize, rules: Rules, work: Work) -> u128 {
    Pairing::new(size).map_or(0, |start| start.solutions(&[], rules, work))
}

/// An outer line, and an inner one.
pub(super) type Pair = [usize; 2];

/// Four queens at (±x, ±y) and (±y, ±x) use the lines x and y from the center, and the diagonals
/// x + y and x − y. Their mirror image uses the same ones. So a solution that a quarter turn fixes
/// pairs up the lines with no sum or difference repeated, in two ways for each pair.
#[derive(Clone, Copy)]
pub(super) struct Pairing {
    lines: u64,
    diagonals: u64,
    /// Line i lies i + 1 from the center of an odd board, and i + ½ from that of an even one.
    excess: usize,
}

impl Pairing {
    /// `None` if the lines cannot pair up.
    pub fn new(size: usize) -> Option<Self> {
        (size % 4 <= 1).then(|| Self {
            lines: low_bits(size / 2),
            diagonals: 0,
            excess: 1 + size % 2,
        })
    }

    /// Each way to pair the outermost line, by rising partner: the two lines, and what is left.
    pub fn children(self) -> impl Iterator<Item = (Pair, Self)> {
        let outer = self.lines.checked_ilog2().unwrap_or(0) as usize;
        let rest = self.lines & !(1 << outer);
        let by_sum = self.diagonals >> (outer + self.excess);
        let by_difference = self.diagonals.reverse_bits() >> (63 - outer);
        bits(rest & !(by_sum | by_difference)).map(move |inner| {
            let used = 1 << (outer + inner + self.excess) | 1 << (outer - inner);
            (
                [outer, inner],
                Self { lines: rest ^ 1 << inner, diagonals: self.diagonals | used, ..self },
            )
        })
    }

    /// The solutions that have the `earlier` pairs, of queens or of superqueens.
    pub fn solutions(self, earlier: &[Pair], rules: Rules, work: Work) -> u128 {
        let pairs = self.lines.count_ones() as usize / 2;
        if pairs > PIECE_PAIRS {
            let children = Vec::from_iter(self.children());
            return work.sum(children.len(), |child, work| {
                let (pair, rest) = children[child];
                rest.solutions(&[earlier, &[pair]].concat(), rules, work)
            });
        }
        match rules {
            Rules::Superqueens => self.count_without_leaps(&mut earlier.into()),
            Rules::Queens | Rules::Semiqueens | Rules::Torus => {
                self.count() << (earlier.len() + pairs)
            }
        }
    }

    fn count(self) -> u128 {
        if self.lines == 0 { 1 } else { self.children().map(|(_, child)| child.count()).sum() }
    }

    fn count_without_leaps(self, pairs: &mut Vec<Pair>) -> u128 {
        if self.lines == 0 {
            return self.ways_without_leaps(pairs);
        }
        let below = |(pair, child): (Pair, Self)| {
            pairs.push(pair);
            (child.count_without_leaps(pairs), pairs.pop()).0
        };
        self.children().map(below).sum()
    }

    /// Whether a piece of one pair leaps to one of another: if both go the same way, and if not.
    fn leaps(self, one: Pair, other: Pair) -> [bool; 2] {
        // These are twice the distances from the center.
        let [[x, y], [u, v]] =
            [one, other].map(|pair| pair.map(|line| (2 * line + self.excess) as i32));
        let is_leap = |(u, v): (i32, i32)| {
            ((x - u) * (y - v)).abs() == 8 && (x - u).abs() + (y - v).abs() == 6
        };
        [v, -v].map(|v| [(u, v), (-v, u), (-u, -v), (v, -u)].into_iter().any(is_leap))
    }

    /// A leap ties the ways of two pairs. Each group of tied pairs has two ways, or none.
    fn ways_without_leaps(self, pairs: &[Pair]) -> u128 {
        // The two innermost lines make a leap: to the center, or on an even board to each other.
        if pairs.contains(&[1, 0]) {
            return 0;
        }
        // Each pair's group, and its way there.
        let mut ways: [(usize, bool); 16] = std::array::from_fn(|group| (group, false));
        let mut groups = pairs.len();
        // Outer lines fall along the list, and a leap spans two lines at most.
        for (one, other) in (1..pairs.len())
            .flat_map(|one| (one.saturating_sub(2)..one).map(move |other| (one, other)))
        {
            let leaps = self.leaps(pairs[one], pairs[other]);
            let ((own, way), (group, other_way)) = (ways[one], ways[other]);
            let is_clash = leaps[usize::from(way != other_way)];
            if leaps == [true; 2] || own == group && is_clash {
                return 0;
            }
            if own != group && leaps != [false; 2] {
                groups -= 1;
                ways.iter_mut()
                    .filter(|it| it.0 == own)
                    .for_each(|it| *it = (group, it.1 ^ is_clash));
            }
        }
        1 << groups
    }
}
