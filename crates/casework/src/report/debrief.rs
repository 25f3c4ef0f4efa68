//! The debrief that goes back to a trainee. It names no other trainee, no file and no subject.

use std::path::Path;
use std::sync::Arc;

use engine::darkroom::developed;
use engine::formats;
use engine::geometry::Point;
use engine::progress::Progress;
use engine::render::{Canvas, Lettering};
use image::{DynamicImage, RgbImage};
use rayon::prelude::*;

use super::markup_plate::{outline, paint_minutiae};
use super::plate::{PLATE, Plate, sheet};
use super::{Block, pdf};
use crate::{
    Adjustments, Assignment, Attempt, Case, Command, Digest, Error, MarkId, Pane, Paper, Tally,
    Topic, Verdict, Work,
};

const PAIR: [u8; 3] = [215, 25, 35];
const TRAINERS: [u8; 3] = [0, 130, 200];
/// Pixels to the point, which gives the widest field 600 to the inch.
const DENSITY: f32 = 1.5;
const CHART: (u32, u32) = (1600, 640);

pub fn debrief_pdf(case: &Case, paper: &Paper) -> Result<Vec<u8>, Error> {
    let frame = pdf::Frame {
        title: title(case, paper),
        standing: "Training material".into(),
        is_sound: false,
        footer: "This debrief holds the answers. Keep it from those who have yet to do the set."
            .into(),
        ..super::frame(case, "")
    };
    pdf::write(&frame, &debrief(case, paper)?)
}

pub fn debrief_file_name(case: &Case, paper: &Paper) -> String {
    formats::portable_name(&format!("{}.pdf", title(case, paper)))
}

/// Writes every trainee's debrief into a folder, beside whatever has its name already. Gives the
/// commands that record them.
pub fn write_debriefs(
    case: &Case,
    folder: &Path,
    progress: &Progress,
) -> Result<Vec<Command>, Error> {
    std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let papers = case.papers();
    progress.start(papers.len());
    let draw = |paper| progress.step(|| debrief_pdf(case, paper))?;
    let drawn: Vec<_> = papers.par_iter().map(draw).collect::<Result<_, Error>>()?;
    let write = |(paper, bytes): (&Paper, Vec<u8>)| {
        let name = debrief_file_name(case, paper);
        let stem = name.trim_end_matches(".pdf");
        let mut names = (1..).map(|copy| match copy {
            1 => format!("{stem}.pdf"),
            _ => format!("{stem} - {copy}.pdf"),
        });
        let file_name = names.find(|name| !folder.join(name).exists()).unwrap_or_default();
        formats::write_atomic(&folder.join(&file_name), &bytes)?;
        Ok(Command::Export { mark: None, file_name, sha256: Digest::of(&bytes) })
    };
    papers.iter().zip(drawn).map(write).collect()
}

fn title(case: &Case, paper: &Paper) -> String {
    format!("Debrief for {}", case.paper_title(paper))
}

pub fn debrief(case: &Case, paper: &Paper) -> Result<Vec<Block>, Error> {
    let handout = case.handout_of(paper);
    let set = case.exercises().filter_map(|(mark, key)| {
        Some((handout.label(mark.id, mark.id)?.to_owned(), mark.id, key))
    });
    let set: Vec<_> = set.collect();
    let mut class = case.papers();
    class.retain(|other| other.handout == paper.handout);
    let row = |&(ref label, mark, key): &(String, MarkId, &Assignment)| {
        let grades: Vec<_> = class.iter().filter_map(|it| it.attempts.get(&mark)).collect();
        let correct = grades.iter().filter(|it| it.grade.verdict == Verdict::Correct).count();
        vec![
            label.clone(),
            key.difficulty.map_or("Not measured".into(), |it| it.level().to_string()),
            answer(case, paper, mark, key),
            paper.attempts.get(&mark).map_or("Not begun".into(), |it| it.grade.to_string()),
            format!("{correct} of {}", grades.len()),
        ]
    };
    let columns = vec![
        ("Exercise", 0.14),
        ("Difficulty", 0.13),
        ("The mate", 0.18),
        ("Your result", 0.4),
        ("Class correct", 0.15),
    ];
    let mut blocks = vec![
        Block::Chapter(title(case, paper)),
        Block::facts([
            ("Collected", paper.collected.strftime("%Y-%m-%d").to_string()),
            ("The software's help", handout.help.map(|it| it.to_string()).unwrap_or_default()),
            ("Your trainer", case.comment(&paper.topic(None)).into()),
        ]),
        Block::Table(columns, set.iter().map(row).collect()),
    ];
    blocks.extend(rates(case, paper)?);
    let attempts = set.par_iter().map(|(label, mark, _)| match paper.attempts.get(mark) {
        Some(attempt) => exercise(case, paper, label, attempt),
        None => Ok(Vec::new()),
    });
    blocks.push(Block::Chapter("Exercise by exercise".into()));
    blocks.push(Block::Text(
        "Each row is at one scale. Your minutiae have their colour of confidence, and orange ones \
         were marked after you saw a print. Blue rings are your trainer's. Red numbers are your pairs."
            .into(),
    ));
    blocks.extend(attempts.collect::<Result<Vec<_>, _>>()?.concat());
    Ok(blocks)
}

fn answer(case: &Case, paper: &Paper, mark: MarkId, key: &Assignment) -> String {
    let mated = paper.attempts.get(&mark).map_or(key.is_mated(), |attempt| attempt.grade.mated);
    let label = key.mate.filter(|_| mated).and_then(|it| case.handout_of(paper).label(mark, it));
    label.unwrap_or("Not in the list").into()
}

fn rates(case: &Case, paper: &Paper) -> Result<Vec<Block>, Error> {
    let history = case.history();
    let table = |who| {
        let mut rows: Vec<_> = history.by_set(who).into_iter().map(|it| (it.1, it.2)).collect();
        rows.extend((rows.len() > 1).then(|| ("All sets".into(), history.total(who))));
        let row =
            |(name, tally): (String, Tally)| [name].into_iter().chain(tally.cells()).collect();
        let titles = [if who.is_some() { "You" } else { "The class" }].into_iter();
        let columns = titles.chain(Tally::COLUMNS).zip([0.17, 0.1, 0.24, 0.24, 0.11, 0.14]);
        Block::Table(columns.collect(), rows.into_iter().map(row).collect())
    };
    let mut blocks = vec![
        Block::Heading("Error rates".into()),
        Block::Text(Tally::MEANING.into()),
        table(Some(&paper.trainee)),
        table(None),
    ];
    if history.sets() > 1 {
        let chart = history.chart(Some(&paper.trainee)).picture(CHART.0, CHART.1);
        let chart = DynamicImage::from(chart.ok_or(Error::Drawing("chart"))?);
        blocks.push(Block::Pictures(vec![(chart.into(), String::new())]));
    }
    Ok(blocks)
}

fn exercise(
    case: &Case,
    paper: &Paper,
    label: &str,
    Attempt { work, grade }: &Attempt,
) -> Result<Vec<Block>, Error> {
    let work = &case.returned[*work];
    let spread = case.spread(work).ok_or(Error::Missing("exercise"))?;
    let picture = |pane: &Pane| {
        let caption = [vec![pane.title.clone()], pane.notes.clone()].concat().join("\n");
        Ok((Arc::new(plate(case, work, pane, spread.inches)?.into()), caption))
    };
    let said = |&print: &MarkId| {
        let (name, said) = (case.handout_of(paper).label(work.mark, print)?, &work.comparisons);
        Some(format!(
            "{}: {}",
            name.replace(' ', "\u{a0}"),
            said.get(&print).map_or("No conclusion".into(), |it| it.verdict())
        ))
    };
    let to_class = Topic { exercise: Some(work.mark), paper: None };
    Ok(vec![
        Block::Heading(format!("{label}: {grade}")),
        Block::Pictures(spread.panes.iter().map(picture).collect::<Result<_, Error>>()?),
        Block::facts([
            ("Your conclusions", work.list.iter().filter_map(said).collect::<Vec<_>>().join("; ")),
            ("Minutiae", grade.minutiae.map(|it| it.to_string()).unwrap_or_default()),
            ("Noted", grade.remarks.join(" ")),
            ("The software's help", work.help.join(". ")),
            ("Your trainer, to all", case.comment(&to_class).into()),
            ("Your trainer, to you", case.comment(&paper.topic(Some(work.mark))).into()),
        ]),
    ])
}

fn plate(case: &Case, work: &Work, pane: &Pane, inches: f32) -> Result<RgbImage, Error> {
    let (print, source) = (case.mark(pane.print)?, case.source(pane.print)?);
    let flattening = case.flattening(print);
    let plate = Plate {
        corner: Point::default(),
        centre: flattening.flat(pane.centre),
        zoom: PLATE / (inches * pane.ppi),
        density: DENSITY,
        adjustments: Adjustments { rotation: pane.rotation, mirrored: false },
        flattening,
    };
    sheet(PLATE, PLATE, DENSITY, |canvas| {
        plate.draw(canvas, &developed(&source, print.markup()), Some(pane.ppi));
        if pane.print == work.mark {
            let trainers = print.markup().minutiae.iter();
            trainers.for_each(|it| outline(canvas, &plate, it.at, (24, 11.0), TRAINERS));
            paint_minutiae(canvas, &plate, &work.findings.markup.minutiae, |it| work.gyro(it));
        }
        (1..)
            .zip(&pane.pairs)
            .for_each(|(number, &at)| paint_pair(canvas, plate.place(at), number));
        Ok(())
    })
}

fn paint_pair(canvas: &mut Canvas, Point { x, y }: Point, number: usize) {
    let (text, lettering) = (number.to_string(), Lettering { size: 15.0, bold: true, rgb: PAIR });
    let right = x + 10.0 + canvas.width_of(&text, lettering);
    canvas.rectangle([x + 6.0, y - 22.0], [right, y - 6.0], [255; 3], 0.75);
    canvas.text(&text, [x + 8.0, y - 14.0], lettering);
    canvas.dot([x, y], 3.0, PAIR, 1.0);
}
