//! The command's sizes, times and rates: what is accepted is within its range.

#[path = "../../../crates/gifreplay-cli/src/args/values.rs"]
mod values;

use gifreplay::{Loop, Preset};

use self::values::{Crop, MaxSize, Size};

pub fn check(text: &str) {
    if let Ok(size) = text.parse::<Size>() {
        gifreplay::check_size(size.width, size.height).unwrap();
        assert_eq!(size.to_string().parse::<Size>().unwrap(), size);
    }
    if let Ok(Crop::Rectangle { size, x, y }) = text.parse() {
        let Ok(Crop::Rectangle { size: again, x: left, y: top }) =
            format!("{size}+{x}+{y}").parse()
        else {
            panic!("a crop does not read back")
        };
        assert_eq!((again, left, top), (size, x, y));
    }
    if let Ok(Crop::Shape(shape)) = text.parse() {
        let (x, y, width, height) = shape.within(640, 360);
        assert!(width > 0 && height > 0 && x + width <= 640 && y + height <= 360);
    }
    match text.parse() {
        Ok(MaxSize::Bytes(bytes)) => {
            assert_eq!(values::bytes(&format!("{bytes}B")).unwrap(), bytes);
        }
        Ok(MaxSize::Site(site)) => assert!(text.trim().eq_ignore_ascii_case(site.name())),
        Err(_) => {}
    }
    if let Ok((name, value)) = values::variable(text) {
        assert_eq!(format!("{name}={value}"), text);
    }
    assert!(values::rate(text).map_or(true, |rate| (0.001..=1000.0).contains(&rate)));
    assert!(values::share(text).map_or(true, |share| (0.0..=1.0).contains(&share)));
    assert!(values::length(text).map_or(true, |length| !length.is_zero()));
    assert_ne!(values::looping(text).ok(), Some(Loop::Times(0)));
    assert!(values::position(text).map_or(true, |share| (0.0..=1.0).contains(&share)));
    _ = (values::alpha(text), values::color(text), text.parse::<Preset>());
}
