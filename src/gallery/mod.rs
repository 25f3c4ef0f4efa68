//! Storing, enrolling and searching exemplars.
