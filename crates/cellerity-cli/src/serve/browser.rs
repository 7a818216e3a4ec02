//! Opening the page in the user's browser.

use std::io::Write;
use std::thread;

use tempfile::NamedTempFile;

use crate::output::message;

/// Other users can read a program's arguments, so the browser is given a private file that leads to the
/// address. That is removed when the result is dropped.
pub(super) fn open(address: &str) -> Option<NamedTempFile> {
    let fail = || message::print("note", "no browser could be started; open that address in one");
    let file = tempfile::Builder::new().prefix("cellerity-").suffix(".html").tempfile();
    let page = format!(
        "<!doctype html><title>Cellerity</title><meta http-equiv=\"refresh\" content=\"0; url={address}\">\
         <a href=\"{address}\">Open Cellerity</a>\n"
    );
    let file = file.and_then(|mut file| file.write_all(page.as_bytes()).map(|()| file));
    let file = file.inspect_err(|_| fail()).ok()?;
    let path = file.path().to_owned();
    // Some systems' openers last as long as the browser does.
    thread::spawn(move || open::that(path).unwrap_or_else(|_| fail()));
    Some(file)
}
