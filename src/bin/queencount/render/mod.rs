//! Turning results into text, tables and pictures. Users' text stays text in each.

pub mod heat_map;
pub mod plot;
pub mod records;
pub mod sheet;
pub mod solutions;
pub mod table;
pub mod trace;
pub mod units;
