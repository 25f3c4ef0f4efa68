//! Sorting a case's files into marks and people's prints, for the examiner to confirm.

use engine::cards::{Kind, Split};
use engine::formats::print_name;
use engine::print::Position;
use rayon::prelude::*;

use crate::{Case, Error, Evidence, Exemplar};

/// The words of a file's name that say what it shows, and not whose it is.
const KINDS: [&str; 15] = [
    "card", "tenprint", "prints", "palm", "slap", "thumbs", "left", "right", "full", "lower",
    "upper", "writers", "front", "back", "scan",
];

#[derive(Debug, Clone, Default)]
pub struct Sorting {
    /// Each with a subject, if one is known, and a role.
    pub people: Vec<Exemplar>,
    pub files: Vec<Sorted>,
}

#[derive(Debug, Clone)]
pub struct Sorted {
    pub images: Vec<Evidence>,
    /// An index into [`Sorting::people`]; `None` for marks.
    pub person: Option<usize>,
    /// What its one image shows, if the file does not say.
    pub shows: Option<Position>,
}

impl Sorted {
    pub fn name(&self) -> String {
        self.images.first().map(|image| print_name(image.file_name.as_ref())).unwrap_or_default()
    }

    /// Whether [`Self::shows`] applies.
    pub fn lacks_position(&self) -> bool {
        matches!(&self.images[..], [only] if only.item.finger.is_none())
    }

    fn subject(&self) -> Option<&String> {
        self.images.iter().find_map(|image| image.item.subject.as_ref())
    }

    fn words(&self) -> Vec<String> {
        let name = self.name().replace(['\'', '’'], "");
        name.split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(Into::into)
            .collect()
    }

    /// Whose it is, by its name: `doe` for `doe-left-palm`.
    fn stem(&self) -> String {
        let mut words = self.words();
        words.retain(|word| !KINDS.contains(&word.to_lowercase().as_str()));
        words.join(" ")
    }

    /// The palm or slap that its name tells of.
    fn named_position(&self) -> Option<Position> {
        let words: Vec<_> = self.words().iter().map(|word| word.to_lowercase()).collect();
        let among = |wanted: &[&'static str]| {
            wanted.iter().copied().find(|word| words.iter().any(|own| own == word))
        };
        let hand = among(&["left", "right"]);
        let name = match among(&["palm", "slap", "thumbs"])? {
            "palm" => format!(
                "{} {} palm",
                hand?,
                among(&["lower", "upper", "writers"]).unwrap_or("full")
            ),
            "slap" if hand.is_some() => format!("plain {} four fingers", hand?),
            _ => among(&["thumbs"]).map(|_| "plain thumbs".to_owned())?,
        };
        name.parse().ok()
    }

    fn has_card(&self) -> bool {
        self.images.iter().filter(|image| !image.item.latent).any(|Evidence { item, .. }| {
            let print = item.print.as_ref().filter(|_| item.finger.is_none());
            print.is_some_and(|print| Split::glance(print, &item.markup) == Ok(Some(Kind::Card)))
        })
    }

    fn is_ten_print(&self) -> bool {
        let fingers = self.images.iter().filter(|image| image.item.finger.is_some());
        fingers.count() > 1 && self.images.iter().all(|image| !image.item.latent)
    }
}

impl Sorting {
    /// Each ten-print card or transaction is a person, who also has the files that are named like it.
    /// The other files are marks, unless they were offered `as_prints` and no such person came.
    pub fn of(files: Vec<Vec<Evidence>>, as_prints: bool) -> Self {
        let files = files.into_iter().map(|images| Sorted { images, person: None, shows: None });
        let mut sorting = Self { people: Vec::new(), files: files.collect() };
        let cards: Vec<bool> = sorting.files.par_iter().map(Sorted::has_card).collect();
        if !as_prints && !cards.contains(&true) {
            return sorting;
        }
        let Self { people, files } = &mut sorting;
        let mut person = |subject: String| {
            let held =
                people.iter().position(|own| own.subject.to_lowercase() == subject.to_lowercase());
            Some(held.unwrap_or_else(|| {
                people.push(Exemplar { subject, ..Exemplar::default() });
                people.len() - 1
            }))
        };
        let mut stems = Vec::new();
        for (file, _) in
            files.iter_mut().zip(cards).filter(|(file, is_card)| *is_card || file.is_ten_print())
        {
            let by_name = Some(file.stem()).filter(|stem| stem.contains(char::is_alphabetic));
            file.person = person(file.subject().cloned().or(by_name).unwrap_or(file.name()));
            stems.push((file.stem().to_lowercase(), file.person));
        }
        for file in files.iter_mut().filter(|file| file.person.is_none()) {
            file.shows = file.named_position();
            file.person = match stems.is_empty() {
                true => person(file.subject().cloned().unwrap_or_default()),
                false => stems
                    .iter()
                    .find(|own| own.0 == file.stem().to_lowercase())
                    .and_then(|own| own.1),
            };
        }
        sorting
    }

    /// Takes out the files that are marks.
    pub fn take_marks(&mut self) -> Vec<Vec<Evidence>> {
        self.files.extract_if(.., |file| file.person.is_none()).map(|file| file.images).collect()
    }
}

impl Case {
    /// Adds the files that have a person. Gives a notice of each that the case held already.
    pub fn add_people(&mut self, Sorting { people, files }: Sorting) -> Result<Vec<String>, Error> {
        let mut notices = Vec::new();
        for file in files {
            let Some(person) = file.person.and_then(|person| people.get(person)) else { continue };
            let source =
                Exemplar { finger: file.shows.filter(|_| file.lacks_position()), ..person.clone() };
            notices.extend(self.repeat_notice(&file.images, false));
            for image in file.images {
                self.add_print(image, source.clone())?;
            }
        }
        Ok(notices)
    }
}
