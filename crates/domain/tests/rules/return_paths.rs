//! Where sign-in may send a browser afterwards.

use domain::signin::ReturnPath;
use proptest::prelude::*;
use url::Url;

use crate::seeded;

#[test]
fn a_local_path_is_kept_with_its_query() {
    for path in [
        "/",
        "/search?q=https://example.com//a",
        "/projects/example.com:ads?a=%26,b#table",
    ] {
        assert_eq!(ReturnPath::new(path).as_str(), path);
    }
    assert_eq!(
        ReturnPath::new("/search?q=é è").as_str(),
        "/search?q=%C3%A9%20%C3%A8"
    );
}

#[test]
fn anything_that_could_leave_or_loop_gives_the_home_page() {
    for path in [
        "",
        "x.test",
        "//x.test",
        "/\\x.test",
        "\\\\x.test",
        "/\t/x.test",
        "/\n/x.test",
        " //x.test",
        "/.//x.test",
        "/a/..//x.test",
        "https://x.test/",
        "javascript:alert(1)",
        "/?a\r\nSet-Cookie: b",
        "/auth/login",
        "/a/../auth/logout",
    ] {
        assert_eq!(ReturnPath::new(path).as_str(), "/", "{path:?}");
    }
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn it_always_resolves_to_berth_and_fits_a_header(
        typed in prop_oneof![r"/(/|\\|\.|\.\.|%2e|%2f|\t| |@|:|\?|#|x\.test){0,8}", seeded::awkward_text()],
    ) {
        let (berth, path) = (Url::parse("https://berth.test/auth/callback").unwrap(), ReturnPath::new(&typed));
        prop_assert_eq!(berth.join(path.as_str()).unwrap().origin(), berth.origin());
        prop_assert!(path.as_str().bytes().all(|byte| byte.is_ascii_graphic()));
    }
}
