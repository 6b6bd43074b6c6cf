//! What an export adds to the game's pictures: the watermark and the comment.
