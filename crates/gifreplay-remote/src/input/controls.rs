//! The player's controls, between their arrival and the game's next frame.
//!
//! Presses and releases are counted rather than queued, so none is lost and the memory is fixed.

use std::collections::BTreeMap;

use gifreplay_tape::Input;

use super::{Event, names};

/// Bounds the work of a game that has not read its input for minutes. Beyond this, a press and its
/// release are forgotten together.
const MAX_EDGES: u32 = 2000;

#[derive(Debug, Default)]
pub struct Controls {
    buttons: BTreeMap<&'static str, Button>,
    axes: BTreeMap<&'static str, Latest<f32>>,
    pointer: Latest<Option<[f32; 2]>>,
}

#[derive(Debug, Default)]
struct Button {
    is_down: bool,
    /// The presses and releases that the game has not read. They alternate, and end in `is_down`.
    edges: u32,
}

/// A control of which only the last position matters.
#[derive(Debug, Default)]
struct Latest<T> {
    value: T,
    is_new: bool,
}

impl Controls {
    /// A name that is not known, such as a media key's, is ignored.
    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::Button(ref name, is_down) => {
                if let Some(name) = names::button(name) {
                    self.buttons.entry(name).or_default().set(is_down);
                }
            }
            Event::Axis(ref name, value) => {
                if let Some(name) = names::axis(name) {
                    self.axes.entry(name).or_default().set(value.clamp(-1.0, 1.0));
                }
            }
            Event::Pointer(position) => self.pointer.set(position),
            Event::Release => self.release(),
            Event::Ping(_) => {}
        }
    }

    pub fn release(&mut self) {
        self.buttons.values_mut().for_each(|button| button.set(false));
        self.axes.values_mut().for_each(|axis| axis.set(0.0));
        self.pointer.set(None);
    }

    /// Until there is a `view`, the pointer has no place, and is kept back.
    pub fn drain_into(&mut self, input: &mut Input, view: Option<View>) {
        for (name, button) in &mut self.buttons {
            for later_edges in (0..std::mem::take(&mut button.edges)).rev() {
                input.set_button(name, button.is_down == later_edges.is_multiple_of(2));
            }
        }
        for (name, axis) in &mut self.axes {
            if let Some(value) = axis.take_new() {
                input.set_axis(name, value);
            }
        }
        if let Some(view) = view
            && let Some(position) = self.pointer.take_new()
        {
            input.set_pointer(position.map(|position| view.to_pixels(position)));
        }
    }
}

impl Button {
    fn set(&mut self, is_down: bool) {
        if is_down != self.is_down {
            self.is_down = is_down;
            self.edges = if self.edges < MAX_EDGES { self.edges + 1 } else { self.edges - 1 };
        }
    }
}

impl<T: Copy + PartialEq> Latest<T> {
    fn set(&mut self, value: T) {
        self.is_new |= value != self.value;
        self.value = value;
    }

    fn take_new(&mut self) -> Option<T> {
        std::mem::take(&mut self.is_new).then_some(self.value)
    }
}

/// How the game's frame lies in the viewer's picture. A stream keeps the shape of its first frame,
/// and letterboxes the others.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub stream: [u32; 2],
    pub frame: [u32; 2],
}

impl View {
    /// From shares of the picture to the frame's pixels. The result is always inside the frame.
    fn to_pixels(self, position: [f32; 2]) -> [f32; 2] {
        let [stream, frame] = [self.stream, self.frame].map(|size| size.map(|side| side as f32));
        let scale = f32::max(frame[0] / stream[0], frame[1] / stream[1]);
        [0, 1].map(|axis| {
            let from_middle = (position[axis] - 0.5) * stream[axis] * scale;
            (frame[axis] / 2.0 + from_middle).clamp(0.0, frame[axis].next_down())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{super::parse, *};

    const VIEW: View = View { stream: [640, 360], frame: [640, 360] };

    fn send(controls: &mut Controls, message: &str) {
        parse(message.as_bytes()).unwrap().iter().for_each(|event| controls.apply(event));
    }

    fn input_after(messages: &[&str], view: View) -> Input {
        let (mut controls, mut input) = (Controls::default(), Input::default());
        messages.iter().for_each(|message| send(&mut controls, message));
        controls.drain_into(&mut input, Some(view));
        input
    }

    #[test]
    fn every_tap_within_one_frame_is_counted() {
        let tap =
            r#"[{"button":["KeyA",true]},{"button":["KeyA",true]},{"button":["KeyA",false]}]"#;
        for (taps, presses) in [(1, 1), (3, 3), (5000, 1000)] {
            let input = input_after(&vec![tap; taps], VIEW);
            assert_eq!((input.presses("KeyA"), input.is_down("KeyA")), (presses, false));
        }
    }

    #[test]
    fn a_release_lets_go_of_everything_and_keeps_the_press() {
        let hold = r#"[{"button":["Space",true]},{"axis":["PadLeftX",1]},{"pointer":[0,0]}]"#;
        let held = input_after(&[hold], VIEW);
        assert_eq!((held.is_down("Space"), held.axis("PadLeftX")), (true, 1.0));
        let input = input_after(&[hold, r#"["release"]"#], VIEW);
        assert!(input.was_pressed("Space") && !input.is_down("Space"));
        assert_eq!((input.axis("PadLeftX"), input.pointer()), (0.0, None));
    }

    #[test]
    fn local_controls_are_left_alone() {
        let (mut controls, mut input) = (Controls::default(), Input::default());
        send(&mut controls, r#"[{"button":["Space",true]},{"axis":["PadLeftX",1]},"release"]"#);
        controls.drain_into(&mut input, Some(VIEW));
        input.set_button("Space", true);
        input.set_axis("PadLeftX", 0.5);
        input.set_pointer(Some([1.0, 2.0]));
        controls.release();
        controls.drain_into(&mut input, Some(VIEW));
        let local = (input.is_down("Space"), input.axis("PadLeftX"), input.pointer());
        assert_eq!(local, (true, 0.5, Some([1.0, 2.0])));
    }

    #[test]
    fn only_known_names_and_ranges_reach_the_game() {
        let message = r#"[{"button":["quit",true]},{"button":["",true]},{"axis":["x",1]},
                          {"axis":["PadLeftY",-1e30]},{"pointer":[-7,1e30]}]"#;
        let input = input_after(&[message], VIEW);
        assert!(!input.is_down("quit") && !input.is_down(""));
        assert_eq!((input.axis("x"), input.axis("PadLeftY")), (0.0, -1.0));
        assert_eq!(input.pointer().unwrap().map(|place| place as u32), [0, 359]);
    }

    #[test]
    fn the_pointer_is_in_the_frames_pixels_after_a_resize() {
        for (frame, wanted) in [
            ([640, 360], [240.0, 90.0]),
            ([1280, 720], [480.0, 180.0]),
            ([360, 360], [100.0, 90.0]),
        ] {
            let input = input_after(&[r#"[{"pointer":[0.375,0.25]}]"#], View { frame, ..VIEW });
            assert_eq!(input.pointer(), Some(wanted));
        }
    }
}
