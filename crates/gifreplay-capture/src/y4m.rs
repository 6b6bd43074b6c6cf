//! Pictures as a [Y4M stream](https://linux.die.net/man/5/yuv4mpeg): 4:2:0, in the limited range.

use gifreplay::{Image, format::YuvMatrix};

use crate::Take;

#[derive(Debug)]
pub(crate) struct Y4mStream {
    matrix: YuvMatrix,
    /// Whether to repeat an odd picture's last row and column, as H.264 needs.
    even: bool,
    started: bool,
}

impl Y4mStream {
    pub fn new(matrix: YuvMatrix, even: bool) -> Self {
        Self { matrix, even, started: false }
    }

    /// Replaces `bytes` with the next part of the stream.
    pub fn encode(&mut self, image: &Image, take: &Take, bytes: &mut Vec<u8>) {
        let side = |side: u32| if self.even { side.next_multiple_of(2) } else { side } as usize;
        let (width, height) = (side(image.width()), side(image.height()));
        bytes.clear();
        if !std::mem::replace(&mut self.started, true) {
            let (frames, seconds) = take.rate();
            // Without this, the command would read HD as BT.709.
            let matrix = if self.matrix == YuvMatrix::BT601 { " XMATRIX=BT601" } else { "" };
            let format = format!("Ip A1:1 C420jpeg XCOLORRANGE=LIMITED{matrix}");
            bytes.extend(
                format!("YUV4MPEG2 W{width} H{height} F{frames}:{seconds} {format}\n").bytes(),
            );
        }
        bytes.extend(b"FRAME\n");
        let [luma, blue, red] = image.to_yuv(self.matrix);
        let rows = luma.chunks(width.next_multiple_of(2)).take(height).map(|row| &row[..width]);
        rows.chain([&*blue, &*red]).for_each(|samples| bytes.extend_from_slice(samples));
    }
}
