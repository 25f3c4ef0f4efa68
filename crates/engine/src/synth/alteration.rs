//! Alterations of the skin, done to any image of a finger: the kinds that Yoon (2014) found in
//! casework, with the outline and the cuts as ground truth.

use std::f32::consts::TAU;
use std::sync::Arc;

use super::noise::Noise;
use super::random::{Purpose, Random};
use crate::geometry::{Point, Polygon};
use crate::print::{Channel, Field, Print, picture};
use crate::signal::{blur, pool, smoothstep};
use crate::stats::Sample;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alteration {
    /// Ridges burnt, abraded or slashed away.
    Obliteration,
    /// Two triangular flaps, lifted and swapped.
    ZCut,
    /// A disc of skin, turned and put back.
    Rotation,
    /// A patch replaced by skin from elsewhere.
    Transplant,
    /// A control: a scar and a change of tone around skin that stays in place.
    Sham,
    /// A strip of skin cut out and the sides sewn together, which leaves a flow that looks natural.
    Imitation,
}

/// How an alteration is made.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Surgery {
    /// The least and most radius, as shares of the print's. A Z reaches twice as far.
    pub size: (f32, f32),
    /// Whether cuts leave scars. Without them, only the ridges show the change.
    pub seams: bool,
    pub seed: u64,
    /// Whether to draw from wider ranges, as training needs: nearer the edge, narrower and blotchier.
    pub varied: bool,
}

impl Default for Surgery {
    fn default() -> Self {
        Self { size: (0.33, 0.5), seams: true, seed: 0, varied: false }
    }
}

/// An altered print. Positions are the image's own pixels.
#[derive(Debug, Clone)]
pub struct Altered {
    pub print: Print,
    pub outline: Polygon,
    /// The scars of a Z-cut from end to end: four corners, and the middle of each cut between them.
    pub cuts: Option<[Point; 7]>,
}

impl Alteration {
    /// Without the control.
    pub const ALL: [Self; 5] =
        [Self::Obliteration, Self::ZCut, Self::Rotation, Self::Transplant, Self::Imitation];

    /// As it ends a file's name.
    pub fn name(self) -> &'static str {
        ["obliterated", "zcut", "rotated", "transplanted", "sham", "imitated"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Obliterated", "Z-cut", "Turned in place", "Transplanted", "Scarred only", "Imitated"]
            [self as usize]
    }

    pub fn apply(self, print: &Print, surgery: &Surgery) -> Altered {
        let random = &mut Random::new(Purpose::Alteration, &[surgery.seed, self as u64]);
        let mut skin = Skin::of(print);
        let radius = skin.radius * random.between(surgery.size.0, surgery.size.1);
        let pad = if surgery.varied { 0.9 } else { 0.62 };
        let room = (pad * skin.radius - radius).max(0.08 * skin.radius);
        let centre = skin.centre + random.heading() * (room * random.between(0.0, 1.0).sqrt());
        let mut outline = blob(random, centre, radius);
        let (mut cuts, mut seam) = (None, None);
        match self {
            Self::Obliteration => {
                skin.obliterate(random, &outline, (centre, radius), surgery.varied)
            }
            Self::Rotation => {
                let turn = random.sign() * random.between(0.7, 2.4);
                skin.graft(&outline, |at| centre + (at - centre).rotated(turn));
            }
            Self::Transplant => {
                let donor = skin.centre + random.heading() * (0.8 * skin.radius - radius).max(0.0);
                let (turn, stretch) = (random.angle(), random.between(0.85, 1.2));
                let mirror = |at: Point| Point::new(centre.x - at.x, at.y - centre.y);
                skin.graft(&outline, |at| donor + mirror(at).rotated(turn) * stretch);
            }
            Self::ZCut => {
                let narrowest = if surgery.varied { 0.25 } else { 0.65 };
                let course = skin.swap_flaps(random, centre, (2.0 * radius, narrowest));
                outline = Polygon([0, 2, 6, 4].map(|corner| course[corner]).to_vec());
                (cuts, seam) = (Some(course), Some(course.to_vec()));
            }
            Self::Imitation => {
                let [top, bottom] = skin.excise(random, centre, radius);
                let side = (bottom - top).rotated(TAU / 4.0)
                    * (12.0 * skin.pixel / top.distance(bottom).max(1.0));
                outline = Polygon(vec![top + side, bottom + side, bottom - side, top - side]);
                seam = Some(vec![top, bottom]);
            }
            // Resampling softens a graft, and that must not be what gives one away.
            Self::Sham if surgery.varied => skin.graft(&outline, |at| at + Point::new(0.35, 0.35)),
            Self::Sham => {}
        }
        if surgery.seams && self != Self::Obliteration {
            let closed = || [&outline.0[..], &outline.0[..1]].concat();
            let width = random.between(1.0, 5.0) * skin.pixel;
            skin.scar(random, &seam.unwrap_or_else(closed), width);
            skin.retone(random, &outline);
        }
        let name = format!("{}-{}", print.name, self.name());
        let print = Print { name, pixels: Arc::new(picture(&skin.grey.cells)), scale: print.scale };
        Altered { print, outline, cuts }
    }
}

/// A roundish outline.
fn blob(random: &mut Random, centre: Point, radius: f32) -> Polygon {
    let waves = [2.0, 3.0, 5.0]
        .map(|count: f32| (count, random.between(0.0, 0.25) / count, random.angle()));
    let vertex = |index: u8| {
        let angle = f32::from(index) * TAU / 24.0;
        let swell: f32 =
            waves.iter().map(|(count, size, phase)| size * (count * angle + phase).cos()).sum();
        centre + Point::new(radius * (1.0 + swell), 0.0).rotated(angle)
    };
    Polygon((0..24).map(vertex).collect())
}

struct Skin {
    grey: Field<f32>,
    /// Of the ridged area, as if it were a disc.
    centre: Point,
    radius: f32,
    /// The greys of ridges and of valleys.
    tones: (f32, f32),
    /// Image pixels to one at 500 ppi.
    pixel: f32,
}

impl Skin {
    fn of(print: &Print) -> Self {
        let grey =
            Field { origin: Point::default(), step: 1.0, cells: print.grey(Channel::Luminance) };
        let pixel = print.scale.map_or(1.0, |scale| scale.zoom().recip());
        let cell = (8.0 * pixel).ceil();
        let detail = (&grey.cells - &blur(&grey.cells, 2.5 * pixel)).mapv(f32::abs);
        let texture = Field { step: cell, ..grey.with(blur(&pool(&detail, cell as usize), 1.5)) };
        let quantile = |sample: &Sample, share| sample.quantile(share).unwrap_or(0.0) as f32;
        let least = 0.4 * quantile(&Sample::new(texture.cells.iter().copied()), 0.9);
        let ridged: Vec<Point> =
            texture.iter().filter(|(_, t)| **t >= least).map(|(at, _)| at).collect();
        let count = ridged.len().max(1) as f32;
        let greys = Sample::new(ridged.iter().map(|&at| grey.sample(at)));
        Self {
            centre: ridged.iter().fold(Point::default(), |sum, &at| sum + at) * count.recip(),
            radius: cell * (2.0 * count / TAU).sqrt(),
            tones: (quantile(&greys, 0.1), quantile(&greys, 0.9)),
            pixel,
            grey,
        }
    }

    /// Moves each pixel inside `outline` towards `value`, fully once `feather` pixels from its edge.
    fn repaint(&mut self, outline: &Polygon, feather: f32, value: impl Fn(Point, f32) -> f32) {
        let Some(bounds) = outline.bounds() else { return };
        let mut inside = self.grey.cropped(bounds.padded(2.0 * feather, 1.0)).map(|_, _| false);
        inside.fill(outline, true);
        for (at, &share) in inside.with(blur(&inside.cells.mapv(f32::from), feather)).iter() {
            if let Some(cell) = self.grey.cell(at).filter(|_| share > 0.0) {
                let old = self.grey.cells[cell];
                self.grey.cells[cell] += share * (value(at, old) - old);
            }
        }
    }

    fn graft(&mut self, outline: &Polygon, source: impl Fn(Point) -> Point) {
        let before = self.grey.clone();
        self.repaint(outline, self.pixel, |at, _| before.sample(source(at)));
    }

    fn obliterate(
        &mut self,
        random: &mut Random,
        outline: &Polygon,
        (centre, radius): (Point, f32),
        varied: bool,
    ) {
        let ((dark, light), before) = (self.tones, self.grey.clone());
        let pucker = [(); 2].map(|()| Noise::new(random, 9.0 * self.pixel));
        let strength = random.between(2.0, 7.0) * self.pixel;
        let puckered = |at: Point| {
            before.sample(at + Point::new(pucker[0].at(at), pucker[1].at(at)) * strength)
        };
        if random.chance(0.2) {
            self.repaint(outline, 5.0 * self.pixel, |at, _| puckered(at));
            for _ in 0..5 + random.below(6) {
                let (middle, half) = (
                    centre + random.offset(0.5 * radius, 0.5 * radius),
                    random.heading() * (0.6 * radius),
                );
                let width = random.between(3.0, 9.0) * self.pixel;
                self.scar(random, &[middle - half, middle + half], width);
            }
            return;
        }
        let size = random.scale(2.0, if varied { 12.0 } else { 9.0 }) * self.pixel;
        // A shallow injury leaves faint ridges under the scar tissue.
        let faint = random.sometimes(0.5, 0.1, 0.45);
        let (tissue, remains) = (Noise::new(random, size), Noise::new(random, 9.0 * self.pixel));
        let (tone, contrast, left) =
            (random.between(0.25, 0.85), random.between(0.08, 0.45), random.between(0.5, 2.0));
        self.repaint(outline, random.between(2.0, 10.0) * self.pixel, |at, grey| {
            let scarred = dark + (light - dark) * (tone + contrast * tissue.at(at)).clamp(0.0, 1.0);
            match faint > 0.0 {
                true => scarred + (grey - scarred) * (faint + 0.15 * remains.at(at)).max(0.0),
                false => {
                    scarred
                        + (puckered(at) - scarred)
                            * smoothstep(left - 0.5, left + 0.5, remains.at(at))
                }
            }
        });
    }

    /// Takes out a pointed oval that lies along the finger, and draws its sides together. Gives the
    /// ends of the seam.
    fn excise(&mut self, random: &mut Random, centre: Point, radius: f32) -> [Point; 2] {
        let along = Point::new(0.0, 1.0).rotated(random.within(0.35));
        let (across, length) = (along.rotated(TAU / 4.0), 1.9 * radius);
        let (width, slack) =
            (random.between(0.45, 0.7) * radius, random.between(1.2, 2.0) * radius);
        self.grey = self.grey.map(|at, _| {
            let (aside, up) = ((at - centre).dot(across), (at - centre).dot(along) / length);
            let lost = width * (1.0 - up * up).max(0.0).powi(2) * (-aside.abs() / slack).exp();
            self.grey.sample(at + across * lost.copysign(aside))
        });
        [-0.8, 0.8].map(|end| centre + along * (end * length))
    }

    /// A Z-plasty that reaches `reach` pixels from `centre`, and across at least `narrowest` of that.
    /// Gives the course of its scars.
    fn swap_flaps(
        &mut self,
        random: &mut Random,
        centre: Point,
        (reach, narrowest): (f32, f32),
    ) -> [Point; 7] {
        let (long, narrowing) = (random.heading(), random.between(narrowest, 0.95));
        let short = long.rotated(random.sign() * TAU / 4.0);
        // The cuts run a-b-c-d. Then the tip at b is sewn to d, and the tip at c to a.
        let [a, b, c, d] = [long * -1.0, short * narrowing, short * -narrowing, long]
            .map(|corner| centre + (corner + random.offset(0.08, 0.08)) * reach);
        // The skin around gives way to the flaps, and nothing heals quite straight.
        let (give, bend) = (random.between(0.0, 0.12), random.between(0.01, 0.025) * reach);
        let wobble = [(); 2].map(|()| Noise::new(random, 0.3 * reach));
        let relaxation = |at: Point| {
            let offset = at - centre;
            let strain = (long * offset.dot(long) - short * offset.dot(short)) * give;
            let wobble = Point::new(wobble[0].at(at), wobble[1].at(at)) * bend;
            (strain + wobble) * (-0.5 * offset.dot(offset) / (reach * reach)).exp()
        };
        self.grey = self.grey.map(|at, _| {
            let at = at + relaxation(at);
            let flaps = [([a, d, c], [a, b, c]), ([b, a, d], [b, c, d])];
            self.grey.sample(
                flaps.iter().find_map(|&(now, before)| within(at, now, before)).unwrap_or(at),
            )
        });
        let middle = |from: Point, to: Point| (from + to) * 0.5;
        [b, middle(b, a), a, middle(a, d), d, middle(d, c), c]
            .map(|sewn| (0..6).fold(sewn, |at, _| sewn - relaxation(at)))
    }

    /// A furrow that takes no ink.
    fn scar(&mut self, random: &mut Random, course: &[Point], width: f32) {
        let (unevenness, light) = (Noise::new(random, 6.0 * self.pixel), self.tones.1);
        for cut in course.windows(2) {
            let Some(bounds) = Polygon(cut.to_vec()).bounds() else { continue };
            for cell in self.grey.cells_within(bounds.padded(2.0 * width, 1.0)) {
                let at = self.grey.centre(cell);
                let gap = at.distance(at.nearest_on(cut[0], cut[1]));
                if gap < 2.0 * width {
                    let half = 0.5 * width * (1.0 + 0.4 * unevenness.at(at));
                    let grey = &mut self.grey.cells[cell];
                    *grey +=
                        (light - *grey).max(0.0) * (1.0 - smoothstep(half - 1.0, half + 1.0, gap));
                }
            }
        }
    }

    /// Healed skin lies a little higher or lower, and takes more or less ink.
    fn retone(&mut self, random: &mut Random, outline: &Polygon) {
        let target = if random.chance(0.6) { self.tones.1 } else { self.tones.0 };
        let share = random.sometimes(0.6, 0.0, 0.55);
        self.repaint(outline, 3.0 * self.pixel, |_, grey| grey + (target - grey) * share);
    }
}

/// The point of triangle `to` that lies in it as `at` lies in `from`, if it does.
fn within(at: Point, from: [Point; 3], to: [Point; 3]) -> Option<Point> {
    let cross = |a: Point, b: Point| a.x * b.y - a.y * b.x;
    let (first, second, offset) = (from[1] - from[0], from[2] - from[0], at - from[0]);
    let [u, v] =
        [cross(offset, second), cross(first, offset)].map(|part| part / cross(first, second));
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0)
        .then(|| to[0] + (to[1] - to[0]) * u + (to[2] - to[0]) * v)
}
