//! A finished plot, and its SVG, PNG and PDF forms.

use super::draw::{Chart, POINTS_AN_INCH, Page, Paper};
use super::image::{self, ImageFormat};
use crate::base::error::{Error, Result};

/// The points in one unit of a page that has no size of its own.
const USUAL_UNIT: f64 = 0.6;
const PNG_DOTS_AN_INCH: f64 = 300.0;
const MAX_PNG_PIXELS: f64 = 12e6;

/// It is drawn only when one of its forms is asked for.
pub(crate) struct Figure {
    /// The name of its files, without an extension.
    pub(crate) name: String,
    /// Plain text, which is also drawn in the picture. It may be empty.
    pub(crate) title: String,
    pub(super) caption: String,
    /// Without paper, it is as large as its content needs, and its PDF is one column wide.
    pub(super) paper: Option<Paper>,
    pub(super) chart: Box<dyn Chart>,
}

impl Figure {
    /// Those that are `asked` for, or else SVG and PNG, and also PDF if it has a size in print.
    pub(crate) fn formats(&self, asked: &[ImageFormat]) -> impl Iterator<Item = ImageFormat> {
        ImageFormat::ALL.into_iter().filter(move |format| match asked {
            [] => *format != ImageFormat::Pdf || self.paper.is_some(),
            _ => asked.contains(format),
        })
    }

    /// A whole `<svg>` element.
    pub(crate) fn svg(&self) -> String {
        match self.paper {
            Some(paper) => self.page(self.paper).svg(paper.unit() / POINTS_AN_INCH, "in"),
            None => self.page(None).svg(1.0, ""),
        }
    }

    /// The content of its file.
    pub(crate) fn image(&self, format: ImageFormat) -> Result<Vec<u8>> {
        let image = match format {
            ImageFormat::Svg => Ok(self.svg().into_bytes()),
            ImageFormat::Png => {
                let (page, unit) =
                    (self.page(self.paper), self.paper.map_or(USUAL_UNIT, Paper::unit));
                let most = (MAX_PNG_PIXELS / (page.width * page.height)).sqrt();
                image::png(&page.svg(most.min(unit / POINTS_AN_INCH * PNG_DOTS_AN_INCH), ""))
            }
            ImageFormat::Pdf => {
                let paper = self.paper.unwrap_or(Paper::COLUMN);
                image::pdf(&self.page(Some(paper)).svg(paper.unit(), ""))
            }
        };
        image.map_err(|cause| {
            Error::input(format!("cannot draw {}.{}: {cause}", self.name, format.extension()))
                .with_help("install a font for that script, such as Noto Sans, or use the SVG")
        })
    }

    pub(super) fn page(&self, paper: Option<Paper>) -> Page {
        Page::compose(paper, &self.title, self.chart.as_ref(), &self.caption)
    }
}
