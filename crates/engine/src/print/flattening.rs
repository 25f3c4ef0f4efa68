//! From an image's own pixels to the surface that bears the mark, laid flat.

use nalgebra::{Matrix2, Vector2, Vector3};

use super::{Markup, Minutia, Operation, Scale, Step};
use crate::geometry::{Bounds, Direction, Point};

/// Perspective is followed to this many times nearer or further than its rectangle.
const DEPTH: f32 = 2.0;
/// A rectangle that is squeezed more than this, as at 70°, has the wrong sides.
const MOST_SQUEEZE: f32 = 3.0;
/// A cylinder is unrolled to this angle from its crest, 75°, where ridges have a quarter of their width.
const FURTHEST_TURN: f32 = 1.309;

/// What a markup's geometry steps do. It maps the whole plane one to one, so that every place has
/// its counterpart. Without such steps, *flat pixels* are the image's own.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Flattening {
    slant: Option<Slant>,
    curve: Option<Curve>,
    /// Brings the flat image's top left to the origin.
    shift: Point,
    /// Flat pixels per inch, if the steps say.
    ppi: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Slant {
    centre: Point,
    /// A step of one pixel that leads towards the camera, and the share by which it enlarges.
    nearer: (Point, f32),
    /// The rows of the stretch that makes the rectangle true, which neither turns nor changes areas.
    stretch: [Point; 2],
    ppi: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Curve {
    on_crest: Point,
    across: Point,
    /// In pixels.
    radius: f32,
}

fn cross(a: Point, b: Point) -> f32 {
    a.x * b.y - a.y * b.x
}

impl Slant {
    fn of(corners: [Point; 4], width: f32, height: f32) -> Result<Self, &'static str> {
        let side = |index: usize| corners[(index + 1) % 4] - corners[index % 4];
        let turns = [0, 1, 2, 3].map(|index| cross(side(index), side(index + 1)));
        if !(turns.iter().all(|&turn| turn > 100.0) || turns.iter().all(|&turn| turn < -100.0)) {
            return Err("give the corners of a rectangle in order around it, well apart");
        } else if !(width > 0.0 && height > 0.0) {
            return Err("give the rectangle's two sides in millimetres");
        }
        let centre = corners.into_iter().fold(Point::default(), |sum, at| sum + at * 0.25);
        let [a, b, c, d] =
            corners.map(|at| at - centre).map(|at| Vector3::new(at.x, at.y, 1.0).cast());
        let meeting = |[a, b, c, d]: [Vector3<f64>; 4]| a.cross(&b).cross(&c.cross(&d));
        let horizon = meeting([a, b, d, c]).cross(&meeting([a, d, b, c]));
        let [a, b, d] = [a, b, d].map(|at| at.xy() * (horizon.z / horizon.dot(&at)));
        let seen = Matrix2::from_columns(&[b - a, d - a]);
        let area = seen.determinant();
        let per_mm = (area.abs() / f64::from(width * height)).sqrt();
        let sides = Vector2::new(f64::from(width), f64::from(height).copysign(area)) * per_mm;
        let upright = Matrix2::from_diagonal(&sides) * seen.try_inverse().unwrap_or_default();
        let (cos, sin) = (upright.m11 + upright.m22, upright.m21 - upright.m12);
        let stretch = (Matrix2::new(cos, sin, -sin, cos) * upright / cos.hypot(sin)).cast::<f32>();
        let gradient = Point::new((horizon.x / horizon.z) as f32, (horizon.y / horizon.z) as f32);
        let rate = gradient.length();
        let slant = Self {
            centre,
            nearer: (
                if rate > 1e-12 { gradient * rate.recip() } else { Point::new(1.0, 0.0) },
                rate,
            ),
            stretch: [Point::new(stretch.m11, stretch.m12), Point::new(stretch.m21, stretch.m22)],
            ppi: 25.4 * per_mm as f32,
        };
        let in_depth =
            |at: Point| (DEPTH.recip()..DEPTH).contains(&(1.0 + gradient.dot(at - centre)));
        if !(slant.squeeze() <= MOST_SQUEEZE && corners.into_iter().all(in_depth)) {
            Err("no photograph shows those sides so; the first runs from corner 1 to corner 2")
        } else if !Scale::BELIEVABLE_PPI.contains(&slant.ppi) {
            Err("those sides give no believable scale")
        } else {
            Ok(slant)
        }
    }

    /// How many times more the middle is stretched one way than the other.
    fn squeeze(&self) -> f32 {
        let half_trace = (self.stretch[0].x + self.stretch[1].y) / 2.0;
        (half_trace + (half_trace * half_trace - 1.0).abs().sqrt()).powi(2)
    }

    /// `sign` is 1 to take the perspective out, and -1 to put it back.
    fn project(&self, step: Point, sign: f32) -> Point {
        let (heading, rate) = self.nearer;
        let along = step.dot(heading);
        let size = (1.0 + sign * rate * along).clamp(DEPTH.recip(), DEPTH);
        // Beyond the depth that is followed, steps keep the size that they had at its end.
        step * size.recip()
    }

    fn flat(&self, at: Point) -> Point {
        let step = self.project(at - self.centre, 1.0);
        self.centre + Point::new(self.stretch[0].dot(step), self.stretch[1].dot(step))
    }

    fn original(&self, at: Point) -> Point {
        let (step, [first, second]) = (at - self.centre, self.stretch);
        let unstretched =
            Point::new(second.y * step.x - first.y * step.y, first.x * step.y - second.x * step.x);
        self.centre + self.project(unstretched, -1.0)
    }
}

impl Curve {
    /// Moves `at` across the crest, by a function of its distance in radii that holds up to `limit`.
    fn moved(&self, at: Point, limit: f32, function: fn(f32) -> f32) -> Point {
        let near = ((at - self.on_crest).dot(self.across) / self.radius).clamp(-limit, limit);
        at + self.across * (self.radius * (function(near) - near))
    }
}

impl Flattening {
    /// For an image of `size` whose file states the scale `stated`.
    pub fn of(markup: &Markup, stated: Option<Scale>, (width, height): (u32, u32)) -> Self {
        let unplaced = Self::unplaced(&markup.steps, markup.ppi.or(stated.map(|scale| scale.ppi)));
        let image = Bounds { min: Point::default(), max: Point::new(width as f32, height as f32) };
        Self { shift: Point::default() - unplaced.flat_bounds(image).min, ..unplaced }
    }

    /// A cylinder stays rolled while there is no scale for its radius.
    fn unplaced(steps: &[Step], measured: Option<f32>) -> Self {
        let on = || steps.iter().filter(|step| !step.off).map(|step| &step.apply);
        let slant = on().find_map(|step| match *step {
            Operation::Perspective { corners, width, height } => {
                Slant::of(corners, width, height).ok()
            }
            _ => None,
        });
        let mut ppi = slant.map(|slant| slant.ppi);
        let curve = on().find_map(|step| {
            let Operation::Cylinder { crest, radius, edge } = *step else { return None };
            let level = |at: Point| slant.map_or(at, |slant| slant.flat(at));
            let [on_crest, to] = crest.map(level);
            let across = Point::new(on_crest.y - to.y, to.x - on_crest.x);
            let across = across * across.length().recip();
            let to_edge = edge.map(|edge| (level(edge) - on_crest).dot(across).abs());
            ppi = to_edge.map(|pixels| 25.4 * pixels / radius).or(ppi);
            let radius = radius / 25.4 * ppi.or(measured)?;
            (radius > 1.0 && radius.is_finite()).then_some(Curve { on_crest, across, radius })
        });
        Self { slant, curve, shift: Point::default(), ppi }
    }

    /// The scale that `steps` set anew, if they do.
    pub fn ppi_of(steps: &[Step]) -> Option<f32> {
        Self::unplaced(steps, None).ppi
    }

    /// Why a step of geometry describes no surface, if it does not.
    pub fn fault(operation: &Operation) -> Option<&'static str> {
        match *operation {
            Operation::Perspective { corners, width, height } => {
                Slant::of(corners, width, height).err()
            }
            Operation::Cylinder { crest: [from, to], radius, .. } => {
                let ppi = || Self::ppi_of(&[operation.clone().into()]);
                if from.distance(to) < 10.0 {
                    Some("give two places on the crest, well apart")
                } else if !(2.0..=1000.0).contains(&radius) {
                    Some("the radius runs from 2 to 1000 mm")
                } else if ppi().is_some_and(|ppi| !Scale::BELIEVABLE_PPI.contains(&ppi)) {
                    Some("that edge and radius give no believable scale")
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// Whether it moves any pixel.
    pub fn reshapes(&self) -> bool {
        self.slant.is_some() || self.curve.is_some()
    }

    /// How far from square on the rectangle was photographed, in degrees.
    pub fn tilt(&self) -> Option<f32> {
        self.slant.map(|slant| slant.squeeze().recip().min(1.0).acos().to_degrees())
    }

    /// What every picture of the flat mark must say, if anything.
    pub fn notice(&self) -> Option<&'static str> {
        match (self.slant, self.curve) {
            (None, None) => None,
            (Some(_), None) => Some("Perspective corrected"),
            (None, Some(_)) => Some("Curve unrolled"),
            (Some(_), Some(_)) => Some("Perspective corrected, curve unrolled"),
        }
    }

    /// Where a pixel of the image lies in flat pixels.
    #[inline]
    pub fn flat(&self, at: Point) -> Point {
        let at = self.slant.as_ref().map_or(at, |slant| slant.flat(at));
        let unrolled = |curve: &Curve| curve.moved(at, FURTHEST_TURN.sin(), f32::asin);
        self.curve.as_ref().map_or(at, unrolled) + self.shift
    }

    /// The inverse of [`Self::flat`].
    #[inline]
    pub fn original(&self, at: Point) -> Point {
        let at = at - self.shift;
        let at = self.curve.as_ref().map_or(at, |curve| curve.moved(at, FURTHEST_TURN, f32::sin));
        self.slant.as_ref().map_or(at, |slant| slant.original(at))
    }

    pub fn flat_minutia(&self, minutia: Minutia) -> Minutia {
        self.carried(minutia, Self::flat)
    }

    pub fn original_minutia(&self, minutia: Minutia) -> Minutia {
        self.carried(minutia, Self::original)
    }

    fn carried(&self, minutia: Minutia, map: fn(&Self, Point) -> Point) -> Minutia {
        if !self.reshapes() {
            return minutia;
        }
        let step = minutia.direction.unit() * 2.0;
        let direction = Direction::of(map(self, minutia.at + step) - map(self, minutia.at - step));
        Minutia { at: map(self, minutia.at), direction, ..minutia }
    }

    /// The smallest rectangle of flat pixels that holds these of the image.
    pub fn flat_bounds(&self, bounds: Bounds) -> Bounds {
        self.around(bounds, Self::flat)
    }

    pub fn original_bounds(&self, bounds: Bounds) -> Bounds {
        self.around(bounds, Self::original)
    }

    fn around(&self, bounds: Bounds, map: fn(&Self, Point) -> Point) -> Bounds {
        if !self.reshapes() {
            return bounds;
        }
        let Bounds { min, max } = bounds;
        let rim = (0..=32_u8).flat_map(|part| {
            let Point { x, y } = min + bounds.size() * (f32::from(part) / 32.0);
            [(x, min.y), (x, max.y), (min.x, y), (max.x, y)]
        });
        Bounds::around(rim.map(|at| map(self, at.into()))).unwrap_or(bounds)
    }

    /// The image's own pixels to a flat one around `at`, as the root of their areas.
    pub fn density_at(&self, at: Point) -> f32 {
        if !self.reshapes() {
            return 1.0;
        }
        let step =
            |x: f32, y: f32| self.flat(at + Point::new(x, y)) - self.flat(at - Point::new(x, y));
        8.0 / cross(step(4.0, 0.0), step(0.0, 4.0)).abs().sqrt()
    }

    /// The features of `markup` in flat pixels, with their scale and without steps.
    pub fn features(&self, markup: &Markup) -> Markup {
        Markup {
            minutiae: markup.minutiae.iter().map(|&each| self.flat_minutia(each)).collect(),
            ppi: self.ppi.or(markup.ppi),
            ppi_estimated: markup.ppi_estimated && self.ppi.is_none(),
            steps: Vec::new(),
            ..markup.map(|at| self.flat(at))
        }
    }
}
