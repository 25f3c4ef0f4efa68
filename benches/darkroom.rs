//! What the darkroom gains: marks photographed in colour, searched by luminance, by the automatic
//! choice, and after scripted clicks. `docs/contributing/benchmarks.md` explains the figures.

use std::path::PathBuf;

use clap::Parser;
use engine::darkroom::{Negative, colour_at};
use engine::gallery::{Gallery, Latent, SearchRequest};
use engine::matching::{Depth, Template};
use engine::print::{Channel, Markup, Operation, Print, Step};
use engine::progress::Progress;
use engine::synth::{Finger, Grade, Photograph, Setting};
use engine::{evaluation, formats};
use rayon::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
struct Args {
    /// Generated marks in each setting
    #[arg(long, value_name = "N", default_value_t = 100)]
    marks: u64,
    /// Generated prints in their gallery, the mates included
    #[arg(long, value_name = "N", default_value_t = 500)]
    prints: u64,
    /// Also lay the marks of DIR/truth.csv on coloured print, and search them among DIR/mates
    #[arg(long, value_name = "DIR")]
    real: Option<PathBuf>,
    /// Use only every Nth mark of that table
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Decides the fingers, the printing and the camera
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Search as `--quick` does
    #[arg(long)]
    quick: bool,
    /// Write each photograph, with the markup that the clicks make, to this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Given by `cargo bench`. Without it, as under `cargo test`, nothing runs
    #[arg(long, hide = true)]
    bench: bool,
}

/// A grey mark, and the name of its mate.
type Mark = (Print, Markup, String);

fn main() -> Outcome {
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let args = Args::parse();
    println!("| Rank 1 | Marks | The grey mark | Luminance | Automatic | Scripted clicks |");
    println!("|---|---|---|---|---|---|");
    if args.marks > 0 {
        let finger = |number| Finger::new(args.seed, number);
        let rolled = |number: u64| {
            Ok((
                number.to_string(),
                Template::extract(&finger(number).rolled(0).print, &Markup::default())?,
            ))
        };
        let prints: Outcome<Vec<_>> =
            (0..args.prints.max(args.marks)).into_par_iter().map(rolled).collect();
        let mark = |number: u64| {
            let latent = finger(number).latent(0, Grade::ALL[number as usize % 3]);
            (latent.print, latent.markup, number.to_string())
        };
        let marks: Vec<Mark> = (0..args.marks).into_par_iter().map(mark).collect();
        report(&args, "Generated", &marks, &prints?, &Setting::ALL)?;
    }
    if let Some(folder) = &args.real {
        let mate = |file: &PathBuf| {
            let (print, markup) = formats::load_print(file, None)?;
            Ok((print.name.clone(), Template::extract(&print, &markup)?))
        };
        let files = formats::Listing::of(&folder.join("mates"))?.files;
        let prints: Outcome<Vec<_>> = files.par_iter().map(mate).collect();
        let mut marks = Vec::new();
        for trial in
            evaluation::read_truth(&folder.join("truth.csv"))?.into_iter().step_by(args.every.get())
        {
            let (print, markup) =
                formats::load_print(&trial.path.ok_or("a mark is missing")?, None)?;
            marks.extend(trial.mate.map(|mate| (print, markup, mate)));
        }
        report(&args, "Real", &marks, &prints?, &[Setting::Ninhydrin])?;
    }
    Ok(())
}

/// The separation and the geometry that pointing at the photograph gives.
fn clicked(photograph: &Photograph) -> Vec<Step> {
    let negative = Negative::new(&photograph.print);
    let colour = |&at| colour_at(&negative, None, at).unwrap_or_default();
    let separation = Operation::Separate {
        ridges: colour(&photograph.ridge),
        inks: photograph.inks.iter().map(colour).collect(),
        paper: colour(&photograph.paper),
    };
    [separation].into_iter().chain(photograph.geometry.clone()).map(Step::from).collect()
}

fn report(
    args: &Args,
    kind: &str,
    marks: &[Mark],
    prints: &[(String, Template)],
    settings: &[Setting],
) -> Outcome {
    let (gallery, progress) = (Gallery::of_templates(kind, prints)?, Progress::default());
    let depth = if args.quick { Depth::Quick } else { Depth::Thorough };
    let request = SearchRequest { depth, ..SearchRequest::default() };
    let searcher = gallery.searcher(&request, &progress)?;
    // A failure is a miss, and so is a tie.
    let is_first = |print: &Print, markup: Markup, mate: &str| {
        let latent = Latent {
            name: String::new(),
            print: Some(print.clone()),
            markup,
            guidance: Default::default(),
        };
        let list =
            request.query(&latent, &progress).and_then(|query| searcher.search(&query, &progress));
        list.is_ok_and(|list| match list.candidates.as_slice() {
            [first, second, ..] => first.entry.name == mate && first.score > second.score,
            _ => false,
        })
    };
    let grey = marks
        .par_iter()
        .filter(|(print, markup, mate)| is_first(print, markup.clone(), mate))
        .count();
    for &setting in settings {
        let outcomes = |(index, (print, markup, mate)): (usize, &Mark)| -> Outcome<_> {
            let photograph = Photograph::of(print, markup, setting, args.seed << 32 | index as u64);
            let markup = |steps| Markup { steps, ..photograph.markup.clone() };
            if let Some(folder) = &args.keep {
                let file = folder.join(format!("{setting:?}-{}.png", print.name));
                formats::write_image(&file, &photograph.print.pixels, Some(500.0))?;
                formats::write_markup(&formats::markup_path(&file), &markup(clicked(&photograph)))?;
            }
            let luminance = vec![Operation::Channel(Channel::Luminance).into()];
            let ways = [luminance, Vec::new(), clicked(&photograph)];
            Ok(ways.map(|steps| is_first(&photograph.print, markup(steps), mate)))
        };
        let outcomes: Vec<_> =
            marks.par_iter().enumerate().map(outcomes).collect::<Outcome<_>>()?;
        let [luminance, automatic, clicks] =
            [0, 1, 2].map(|way| outcomes.iter().filter(|it| it[way]).count());
        let (count, among) = (marks.len(), prints.len());
        println!(
            "| {kind}, {setting:?}, among {among} | {count} | {grey} | {luminance} | {automatic} | {clicks} |"
        );
    }
    Ok(())
}
