//! The rates in figures, and the latents whose mate did not come first.

use casework::{Case, Evidence, Purpose, practice};
use egui::{Align2, FontId, Grid, ScrollArea, Ui, vec2};
use engine::evaluation;
use engine::evaluation::Outcome;

use super::curves::Results;
use super::method_in_words;
use crate::app::Shell;
use crate::app::kit::{theme, widgets};

#[derive(Default)]
pub struct Misses {
    /// The case made for misses, so that they never land in an examiner's own.
    case: String,
}

impl Misses {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, results: &Results) {
        rates(ui, results);
        let (method, outcomes) = results.focused();
        let mateless = outcomes.iter().filter(|outcome| !outcome.mated).count();
        if mateless > 0 {
            widgets::caption(
                ui,
                format!(
                    "{mateless} with no mate in the gallery count in the ROC and open-set plots only."
                ),
            );
        }
        let missing = evaluation::missing_mates(outcomes);
        if !missing.is_empty() {
            let text = format!(
                "Stated mates that are not in the gallery: {}. Check their spelling.",
                missing.len()
            );
            widgets::notice(ui, theme::palette(ui).warning, text);
            ScrollArea::vertical().id_salt("missing mates").max_height(90.0).show(ui, |ui| {
                for (latent, mate) in missing {
                    ui.label(format!("{mate}, for {latent}"));
                }
            });
        }
        if let Some(skipped) =
            outcomes.iter().map(|outcome| outcome.skipped.len()).max().filter(|&count| count > 0)
        {
            widgets::notice(
                ui,
                theme::palette(ui).warning,
                format!("{skipped} of the gallery's prints could not be searched."),
            );
        }
        if ui.button("Export every outcome…").clicked() {
            let outcomes = outcomes.clone();
            shell.export(&format!("outcomes-{method}.csv"), move |path| {
                evaluation::write_outcomes(path, &outcomes)
            });
        }

        let is_miss = |outcome: &&Outcome| {
            outcome.mated && outcome.rank != Some(1) || outcome.failure.is_some()
        };
        let mut misses: Vec<&Outcome> = outcomes.iter().filter(is_miss).collect();
        misses.sort_by_key(|outcome| outcome.rank.unwrap_or(usize::MAX));
        widgets::section(ui, &format!("Not at rank 1, or failed: {}", misses.len()));
        widgets::caption(ui, method_in_words(*method));
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, 26.0, misses.len(), |ui, rows| {
            for &outcome in &misses[rows] {
                if row(ui, outcome).clicked() {
                    shell.request.params.method = *method;
                    self.open(shell, outcome, results.generated);
                }
            }
        });
    }

    fn open(&mut self, shell: &mut Shell, outcome: &Outcome, generated: bool) {
        let purpose = if generated { Purpose::Practice } else { Purpose::Casework };
        let is_spare = shell.case.id == self.case || generated;
        let fresh = if is_spare && shell.case.purpose == purpose {
            None
        } else {
            shell.messages.report(Case::new(&shell.preferences.examiner, purpose))
        };
        self.case = fresh.as_ref().unwrap_or(&shell.case).id.clone();
        let (trial, ppi, mate) = (outcome.trial.clone(), shell.ppi, outcome.trial.mate.clone());
        let read = move || -> Result<Vec<Evidence>, Box<dyn std::error::Error>> {
            if !generated {
                return Ok(Evidence::read(
                    &trial.path.ok_or("This latent has no image beside the table.")?,
                    ppi,
                )?);
            }
            let latent = practice::trial_latent(&trial)?;
            Ok(vec![
                Evidence::of_print(latent.print.ok_or("no image")?)?.with_markup(latent.markup),
            ])
        };
        shell.spawn("Opening the latent", read, move |shell, latents| {
            if let Some(case) = fresh {
                shell.replace_case(case, None);
            }
            shell.add_latents(vec![latents], purpose);
            if let Some(mate) = mate {
                shell.messages.info(format!("The known mate of this latent is {mate}."));
            }
        });
    }
}

fn rates(ui: &mut Ui, results: &Results) {
    widgets::section(ui, "Mate found");
    let ranks = [1, 5, results.last_rank];
    Grid::new("rates")
        .min_row_height(18.0)
        .min_col_width(34.0)
        .max_col_width(92.0)
        .spacing([10.0, 2.0])
        .show(ui, |ui| {
            ui.label("");
            ranks.iter().for_each(|rank| _ = ui.small(format!("Top {rank}")));
            ui.small("n");
            ui.end_row();
            for (name, cmc) in results.cmcs().iter().take(12) {
                ui.add(egui::Label::new(name).truncate());
                for rate in ranks.map(|rank| cmc.at(rank)) {
                    let [low, high] = rate.interval().map(|share| share * 100.0);
                    let text = if rate.total == 0 {
                        "–".into()
                    } else {
                        format!("{:.0}%", rate.share() * 100.0)
                    };
                    ui.label(text).on_hover_text(format!(
                        "{} of {}; 95% interval {low:.0} to {high:.0}%",
                        rate.count, rate.total
                    ));
                }
                ui.weak(cmc.mated().to_string());
                ui.end_row();
            }
        });
}

fn row(ui: &mut Ui, outcome: &Outcome) -> egui::Response {
    let palette = theme::palette(ui);
    let verdict = match (&outcome.failure, outcome.rank) {
        (Some(_), _) => "failed".into(),
        (None, Some(rank)) => format!("rank {rank}"),
        (None, None) => "not listed".to_owned(),
    };
    let name = &outcome.trial.latent;
    let response = widgets::selectable(
        ui,
        vec2(ui.available_width(), 26.0),
        &format!("Miss {name}: {verdict}"),
        false,
    );
    let (rect, font) = (response.rect.shrink2(vec2(8.0, 0.0)), FontId::proportional(12.5));
    let words = ui.painter().with_clip_rect(rect.with_max_x(rect.right() - 66.0));
    let end = words
        .text(rect.left_center(), Align2::LEFT_CENTER, name, font.clone(), palette.text)
        .right_center();
    words.text(
        end + vec2(8.0, 0.0),
        Align2::LEFT_CENTER,
        outcome.trial.group.as_deref().unwrap_or(""),
        font.clone(),
        palette.weak,
    );
    ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, verdict, font, palette.weak);
    match &outcome.failure {
        Some(cause) => response.on_hover_text(cause),
        None => response,
    }
}
