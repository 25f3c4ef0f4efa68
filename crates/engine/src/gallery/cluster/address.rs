//! Where a served gallery is, and how to reach it safely.

use std::env;
use std::fmt::{self, Display};
use std::net::IpAddr;
use std::str::FromStr;

use async_nats::{Client, ConnectOptions, ServerAddr};

use super::failure;
use crate::gallery::{Error, Share};

const DEFAULT_NAME: &str = "gallery";

/// `nats://HOST[:PORT][,HOST[:PORT]]...[/NAME]`, or the same with `tls://`.
#[derive(Debug, Clone)]
pub struct Address {
    servers: Vec<ServerAddr>,
    /// Tells apart the galleries that share these servers.
    name: String,
    text: String,
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The address is not repeated in these messages, in case it holds a password.
        let invalid = |message: &str| Error::Invalid(message.to_owned());
        let form = "write an address as nats://HOST:PORT[,HOST:PORT].../NAME";
        if text.contains('@') {
            return Err(invalid(
                "an address is shown in lists and kept in cases, so it may hold no credentials: \
                 set NATS_CREDS, or NATS_USER and NATS_PASSWORD",
            ));
        }
        let Some((scheme @ ("nats" | "tls"), rest)) = text.split_once("://") else {
            return Err(invalid(form));
        };
        let rest = rest.replace(&format!(",{scheme}://"), ",");
        let (hosts, name) = rest.split_once('/').unwrap_or((&rest, ""));
        let name = if name.is_empty() { DEFAULT_NAME } else { name };
        if name.len() > 64 || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err(invalid("a gallery's name has up to 64 letters, digits, - and _"));
        }
        let server = |host| {
            let server = format!("{scheme}://{host}").parse::<ServerAddr>().ok();
            server.filter(|server| !server.host().is_empty()).ok_or_else(|| invalid(form))
        };
        let servers = hosts.split(',').map(server).collect::<Result<_, _>>()?;
        Ok(Self { servers, name: name.to_owned(), text: format!("{scheme}://{hosts}/{name}") })
    }
}

impl Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl Address {
    /// Prints are personal data: only servers on this machine's loopback may do without TLS.
    pub fn allows_plain_text(&self) -> bool {
        self.is_on_loopback() && !self.servers.iter().any(ServerAddr::tls_required)
    }

    pub(super) fn is_on_loopback(&self) -> bool {
        self.servers.iter().map(ServerAddr::host).all(|host| {
            host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
        })
    }

    pub(super) fn server_count(&self) -> usize {
        self.servers.len()
    }

    /// The subject of one `kind` of a shard's traffic.
    pub(super) fn subject(&self, kind: &str, share: Share) -> String {
        format!("ridgeline.{}.{kind}.{}", self.name, share.index + 1)
    }

    pub(super) fn stream(&self, share: Share) -> String {
        format!("ridgeline_{}_{}", self.name, share.index + 1)
    }

    /// Credentials and certificates come from the environment, so that no command line shows them.
    pub(super) async fn connect(&self) -> Result<Client, Error> {
        // A server could otherwise lead us on to others that the address does not name.
        let mut options = ConnectOptions::new().name("ridgeline").ignore_discovered_servers();
        if !self.allows_plain_text() {
            options = options.require_tls(true);
        }
        if let Some(file) = setting("NATS_CREDS") {
            let loaded = options.credentials_file(&file).await;
            options = loaded.map_err(|cause| failure(format!("NATS_CREDS {file}: {cause}")))?;
        }
        if let Some(user) = setting("NATS_USER") {
            options = options.user_and_password(user, setting("NATS_PASSWORD").unwrap_or_default());
        }
        if let Some(token) = setting("NATS_TOKEN") {
            options = options.token(token);
        }
        if let Some(file) = setting("NATS_CA") {
            options = options.add_root_certificates(file.into());
        }
        if let Some((certificate, key)) = setting("NATS_CERT").zip(setting("NATS_KEY")) {
            options = options.add_client_certificate(certificate.into(), key.into());
        }
        let how = if self.allows_plain_text() { "" } else { " with TLS, which is required" };
        let connected = options.connect(&self.servers).await;
        connected.map_err(|cause| failure(format!("cannot connect{how}: {cause}")))
    }
}

/// Whether the server lets in whoever reaches it. It does not say whether it checks certificates, so
/// one that was shown ours is taken to.
pub(super) fn admits_anyone(client: &Client) -> bool {
    let server = client.server_info();
    !server.auth_required && (!server.tls_required || setting("NATS_CERT").is_none())
}

fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
