//! The ACE-V side of the Analyse page, and the controls that the casework pages share.

mod brush;
mod controls;
mod fields;

mod panel;
mod queue;
mod second;
mod signer;

pub use controls::{
    conclusion_colour, extent, keyed_button, list_row, oriented, paint_markup, standing_colour,
    table,
};
pub use fields::{settle_fields, store_typed_text, text_field};
pub use panel::Panel;
pub use queue::Queue;
pub use second::SecondLook;
pub use signer::Signer;
