//! A snapshot of the buffer, and edits to it.
