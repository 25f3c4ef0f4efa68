//! An opinion as a complete statement. It is the text that a key signs and that reports print, so
//! it points at nothing that could change.

use engine::geometry::{Direction, Point};
use engine::print::MinutiaKind;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    Annotation, Challenge, Change, Comparison, Conclusion, Digest, Error, Exemplar, Gyro, Mark,
    MarkId, Notes, Outcome, Pair, Person, Record, Role, Value,
};

/// Up to this many excluded prints of mere candidates are named in a summary.
const MOST_NAMED: usize = 3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Statement {
    pub case_number: String,
    pub examiner: String,
    pub time: Timestamp,
    /// The journal's last hash before signing, which ties the statement to all that went before.
    pub follows: Digest,
    /// The hash of the opinion that this one corrects.
    pub supersedes: Option<Digest>,
    pub mark: Pictured,
    pub value: Option<Value>,
    pub notes: Notes,
    /// What was changed in the analysis after an exemplar was seen.
    pub changed_late: String,
    pub persons: Vec<PersonOutcome>,
    pub prints: Vec<Compared>,
    /// Prints on the mark's list that have no conclusion.
    pub left_open: usize,
    pub help: Vec<String>,
    pub challenges: Vec<Challenge>,
    /// The examiner's answer to them.
    pub answer: String,
}

/// A mark or an exemplar, by the file that shows it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pictured {
    pub label: String,
    pub file_name: String,
    pub sha256: Digest,
    /// Which of the file's images, from 0.
    pub part: usize,
    pub ppi: Option<f32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PersonOutcome {
    pub number: usize,
    pub name: String,
    /// `None` while names are withheld.
    pub role: Option<Role>,
    pub is_named_in_case: bool,
    pub outcome: Outcome,
}

/// One print with the examiner's conclusion on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    pub id: MarkId,
    pub print: Pictured,
    /// The number of its person; `None` for another mark of the case.
    pub person: Option<usize>,
    pub name: String,
    /// The finger or palm that the conclusion is about. Empty if unknown.
    pub position: String,
    pub conclusion: Option<Conclusion>,
    pub basis: String,
    pub features: Vec<Feature>,
    pub notes: Vec<Annotation>,
}

/// A paired feature. Places are in each image's pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub mark: Point,
    pub exemplar: Point,
    /// On the mark.
    pub direction: Option<Direction>,
    pub kind: MinutiaKind,
    /// `None` unless the examiner graded it.
    pub confidence: Option<Gyro>,
    /// The analysis did not have it before an exemplar was seen.
    pub late: bool,
    pub from_software: bool,
}

impl Compared {
    /// The person with the position.
    pub fn source(&self) -> String {
        match self.position.as_str() {
            "" => self.name.clone(),
            position => format!("{}, {position}", self.name),
        }
    }

    pub fn verdict(&self) -> String {
        super::comparison::verdict(self.conclusion, &self.basis)
    }
}

impl Statement {
    /// The text that is signed.
    pub(crate) fn text(&self) -> Result<String, Error> {
        let layout = ron::ser::PrettyConfig::new().new_line("\n").depth_limit(4);
        Ok(ron::ser::to_string_pretty(self, layout)? + "\n")
    }

    pub fn decision(&self) -> String {
        self.value.map_or("Not decided".into(), |value| value.to_string())
    }

    pub fn compared(&self, id: MarkId) -> Option<&Compared> {
        self.prints.iter().find(|compared| compared.id == id)
    }

    /// The conclusions in words, the one nearest to identification first.
    pub fn conclusions(&self) -> Vec<String> {
        let is_named = |it: &Compared| {
            self.persons.iter().any(|p| Some(p.number) == it.person && p.is_named_in_case)
        };
        let mut concluded: Vec<_> =
            self.prints.iter().filter(|it| it.conclusion.is_some()).collect();
        concluded.sort_by_key(|it| std::cmp::Reverse(it.conclusion));
        let is_identified =
            concluded.iter().any(|it| it.conclusion == Some(Conclusion::Identification));
        let (excluded, others): (Vec<_>, Vec<_>) =
            concluded.into_iter().partition(|it| it.conclusion == Some(Conclusion::Exclusion));
        let finding = |it: &Compared| {
            let conclusion = it.conclusion?;
            Some(match conclusion {
                Conclusion::Inconclusive => format!("{conclusion}: {} ({})", it.source(), it.basis),
                _ => format!("{conclusion}: {}", it.source()),
            })
        };
        let mut lines: Vec<_> = others.into_iter().filter_map(finding).collect();
        lines.dedup();
        for PersonOutcome { number, name, outcome, .. } in
            self.persons.iter().filter(|person| person.is_named_in_case)
        {
            let prints = excluded.iter().filter(|it| it.person == Some(*number)).count();
            let prints = if prints == 1 { "1 print".into() } else { format!("{prints} prints") };
            match outcome {
                Outcome::Concluded(_) => {}
                Outcome::NotCompared if is_identified => {}
                Outcome::Excluded | Outcome::NotCompared => {
                    lines.push(format!("{outcome}: {name}"))
                }
                Outcome::Incomplete { .. } => {
                    lines.push(format!("{outcome} for {name} ({prints} excluded)"));
                }
            }
        }
        let rest: Vec<_> =
            excluded.into_iter().filter(|it| !is_named(it)).map(Compared::source).collect();
        match rest.len() {
            0 => {}
            1..=MOST_NAMED => lines.push(format!("Prints excluded: {}", rest.join("; "))),
            count => {
                lines.push(format!("{count} candidates' prints excluded, each named in the notes"))
            }
        }
        if lines.is_empty() { vec!["No conclusions".into()] } else { lines }
    }
}

impl Record {
    /// What a signature would say of `mark` now. Unless it is `named`, it tells nobody's name.
    pub(crate) fn statement(&self, mark: &Mark, named: bool) -> Statement {
        let (persons, blind) = (self.persons(), !named && self.is_blind(mark.id));
        let of_value = mark.findings.value.is_some_and(Value::comparable);
        let outcome = |person: &Person| {
            let outcome = self.outcome(mark, person);
            let is_due = of_value && person.is_named_in_case;
            (!blind && (is_due || outcome != Outcome::NotCompared)).then(|| PersonOutcome {
                number: person.number,
                name: if named { person.name.clone() } else { person.neutral_label() },
                role: named.then_some(person.role),
                is_named_in_case: person.is_named_in_case,
                outcome,
            })
        };
        let compared = |(&id, comparison): (&MarkId, &Comparison)| {
            let print = &self.marks[id.0];
            let person = persons.iter().find(|person| person.prints.contains(&id));
            let part = comparison.position.map(|position| position.to_string());
            let stated = print.exemplar.as_ref().and_then(Exemplar::position_name);
            let (name, position) = match person {
                None => (format!("the mark {}", print.label), None),
                Some(_) if blind => (self.name(mark.id, id), part),
                Some(person) if named => (person.name.clone(), part.or(stated)),
                Some(person) => (person.neutral_label(), part.or(stated)),
            };
            Compared {
                id,
                print: if named { self.pictured(print) } else { Pictured::default() },
                person: person.map(|person| person.number),
                name,
                position: position.unwrap_or_default(),
                conclusion: comparison.conclusion,
                basis: comparison.reason.trim().into(),
                features: comparison.pairs.iter().map(|pair| self.feature(mark, pair)).collect(),
                notes: comparison.notes.clone(),
            }
        };
        let substantial = mark.comparisons.iter().filter(|(_, it)| it.substance().is_some());
        let pool = self.pool(mark.id).into_iter();
        Statement {
            case_number: self.settings.title.clone(),
            follows: self.log.last().map(|step| step.stamp.hash.clone()).unwrap_or_default(),
            supersedes: self.opinion(mark.id).map(|earlier| earlier.stamp.hash.clone()),
            mark: self.pictured(mark),
            value: mark.findings.value,
            notes: mark.findings.notes.clone(),
            changed_late: Change::summary(&self.late_changes(mark)),
            persons: persons.iter().filter_map(outcome).collect(),
            prints: substantial.map(compared).collect(),
            left_open: pool.filter(|&print| self.conclusion(mark.id, print).is_none()).count(),
            help: self.disclosure(mark),
            challenges: self.challenges(mark),
            ..Statement::default()
        }
    }

    fn pictured(&self, mark: &Mark) -> Pictured {
        let original = &self.originals[mark.image.0];
        Pictured {
            label: mark.label.clone(),
            file_name: original.file_name.clone(),
            sha256: original.sha256.clone(),
            part: original.part,
            ppi: self.ppi(mark),
        }
    }

    /// A pair with what the analysis says of the minutia that it rests on.
    pub fn feature(&self, mark: &Mark, pair: &Pair) -> Feature {
        let minutia = mark.markup().minutiae.iter().find(|minutia| minutia.at == pair.mark);
        let is_ungraded = mark.findings.is_ungraded(pair.mark);
        Feature {
            mark: pair.mark,
            exemplar: pair.exemplar,
            direction: minutia.map(|minutia| minutia.direction).or(pair.direction),
            kind: minutia
                .map(|it| it.kind)
                .filter(|&kind| kind != MinutiaKind::Unknown)
                .unwrap_or(pair.kind),
            confidence: pair.grade.or(minutia.filter(|_| !is_ungraded).map(Gyro::of)),
            late: self.is_late(mark.id, pair),
            from_software: pair.machine || minutia.is_some() && is_ungraded,
        }
    }
}
