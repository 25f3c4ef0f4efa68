//! Whole-print methods: FingerCode, pattern class, fingerprint-ness, alteration.
