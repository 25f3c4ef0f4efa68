//! What every page is built from: theme, widgets, background jobs and the print viewer.

mod canvas;
mod chooser;
mod icon;
mod job;
pub mod keys;
mod messages;
mod picture;
pub mod theme;
mod viewer;
pub mod widgets;

pub use canvas::{Canvas, Transform, gyro_outline};
pub use chooser::{Ask, Chooser};
pub use icon::Icon;
pub use job::{Job, Lazy, Outbox, apart, jobs_running};
pub use messages::Messages;
pub use picture::{Picture, Sight};
pub use viewer::{Drag, View, Viewer};
