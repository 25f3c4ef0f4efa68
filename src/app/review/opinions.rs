//! Two opinions next to each other, and what is done about a difference.

use casework::{
    Agreement, Case, Change, Command, Dispute, MarkId, SideBySide, Stamp, Standing, Step, Value,
    Work,
};
use egui::{CollapsingHeader, Label, RichText, TextEdit, Ui};

use crate::app::Shell;
use crate::app::kit::{theme, widgets};

#[derive(Default)]
pub struct Opinions {
    remark: String,
    /// The row that was clicked, with the mark and the merge that it belongs to.
    chosen: Option<(MarkId, Stamp, Option<MarkId>)>,
}

impl Opinions {
    /// Gives the print whose comparisons are to be shown.
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, review: &Work) -> Option<MarkId> {
        let (palette, agreement) = (theme::palette(ui), shell.case.agreement(review));
        let colour = match agreement {
            Agreement::Agrees => palette.good,
            Agreement::Differs => palette.error,
            _ => palette.warning,
        };
        widgets::notice(ui, colour, agreement);
        circumstances(ui, shell, review);
        let lines = shell.case.side_by_side(review);
        let notable = lines.first().filter(|line| line.is_notable).map(|line| line.against);
        if let Some(row) = conclusions(ui, &shell.case, review, lines) {
            self.chosen = Some((review.mark, review.merged.clone(), row));
        }
        if !review.late.is_empty() {
            widgets::caption(
                ui,
                format!("The verifier, after viewing: {}", Change::summary(&review.late)),
            );
        }
        self.remarks(ui, shell, review);
        let case = &shell.case;
        let ours: Vec<_> = case.log.iter().filter(|step| step.mark == Some(review.mark)).collect();
        let history = |ui: &mut Ui, steps: &[&Step]| {
            steps.iter().for_each(|step| _ = widgets::caption(ui, case.describe(step)));
        };
        ui.collapsing("The first examiner's steps", |ui| history(ui, &ours));
        ui.collapsing("The verifier's steps", |ui| {
            history(ui, &review.log.iter().collect::<Vec<_>>())
        });
        let chosen =
            self.chosen.as_ref().filter(|it| (it.0, &it.1) == (review.mark, &review.merged));
        chosen.map_or(notable, |chosen| chosen.2)
    }

    fn remarks(&mut self, ui: &mut Ui, shell: &mut Shell, review: &Work) {
        let (case, mark) = (&shell.case, review.mark);
        widgets::section(ui, "Consultation");
        for (stamp, _, text) in
            case.remarks.iter().chain(&case.resolutions).filter(|each| each.1 == mark)
        {
            widgets::caption(ui, format!("{}: {text}", stamp.examiner));
        }
        let disputed = case.standing(mark) == Standing::Disputed;
        if disputed {
            widgets::caption(
                ui,
                "Both opinions are kept. Send a new package to a third examiner, or sign the verifier's conclusion.",
            );
        }
        let field =
            TextEdit::multiline(&mut self.remark).desired_rows(2).desired_width(f32::INFINITY);
        ui.add(field.hint_text("Who was consulted, and what was said")).accessible_name("Remark");
        let written = !self.remark.trim().is_empty();
        ui.horizontal(|ui| {
            let kinds = [
                ("Add remark", Command::Remark as fn(_, _) -> _),
                ("Record as the resolution", Command::Resolve),
            ];
            for (name, command) in kinds.into_iter().take(1 + usize::from(disputed)) {
                if ui.add_enabled(written, egui::Button::new(name)).clicked()
                    && shell.apply(command(mark, self.remark.clone()))
                {
                    self.remark.clear();
                }
            }
        });
    }
}

/// What qualifies a verifier's agreement or difference, if anything does.
fn circumstances(ui: &mut Ui, shell: &mut Shell, review: &Work) {
    let case = &shell.case;
    if let Some(why) = review.not_blind {
        widgets::caption(ui, format!("Not shown to be blind: {why}."));
    }
    if case.dispute(review) == Some(Dispute::Conceded) {
        widgets::caption(ui, "The first examiner has since signed the verifier's conclusion.");
    }
    let signatures = case.sent_opinion(review).zip(review.signed.as_ref());
    let Some((sent, signed)) =
        signatures.filter(|_| case.agreement(review) == Agreement::Unconfirmed)
    else {
        return;
    };
    for (seal, stamp) in [(&sent.seal, &sent.stamp), (&review.seal, signed)] {
        widgets::caption(
            ui,
            format!("{}: {}.", stamp.examiner, case.trust(seal.as_deref(), stamp)),
        );
    }
    if shell.preferences.profile.is_none() {
        widgets::caption(ui, "Choose the laboratory's profile in the File menu.");
    } else if ui.button("Read the roster again").clicked() {
        shell.adopt_profile();
    }
}

/// Gives the row that was clicked: a print's, or with `None` the value's.
fn conclusions(
    ui: &mut Ui,
    case: &Case,
    review: &Work,
    lines: Vec<SideBySide>,
) -> Option<Option<MarkId>> {
    let first = case.sent_opinion(review).map(|sent| &sent.statement)?;
    let comparable = |value: Option<Value>| value.map(Value::comparable);
    let titles = ["", "First examiner", "Verifier"].map(|title| widgets::strong(title).weak());
    row(ui, titles, false, false);
    let values =
        ["Analysis".into(), first.decision(), review.findings.decision()].map(RichText::new);
    let differs = comparable(first.value) != comparable(review.findings.value);
    let mut chosen = row(ui, values, true, differs).then_some(None);
    let mut rows = |ui: &mut Ui, lines: Vec<SideBySide>| {
        for line in lines {
            let cells = [line.name, line.first, line.second].map(RichText::new);
            if row(ui, cells, true, line.differs || line.is_missed) {
                chosen = Some(Some(line.against));
            }
        }
    };
    let (notable, rest): (Vec<_>, Vec<_>) =
        lines.into_iter().partition(|line| line.is_notable || line.is_missed);
    rows(ui, notable);
    if !rest.is_empty() {
        let title = format!("Excluded or left open by both: {}", rest.len());
        CollapsingHeader::new(title).id_salt("rest").show_unindented(ui, |ui| rows(ui, rest));
    }
    chosen
}

/// True when its first cell, which `opens` a comparison, is clicked.
fn row(ui: &mut Ui, [name, first, second]: [RichText; 3], opens: bool, differs: bool) -> bool {
    let error = theme::palette(ui).error;
    ui.columns_const(|[left, middle, right]| {
        for (ui, text) in [(middle, first), (right, second)] {
            // Underlined too, for those who do not see the red.
            let text = if differs { text.color(error).underline() } else { text };
            ui.vertical(|ui| ui.add(Label::new(text.size(12.0)).wrap()));
        }
        let name = name.size(12.0);
        left.vertical(|ui| if opens { ui.link(name) } else { ui.label(name) }).inner.clicked()
    })
}
