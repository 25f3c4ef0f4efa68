//! What an examiner may see of the worklist. Nothing that the software makes of a mark shows, not
//! even in the order of the rows, until that mark's analysis is committed.

use engine::matching::Depth;
use engine::print::Segment;

use super::marks::{Hit, Ranked};
use super::{Inputs, Link, Linked, Note, Worklist};
use crate::searches::ranking::OWN_PRINTS;
use crate::{Alignment, Listed, Mark, MarkId, Outcome, Person, Record, RecordedSearch};

/// Links that do not stand out are shown up to this many.
const FEW_LINKS: usize = 1;

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    /// The most promising first, and then those that show nothing, in the case's order.
    pub rows: Vec<Row>,
    /// What could not be ranked among the unsolved.
    pub failures: Vec<String>,
}

/// A person whose prints were added to the case.
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    /// A neutral label, for as long as any mark's names are withheld.
    pub name: String,
    /// As they came.
    pub prints: Vec<MarkId>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub mark: MarkId,
    pub state: RowState,
}

#[derive(Debug, Clone, PartialEq)]
pub enum RowState {
    Uncommitted,
    /// The laboratory withholds the software's help until the value is decided.
    Undecided,
    /// Its candidates are stepped through in Compare, in random order.
    Blind,
    /// Its names are shown, so its cells would tell the other marks who heads each column.
    Named,
    Waiting,
    Failed(String),
    Ranked {
        /// One for each column; `None` where none of the person's prints could be read.
        cells: Vec<Option<Cell>>,
        depth: Depth,
        /// `None` until they are computed. Only committed marks are among them.
        links: Option<Result<Vec<Link>, String>>,
    },
}

/// The best that one person's prints score against one mark.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    /// The finger or the part of the palm, or else the whole print.
    pub print: MarkId,
    pub score: f32,
    pub stands_out: bool,
    pub mirrored: bool,
    /// The examiner's own, on the person.
    pub outcome: Outcome,
}

impl Row {
    /// The best score that stands out, and the best of all.
    fn promise(&self) -> Option<(f32, f32)> {
        let RowState::Ranked { cells, links, .. } = &self.state else { return None };
        let links = links.iter().flatten().flatten().map(|link| (link.stands_out, link.score));
        let scores = cells.iter().flatten().map(|cell| (cell.stands_out, cell.score)).chain(links);
        let best = |best: (f32, f32), (stands_out, score): (bool, f32)| {
            (if stands_out { best.0.max(score) } else { best.0 }, best.1.max(score))
        };
        Some(scores.fold((f32::MIN, f32::MIN), best))
    }
}

impl Record {
    /// Why the worklist shows nothing of a mark, if it does not.
    fn veil(&self, mark: MarkId) -> Option<RowState> {
        let veils = [
            (!self.snapshots.contains_key(&mark), RowState::Uncommitted),
            (self.withholds_help(mark), RowState::Undecided),
            (self.is_blind(mark), RowState::Blind),
        ];
        veils.into_iter().find_map(|(applies, state)| applies.then_some(state))
    }

    /// The part of `print` in which a hit lies, or else the print.
    fn part_hit(&self, print: MarkId, hit: &Hit) -> MarkId {
        let (parts, segments): (Vec<_>, Vec<_>) =
            self.parts(print).filter_map(|part| Some((part.id, part.segment()?))).unzip();
        hit.level
            .and_then(|level| Segment::at(&segments, level[0].exemplar))
            .map_or(print, |place| parts[place])
    }
}

impl Worklist {
    pub fn table(&self, inputs: &Inputs) -> Table {
        let case = &inputs.case;
        let mut people = case.persons();
        people.retain(|person| case.own_prints().any(|print| person.prints.contains(&print.id)));
        let row = |mark: &Mark| Row {
            mark: mark.id,
            state: (case.veil(mark.id))
                .or(case.would_unmask(mark.id).then_some(RowState::Named))
                .unwrap_or_else(|| self.state(inputs, mark, &people)),
        };
        let mut rows: Vec<Row> = case.latents().map(row).collect();
        rows.sort_by(|a, b| {
            b.promise().partial_cmp(&a.promise()).unwrap_or(std::cmp::Ordering::Equal)
        });
        let columns = people.iter().map(|person| self.column(case, person, &people)).collect();
        Table { columns, rows, failures: self.unsolved.failures.clone() }
    }

    fn column(&self, record: &Record, person: &Person, people: &[Person]) -> Column {
        let is_discreet = record.withholds_any_names();
        let name = |person: &Person| {
            if is_discreet { person.neutral_label() } else { person.name.clone() }
        };
        let word = |note: &Note| match note {
            Note::Remark(text) => text.clone(),
            Note::Unread(cause) => format!("a print is not ranked. {cause}"),
            Note::SameAs(print) => {
                let other = people.iter().find(|other| other.prints.contains(print)).map(name);
                format!(
                    "may be the same person as {}: compare their prints",
                    other.unwrap_or_default()
                )
            }
        };
        let notes = self.checked.notes.iter().filter(|note| person.prints.contains(&note.0));
        let prints =
            record.own_prints().map(|print| print.id).filter(|id| person.prints.contains(id));
        Column {
            name: name(person),
            prints: prints.collect(),
            notes: notes.map(|note| word(&note.1)).collect(),
        }
    }

    fn state(&self, inputs: &Inputs, mark: &Mark, people: &[Person]) -> RowState {
        let case = &inputs.case;
        let (hits, depth) = match (
            self.entry(inputs, mark.id).map(|entry| &entry.ready),
            self.ranking(inputs, mark.id),
        ) {
            (Some(Err(cause)), _) => return RowState::Failed(cause.clone()),
            (Some(_), _) if people.is_empty() => (&[][..], Depth::Thorough),
            (_, None) => return RowState::Waiting,
            (_, Some(ranking)) => match &ranking.outcome {
                Ok(ranked) => (&ranked.hits[..], ranking.depth),
                Err(cause) => return RowState::Failed(cause.clone()),
            },
        };
        let cell = |person: &Person| {
            let (print, hit) = hits.iter().find(|(print, _)| person.prints.contains(print))?;
            let Hit { score, stands_out, mirrored, .. } = *hit;
            Some(Cell {
                print: case.part_hit(*print, hit),
                score,
                stands_out,
                mirrored,
                outcome: case.outcome(mark, person),
            })
        };
        let shown = |hits: &Vec<(Linked, Hit)>| {
            let is_open = |to: &Linked| match *to {
                Linked::Mark(other) => {
                    case.veil(other).is_none()
                        && !case.marks[other.0].removed
                        && self.entry(inputs, other).is_some()
                }
                Linked::Unsolved(_) => true,
            };
            let open = hits.iter().filter(|(to, _)| is_open(to)).enumerate();
            let worthy = open.filter(|(place, (_, hit))| hit.stands_out || *place < FEW_LINKS);
            worthy
                .map(|(_, (to, hit))| Link {
                    to: to.clone(),
                    score: hit.score,
                    stands_out: hit.stands_out,
                })
                .collect()
        };
        let links = self
            .links(inputs, mark.id)
            .map(|links| links.outcome.as_ref().map(shown).map_err(Clone::clone));
        RowState::Ranked { cells: people.iter().map(cell).collect(), depth, links }
    }

    /// A mark's ranking of the case's prints, to be recorded before any of them is opened. `None`
    /// until it has been done at least at `depth`.
    pub fn search(
        &self,
        inputs: &Inputs,
        mark: MarkId,
        depth: Depth,
    ) -> Option<Result<RecordedSearch, String>> {
        let (case, entry) = (&inputs.case, self.entry(inputs, mark)?);
        if let Err(cause) = &entry.ready {
            return Some(Err(cause.clone()));
        }
        let ranking = self
            .ranking(inputs, mark)
            .filter(|done| done.depth == depth || depth == Depth::Quick)?;
        let record = |Ranked { hits, list }: &Ranked<MarkId>| {
            let unread =
                self.prints.outcomes().filter_map(|(id, read)| Some((id, read.as_ref().err()?)));
            let unread =
                unread.map(|(id, cause)| format!("skipped {} ({cause})", case.marks[id.0].label));
            let notes = list.iter().flat_map(RecordedSearch::notes).chain(unread).collect();
            let row = |(print, hit): &(MarkId, Hit)| Listed {
                exemplar: case.part_hit(*print, hit),
                score: hit.score,
            };
            Ok(RecordedSearch {
                mark,
                gallery: OWN_PRINTS.into(),
                size: hits.len(),
                parameters: RecordedSearch::parameters(entry.request(), notes)
                    .map_err(|cause| cause.to_string())?,
                candidates: hits.iter().map(row).collect(),
                standing_out: list.as_ref().map(|list| list.standing_out()),
                remarks: list.iter().flat_map(RecordedSearch::remarks).collect(),
            })
        };
        Some(ranking.outcome.as_ref().map_err(Clone::clone).and_then(record))
    }

    /// How the software lays `against` beside `mark`, if that is what scored and may be shown. A print
    /// must be on the mark's list for that.
    pub fn alignment(&self, inputs: &Inputs, mark: MarkId, against: MarkId) -> Option<Alignment> {
        let case = Some(&inputs.case).filter(|case| case.veil(mark).is_none())?;
        let list = case.searches_of(mark).next_back().map(|(_, latest)| &latest.candidates);
        let is_listed = list.is_some_and(|rows| rows.iter().any(|row| row.exemplar == against));
        let prints = self
            .ranking(inputs, mark)
            .filter(|_| is_listed)
            .and_then(|done| done.outcome.as_ref().ok());
        let mut prints = prints.into_iter().flat_map(|ranked| &ranked.hits);
        let links = self.links(inputs, mark).and_then(|links| links.outcome.as_ref().ok());
        let linked =
            || links?.iter().find(|link| link.0 == Linked::Mark(against)).map(|link| link.1);
        let hit = prints
            .find(|(print, hit)| case.part_hit(*print, hit) == against)
            .map(|found| found.1)
            .or_else(linked)?;
        let [ours, theirs] = [mark, against].map(|id| case.marks[id.0].adjustments);
        // No turn lays a mirror image over its source, so then the places alone are put level.
        let can_turn = hit.mirrored == (ours.mirrored != theirs.mirrored);
        let [here, there] = [mark, against].map(|id| case.flattening(&case.marks[id.0]));
        let level = hit
            .level?
            .map(|flat| crate::Pair::new(here.original(flat.mark), there.original(flat.exemplar)));
        case.alignment([mark, against], &level[..1 + usize::from(can_turn)])
    }
}
