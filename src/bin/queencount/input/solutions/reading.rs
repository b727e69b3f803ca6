//! A file as one layout reads it, with the verdict on its solutions.

use super::item::{Item, Kind, check_memory};
use super::layouts::{Claim, Layout, Reader};
use anyhow::{Result, ensure};
use queencount::{Error, Rules, Solution};
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};

/// The most solutions.
const MAX: usize = 50_000_000;

#[derive(Clone)]
pub struct Fault {
    pub line: usize,
    pub message: String,
}

pub struct Reading {
    pub layout: &'static Layout,
    reader: Box<dyn Reader>,
    rules: Rules,
    hasher: RandomState,
    /// A 128-bit hash of each solution, with its line.
    pub seen: HashMap<[u64; 2], usize>,
    /// Those of each solution turned and mirrored in all eight ways, unless it came as numbers.
    pub images: Vec<[[u64; 2]; 8]>,
    pub sizes: BTreeSet<usize>,
    /// That of its latest item.
    last_line: usize,
    pub claims: usize,
    /// The first.
    pub fault: Option<Fault>,
}

impl Reading {
    pub fn new(layout: &'static Layout, rules: Rules, hasher: RandomState) -> Self {
        let (seen, images, sizes, last_line, claims, fault) = Default::default();
        let reader = (layout.reader)();
        Self { layout, reader, rules, hasher, seen, images, sizes, last_line, claims, fault }
    }

    /// Fails if the item does not fit the layout.
    pub fn take(&mut self, line: usize, item: &Item, declared_size: Option<usize>) -> Result<()> {
        let claims = if item.kind() == Some(self.layout.kind) {
            self.last_line = line;
            self.reader.take(item)?
        } else {
            self.reader.pause(matches!(item, Item::Gap))?
        };
        for claim in claims {
            self.claims += 1;
            ensure!(self.claims <= MAX, "there are over {MAX} solutions: check them in parts");
            // A table of hashes doubles as it grows, and two layouts may each have one.
            check_memory(150 * self.seen.len() + 256 * self.images.len())?;
            if let Err(message) = self.judge(claim, declared_size) {
                self.fault.get_or_insert(Fault { line: self.last_line, message });
            }
        }
        Ok(())
    }

    fn judge(&mut self, claim: Claim, declared_size: Option<usize>) -> Result<(), String> {
        let rows = claim?;
        let size = rows.len();
        self.sizes.insert(size);
        if let Some(declared) = declared_size.filter(|&declared| declared != size) {
            return Err(format!("n is {declared}, but the solution has {size} queens"));
        }
        let solution = Solution::with_rules(rows, self.rules).map_err(|error| match error {
            Error::Attack(one, other) => {
                format!("{error} (items {} and {})", one.column() + 1, other.column() + 1)
            }
            other => other.to_string(),
        })?;
        let hash = |rows: &[u32]| [0u8, 1].map(|half| self.hasher.hash_one((half, rows)));
        if self.layout.kind != Kind::Numbers {
            let (mut image, last) = (solution.rows().to_vec(), size.saturating_sub(1) as u32);
            // Mirroring and transposing in turn leads through them all.
            self.images.push(std::array::from_fn(|step| {
                for (column, row) in (0..).zip(image.clone()) {
                    let [at, value] = [[last - column, row], [row, column]][step % 2];
                    image[at as usize] = value;
                }
                hash(&image)
            }));
        }
        let earlier = self.seen.insert(hash(solution.rows()), self.last_line);
        earlier.map_or(Ok(()), |line| Err(format!("it repeats the solution on line {line}")))
    }
}
