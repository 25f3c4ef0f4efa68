//! Numbers only: CMC, ROC, densities, individuality, mixed models.
