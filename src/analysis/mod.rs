//! The cached, cancellable pipeline from a print and its markup to hypotheses.
