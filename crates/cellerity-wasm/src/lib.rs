//! The player as a WebAssembly module, which `web/build` builds into the page.
//!
//! A worker gives it each message of the page, and polls it. `web/engine/instance.js` is the other side of
//! these functions. They pass only bytes, so the module needs no generated glue and no tool but Cargo.
//!
//! A panic or a failed allocation ends the instance. The page then starts another from the last `kept` message.
#![cfg(target_family = "wasm")]
#![allow(unsafe_code)]

mod autosave;
mod host;

use std::cell::RefCell;

use cellerity_player::{Message, Poll};
use serde_json::json;

use self::host::AnyHost;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Passes a message on to the page.
    fn send(bytes: *const u8, length: usize);
}

thread_local! {
    static HOST: RefCell<Option<Box<dyn AnyHost>>> = const { RefCell::new(None) };
    static INBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn tell(message: &Message) {
    let bytes = message.encode();
    // SAFETY: the worker only reads these bytes.
    unsafe { send(bytes.as_ptr(), bytes.len()) }
}

/// Makes room for the next message, and says where that is.
#[unsafe(no_mangle)]
pub extern "C" fn inbox(length: usize) -> *mut u8 {
    INBOX.set(vec![0; length]);
    INBOX.with_borrow_mut(Vec::as_mut_ptr)
}

/// Takes the message in the inbox. The first must be the one that `host::start` takes.
#[unsafe(no_mangle)]
pub extern "C" fn receive() {
    HOST.with_borrow_mut(|host| match host {
        Some(host) => host.receive(INBOX.take()),
        None => {
            std::panic::set_hook(Box::new(|cause| {
                tell(&json!({ "type": "panic", "cause": cause.to_string() }).into());
            }));
            *host = Some(host::start(INBOX.take()).expect("the page knows how to start"));
        }
    });
}

/// Does a little work. Returns the milliseconds until it should be called again, or -1 to wait for a message.
#[unsafe(no_mangle)]
pub extern "C" fn poll() -> f64 {
    match HOST.with_borrow_mut(|host| host.as_mut().map_or(Poll::Idle, |host| host.poll())) {
        Poll::Ready => 0.0,
        Poll::After(wait) => 1e3 * wait.as_secs_f64(),
        Poll::Idle => -1.0,
    }
}
