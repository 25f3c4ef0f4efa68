//! Ridge orientation: elements, groups, R-RANSAC, global models, singular points.
