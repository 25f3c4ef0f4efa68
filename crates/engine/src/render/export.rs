//! Saves a chart's picture or its numbers.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Chart;
use crate::formats::{self, CsvWriter};

/// The pixels of a saved picture: 200 to the inch across a page.
const PICTURE: (u32, u32) = (1600, 1000);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a chart is saved as .png or .csv: {}", .0.display())]
    Extension(PathBuf),
    #[error("cannot save the chart ({source}): {}", path.display())]
    Write { path: PathBuf, source: io::Error },
}

impl Chart {
    /// Saves the picture or the numbers, by the extension: `.png` or `.csv`.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let mut bytes = Vec::new();
        let encoded = match path.extension().map(|e| e.to_ascii_lowercase()) {
            Some(e) if e == "png" => self.write_png(&mut bytes),
            Some(e) if e == "csv" => self.write_csv(&mut bytes),
            _ => return Err(Error::Extension(path.into())),
        };
        let unplaced = |error: formats::Error| io::Error::other(error.root().to_string());
        encoded
            .and_then(|()| formats::write_atomic(path, &bytes).map_err(unplaced))
            .map_err(|source| Error::Write { path: path.into(), source })
    }

    fn write_png(&self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let picture = self.picture(PICTURE.0, PICTURE.1).ok_or(io::ErrorKind::InvalidInput)?;
        bytes.write_all(&formats::encode_figure(&picture.into()).map_err(io::Error::other)?)
    }

    /// One row a point: the series, x, y, and the band's `low` and `high`.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut table =
            CsvWriter::new(out, ["series", &self.x.label, &self.y.label, "low", "high"])?;
        for (index, series) in self.series.iter().enumerate() {
            let name = if series.name.is_empty() {
                format!("series {}", index + 1)
            } else {
                series.name.clone()
            };
            for (i, point) in series.points.iter().enumerate() {
                let band = series.band.get(i).map(|band| band.map(|end| end.to_string()));
                let [x, y] = point.map(|value| value.to_string());
                table.row([name.clone(), x, y].into_iter().chain(band.unwrap_or_default()))?;
            }
        }
        table.flush()
    }
}
