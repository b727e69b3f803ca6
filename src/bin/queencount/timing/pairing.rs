//! Which cases of two timing files are compared.

use super::case::Case;

pub struct Pairing<'a> {
    /// Each an old case and a new one, in the new file's order.
    pub pairs: Vec<[&'a Case; 2]>,
    pub lost: Vec<&'a Case>,
    pub added: Vec<&'a Case>,
}

/// Pairs the cases that do the same job, those with the most alike settings first.
pub fn pair<'a>(old: impl IntoIterator<Item = &'a Case>, new: &'a [Case]) -> Pairing<'a> {
    let mut lost = Vec::from_iter(old);
    let mut partners: Vec<Option<&Case>> = vec![None; new.len()];
    // Another machine changes the kernel and the threads, so the engine counts for more than both.
    let distance = |old: &Case, new: &Case| {
        old.settings.differences(&new.settings).len()
            + 2 * usize::from(old.settings.engine != new.settings.engine)
    };
    for allowed in 0..=9 {
        for (case, partner) in
            new.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none())
        {
            let suits = |before: &&Case| {
                before.problem == case.problem
                    && before.is_of_whole_process() == case.is_of_whole_process()
                    && before.settings.subject.is_some() == case.settings.subject.is_some()
                    && distance(before, case) <= allowed
            };
            *partner = lost.iter().position(suits).map(|place| lost.remove(place));
        }
    }
    let both = || new.iter().zip(&partners);
    Pairing {
        pairs: both().filter_map(|(case, &before)| Some([before?, case])).collect(),
        added: both().filter(|(_, before)| before.is_none()).map(|(case, _)| case).collect(),
        lost,
    }
}
