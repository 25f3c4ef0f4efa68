//! A validation's CMC, its open-set errors, and how well `chance` held.

use std::sync::Arc;

use engine::evaluation::{self, Outcome, charts};
use engine::gallery::STANDS_OUT;
use engine::render::{Axis, Chart, GREY, Marker, Series, Style};

use crate::Error;
use crate::report::Block;
use crate::validation::{Calibration, Held, Validation, percent, with_interval};

/// In pixels: 230 to the inch across the page.
const PICTURE: (u32, u32) = (1600, 860);
/// More curves than this cannot be told apart, and stay in the table.
const MOST_GROUPS: usize = 6;

pub(super) fn blocks(validation: &Validation) -> Result<Vec<Block>, Error> {
    let outcomes = &validation.outcomes;
    Ok([cmc(outcomes, validation.top)?, open_set(outcomes)?, chance(outcomes)?].concat())
}

fn picture(chart: &Chart) -> Result<Block, Error> {
    let pixels = chart.picture(PICTURE.0, PICTURE.1).ok_or(Error::Drawing("chart"))?;
    Ok(Block::Pictures(vec![(Arc::new(pixels.into()), String::new())]))
}

fn cmc(outcomes: &[Outcome], top: usize) -> Result<Vec<Block>, Error> {
    let mut curves = evaluation::cmc_by_group(outcomes);
    curves.retain(|(_, cmc)| cmc.mated() > 0);
    let chapter = Block::Chapter("How often the mate is found (CMC)".into());
    if curves.is_empty() {
        return Ok(vec![chapter, Block::Text("No latent has its mate in the gallery.".into())]);
    }
    let drawn = if curves.len() > MOST_GROUPS + 1 { 1 } else { curves.len() };
    let mut chart = charts::cmc(curves[..drawn].iter().map(|(name, cmc)| (&**name, cmc)), top);
    if let Some(missing) = evaluation::missing_mates_note(outcomes) {
        chart.note = format!("{missing} {}", chart.note);
    }
    let ranks = (1..=top).filter(|rank| *rank == top || [1, 5, 10, 20, 50, 100].contains(rank));
    let rows = curves.iter().flat_map(|(group, cmc)| {
        ranks.clone().map(move |rank| {
            let group = if rank == 1 { group.clone() } else { String::new() };
            vec![group, rank.to_string(), with_interval(cmc.at(rank))]
        })
    });
    let columns = vec![("Group", 0.3), ("Rank", 0.15), ("Mate at this rank or better", 0.55)];
    Ok(vec![chapter, picture(&chart)?, Block::Table(columns, rows.collect())])
}

fn open_set(outcomes: &[Outcome]) -> Result<Vec<Block>, Error> {
    let chapter = Block::Chapter("Open-set errors".into());
    let Some(rates) = evaluation::open_set(outcomes) else {
        let text = "They need a latent with a mate in the gallery, and one that could be searched.";
        return Ok(vec![chapter, Block::Text(text.into())]);
    };
    let text = format!(
        "In casework the source may not be in the gallery. A row stands out when its chance is \
         under {STANDS_OUT}. A false alarm is a search in which a non-mate is under the limit; each \
         search with a mate counts here too, with that mate taken out of its list. A miss is a \
         search whose mate is not both first and under the limit."
    );
    let row = |limit: f32| {
        let misses = rates.false_negatives(f64::from(evaluation::rarity(limit)));
        let alarms = Calibration::at(limit, outcomes).observed;
        vec![limit_in_words(limit), with_interval(alarms), with_interval(misses)]
    };
    let columns =
        vec![("Chance under", 0.24), ("False alarms (FPIR)", 0.38), ("Misses (FNIR)", 0.38)];
    Ok(vec![
        chapter,
        Block::Text(text),
        picture(&charts::open_set([("all", &rates)]))?,
        Block::Table(columns, Calibration::LIMITS.map(row).into()),
    ])
}

fn limit_in_words(limit: f32) -> String {
    format!("{limit}{}", if limit == STANDS_OUT { " (stands out)" } else { "" })
}

pub(super) fn how_chance_held(outcomes: &[Outcome]) -> String {
    let at = Calibration::at(STANDS_OUT, outcomes);
    if at.observed.total == 0 {
        return "No latent could be searched, so it was not tested".into();
    }
    let limits = |held: Held| {
        let limits = Calibration::LIMITS.into_iter();
        let limits = limits.filter(|&limit| Calibration::at(limit, outcomes).held() == held);
        limits.map(|limit| limit.to_string()).collect::<Vec<_>>().join(", ")
    };
    let finding = match [Held::TooOften, Held::LessOften].map(limits) {
        [often, _] if !often.is_empty() => {
            format!(
                "It DID NOT HOLD at {often}: non-mates came under that more often than it states."
            )
        }
        [_, seldom] if !seldom.is_empty() => {
            format!("It was too cautious at {seldom}, and too bold at no limit.")
        }
        _ => "No departure from it shows at any limit.".into(),
    };
    format!(
        "{finding} A non-mate stood out in {} of {} searches, where {:.2} are expected. With this \
         many searches the true rate could be up to {}.",
        at.observed.count,
        at.observed.total,
        at.expected(),
        percent(at.observed.interval()[1]),
    )
}

fn chance(outcomes: &[Outcome]) -> Result<Vec<Block>, Error> {
    let text = "A row's chance is the probability that, without the source, some print of this \
                gallery would score as high. If it holds, the best non-mate has a chance under 0.1 \
                in a tenth of all searches, and likewise at every limit. Each limit is judged by \
                an exact binomial test at 5%, so now and then one of the six fails by luck.";
    let mut blocks = vec![
        Block::Chapter("How well chance held".into()),
        Block::Text(text.into()),
        Block::Text(how_chance_held(outcomes)),
    ];
    if Calibration::at(STANDS_OUT, outcomes).observed.total == 0 {
        return Ok(blocks);
    }
    let row = |limit: f32| {
        let at = Calibration::at(limit, outcomes);
        let finding = match at.held() {
            Held::AsStated => "No departure shows",
            Held::TooOften => "MORE OFTEN than stated",
            Held::LessOften => "Less often than stated",
        };
        let expected = format!("{:.2}", at.expected());
        vec![limit_in_words(limit), expected, with_interval(at.observed), finding.into()]
    };
    let columns = vec![
        ("Chance under", 0.22),
        ("Searches expected", 0.2),
        ("Observed", 0.33),
        ("Finding", 0.25),
    ];
    blocks.push(picture(&chance_chart(outcomes))?);
    blocks.push(Block::Table(columns, Calibration::LIMITS.map(row).into()));
    Ok(blocks)
}

fn chance_chart(outcomes: &[Outcome]) -> Chart {
    let limits = (0..=90).map(|step| 10f32.powf(step as f32 / 30.0 - 3.0));
    let steps: Vec<_> = limits.map(|limit| Calibration::at(limit, outcomes)).collect();
    let observed = steps.iter().map(|at| [f64::from(at.limit), at.observed.share()]);
    let stated = steps.iter().map(|at| [f64::from(at.limit); 2]);
    let x = Axis::number("Limit on chance").log().range(0.001, 1.0);
    let y = Axis::percent("Searches with a non-mate under it").range(0.0, 1.0);
    Chart::new("Stated and observed chance", x, y)
        .note("The band is a 95% Wilson interval. Above the dashed line, chance is too bold.")
        .series(
            Series::step("Observed", observed).band(steps.iter().map(|at| at.observed.interval())),
        )
        .series(Series::new(Style::Dashed, "As stated", stated).colour(GREY))
        .marker(Marker::vertical("stands out", f64::from(STANDS_OUT)))
}
