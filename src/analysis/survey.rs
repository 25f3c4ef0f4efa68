//! A print read as a whole, for the methods that need no ridges or minutiae.

use super::window::Window;
use super::{Error, word};
use crate::geometry::Point;
use crate::learn::{self, Network};
use crate::print::{Field, FlowField, Markup, Print};
use crate::progress::Progress;

/// A print's greys and flow, in analysis pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Survey {
    /// From -0.5 to 0.5, with dark ridges.
    pub grey: Field<f32>,
    /// Zero where there are no ridges, and outside the marked region.
    pub flow: FlowField,
}

impl Survey {
    /// The least area of ridges, in square pixels: about 5 mm by 5 mm.
    const SMALLEST_AREA: f32 = 10_000.0;

    pub fn of(print: &Print, markup: &Markup) -> Result<Self, Error> {
        let (grey, markup) = read(print, markup)?;
        let maps = Network::Exemplar.run(&(&grey.cells + 0.5), &Progress::default());
        let maps = maps.map_err(|error| match error {
            learn::Error::Cancelled(cancelled) => cancelled.into(),
            _ => Error::TooLittle,
        })?;
        let mut flow = Field { origin: grey.origin, ..maps.flow };
        let mut region = flow.with(maps.region.cells.mapv(|chance| chance > 0.5));
        if !markup.roi.is_empty() {
            region.cells.fill(false);
            region.fill(&markup.roi, true);
        }
        markup.holes.iter().for_each(|hole| region.fill(hole, false));
        flow.cells.zip_mut_with(&region.cells, |vector, &inside| {
            *vector = vector.map(|part| part * f32::from(inside));
        });
        (region.area() >= Self::SMALLEST_AREA)
            .then_some(Self { grey, flow })
            .ok_or(Error::TooLittle)
    }

    /// The greys alone.
    pub fn grey(print: &Print, markup: &Markup) -> Result<Field<f32>, Error> {
        Ok(read(print, markup)?.0)
    }

    pub fn has_ridges(&self, at: Point) -> bool {
        self.flow.get(at).is_some_and(|&vector| vector != [0.0; 2])
    }
}

fn read(print: &Print, markup: &Markup) -> Result<(Field<f32>, Markup), Error> {
    let zoom = print.scale_with(markup).ok_or(Error::ScaleUnknown)?.zoom();
    let markup = word::prepared(markup, zoom, false)?;
    Ok((Window::choose(print, &markup, zoom)?.read(print), markup))
}
