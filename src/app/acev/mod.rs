//! The ACE-V side of the Analyse page, and the controls that the casework pages share.

mod brush;
mod controls;
mod fields;
mod files;
mod panel;
mod queue;
mod second;
mod signer;

pub use controls::{
    colour, conclusion_colour, extent, keyed_button, list_row, oriented, paint_markup,
    standing_colour, table,
};
pub use fields::{settle_fields, text_field};
pub use files::{collect, export, hand_out, settle_files};
pub use panel::Panel;
pub use queue::Queue;
pub use second::SecondLook;
pub use signer::Signer;
