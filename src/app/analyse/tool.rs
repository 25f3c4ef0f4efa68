//! The marking tools, and the rail that holds them.

use egui::{Key, Margin, Panel, Ui};

use crate::app::kit::{Icon, keys, theme, widgets};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Select,
    Polygon,
    Freehand,
    Hole,
    Core,
    Delta,
    Minutia,
    Stroke,
    Brush,
    Ruler,
}

/// In groups, as on the rail.
const RAIL: [&[(Tool, Icon, &str, Key)]; 4] = [
    &[(Tool::Select, Icon::Pointer, "Select and move", Key::V)],
    &[
        (Tool::Polygon, Icon::Polygon, "Polygon region", Key::P),
        (Tool::Freehand, Icon::Lasso, "Freehand region", Key::F),
        (Tool::Hole, Icon::Hole, "Cut a hole", Key::X),
    ],
    &[
        (Tool::Core, Icon::Core, "Core", Key::C),
        (Tool::Delta, Icon::Delta, "Delta", Key::D),
        (Tool::Minutia, Icon::Minutia, "Minutia", Key::M),
        (Tool::Stroke, Icon::Stroke, "Flow stroke", Key::S),
    ],
    &[
        (Tool::Brush, Icon::Brush, "Clarity brush", Key::B),
        (Tool::Ruler, Icon::Ruler, "Ruler", Key::K),
    ],
];

impl Tool {
    /// How to use it. Selecting needs no instruction, which leaves room for what to do next.
    pub fn instruction(self) -> Option<&'static str> {
        Some(match self {
            Self::Select => return None,
            Self::Polygon => {
                "Click each corner of the region. Enter or the first corner closes it; Backspace takes one back."
            }
            Self::Freehand => "Drag around the friction ridges, and let go to close the region.",
            Self::Hole => {
                "Drag around what the analysis should ignore, or click its corners and press Enter."
            }
            Self::Core => {
                "Click the core, then drag it to see the flow follow. One outside the region is a virtual core."
            }
            Self::Delta => {
                "Click the delta, then drag it to see the flow follow. One outside the region is a virtual delta."
            }
            Self::Minutia => {
                "Press on a minutia and drag along its direction. Click one of the software's to accept it; right-click deletes."
            }
            Self::Stroke => {
                "Drag along a ridge where the flow is wrong. The flow will follow your stroke."
            }
            Self::Brush => {
                "Paint how clearly you can see the ridges. In doubt, choose the lower level."
            }
            Self::Ruler => "Click two marks on the ruler in the image, as far apart as you can.",
        })
    }

    /// Draws the rail. Gives the tool just chosen there or by its key.
    pub fn rail(self, ui: &mut Ui) -> Option<Self> {
        let mut chosen = None;
        let frame =
            egui::Frame::new().fill(theme::palette(ui).panel).inner_margin(Margin::symmetric(6, 8));
        Panel::left("tools").resizable(false).exact_size(49.0).frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (index, group) in RAIL.into_iter().enumerate() {
                if index > 0 {
                    ui.add(egui::Separator::default().spacing(10.0).shrink(5.0));
                }
                for &(tool, icon, name, key) in group {
                    if widgets::tool(ui, icon, name, key.name(), self == tool).clicked()
                        || keys::pressed(ui, key)
                    {
                        chosen = Some(tool);
                    }
                }
            }
        });
        chosen
    }
}
