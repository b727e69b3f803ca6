//! The one source of seeded chance.

/// The generator behind every seed here: wyrand, with Lemire's method for a bounded number.
/// A seed gives the same numbers on every machine and in every release.
///
/// ```
/// let mut order = [0, 1, 2, 3, 4];
/// queencount::Random::new(1).shuffle(&mut order);
/// assert_ne!(order, [0, 1, 2, 3, 4]);
/// ```
#[derive(Clone, Debug)]
pub struct Random(u64);

/// A number below the bound, which is the high half of a product. Draws that would bias it are redone.
macro_rules! lemire {
    ($bound:expr, $draw:expr) => {
        loop {
            let (low, high) = ($draw).carrying_mul($bound, 0);
            if low >= $bound || low >= $bound.wrapping_neg() % $bound.max(1) {
                break high;
            }
        }
    };
}

impl Random {
    /// A generator at the start of this seed's numbers.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Any number.
    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let (low, high) = self.0.carrying_mul(self.0 ^ 0x8bb8_4b93_962e_acc9, 0);
        low ^ high
    }

    /// A number below the bound, or 0 if that is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        lemire!(bound as u64, self.draw()) as usize
    }

    pub(crate) fn below32(&mut self, bound: u32) -> u32 {
        lemire!(bound, self.draw() as u32)
    }

    pub(crate) fn below128(&mut self, bound: u128) -> u128 {
        lemire!(bound, u128::from(self.draw()) << 64 | u128::from(self.draw()))
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|place| items.swap(place, self.below(place + 1)));
    }
}

#[test]
fn the_numbers_are_those_of_the_first_releases() {
    let mut random = Random::new(1);
    let numbers =
        (random.draw(), random.below(1000), random.below32(1000), random.below128(3 << 126));
    assert_eq!(numbers, (12120239713417281201, 534, 949, 198776190463510497223944776669186342166));
}
