//! Prints of known class, described for the classifiers.

use std::collections::BTreeMap;
use std::path::Path;

use engine::analysis::WholePrint;
use engine::pattern::{ClassModel, Description, Design};
use engine::print::{Markup, PatternClass, Print};
use engine::progress::Progress;
use engine::synth::Finger;
use engine::{analysis, formats};
use rayon::prelude::*;

use super::Error;
use crate::studies::Source;
use crate::studies::beside::{Beside, read_table};
use crate::studies::columns::{class, text};

pub struct Labelled {
    pub(super) source: Source,
    pub(super) prints: Vec<Specimen>,
    /// Prints that could not be read, each with its cause.
    pub problems: Vec<String>,
}

pub(super) struct Specimen {
    /// Shared by the impressions of one finger.
    pub finger: String,
    pub class: PatternClass,
    /// One for each tessellation that was asked for and found.
    descriptions: Vec<(Design, Description)>,
}

impl Specimen {
    fn new(
        (finger, class): (String, PatternClass),
        print: &Print,
        markup: &Markup,
        designs: &[Design],
    ) -> Result<Self, analysis::Error> {
        let whole = WholePrint::of(print, markup)?;
        let mut designs = designs.to_vec();
        designs.dedup_by_key(|design| design.tessellation());
        let mut descriptions = Vec::new();
        for design in designs {
            descriptions.extend(design.study(&whole, print, markup)?.map(|found| (design, found)));
        }
        Ok(Self { finger, class, descriptions })
    }

    pub fn description(&self, design: Design) -> Option<&Description> {
        let same = |(known, _): &&(Design, _)| known.tessellation() == design.tessellation();
        self.descriptions.iter().find(same).map(|(_, description)| description)
    }
}

impl Labelled {
    /// Reads `print,class`. Prints are of one finger if they share a `source` or, without that
    /// column, the first number in their names. Rows with no class are passed over.
    pub fn read(
        path: &Path,
        ppi: Option<f32>,
        designs: &[Design],
        progress: &Progress,
    ) -> Result<Self, Error> {
        let (table, source) = read_table(path, &["print", "class"])?;
        let mut listed = BTreeMap::new();
        for row in table.rows() {
            let (name, Some(class)) = (text(row, "print")?, class(row, "class")?) else { continue };
            let given = Some(row.get("source")).filter(|source| !source.is_empty());
            let label = (given.map_or_else(|| first_number(name), str::to_owned), class);
            if listed.insert(name, label.clone()).is_some_and(|earlier| earlier != label) {
                return Err(row.error(format!("{name} has another answer above")).into());
            }
        }
        let (beside, listed) = (Beside::new(path, ppi), listed.into_iter().collect::<Vec<_>>());
        progress.start(listed.len());
        let prints = listed.into_par_iter().map(|(name, label)| {
            let describe =
                |print: &Print, markup: &Markup| Specimen::new(label, print, markup, designs);
            progress.step(|| beside.with_print(name, describe))
        });
        Ok(Self::new(source, prints.collect::<Result<_, _>>()?))
    }

    /// Two rolled impressions of each finger, with the classes equally common.
    pub fn generated(
        fingers: usize,
        seed: u64,
        designs: &[Design],
        progress: &Progress,
    ) -> Result<Self, Error> {
        progress.start(fingers);
        let draw = |number: usize| {
            let finger = Finger::of_class(seed, number as u64, PatternClass::ALL[number % 5]);
            [0, 1].map(|index| {
                // Folds are dealt in order of name, which must not follow the classes' turns.
                let label = (format!("{}-{number}", number % 5), finger.class());
                let print = finger.rolled(index).print;
                Specimen::new(label, &print, &Markup::default(), designs)
                    .map_err(|cause| format!("{}: {cause}", print.name))
            })
        };
        let pairs = (0..fingers).into_par_iter().map(|number| progress.step(|| draw(number)));
        let prints = pairs.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let how = format!("two rolled impressions of {fingers} generated fingers, seed {seed}");
        Ok(Self::new(Source::Simulated(how), prints))
    }

    fn new(source: Source, prints: Vec<Result<Specimen, String>>) -> Self {
        let problems = prints.iter().filter_map(|print| print.as_ref().err().cloned()).collect();
        Self { source, prints: prints.into_iter().flatten().collect(), problems }
    }

    /// How many prints the design can describe.
    pub fn usable(&self, design: Design) -> usize {
        self.prints.iter().filter_map(|print| print.description(design)).count()
    }

    pub fn train(&self, design: Design, progress: &Progress) -> Result<ClassModel, Error> {
        train(design, &self.prints.iter().collect::<Vec<_>>(), progress)
    }
}

pub(super) fn train(
    design: Design,
    prints: &[&Specimen],
    progress: &Progress,
) -> Result<ClassModel, Error> {
    let described =
        prints.iter().filter_map(|print| Some((print.description(design)?, print.class)));
    Ok(ClassModel::train(design, &described.collect::<Vec<_>>(), progress)?)
}

fn first_number(name: &str) -> String {
    let stem = formats::print_name(Path::new(name));
    let mut numbers = stem.split(|letter: char| !letter.is_ascii_digit());
    numbers.find(|digits| !digits.is_empty()).unwrap_or(name).to_owned()
}
