use std::path::PathBuf;

use engine::gallery::cluster::{Service, serve};
use engine::gallery::{Gallery, Share};
use engine::progress::Progress;

use super::options::count;
use super::{Console, Outcome};

/// Offer a gallery, or one shard of it, over NATS
///
/// Workers that serve the same shard are its replicas, each with a file of its own. TLS is required
/// beyond loopback. Credentials come from NATS_CREDS, NATS_USER and NATS_PASSWORD, or NATS_TOKEN;
/// certificates from NATS_CA, NATS_CERT and NATS_KEY.
#[derive(clap::Args)]
pub struct Args {
    /// The gallery file. A missing one is created, unless the gallery began with prints
    #[arg(value_name = "GALLERY")]
    file: PathBuf,
    /// nats://HOST:PORT[,HOST:PORT].../NAME
    address: String,
    /// Which shard of how many
    #[arg(long, value_name = "K/N", default_value_t = Share::WHOLE)]
    shard: Share,
    /// On how many servers a new shard's log is kept [default: 3 if ADDRESS names 3 or more, else 1]
    #[arg(long, value_name = "N", value_parser = count(5))]
    copies: Option<usize>,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let Args { file, address, shard: share, copies } = args;
    // Clap would repeat a mistyped address in its message, password and all.
    let service = Service { file, address: address.parse().map_err(super::usage)?, share, copies };
    let was_missing = !service.file.exists();
    if service.file.metadata().is_ok_and(|file| file.len() > 0) {
        console.working("Reading the gallery", |p| Gallery::open(&service.file)?.refresh(p))?;
    }
    Ok(serve(&service, &Progress::default(), |summary| {
        if was_missing {
            let advice = "there was no such file, so it began empty. If the name is mistyped, serve the right file before anything is enrolled";
            console.warn(service.file.display(), advice);
        }
        console.note(format_args!("{summary}: serving shard {share} of {}", service.address));
    })?)
}
