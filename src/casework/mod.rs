//! Cases, the journal, ACE-V, exercises and reports.
