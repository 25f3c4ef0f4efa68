//! The ACE-V side of the Analyse page.

use egui::Ui;

use super::Shell;
use super::kit::Canvas;
use crate::casework::MarkId;

/// `selected` is an index into the mark's `markup().minutiae`.
#[derive(Default)]
pub struct Panel {}

impl Panel {
    /// The side panel's ACE-V tab, already inside a scroll area 276 points wide.
    pub fn ui(&mut self, _: &mut Ui, _: &mut Shell, _: MarkId, _selected: Option<usize>) {}

    /// Called on every frame of Analyse, whichever tab is open.
    pub fn keys(&mut self, _: &mut Shell, _: MarkId, _selected: Option<usize>) {}

    /// Draws over the layers and under the markup, in image pixels.
    pub fn paint(&mut self, _: &Canvas, _: &Shell, _: MarkId) {}

    /// Called while the clarity brush is the tool: the primary button is free.
    pub fn brush(&mut self, _: &Canvas, _: &mut Shell, _: MarkId) {}

    /// The brush's settings, on one row above the print.
    pub fn brush_options(&mut self, _: &mut Ui) {}
}
