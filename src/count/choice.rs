use super::Engine;
use crate::board::Residue;
pub(super) fn best_engine(residue: &Residue) -> Engine {
    if residue.size <= 32 && residue.queens_left() > 13 { Engine::Split } else { Engine::Backtrack }
}
