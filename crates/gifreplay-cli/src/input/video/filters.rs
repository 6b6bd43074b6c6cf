//! The ffmpeg filters that turn a video's frames into sRGB.

use crate::{
    args::{Size, YuvMatrix},
    input::{
        ffmpeg::Probe,
        pictures::{KNEE, PAPER_WHITE},
        pixels::is_square,
        yuv,
    },
    report::warning,
};

const HDR_CURVES: [&str; 2] = ["arib-std-b67", "smpte2084"];
const WIDE_PRIMARIES: [&str; 5] = ["bt2020", "film", "smpte428", "smpte431", "smpte432"];

/// The filters that give square pixels of sRGB, with straight alpha. It warns of what it cannot
/// honour. `matrix` replaces the one that the video states.
pub fn filters(probe: &Probe, Size { width, height }: Size, matrix: Option<YuvMatrix>) -> String {
    let is_interlaced = matches!(probe.value("i:"), Some("T" | "B"));
    let deinterlace = if is_interlaced { "yadif," } else { "" };
    let is_yuv = probe.value("fmt:").is_some_and(|format| format.starts_with("yuv"));
    let is_stated = probe.value("color_space:").is_some_and(|name| name != "unknown");
    let assumed = probe.stored_size().filter(|_| is_yuv && !is_stated).map(yuv::usual_matrix);
    let matrix = match matrix.or(assumed) {
        Some(YuvMatrix::Bt601) => "bt601",
        Some(YuvMatrix::Bt709) => "bt709",
        None => "auto",
    };
    if probe.mentions("ICC profile") {
        warning("the video's ICC colour profile is ignored, so its colours may be off");
    }
    // The first `scale` makes the pixels square, and its flags keep colours within a step of
    // true. The second does nothing unless the size changes midway, and then letterboxes.
    let square = if probe.ratio("sar:").is_none_or(is_square) { "iw" } else { "round(iw*sar)" };
    format!(
        "{deinterlace}scale={square}:ih:in_color_matrix={matrix}:\
         flags=bicubic+accurate_rnd+full_chroma_int,{}format=rgba,\
         scale={width}:{height}:force_original_aspect_ratio=decrease,pad={width}:{height}:-1:-1",
        colour_conversion(probe).unwrap_or_default()
    )
}

/// Filters for HDR, a wide gamut or linear light. Other video is shown as sRGB, as games' is.
fn colour_conversion(probe: &Probe) -> Option<String> {
    let (curve, primaries) = (probe.value("color_trc:")?, probe.value("color_primaries:")?);
    let (is_hdr, is_wide) = (HDR_CURVES.contains(&curve), WIDE_PRIMARIES.contains(&primaries));
    if !is_hdr && !is_wide && curve != "linear" {
        return None;
    }
    if !probe.is_built_with("libzimg") {
        warning(&format!(
            "the video's colour space ({primaries}, {curve}) is ignored, so its colours are \
             off: this ffmpeg has no zscale filter"
        ));
        return None;
    }
    let curve = if is_hdr || curve == "linear" { curve } else { "iec61966-2-1" };
    let primaries = if is_wide { primaries } else { "bt709" };
    let tone_map =
        if is_hdr { format!("tonemap=mobius:param={KNEE}:desat=0,") } else { String::new() };
    // ffmpeg 9's `zscale` blackens a row or two of a picture with alpha.
    let planes = if probe.has_alpha() { "gbrap" } else { "gbrp" };
    Some(format!(
        "format={planes}16le,setparams=range=pc:colorspace=gbr:color_primaries={primaries}:\
         color_trc={curve},zscale=t=linear:p=bt709:npl={PAPER_WHITE},format={planes}f32le,{tone_map}\
         zscale=t=iec61966-2-1,format={planes},"
    ))
}
