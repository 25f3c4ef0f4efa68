//! The window: a thin face on the library.
