//! Ridge frequency, Gabor enhancement, clarity and minutiae.
