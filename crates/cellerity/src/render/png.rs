//! PNG files.

use std::io::{self, Write};

use png::{ColorType, Encoder, EncodingError};

use super::palette::Palette;
use crate::base::Result;

/// `pixels` has a shade for each pixel if there is a `palette`, and otherwise its red, green and blue.
pub(super) fn write(
    pixels: &[u8],
    palette: Option<&Palette>,
    [width, height]: [usize; 2],
    comment: Option<&str>,
    output: &mut dyn Write,
) -> Result<()> {
    let mut encoder = Encoder::new(output, width as u32, height as u32);
    encoder.set_color(if palette.is_some() { ColorType::Indexed } else { ColorType::Rgb });
    if let Some(palette) = palette {
        encoder.set_palette(palette.shades().as_flattened());
        // Differences between indices mean nothing.
        encoder.set_filter(png::Filter::NoFilter);
    }
    let write = || {
        if let Some(text) = comment {
            encoder.add_itxt_chunk("Comment".into(), text.into())?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels)?;
        writer.finish()
    };
    Ok(write().map_err(|error| match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    })?)
}
