//! The pages' scripts, style sheets and pictures. None of them comes from the disk.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use cellerity_player::life;

pub(super) async fn page_file(Path(name): Path<String>) -> Result<impl IntoResponse, StatusCode> {
    let file = cellerity_web::file(&name).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, file.media_type)], file.text))
}

pub(super) async fn thumbnail(
    Path((theme, name)): Path<(String, String)>,
) -> Result<impl IntoResponse, StatusCode> {
    match tokio::task::spawn_blocking(move || life::thumbnail(&name, theme.parse()?)).await {
        Ok(Ok(png)) => Ok(([(header::CONTENT_TYPE, "image/png")], png)),
        _ => Err(StatusCode::NOT_FOUND),
    }
}
