//! A line of a ledger: `name=value` words, with a CRC-32 last.

use std::str::FromStr;

fn checksum(seed: u32, body: &str) -> String {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(body.as_bytes());
    format!("{:08x}", hasher.finalize())
}

pub fn seal(seed: u32, body: &str) -> String {
    format!("{body} crc={}\n", checksum(seed, body))
}

/// The words of a line whose checksum holds.
pub struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    pub fn unseal(seed: u32, line: &'a str) -> Option<Self> {
        let (body, crc) = line.rsplit_once(" crc=")?;
        let mut words = Vec::with_capacity(16);
        words.extend(body.split(' ').filter_map(|word| word.split_once('=')));
        (crc == checksum(seed, body)).then_some(Self(words))
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        Some(self.0.iter().find(|(own, _)| *own == name)?.1)
    }

    pub fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        self.text(name)?.parse().ok()
    }
}
