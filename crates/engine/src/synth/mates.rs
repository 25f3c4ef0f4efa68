//! Training examples for the minutia codes: impressions of one piece of skin, made in different ways.

use super::crime_scene::{on_film, smudge};
use super::exemplar::{inked, rolled_contact, scanned};
use super::impression::Scene;
use super::patch::{any_skin, scene_of_marks, zoomed_warp};
use super::random::{Purpose, Random};
use super::touch::Touch;
use super::{Impression, Shape, centre_of};

const EXEMPLAR: Shape = (512, 512);
const MARK: Shape = (384, 384);

pub struct Mates {
    /// From clean to very poor.
    pub exemplars: [Impression; 2],
    /// From a crime scene, unless that showed only a surface.
    pub mark: Option<Impression>,
}

impl Mates {
    pub fn new(seed: u64, number: u64) -> Self {
        let random = &mut Random::new(Purpose::Mates, &[seed, number]);
        let (skin, size) = (any_skin(random), random.scale(0.85, 1.2));
        // A search makes up for larger differences in scale before it compares codes.
        let zoom = |random: &mut Random| size * (0.05 * random.normal()).exp();
        let exemplars = [(); 2].map(|()| {
            let contact = rolled_contact(random);
            let anchor = (centre_of(EXEMPLAR) * 0.5, random.offset(50.0, 50.0));
            let (rotation, distortion) = (random.within(0.4), random.between(0.5, 2.5));
            let warp = zoomed_warp(random, anchor, (rotation, distortion), &zoom);
            let printed = if random.chance(0.75) { inked } else { scanned };
            let wear = random.between(0.0, 1.1);
            let mut scene = printed(random, &skin, Touch { warp, contact }, EXEMPLAR, wear);
            if random.chance(0.25) {
                smudge(random, &mut scene.grey, &scene.deposit.presence);
            }
            if random.chance(0.15) {
                scene.grey = on_film(random, &scene.grey);
            }
            scene.into_impression(&skin, "exemplar".into())
        });
        let severity = random.between(0.3, 1.15);
        let (grey, mut marks) = scene_of_marks(random, &[&skin], MARK, severity, &zoom);
        let scene = marks.pop().map(|own| Scene { grey, touch: own.touch, deposit: own.deposit });
        Self { exemplars, mark: scene.map(|scene| scene.into_impression(&skin, "mark".into())) }
    }
}
