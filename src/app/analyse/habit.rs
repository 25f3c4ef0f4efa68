//! The tools with which the examiner marked one print, put to hand for the next.

use casework::Mark;

use super::tool::Tool;

#[derive(Default, Clone, Copy)]
pub struct Habit {
    outlining: Option<Tool>,
    marking: Option<Tool>,
    /// The mark came up without an outline, and no tool has been chosen for it since.
    is_leading: bool,
}

impl Habit {
    pub fn notice(&mut self, chosen: Tool) {
        self.is_leading = false;
        match chosen {
            Tool::Polygon | Tool::Freehand => self.outlining = Some(chosen),
            Tool::Core | Tool::Delta | Tool::Minutia => self.marking = Some(chosen),
            _ => {}
        }
    }

    /// The software is asked for the outline, so the next mark needs no tool for one.
    pub fn notice_proposal(&mut self) {
        self.outlining = None;
    }

    /// The tool for a mark that has just come up.
    pub fn first_tool(&mut self, mark: &Mark) -> Option<Tool> {
        self.is_leading = mark.markup().roi.is_empty();
        self.outlining.filter(|_| self.is_leading)
    }

    /// The tool that follows, once, when that mark has its outline.
    pub fn next_tool(&mut self, mark: &Mark) -> Option<Tool> {
        let is_due = !mark.markup().roi.is_empty() && std::mem::take(&mut self.is_leading);
        self.marking.filter(|_| is_due && self.outlining.is_some())
    }
}
