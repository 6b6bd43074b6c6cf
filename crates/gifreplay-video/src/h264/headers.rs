//! Edits the encoder's headers. The names in comments are those of
//! [ITU-T H.264](https://www.itu.int/rec/T-REC-H.264), sections 7.3 and E.1.
//!
//! The encoder writes no colour tags, so they are added to its SPS. It also puts its QP in the PPS,
//! of which a file has only one, so a slice at any other QP must state the difference itself.

use rusty_h264_common::{
    BitReader, BitWriter, NalUnit, NalUnitType, Profile, bit_reader::OutOfData, nal,
};
use rusty_h264_encoder::{EncoderConfig, Pps, Sps};

/// BT.709's primaries, sRGB's transfer curve and BT.709's matrix, by their numbers in ITU-T H.273.
/// With BT.709's curve, sRGB pixels would look washed out on Apple's players.
pub const COLOUR_TAGS: [u8; 3] = [1, 13, 1];

/// Two NAL units, without start codes.
pub struct ParameterSets {
    pub sps: Vec<u8>,
    pub pps: Vec<u8>,
}

impl ParameterSets {
    pub fn new(config: &EncoderConfig) -> Self {
        let constraint_set1_flag = config.profile != Profile::High;
        let untagged = Sps { constraint_set1_flag, ..Sps::from_config(config) }.to_nal().rbsp;
        let mut sps = BitWriter::new();
        // Its last bit says that there is no VUI.
        copy_bits(&untagged, 0, payload_bits(&untagged) - 1, &mut sps);
        write_vui(&mut sps, config.num_ref_frames);
        sps.rbsp_trailing_bits();
        Self {
            sps: escaped(&NalUnit::new(3, NalUnitType::Sps, sps.into_bytes())),
            pps: escaped(&Pps::from_config(config).to_nal()),
        }
    }
}

fn write_vui(sps: &mut BitWriter, reference_frames: u32) {
    sps.write_bits(0b11, 2); // vui_parameters_present_flag, aspect_ratio_info_present_flag
    sps.write_bits(1, 8); // aspect_ratio_idc: square pixels
    sps.write_bits(0b01, 2); // overscan_info_present_flag, video_signal_type_present_flag
    sps.write_bits(5, 3); // video_format: unspecified
    sps.write_bits(0b01, 2); // video_full_range_flag, colour_description_present_flag
    COLOUR_TAGS.into_iter().for_each(|tag| sps.write_bits(tag.into(), 8));
    sps.write_bit(true); // chroma_loc_info_present_flag
    (0..2).for_each(|_| sps.write_ue(1)); // Chroma lies at the centre of its four pixels.
    sps.write_bits(0, 4); // No timing, neither kind of HRD, and no pic_struct.

    // Unless it is told that no frame is reordered, a decoder may hold several back.
    sps.write_bits(0b11, 2); // bitstream_restriction_flag, motion_vectors_over_pic_boundaries_flag
    for no_limit in [0, 0, 15, 15] {
        sps.write_ue(no_limit); // On the size of a frame and of a block, and on vectors' x and y.
    }
    sps.write_ue(0); // max_num_reorder_frames
    sps.write_ue(reference_frames); // max_dec_frame_buffering
}

/// Appends a slice to `out`, for a PPS whose QP is `qp_shift` lower than the encoder's. Two key frames
/// in a row need different ids.
pub fn rebase_slice(
    slice: &[u8],
    config: &EncoderConfig,
    qp_shift: i32,
    key_frame_id: u32,
    out: &mut Vec<u8>,
) -> Result<(), OutOfData> {
    let (rbsp, is_key) = (nal::emulation_unprevent(&slice[1..]), super::is_key_frame(slice));
    let (mut from, mut to) = (BitReader::new(&rbsp), BitWriter::with_capacity(rbsp.len() + 8));
    for _ in 0..3 {
        to.write_ue(from.read_ue()?); // first_mb_in_slice, slice_type, pic_parameter_set_id
    }
    to.write_bits(from.read_bits(4)?, 4); // frame_num
    if is_key {
        from.read_ue()?;
        to.write_ue(key_frame_id); // idr_pic_id
    }
    let start = from.bit_pos();
    from.skip_bits(8)?; // pic_order_cnt_lsb
    if !is_key && from.read_bit()? {
        from.read_ue()?; // num_ref_idx_l0_active_minus1
    }
    from.skip_bits(2)?; // Two flags about reference frames.
    if !is_key && config.cabac {
        from.read_ue()?; // cabac_init_idc
    }
    copy_bits(&rbsp, start, from.bit_pos(), &mut to);
    to.write_se(from.read_se()? + qp_shift); // slice_qp_delta
    for _ in 0..3 {
        to.write_ue(from.read_ue()?); // The deblocking filter's settings.
    }

    if config.cabac {
        while !to.is_byte_aligned() {
            to.write_bit(true); // cabac_alignment_one_bit
        }
        to.write_aligned_bytes(&rbsp[from.bit_pos().div_ceil(8)..]);
    } else {
        copy_bits(&rbsp, from.bit_pos(), payload_bits(&rbsp), &mut to);
        to.rbsp_trailing_bits();
    }
    out.push(slice[0]);
    nal::emulation_prevent_into(to.finish(), out);
    Ok(())
}

/// The bits before the last one that is set, which marks the end.
fn payload_bits(rbsp: &[u8]) -> usize {
    rbsp.last().map_or(0, |last| rbsp.len() * 8 - 1 - last.trailing_zeros() as usize)
}

fn copy_bits(bytes: &[u8], start: usize, end: usize, to: &mut BitWriter) {
    let mut at = start;
    while at < end {
        let (used, count) = (at % 8, (8 - at % 8).min(end - at));
        to.write_bits(u32::from(bytes[at / 8] << used >> (8 - count)), count as u32);
        at += count;
    }
}

fn escaped(unit: &NalUnit) -> Vec<u8> {
    let mut bytes = vec![unit.header_byte()];
    nal::emulation_prevent_into(&unit.rbsp, &mut bytes);
    bytes
}
