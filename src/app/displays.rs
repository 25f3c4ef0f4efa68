//! The case's images as they are shown, developed off the UI thread and kept while in use.
//!
//! A large image is developed twice: all of it small, and what is on screen at the screen's
//! resolution. So a slider costs the same on any size of photograph.

use std::collections::BTreeMap;
use std::sync::Arc;

use casework::{Case, ImageId, MarkId};
use egui::Context;
use egui::mutex::Mutex;
use engine::darkroom::{self, Frame, Negative, Tray};
use engine::print::Step;

use super::darkroom::Look;
use super::kit::{Lazy, Picture, Sight};

/// Enough for a list of candidates; more are kept only while they are on screen.
const KEPT: usize = 32;
/// The most pixels of the picture of the whole image.
const OVERVIEW: usize = 1 << 20;
/// While a control is held, the picture is halved until it takes no more than this many nanoseconds.
const HELD_EFFORT: usize = 14_000_000;
/// For the whole, for what is on screen, and for its draft.
const TRAYS: usize = 3;

#[derive(Clone, PartialEq)]
struct Recipe {
    steps: Vec<Step>,
    removed: bool,
    ppi: Option<f32>,
}

#[derive(Default)]
struct Source {
    picture: Lazy<(), Result<Picture, String>>,
    negative: Lazy<(), Option<Negative>>,
    drawn: u64,
}

type Developing = Lazy<(Recipe, Frame), Picture>;
type Trays = Arc<Mutex<Vec<(Frame, Tray)>>>;

#[derive(Default)]
struct Developed {
    overview: Developing,
    detail: Developing,
    /// Follows a control that is held, without waiting for finer work that is under way.
    draft: Developing,
    sight: Sight,
    trays: Trays,
    drawn: u64,
}

#[derive(Default)]
pub struct Displays {
    sources: BTreeMap<ImageId, Source>,
    developed: BTreeMap<(MarkId, ImageId), Developed>,
    /// What last stood for each mark, which stands in while its first steps are developed.
    plain: BTreeMap<MarkId, ImageId>,
}

/// The original, or the copy that is shown in its place.
fn shown_image(case: &Case, id: MarkId) -> Option<ImageId> {
    let mark = case.mark(id).ok()?;
    Some(mark.processed.as_ref().map_or(mark.image, |copy| copy.image))
}

impl Displays {
    /// Why the mark cannot be shown, if it cannot.
    pub fn failure(&self, case: &Case, id: MarkId) -> Option<&str> {
        let source = self.sources.get(&shown_image(case, id)?)?;
        source.picture.latest()?.1.as_ref().err().map(String::as_str)
    }

    fn source(&mut self, ctx: &Context, image: ImageId) -> &mut Source {
        let frame = ctx.cumulative_frame_nr();
        if self.sources.len() > KEPT {
            self.sources.retain(|_, source| source.drawn + 1 >= frame);
        }
        let source = self.sources.entry(image).or_default();
        source.drawn = frame;
        source
    }

    /// What the mark's steps are carried out on, once it is ready.
    pub fn negative(&mut self, ctx: &Context, case: &Case, id: MarkId) -> Option<Negative> {
        let image = shown_image(case, id)?;
        let negative = self.source(ctx, image).negative.get(ctx, (), || {
            let case = case.clone();
            move || Some(Negative::new(&case.image(image).ok()?).with_reductions())
        });
        negative?.clone()
    }

    /// An image as it was received. An error is given once.
    fn untouched(
        &mut self,
        ctx: &Context,
        case: &Case,
        image: ImageId,
    ) -> Result<Option<Picture>, String> {
        let picture = &mut self.source(ctx, image).picture;
        let had_failed = matches!(picture.latest(), Some((_, Err(_))));
        let made = picture.get(ctx, (), || {
            let case = case.clone();
            move || Ok(Picture::new(&case.image(image).map_err(|error| error.to_string())?.pixels))
        });
        made.filter(|_| !had_failed).cloned().transpose()
    }

    /// The mark with a `look`, or with `None` its original. While a new look is being developed, the
    /// last one stands in. An error is given once.
    pub fn get(
        &mut self,
        ctx: &Context,
        case: &Case,
        id: MarkId,
        look: Option<&Look>,
    ) -> Result<Option<Picture>, String> {
        let Some((mark, image)) = case.mark(id).ok().zip(shown_image(case, id)) else {
            return Ok(None);
        };
        let Some(look) = look else { return self.untouched(ctx, case, mark.image) };
        let (flattening, ppi) = look.surface(case, mark);
        let steps: Vec<Step> = Step::of_tones(&look.steps).into_iter().cloned().collect();
        let untouched = self.untouched(ctx, case, image)?;
        if steps.is_empty() {
            self.developed.remove(&(id, image));
            self.plain.insert(id, image);
            return Ok(untouched.map(|picture| picture.laid_flat(flattening)));
        }

        let (negative, frame) = (self.negative(ctx, case, id), ctx.cumulative_frame_nr());
        if self.developed.len() > KEPT / 4 {
            self.developed.retain(|_, each| each.drawn + 1 >= frame);
        }
        let developed = self.developed.entry((id, image)).or_default();
        developed.drawn = frame;
        let recorded = &mark.markup().steps;
        let is_held = look.steps != *recorded && ctx.input(|input| input.pointer.any_down());
        let recipe = Recipe { steps, removed: look.removed, ppi };
        let picture = negative.and_then(|negative| {
            developed.follow(ctx, &negative, &recipe, is_held.then_some(recorded))
        });
        if picture.is_some() {
            self.plain.remove(&id);
        }
        let stand_in = untouched.filter(|_| self.plain.get(&id) == Some(&image));
        Ok(picture.or(stand_in).map(|picture| picture.laid_flat(flattening)))
    }
}

impl Developed {
    /// `recorded` are the steps as they were before the control that is held was touched.
    fn follow(
        &mut self,
        ctx: &Context,
        negative: &Negative,
        recipe: &Recipe,
        recorded: Option<&Vec<Step>>,
    ) -> Option<Picture> {
        let whole = negative.frame_of_at_most(negative.whole(0).bounds(), OVERVIEW);
        let seen = self.sight.last().filter(|&(_, level)| level < whole.level);
        let wanted = seen.map(|(bounds, level)| negative.frame(bounds, level));
        // A stale choice of frame would undo the one that has just arrived, and so on without end.
        self.detail.poll();
        let trays = &self.trays;
        let develop = |slot: &mut Developing, frame: &Frame| {
            let is_overview = *frame == whole;
            let work = || {
                let (negative, trays) = (negative.clone(), trays.clone());
                let (recipe, frame) = (recipe.clone(), frame.clone());
                move || picture_of(&negative, &trays, &recipe, &frame, is_overview)
            };
            slot.get(ctx, (recipe.clone(), frame.clone()), work).is_some()
        };
        match recorded.filter(|_| self.overview.latest().is_some()) {
            Some(recorded) => {
                let full = wanted.as_ref().unwrap_or(&whole);
                let halved = |times: u32| negative.frame(full.bounds(), full.level + times);
                let is_quick = |frame: &Frame| {
                    darkroom::effort(negative, [recorded, &recipe.steps], recipe.ppi, frame)
                        <= HELD_EFFORT
                };
                develop(&mut self.draft, &(0..3).map(halved).find(is_quick).unwrap_or(halved(3)));
            }
            None => {
                // What has been developed already serves for any view within it.
                let done = self.detail.latest().map(|it| &it.0).filter(|done| done.0 == *recipe);
                let frame = wanted.as_ref().map(|wanted| {
                    done.map(|it| &it.1).filter(|done| done.holds(wanted)).unwrap_or(wanted).clone()
                });
                let has_detail = frame.map(|frame| develop(&mut self.detail, &frame));
                let is_first = self.overview.latest().is_none();
                let has_overview =
                    (has_detail != Some(false) || is_first) && develop(&mut self.overview, &whole);
                if has_detail.unwrap_or(has_overview) {
                    self.draft = Lazy::default();
                }
                if has_detail.is_none() && has_overview {
                    self.detail = Lazy::default();
                }
            }
        }
        let latest = |slot: &Developing| slot.latest().map(|(_, picture)| picture.clone());
        let details = [&self.detail, &self.draft].into_iter().filter_map(latest).collect();
        Some(latest(&self.overview)?.with_details(negative.whole(0).bounds(), details, &self.sight))
    }
}

fn picture_of(
    negative: &Negative,
    trays: &Trays,
    recipe: &Recipe,
    frame: &Frame,
    is_overview: bool,
) -> Picture {
    let kept = {
        let mut trays = trays.lock();
        trays.iter().position(|(own, _)| own == frame).map(|index| trays.remove(index).1)
    };
    let mut tray = kept.unwrap_or_default();
    let pixels = tray.preview(negative, (&recipe.steps, recipe.removed), recipe.ppi, frame);
    let mut trays = trays.lock();
    trays.insert(0, (frame.clone(), tray));
    trays.truncate(TRAYS);
    drop(trays);
    if is_overview {
        Picture::reducible(pixels, frame.bounds())
    } else {
        Picture::part(pixels, frame.bounds())
    }
}
