//! Holds the whole-system tests, in `tests/`. It has no code of its own.
