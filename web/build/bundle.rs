//! Joining the page's modules into one classic script, since a file on a disk cannot import others.
//!
//! A bundler from npm would make Node.js a need of `cargo install`. This one knows only the forms that ESLint
//! lets the modules have, as Prettier writes them: named imports, exported declarations and `await import`.
//! `bundle.d.ts` describes what the modules are given.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};

const SOURCES: [&str; 9] = [
    "main.js",
    "page.html",
    "file.html",
    "embed",
    "engine",
    "lattice",
    "life",
    "shared",
    "transport",
];

/// A search's report has a script of its own, so that no other page has to load it.
const REPORT_SOURCES: [&str; 4] =
    ["report/main.js", "report/cells.js", "report/player.js", "shared/dom.js"];

pub(crate) fn script(engine: Option<&[u8]>) -> Result<String> {
    joined(&SOURCES, engine)
}

pub(crate) fn report_script() -> Result<String> {
    joined(&REPORT_SOURCES, None)
}

/// The first of `sources` is the entry.
fn joined(sources: &[&str], engine: Option<&[u8]>) -> Result<String> {
    let (mut modules, mut assets) = (String::new(), BTreeMap::new());
    for path in crate::watched_files(sources)? {
        let name = path.to_string_lossy().replace('\\', "/");
        let read = || fs::read_to_string(&path).map(|text| text.replace("\r\n", "\n"));
        match name.rsplit('.').next() {
            Some("js") => modules += &module(&name, &read()?).context(name.clone())?,
            Some("html" | "css" | "svg") => _ = assets.insert(name, read()?),
            _ => {}
        }
    }
    ensure!(!modules.contains("await import("), "a line can have only one import");
    ensure!(
        !modules.contains("</script") && !modules.contains("<!--"),
        "the script could not stand in a page"
    );
    assets.extend(engine.map(|engine| ("engine".into(), data_encoding::BASE64.encode(engine))));
    let assets = serde_json::to_string(&assets)?.replace('<', "\\u003c");
    let script = format!(
        "(function program(assets) {{\n\
         /*! Cellerity {}, under the MIT or the Apache-2.0 licence. */\n\
         \"use strict\";\n\
         const bundle = {{ program, assets }};\n\
         const modules = {{\n{modules}}};\n\
         const loaded = {{}};\n\
         const require = (name) => (loaded[name] ??= modules[name]());\n\
         return require({:?}).start();\n\
         }})({assets});\n",
        env!("CARGO_PKG_VERSION"),
        sources[0]
    );
    Ok(in_ascii(&script))
}

/// A method that runs the module, and returns its exports.
fn module(name: &str, text: &str) -> Result<String> {
    let (mut code, mut exports, mut lines) = (String::new(), Vec::new(), text.lines());
    while let Some(mut line) = lines.next().map(String::from) {
        // The comments would be a third of the code that every reader loads.
        let start = line.trim_start();
        let is_in_a_block =
            ["/**", "* ", "*/"].iter().any(|mark| start.starts_with(mark)) || start == "*";
        if start.starts_with("//") || is_in_a_block && !line.contains("*/ ") {
            continue;
        } else if line.starts_with("import ") {
            while !line.ends_with(';') {
                line += lines.next().context("an import has no end")?;
            }
            let (names, path) = line["import ".len()..].split_once(" from ").context("import")?;
            line = format!("const {names} = require({:?});", resolved(name, path)?);
        } else if let Some((before, call)) = line.split_once("await import(") {
            let (path, after) = call.split_once(')').context("an import has no end")?;
            line = format!("{before}require({:?}){after}", resolved(name, path)?);
        }
        if let Some(declaration) = line.strip_prefix("export ") {
            let mut words = declaration.split(|one: char| !one.is_alphanumeric() && one != '_');
            let keywords = ["async", "function", "class", "const"];
            exports.push(words.find(|word| !keywords.contains(word)).context("export")?.to_owned());
            line = declaration.into();
        }
        code += &line;
        code.push('\n');
    }
    Ok(format!("{name:?}() {{\n{code}return {{ {} }};\n}},\n", exports.join(", ")))
}

/// The name of the module that a quoted path leads to.
fn resolved(importer: &str, quoted: &str) -> Result<String> {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in quoted.trim_matches(['"', ';']).split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let name = parts.join("/");
    ensure!(fs::exists(&name)?, "there is no module {name}");
    Ok(name)
}

/// A page that includes the script may be in any encoding.
fn in_ascii(script: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..0x80) => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    };
    script.encode_utf16().map(unit).collect()
}
