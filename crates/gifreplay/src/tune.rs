pub fn tune(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}
#[macro_export]
#[doc(hidden)]
macro_rules! t {
    ($name:ident, $default:expr) => {{
        static V: std::sync::LazyLock<f32> =
            std::sync::LazyLock::new(|| $crate::tune::tune(stringify!($name), $default));
        *V
    }};
}
