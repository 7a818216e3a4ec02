//! Cellerity's page, built into whichever program serves or writes it.
//!
//! The folder is a crate so that `cargo package` and the Python source distribution take the files
//! along. Its README describes the page.

use serde_json::Value;

/// The whole page, with the engine if the build has it. It also defines `<cellerity-viewer>`.
pub const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/cellerity.js"));

/// The name under which a page asks for [`SCRIPT`].
const SCRIPT_NAME: &str = "cellerity.js";

/// Fails if the build has no WebAssembly module, without which only a server can play.
pub fn check_engine() -> Result<(), &'static str> {
    cfg!(has_engine).then_some(()).ok_or(
        "this build has no engine for the browser, since Rust lacked the target \
         wasm32-unknown-unknown. In a checkout, run scripts/build-web, and then build or install again",
    )
}

/// The HTML of a page that loads [`SCRIPT`]. `page` is `life` or `lattice`, and `host` is `server` or `site`.
pub fn page(page: &str, host: &str) -> String {
    let html = include_str!("page.html").replace("{{page}}", page).replace("{{host}}", host);
    html.replace("{{script}}", SCRIPT_NAME)
}

/// The name and the text of each file of the static site.
pub fn site() -> [(&'static str, String); 4] {
    [
        (SCRIPT_NAME, SCRIPT.into()),
        ("offline.js", include_str!("site/offline.js").into()),
        ("ecology.html", page("lattice", "site")),
        ("index.html", page("life", "site")),
    ]
}

/// One file that plays `start`, which is a `Start` of `shared/start.d.ts`.
pub fn file(start: &Value) -> String {
    let (before, after) =
        include_str!("file.html").split_once("{{start}}").expect("it has a place");
    // A pattern's text must not end the element that it is in.
    let start = start.to_string().replace('<', "\\u003c");
    [before, &start, &after.replace("{{script}}", SCRIPT)].concat()
}

/// The ES module of a notebook's viewer, as anywidget takes it.
pub fn widget_module() -> String {
    format!(
        "const render = {SCRIPT}export default {{ render: async (view) => (await render)(view) }};\n"
    )
}
