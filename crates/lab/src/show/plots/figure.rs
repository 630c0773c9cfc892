//! A finished plot, and its SVG, PNG and PDF forms.

use std::sync::Arc;

use kuva::backend::pdf::{PageSize, PdfBackend};
use kuva::backend::raster::RasterBackend;
use kuva::backend::svg::SvgBackend;
use kuva::render::render::Scene;

use super::draw::{Chart, Font, Page, Paper};
use crate::base::error::{Error, Result};
use crate::base::files::FileKind;

pub(super) const POINTS_AN_INCH: f64 = 72.0;
/// The points in one unit of a page that has no size of its own.
const USUAL_UNIT: f64 = 0.6;
const PNG_DOTS_AN_INCH: f64 = 300.0;
const MAX_PNG_PIXELS: f64 = 12e6;
/// These tell the lab's pictures from a user's, where no ledger says. The first is a text chunk.
/// The second is the comment of four bytes above 127 that is the second line of a PDF file.
const PNG_MARK: &str = "tEXtSoftware\x002048-lab";
const PDF_MARK: &str = "%\u{1f3b2}";

/// A kind of file that a figure can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Vector graphics whose text stays text.
    Svg,
    /// Pixels, at 300 dots an inch.
    Png,
    /// Vector graphics with the font embedded.
    Pdf,
}

impl ImageFormat {
    pub(crate) const ALL: [Self; 3] = [Self::Svg, Self::Png, Self::Pdf];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Pdf => "pdf",
        }
    }

    pub(crate) fn kind(self) -> FileKind {
        let begins: fn(&str) -> bool = match self {
            Self::Svg => |start| start.starts_with("<svg viewBox") && start.contains("by kuva"),
            Self::Png => |start| start.contains(PNG_MARK),
            Self::Pdf => {
                |start| start.starts_with("%PDF") && start.lines().nth(1) == Some(PDF_MARK)
            }
        };
        FileKind { name: "a plot that lab drew", begins }
    }
}

/// It is drawn only when one of its forms is asked for.
#[derive(Clone)]
pub(crate) struct Figure {
    /// The name of its files, without an extension.
    pub(crate) name: String,
    /// Plain text, which is also drawn in the picture. It may be empty.
    pub(crate) title: String,
    pub(super) caption: String,
    /// Without paper, it is as large as its content needs, and its PDF is one column wide.
    pub(super) paper: Option<Paper>,
    chart: Arc<dyn Chart>,
}

impl Figure {
    pub(super) fn new(
        name: &str,
        title: &str,
        chart: impl Chart + 'static,
        caption: &[&str],
    ) -> Self {
        let caption = Vec::from_iter(caption.iter().copied().filter(|part| !part.is_empty()));
        let (name, title, caption) = (name.into(), title.into(), caption.join(" "));
        Self { name, title, caption, paper: None, chart: Arc::new(chart) }
    }

    /// Those that are `asked` for, or else SVG and PNG, and also PDF if it has a size in print.
    pub(crate) fn formats(&self, asked: &[ImageFormat]) -> impl Iterator<Item = ImageFormat> {
        ImageFormat::ALL.into_iter().filter(move |format| match asked {
            [] => *format != ImageFormat::Pdf || self.paper.is_some(),
            _ => asked.contains(format),
        })
    }

    /// A whole `<svg>` element. It has no ids and no styles, so a page can hold several.
    pub(crate) fn svg(&self) -> String {
        let scene = self.scene(Font::Viewers, self.paper);
        let length = |units: f64| match self.paper {
            Some(paper) => format!("{}in", (units * paper.unit() / POINTS_AN_INCH) as f32),
            None => units.to_string(),
        };
        let [width, height] = [scene.width, scene.height].map(length);
        let view = format!("0 0 {} {}", scene.width as f32, scene.height as f32);
        // Kuva gives a size in pixels, which could not be scaled.
        let svg = SvgBackend::new().render_scene(&scene);
        let rest = &svg[svg.find(" font-family").expect("a page has a font")..];
        let namespace = "http://www.w3.org/2000/svg";
        format!(
            r#"<svg viewBox="{view}" xmlns="{namespace}" width="{width}" height="{height}"{rest}"#
        )
    }

    /// The content of its file.
    pub(crate) fn image(&self, format: ImageFormat) -> Result<Vec<u8>> {
        let image = match format {
            ImageFormat::Svg => Ok(self.svg().into_bytes()),
            ImageFormat::Png => {
                let scene = self.scene(Font::Bundled, self.paper);
                let unit = self.paper.map_or(USUAL_UNIT, Paper::unit);
                let most = (MAX_PNG_PIXELS / (scene.width * scene.height)).sqrt();
                let scale = most.min(unit / POINTS_AN_INCH * PNG_DOTS_AN_INCH);
                RasterBackend::new().with_scale(scale as f32).render_scene(&scene).map(marked_png)
            }
            ImageFormat::Pdf => {
                let paper = self.paper.unwrap_or(Paper::COLUMN);
                let (scene, unit) = (self.scene(Font::Bundled, Some(paper)), paper.unit());
                let size = PageSize::points(scene.width * unit, scene.height * unit);
                PdfBackend::new().with_page_size(size).render_scene(&scene).map(marked_pdf)
            }
        };
        image.map_err(|cause| Error::failed(format!("cannot draw {}: {cause}", self.name)))
    }

    /// The points that it takes on `paper`, in whichever format takes the most.
    pub(super) fn height(&self, paper: Paper) -> f64 {
        let height = |font| self.scene(font, Some(paper)).height * paper.unit();
        height(Font::Viewers).max(height(Font::Bundled))
    }

    fn scene(&self, font: Font, paper: Option<Paper>) -> Scene {
        Page::compose(font, paper, (&self.title, &self.caption), self.chart.as_ref())
    }
}

fn marked_png(mut png: Vec<u8>) -> Vec<u8> {
    const END_OF_HEADER: usize = 33;
    const CHECKSUM_OF_MARK: u32 = 0x8546_84CC;
    let length = (PNG_MARK.len() - "tEXt".len()) as u32;
    let chunk = [&length.to_be_bytes(), PNG_MARK.as_bytes(), &CHECKSUM_OF_MARK.to_be_bytes()];
    png.splice(END_OF_HEADER..END_OF_HEADER, chunk.concat());
    png
}

/// The mark takes the place of a comment of the same length, so no offset in the file changes.
fn marked_pdf(mut pdf: Vec<u8>) -> Vec<u8> {
    pdf["%PDF-1.7\n".len()..][..PDF_MARK.len()].copy_from_slice(PDF_MARK.as_bytes());
    pdf
}
