//! Signed opinions as files that `ssh-keygen` checks without this program.

use std::path::Path;

use engine::formats;
use jiff::Timestamp;

use super::keys::NAMESPACE;
use crate::{Case, Error, Member, Seal, Stamp};

/// A name as `ssh-keygen` and any shell take it, where commas and stars have meanings.
fn principal(member: &Member) -> String {
    member.name.trim().replace(|letter: char| !letter.is_alphanumeric(), ".")
}

fn ssh_time(time: Timestamp) -> impl std::fmt::Display {
    time.strftime("%Y%m%d%H%M%SZ")
}

fn allowed_signer(member: &Member) -> String {
    let until = member.retired.map(|time| format!(",valid-before=\"{}\"", ssh_time(time)));
    let (name, until, key) = (principal(member), until.unwrap_or_default(), member.bare_key());
    format!("{name} namespaces=\"{NAMESPACE}\"{until} {key}\n")
}

impl Case {
    /// Writes each opinion that a key signed with its signature, the roster as `allowed_signers`,
    /// and the commands that check them. Gives the number of opinions.
    pub fn export_opinions(&self, folder: &Path) -> Result<usize, Error> {
        let own = self.opinions.iter().map(|it| ("opinion", it.seal.as_deref(), Some(&it.stamp)));
        let returned =
            self.returned.iter().map(|it| ("verification", it.seal.as_deref(), it.signed.as_ref()));
        let sealed = own.chain(returned).filter_map(|(kind, seal, at)| Some((kind, seal?, at?)));
        let (mut files, mut commands) = (Vec::new(), Vec::new());
        for (number, (kind, seal, stamp)) in (1..).zip(sealed) {
            let name = format!("{kind}-{number}.txt");
            commands.push(self.check_command(&name, seal, stamp));
            files.extend([
                (format!("{name}.sig"), seal.signature.clone()),
                (name, seal.text.clone()),
            ]);
        }
        if commands.is_empty() {
            return Err(Error::Refused("no opinion in this case was signed with a key"));
        }
        let roster = self.profile.iter().flat_map(|profile| &profile.roster);
        files.push(("allowed_signers".into(), roster.map(allowed_signer).collect()));
        files.push(("checks.txt".into(), commands.concat()));
        std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
        for (name, text) in &files {
            let path = folder.join(name);
            if std::fs::read(&path).is_ok_and(|there| there != text.as_bytes()) {
                return Err(Error::Occupied(path));
            }
        }
        for (name, text) in files {
            formats::write_atomic(&folder.join(name), text.as_bytes())?;
        }
        Ok(commands.len())
    }

    fn check_command(&self, file: &str, seal: &Seal, stamp: &Stamp) -> String {
        let rest = format!("-n {NAMESPACE} -s {file}.sig < {file}\n");
        match self.profile.as_ref().and_then(|profile| profile.member(&seal.key)) {
            Some(member) => format!(
                "ssh-keygen -Y verify -f allowed_signers -I {} -O verify-time={} {rest}",
                principal(member),
                ssh_time(stamp.time)
            ),
            None => format!(
                "# The key is not on the roster, so this shows only that the text is unaltered.\n\
                 ssh-keygen -Y check-novalidate {rest}"
            ),
        }
    }
}
