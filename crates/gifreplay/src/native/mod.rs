//! Everything that needs a thread or a file.
