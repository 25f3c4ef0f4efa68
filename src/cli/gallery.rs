use std::path::{Path, PathBuf};

use engine::formats::ResultKind;
use engine::gallery::{Checkup, Details, Entry, Gallery, Share, unused_details};
use engine::print::Position;
use engine::wording::counted;

use super::listing::{ENTRY_COLUMNS, entry_row, report_leads, report_problems};
use super::options::FilterArgs;
use super::{Console, Outcome};

/// List, change and copy a gallery's prints; check it, back it up or salvage it
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the prints in the order of their names
    List {
        gallery: PathBuf,
        #[command(flatten)]
        filter: FilterArgs,
    },
    /// Give a print another name
    Rename { gallery: PathBuf, print: String, new_name: String },
    /// Set the subject or finger of prints that are enrolled
    #[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
    Describe {
        gallery: PathBuf,
        #[arg(value_name = "PRINT", required_unless_present = "details")]
        prints: Vec<String>,
        #[arg(long, group = "what")]
        subject: Option<String>,
        #[arg(long, group = "what")]
        finger: Option<Position>,
        /// A table with the columns print, subject and finger
        #[arg(long, value_name = "FILE.csv", group = "what")]
        #[arg(conflicts_with_all = ["prints", "subject", "finger"])]
        details: Option<PathBuf>,
    },
    /// Erase prints, with their originals and all that was derived from them
    Remove {
        gallery: PathBuf,
        #[arg(required = true, value_name = "PRINT")]
        prints: Vec<String>,
    },
    /// Write a print's original file, exactly as it was received
    Export {
        gallery: PathBuf,
        print: String,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Add a gallery's prints to another, without extracting them again
    Copy {
        gallery: PathBuf,
        target: PathBuf,
        /// Copy only the prints that belong to this shard
        #[arg(long, value_name = "K/N", default_value_t = Share::WHOLE)]
        shard: Share,
    },
    /// Read everything against its checksums, name any damage, and repair what is derived
    Check { gallery: PathBuf },
    /// Write a checked copy to a new file. Others may go on using the gallery
    Backup { gallery: PathBuf, target: PathBuf },
    /// Copy all that is intact in a damaged gallery to a new file, and name what is lost
    Salvage { gallery: PathBuf, target: PathBuf },
    /// Check every original against its hash, and extract it again
    Rebuild { gallery: PathBuf },
    /// Give the space of removed prints back to the disk
    Compact { gallery: PathBuf },
    /// Turn the file of a replica that is no longer served into an ordinary gallery
    Detach { gallery: PathBuf },
}

pub fn run(args: Args, console: &Console) -> Outcome {
    match args.action {
        Action::List { gallery, filter } => list(&Gallery::open(gallery)?, filter, console),
        Action::Rename { gallery, print, new_name } => {
            let gallery = Gallery::open(gallery)?;
            on_print(&gallery, &print, console, |entry| Ok(gallery.rename(entry.id, &new_name)?))
        }
        Action::Describe { gallery, details: Some(table), .. } => {
            unused_details(&table).inspect(|text| console.warn(table.display(), text));
            let gallery = Gallery::open(gallery)?;
            let (count, refused) = console
                .working("Describing", |progress| gallery.describe_from(&table, progress))?;
            refused.iter().for_each(|row| console.refuse(&row.name, &row.cause));
            console.note(format_args!("{} described", counted(count, "print")));
            Ok(())
        }
        Action::Describe { gallery, prints, subject, finger, details: None } => {
            let (gallery, typed) = (Gallery::open(gallery)?, Details { subject, finger });
            prints.iter().try_for_each(|name| {
                on_print(&gallery, name, console, |entry| {
                    Ok(gallery.describe(entry.id, &typed.or(&entry.details))?)
                })
            })
        }
        Action::Remove { gallery, prints } => remove(&Gallery::open(gallery)?, &prints, console),
        Action::Export { gallery, print, out } => {
            super::inputs::protect(&gallery, &out)?;
            let gallery = Gallery::open(gallery)?;
            on_print(&gallery, &print, console, |entry| {
                Ok(console.overwrite.write(
                    &out,
                    ResultKind::Print,
                    &gallery.original(entry.id)?,
                )?)
            })
        }
        Action::Copy { gallery, target, shard } => copy(&gallery, &target, shard, console),
        Action::Check { gallery } => {
            let gallery = Gallery::open(gallery)?;
            report_checkup(
                console,
                gallery.location(),
                &console.working("Checking", |p| gallery.check(p))?,
            );
            Ok(())
        }
        Action::Backup { gallery, target } => {
            let gallery = Gallery::open(gallery)?;
            let checkup =
                console.working("Backing up", |progress| gallery.backup(&target, progress))?;
            report_checkup(console, target.display(), &checkup);
            Ok(())
        }
        Action::Salvage { gallery, target } => {
            let done = console.working("Salvaging", |p| Gallery::salvage(&gallery, &target, p))?;
            done.warnings.iter().for_each(|notice| console.warn(&notice.name, &notice.cause));
            done.lost.iter().for_each(|notice| console.fault(format_args!("lost {notice}")));
            console.note(format_args!("{}: {done}", target.display()));
            Ok(())
        }
        Action::Rebuild { gallery } => {
            let gallery = Gallery::open(gallery)?;
            for failed in console.working("Extracting", |progress| gallery.rebuild(progress))? {
                console.refuse(failed.name, failed.cause);
            }
            Ok(())
        }
        Action::Compact { gallery } => {
            Ok(console.working("Compacting", |_| Gallery::open(gallery)?.compact())?)
        }
        Action::Detach { gallery } => Ok(Gallery::open(gallery)?.detach()?),
    }
}

fn report_checkup(console: &Console, file: impl std::fmt::Display, checkup: &Checkup) {
    checkup.damaged.iter().for_each(|notice| console.fault(notice));
    console.note(format_args!("{file}: {checkup}"));
}

/// Acts on the print of exactly this name: a near miss must never be changed or erased.
fn on_print(
    gallery: &Gallery,
    name: &str,
    console: &Console,
    act: impl FnOnce(Entry) -> Outcome,
) -> Outcome {
    match gallery.find(name)? {
        Some(entry) if entry.name == name => drop(console.accept(name, act(entry))),
        Some(near) => console.refuse(name, format!("no such print, but there is {}", near.name)),
        None => console.refuse(name, "no such print"),
    }
    Ok(())
}

fn list(gallery: &Gallery, filter: FilterArgs, console: &Console) -> Outcome {
    let filter = filter.filter();
    let entries = gallery.entries(&filter, 0, usize::MAX)?;
    console.note(format_args!("{}; {filter}; {} listed", gallery.summary()?, entries.len()));
    let mut table = console.table(ENTRY_COLUMNS);
    entries.iter().try_for_each(|entry| entry_row(&mut table, entry))?;
    Ok(table.finish()?)
}

fn remove(gallery: &Gallery, names: &[String], console: &Console) -> Outcome {
    for name in names {
        on_print(gallery, name, console, |entry| {
            match gallery.remove(entry.id)?.join(", ").as_str() {
                "" => console.note(format_args!("removed {name} and its original")),
                rest => console.note(format_args!("removed {name}; its original stays for {rest}")),
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path, share: Share, console: &Console) -> Outcome {
    let from = Gallery::open(from)?;
    let to = from.open_for_copy(to)?;
    let before = to.summary()?;
    let done = console.working("Copying", |progress| from.copy_to(&to, share, progress))?;
    report_problems(console, &done);
    console.note(format_args!("{done}. {}", to.summary()?));
    // In a merge, the prints of each side meet the latents of the other.
    if before.prints + before.unsolved > 0 {
        report_leads(console, &console.working("Unsolved latents", |p| to.leads(None, p))?);
    }
    Ok(())
}
