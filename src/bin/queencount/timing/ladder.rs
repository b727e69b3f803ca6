//! The ladder: one count, with one more idea on each rung.

use crate::failure::fail_check;
use crate::oeis::published;
use crate::timing::measure::Effort;
use anyhow::Result;
use queencount::{Board, Counter, Engine, Kernel, textbook};
use rayon::ThreadPool;
use std::ops::ControlFlow::Continue;
use std::time::Instant;

/// More rounds tell nothing new.
const MAX_RUNS: usize = 200;

/// Each rung's name, and what it adds to the one before.
pub const RUNGS: [(&str, &str); 6] = [
    ("arrays", "three boolean arrays"),
    ("bitmasks", "a whole column at once"),
    ("symmetry", "one image of each solution"),
    ("threads", "a subtree for each thread"),
    ("vectors", "many boards at once"),
    ("split", "the two colors apart"),
];

pub struct Ladder {
    pub board: Board,
    pub kernel: Kernel,
    /// One thread, and all.
    pub pools: [ThreadPool; 2],
}

impl Ladder {
    fn count(&self, rung: &str) -> Result<u128> {
        let (engine, kernel, pool) = match rung {
            "arrays" => return Ok(textbook::by_arrays(self.board.size())?),
            "bitmasks" => return Ok(textbook::by_masks(self.board.size(), |_| Continue(()))?),
            "symmetry" => (Engine::Backtrack, Kernel::Portable, &self.pools[0]),
            "threads" => (Engine::Backtrack, Kernel::Portable, &self.pools[1]),
            "vectors" => (Engine::Backtrack, self.kernel, &self.pools[1]),
            _ => (Engine::Split, self.kernel, &self.pools[1]),
        };
        Ok(pool
            .install(|| Counter::new().engine(engine).kernel(kernel).count(&self.board))?
            .total())
    }

    /// Times the rungs in turn, and returns their count and each one's seconds. `tell` hears which runs.
    pub fn climb(&self, effort: Effort, tell: impl Fn(&str)) -> Result<(u128, [Vec<f64>; 6])> {
        let (mut total, mut all) = (0, RUNGS.map(|_| Vec::new()));
        let term = published::of_board(&self.board, false).unwrap_or_default();
        for round in 0..if let Effort::Runs(runs) = effort { runs } else { MAX_RUNS } {
            for ((rung, _), seconds) in RUNGS.iter().zip(&mut all) {
                let with_one_more =
                    seconds.iter().sum::<f64>() * (round + 1) as f64 / round.max(1) as f64;
                if matches!(effort, Effort::Budget(budget) if with_one_more > budget.as_secs_f64())
                {
                    continue;
                }
                tell(rung);
                let start = Instant::now();
                total = self.count(rung)?;
                seconds.push(start.elapsed().as_secs_f64().max(1e-9));
                if total.to_string() != term {
                    fail_check!(
                        "the rung {rung} counts {total}, but {term} is published: do not trust this build or machine"
                    );
                }
            }
        }
        Ok((total, all))
    }
}
