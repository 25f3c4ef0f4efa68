//! Keys, the roster, and signatures that OpenSSH checks.

use casework::{Agreement, Error, Keyring, Settings, Signed, Standing, Steps, Trust};

use super::file::append_entry_as;
use super::review::{signed_case, verified};
use super::*;
use crate::support::{Run, Scratch};

#[test]
fn a_key_opens_with_its_passphrase_and_a_lost_one_is_replaced_but_kept() {
    let scratch = Scratch::new();
    let keyring = Keyring::new(&scratch.path(""));
    refused(keyring.create("Ann Lee", "short"), "at least 8");
    let first = keyring.create("Ann  Lee ", "correct horse").unwrap().public().unwrap();
    refused(keyring.unlock("Ann Lee", "wrong horse"), "passphrase");
    let unlocked = keyring.unlock("ann lee", "correct horse").unwrap();
    assert_eq!((unlocked.name(), unlocked.public().unwrap()), ("Ann Lee", first.clone()));
    keyring.create("Ann Lee", "another horse").unwrap();
    assert_ne!(keyring.public("Ann Lee").unwrap().trim(), first);
    assert_eq!(scratch.path("keys").read_dir().unwrap().count(), 3);
}

#[test]
fn casework_needs_a_key_and_practice_does_not() {
    for (purpose, needs_key) in [(Purpose::Casework, true), (Purpose::Practice, false)] {
        let mut case = Case::new("A", purpose).unwrap();
        let mark = case.add_latent(evidence("smudge", 9.0)).unwrap();
        case.edit(mark, Edit::Value(Some(Value::NoValue))).unwrap();
        assert_eq!(case.sign(mark, "", None).is_err(), needs_key);
    }
}

#[test]
fn a_second_signature_counts_only_under_a_key_that_the_roster_gives_to_another_person() {
    let (scratch, (mut case, mark, listed)) =
        (Scratch::new(), signed_case(Conclusion::Identification));
    let hers = verified(&mut case, "Made Up", &[(listed[0], Conclusion::Identification)]);
    case.merge(&hers).unwrap();
    assert_eq!(case.standing(mark), Standing::Unconfirmed);
    tells(
        &report_of(&case),
        &["Standing: Second signature, signer not confirmed", "the key is not on the roster"],
    );

    let both = roster(&["First Examiner", "Made Up"]);
    let (mut alias, mut retired_before, mut retired_after) =
        (both.clone(), both.clone(), both.clone());
    alias.roster[1].name = "first examiner".into();
    retired_before.roster[1].retired = "2001-01-01T00:00:00Z".parse().ok();
    retired_after.admit(&Key::generate("Made Up").unwrap().public().unwrap()).unwrap();
    assert!(retired_after.roster[1].retired.is_some());
    for (profile, agreement) in [
        (roster(&["Made Up"]), Agreement::Unconfirmed),
        (alias, Agreement::SameExaminer),
        (retired_before, Agreement::Unconfirmed),
        (retired_after, Agreement::Agrees),
        (both, Agreement::Agrees),
    ] {
        case.apply(Command::Adopt(profile)).unwrap();
        assert_eq!(case.agreement(&case.returned[0]), agreement);
    }
    case.save(&scratch.path("c")).unwrap();
    let row = scratch.run(&["verify", "c", "--csv"]).exits(0).rows().remove(0);
    assert_eq!([&row[1], &row[5]], ["Verified", "the roster gives the key to First Examiner"]);
    roster(&["First Examiner"]).write(&scratch.path("true.ridgelab")).unwrap();
    let run = scratch.run(&["verify", "c", "--csv", "--profile", "true.ridgelab"]).exits(0);
    assert_eq!(run.column(1), ["Second signature, signer not confirmed"]);
}

#[test]
fn ssh_keygen_accepts_exported_opinions_and_rejects_an_altered_one() {
    let (scratch, (mut case, _, listed)) =
        (Scratch::new(), signed_case(Conclusion::Identification));
    let hers = verified(&mut case, "Stranger", &[(listed[0], Conclusion::Identification)]);
    case.merge(&hers).unwrap();
    let mut profile = roster(&["First Examiner"]);
    profile.admit(&Key::generate("First Examiner").unwrap().public().unwrap()).unwrap();
    case.apply(Command::Adopt(profile)).unwrap();
    case.save(&scratch.path("c")).unwrap();
    scratch.run(&["verify", "c", "--export", "out"]).exits(0).says("2 signed opinions");
    let check = || -> Run {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-e", "checks.txt"]).current_dir(scratch.path("out")).output().unwrap().into()
    };
    let fingerprint = &case.opinions[0].seal.as_ref().unwrap().fingerprint;
    tells(
        &check().exits(0).stdout,
        &[&format!("signature for First.Examiner with ED25519 key {fingerprint}")],
    );
    let text = String::from_utf8(scratch.read("out/opinion-1.txt")).unwrap();
    tells(
        &text,
        &["Suspect 0", "Identification", "as seen", &case.originals[1].sha256.to_string()],
    );
    scratch.write("out/opinion-1.txt", text.replace("Suspect 0", "Suspect 1"));
    check().exits(255).says("verification failed");
    scratch.run(&["verify", "c", "--export", "out"]).exits(1).says("left alone");
}

#[test]
fn a_signed_entry_cannot_be_reworded_or_moved_even_with_every_hash_made_again() {
    for (subject, is_moved, opens) in
        [("Suspect 0", false, true), ("Suspect 1", false, false), ("Suspect 0", true, false)]
    {
        let (scratch, (mut case, mark, listed)) = (Scratch::new(), searched_case());
        conclude(&mut case, mark, listed[0], Conclusion::Identification);
        let mut signed = case.clone();
        sign(&mut signed, mark);
        if is_moved {
            relabel(&mut case, listed[0], "Bo Roe", "");
        }
        case.save(&scratch.path("a.ridgecase")).unwrap();
        let (stamp, seal) = (&signed.opinions[0].stamp, signed.opinions[0].seal.as_ref().unwrap());
        let (text, signature) =
            (seal.text.replace("Suspect 0", subject), Some(seal.signature.clone()));
        append_entry_as(
            &scratch,
            &case,
            stamp,
            Command::SignStatement(Signed { mark, text, signature }),
        );
        let opened = Case::open(&scratch.path("a.ridgecase"), "");
        assert_eq!(matches!(opened, Err(Error::Damaged(_))), !opens);
        assert!(opened.iter().all(|it| it.trust(Some(seal), stamp) == Trust::NoRoster));
    }
}

#[test]
fn a_profile_sets_the_rules_and_a_faulty_one_is_refused_by_name() {
    let (scratch, (mut case, ..)) = (Scratch::new(), searched_case());
    let text = "\u{feff}(laboratory: \"County\",\r\n address: \"1 High St\", steps: Five, withhold_help: true)";
    case.apply(Command::Adopt(Profile::read(&scratch.write("a", text)).unwrap())).unwrap();
    assert_eq!((case.settings.steps, case.settings.withhold_help), (Steps::Five, true));
    tells(&report_of(&case), &["County\n1 High St"]);
    let looser = Settings { withhold_help: false, ..case.settings.clone() };
    refused(case.apply(Command::Settings(looser)), "profile sets that rule");
    refused(Profile::read(&scratch.write("b", "(witold_help: true)")), "witold_help");
    refused(
        Profile::read(&scratch.write("c", "(roster: [(name: \"A\", key: \"x\")])")),
        "no OpenSSH public key",
    );
    refused(roster(&["A"]).admit(&key("A").public().unwrap()), "only once");
}
