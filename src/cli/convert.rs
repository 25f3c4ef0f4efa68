use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use casework::Profile;
use engine::analysis::{Analyser, Exemplar, Params};
use engine::darkroom::Sendable;
use engine::formats;
use engine::formats::ansi_nist::{Detection, Envelope, Method, Priority, Standard, Transaction};
use engine::formats::{ImageFormat, Item, Listing, Origin, Output, Resolution, Target};
use engine::geometry::{Bounds, Point, Polygon};
use engine::print::{ANALYSIS_PPI, Markup, Minutia, Position};
use engine::progress::Progress;
use jiff::Timestamp;
use jiff::civil::Date;

use super::{Console, Outcome, usage};

/// The most that every template format holds.
const MOST_MINUTIAE: usize = 255;

/// The room around marked minutiae that stands in for an outline, in inches (2 mm).
const AROUND_MINUTIAE: f32 = 0.08;

/// Convert between images, ANSI/NIST transactions, minutiae templates and markup
#[derive(clap::Args)]
pub struct Args {
    /// A file, or a folder of images
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A folder, or a .png, .tif, .jpg, .bmp, .wsq, .markup.ron, .an2, .lffs, .lfis, .ansi, .iso
    /// or .xyt file
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Take only this print of a file that holds several, counting from 1
    #[arg(long, value_name = "N")]
    item: Option<std::num::NonZeroUsize>,
    /// The image that the minutiae of IN were marked on
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// The ANSI/NIST position to record: 1 to 5 right thumb to little finger, 6 to 10 left
    #[arg(long, value_name = "CODE", value_parser = clap::value_parser!(u8).range(..=86))]
    finger: Option<u8>,
    /// Record the print as a latent
    #[arg(long)]
    latent: bool,
    /// The subject to record in a new transaction
    #[arg(long, value_name = "NAME")]
    subject: Option<String>,
    /// The case number of a new transaction
    #[arg(long, value_name = "NUMBER")]
    case: Option<String>,
    /// The agency that sends a new transaction
    #[arg(long, value_name = "ID")]
    agency: Option<String>,
    /// The agency that receives a new transaction
    #[arg(long, value_name = "ID")]
    destination: Option<String>,
    /// A laboratory profile, for its identifiers, further fields and choice of standard
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// Whose rules a new transaction follows [default: the profile's, else ebts]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = ["ebts", "interpol"])]
    standard: Option<String>,
    /// The day on which the image was made, such as 2026-01-30 [default: as its file says]
    #[arg(long, value_name = "DATE")]
    captured: Option<Date>,
    /// The lift or photograph within the case, for INTERPOL
    #[arg(long, value_name = "NAME")]
    exhibit: Option<String>,
    /// Which of the case's marks a request is for [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=9999))]
    mark: Option<u16>,
    /// How urgent a request is, from 1 for the highest to 3 [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=3))]
    priority: Option<u8>,
    /// The ppi of a request's image [default: 1000 if the image has the detail and fits in 2 MB]
    #[arg(long, value_name = "PPI", value_parser = ["500", "1000"])]
    resolution: Option<String>,
    /// The time of a new transaction, such as 2026-01-31T09:00Z [default: now]
    #[arg(long)]
    time: Option<Timestamp>,
}

impl Args {
    fn describes_a_transaction(&self) -> bool {
        let texts = [&self.subject, &self.case, &self.agency, &self.destination];
        let choices = [&self.standard, &self.exhibit, &self.resolution];
        texts.iter().chain(&choices).any(|text| text.is_some())
            || self.finger.or(self.priority).is_some()
            || self.latent
            || self.time.is_some()
            || self.profile.is_some()
            || self.captured.is_some()
            || self.mark.is_some()
    }

    fn envelope(&self) -> Outcome<Envelope> {
        let profile = self.profile.as_deref().map(Profile::read).transpose()?.unwrap_or_default();
        let (sender, receiver) = (self.agency.as_deref(), self.destination.as_deref());
        let mut agency = profile.agency.between(
            sender.unwrap_or(""),
            receiver.unwrap_or(""),
            &profile.laboratory,
        );
        if let Some(name) = &self.standard {
            agency.standard =
                if name.eq_ignore_ascii_case("ebts") { Standard::Ebts } else { Standard::Interpol };
        }
        let resolution =
            |ppi: &str| if ppi == "500" { Resolution::Ppi500 } else { Resolution::Ppi1000 };
        Ok(Envelope {
            agency,
            case: self.case.clone().unwrap_or_default(),
            exhibit: self.exhibit.clone().unwrap_or_default(),
            mark: self.mark.unwrap_or(1),
            priority: self
                .priority
                .map(|it| Priority::ALL[usize::from(it) - 1])
                .unwrap_or_default(),
            resolution: self.resolution.as_deref().map(resolution),
            time: self.time.unwrap_or_else(Timestamp::now),
        })
    }
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let target = Target::of(&args.output).ok_or_else(|| {
        usage(format!("cannot write '{}': see `ridgeline convert --help`", args.output.display()))
    })?;
    if args.input.is_dir() && target != Target::Folder {
        return Err(usage("a folder can only be converted to a folder"));
    }
    let inputs = console.listed(Listing::of(&args.input)?);
    let envelope = args.envelope()?;
    let mut conversion =
        Conversion { args: &args, console, target, envelope, kept: BTreeSet::new() };
    for input in inputs.iter().chain(&args.image).chain(&args.profile) {
        conversion.keep(input);
    }
    console.working("Converting", |progress| {
        progress.start(inputs.len());
        for input in &inputs {
            console.accept(input.display(), conversion.convert(input));
            progress.advance(1);
        }
    });
    Ok(())
}

struct Conversion<'a> {
    args: &'a Args,
    console: &'a Console,
    target: Target,
    envelope: Envelope,
    /// The files that this run has read or written, and so must not replace.
    kept: BTreeSet<PathBuf>,
}

impl Conversion<'_> {
    fn keep(&mut self, path: &Path) {
        self.kept.extend(fs::canonicalize(path));
    }

    fn convert(&mut self, input: &Path) -> Outcome {
        let bytes = formats::read_file(input)?;
        let outputs = match self.saved_whole(input, &bytes)? {
            Some(bytes) => vec![Output::new(&self.args.output, bytes)],
            None => {
                let items = self.items(input, &bytes)?;
                self.target.outputs(&items, &self.args.output, &self.envelope)?
            }
        };
        let outputs = self.checked(outputs)?;
        if self.target == Target::Folder {
            fs::create_dir_all(&self.args.output)?;
        }
        for Output { path, bytes, remarks } in outputs {
            remarks.iter().for_each(|remark| self.console.warn(path.display(), remark));
            formats::write_atomic(&path, &bytes)?;
            self.keep(&path);
            self.console.line(path.display())?;
        }
        if let Target::Image(format @ (ImageFormat::Jpeg | ImageFormat::Wsq)) = self.target {
            self.console.note(format_args!("{} loses detail: keep the original", format.name()));
        }
        Ok(())
    }

    /// A transaction with every record as it was, and any markup beside it added.
    fn saved_whole(&self, input: &Path, bytes: &[u8]) -> Outcome<Option<Vec<u8>>> {
        let args = self.args;
        if !Transaction::recognises(bytes) || args.item.is_some() || args.image.is_some() {
            return Ok(None);
        }
        let mut transaction = Transaction::parse(bytes)?;
        if !self.target.accepts(&transaction) {
            return Ok(None);
        }
        if args.describes_a_transaction() {
            return Err("a transaction is saved as it is: use --item to start a new one".into());
        }
        // Records whose images we cannot decode are no obstacle to saving them.
        match transaction.items(&formats::print_name(input), self.console.ppi) {
            Ok(items) => {
                for mut item in items {
                    let received = item.markup.clone();
                    item.read_markup_beside(input)?;
                    if item.markup != received {
                        transaction.add_markup(&Item { efs: item.efs.of_the_image(), ..item })?;
                    }
                }
            }
            Err(cause) => self.console.note(format_args!("{}: {cause}", input.display())),
        }
        Ok(Some(transaction.to_bytes()))
    }

    fn items(&mut self, input: &Path, bytes: &[u8]) -> Outcome<Vec<Item>> {
        let (args, ppi) = (self.args, self.console.ppi);
        let mut items = match &args.image {
            Some(image) => formats::decode_onto(bytes, &formats::load_print(image, ppi)?, ppi)?,
            None => formats::decode(&formats::print_name(input), bytes, ppi)?,
        };
        for cause in items.iter().flat_map(|item| &item.refused) {
            self.console.refuse(input.display(), cause);
        }
        if let Some(number) = args.item {
            // A print that could not be read keeps its number.
            let (count, name) =
                (items.len(), format!("{}-{number:02}", formats::print_name(input)));
            let is_whole = items.iter().all(|item| item.refused.is_empty());
            let picked = match is_whole || count == 1 && items[0].name == formats::print_name(input)
            {
                true => items.into_iter().nth(number.get() - 1),
                false => items.into_iter().find(|item| item.name == name),
            };
            items = vec![picked.ok_or_else(|| format!("has no print {number}, only {count}"))?];
        }
        let dated = match &args.image {
            _ if !self.target.is_request() && self.target != Target::Transaction => None,
            Some(image) => Origin::date_in_image(&formats::read_file(image)?),
            None => Origin::date_in_image(bytes),
        };
        for item in &mut items {
            if args.image.is_none() {
                let received = item.markup.clone();
                item.read_markup_beside(input)?;
                self.keep(&item.markup_path(input));
                if item.markup != received {
                    item.efs = item.efs.of_the_image();
                }
            }
            item.origin.captured = args.captured.or(item.origin.captured).or(dated);
            if self.target.is_request() && item.needs_outline() {
                find_outline(item)?;
            }
            item.finger = args.finger.map_or(item.finger, Position::from_code);
            item.subject = args.subject.clone().or(item.subject.take());
            item.latent |= args.latent;
            develop(item, self.target)?;
            if self.target.needs_minutiae() && item.markup.minutiae.is_empty() {
                find_minutiae(item, item.latent || self.target == Target::FeatureSearch)?;
            }
            if item.ppi().is_none() {
                item.warnings.push(formats::Error::ScaleUnknown.to_string());
            }
            for warning in &item.warnings {
                self.console.warn(&item.name, warning);
            }
        }
        Ok(items)
    }

    /// Refuses all of `outputs` if one would replace an input, an earlier output, somebody's
    /// markup or, unasked, other evidence. Markup that is already in place is left as it is.
    fn checked(&self, outputs: Vec<Output>) -> Outcome<Vec<Output>> {
        let written = |path: &Path| outputs.iter().any(|output| output.path == path);
        let images =
            outputs.iter().filter(|output| ImageFormat::of_extension(&output.path).is_some());
        for beside in images.map(|image| formats::markup_path(&image.path)) {
            if beside.exists()
                && !written(&beside)
                && formats::read_markup(&beside)? != Markup::default()
            {
                return Err(other_markup(&beside));
            }
        }
        let mut wanted = Vec::new();
        for output in outputs {
            let shown = output.path.display();
            let existing = fs::canonicalize(&output.path).ok();
            let incidental =
                self.target != Target::Markup && Target::of(&output.path) == Some(Target::Markup);
            if incidental && existing.is_some() {
                if formats::read_markup(&output.path)? != formats::decode_markup(&output.bytes)? {
                    return Err(other_markup(&output.path));
                }
            } else if existing.is_some_and(|path| self.kept.contains(&path)) {
                return Err(
                    format!("would overwrite {shown}, an input or an earlier result").into()
                );
            } else {
                self.console.overwrite.check_bytes(
                    &output.path,
                    formats::ResultKind::Print,
                    &output.bytes,
                )?;
                wanted.push(output);
            }
        }
        Ok(wanted)
    }
}

/// Carries out the darkroom's steps for a format that cannot hold them. A template has no tones.
fn develop(item: &mut Item, target: Target) -> Outcome {
    let is_reshaped =
        item.print.as_ref().is_some_and(|print| print.flattening(&item.markup).reshapes());
    if target.is_request()
        || is_reshaped && matches!(target, Target::Template(_) | Target::Transaction)
    {
        let processed = Sendable::of(item, target.is_request(), &[])?;
        let remark = processed.remark();
        *item = processed.item;
        item.warnings.extend(remark);
    } else if target == Target::Transaction && !item.markup.steps.is_empty() {
        item.warnings.push("the image is written as received, without the darkroom's steps".into());
    }
    Ok(())
}

fn other_markup(path: &Path) -> Box<dyn std::error::Error + Send + Sync> {
    format!("{} holds other markup: move it away first", path.display()).into()
}

/// Outlines the mark on a large image, so that the rest stays behind: around its minutiae if it has
/// any, and else as the analysis finds it.
fn find_outline(item: &mut Item) -> Outcome {
    let (Some(print), Some(ppi)) = (item.print.clone(), item.ppi()) else { return Ok(()) };
    let marked = Bounds::around(item.markup.minutiae.iter().map(|minutia| minutia.at));
    item.markup.roi = match marked.map(|bounds| bounds.padded(AROUND_MINUTIAE * ppi, 1.0)) {
        Some(Bounds { min, max }) => {
            Polygon(vec![min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)])
        }
        None => {
            let analysis = Analyser::new(print).analyse(
                &item.markup,
                &Params::default(),
                &Progress::default(),
            )?;
            analysis.proposed_markup(0).roi
        }
    };
    item.warnings
        .push("no outline was drawn, so one was found automatically: check what leaves".into());
    Ok(())
}

/// Gives an unmarked image its confident automatic minutiae, labelled as automatic.
fn find_minutiae(item: &mut Item, latent: bool) -> Outcome {
    let Some(print) = item.print.clone() else { return Ok(()) };
    let growth = item.ppi().ok_or(formats::Error::ScaleUnknown)? / ANALYSIS_PPI;
    let found = if latent || !item.markup.roi.is_empty() {
        let mut analyser = Analyser::new(print);
        let analysis = analyser.analyse(&item.markup, &Params::default(), &Progress::default())?;
        analysis.hypotheses.into_iter().next().map(|best| best.ridges.minutiae).unwrap_or_default()
    } else {
        Exemplar::read(&print, &item.markup)?.ridges.minutiae
    };
    let confident = found.into_iter().filter(|minutia| minutia.confidence >= Minutia::CONFIDENT);
    let placed = confident.map(|minutia| Minutia { at: minutia.at * growth, ..minutia });
    item.markup.minutiae = placed.take(MOST_MINUTIAE).collect();
    item.efs.detections.push(Detection::here(Detection::MINUTIAE, Method::Automatic, None));
    let count = item.markup.minutiae.len();
    item.warnings.push(format!("no minutiae were marked; {count} were found automatically"));
    Ok(())
}
