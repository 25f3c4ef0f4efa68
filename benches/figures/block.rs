//! What one section measured: figures beside their targets, and tables.

use std::fmt::Display;

use crate::sheet::Sheet;

pub const MET: &str = "met";
pub const SHORT: &str = "**short**";
pub const UNMEASURED: &str = "**not measured**";

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    Under(f64),
}

/// How a number is written.
#[derive(Clone, Copy)]
pub struct Unit {
    pub decimals: usize,
    pub suffix: &'static str,
}

pub const PERCENT: Unit = Unit { decimals: 1, suffix: "%" };
pub const ERROR_RATE: Unit = Unit { decimals: 2, suffix: "%" };
pub const DEGREES: Unit = Unit { decimals: 2, suffix: "°" };
pub const MILLISECONDS: Unit = Unit { decimals: 1, suffix: " ms" };
pub const SECONDS: Unit = Unit { decimals: 2, suffix: " s" };
pub const RATIO: Unit = Unit { decimals: 2, suffix: "" };
pub const COUNT: Unit = Unit { decimals: 0, suffix: "" };

impl Unit {
    pub fn show(self, value: f64) -> String {
        format!("{value:.*}{}", self.decimals, self.suffix)
    }
}

#[derive(Default)]
pub struct Block {
    figures: Vec<Vec<String>>,
    details: Vec<String>,
}

impl Block {
    /// A value of `None` was not measured.
    pub fn figure(
        &mut self,
        name: impl Display,
        value: impl Into<Option<f64>>,
        unit: Unit,
        target: Target,
    ) {
        let (value, suffix) = (value.into(), unit.suffix);
        let (words, met) = match target {
            Target::AtLeast(least) => {
                (format!("at least {least}{suffix}"), value.map(|value| value >= least))
            }
            Target::AtMost(most) => {
                (format!("at most {most}{suffix}"), value.map(|value| value <= most))
            }
            Target::Under(limit) => {
                (format!("under {limit}{suffix}"), value.map(|value| value < limit))
            }
        };
        self.check(name, value.map(|value| unit.show(value)).unwrap_or_default(), words, met);
    }

    pub fn check(
        &mut self,
        name: impl Display,
        found: impl Display,
        target: impl Display,
        met: impl Into<Option<bool>>,
    ) {
        let verdict = met.into().map_or(UNMEASURED, |met| if met { MET } else { SHORT });
        self.row([&name, &found, &target, &verdict]);
    }

    /// A figure that has no target.
    pub fn fact(&mut self, name: impl Display, found: impl Display) {
        self.row([&name, &found, &"", &""]);
    }

    fn row(&mut self, cells: [&dyn Display; 4]) {
        self.figures.push(cells.map(ToString::to_string).into());
    }

    pub fn table(&mut self, sheet: &Sheet) {
        self.details.push(sheet.markdown());
    }

    pub fn text(&mut self, markdown: impl Display) {
        self.details.push(markdown.to_string());
    }

    pub fn markdown(self, stamp: &str) -> String {
        let mut figures = Sheet::new("", &["Figure", "Measured", "Target", ""]);
        figures.rows = self.figures;
        let figures = (!figures.rows.is_empty()).then(|| figures.markdown());
        let parts = figures.into_iter().chain(self.details).chain([format!("*{stamp}*")]);
        parts.collect::<Vec<_>>().join("\n\n")
    }
}
