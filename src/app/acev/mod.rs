//! The ACE-V side of the Analyse page, and the controls that the casework pages share.

mod brush;
mod controls;
mod credentials;
mod fields;
pub mod onward;
mod panel;
mod queue;
mod second;
mod signer;

pub use controls::{
    conclusion_colour, extent, keyed_button, list_row, oriented, paint_markup, paint_notes,
    reveal_button, standing_colour, table,
};
pub use fields::{settle_fields, store_typed_text, text_area, text_field};
pub use panel::Panel;
pub use queue::Queue;
pub use second::SecondLook;
pub use signer::Signer;
