//! Whether scores fall with time, in a sentence.

use engine::stats::Sample;

use super::{Estimate, ModelName, Study};

impl Study {
    pub(super) fn answer(&self) -> String {
        let Some((slope, [low, high])) = self.yearly_change() else {
            return "These scores cannot say, since no trend over the years could be fitted."
                .into();
        };
        let spread = Sample::new(self.scores.pairs.iter().map(|pair| pair.score)).deviation();
        let decade = spread.filter(|&spread| spread > 0.0).map_or(String::new(), |spread| {
            let share = 10.0 * slope.abs() / spread;
            format!(", so ten years move them by {share:.2} of the scores' standard deviation")
        });
        // As many decimals as show the slope, or its uncertainty, to two digits.
        let places = (1.0 - slope.abs().max(high - low).log10().floor()).clamp(0.0, 9.0) as usize;
        let change =
            format!("{slope:+.places$} a year (95% interval {low:+.places$} to {high:+.places$})");
        match [low > 0.0, high < 0.0] {
            [_, true] => format!("Yes: they change by {change}{decade}."),
            [true, _] => format!("No, they rise: by {change}{decade}."),
            _ => format!("No fall shows: they change by {change}."),
        }
    }

    /// From the chosen model if it has one slope on time for everybody, else from time alone.
    fn yearly_change(&self) -> Option<(f64, [f64; 2])> {
        let slope = |estimate: &Estimate| {
            let x: Vec<f64> = (0..estimate.fit.fixed.len()).map(|i| f64::from(i == 1)).collect();
            (estimate.fit.fixed[1], estimate.interval(&x))
        };
        if matches!(self.options.model, ModelName::BT | ModelName::D) {
            return Some(slope(&self.linear));
        }
        let (_, fit) = self.compared.iter().find(|(name, _)| *name == ModelName::BT)?;
        Some(slope(&Estimate { fit: fit.as_ref().ok()?.clone(), bootstrap: None }))
    }
}
