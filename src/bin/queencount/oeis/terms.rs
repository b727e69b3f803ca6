//! Computing the terms. Nothing here reads a published one.

use anyhow::Result;
use queencount::{Board, Control, Count, Counter, Device, Rules, Turn, solutions};
use std::collections::HashMap;
use std::hash::Hash;

/// Remembers the searches that several sequences share.
pub struct Calculator<'a> {
    control: &'a Control,
    device: Device,
    counts: HashMap<(Rules, usize), Count>,
    symmetric: HashMap<(Rules, usize, Turn), u128>,
    nodes: HashMap<usize, Vec<u128>>,
}

fn remember<K: Eq + Hash, V: Clone>(
    known: &mut HashMap<K, V>,
    key: K,
    compute: impl FnOnce() -> Result<V, queencount::Error>,
) -> Result<V> {
    let value = known.get(&key).cloned().map_or_else(compute, Ok)?;
    known.insert(key, value.clone());
    Ok(value)
}

impl<'a> Calculator<'a> {
    pub fn new(control: &'a Control, device: Device) -> Self {
        Self {
            control,
            device,
            counts: HashMap::new(),
            symmetric: HashMap::new(),
            nodes: HashMap::new(),
        }
    }

    fn count(&mut self, n: usize) -> Result<Count> {
        self.count_under(Rules::Queens, n)
    }

    fn count_under(&mut self, rules: Rules, n: usize) -> Result<Count> {
        remember(&mut self.counts, (rules, n), || {
            let counter =
                Counter::new().distinct(rules.has_distinct_solutions()).device(self.device.clone());
            counter.count_with(&Board::with_rules(n, rules)?, self.control)
        })
    }

    fn fixed_by(&mut self, turn: Turn, n: usize) -> Result<u128> {
        remember(&mut self.symmetric, (Rules::Queens, n, turn), || {
            queencount::symmetric_solutions(n, turn, self.control)
        })
    }

    fn superqueens_fixed_by(&mut self, turn: Turn, n: usize) -> Result<u128> {
        remember(&mut self.symmetric, (Rules::Superqueens, n, turn), || {
            let board = Board::with_rules(n, Rules::Superqueens)?;
            Ok(Counter::new().fixed_by(turn).count_with(&board, self.control)?.total())
        })
    }

    pub(super) fn all_solutions(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![self.count(n)?.total()])
    }

    pub(super) fn distinct_solutions(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(Vec::from_iter(self.count(n)?.distinct()))
    }

    pub(super) fn half_turn(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![self.fixed_by(Turn::Half, n)?])
    }

    pub(super) fn quarter_turn(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![self.fixed_by(Turn::Quarter, n)?])
    }

    /// Each such class is a solution and its mirror image, which for n = 1 are the same.
    pub(super) fn fourfold_classes(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![self.fixed_by(Turn::Quarter, n)?.div_ceil(2)])
    }

    pub(super) fn twofold_classes(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![(self.fixed_by(Turn::Half, n)? - self.fixed_by(Turn::Quarter, n)?) / 4])
    }

    pub(super) fn asymmetric_classes(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(Vec::from_iter(self.count(n)?.classes_of_size(8)))
    }

    pub(super) fn superqueens(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![self.count_under(Rules::Superqueens, n)?.total()])
    }

    pub(super) fn superqueen_classes(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(Vec::from_iter(self.count_under(Rules::Superqueens, n)?.distinct()))
    }

    /// Knuth leaves out the one solution for n = 1, which a mirror fixes too.
    pub(super) fn doubly_symmetric(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![self.superqueens_fixed_by(Turn::Quarter, n)? / 2])
    }

    pub(super) fn singly_symmetric(&mut self, n: usize) -> Result<Vec<u128>> {
        let half = self.superqueens_fixed_by(Turn::Half, n)?;
        Ok(vec![(half - self.superqueens_fixed_by(Turn::Quarter, n)?) / 4])
    }

    pub(super) fn asymmetric(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(Vec::from_iter(self.count_under(Rules::Superqueens, n)?.classes_of_size(8)))
    }

    pub(super) fn odd_torus(&mut self, n: usize) -> Result<Vec<u128>> {
        self.torus(2 * n + 1)
    }

    pub(super) fn semiqueens(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![self.count_under(Rules::Semiqueens, n)?.total()])
    }

    pub(super) fn torus(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![self.count_under(Rules::Torus, n)?.total()])
    }

    /// One edge of the counts by square. All of them cost less than placing each queen of that edge.
    pub(super) fn by_first_queen(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(Counter::new().squares_with(&Board::new(n)?, self.control)?.rows().swap_remove(0))
    }

    /// Rows count from 1, and zeros stand for no solution.
    pub(super) fn first_solution(&mut self, n: usize) -> Result<Vec<u128>> {
        let first = solutions(&Board::new(n)?).next();
        Ok(first.map_or(vec![0; n], |first| {
            first.rows().iter().map(|&row| u128::from(row) + 1).collect()
        }))
    }

    pub(super) fn all_nodes(&mut self, n: usize) -> Result<Vec<u128>> {
        Ok(vec![self.nodes_by_depth(n)?.iter().sum()])
    }

    pub(super) fn nodes_by_depth(&mut self, n: usize) -> Result<Vec<u128>> {
        remember(&mut self.nodes, n, || queencount::nodes_by_depth(n, self.control))
    }
}
