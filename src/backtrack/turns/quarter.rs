//! The solutions that a quarter turn leaves unchanged, as ways to pair up the lines.

use super::plain::{by_search, with_images};
use crate::backtrack::Search;
use crate::backtrack::frozen::{Pair, Pairing, QuarterTurn};
use crate::bits::low_bits;
use crate::board::Residue;
use crate::work::Work;
use crate::{Kernel, Rules, Square, Turn};

/// A search of this many pairs is short.
const PIECE_PAIRS: usize = 9;

/// The sums of two lines' distances from the center must stay below 64.
pub(crate) const MAX_QUARTER_TURN: usize = 67;

/// The solutions fixed by a quarter turn.
pub(crate) fn quarter_turn(size: usize, rules: Rules, work: Work) -> u128 {
    Pairing::new(size).map_or(0, |start| start.solutions(&[], rules, work))
}

impl Search for QuarterTurn {
    fn count(&self, chunk: usize, kernel: Option<Kernel>, work: Work) -> u128 {
        let (pairs, rest) = &self.openings[chunk];
        match kernel {
            Some(_) => rest.solutions(pairs, self.empty.rules, work),
            None => self.by_placing(chunk, work),
        }
    }
}

impl QuarterTurn {
    /// Places real pieces. Queens have as many solutions in each of a pair's two ways, so they take
    /// only the one with its first queen low.
    fn by_placing(&self, chunk: usize, work: Work) -> u128 {
        let (size, mut start) = (self.empty.size, self.empty.clone());
        let (half, is_halved) = (size / 2, start.rules == Rules::Queens);
        for column in (0..half).filter(|_| is_halved) {
            // In a pair's outer column, the other way has these rows.
            start.open[column] &= !(low_bits(size - column) & !low_bits(half));
        }
        let place = |boards: Vec<Residue>, &[outer, inner]: &Pair| {
            let ways = [half - 1 - inner, size - half + inner]
                .map(|row| Square::new(half - 1 - outer, row));
            let both = |board| ways.map(|queen| with_images(&board, queen, Turn::Quarter));
            boards.into_iter().flat_map(both).flatten().collect()
        };
        let opened = self.openings[chunk].0.iter().fold(vec![start], place);
        let found =
            work.sum(opened.len(), |way, work| by_search(&opened[way], Turn::Quarter, work));
        found << if is_halved { size / 4 } else { 0 }
    }
}

impl Pairing {
    /// The solutions that have the `earlier` pairs, of queens or of superqueens.
    fn solutions(self, earlier: &[Pair], rules: Rules, work: Work) -> u128 {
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
