//! Turns the frames and timestamps of a running game into a rolling buffer.
