//! A table of text, read from what the program or a benchmark prints.

use crate::Outcome;

pub struct Sheet {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    pub fn new(title: &str, header: &[&str]) -> Self {
        let header = header.iter().map(|&name| name.into()).collect();
        Self { title: title.into(), header, rows: Vec::new() }
    }

    /// A title, then columns as `ridgeline stats` aligns them. With `--csv` it would print one
    /// table a run, and a run can take a minute.
    pub fn aligned(paragraph: &str) -> Option<Self> {
        let (title, body) = paragraph.split_once('\n')?;
        let lines: Vec<Vec<char>> = body.lines().map(|line| line.chars().collect()).collect();
        let width = lines.iter().map(Vec::len).max()?;
        let blank = |at: usize| lines.iter().all(|line| line.get(at).is_none_or(|&c| c == ' '));
        let starts = (2..width).filter(|&at| blank(at - 2) && blank(at - 1) && !blank(at));
        let edges: Vec<usize> = [0].into_iter().chain(starts).chain([width]).collect();
        let mut rows = lines.iter().map(|line| {
            let cell = |ends: &[usize]| line.iter().take(ends[1]).skip(ends[0]).collect::<String>();
            edges.windows(2).map(|ends| cell(ends).trim().to_owned()).collect()
        });
        Some(Self { title: title.into(), header: rows.next()?, rows: rows.collect() })
    }

    /// Every table in a Markdown text.
    pub fn all_in(markdown: &str) -> Vec<Self> {
        let table = |paragraph: &str| {
            let lines = paragraph.lines().filter(|line| !line.starts_with("|---"));
            let mut rows = lines.filter_map(|line| {
                let cells = line.strip_prefix('|')?.strip_suffix('|')?.split('|');
                Some(cells.map(|cell| cell.trim().to_owned()).collect())
            });
            Some(Self { title: String::new(), header: rows.next()?, rows: rows.collect() })
        };
        markdown.split("\n\n").filter_map(table).collect()
    }

    /// The number in the row that starts with the cell `row`.
    pub fn number(&self, row: &str, column: &str) -> Outcome<f64> {
        let place = self.header.iter().position(|name| name == column);
        let cell = self.rows.iter().find(|cells| cells[0] == row).and_then(|c| c.get(place?));
        let missing = || format!("`{}` has no number at `{row}`, `{column}`", self.title);
        Ok(cell.and_then(|cell| cell.parse().ok()).ok_or_else(missing)?)
    }

    /// The largest number in a column.
    pub fn largest(&self, column: &str) -> Option<f64> {
        self.rows.iter().filter_map(|row| self.number(&row[0], column).ok()).reduce(f64::max)
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    pub fn markdown(&self) -> String {
        let line = |cells: &Vec<String>| format!("| {} |", cells.join(" | "));
        let rule = format!("|{}", "---|".repeat(self.header.len()));
        let title = (!self.title.is_empty()).then(|| format!("{}:\n", self.title));
        let lines = title.into_iter().chain([line(&self.header), rule]);
        lines.chain(self.rows.iter().map(line)).collect::<Vec<_>>().join("\n")
    }
}
