//! Two opinions next to each other, and what is done about a difference.

use casework::{
    Agreement, Change, Command, Conclusion, SideBySide, Standing, Step, Value, Work, at_odds,
};
use egui::{CollapsingHeader, Label, RichText, TextEdit, Ui};

use crate::app::kit::{theme, widgets};
use crate::app::{Page, Shell};

#[derive(Default)]
pub struct Opinions {
    remark: String,
}

impl Opinions {
    pub fn ui(&mut self, ui: &mut Ui, shell: &mut Shell, review: &Work) {
        let (palette, agreement) = (theme::palette(ui), shell.case.agreement(review));
        let colour = match agreement {
            Agreement::Agrees => palette.good,
            Agreement::Differs => palette.error,
            _ => palette.warning,
        };
        widgets::notice(ui, colour, agreement);
        conclusions(ui, shell, review);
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
                "Both opinions are kept. Send a new package to a third examiner, or change yours and sign again.",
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

fn conclusions(ui: &mut Ui, shell: &mut Shell, review: &Work) {
    let (case, mark) = (&shell.case, &shell.case.marks[review.mark.0]);
    let comparable = |value: Option<Value>| value.map(Value::comparable);
    let (first, second) = (mark.findings.value, review.findings.value);
    row(
        ui,
        ["", "First examiner", "Verifier"].map(|title| widgets::strong(title).weak()),
        false,
        false,
    );
    row(
        ui,
        ["Value".into(), mark.findings.decision(), review.findings.decision()].map(RichText::new),
        false,
        comparable(first) != comparable(second),
    );
    let said = |line: &SideBySide| {
        (case.conclusion(mark.id, line.against), review.conclusion(line.against))
    };
    let mut chosen = None;
    let mut rows = |ui: &mut Ui, lines: Vec<SideBySide>| {
        for line in lines {
            let ((first, second), name) = (said(&line), case.name(mark.id, line.against));
            if row(
                ui,
                [name, line.first, line.second].map(RichText::new),
                true,
                at_odds(first, second),
            ) {
                chosen = Some(line.against);
            }
        }
    };
    let (notable, rest): (Vec<_>, Vec<_>) =
        case.side_by_side(review).into_iter().partition(|line| {
            let (first, second) = said(line);
            first.max(second) > Some(Conclusion::Exclusion)
        });
    rows(ui, notable);
    if !rest.is_empty() {
        let title = format!("Excluded or left open by both: {}", rest.len());
        CollapsingHeader::new(title).id_salt("rest").show_unindented(ui, |ui| rows(ui, rest));
    }
    if chosen.is_some() {
        shell.against = chosen;
        shell.go(Page::Compare);
    }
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
