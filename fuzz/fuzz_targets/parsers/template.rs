//! Comment templates: any text is a template or a clear error, and a value is only ever text.

use gifreplay::{Error, GifOptions, internals::Template};

pub fn check(text: &str) {
    let options = GifOptions::default().project_name("").timestamp("").variable("level", "");
    if let Err(error) = options.comment(text).validate() {
        assert!(matches!(error, Error::UnknownVariable { .. } | Error::InvalidOption { .. }));
        assert!(text.contains('{') && !error.to_string().contains('\n'), "{error}");
    }

    let expand = |source: &str| Template::parse(source, &["a"]).unwrap().expand(|_| text.into());
    let escaped = text.replace('{', "{{").replace('}', "}}");
    assert_eq!(expand(&format!("{escaped}{{a}}{escaped}")), text.repeat(3));
}
