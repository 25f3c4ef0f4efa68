//! Each mark of an image with its flow hypotheses, before any ridges are drawn.

use std::sync::Arc;

use super::examiner_markup::SAME_MINUTIA;
use super::flow_fields::{self, Observations, Reading};
use super::image_cues::ImageCues;
use super::learned::Learned;
use super::separation::{Layers, turning_around};
use super::{Error, Method, Params, Warning, finding, quality, region};
use crate::flow::Element;
use crate::print::{Markup, Mask, Minutia, SingularPoints};
use crate::progress::{Cancelled, Progress};

/// More marks than this on one image are left for the examiner to outline.
const MOST_MARKS: usize = 24;
/// A mark of less than the first quality is most often clutter. It is kept only among the first few,
/// and while none has reached the second.
const POOR: f32 = 20.0;
const GOOD: f32 = 70.0;
const FEW: usize = 3;
/// The quality that each of two crossing marks must have by its own minutiae.
const APART: f32 = 12.0;

pub(super) struct MarkArea {
    pub region: Mask,
    pub elements: Vec<Element>,
    pub readings: Vec<Reading>,
    pub crossed_by: Option<usize>,
    /// The examiner's cores and deltas that are this mark's.
    pub marked: SingularPoints,
    /// Under its best reading, without the examiner's.
    minutiae: Vec<Minutia>,
    learned: Option<Arc<Learned>>,
}

impl MarkArea {
    fn quality(&self) -> f32 {
        quality::overall(&self.minutiae)
    }

    /// Whether it has minutiae that `other` has not. Where two marks meet they share some skin, and
    /// creases or clutter with a share of one mark's skin are no second mark.
    fn stands_apart_from(&self, other: &Self) -> bool {
        let is_own = |own: &&Minutia| {
            other.minutiae.iter().all(|theirs| theirs.at.distance(own.at) > SAME_MINUTIA)
        };
        quality::overall(self.minutiae.iter().filter(is_own)) >= APART
    }

    pub fn seen<'a>(&'a self, cues: &'a ImageCues, params: &'a Params) -> Observations<'a> {
        let (learned, region, elements) =
            (self.learned.as_deref(), &self.region, &self.elements[..]);
        Observations { cues, learned, region, elements, params }
    }
}

pub(super) type ReadFlow<'a> =
    &'a dyn Fn(&Observations, &SingularPoints) -> Result<Vec<Reading>, Cancelled>;

/// Reads the marks of one image under one markup, which is in analysis pixels.
pub(super) struct MarkReader<'a> {
    pub cues: &'a ImageCues,
    pub markup: &'a Markup,
    pub params: &'a Params,
    pub read_flow: ReadFlow<'a>,
    pub progress: &'a Progress,
}

impl MarkReader<'_> {
    /// The mark that was outlined or, if none was, those that the network finds. Where two lie across
    /// each other, each comes out by itself. Those too small are left out.
    pub fn all(&self, warnings: &mut Vec<Warning>) -> Result<Vec<MarkArea>, Error> {
        let Self { cues, markup, params, progress, .. } = *self;
        let select = |found: Option<&_>| region::select(cues.crop.bounds, found, markup).ok();
        let regions: Vec<Mask> = match cues.learned.as_ref().filter(|_| markup.roi.is_empty()) {
            Some(learned) => {
                finding::marks(&learned.maps).filter_map(|mark| select(Some(&mark))).collect()
            }
            None => select(None).into_iter().collect(),
        };
        let learned = cues.learned.clone().filter(|_| params.method == Method::Learned);
        let marked = SingularPoints { cores: markup.cores.clone(), deltas: markup.deltas.clone() };
        let mut marks: Vec<MarkArea> = Vec::new();
        for region in regions {
            if let Some((crossing, both)) = markup.crossing.as_ref().zip(learned.as_ref()) {
                let alone = Layers::read(cues, &both.maps, &region, progress)?
                    .recorded(&crossing.own_lines(&markup.strokes));
                marks.extend(self.one(region, Some(alone.into()), marked.clone())?);
            } else if let Some(whole) = self.one(region, learned.clone(), marked.clone())? {
                let best = marks.iter().map(MarkArea::quality).fold(0.0, f32::max);
                if whole.quality() < POOR && (marks.len() >= FEW || best >= GOOD) {
                    continue;
                }
                if marks.len() >= MOST_MARKS {
                    warnings.push(Warning::MarksLeft { read: marks.len() });
                    break;
                }
                match self.separated(&whole)? {
                    Some([first, second]) => {
                        let number = marks.len();
                        marks.push(MarkArea { crossed_by: Some(number + 1), ..first });
                        marks.push(MarkArea { crossed_by: Some(number), ..second });
                    }
                    None => marks.push(whole),
                }
            }
        }
        Ok(marks)
    }

    fn one(
        &self,
        region: Mask,
        learned: Option<Arc<Learned>>,
        marked: SingularPoints,
    ) -> Result<Option<MarkArea>, Error> {
        let Self { cues, markup, params, read_flow, .. } = *self;
        let elements = flow_fields::elements((cues, learned.as_deref()), &region, markup, params);
        let mut mark = MarkArea {
            region,
            elements,
            readings: Vec::new(),
            crossed_by: None,
            marked,
            minutiae: Vec::new(),
            learned,
        };
        if mark.elements.is_empty() {
            return Ok(None);
        }
        mark.readings = read_flow(&mark.seen(cues, params), &mark.marked)?;
        let read = |best: &Reading| mark.seen(cues, params).ridges(&best.flow, &best.consensus);
        let minutiae = mark.readings.first().map(|best| read(best).minutiae).unwrap_or_default();
        Ok(Some(MarkArea { minutiae, ..mark }))
    }

    /// The two marks that `whole` holds, if it holds two.
    fn separated(&self, whole: &MarkArea) -> Result<Option<[MarkArea; 2]>, Error> {
        let Some(both) = &whole.learned else { return Ok(None) };
        let layers = Layers::read(self.cues, &both.maps, &whole.region, self.progress)?;
        if !layers.are_crossed() {
            return Ok(None);
        }
        // The examiner's cores and deltas describe one mark, which comes first.
        let [mut first, mut second] = layers.both();
        if turning_around(&whole.marked, &second) > turning_around(&whole.marked, &first) {
            std::mem::swap(&mut first, &mut second);
        }
        let read = |(alone, found): (Learned, _), marked| {
            let region = region::select(whole.region.bounds(), Some(&found), &Markup::default());
            region.map_or(Ok(None), |region| self.one(region, Some(alone.into()), marked))
        };
        let two = read(first, whole.marked.clone())?.zip(read(second, SingularPoints::default())?);
        let two = two.map(<[_; 2]>::from);
        Ok(two.filter(|[a, b]| a.stands_apart_from(b) && b.stands_apart_from(a)))
    }
}
