//! Line icons, drawn on a 20 by 20 grid so that they are sharp at any size.

use egui::{Color32, Painter, Rect, Shape, Stroke, vec2};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Logo,
    Pointer,
    Polygon,
    Lasso,
    Hole,
    Core,
    Delta,
    Minutia,
    Stroke,
    Ruler,
    Brush,
    Crop,
    Undo,
    Redo,
    RotateLeft,
    RotateRight,
    Mirror,
    Fit,
    ZoomIn,
    ZoomOut,
    Invert,
    Eye,
    Link,
    Search,
    Wand,
    Folder,
    Export,
    Plus,
    Trash,
    Close,
    Check,
    Warning,
    Info,
    Chart,
    Next,
    Up,
    Down,
}

enum Part {
    Line(&'static [(f32, f32)]),
    Outline(&'static [(f32, f32)]),
    /// Centre, radius, and the first and last angle in degrees counterclockwise.
    Arc((f32, f32), f32, f32, f32),
    Ring((f32, f32), f32),
    Dot((f32, f32), f32),
}

impl Icon {
    #[rustfmt::skip]
    fn parts(self) -> &'static [Part] {
        use Part::{Arc, Dot, Line, Outline, Ring};
        const LENS: Part = Ring((8.5, 8.5), 5.5);
        const HANDLE: Part = Line(&[(12.5, 12.5), (17.0, 17.0)]);
        match self {
            Self::Logo => &[Arc((10., 10.), 8.5, -25., 205.), Arc((10., 10.), 5.6, 0., 180.), Line(&[(4.4, 10.), (4.8, 14.), (6., 17.)]), Line(&[(15.6, 10.), (15.5, 13.)]), Arc((10., 10.), 2.7, 0., 180.), Line(&[(7.3, 10.), (7.7, 14.5), (9., 18.5)]), Line(&[(12.7, 10.), (13., 14.), (14.4, 17.4)]), Line(&[(10., 10.2), (10.4, 14.4), (11.8, 18.3)])],
            Self::Pointer => &[Outline(&[(5., 2.5), (15.5, 11.), (10.5, 11.7), (13., 16.8), (10.8, 17.8), (8.4, 12.7), (5., 16.)])],
            Self::Polygon => &[Outline(&[(3., 7.), (11., 3.), (17., 9.), (14., 17.), (5., 15.)]), Dot((3., 7.), 1.8), Dot((11., 3.), 1.8), Dot((17., 9.), 1.8), Dot((14., 17.), 1.8), Dot((5., 15.), 1.8)],
            Self::Lasso => &[Arc((7.5, 8.), 5., 90., 240.), Line(&[(7.5, 3.), (12.5, 3.)]), Arc((12.5, 8.), 5., -90., 90.), Line(&[(12.5, 13.), (8.5, 13.)]), Ring((6.6, 13.), 1.8), Line(&[(6.6, 14.8), (6.4, 16.6), (4.5, 18.2)])],
            Self::Hole => &[Outline(&[(3., 3.), (17., 3.), (17., 17.), (3., 17.)]), Ring((10., 10.), 4.), Line(&[(7.2, 12.8), (12.8, 7.2)])],
            Self::Core => &[Ring((10., 10.), 6.5), Dot((10., 10.), 1.9)],
            Self::Delta => &[Outline(&[(10., 3.), (17.5, 16.), (2.5, 16.)]), Dot((10., 11.7), 1.7)],
            Self::Minutia => &[Ring((7., 13.), 3.7), Line(&[(9.6, 10.4), (17., 3.)])],
            Self::Stroke => &[Arc((10., 16.), 8., 10., 170.), Arc((10., 16.), 3.8, 10., 170.), Arc((10., 16.), 12.2, 50., 130.)],
            Self::Ruler => &[Outline(&[(2., 13.5), (13.5, 2.), (18., 6.5), (6.5, 18.)]), Line(&[(5., 10.5), (7., 12.5)]), Line(&[(7.8, 7.7), (9.8, 9.7)]), Line(&[(10.6, 4.9), (12.6, 6.9)])],
            Self::Brush => &[Outline(&[(16., 2.5), (17.5, 4.), (10.5, 12.), (8., 9.5)]), Outline(&[(7., 11.5), (8.8, 13.3), (7.5, 16.5), (2.5, 17.5), (4., 13.)])],
            Self::Crop => &[Line(&[(5.5, 2.), (5.5, 14.5), (18., 14.5)]), Line(&[(2., 5.5), (14.5, 5.5), (14.5, 18.)])],
            Self::Undo => &[Line(&[(7.5, 3.5), (3.5, 7.5), (7.5, 11.5)]), Line(&[(3.5, 7.5), (12., 7.5)]), Arc((12., 12.), 4.5, -90., 90.), Line(&[(12., 16.5), (8., 16.5)])],
            Self::Redo => &[Line(&[(12.5, 3.5), (16.5, 7.5), (12.5, 11.5)]), Line(&[(16.5, 7.5), (8., 7.5)]), Arc((8., 12.), 4.5, 90., 270.), Line(&[(8., 16.5), (12., 16.5)])],
            Self::RotateLeft => &[Arc((10., 10.), 6.5, -160., 155.), Line(&[(3.5, 3.), (3.7, 7.5), (8.2, 7.3)])],
            Self::RotateRight => &[Arc((10., 10.), 6.5, 25., 340.), Line(&[(16.5, 3.), (16.3, 7.5), (11.8, 7.3)])],
            Self::Mirror => &[Line(&[(10., 2.), (10., 18.)]), Outline(&[(7., 6.), (7., 15.), (2., 15.)]), Outline(&[(13., 6.), (13., 15.), (18., 15.)])],
            Self::Fit => &[Line(&[(3., 7.5), (3., 3.), (7.5, 3.)]), Line(&[(12.5, 3.), (17., 3.), (17., 7.5)]), Line(&[(17., 12.5), (17., 17.), (12.5, 17.)]), Line(&[(7.5, 17.), (3., 17.), (3., 12.5)])],
            Self::ZoomIn => &[LENS, HANDLE, Line(&[(6., 8.5), (11., 8.5)]), Line(&[(8.5, 6.), (8.5, 11.)])],
            Self::ZoomOut => &[LENS, HANDLE, Line(&[(6., 8.5), (11., 8.5)])],
            Self::Invert => &[Ring((10., 10.), 7.), Line(&[(10., 3.), (10., 17.)]), Line(&[(12.3, 3.6), (12.3, 16.4)]), Line(&[(14.6, 5.), (14.6, 15.)])],
            Self::Eye => &[Arc((10., 14.), 9., 26., 154.), Arc((10., 6.), 9., 206., 334.), Ring((10., 10.), 2.3)],
            Self::Link => &[Arc((6., 10.), 4., 60., 300.), Arc((14., 10.), 4., -120., 120.), Line(&[(6.5, 10.), (13.5, 10.)])],
            Self::Search => &[LENS, HANDLE],
            Self::Wand => &[Line(&[(3., 17.), (11., 9.)]), Line(&[(14., 2.), (14., 10.)]), Line(&[(10., 6.), (18., 6.)]), Dot((6., 5.), 1.1), Dot((15.5, 14.), 1.1)],
            Self::Folder => &[Outline(&[(2.5, 4.), (8., 4.), (10., 6.5), (17.5, 6.5), (17.5, 16.), (2.5, 16.)])],
            Self::Export => &[Line(&[(10., 2.5), (10., 12.5)]), Line(&[(6., 8.5), (10., 12.5), (14., 8.5)]), Line(&[(3., 13.), (3., 17.), (17., 17.), (17., 13.)])],
            Self::Plus => &[Line(&[(10., 4.), (10., 16.)]), Line(&[(4., 10.), (16., 10.)])],
            Self::Trash => &[Line(&[(3., 5.5), (17., 5.5)]), Line(&[(5., 5.5), (6., 17.), (14., 17.), (15., 5.5)]), Line(&[(8., 5.5), (8., 3.), (12., 3.), (12., 5.5)])],
            Self::Close => &[Line(&[(5.5, 5.5), (14.5, 14.5)]), Line(&[(14.5, 5.5), (5.5, 14.5)])],
            Self::Check => &[Line(&[(4., 10.5), (8., 14.5), (16., 5.5)])],
            Self::Warning => &[Outline(&[(10., 2.5), (18., 16.5), (2., 16.5)]), Line(&[(10., 7.5), (10., 11.7)]), Dot((10., 14.), 1.)],
            Self::Info => &[Ring((10., 10.), 7.5), Line(&[(10., 9.), (10., 14.)]), Dot((10., 6.4), 1.)],
            Self::Chart => &[Line(&[(3., 3.), (3., 17.), (17., 17.)]), Line(&[(6., 13.5), (8., 8.5), (11., 6.), (17., 5.)])],
            Self::Up => &[Line(&[(5., 12.5), (10., 7.5), (15., 12.5)])],
            Self::Down => &[Line(&[(5., 7.5), (10., 12.5), (15., 7.5)])],
            Self::Next => &[Line(&[(8., 5.), (13., 10.), (8., 15.)])],
        }
    }

    /// Draws the icon in the square `rect`.
    pub fn paint(self, painter: &Painter, rect: Rect, colour: Color32) {
        let unit = rect.width() / 20.0;
        let stroke = Stroke::new(1.45 * unit.min(1.6), colour);
        let place = |&(x, y): &(f32, f32)| rect.min + vec2(x, y) * unit;
        painter.extend(self.parts().iter().map(|part| match part {
            Part::Line(points) => Shape::line(points.iter().map(place).collect(), stroke),
            Part::Outline(points) => Shape::closed_line(points.iter().map(place).collect(), stroke),
            Part::Ring(centre, radius) => {
                Shape::circle_stroke(place(centre), radius * unit - stroke.width / 2.0, stroke)
            }
            Part::Dot(centre, radius) => Shape::circle_filled(place(centre), radius * unit, colour),
            Part::Arc((x, y), radius, from, to) => {
                let along = |step: u8| {
                    let (sin, cos) =
                        (from + (to - from) * f32::from(step) / 16.0).to_radians().sin_cos();
                    place(&(x + radius * cos, y - radius * sin))
                };
                Shape::line((0..=16).map(along).collect(), stroke)
            }
        }));
    }
}
