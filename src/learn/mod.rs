//! The classifiers and networks that several stages share.
