//! The printed forms of generated cards.

use crate::geometry::{Bounds, Point};
use crate::print::Position;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Two rows of rolled fingers over the slaps, with the thumbs between those.
    Usual,
    /// The slaps come first, the right hand's on the left.
    SlapsFirst,
    /// Each hand's row has its own slap and thumb beneath it.
    HandByHand,
    /// The rolled fingers run down two columns, beside the slaps.
    Columns,
}

/// What a box of a form is for. Fingers go by their codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    Rolled(u8),
    Thumb(u8),
    Slap { left: bool },
    Writing,
}

impl Space {
    pub fn caption(self) -> String {
        let name = |code| Position::from_code(code).map(|own| own.to_string()).unwrap_or_default();
        let caption = match self {
            Self::Rolled(code) => format!("{code}. {}", name(code)),
            Self::Thumb(code) => name(code),
            Self::Slap { left } => name(13 + u8::from(left)),
            Self::Writing => "Generated for practice. Name, date and signature".into(),
        };
        caption.to_uppercase()
    }
}

impl Form {
    pub const ALL: [Self; 4] = [Self::Usual, Self::SlapsFirst, Self::HandByHand, Self::Columns];

    pub fn name(self) -> &'static str {
        ["usual", "slaps-first", "hand-by-hand", "columns"][self as usize]
    }

    /// The card's size in pixels, and its boxes.
    pub(super) fn spaces(self) -> (Point, Vec<(Space, Bounds)>) {
        use Space::{Rolled, Slap, Thumb, Writing};
        const BORDER: f32 = 30.0;
        let (right, left) = (Slap { left: false }, Slap { left: true });
        let hand =
            |first: u8| (750.0, (first..first + 5).map(|code| (Rolled(code), 780.0)).collect());
        let plain = |order: [Space; 4]| {
            (1000.0, order.into_iter().zip([1540.0, 410.0, 410.0, 1540.0]).collect())
        };
        let writing = (300.0, vec![(Writing, 3900.0)]);
        let beside =
            |slap, thumb| (950.0, vec![(slap, 1600.0), (Thumb(thumb), 500.0), (Writing, 1800.0)]);
        // Each band has a height, and boxes with their widths.
        let bands: Vec<(f32, Vec<(Space, f32)>)> = match self {
            Self::Usual => {
                vec![writing, hand(1), hand(6), plain([left, Thumb(6), Thumb(1), right])]
            }
            Self::SlapsFirst => {
                vec![plain([right, Thumb(1), Thumb(6), left]), writing, hand(1), hand(6)]
            }
            Self::HandByHand => vec![hand(1), beside(right, 1), hand(6), beside(left, 6)],
            Self::Columns => (1..=5)
                .map(|code| (720.0, vec![(Rolled(code), 780.0), (Rolled(code + 5), 780.0)]))
                .collect(),
        };
        let boxed = |x: f32, y: f32, width: f32, height: f32| Bounds {
            min: Point::new(x, y),
            max: Point::new(x + width, y + height),
        };
        let (mut spaces, mut top) = (Vec::new(), BORDER);
        for (height, boxes) in bands {
            let mut start = BORDER;
            for (space, width) in boxes {
                spaces.push((space, boxed(start, top, width, height)));
                start += width;
            }
            top += height;
        }
        if self == Self::Columns {
            let start = BORDER + 2.0 * 780.0;
            spaces.extend([
                (right, boxed(start, BORDER, 1700.0, 1100.0)),
                (Thumb(6), boxed(start, BORDER + 1100.0, 850.0, 900.0)),
                (Thumb(1), boxed(start + 850.0, BORDER + 1100.0, 850.0, 900.0)),
                (left, boxed(start, BORDER + 2000.0, 1700.0, 1100.0)),
                (Writing, boxed(start, BORDER + 3100.0, 1700.0, 500.0)),
            ]);
        }
        let corner =
            Bounds::around(spaces.iter().map(|(_, bounds)| bounds.max)).unwrap_or_default().max;
        (corner + Point::new(BORDER, BORDER), spaces)
    }
}
