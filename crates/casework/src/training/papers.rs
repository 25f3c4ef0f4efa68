//! The files that trainees returned, graded, with the trainer's comments.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::signing::keys::{plain_name, same_name};
use crate::tables::csv;
use crate::{Digest, Error, Grade, Handout, MarkId, Purpose, Record, Work};

/// One trainee's work on one handout, as it was last returned.
#[derive(Debug, Clone, PartialEq)]
pub struct Paper {
    pub id: Digest,
    /// Two people can type one name, so a second copy under it is "Dev (2)".
    pub trainee: String,
    /// An index into [`Record::handouts`].
    pub handout: usize,
    /// When it first came back.
    pub collected: Timestamp,
    pub attempts: BTreeMap<MarkId, Attempt>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Attempt {
    /// An index into [`Record::returned`].
    pub work: usize,
    pub grade: Grade,
}

/// What a comment is about: an exercise for everyone, a whole paper, or with both one attempt.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Topic {
    pub exercise: Option<MarkId>,
    pub paper: Option<Digest>,
}

impl Paper {
    pub fn topic(&self, exercise: Option<MarkId>) -> Topic {
        Topic { exercise, paper: Some(self.id.clone()) }
    }
}

impl Record {
    pub fn has_papers(&self) -> bool {
        self.returned.iter().any(|work| work.purpose == Purpose::Exercise)
    }

    /// In the order in which they first came back.
    pub fn papers(&self) -> Vec<Paper> {
        let mut papers = Vec::<Paper>::new();
        let returned = self.returned.iter().enumerate();
        let attempts = returned.filter(|(_, work)| work.purpose == Purpose::Exercise);
        for (index, work) in attempts {
            let id = format!("{} {}", work.copy.first, plain_name(&work.examiner));
            let id = Digest::of(id.as_bytes());
            let place = papers.iter().position(|paper| paper.id == id).unwrap_or_else(|| {
                papers.push(Paper {
                    id,
                    trainee: distinct_name(work, &papers),
                    handout: work.copy.handout,
                    collected: work.merged.time,
                    attempts: BTreeMap::new(),
                });
                papers.len() - 1
            });
            let is_set = self.exercises().any(|(mark, _)| mark.id == work.mark);
            if let Some(grade) = self.grade(work).filter(|_| is_set) {
                papers[place].attempts.insert(work.mark, Attempt { work: index, grade });
            }
        }
        papers
    }

    pub fn handout_of(&self, paper: &Paper) -> &Handout {
        &self.handouts[paper.handout]
    }

    /// Which of this case's handouts of exercises a paper answers, from 1.
    pub fn round_of(&self, paper: &Paper) -> usize {
        let so_far = self.handouts.iter().take(paper.handout + 1);
        so_far.filter(|handout| handout.purpose == Purpose::Exercise).count()
    }

    /// The trainee's name, and the handout if several have come back.
    pub fn paper_title(&self, paper: &Paper) -> String {
        let mut all = self.returned.iter().filter(|work| work.purpose == Purpose::Exercise);
        match all.any(|work| work.copy.handout != paper.handout) {
            true => format!("{}, handout {}", paper.trainee, self.round_of(paper)),
            false => paper.trainee.clone(),
        }
    }

    pub fn comment(&self, topic: &Topic) -> &str {
        self.comments.get(topic).map_or("", String::as_str)
    }

    /// Every attempt's grade, as CSV.
    pub fn scores(&self) -> Result<Vec<u8>, Error> {
        let columns = "trainee exercise mated verdict shared missed extra late_changes class_label \
                       handout collected difficulty value expected_value signed remarks comment";
        let (mut rows, papers) = (Vec::new(), self.papers());
        for (mark, exercise) in self.exercises() {
            for paper in &papers {
                let Some(Attempt { work, grade }) = paper.attempts.get(&mark.id) else { continue };
                let work = &self.returned[*work];
                let counts = grade.minutiae.map(|it| [it.shared, it.missed, it.extra]);
                let [shared, missed, extra] =
                    counts.map(|it| it.map(|count| count.to_string())).unwrap_or_default();
                rows.push([
                    paper.trainee.clone(),
                    mark.label.clone(),
                    grade.mated.to_string(),
                    grade.verdict.to_string(),
                    shared,
                    missed,
                    extra,
                    grade.late.to_string(),
                    self.handout_of(paper).label(mark.id, mark.id).unwrap_or_default().into(),
                    self.round_of(paper).to_string(),
                    paper.collected.strftime("%Y-%m-%d").to_string(),
                    exercise.difficulty.map(|it| it.level().to_string()).unwrap_or_default(),
                    work.committed.decision(),
                    exercise.value.map(|value| value.to_string()).unwrap_or_default(),
                    work.signed.is_some().to_string(),
                    grade.remarks.join(" "),
                    self.comment(&paper.topic(Some(mark.id))).into(),
                ]);
            }
        }
        Ok(csv(columns.split(' '), rows)?)
    }
}

fn distinct_name(work: &Work, papers: &[Paper]) -> String {
    let name = Some(work.examiner.trim()).filter(|name| !name.is_empty()).unwrap_or("Unnamed");
    let is_free = |name: &String| {
        papers.iter().all(|it| it.handout != work.copy.handout || !same_name(&it.trainee, name))
    };
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    [name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}
