//! Templates, matchers, the search cascade and fusion.
