//! The cards, slaps and palms of a generated set, with their answers.

use std::path::Path;

use super::set::{Names, create};
use super::{Form, Hands, Mishap, Palm, Set, SetError, Sheet, Slap};
use crate::formats::{self, CsvWriter, ImageFormat};
use crate::print::{ANALYSIS_PPI, Position, Segment};
use crate::progress::Progress;

/// Of every five people, the fourth lacks a finger and the fifth has two rolled in each other's boxes.
fn mishap(person: u64) -> Mishap {
    let finger = |step: u64| Position::fingers().nth(((person / 5 + step) % 10) as usize);
    match (person % 5, finger(3), finger(1).zip(finger(2))) {
        (4, Some(missing), _) => Mishap::Missing(missing),
        (0, _, Some((one, other))) => Mishap::Swapped(one, other),
        _ => Mishap::None,
    }
}

impl Set {
    /// Each ten fingers are one person's.
    pub(super) fn write_cards(&self, root: &Path, progress: &Progress) -> Result<(), SetError> {
        let mut places = CsvWriter::new(Vec::new(), ["print", "finger", "impression", "x", "y"])?;
        let mut cards =
            CsvWriter::new(Vec::new(), ["print", "subject", "form", "missing", "swapped"])?;
        let mut mates = CsvWriter::new(Vec::new(), ["latent", "mate", "finger"])?;
        let people = self.fingers.div_ceil(10);
        progress.start(people as usize);
        for person in 1..=people {
            progress.check()?;
            let (hands, name, mishap) =
                (Hands::new(self.seed, person), format!("p{person:06}"), mishap(person));
            let form = Form::ALL[(person as usize - 1) % Form::ALL.len()];
            let mut write = |folder: &str, name: &str, Sheet { print, segments }: Sheet| {
                for segment @ Segment { position, rolled, .. } in &segments {
                    let (at, impression) =
                        (segment.centre(), if *rolled { "rolled" } else { "plain" });
                    let [x, y] = [at.x, at.y].map(|value| format!("{value:.0}"));
                    places.row([name, &position.code().to_string(), impression, &x, &y])?;
                }
                let png =
                    formats::encode_image(ImageFormat::Png, &print.pixels, Some(ANALYSIS_PPI))?;
                create(&root.join(format!("{folder}/{name}.png")), &png)
            };
            write("cards", &name, hands.card(form, 0, mishap))?;
            for (slap, which) in
                [(Slap::Right, "right-slap"), (Slap::Left, "left-slap"), (Slap::Thumbs, "thumbs")]
            {
                write("slaps", &format!("{name}-{which}"), hands.slap(slap, 0, mishap))?;
            }
            for (number, hand) in [(2 * person - 1, "right"), (2 * person, "left")] {
                let print = Palm::new(self.seed, number).print(0).print;
                write(
                    "palms",
                    &format!("{name}-{hand}-palm"),
                    Sheet { print, segments: Vec::new() },
                )?;
            }
            let (missing, swapped) = match mishap {
                Mishap::None => Default::default(),
                Mishap::Missing(finger) => (finger.code().to_string(), String::new()),
                Mishap::Swapped(one, other) => {
                    (String::new(), format!("{} {}", one.code(), other.code()))
                }
            };
            cards.row([&name, &name.to_uppercase(), form.name(), &missing, &swapped])?;
            for finger in Position::fingers().filter(|&finger| mishap != Mishap::Missing(finger)) {
                let number = hands.finger(finger).number();
                if number <= self.fingers {
                    mates.row([&Names::of(number).latent, &name, &finger.code().to_string()])?;
                }
            }
            progress.advance(1);
        }
        create(&root.join("cards.csv"), &cards.finish()?)?;
        create(&root.join("card-fingers.csv"), &places.finish()?)?;
        create(&root.join("staged/cards.csv"), &mates.finish()?)
    }
}
