//! What differs between the releases of Bevy. The package `bevy_gifreplay_0_20` sets `bevy_0_20`.

#[cfg(not(bevy_0_20))]
pub(crate) use self::bevy_0_19::*;
#[cfg(bevy_0_20)]
pub(crate) use self::bevy_0_20::*;

#[cfg(not(bevy_0_20))]
mod bevy_0_19 {
    use bevy::{
        camera::CompositingSpace,
        prelude::*,
        render::{camera::ExtractedCamera, renderer::WgpuWrapper},
    };
    pub(crate) use gifreplay_wgpu::wgpu_29::Readback;

    /// Lets a resource hold wgpu's objects in a browser with threads.
    pub(crate) type Sendable<T> = WgpuWrapper<T>;

    pub(crate) type Spaces<'w, 's> = Query<'w, 's, &'static ExtractedCamera>;

    pub(crate) fn compositing_space(spaces: &Spaces, camera: Entity) -> Option<CompositingSpace> {
        spaces.get(camera).ok()?.compositing_space
    }
}

#[cfg(bevy_0_20)]
mod bevy_0_20 {
    use bevy::{camera::CompositingSpace, prelude::*, render::view::ResolvedCompositingSpace};
    pub(crate) use gifreplay_wgpu::wgpu_30::Readback;

    /// Bevy's own wrapper is private, and only a browser with threads needs one.
    pub(crate) type Sendable<T> = Box<T>;

    pub(crate) type Spaces<'w, 's> = Query<'w, 's, &'static ResolvedCompositingSpace>;

    pub(crate) fn compositing_space(spaces: &Spaces, camera: Entity) -> Option<CompositingSpace> {
        ResolvedCompositingSpace::space(spaces.get(camera).ok())
    }
}
