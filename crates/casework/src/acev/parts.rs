//! The fingers of a card or slap, and the parts of a palm. Each is an exemplar of its own on the
//! one image, so it is viewed, concluded on and handed out by itself.

use engine::print::{Markup, Position, Segment};

use crate::{Case, Edit, Error, Exemplar, Mark, MarkId, Record, View};

/// It may be of any finger, and shows one.
const JOINT_OR_TIP: u8 = 19;

impl Mark {
    /// The print that it is a part of.
    pub fn whole(&self) -> Option<MarkId> {
        self.exemplar.as_ref()?.part_of
    }

    /// Whether it is described as a card or a slap.
    pub(crate) fn shows_several_fingers(&self) -> bool {
        self.exemplar.as_ref().is_some_and(|source| match source.finger {
            Some(shown) if shown.is_palm() || shown.code() == JOINT_OR_TIP => false,
            Some(shown) => Position::fingers().filter(|&one| shown.may_show(one)).count() > 1,
            None => source.card,
        })
    }

    /// Where it lies on that print, and what it shows.
    pub fn segment(&self) -> Option<Segment> {
        let source = self.exemplar.as_ref().filter(|source| source.part_of.is_some())?;
        let position = source.finger?;
        let rolled = position.is_finger() && !source.plain;
        Some(Segment { position, rolled, outline: self.markup().roi.clone() })
    }
}

impl Record {
    pub fn parts(&self, whole: MarkId) -> impl Iterator<Item = &Mark> {
        self.exemplars().filter(move |mark| mark.whole() == Some(whole))
    }

    pub fn segments(&self, whole: MarkId) -> Vec<Segment> {
        self.parts(whole).filter_map(Mark::segment).collect()
    }

    pub fn has_parts(&self, whole: MarkId) -> bool {
        self.parts(whole).next().is_some()
    }

    /// The prints that were added to the case, as they came.
    pub fn own_prints(&self) -> impl Iterator<Item = &Mark> {
        self.exemplars().filter(|print| !print.is_from_gallery() && print.whole().is_none())
    }

    /// Whether the parts of one of those have been settled, by the software or by the examiner.
    pub(crate) fn is_split(&self, whole: &Mark) -> bool {
        whole.exemplar.as_ref().is_some_and(|source| source.confirmed)
            || self.parts(whole.id).any(|part| !part.is_from_gallery())
    }

    /// What can be compared of the person whose print this is: rolled fingers, plain ones, palms.
    pub fn same_person(&self, print: &Mark) -> Vec<MarkId> {
        let is_due = |other: &&Mark| {
            other.identity() == print.identity()
                && (other.id == print.id || !self.has_parts(other.id))
        };
        let mut prints: Vec<&Mark> = self.exemplars().filter(is_due).collect();
        prints.sort_by_key(|print| {
            let source = print.exemplar.as_ref();
            source.map(|it| (it.finger.is_none_or(|it| !it.is_finger()), it.plain, it.finger))
        });
        prints.into_iter().map(|print| print.id).collect()
    }
}

impl Case {
    /// Records what the examiner says about a print: whose it is, and which parts it has.
    pub fn confirm_parts(
        &mut self,
        whole: MarkId,
        source: Exemplar,
        segments: &[Segment],
    ) -> Result<(), Error> {
        self.edit(whole, Edit::Source(Exemplar { confirmed: true, ..source }))?;
        self.set_parts(whole, segments)
    }

    /// A part keeps its comparisons for as long as it stays on the same skin.
    pub(crate) fn set_parts(&mut self, whole: MarkId, segments: &[Segment]) -> Result<(), Error> {
        let mut former: Vec<_> =
            self.parts(whole).filter_map(|part| Some((part.id, part.segment()?))).collect();
        for segment in segments {
            let held = former.iter().position(|(_, old)| old.is_same_skin(segment));
            let held = held.map(|place| former.remove(place).0);
            self.put_part(whole, held, segment)?;
        }
        former.into_iter().try_for_each(|(part, _)| self.edit(part, Edit::Remove))
    }

    /// The part of `whole` that a list names.
    pub(crate) fn listed_part(
        &mut self,
        whole: MarkId,
        segment: &Segment,
    ) -> Result<MarkId, Error> {
        let held = self
            .parts(whole)
            .find(|part| part.segment().is_some_and(|own| own.is_same_skin(segment)));
        held.map(|part| part.id).map_or_else(|| self.put_part(whole, None, segment), Ok)
    }

    fn put_part(
        &mut self,
        whole: MarkId,
        held: Option<MarkId>,
        segment: &Segment,
    ) -> Result<MarkId, Error> {
        let Mark { image, label, exemplar, findings, .. } = self.mark(whole)?.clone();
        let Exemplar { subject, suspect, elimination, from_gallery, .. } =
            exemplar.ok_or(Error::Missing("exemplar"))?;
        let source = Exemplar {
            finger: Some(segment.position),
            plain: !segment.rolled && segment.position.is_finger(),
            part_of: Some(whole),
            subject,
            suspect,
            elimination,
            from_gallery,
            ..Exemplar::default()
        };
        // Of the whole's markup, only what is true of the whole image holds for a part.
        let markup = Markup { roi: segment.outline.clone(), ..findings.markup.without_features() };
        let (part, view) = match held {
            Some(part) => self.edit(part, Edit::Source(source)).map(|()| (part, View::Original))?,
            None => (self.add_mark(image, label, Some(source))?, View::Imported),
        };
        self.edit(part, Edit::Markup { markup, view }).map(|()| part)
    }
}
