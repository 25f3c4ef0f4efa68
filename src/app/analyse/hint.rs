//! What the status bar suggests next.

use casework::{Mark, Purpose};

use super::side::Tab;
use crate::app::Shell;
use crate::app::acev::onward;

pub fn next_step(shell: &Shell, mark: &Mark, tab: Tab) -> &'static str {
    let markup = mark.markup();
    if shell.scale(mark.id).is_none() {
        "Give the scale first: measure a ruler in the image (K), or type it under Darkroom."
    } else if tab == Tab::Darkroom && !markup.roi.is_empty() {
        "Add steps until the ridges are clear. Hold O for the original; N brings the analysis back."
    } else if tab == Tab::Method && !shell.case.withholds_help(mark.id) {
        "L goes to the next stage, and Shift+L back. Choose another hypothesis or method to see its working."
    } else if shell.case.purpose.is_handout() {
        "Mark what you can see and decide the value (1 to 4). Then commit (Ctrl+Enter), and the candidates appear."
    } else if shell.case.withholds_help(mark.id) {
        "Mark what you can see and decide the value (1 to 4). The software's help follows."
    } else if shell.is_imageless(mark.id) {
        "This file holds minutiae and no image. Search with them (Ctrl+F)."
    } else if mark.findings.value.is_some_and(|value| !value.comparable()) {
        "This mark needs only your signature. Go on with Ctrl+Enter."
    } else if markup.roi.is_empty() {
        "Decide the value (1 to 4). Outline the friction ridges (P or F), or have the markup proposed (A)."
    } else if matches!(shell.workbench.current(), Some(Err(_))) {
        "This region cannot be analysed: the reason is on the right."
    } else if onward::brings_prints(shell) {
        "Mark the features that you see (C, D, M) and decide the value. Then go on (Ctrl+Enter)."
    } else if markup.cores.is_empty() && markup.deltas.is_empty() {
        "Mark any core (C) or delta (D) that you can see, then search (Ctrl+F)."
    } else if shell.case.searches_of(mark.id).next().is_some() {
        "Adjust the markup and search again (Ctrl+F), or go on to Compare."
    } else if shell.case.purpose == Purpose::Practice {
        "Hover a hypothesis, drag a core, or step through R-RANSAC (L). Then search (Ctrl+F)."
    } else {
        "Check the ridges against the original (hold O), drag a core or delta to correct the flow, then search (Ctrl+F)."
    }
}
