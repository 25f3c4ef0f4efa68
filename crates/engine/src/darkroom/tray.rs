//! Carrying out the steps of colour and tone on one frame.

use ndarray::{Array2, Zip};

use super::negative::{Frame, Negative, Sheet};
use super::{colour, masks, tones};
use crate::print::{ANALYSIS_PPI, Channel, Operation, Stage, Step};

const LUMINANCE: Operation = Operation::Channel(Channel::Luminance);
/// What a step took away is shown this many times stronger, around mid-grey.
const REMOVED_GAIN: f32 = 2.0;

/// The frame that each step reads, and then the one that is wanted.
fn frames(negative: &Negative, steps: &[&Step], ppi: f32, wanted: &Frame) -> Vec<Frame> {
    let mut frames = vec![wanted.clone()];
    for step in steps.iter().rev() {
        let reach = tones::reach(&step.apply, ppi, wanted);
        frames.insert(0, negative.widened(&frames[0], reach));
    }
    frames
}

/// Steps of colour come first and read no further than they write, so `planes` cover `frame`.
fn after(step: &Step, sheet: &Sheet, planes: &[Array2<f32>], ppi: f32, frame: &Frame) -> Sheet {
    let mut tones = match step.apply.stage() {
        Stage::Colour => colour::grey(planes, &step.apply),
        _ => tones::apply(&step.apply, sheet, ppi, frame),
    };
    if !step.area.is_empty() {
        Zip::from(&mut tones)
            .and(sheet.part(frame))
            .and(&masks::inside(&step.area, ppi, frame))
            .for_each(|tone, before, share| *tone = before + (*tone - before) * share);
    }
    Sheet { frame: frame.clone(), tones }
}

/// The grey that `steps` make of a frame. Lengths on the surface go by `ppi`, or by 500 without it.
pub(super) fn develop(
    negative: &Negative,
    steps: &[Step],
    ppi: Option<f32>,
    frame: &Frame,
) -> Sheet {
    if frame.pixels() == 0 {
        return Sheet { frame: frame.clone(), tones: Array2::zeros(frame.shape()) };
    }
    let (steps, ppi) = (Step::of_tones(steps), ppi.unwrap_or(ANALYSIS_PPI));
    let frames = frames(negative, &steps, ppi, frame);
    let mut planes = negative.planes(&frames[0]);
    let mut sheet = Sheet { frame: frames[0].clone(), tones: colour::grey(&planes, &LUMINANCE) };
    for (step, frame) in steps.into_iter().zip(&frames[1..]) {
        if step.apply.stage() != Stage::Colour {
            planes.clear();
        }
        sheet = after(step, &sheet, &planes, ppi, frame);
    }
    sheet
}

/// About how many nanoseconds it takes to show `frame` when the steps have changed from `earlier`.
pub fn effort(
    negative: &Negative,
    [earlier, steps]: [&[Step]; 2],
    ppi: Option<f32>,
    frame: &Frame,
) -> usize {
    let (earlier, steps) = (Step::of_tones(earlier), Step::of_tones(steps));
    let kept = earlier.iter().zip(&steps).take_while(|(a, b)| a == b).count();
    let frames = frames(negative, &steps, ppi.unwrap_or(ANALYSIS_PPI), frame);
    let each = steps.iter().zip(&frames).skip(kept).map(|(step, read)| {
        let for_a_pixel = match step.apply {
            Operation::Notches(_) | Operation::RemovePattern | Operation::FlattenPeaks => 120,
            Operation::LocalContrast(_) | Operation::Channel(_) => 9,
            Operation::Mixer { .. } | Operation::Separate { .. } | Operation::DodgeAndBurn(_) => 7,
            _ => 3,
        };
        read.pixels() * (for_a_pixel + if step.area.is_empty() { 0 } else { 4 })
    });
    each.sum::<usize>() + 4 * frame.pixels()
}

/// Develops one frame again and again. It keeps each step's result, so a change costs only the
/// steps from there on.
#[derive(Default)]
pub struct Tray {
    ppi: f32,
    planes: Vec<Array2<f32>>,
    /// The luminance first.
    stages: Vec<(Step, Sheet)>,
}

impl Tray {
    /// Tones from 0 to 1, or a little beyond after a filter.
    pub fn develop(
        &mut self,
        negative: &Negative,
        steps: &[Step],
        ppi: Option<f32>,
        frame: &Frame,
    ) -> &Array2<f32> {
        let steps = if frame.pixels() == 0 { Vec::new() } else { Step::of_tones(steps) };
        let ppi = ppi.unwrap_or(ANALYSIS_PPI);
        let frames = frames(negative, &steps, ppi, frame);
        if self.ppi != ppi || self.stages.first().is_none_or(|first| first.1.frame != frames[0]) {
            let planes = negative.planes(&frames[0]);
            let first =
                Sheet { frame: frames[0].clone(), tones: colour::grey(&planes, &LUMINANCE) };
            *self = Self { ppi, planes, stages: vec![(LUMINANCE.into(), first)] };
        }
        for (index, (&step, frame)) in (1..).zip(steps.iter().zip(&frames[1..])) {
            if self.stages.get(index).is_none_or(|kept| (&kept.0, &kept.1.frame) != (step, frame)) {
                self.stages.truncate(index);
                let sheet = after(step, &self.stages[index - 1].1, &self.planes, ppi, frame);
                self.stages.push((step.clone(), sheet));
            }
        }
        &self.stages[steps.len()].1.tones
    }

    /// As [`Self::develop`], in eight bits, row by row. With `removed`, what the last step took away.
    pub fn preview(
        &mut self,
        negative: &Negative,
        (steps, removed): (&[Step], bool),
        ppi: Option<f32>,
        frame: &Frame,
    ) -> image::GrayImage {
        let byte =
            |tone: f32| crate::signal::simd::nearest_bits(tone.clamp(0.0, 1.0) * 255.0) as u8;
        self.develop(negative, steps, ppi, frame);
        let last = Step::of_tones(steps).len().min(self.stages.len() - 1);
        let [before, after] =
            [last.saturating_sub(1), last].map(|at| self.stages[at].1.part(frame));
        let mut bytes = Vec::with_capacity(frame.pixels());
        for (before, after) in before.rows().into_iter().zip(after.rows()) {
            match after.as_slice().filter(|_| !removed) {
                Some(tones) => bytes.extend(tones.iter().map(|&tone| byte(tone))),
                None if removed => bytes.extend(
                    before.iter().zip(after).map(|(a, b)| byte(0.5 + REMOVED_GAIN * (a - b))),
                ),
                None => bytes.extend(after.iter().map(|&tone| byte(tone))),
            }
        }
        let (rows, columns) = frame.shape();
        image::GrayImage::from_raw(columns as u32, rows as u32, bytes).unwrap_or_default()
    }
}
