//! Exercises in bulk, from a laboratory's truth table and the closest non-mates in its gallery.

use std::collections::BTreeMap;
use std::path::Path;

use engine::evaluation::{self, Trial};
use engine::gallery::{Candidate, Entry, Gallery, Latent, SearchRequest, Searcher};
use engine::geometry::Point;
use engine::print::{ANALYSIS_PPI, Segment};
use engine::progress::Progress;
use rayon::prelude::*;

use super::assignment::is_like_size;
use super::course::{Drawn, Known};
use crate::searches::recorded::copy_out;
use crate::{Alignment, Course, Difficulty, Error, Evidence, ExerciseSet, Purpose};

/// How far down a search non-mates are looked for.
const DEPTH: usize = 60;

/// A row of the table with its source in the gallery, if it has one.
type Row<'a> = (&'a Trial, Option<Entry>);

/// A row that has been searched.
struct Searched {
    latent: Evidence,
    /// With the part of it that the mark lies on, if it is a card, a slap or a palm.
    source: Option<(Entry, Option<Segment>)>,
    /// Best first.
    non_mates: Vec<Candidate>,
    difficulty: Difficulty,
    fit: Option<Alignment>,
    remarks: Vec<String>,
}

impl Course {
    /// Searches the table's marks, in random order, until enough measure as wanted. `ppi` is the
    /// scale of those that state none.
    pub fn from_table(
        &self,
        (table, ppi): (&Path, Option<f32>),
        gallery: &Gallery,
        examiner: &str,
        progress: &Progress,
    ) -> Result<ExerciseSet, Error> {
        let trials = evaluation::read_truth(table)?;
        let mut remarks = Vec::from_iter(evaluation::unused_truth(table));
        let mut rows = usable_rows(&trials, gallery, &mut remarks)?;
        self.shuffle(&mut rows, 1);
        let request = SearchRequest { top: DEPTH, ..SearchRequest::default() };
        let searcher = gallery.searcher(&request, progress)?;
        progress.start(self.exercises);

        let (mut rows, mut kept) = (rows.iter(), Vec::<Searched>::new());
        let sourceless = |kept: &[Searched]| kept.iter().filter(|it| it.source.is_none()).count();
        while kept.len() < self.exercises {
            let has_room = sourceless(&kept) < self.mateless;
            let wanted = rows.by_ref().filter(|row| row.1.is_some() || has_room);
            let batch: Vec<_> = wanted.take(self.exercises - kept.len()).collect();
            if batch.is_empty() {
                break;
            }
            let search = |row: &&Row| {
                progress.check()?;
                let found = search(row, ppi, gallery, (&searcher, &request))?;
                progress.advance(found.iter().filter(|it| self.suits(it)).count());
                Ok::<_, Error>(found)
            };
            let all: Vec<_> = batch.par_iter().map(search).collect::<Result<_, _>>()?;
            for ((trial, _), found) in batch.into_iter().zip(all) {
                match found {
                    Err(cause) => remarks.push(format!("{} is left out: {cause}", trial.latent)),
                    Ok(it) if it.source.is_none() && sourceless(&kept) >= self.mateless => {}
                    Ok(it) => kept.extend(Some(it).filter(|it| self.suits(it))),
                }
            }
        }
        let kind = self.level.map_or("usable".into(), |level| level.to_string().to_lowercase());
        if kept.is_empty() {
            let first = remarks.first().map_or(String::new(), |remark| format!(". {remark}"));
            return Err(Error::NoExercises(format!("the table holds no {kind} mark{first}")));
        }
        if kept.len() < self.exercises {
            remarks.insert(0, format!("Only {} of the table's marks are {kind}.", kept.len()));
        }

        // Marks without a source are mateless as they are, and others lose their mate.
        let mateless = (self.mateless * kept.len() + self.exercises / 2) / self.exercises;
        kept.sort_by_key(|each| each.source.is_some());
        let mut kept: Vec<_> = kept.into_iter().enumerate().collect();
        self.shuffle(&mut kept, 2);
        let mut drawn = Vec::new();
        for (number, (place, mut each)) in (1..).zip(kept) {
            let mated = place >= mateless && each.source.is_some();
            let own = std::mem::take(&mut each.remarks);
            drawn.push(self.list(each, mated, gallery)?);
            let length = drawn[number - 1].non_mates.len() + usize::from(mated);
            let short = (length < self.length()).then(|| format!("its list has {length} prints"));
            remarks.extend(own.iter().chain(&short).map(|it| format!("Exercise {number}: {it}")));
        }
        let summary = gallery.summary()?;
        let purpose = if summary.practice { Purpose::Practice } else { Purpose::Casework };
        let origin = format!("From {} and {summary}", table.display());
        self.assemble((examiner, purpose), &origin, drawn, remarks)
    }

    fn suits(&self, searched: &Searched) -> bool {
        self.level.is_none_or(|level| level == searched.difficulty.level())
    }

    /// The closest non-mates. A laboratory's mates are often of another size than its gallery's
    /// prints, so half of every list, mated or not, goes to the closest of the source's size.
    fn list(&self, searched: Searched, mated: bool, gallery: &Gallery) -> Result<Drawn, Error> {
        let fetch = |entry: &Entry, part: &Option<Segment>| -> Result<Known, Error> {
            let (print, source, _) = copy_out(gallery, entry, part, 0.0)?;
            Ok((print, source))
        };
        let source = searched.source.as_ref().map(|it| fetch(&it.0, &it.1)).transpose()?;
        let is_like = |other: &Known| {
            source.as_ref().is_none_or(|source| is_like_size(inches(source), inches(other)))
        };
        let places = self.length() - usize::from(mated);
        let like_places = self.length().div_ceil(2).max(2) - usize::from(mated);
        let mut non_mates = Vec::<Known>::new();
        for row in &searched.non_mates {
            let is_full = non_mates.len() == places;
            if is_full && non_mates.iter().filter(|it| is_like(it)).count() >= like_places {
                break;
            }
            let print = fetch(&row.entry, &row.segment)?;
            let yields = non_mates.iter().rposition(|it| !is_like(it)).filter(|_| is_like(&print));
            match yields {
                _ if !is_full => {}
                Some(place) => _ = non_mates.remove(place),
                None => continue,
            }
            non_mates.push(print);
        }
        let Searched { latent, difficulty, fit, .. } = searched;
        Ok(Drawn { latent, source, mated, non_mates, difficulty, fit })
    }
}

fn inches((print, _): &Known) -> Point {
    let Some(image) = &print.item.print else { return Point::default() };
    let part = print.item.segments.first().and_then(|part| part.outline.bounds());
    let whole = Point::new(image.pixels.width() as f32, image.pixels.height() as f32);
    part.map_or(whole, |it| it.size()) * image.scale.map_or(ANALYSIS_PPI, |it| it.ppi).recip()
}

/// The rows whose key can be trusted. Each of the others gets a remark.
fn usable_rows<'a>(
    trials: &'a [Trial],
    gallery: &Gallery,
    remarks: &mut Vec<String>,
) -> Result<Vec<Row<'a>>, Error> {
    let mut answers = BTreeMap::<_, Vec<_>>::new();
    trials.iter().for_each(|trial| answers.entry(&trial.latent).or_default().push(trial));
    let mut rows = Vec::new();
    for trial in trials.iter().filter(|&trial| answers[&trial.latent][0] == trial) {
        let source = evaluation::find_mate(gallery, trial)?;
        let cause = match &trial.mate {
            _ if answers[&trial.latent].len() > 1 => "the table gives it several mates".into(),
            _ if trial.path.is_none() => "no image of this name lies beside the table".into(),
            Some(mate) if source.is_none() => format!("its mate {mate} is not in the gallery"),
            _ => {
                rows.push((trial, source.map(|id| gallery.entry(id)).transpose()?));
                continue;
            }
        };
        remarks.push(format!("{} is left out: {cause}", trial.latent));
    }
    Ok(rows)
}

/// The row's mark as it was received, with the markup that lies beside it.
fn read(trial: &Trial, ppi: Option<f32>) -> Result<(Evidence, Latent), String> {
    let latent = trial.load(ppi)?;
    let all = trial.path.iter().map(|path| Evidence::read(path, ppi));
    let all = all.collect::<Result<Vec<_>, _>>().map_err(|cause| cause.to_string())?.concat();
    let mut named = all.into_iter().filter(|each| each.item.name == latent.name);
    Ok((named.find(|each| each.item.print.is_some()).ok_or("it has no image")?, latent))
}

/// The inner error is the mark's own, and the outer one the gallery's.
fn search(
    (trial, source): &Row,
    ppi: Option<f32>,
    gallery: &Gallery,
    (searcher, request): (&Searcher, &SearchRequest),
) -> Result<Result<Searched, String>, Error> {
    let query = read(trial, ppi).and_then(|(evidence, latent)| {
        let query = request.query(&latent, &Progress::default());
        Ok((evidence, query.map_err(|cause| cause.to_string())?))
    });
    let (latent, query) = match query {
        Ok(both) => both,
        Err(cause) => return Ok(Err(cause)),
    };
    let list = searcher.search(&query, &Progress::default())?.once_each();
    if list.marks > 1 && latent.item.markup.roi.is_empty() {
        return Ok(Err("its image shows several marks; outline the one that is meant".into()));
    }
    let skipped = list.skipped.iter().map(|notice| format!("its search skipped {notice}"));
    let remarks = query.warnings().into_iter().chain(skipped).collect();
    let (own, non_mates): (Vec<_>, Vec<_>) = (list.candidates.into_iter())
        .partition(|row| source.as_ref().is_some_and(|source| may_be_source(source, &row.entry)));
    let Some(rival) = non_mates.first() else {
        return Ok(Err("the gallery holds no non-mate for it".into()));
    };
    let mut difficulty = Difficulty {
        rival_stands_out: rival.stands_out(),
        ..Difficulty::new(&query, rival.score, list.searched.saturating_sub(own.len()))
    };
    let (mut fit, mut part) = (None, None);
    if let Some(entry) = source {
        let pixels = |at: Point| at * (entry.ppi / ANALYSIS_PPI);
        fit = difficulty.score_source(&query, &gallery.template(entry.id)?, pixels);
        // Of a card, a list shows one finger. If the search is not sure which, it shows them all.
        let hit = own.into_iter().find(|row| row.entry.id == entry.id && fit.is_some());
        part = hit.and_then(|row| row.segment);
    }
    let source = source.clone().map(|entry| (entry, part));
    Ok(Ok(Searched { latent, source, non_mates, difficulty, fit, remarks }))
}

/// Another print of the source's person is a non-mate only if it is known to show another finger.
fn may_be_source(source: &Entry, other: &Entry) -> bool {
    let [ours, theirs] = [source, other].map(|entry| &entry.details);
    let subjects = ours.subject.as_ref().zip(theirs.subject.as_ref());
    let fingers = [ours, theirs].map(|details| details.finger?.sole_finger());
    source.id == other.id
        || subjects.is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
            && fingers[0].zip(fingers[1]).is_none_or(|(one, other)| one == other)
}
