//! Exercises from generated prints.

use engine::darkroom::Closeup;
use engine::gallery::{Latent, SearchRequest};
use engine::geometry::Point;
use engine::matching::Template;
use engine::print::{Channel, Markup, Minutia, Print};
use engine::progress::Progress;
use engine::signal::blur;
use engine::synth::{Finger, Grade, Impression};
use rayon::prelude::*;

use super::course::Drawn;
use crate::{
    Alignment, Course, Difficulty, Error, Evidence, Exemplar, ExerciseSet, Level, Pair, Purpose,
    shows_ridges,
};

/// The most latents that are measured in search of one of the wanted level.
const MEASURED: usize = 16;
/// The most that are drawn, since some show too little to be measured.
const DRAWN: u64 = 80;
/// A latent with fewer visible minutiae than this teaches nothing about comparison.
const LEAST_VISIBLE: usize = 6;
/// One step beyond the generator's grades: the worst of them, running off the edge of its lift.
const CUT: usize = Grade::ALL.len();
/// A minutia is visible where the image follows its finger's true ridges this closely, within about
/// `NEAR` pixels.
const LEAST_CORRELATION: f32 = 0.5;
const NEAR: f32 = 9.0;
/// With less power in the true ridges, the place is at the edge of the touch.
const LEAST_POWER: f32 = 0.15;

impl Course {
    /// Each latent comes with its outline and the true minutiae that it shows.
    pub fn generate(&self, examiner: &str, progress: &Progress) -> Result<ExerciseSet, Error> {
        let mut mated: Vec<_> = (0..self.exercises).map(|index| index >= self.mateless).collect();
        self.shuffle(&mut mated, 0);
        progress.start(self.exercises);
        let drawn = (0..self.exercises)
            .into_par_iter()
            .map(|index| self.draw(index, mated[index], progress).inspect(|_| progress.advance(1)));
        let drawn: Vec<_> = drawn.collect::<Result<_, Error>>()?;
        let missed = |(number, each): (usize, &Drawn)| {
            let (wanted, level) = (self.level?, each.difficulty.level());
            let text = format!("Exercise {number} measures as {level}: no {wanted} mark came up.");
            (wanted != level).then_some(text)
        };
        let remarks = (1..).zip(&drawn).filter_map(missed).collect();
        self.assemble((examiner, Purpose::Practice), "Generated", drawn, remarks)
    }

    /// Mated or not, the list holds two prints with the latent's very flow, and no print serves in
    /// two lists, so a list's make-up tells nothing.
    fn draw(&self, index: usize, mated: bool, progress: &Progress) -> Result<Drawn, Error> {
        progress.check()?;
        let first = (index * self.length()) as u64;
        let source = Finger::new(self.seed, first);
        let mut fingers = vec![("look-alike".to_owned(), source.twin())];
        if !mated {
            fingers.push(("second look-alike".into(), fingers[0].1.twin()));
        }
        fingers.extend((2..self.length() as u64).map(|other| {
            let finger = Finger::of_class(self.seed, first + other, source.class());
            (format!("non-mate {}", other - 1), finger)
        }));
        let named = |print, role: &str| Print { name: format!("{}: {role}", index + 1), ..print };
        let others: Vec<_> =
            fingers.iter().map(|(role, finger)| named(finger.rolled(0).print, role)).collect();
        let mate = source.rolled(0);
        let template = |print: &Print| Template::extract(print, &Markup::default());
        let rivals: Vec<_> = others.par_iter().map(template).collect::<Result<_, _>>()?;
        let (latent, visible, difficulty) =
            self.choose_latent(index, &source, (&template(&mate.print)?, &rivals), progress)?;

        let across = |at| mate.truth.to_image(latent.truth.to_finger(at));
        let pairs: Vec<_> = visible.iter().map(|it| Pair::new(it.at, across(it.at))).collect();
        let known = |print| Ok::<_, Error>((Evidence::of_print(print)?, Exemplar::default()));
        let print = Print { name: format!("Exercise {}", index + 1), ..latent.print };
        Ok(Drawn {
            latent: Evidence::of_print(print)?
                .with_markup(Markup { minutiae: visible, ..latent.markup }),
            source: Some(known(named(mate.print, "mate"))?),
            mated,
            non_mates: others.into_iter().map(known).collect::<Result<_, _>>()?,
            difficulty,
            fit: Alignment::fit(&pairs, &Default::default(), &Default::default()),
        })
    }

    /// The first latent of `source` that measures as wanted, or else the nearest. It is measured
    /// with its outline and without its minutiae, as a laboratory's marks are.
    fn choose_latent(
        &self,
        index: usize,
        source: &Finger,
        (mate, rivals): (&Template, &[Template]),
        progress: &Progress,
    ) -> Result<(Impression, Vec<Minutia>, Difficulty), Error> {
        let mut grade = self.level.map_or(index % Grade::ALL.len(), |level| level as usize);
        let mut measured = Vec::new();
        let off = |level: Level| self.level.map_or(0, |wanted| level as isize - wanted as isize);
        for number in 0..DRAWN {
            progress.check()?;
            let mut impression = source.latent(number, Grade::ALL[grade.min(CUT - 1)]);
            let mut visible = visible_minutiae(&impression);
            if grade == CUT {
                cut(&mut impression, &mut visible);
            }
            if visible.len() < LEAST_VISIBLE {
                continue;
            }
            let latent = Latent {
                name: String::new(),
                print: Some(impression.print.clone()),
                markup: impression.markup.clone(),
                guidance: Default::default(),
            };
            let Ok(query) = SearchRequest::default().query(&latent, &Progress::default()) else {
                continue;
            };
            let mut difficulty = Difficulty::among(&query, rivals);
            difficulty.score_source(&query, mate, |at| at);
            measured.push((impression, visible, difficulty));
            let too_hard = off(difficulty.level()).signum();
            if too_hard == 0 || measured.len() == MEASURED {
                break;
            }
            grade = grade.saturating_add_signed(-too_hard).min(CUT);
        }
        let nearest = measured.into_iter().min_by_key(|each| off(each.2.level()).abs());
        nearest.ok_or(Error::Refused("one finger left no usable mark; generate the set again"))
    }
}

/// Ends the image just beyond the leftmost of the `visible` minutiae, so that all places stay as they are.
fn cut(Impression { print, markup, .. }: &mut Impression, visible: &mut Vec<Minutia>) {
    visible.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    let Some(last) = visible.get(LEAST_VISIBLE).map(|minutia| minutia.at.x) else { return };
    let edge = (last + NEAR).ceil();
    print.pixels = print.pixels.crop_imm(0, 0, edge as u32, print.pixels.height()).into();
    markup.roi = markup.roi.map(|at| Point::new(at.x.min(edge - 1.0), at.y));
    [&mut markup.cores, &mut markup.deltas].into_iter().for_each(|it| it.retain(|at| at.x < edge));
    visible.retain(|minutia| minutia.at.x <= last);
}

/// The true minutiae around which the image really shows the finger's ridges, dark or light.
/// None lies where a case would refuse a proposed minutia for want of ridges.
fn visible_minutiae(Impression { print, markup, truth, .. }: &Impression) -> Vec<Minutia> {
    let whole = [0, 0, print.pixels.width(), print.pixels.height()];
    let (grey, wave) = (print.centred_grey(Channel::Luminance, whole), &truth.ridges.cells);
    let band = blur(&grey, 1.0) - blur(&grey, 4.0);
    let [shared, shown, drawn] =
        [&band * wave, &band * &band, wave * wave].map(|product| blur(&product, NEAR));
    let is_visible = |minutia: &&Minutia| {
        truth.ridges.cell(minutia.at).is_some_and(|cell| {
            drawn[cell] > LEAST_POWER
                && shared[cell].abs() > LEAST_CORRELATION * (shown[cell] * drawn[cell]).sqrt()
        })
    };
    let image = Closeup::new(print, markup, Vec::new());
    let visible = truth.minutiae.iter().filter(is_visible);
    visible.filter(|minutia| shows_ridges(&image, minutia.at)).copied().collect()
}
