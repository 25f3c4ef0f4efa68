//! Searches of a mark whose Z-cut the examiner has marked. The restored skin only finds candidates:
//! no comparison, chart or export is made from it.

use engine::analysis;
use engine::gallery::{self, AlteredList, CandidateList, Latent, SearchRequest, Searcher};
use engine::geometry::{Bounds, Point};
use engine::pattern::alteration::{Reading, ZCut};
use engine::print::Print;
use engine::progress::Progress;

use crate::{Case, Error, Mark, MarkId, Record, RecordedSearch};

/// Stands among the remarks of such a search, and in the opinion. Journals hold it, so it cannot be
/// reworded.
pub(crate) const RESTORED: &str = "A Z-cut was undone by the software for searching. The restored \
    image is a search aid, and is not compared";

impl RecordedSearch {
    pub fn used_restoration(&self) -> bool {
        self.remarks.iter().any(|remark| remark == RESTORED)
    }
}

impl Record {
    pub(crate) fn check_cut(&self, mark: &Mark, cut: &ZCut) -> Result<(), Error> {
        let (width, height) = self.original(mark.image)?.size;
        let image = Bounds { min: Point::default(), max: Point::new(width as f32, height as f32) };
        Ok(cut.check(image, self.zoom(mark))?)
    }
}

impl Case {
    /// The mark's image as a search would restore it.
    pub fn restored(&self, mark: MarkId, cut: ZCut) -> Result<Print, Error> {
        Ok(cut.restore(&self.print(mark)?, self.mark(mark)?.markup())?.0)
    }

    /// Fuses the list of the `whole` mark with those of its other readings. Also gives a note of how.
    pub(super) fn search_restored(
        &self,
        (mark, cut): (MarkId, ZCut),
        whole: CandidateList,
        (searcher, request): (&Searcher, &SearchRequest),
        progress: &Progress,
    ) -> Result<(CandidateList, String), Error> {
        let (latent, mut lists) = (self.latent(mark)?, vec![(Reading::Whole, whole)]);
        // The hypothesis that the examiner chose is one of the whole mark's.
        let mut request = request.clone();
        request.options.hypothesis = None;
        let readings = Reading::all_of((&self.print(mark)?, &latent.markup), None, Some(&cut))?;
        for (reading, print, markup) in readings.into_iter().filter(|it| it.0 != Reading::Whole) {
            let query = match request
                .query(&Latent { print: Some(print), markup, ..latent.clone() }, progress)
            {
                Err(gallery::Error::Analysis(analysis::Error::TooLittle)) => continue,
                query => query?,
            };
            lists.push((reading, searcher.search(&query, progress)?.once_each()));
        }
        let names: Vec<_> = lists.iter().map(|(reading, _)| reading.name()).collect();
        let note = format!(
            "A Z-cut marked at pixels {cut}; searched {}, and fused by highest rank",
            names.join(", ")
        );
        Ok((AlteredList::fuse(lists, request.top)?.fused, note))
    }
}
