//! Frames in, GIF bytes out.
