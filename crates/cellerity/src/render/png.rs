//! PNG files.

use std::io::{self, Write};

use png::{ColorType, Encoder, EncodingError};

use super::palette::{Palette, Rgb};
use crate::base::Result;

pub(super) fn write_shades(
    shades: &[u8],
    size: [usize; 2],
    palette: &Palette,
    comment: Option<&str>,
    output: &mut dyn Write,
) -> Result<()> {
    let mut encoder = encoder(size, ColorType::Indexed, output);
    encoder.set_palette(palette.shades().as_flattened());
    // Differences between indices mean nothing.
    encoder.set_filter(png::Filter::NoFilter);
    finish(encoder, comment, shades)
}

pub(super) fn write_colours(
    pixels: &[Rgb],
    size: [usize; 2],
    comment: Option<&str>,
    output: &mut dyn Write,
) -> Result<()> {
    finish(encoder(size, ColorType::Rgb, output), comment, pixels.as_flattened())
}

fn encoder<'a, W: Write>(
    [width, height]: [usize; 2],
    colour: ColorType,
    output: W,
) -> Encoder<'a, W> {
    let mut encoder = Encoder::new(output, width as u32, height as u32);
    encoder.set_color(colour);
    encoder
}

fn finish(mut encoder: Encoder<impl Write>, comment: Option<&str>, data: &[u8]) -> Result<()> {
    let write = || {
        if let Some(text) = comment {
            encoder.add_itxt_chunk("Comment".into(), text.into())?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(data)?;
        writer.finish()
    };
    Ok(write().map_err(|error| match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    })?)
}
