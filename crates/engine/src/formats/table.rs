//! Tables, read as spreadsheets save them.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use super::csv_writer::unguarded;
use super::error::within;
use super::{Error, disk, workbook};

const MAX_MEGABYTES: u64 = 512;
const DELIMITERS: [u8; 4] = *b",;\t|";

/// How many filled rows are searched for the header.
const HEADER_SEARCH: usize = 50;

/// Words that people add to a column's name, as in `Subject ID`, the most telling first.
const QUALIFIERS: [&str; 10] =
    ["", "id", "number", "no", "code", "position", "name", "file", "filename", "image"];

/// Other words for a column.
const SYNONYMS: [(&str, &[&str]); 4] = [
    ("print", &["file", "image", "exemplar"]),
    ("subject", &["person", "donor"]),
    ("finger", &["position", "fgp", "digit"]),
    ("latent", &["mark"]),
];

/// A CSV or TSV file or a workbook's sheet, without its title lines, empty rows and padding.
#[derive(Debug, Clone)]
pub struct Table {
    /// The file's path, for errors.
    source: Option<String>,
    decimal_commas: bool,
    columns: Vec<String>,
    lines: Vec<Line>,
}

#[derive(Debug, Clone)]
struct Line {
    number: usize,
    cells: Vec<String>,
}

impl Table {
    /// Reads the table whose header is the first row with all the `required` columns, in any
    /// order and letter case. With none required, it is the first of the fullest rows.
    pub fn read(path: &Path, required: &[&str]) -> Result<Self, Error> {
        let table = within(path.display(), || {
            Self::parse(&disk::read_at_most(path, MAX_MEGABYTES)?, required)
        })?;
        Ok(Self { source: Some(path.display().to_string()), ..table })
    }

    /// As [`Self::read`], from a file's bytes.
    pub fn parse(bytes: &[u8], required: &[&str]) -> Result<Self, Error> {
        if !workbook::recognises(bytes) {
            return Self::of_text(&disk::text(bytes)?, &DELIMITERS, required);
        }
        let sheets = workbook::sheets(bytes)?
            .into_iter()
            .map(|(name, text)| Ok((name, disk::text(text.as_bytes())?)));
        let mut sheets = sheets.collect::<Result<Vec<_>, Error>>()?;
        sheets.retain(|(_, text)| find_header(text, b",", required).is_ok());
        match &sheets[..] {
            [] => Self::of_text("", b",", required),
            [(_, text)] => Self::of_text(text, b",", required),
            [(first, _), (second, _), ..] => Err(Error::invalid(format!(
                "the sheets `{first}` and `{second}` both hold such a table: save the right one as CSV"
            ))),
        }
    }

    fn of_text(text: &str, delimiters: &[u8], required: &[&str]) -> Result<Self, Error> {
        let (delimiter, header) = find_header(text, delimiters, required)?;
        let columns = header.cells;
        let mut names = BTreeSet::<String>::new();
        for name in columns.iter().filter(|name| !name.is_empty()) {
            if !names.insert(folded(name).collect()) {
                return Err(Error::invalid(format!("two columns are named `{name}`")));
            }
        }
        let below = lines(text, delimiter).skip_while(|line| line.number <= header.number);
        // Tables that were joined end to end repeat their header.
        let mut lines: Vec<Line> = below.filter(|line| line.cells != columns).collect();
        if lines.split_last().is_some_and(|(last, above)| is_total(last, above, &columns)) {
            lines.pop();
        }
        for Line { number, cells } in &lines {
            if cells.len() > columns.len() {
                let counts = format!("{} cells under {} columns", cells.len(), columns.len());
                return Err(Error::invalid(counts).within(format_args!("line {number}")));
            }
        }
        if let Some(last) = lines.last().filter(|last| runs_to_the_end(last, text)) {
            let place = format!("line {}", last.number);
            return Err(Error::invalid("a quotation mark is never closed").within(place));
        }
        let mut cells = lines.iter().flat_map(|line| &line.cells);
        let decimal_commas = cells.any(|cell| has_decimal_comma(cell, delimiter));
        Ok(Self { source: None, decimal_commas, columns, lines })
    }

    /// The header, as written.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn has(&self, column: &str) -> bool {
        position(&self.columns, column).is_some()
    }

    /// A warning that names the columns other than those `used`, if there are any.
    pub fn unused(&self, used: &[&str]) -> Option<String> {
        let taken: Vec<_> = used.iter().filter_map(|name| position(&self.columns, name)).collect();
        let others = self
            .columns
            .iter()
            .enumerate()
            .filter(|(index, name)| !taken.contains(index) && !name.is_empty());
        let others: Vec<_> = others.map(|(_, name)| format!("`{name}`")).collect();
        (!others.is_empty()).then(|| {
            format!(
                "columns that are not used: {}. Those read are {}",
                others.join(", "),
                used.join(", ")
            )
        })
    }

    /// Fails with the first of `columns` that the table lacks.
    pub fn require(&self, columns: &[&str]) -> Result<(), Error> {
        match columns.iter().find(|column| !self.has(column)) {
            Some(&column) => Err(self.named_in(Error::MissingColumn(column.to_owned()))),
            None => Ok(()),
        }
    }

    fn named_in(&self, error: Error) -> Error {
        self.source.iter().fold(error, Error::within)
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.lines.iter().map(|line| Row { table: self, line })
    }
}

/// One filled row below the header.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    line: &'a Line,
}

impl<'a> Row<'a> {
    /// Its line in the file, from 1.
    pub fn line(self) -> usize {
        self.line.number
    }

    /// The cell in `column`; empty if the table has no such column.
    pub fn get(self, column: &str) -> &'a str {
        let index = position(&self.table.columns, column);
        index.and_then(|index| self.line.cells.get(index)).map_or("", String::as_str)
    }

    /// The cell in `column` as a finite number, with a decimal point or a decimal comma.
    pub fn number<T: FromStr>(self, column: &str) -> Result<T, Error> {
        let cell = self.get(column);
        // `1,234` is a decimal only in a table of decimal commas, and `1.234` only outside one.
        let grouping = if self.table.decimal_commas { '.' } else { ',' };
        let grouped =
            cell.trim_start_matches('-').split_once(grouping).is_some_and(|(whole, rest)| {
                (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
            });
        if grouped {
            let fix = "write it without a thousands separator, or with another decimal";
            return Err(self.error(format!("`{cell}` in `{column}` is ambiguous: {fix}")));
        }
        let value = cell.replace(',', ".").replace('\u{2212}', "-").parse::<f64>().ok();
        // Going through f64 lets `3.0` be read as a whole number.
        let number =
            value.filter(|&v| (v as f32).is_finite()).and_then(|v| v.to_string().parse().ok());
        number.ok_or_else(|| self.error(format!("`{cell}` in `{column}` is not a usable number")))
    }

    /// An error that names this row's file and line.
    pub fn error(self, message: impl Display) -> Error {
        self.table.named_in(Error::invalid(message).within(format_args!("line {}", self.line())))
    }
}

/// Three digits after a comma could be thousands, except where semicolons separate the cells.
fn has_decimal_comma(cell: &str, delimiter: u8) -> bool {
    cell.split_once(',').is_some_and(|(_, fraction)| delimiter == b';' || fraction.len() != 3)
        && cell.replace(',', ".").parse::<f64>().is_ok()
}

/// A column's name without the differences of case and of spacing.
fn folded(name: &str) -> impl Iterator<Item = char> {
    let is_spacing = |letter: &char| letter.is_whitespace() || "_-.:#".contains(*letter);
    name.chars().filter(move |letter| !is_spacing(letter)).flat_map(char::to_lowercase)
}

/// The column of that name, else the one whose heading means the same.
fn position(columns: &[String], name: &str) -> Option<usize> {
    let synonyms = SYNONYMS.iter().filter(|row| row.0 == name).flat_map(|row| row.1);
    [name].iter().chain(synonyms).find_map(|word| {
        QUALIFIERS.iter().find_map(|qualifier| {
            columns
                .iter()
                .position(|column| folded(column).eq(folded(word).chain(qualifier.chars())))
        })
    })
}

fn find_header(text: &str, delimiters: &[u8], required: &[&str]) -> Result<(u8, Line), Error> {
    let candidates = delimiters.iter().filter_map(|&delimiter| {
        let mut top = lines(text, delimiter).take(HEADER_SEARCH);
        let header = if required.is_empty() {
            top.min_by_key(|line| std::cmp::Reverse(line.cells.len()))
        } else {
            top.find(|line| required.iter().all(|name| position(&line.cells, name).is_some()))
        };
        Some((delimiter, header?))
    });
    // Decimal commas and titles with commas split too, but the right delimiter also leaves words in
    // the header and splits the rows below it.
    let fit = |(delimiter, header): &(u8, Line)| {
        let words = header.cells.iter().filter(|cell| cell.starts_with(char::is_alphabetic));
        let top = lines(text, *delimiter).take(HEADER_SEARCH);
        let split = top.filter(|line| line.number > header.number && line.cells.len() > 1);
        words.count() * (1 + split.count())
    };
    let best = candidates.min_by_key(|candidate| std::cmp::Reverse(fit(candidate)));
    best.ok_or_else(|| match required {
        [] => Error::invalid("the table is empty"),
        _ => Error::invalid(format!("no header row with the columns {}", required.join(", "))),
    })
}

/// The filled rows, with cells trimmed and trailing empty cells dropped.
fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    // Flexible reading of valid text from memory cannot fail.
    builder.from_reader(text.as_bytes()).into_records().flatten().filter_map(|record| {
        let start = record.position()?;
        let blank = text.bytes().skip(start.byte() as usize).take_while(|&b| b == b'\n').count();
        let mut cells: Vec<String> =
            record.iter().map(|cell| unguarded(cell.trim_matches(is_blank))).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some(Line { number: start.line() as usize + blank, cells })
    })
}

/// White space, and the marks of no width that come with text pasted from a web page.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
}

/// A spreadsheet's closing row: the word, with either a gap or the sum of a column above it.
fn is_total(line: &Line, above: &[Line], columns: &[String]) -> bool {
    let number =
        |line: &Line, column: usize| line.cells.get(column)?.replace(',', ".").parse::<f64>().ok();
    let adds_up = |column: usize| {
        let sum: f64 = above.iter().filter_map(|line| number(line, column)).sum();
        above.len() > 1 && number(line, column).is_some_and(|own| (own / sum - 1.0).abs() < 1e-3)
    };
    let filled = line.cells.iter().filter(|cell| !cell.is_empty()).count();
    let word = line.cells[0].trim_end_matches(':').to_lowercase();
    matches!(word.as_str(), "total" | "totals" | "grand total" | "sum")
        && (filled < columns.len() || (1..columns.len()).any(adds_up))
}

/// Whether an open quotation has swallowed the rest of the file into the last cell.
fn runs_to_the_end(last: &Line, text: &str) -> bool {
    let rest = text.split_inclusive('\n').skip(last.number - 1);
    last.cells.last().is_some_and(|cell| cell.contains('\n'))
        && rest.map(|line| line.matches('"').count()).sum::<usize>() % 2 == 1
}
