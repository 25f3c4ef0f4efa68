use std::path::PathBuf;

use engine::gallery::{Details, FingerBox, Gallery, Submission, apply_details};
use engine::geometry::{Bounds, Point};
use engine::print::Position;

use super::listing::{ENTRY_COLUMNS, entry_row, report_leads, report_problems};
use super::{Console, Outcome, usage};

/// Create or extend a gallery
///
/// A run that was interrupted resumes when it is started again. New prints are searched against
/// the gallery's unsolved latents. A print that is enrolled already takes a corrected scale,
/// subject or finger. A card, slap or palm stays one print, whose fingers and parts are found
/// and checked for sequence.
#[derive(clap::Args)]
pub struct Args {
    /// A gallery file or a nats:// address
    gallery: PathBuf,
    /// Images, ANSI/NIST transactions, minutiae templates or folders
    #[arg(required = true, value_name = "PRINT")]
    prints: Vec<PathBuf>,
    /// Whose prints they are
    #[arg(long)]
    subject: Option<String>,
    /// Which finger they show: 1 to 10, or a name such as left-index or right-full-palm
    #[arg(long, conflicts_with = "boxes")]
    finger: Option<Position>,
    /// A table with the columns print, subject and finger
    #[arg(long, value_name = "FILE.csv")]
    details: Option<PathBuf>,
    /// One finger on a scanned card, in the image's pixels; repeat it for each
    #[arg(long = "box", value_name = "FINGER=X,Y,WIDTH,HEIGHT", value_parser = finger_box)]
    boxes: Vec<FingerBox>,
    /// The prints are practice data. Only a gallery of such prints takes them
    #[arg(long)]
    practice: bool,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    if !args.gallery.exists() && engine::formats::ImageFormat::of_extension(&args.gallery).is_some()
    {
        return Err(usage("the gallery comes first, then the prints"));
    }
    let details = Details { subject: args.subject, finger: args.finger };
    let submit = |file| Submission {
        details: details.clone(),
        ppi: console.ppi,
        boxes: args.boxes.clone(),
        ..Submission::file(file)
    };
    let mut submissions: Vec<_> = console.files(&args.prints).into_iter().map(submit).collect();
    if let Some(table) = &args.details {
        for notice in apply_details(table, &mut submissions)? {
            console.warn(notice.name, notice.cause);
        }
    }
    let gallery = Gallery::open_or_create(&args.gallery)?;
    gallery.admit_prints(&submissions, args.practice)?;

    let started = gallery.moment()?;
    let mut table = console.table(ENTRY_COLUMNS);
    let mut written = Ok(());
    let done = console.working("Enrolling", |progress| {
        gallery.enroll_live(&submissions, progress, |stored| {
            report_problems(console, stored);
            // A reader that goes away must not stop the enrolment.
            if console.csv && written.is_ok() {
                let rows =
                    stored.enrolled.iter().try_for_each(|entry| entry_row(&mut table, entry));
                written = rows.and_then(|()| table.flush());
            }
        })
    })?;
    console.note(format_args!("{done}. {}", gallery.summary()?));
    report_leads(
        console,
        &console.working("Unsolved latents", |p| gallery.leads(Some(&started), p))?,
    );
    written?;
    Ok(table.finish()?)
}

fn finger_box(text: &str) -> Outcome<FingerBox> {
    let form = "write it like right-index=800,120,750,800";
    let (finger, numbers) = text.split_once('=').ok_or(form)?;
    let numbers = numbers.split(',').map(|number| number.trim().parse::<u32>().map(|n| n as f32));
    let [x, y, width, height] = numbers.collect::<Result<Vec<_>, _>>().map_err(|_| form)?[..]
    else {
        return Err(form.into());
    };
    let bounds = Bounds { min: Point::new(x, y), max: Point::new(x + width, y + height) };
    Ok(FingerBox { bounds, finger: finger.parse::<Position>()? })
}
