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
    filled(include_str!("file.html"), [("{{start}}", &in_script(start)), ("{{script}}", SCRIPT)])
}

/// One file that shows a search and plays its soups. `report` is a `Report` of `report/report.d.ts`.
pub fn report(report: &Value) -> String {
    let parts = [
        ("{{style}}", include_str!("report/style.css")),
        ("{{report}}", &in_script(report)),
        ("{{script}}", SCRIPT),
        ("{{own script}}", include_str!(concat!(env!("OUT_DIR"), "/report.js"))),
    ];
    filled(include_str!("report/report.html"), parts)
}

/// A user's text must not end the element that it is in.
fn in_script(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// Fills the places in their order. What is put in is never searched for a later place.
fn filled<const N: usize>(mut template: &str, parts: [(&str, &str); N]) -> String {
    let mut html = String::new();
    for (place, text) in parts {
        let (before, after) = template.split_once(place).expect("it has that place");
        html.extend([before, text]);
        template = after;
    }
    html + template
}

/// The ES module of a notebook's viewer, as anywidget takes it.
pub fn widget_module() -> String {
    format!(
        "const render = {SCRIPT}export default {{ render: async (view) => (await render)(view) }};\n"
    )
}
