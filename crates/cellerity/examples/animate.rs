//! Draws one period of Gosper's glider gun to `gun.gif`.

use cellerity::{Destination, Renderer, Universe};

fn main() -> cellerity::Result<()> {
    let gun = Universe::open("gosper-gun")?;
    Destination::new("gun.gif")?
        .save(|output| Renderer::default().write_animation(&gun, 30, output))
}
