//! The Report page: what remains to be done, the report as it stands, and the journal.

mod details;
mod preview;

use casework::{Case, Command, Conclusion, MarkId, Outcome, Person, Value, report};
use egui::{Button, Panel, RichText, ScrollArea, Ui, vec2};

use super::acev::{Signer, conclusion_colour, onward, standing_colour, table};
use super::kit::{Ask, theme, widgets};
use super::{Page, Shell};

const EXPORT_OPINIONS: &str = "Choose a folder for the signed opinions";

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Progress,
    Preview,
    Journal,
}

#[derive(Default)]
pub struct Report {
    tab: Tab,
    preview: preview::Preview,
    signer: Signer,
}

impl Report {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let (ready, goes_on) = (ready_to_sign(&shell.case), onward::is_pressed(ui));
        widgets::side_panel(ui, Panel::left("details"), 300.0, |ui| details::ui(ui, shell));
        widgets::toolbar(ui, "report", |ui| {
            for (tab, name) in
                [(Tab::Progress, "Overview"), (Tab::Preview, "Preview"), (Tab::Journal, "Journal")]
            {
                if widgets::tab(ui, vec2(96.0, 38.0), name, self.tab == tab).clicked() {
                    self.tab = tab;
                }
            }
            widgets::trailing(ui, |ui| {
                exports(ui, shell, ready.is_empty(), goes_on);
                if !ready.is_empty() {
                    let sign = widgets::primary(ui, "Sign opinions…", true);
                    if sign.on_hover_text(onward::KEY).clicked() || goes_on {
                        self.signer.open(shell, &ready);
                    }
                }
                let standing = shell.case.overall_standing();
                ui.label(
                    widgets::strong(standing.to_string()).color(standing_colour(ui, standing)),
                );
            });
        });
        widgets::centre(ui, 16, |ui| match self.tab {
            Tab::Progress => Self::progress(ui, shell),
            Tab::Preview => self.preview.ui(ui, shell),
            Tab::Journal => journal(ui, shell),
        });
        self.signer.show(shell);
    }

    fn progress(ui: &mut Ui, shell: &mut Shell) {
        shell.hint("Sign the opinions, then export the report. Click a cell to go on with that comparison.");
        let case = &shell.case;
        let persons =
            if case.purpose.is_handout() { Vec::new() } else { case.persons_of_interest() };
        let is_discreet = case.withholds_any_names();
        let heading = |it: &Person| {
            if is_discreet { it.neutral_label() } else { format!("{} ({})", it.name, it.role) }
        };
        let headings: Vec<_> = persons.iter().map(heading).collect();
        let marks: Vec<_> = case.latents_by_image().iter().map(|mark| mark.id).collect();
        let columns = ["Mark", "Value", "Opinion", "List"]
            .into_iter()
            .chain(headings.iter().map(String::as_str));
        widgets::scrolling_both(ui, |ui| {
            table(ui, "progress", columns, |ui| {
                for &mark in &marks {
                    opinion_cells(ui, shell, mark);
                    persons.iter().for_each(|person| cell(ui, shell, mark, person));
                    ui.end_row();
                }
            });
            ui.add_space(8.0);
            if persons.is_empty() {
                widgets::caption(
                    ui,
                    "Persons appear here when their prints are added on the Compare page.",
                );
            }
        });
    }
}

fn ready_to_sign(case: &Case) -> Vec<MarkId> {
    let decided = case.latents().filter(|mark| mark.findings.value.is_some());
    decided.map(|mark| mark.id).filter(|&mark| case.awaits_signature(mark)).collect()
}

/// The report `leads` once nothing is left to sign, and then the key that `goes_on` exports it.
fn exports(ui: &mut Ui, shell: &mut Shell, leads: bool, goes_on: bool) {
    let name = |document: &str, shell: &Shell| {
        format!("{}.pdf", format!("{document} {}", shell.case.settings.title).trim())
    };
    let is_possible = shell.mark.is_some();
    let export = |ui: &mut Ui| widgets::leading(ui, "Export PDF…", leads && is_possible);
    let export = ui.add_enabled_ui(is_possible, export).inner.on_hover_text("The report");
    if export.clicked() || is_possible && leads && goes_on {
        shell.export_from_case(None, &name("Report", shell), report::pdf);
    }
    widgets::menu(ui, "For experts", |ui| {
        if ui.add_enabled(shell.mark.is_some(), Button::new("Bench notes…")).clicked() {
            shell.export_from_case(None, &name("Bench notes", shell), report::notes_pdf);
            ui.close();
        }
        let any = shell.case.opinions.iter().any(|opinion| opinion.seal.is_some());
        let signed = ui.add_enabled(any, Button::new("Signed opinions…"));
        if signed.on_hover_text("With the roster, for ssh-keygen to check").clicked() {
            shell.ask(EXPORT_OPINIONS, Ask::Folder);
            ui.close();
        }
    });
    if let Some(folder) = shell.chooser.answer(EXPORT_OPINIONS) {
        let case = shell.case.clone();
        let export = move || case.export_opinions(&folder).map(|count| (count, folder));
        shell.spawn_on_case("Exporting", export, |shell, (count, folder)| {
            shell.messages.info(format!("Wrote {count} signed opinions into {}", folder.display()));
            let file_name = "the signed opinions, up to the journal's hash".into();
            shell.apply(Command::Export {
                mark: None,
                file_name,
                sha256: shell.case.journal().head(),
            });
        });
    }
}

fn opinion_cells(ui: &mut Ui, shell: &mut Shell, mark: MarkId) {
    if ui.link(&shell.case.marks[mark.0].label).clicked() {
        shell.turn_to(mark);
        shell.go(Page::Analyse);
    }
    let case = &shell.case;
    ui.label(case.marks[mark.0].findings.decision());
    let is_changed = case.opinion(mark).is_some() && case.awaits_signature(mark);
    let changed = if is_changed { "; changed since signing" } else { "" };
    let colour = standing_colour(ui, case.standing(mark));
    ui.colored_label(colour, format!("{}{changed}", report::standing(case, mark)));
    let (viewed, candidates) = case.viewed_of(mark);
    ui.weak(format!("{viewed} of {candidates} viewed"));
}

fn cell(ui: &mut Ui, shell: &mut Shell, mark: MarkId, person: &Person) {
    let (case, palette) = (&shell.case, theme::palette(ui));
    let outcome = case.outcome(&case.marks[mark.0], person);
    let of_value = case.marks[mark.0].findings.value.is_none_or(Value::comparable);
    if case.would_unmask(mark) {
        ui.weak("See its list").on_hover_text("Its names would give away the other marks' labels");
        return;
    }
    if case.is_blind(mark) || outcome == Outcome::NotCompared && !of_value {
        ui.weak(if case.is_blind(mark) { "Blind" } else { "Not compared" });
        return;
    }
    let with = |wanted| {
        person.prints.iter().copied().filter(move |&print| {
            // A card is compared finger by finger.
            case.conclusion(mark, print) == wanted && (wanted.is_some() || !case.has_parts(print))
        })
    };
    let mut comparisons = case.marks[mark.0].comparisons.values();
    let has_source = comparisons.any(|it| it.conclusion == Some(Conclusion::Identification));
    let (text, colour, next) = match outcome {
        Outcome::Concluded(said) => {
            (outcome.to_string(), conclusion_colour(ui, said), with(Some(said)).next())
        }
        Outcome::Excluded => (outcome.to_string(), palette.text, None),
        Outcome::NotCompared => {
            let colour = if has_source { palette.weak } else { palette.warning };
            (outcome.to_string(), colour, with(None).next())
        }
        Outcome::Incomplete { .. } => (outcome.to_string(), palette.warning, with(None).next()),
    };
    if ui.link(RichText::new(text).color(colour)).clicked() {
        (shell.mark, shell.against) = (Some(mark), next.or(person.prints.first().copied()));
        shell.go(Page::Compare);
    }
}

fn journal(ui: &mut Ui, shell: &Shell) {
    let case = &shell.case;
    widgets::caption(
        ui,
        format!("Each entry's hash covers all before it. The last is {}.", case.journal().head()),
    );
    let steps: Vec<_> = case.log.iter().filter(|step| !step.routine).collect();
    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, ui.spacing().interact_size.y, steps.len(), |ui, rows| {
        for step in &steps[rows] {
            ui.horizontal(|ui| {
                let stamp = &step.stamp;
                ui.label(
                    RichText::new(format!("{:>5}  {}", stamp.entry, stamp.when()))
                        .monospace()
                        .weak(),
                );
                ui.weak(&stamp.examiner);
                ui.add(egui::Label::new(case.describe(step)).truncate());
            });
        }
    });
}
