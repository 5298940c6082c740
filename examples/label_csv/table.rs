//! Reads a CSV file of numbers as people save them, or says what is wrong with it.

use std::io::{self, Read};

use csv::StringRecord;

use crate::Outcome;

const REMOVE_TITLE: &str = "remove any title or notes above the header";

#[derive(Debug, Default, PartialEq)]
pub struct Table {
    /// The features, in alphabetical order, so that the file's order changes no result.
    pub names: Vec<String>,
    /// Their values, row after row.
    pub values: Vec<f64>,
    /// Each row's line in the file.
    pub lines: Vec<u64>,
    /// Empty if there is no label column.
    pub labels: Vec<i32>,
    /// The columns that hold only words, and are not used.
    pub left_out: Vec<String>,
}

struct Line {
    number: u64,
    cells: StringRecord,
}

impl Line {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }
}

impl Table {
    pub fn read(source: impl Read, decimal_comma: bool) -> Outcome<Self> {
        let lines = split(&io::read_to_string(source)?)?;
        let (header, rows) = lines.split_first().ok_or("the file is empty")?;
        check_shape(header, rows)?;

        let is_label = |&column: &usize| header.cell(column).eq_ignore_ascii_case("label");
        let named = (0..header.cells.len()).filter(|&column| !header.cell(column).is_empty());
        let (label, others): (Vec<_>, Vec<_>) = named.partition(is_label);
        let (words, mut features): (Vec<_>, Vec<_>) =
            others.iter().partition(|&&column| rows.iter().all(|row| is_word(row.cell(column))));
        if features.is_empty() || label.len() > 1 {
            return Err("there must be a column of numbers, and at most one named \"label\"".into());
        }
        let is_number = |&column: &usize| number(header.cell(column), decimal_comma).is_some();
        if label.is_empty() && features.iter().all(is_number) {
            return Err("the first line must be a header that names the columns".into());
        }
        features.sort_by_key(|&column| header.cell(column).to_lowercase());

        let names = |columns: &[usize]| columns.iter().map(|&at| header.cell(at).into()).collect();
        let mut table =
            Self { names: names(&features), left_out: names(&words), ..Self::default() };
        for row in rows {
            for &column in label.iter().chain(&features) {
                let cell = row.cell(column);
                let bad = |fault: &str| {
                    let (line, name) = (row.number, header.cell(column));
                    format!("line {line}, column {} ({name}): {cell:?} {fault}", column + 1)
                };
                match number(cell, decimal_comma) {
                    Some(bit @ (0.0 | 1.0)) if is_label(&column) => table.labels.push(bit as i32),
                    _ if is_label(&column) => return Err(bad("is not 0 or 1").into()),
                    Some(value) if value.abs() <= 1e30 => table.values.push(value),
                    Some(_) => return Err(bad("is not a number from -1e30 to 1e30").into()),
                    None => return Err(bad(advice(cell, decimal_comma)).into()),
                }
            }
            table.lines.push(row.number);
        }
        Ok(table)
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.names.len()..][..self.names.len()]
    }
}

/// The lines that hold anything, split by whichever separator gives the header the most cells.
fn split(text: &str) -> Outcome<Vec<Line>> {
    // The reader counts lines by "\n" alone.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let records = |separator| {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
        let is_blank = |cells: &StringRecord| cells.iter().all(str::is_empty);
        let all = builder.from_reader(text.as_bytes()).into_records();
        all.filter(move |record| !record.as_ref().is_ok_and(is_blank))
    };
    // A title has one cell with any, so the next lines then decide. After that the last one wins,
    // as a comma is the likeliest to be part of a name.
    let width = |&separator: &u8| {
        let mut widths = records(separator).take(20).flatten().map(|cells| cells.len()).peekable();
        (widths.peek().copied(), widths.max())
    };
    let separator = b",;\t".iter().copied().max_by_key(width).unwrap_or(b',');

    let numbered = |record: csv::Result<StringRecord>| {
        let cells = record?;
        // A record's position is that of any empty lines before it.
        let start = cells.position().ok_or("the reader lost its place")?;
        let empty = text.as_bytes()[start.byte() as usize..].iter().take_while(|&&at| at == b'\n');
        Ok(Line { number: start.line() + empty.count() as u64, cells })
    };
    records(separator).map(numbered).collect()
}

/// Every value must have a name above it. Spreadsheets may add empty cells that have none.
fn check_shape(header: &Line, rows: &[Line]) -> Outcome {
    for row in rows {
        let (line, cells) = (row.number, row.cells.len());
        let is_nameless = |&at: &usize| header.cell(at).is_empty() && !row.cell(at).is_empty();
        let Some(column) = (0..cells).find(is_nameless) else { continue };
        let fix = match column {
            0 => format!("remove the column if it is an index, and {REMOVE_TITLE}"),
            _ => format!("name the column, or {REMOVE_TITLE}"),
        };
        let (column, top) = (column + 1, header.number);
        return Err(format!("line {line}, column {column} has no name on line {top}: {fix}").into());
    }
    if rows.len() < 2 {
        return Err("there must be at least two rows below the header".into());
    }
    Ok(())
}

fn number(cell: &str, decimal_comma: bool) -> Option<f64> {
    match cell.to_ascii_lowercase().as_str() {
        "false" => Some(0.0),
        "true" => Some(1.0),
        _ if decimal_comma && cell.contains('.') => None,
        _ if decimal_comma => cell.replace(',', ".").parse().ok(),
        _ => cell.parse().ok(),
    }
}

/// A remark or a name, or nothing. What may be a number in another form, such as "12 kg", is not.
fn is_word(cell: &str) -> bool {
    cell.chars().next().is_none_or(char::is_alphabetic) && number(cell, false).is_none()
}

fn advice(cell: &str, decimal_comma: bool) -> &'static str {
    match cell {
        "" => "is empty: fill it in, or remove the row",
        _ if decimal_comma => "is not a plain number, such as -1234,5",
        _ if cell.contains(',') => {
            "has a comma: remove any separators of thousands, and for 12,5 pass --decimal-comma"
        }
        _ => "is not a plain number, such as -1234.5: mend it, or remove its row or column",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Outcome<Table> {
        Table::read(text.as_bytes(), false)
    }

    fn assert_is_the_clean_table(table: Outcome<Table>, text: &str) {
        let table = table.unwrap_or_else(|error| panic!("{text:?} gave {error}"));
        assert_eq!(table.values, [-1.5, 1200.0, 3.0, 0.25], "{text:?}");
        assert_eq!(table.labels, [0, 1], "{text:?}");
    }

    #[test]
    fn each_way_to_save_a_table_gives_the_same_values() {
        for text in [
            "a,b,label\n-1.5,1200,0\n3,0.25,1\n",
            "\u{feff}label,a,b\r\n0,-1.5,1200\r\n1,3,0.25",
            "a,b,label\r-1.5,1200,0\r3,0.25,1\r",
            "\n \na,b,label\n\n-1.5,1200,0\n,,\n \n3,0.25,1\n,,\n\n",
            "a;b;label\n-1.5;1200;0\n3;0.25;1\n",
            "a, kg;b, cm;label\n-1.5;1200;0\n3;0.25;1\n",
            "a\tb\tlabel\n-1.5\t1200\t0\n3\t0.25\t1\n",
            "\"a;;;\",\"b\",\"label\"\n\"-1.5\",\"1200\",\"0\"\n\"3\",\"0.25\",\"1\"\n",
            "A , b , Label \n-1.5, 1.2E3, 0.0\n+3, .25, 1.0\n",
            "a,b,label\n-1.5,1200,FALSE\n3,0.25,True\n",
            "label,B,a\n0,1200,-1.5\n1,0.25,3\n",
            "a,b,label,\n-1.5,1200,0,\n3,0.25,1,\n",
            "a,b,label\n-1.5,1200,0,\n3,0.25,1,,\n",
            "a,b,label,remarks\n-1.5,1200,0,\"see 2,\nor 3\"\n3,0.25,1\n",
            "0,1,label\n-1.5,1200,0\n3,0.25,1\n",
        ] {
            assert_is_the_clean_table(read(text), text);
        }
    }

    #[test]
    fn a_decimal_comma_is_never_guessed() {
        let text = "a;b;label\n-1,5;1200;0\n3;0,25;1\n";
        assert!(read(text).unwrap_err().to_string().contains("--decimal-comma"));
        assert_is_the_clean_table(Table::read(text.as_bytes(), true), text);
        let thousands = Table::read(text.replace("1200", "1.200").as_bytes(), true);
        assert!(thousands.unwrap_err().to_string().contains("\"1.200\" is not a plain number"));
    }

    #[test]
    fn a_column_of_words_is_named_as_left_out() {
        let table = read("who,x\nAda,1\n\nGrace,2\n").unwrap();
        assert_eq!((table.names, table.left_out), (vec!["x".into()], vec!["who".into()]));
        assert_eq!(table.lines, [2, 4]);
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        for (text, cause) in [
            ("a,b,label\n1,2,0\n3,x,1\n", "line 3, column 2 (b): \"x\""),
            ("a,b\n1,2\nnan,4\n", "line 3, column 1 (a)"),
            ("a,b\n1,NaN\n3,NaN\n", "line 2, column 2 (b)"),
            ("a,b\n1,2 kg\n3,4 kg\n", "line 2, column 2 (b)"),
            ("a,b\n1,\"2,000.5\"\n3,\"4,000.5\"\n", "separators of thousands"),
            ("a,b\n1,\n3,4\n", "line 2, column 2 (b): \"\" is empty"),
            ("a,b\n1,2\n3\n", "line 3, column 2 (b): \"\" is empty"),
            ("a,b\nkg,cm\n1,2\n3,4\n", "line 2, column 1 (a): \"kg\""),
            ("a,label\n1,2\n3,1\n", "line 2, column 2 (label): \"2\" is not 0 or 1"),
            ("a,label\n1,yes\n3,no\n", "\"yes\" is not 0 or 1"),
            ("a,b\n1,2\n3,4,5\n", "line 3, column 3 has no name"),
            ("a\r\n1\r\n\r\nx\r\n", "line 4, column 1"),
            ("a,b\n,\n \n1,x\n2,3\n", "line 4, column 2"),
            ("a\r1\rx\r", "line 3, column 1"),
            (",a\n0,5\n1,6\n", "if it is an index"),
            ("Results,\n,\na,b\n1,2\n3,4\n", REMOVE_TITLE),
            ("# From: lab\n# By: Ada\na,b\n1,2\n3,4\n", REMOVE_TITLE),
            ("sep=,\na,b\n1,2\n3,4\n", REMOVE_TITLE),
            ("```csv\na,b\n1,2\n3,4\n```\n", REMOVE_TITLE),
            ("1,2\n3,4\n5,6\n", "header"),
            ("Ada,2\nGrace,4\nEdith,6\n", "header"),
            ("", "empty"),
            ("a,b\n", "two rows"),
            ("label\n0\n1\n", "column of numbers"),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text:?} gave {message:?}");
        }
        let latin_1 = Table::read(&b"caf\xe9\n1\n2\n"[..], false);
        assert!(latin_1.unwrap_err().to_string().contains("UTF-8"));
    }
}
