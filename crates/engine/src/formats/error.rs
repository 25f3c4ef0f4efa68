use std::fmt::Display;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `cause` arose in a file, record or line.
    #[error("{place}: {cause}")]
    In { place: String, cause: Box<Error> },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("not a supported image, ANSI/NIST transaction or minutiae template")]
    Unrecognised,
    #[error("{name} is a format that Ridgeline does not read: {way_out}")]
    Foreign { name: String, way_out: &'static str },
    #[error(
        "it exists, and may be evidence or someone's work: choose another name, or give --overwrite"
    )]
    MayBeEvidence,
    #[error("damaged {format}: {detail}")]
    Damaged { format: &'static str, detail: String },
    #[error("{width} x {height} pixels is over the limit of 400 megapixels")]
    TooManyPixels { width: u32, height: u32 },
    #[error("over the limit of {megabytes} MB for this kind of file")]
    TooManyBytes { megabytes: u64 },
    #[error(
        "the minutiae are on pixels that are not square ({across} x {down} ppi): ask for the image"
    )]
    NotSquare { across: f32, down: f32 },
    #[error("scale unknown: give it with --ppi, or as `ppi` in the markup")]
    ScaleUnknown,
    #[error("scale unknown: give it with --ppi, or add a line such as `# ppi 500` to the file")]
    XytScaleUnknown,
    #[error("the table has no column `{0}`")]
    MissingColumn(String),
    /// A well-formed file or request that cannot be used as it is.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// The same error, said to have arisen in `place`.
    pub fn within(self, place: impl Display) -> Self {
        Self::In { place: place.to_string(), cause: Box::new(self) }
    }

    /// The error without the places around it.
    pub fn root(&self) -> &Self {
        match self {
            Self::In { cause, .. } => cause.root(),
            other => other,
        }
    }

    pub(super) fn damaged(format: &'static str, detail: impl Display) -> Self {
        Self::Damaged { format, detail: detail.to_string() }
    }

    pub(super) fn invalid(message: impl Display) -> Self {
        Self::Invalid(message.to_string())
    }
}

/// Runs `work` and names `place` in its error.
pub(super) fn within<T>(
    place: impl Display,
    work: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    work().map_err(|error| error.within(place))
}

/// Runs a decoder. If it panics, only the file or record that it was reading is lost.
pub(super) fn contained<T>(
    format: &'static str,
    decode: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode)).unwrap_or_else(|_| {
        Err(Error::damaged(format, "its decoder failed; save it again in another format"))
    })
}
