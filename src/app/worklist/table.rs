//! The worklist's table: a row for each mark, and a column for each person.

use casework::worklist::{Cell, Column, Link, Linked, Row, RowState, Table, Work};
use casework::{Aid, Command, Evidence, MarkId, Outcome};
use egui::{Align2, Color32, FontId, Label, Rect, Response, RichText, Ui, vec2};
use engine::matching::Depth;

use crate::app::acev::conclusion_colour;
use crate::app::kit::{Icon, theme, widgets};
use crate::app::{Page, Shell};

const HEIGHT: f32 = 46.0;
const GAP: f32 = 4.0;
/// The least and the greatest width of a column.
const WIDTHS: (f32, f32) = (168.0, 250.0);

pub enum Choice {
    Print(MarkId, MarkId),
    List(MarkId),
    Check(MarkId),
}

pub fn ui(ui: &mut Ui, shell: &mut Shell, table: &Table, doing: Option<&Work>) -> Option<Choice> {
    widgets::toolbar(ui, "worklist", |ui| {
        ui.label(widgets::strong("Worklist"));
        ui.weak("The best that each person's prints score. A look-alike can stand out, and a source may not.");
        widgets::trailing(ui, |ui| {
            if let Some(work) = doing {
                ui.weak(match work {
                    Work::ReadPrints => "Reading the prints",
                    Work::Analyse(_) | Work::Rank(_, Depth::Quick) => "First pass",
                    Work::CheckPeople => "Checking the sequence",
                    Work::Rank(_, Depth::Thorough) => "Looking deeper",
                    Work::ReadUnsolved | Work::Link(_) => "Linking marks",
                });
                widgets::spinner(ui);
            }
        });
    });
    shell.hint("Choose a cell to compare. Drop lifts and cards here to add them.");
    widgets::centre(ui, 12, |ui| {
        let count = table.columns.len() as f32 + 2.0;
        let width = ((ui.available_width() - 14.0) / count - GAP).clamp(WIDTHS.0, WIDTHS.1);
        widgets::scrolling_both(ui, |ui| {
            notes(ui, table);
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            let mut choice = ui.horizontal(|ui| heads(ui, shell, &table.columns, width)).inner;
            for row in &table.rows {
                let add = |ui: &mut Ui| {
                    ui.horizontal(|ui| self::row(ui, shell, row, &table.columns, width)).inner
                };
                choice = ui.push_id(row.mark, add).inner.or(choice);
            }
            choice
        })
    })
}

fn notes(ui: &mut Ui, table: &Table) {
    let people = table
        .columns
        .iter()
        .flat_map(|it| it.notes.iter().map(|note| format!("{}: {note}", it.name)));
    let notes: Vec<String> = people.chain(table.failures.iter().cloned()).collect();
    if !notes.is_empty() {
        ui.scope(|ui| {
            ui.set_max_width(ui.clip_rect().width() - 20.0);
            widgets::notice(ui, theme::palette(ui).warning, notes.join("\n"));
        });
    }
}

/// A space of the table's own size, with its contents from the left.
fn slot<R>(ui: &mut Ui, size: egui::Vec2, add: impl FnOnce(&mut Ui) -> R) -> R {
    let (_, rect) = ui.allocate_space(size);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    add(&mut ui
        .new_child(egui::UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 0.0))).layout(layout)))
}

fn heads(ui: &mut Ui, shell: &Shell, columns: &[Column], width: f32) -> Option<Choice> {
    let (size, mut choice) = (vec2(width, 28.0), None);
    slot(ui, size, |ui| ui.label(widgets::strong("Mark").weak()));
    for (place, Column { name, prints, .. }) in columns.iter().enumerate() {
        let head = |ui: &mut Ui| {
            widgets::trailing(ui, |ui| {
                let check =
                    ui.small_button("Check").accessible_name(format!("Check the prints of {name}"));
                let check = check.on_hover_text("See how its fingers were found, and correct them");
                match prints[..] {
                    [only] => {
                        choice = check.clicked().then_some(Choice::Check(only)).or(choice.take())
                    }
                    _ => {
                        _ = egui::Popup::menu(&check).show(|ui| {
                            for (number, &print) in (1..).zip(prints) {
                                if ui.button(print_name(shell, print, number)).clicked() {
                                    choice = Some(Choice::Check(print));
                                }
                            }
                        })
                    }
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(Label::new(widgets::strong(name)).truncate())
                });
            });
        };
        ui.push_id(("head", place), |ui| slot(ui, size, head));
    }
    slot(ui, size, |ui| ui.label(widgets::strong("Other marks").weak()));
    choice
}

fn print_name(shell: &Shell, print: MarkId, number: usize) -> String {
    let (case, source) =
        (&shell.case, shell.case.marks[print.0].exemplar.clone().unwrap_or_default());
    let parts = case.parts(print).count();
    let name = source.position_name().unwrap_or(format!("Print {number}"));
    match (parts, source.confirmed) {
        (0, _) => name,
        (_, true) => format!("{name}: {parts} parts, checked"),
        (_, false) => format!("{name}: {parts} parts"),
    }
}

/// A button of two lines, each with something at its right end.
struct Plate<'a> {
    title: &'a str,
    figure: String,
    state: (String, Color32),
    stands_out: bool,
}

impl Plate<'_> {
    fn show(&self, ui: &mut Ui, name: &str, width: f32, selected: bool) -> Response {
        let (palette, ground) = (theme::palette(ui), ui.painter().add(egui::Shape::Noop));
        let response = widgets::selectable(ui, vec2(width, HEIGHT), name, selected);
        widgets::describe(&response, &format!("{} {}", self.state.0, self.figure));
        ui.painter().set(ground, egui::Shape::rect_filled(response.rect, 5, palette.bar));
        let (rect, small) = (response.rect.shrink2(vec2(9.0, 6.0)), FontId::proportional(11.5));
        let (font, colour) = match self.stands_out {
            true => (theme::semibold(13.0), palette.text),
            false if self.figure.is_empty() => (FontId::proportional(13.0), palette.text),
            false => (FontId::proportional(13.0), palette.weak),
        };
        if self.stands_out {
            let edge =
                Rect::from_min_size(response.rect.min + vec2(0.0, 5.0), vec2(3.0, HEIGHT - 10.0));
            ui.painter().rect_filled(edge, 1, palette.text);
        }
        let figure = ui.painter().text(
            rect.right_top(),
            Align2::RIGHT_TOP,
            &self.figure,
            font.clone(),
            colour,
        );
        let line = |text: &str, font, colour, width: f32| {
            let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, colour);
            job.wrap = egui::text::TextWrapping::truncate_at_width(width);
            ui.painter().layout_job(job)
        };
        let title = line(self.title, font, colour, figure.left() - rect.left() - 4.0);
        let state = line(&self.state.0, small, self.state.1, rect.width());
        let is_cut = title.elided || state.elided;
        ui.painter().galley(rect.left_top(), title, colour);
        ui.painter().galley(rect.left_bottom() - vec2(0.0, state.size().y), state, self.state.1);
        if is_cut {
            response.on_hover_text(format!("{}\n{}", self.title, self.state.0))
        } else {
            response
        }
    }
}

fn row(
    ui: &mut Ui,
    shell: &mut Shell,
    &Row { mark, ref state }: &Row,
    columns: &[Column],
    width: f32,
) -> Option<Choice> {
    let (label, palette) = (shell.case.marks[mark.0].label.clone(), theme::palette(ui));
    let value = shell.case.marks[mark.0]
        .findings
        .value
        .map_or("Value not decided".into(), |value| value.to_string());
    let progress =
        if shell.case.standing_opinion(mark).is_some() { "Signed".into() } else { value };
    let plate = Plate {
        title: &label,
        figure: String::new(),
        state: (progress, palette.weak),
        stands_out: false,
    };
    let mut analyse =
        plate.show(ui, &format!("Analyse {label}"), width, shell.mark == Some(mark)).clicked();
    let rest = vec2((width + GAP) * (columns.len() + 1).max(2) as f32 - GAP, HEIGHT);
    let say = |ui: &mut Ui, text: RichText| _ = ui.add(Label::new(text).truncate());
    let mut choice = None;
    match state {
        RowState::Uncommitted => slot(ui, rest, |ui| {
            let commit = ui.button("Commit").accessible_name(format!("Commit {label}"));
            if commit
                .on_hover_text("Later changes to the analysis are recorded as made after this")
                .clicked()
            {
                shell.apply(Command::Commit(mark));
            }
            say(ui, RichText::new("Shown once its analysis is committed").weak());
        }),
        RowState::Undecided => slot(ui, rest, |ui| {
            analyse |= ui
                .button("Decide")
                .accessible_name(format!("Decide the value of {label}"))
                .clicked();
            say(ui, RichText::new("This laboratory shows it once its value is decided").weak());
        }),
        RowState::Blind => slot(ui, rest, |ui| {
            let step = ui
                .button("Step through the candidates")
                .accessible_name(format!("Step through the candidates of {label}"));
            choice = step.clicked().then_some(Choice::List(mark));
            say(ui, RichText::new("The list is blind").weak());
        }),
        RowState::Named => slot(ui, rest, |ui| {
            let open =
                ui.button("Open its list").accessible_name(format!("Open the list of {label}"));
            choice = open.clicked().then_some(Choice::List(mark));
            say(ui, RichText::new("Its names would give away the other marks' labels").weak());
        }),
        RowState::Waiting => slot(ui, rest, |ui| say(ui, RichText::new("Not ranked yet").weak())),
        RowState::Failed(cause) => slot(ui, rest, |ui| {
            widgets::icon(ui, Icon::Warning, palette.warning);
            say(ui, RichText::new(cause).color(palette.warning));
        }),
        RowState::Ranked { cells, depth, links } if shell.disclose(mark, Aid::Worklist) => {
            for (cell, column) in cells.iter().zip(columns) {
                match cell {
                    Some(cell)
                        if self::cell(ui, shell, (mark, &column.name), cell, *depth, width) =>
                    {
                        choice = Some(Choice::Print(mark, cell.print));
                    }
                    Some(_) => {}
                    None => slot(ui, vec2(width, HEIGHT), |ui| {
                        say(ui, RichText::new("No print was read").weak())
                    }),
                }
            }
            match links {
                Some(Ok(links)) => {
                    _ = ui.vertical(|ui| {
                        links.iter().for_each(|link| self::link(ui, shell, mark, link, width))
                    })
                }
                Some(Err(cause)) => slot(ui, vec2(width, HEIGHT), |ui| {
                    say(ui, RichText::new(cause).color(palette.warning))
                }),
                None => slot(ui, vec2(width, HEIGHT), |ui| {
                    say(ui, RichText::new("Not ranked yet").weak())
                }),
            }
        }
        RowState::Ranked { .. } => {}
    }
    if analyse {
        shell.turn_to(mark);
        shell.go(Page::Analyse);
    }
    choice
}

/// True when it is chosen.
fn cell(
    ui: &mut Ui,
    shell: &Shell,
    (mark, person): (MarkId, &str),
    cell: &Cell,
    depth: Depth,
    width: f32,
) -> bool {
    let (case, palette) = (&shell.case, theme::palette(ui));
    let shown =
        case.marks[cell.print.0].exemplar.as_ref().and_then(|source| source.position_name());
    let title = shown.unwrap_or(
        if case.has_parts(cell.print) { "outside the boxes" } else { "position unknown" }.into(),
    );
    let state = match cell.outcome {
        Outcome::Concluded(conclusion) => {
            (cell.outcome.to_string(), conclusion_colour(ui, conclusion))
        }
        Outcome::Excluded | Outcome::Incomplete { .. } => (cell.outcome.to_string(), palette.text),
        Outcome::NotCompared => {
            let words = [
                (cell.stands_out, "stands out"),
                (cell.mirrored, "mirrored"),
                (depth == Depth::Quick, "first pass"),
                (case.viewing(mark, cell.print).is_some(), "viewed"),
            ];
            let words: Vec<_> =
                words.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect();
            (words.join(", "), palette.weak)
        }
    };
    let verdict = if cell.stands_out { ", stands out" } else { "" };
    let name = format!("{} against {person}: {title}{verdict}", case.marks[mark.0].label);
    Plate {
        title: &title,
        figure: format!("{:.0}", cell.score),
        state,
        stands_out: cell.stands_out,
    }
    .show(ui, &name, width, false)
    .clicked()
}

fn link(ui: &mut Ui, shell: &mut Shell, mark: MarkId, link: &Link, width: f32) {
    let (title, place, conclusion) = match &link.to {
        Linked::Mark(other) => (
            shell.case.marks[other.0].label.clone(),
            "this case",
            shell.case.conclusion(mark, *other),
        ),
        Linked::Unsolved(name) => (name.clone(), "unsolved", None),
    };
    let verdict = if link.stands_out { ", stands out" } else { "" };
    let state = match conclusion {
        Some(conclusion) => (conclusion.to_string(), conclusion_colour(ui, conclusion)),
        None => (format!("{place}{verdict}"), theme::palette(ui).weak),
    };
    let name = format!("{} against the mark {title}{verdict}", shell.case.marks[mark.0].label);
    let plate = Plate {
        title: &title,
        figure: format!("{:.0}", link.score),
        state,
        stands_out: link.stands_out,
    };
    let response = plate.show(ui, &name, width, false);
    match &link.to {
        Linked::Mark(other) if response.clicked() => {
            shell.turn_to(mark);
            shell.against = Some(*other);
        }
        Linked::Mark(_) => {}
        Linked::Unsolved(name) => {
            if response
                .on_hover_text("Adds this latent to the case, for you to analyse and compare")
                .clicked()
            {
                add_unsolved(shell, name.clone());
            }
        }
    }
}

/// It is a mark like any other, so it is analysed before it is seen beside the one that it links to.
fn add_unsolved(shell: &mut Shell, name: String) {
    let Some(gallery) = shell.gallery().cloned() else { return };
    let fetch = move || Evidence::of_unsolved(&gallery, &name);
    shell.spawn_on_case("Fetching the latent", fetch, |shell, images| {
        shell.add_latents(vec![images], shell.case.purpose);
    });
}
