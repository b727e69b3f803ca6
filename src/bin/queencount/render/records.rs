//! Flat records, as JSON lines and as CSV.

use super::table::for_log;
use anyhow::Result;
use serde_json::Value;

pub type Record = serde_json::Map<String, Value>;

macro_rules! record {
    ($($name:literal: $value:expr),* $(,)?) => {
        $crate::render::records::Record::from_iter([$(($name.to_string(), serde_json::json!($value))),*])
    };
}
pub(crate) use record;

pub fn json_line(record: &Record) -> String {
    for_json_log(format!("{}\n", Value::Object(record.clone())))
}

/// JSON has its own way to keep a workflow's log from obeying a text.
pub fn for_json_log(json: String) -> String {
    json.replace("##[", r"#\u0023[")
}

/// The records must have the same fields.
pub fn csv_lines(records: &[Record], with_header: bool) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    if let Some(first) = records.first().filter(|_| with_header) {
        writer.write_record(first.keys())?;
    }
    for record in records {
        writer.write_record(record.values().map(|value| match value {
            Value::Null => String::new(),
            // A spreadsheet would run such a cell as a formula.
            Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{text}")
            }
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }))?;
    }
    Ok(for_log(str::from_utf8(&writer.into_inner()?)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_in_csv_stays_text() {
        let records = [record! { "name": " =1+1, \"x\"", "change": -1 }];
        assert_eq!(csv_lines(&records, true).unwrap(), "name,change\n\"' =1+1, \"\"x\"\"\",-1\n");
    }
}
