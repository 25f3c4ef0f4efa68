use super::pattern::Pattern;
use super::random::{Purpose, Random};
use super::skin::{Creases, Skin};
use crate::geometry::{Bounds, Point};
use crate::print::{FlowField, Minutia, PatternClass, SingularPoints};

/// The skin that is grown, in pixels from the middle of the pad.
pub(super) const PAD: Bounds =
    Bounds { min: Point::new(-300.0, -320.0), max: Point::new(300.0, 340.0) };

/// A generated finger. Its own coordinates are pixels from the middle of the pad, y down.
#[derive(Clone)]
pub struct Finger {
    /// The seed, the number, and how many twins removed from the first finger this one is.
    pub(super) keys: [u64; 3],
    pub(super) pattern: Pattern,
    pub(super) skin: Skin,
}

impl Finger {
    /// Finger `number` of the population `seed`.
    pub fn new(seed: u64, number: u64) -> Self {
        Self::of_class(seed, number, Self::class_of(seed, number))
    }

    /// The class that [`Self::new`] gives, without growing the finger.
    pub(super) fn class_of(seed: u64, number: u64) -> PatternClass {
        Pattern::common_class(&mut Random::new(Purpose::Pattern, &[seed, number, 0]))
    }

    /// Like [`Self::new`], with the class chosen.
    pub fn of_class(seed: u64, number: u64, class: PatternClass) -> Self {
        let pattern = Pattern::new(&mut Random::new(Purpose::Pattern, &[seed, number]), class);
        Self::grow([seed, number, 0], pattern)
    }

    /// A finger with the same flow, spacing and singular points, and minutiae of its own.
    pub fn twin(&self) -> Self {
        let [seed, number, removed] = self.keys;
        Self::grow([seed, number, removed + 1], self.pattern.clone())
    }

    fn grow(keys: [u64; 3], pattern: Pattern) -> Self {
        let random = &mut Random::new(Purpose::Ridges, &keys);
        let course = |at| {
            let along = pattern.orientation(at).unit();
            (along, pattern.period(at, along))
        };
        let fold =
            |random: &mut Random, creases: &mut Creases| fold(random, creases, pattern.joint);
        let skin = Skin::grow(random, (PAD, pattern.singular.clone()), course, fold);
        Self { keys, pattern, skin }
    }

    pub fn number(&self) -> u64 {
        self.keys[1]
    }

    pub fn class(&self) -> PatternClass {
        self.pattern.class
    }

    pub fn singular(&self) -> &SingularPoints {
        &self.pattern.singular
    }

    pub fn flow(&self) -> &FlowField {
        &self.skin.flow
    }

    /// All of them, including those further out than any impression reaches.
    pub fn minutiae(&self) -> &[Minutia] {
        &self.skin.minutiae
    }

    /// The choices for impression `index` of one kind.
    pub(super) fn random(&self, purpose: Purpose, index: u64) -> Random {
        let [seed, number, removed] = self.keys;
        Random::new(purpose, &[seed, number, removed, index])
    }
}

/// The crease of the joint, the fine creases of worn skin, and now and then a scar.
fn fold(random: &mut Random, creases: &mut Creases, joint: f32) {
    for _ in 0..2 + random.below(2) {
        let middle = Point::new(0.0, joint + 15.0) + random.offset(90.0, 10.0);
        let (angle, width) = (random.within(0.07), random.between(4.0, 12.0));
        creases.cut(random, middle, angle, 520.0, width);
    }
    let grain = if random.chance(0.6) { 0.0 } else { std::f32::consts::FRAC_PI_2 };
    let count = random.weighted([(1, 4.0), (5, 3.0), (16, 2.0), (50, 0.8), (130, 0.4)]);
    for _ in 0..count {
        let middle = random.offset(230.0, 240.0);
        let angle =
            if random.chance(0.7) { grain + 0.25 * random.normal() } else { random.angle() };
        let (length, width) = (random.scale(35.0, 260.0), random.scale(1.0, 4.0));
        creases.cut(random, middle, angle, length, width);
    }
    if random.chance(0.12) {
        let (middle, angle) = (random.offset(150.0, 150.0), random.angle());
        let (length, width) = (random.between(40.0, 180.0), random.between(5.0, 10.0));
        creases.cut(random, middle, angle, length, width);
    }
}
