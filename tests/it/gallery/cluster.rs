//! A gallery on several machines, played by processes on this one.

pub mod rig;

use std::process::{Command, Stdio};

use engine::formats;
use engine::gallery::Submission;
use engine::gallery::cluster::Address;
use engine::matching::{Depth, Stage};
use rig::{Process, server, servers, workers};

use super::*;

#[test]
fn three_shards_give_the_list_of_one_file_or_name_the_one_that_is_missing() {
    // More prints than the last shortlist holds, so that it has to be cut across the shards.
    let scratch = with_minutiae(Stage::FullTrace.shortlist(Depth::Thorough) as u64 + 30);
    let (_server, hosts) = servers(&scratch, 1, "");
    let address = &format!("nats://{hosts}/lab");
    scratch.run(&["search", address, "m5.xyt"]).exits(1).says("has never been served");
    let shards = [("a.db", "1/3"), ("b.db", "2/3"), ("c.db", "3/3")];
    for (file, share) in shards {
        scratch.run(&["gallery", "copy", "g.db", file, "--shard", share]).exits(0);
    }
    let mut running = workers(&scratch, address, &shards);
    scratch.write_exemplars(0..2);
    scratch.write_latent(1);
    let results = ["g.db", address].map(|gallery| {
        scratch.run(&["enroll", gallery, "prints", "--subject", "Ann"]).exits(0);
        scratch.run(&["gallery", "rename", gallery, "m3", "M300x"]).exits(0);
        scratch.run(&["gallery", "rename", gallery, "m4", "f1"]).exits(1).says("already named");
        scratch.run(&["gallery", "remove", gallery, "m6"]).exits(0);
        let search = |args: &[&str]| scratch.run(&[&["search", gallery, "--csv"], args].concat());
        let by_image = search(&["latents", "--subject", "Ann"]).exits(0);
        assert_eq!(by_image.column(2), ["f1", "f0"]);
        (by_image.stdout, search(&["m5.xyt", "m6.xyt"]).exits(0).stdout, names(&scratch, gallery))
    });
    assert_eq!(results[0], results[1]);

    running.remove(1);
    let run = scratch.run(&["search", address, "m5.xyt", "--csv"]).exits(1);
    assert_eq!(run.says("shard 2/3").says("no worker").stdout, "");
}

#[test]
fn a_replica_catches_up_and_a_removed_print_leaves_the_log() {
    let scratch = with_minutiae(2);
    let (_server, hosts) = servers(&scratch, 1, "");
    let address = &format!("nats://{hosts}");
    scratch.write("late.db", scratch.read("g.db"));
    let first = workers(&scratch, address, &[("g.db", "1/1")]);
    // An original of several messages.
    let large = finger(0).rolled(0).print.pixels.to_rgb16().into();
    let large = formats::encode_image(formats::ImageFormat::Png, &large, Some(500.0)).unwrap();
    let large = [large, vec![7; 1_500_000], b"the end of the original".to_vec()].concat();
    let gallery = Gallery::open(address).unwrap();
    let done = gallery.enroll(&[Submission::bytes("large", &large[..])], &Progress::default());
    let id = done.unwrap().enrolled[0].id;
    scratch.run(&["unsolved", "add", address, "m1.xyt"]).exits(0);

    scratch.run(&["enroll", "g.db", "m0.xyt", "--practice"]).exits(1).says("replica");
    let join = |file, share| scratch.run(&["serve", file, address, "--shard", share]).exits(1);
    join("empty.db", "1/1").says("does not hold what this shard began with");
    scratch.run(&["gallery", "copy", "late.db", "empty.db", "--shard", "1/1024"]).exits(0);
    join("empty.db", "1/1").says("does not hold what this shard began with");
    join("empty.db", "1/2").says("number of shards is 1");
    join("empty.db", "2/2").says("number of shards is 1");
    drop(first);
    let second = workers(&scratch, address, &[("late.db", "1/1")]);
    assert!(gallery.original(id).unwrap() == large);
    assert_eq!(gallery.unsolved().unwrap()[0].name, "m1");

    gallery.remove(id).unwrap();
    let stored = scratch.path("server0/jetstream/$G/streams/ridgeline_gallery_1/msgs");
    for block in stored.read_dir().unwrap() {
        let bytes = std::fs::read(block.unwrap().path()).unwrap_or_default();
        assert!(!holds(&bytes, b"the end of the original") && !holds(&bytes, &large[9000..9032]));
    }
    drop((second, workers(&scratch, address, &[("g.db", "1/1")])));
    scratch.run(&["gallery", "detach", "g.db"]).exits(0);
    scratch.run(&["gallery", "remove", "g.db", "m0"]).exits(0);
    assert_eq!(names(&scratch, "g.db"), ["m1"]);
}

/// All that the first server keeps of shard 1's log.
fn log_bytes(scratch: &Scratch) -> Vec<u8> {
    let stored = scratch.path("server0/jetstream/$G/streams/ridgeline_gallery_1/msgs");
    let blocks = stored.read_dir().unwrap().map(|block| std::fs::read(block.unwrap().path()));
    blocks.flatten().flatten().collect()
}

#[test]
fn a_card_is_logged_once_and_leaves_with_its_last_finger() {
    let scratch = Scratch::new();
    let (_server, hosts) = servers(&scratch, 1, "");
    let address = &format!("nats://{hosts}");
    let first = workers(&scratch, address, &[("g.db", "1/1")]);
    let pixels = finger(0).rolled(0).print.pixels;
    let card = formats::encode_image(formats::ImageFormat::Png, &pixels, Some(500.0)).unwrap();
    scratch.write("card.png", [&card[..], b"the end of the card"].concat());
    let boxes =
        ["--box", "1=60,60,300,300", "--box", "2=150,150,300,300", "--box", "3=60,150,300,300"];
    scratch
        .run(&[&["enroll", address, "card.png"], &boxes[..]].concat())
        .exits(0)
        .says("3 enrolled");
    let copies =
        || log_bytes(&scratch).windows(19).filter(|text| text == b"the end of the card").count();
    assert_eq!(copies(), 1);

    scratch.run(&["gallery", "remove", address, "card-01", "card-03"]).exits(0);
    drop(first);
    let _late = workers(&scratch, address, &[("late.db", "1/1")]);
    scratch.run(&["gallery", "export", address, "card-02", "--out", "back.png"]).exits(0);
    assert!(scratch.read("back.png") == scratch.read("card.png"));
    scratch.run(&["gallery", "remove", address, "card-02"]).exits(0);
    assert_eq!(copies(), 0);
}

#[test]
fn a_mistyped_file_name_gives_no_short_list_and_yields_to_the_right_file() {
    let scratch = with_minutiae(8);
    let (_server, hosts) = servers(&scratch, 1, "");
    let address = &format!("nats://{hosts}");
    for (file, share) in [("a.db", "1/2"), ("b.db", "2/2")] {
        scratch.run(&["gallery", "copy", "g.db", file, "--shard", share]).exits(0);
    }
    let mut mistyped = workers(&scratch, address, &[("bb.db", "2/2")]).remove(0);
    mistyped.wait_for("there was no such file");
    let _first = workers(&scratch, address, &[("a.db", "1/2")]);
    let search = || scratch.run(&["search", address, "m1.xyt", "--csv"]);
    search().exits(1).says("shard 2/2 began with a file that did not exist");
    let _second = workers(&scratch, address, &[("b.db", "2/2")]);
    mistyped.wait_for("its log was replaced");
    search().exits(0).says("8 searched");
    scratch.run(&["serve", "aa.db", address, "--shard", "1/2"]).exits(1).says("no such file");
    assert!(!scratch.path("aa.db").exists());

    // Each shard has its own sequence, and a latent keeps its place in all of them.
    scratch.run(&["unsolved", "add", address, "m1.xyt"]).exits(0);
    let mates: Vec<_> =
        (0..6).map(|number| write_mate(&scratch, &format!("new{number}"), 1)).collect();
    scratch.run_on(&["enroll", address], &mates).exits(0);
    let leads = || scratch.run(&["unsolved", "leads", address, "--csv"]).exits(0).rows().len();
    assert_eq!(leads(), 6);
    scratch.run(&["unsolved", "reviewed", address, "m1"]).exits(0);
    assert_eq!(leads(), 0);
}

#[test]
fn killing_a_replica_and_a_server_loses_nothing() {
    let scratch = Scratch::new();
    let (mut servers, hosts) = servers(&scratch, 3, "");
    let address = &format!("nats://{hosts}/lab");
    let shards = [("a1.db", "1/2"), ("b1.db", "2/2"), ("a2.db", "1/2"), ("b2.db", "2/2")];
    let mut running = workers(&scratch, address, &shards);
    let files = scratch.write_minutiae(0..100);
    scratch.run_on(&["enroll", address], &files[..4]).exits(0);
    let (gallery, probe) = (Gallery::open(address).unwrap(), probe(&scratch, "m2.xyt"));

    let mut enroll = scratch.command(&["enroll", address]);
    enroll.args(&files).env("RAYON_NUM_THREADS", "1").stderr(Stdio::piped());
    let mut enrolling = enroll.spawn().unwrap();
    let (mut seen, mut ended) = (4, false);
    while !ended {
        ended = enrolling.try_wait().unwrap().is_some();
        let list = std::thread::scope(|scope| {
            let searching = scope.spawn(|| super::search(&gallery, &probe));
            std::thread::sleep(std::time::Duration::from_millis(5));
            if seen > 4 && running.len() == 4 {
                running.remove(0);
            } else if seen > 20 && servers.len() == 3 {
                servers.remove(0);
            }
            searching.join().unwrap().unwrap()
        });
        assert!(list.searched >= seen && list.candidates[0].entry.name == "m2");
        seen = list.searched;
    }
    Run::from(enrolling.wait_with_output().unwrap()).exits(0).says("96 enrolled");
    assert_eq!((seen, running.len(), servers.len()), (100, 3, 2));
    drop(workers(&scratch, address, &shards[..1]));
    gallery.summary().unwrap();
    assert_eq!(names(&scratch, "a1.db"), names(&scratch, "a2.db"));
}

#[test]
fn a_log_that_lost_its_end_in_a_power_cut_confirms_nothing() {
    let scratch = Scratch::new();
    let (running, hosts) = servers(&scratch, 1, "");
    let (address, files) = (&format!("nats://{hosts}"), scratch.write_minutiae(0..4));
    let mut worker = workers(&scratch, address, &[("g.db", "1/1")]).remove(0);
    let block = "server0/jetstream/$G/streams/ridgeline_gallery_1/msgs/1.blk";
    scratch.run_on(&["enroll", address], &files[..1]).exits(0);
    let on_disk = scratch.read(block);
    scratch.run_on(&["enroll", address], &files[1..3]).exits(0);
    drop(running);
    scratch.write(block, on_disk);
    _ = std::fs::remove_file(scratch.path(block).with_extension("idx"));
    let mut restarted = server(&scratch, "server0");
    restarted.wait_for("Server is ready");
    scratch.run_on(&["enroll", address], &files[3..]).exits(1);
    worker.wait_for("has lost changes");
    assert_eq!(names(&scratch, "g.db"), ["m0", "m1", "m2"]);
}

#[test]
fn only_loopback_may_do_without_tls() {
    let plain = |address: &str| address.parse::<Address>().unwrap().allows_plain_text();
    for address in ["nats://127.0.0.1:4222", "nats://localhost/lab", "nats://[::1]:1,127.0.0.2:2"] {
        assert!(plain(address), "{address}");
    }
    for address in [
        "tls://127.0.0.1",
        "nats://192.0.2.1",
        "nats://0.0.0.0",
        "nats://localhost.example",
        "nats://127.0.0.1.example",
        "nats://127.0.0.1:1,afis.example:2/lab",
    ] {
        assert!(!plain(address), "{address}");
    }
    for address in
        ["nats://", "ws://127.0.0.1", "nats://127.0.0.1/a.>", "nats://a:secret@127.0.0.1"]
    {
        assert!(!address.parse::<Address>().unwrap_err().to_string().contains("secret"));
    }
}

#[test]
fn tls_and_credentials_are_used_and_checked() {
    let scratch = with_minutiae(2);
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
                   -keyout key.pem -out cert.pem -subj /CN=test \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let mut openssl = Command::new("openssl");
    Run::from(openssl.args(request.split(' ')).current_dir(scratch.path("")).output().unwrap())
        .exits(0);
    let settings = "tls { cert_file: cert.pem, key_file: key.pem }\n\
                    authorization { user: examiner, password: made-up }";
    let (_server, hosts) = servers(&scratch, 1, settings);
    let address = &format!("tls://{hosts}");
    let command = |args: &[&str], authority: &str, password: &str| {
        let mut command = scratch.command(args);
        command.envs([
            ("NATS_CA", authority),
            ("NATS_USER", "examiner"),
            ("NATS_PASSWORD", password),
        ]);
        command
    };
    let mut serve = command(&["serve", "g.db", address], "cert.pem", "made-up");
    let mut worker = Process::start(&scratch, "worker", &mut serve);
    worker.wait_for("serving shard");
    let search = |authority, password| {
        Run::from(
            command(&["search", address, "m1.xyt", "--csv"], authority, password).output().unwrap(),
        )
    };
    assert_eq!(search("cert.pem", "made-up").exits(0).column(2), ["m1", "m0"]);
    search("cert.pem", "mistyped").exits(1).says("authorization");
    search("", "made-up").exits(1).says("cannot connect with TLS");

    let other = Scratch::new();
    let (_plain, hosts) = servers(&other, 1, "");
    other
        .run(&["gallery", "list", &format!("tls://{hosts}")])
        .exits(1)
        .says("cannot connect with TLS");
}

#[cfg(unix)]
#[test]
fn a_private_gallery_is_served_only_where_credentials_are_asked_for() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = with_minutiae(2);
    let set_mode = |mode| {
        std::fs::set_permissions(scratch.path("g.db"), PermissionsExt::from_mode(mode)).unwrap();
    };
    let (_open, hosts) = servers(&scratch, 1, "");
    let address = &format!("nats://{hosts}");
    set_mode(0o640);
    scratch.run(&["serve", "g.db", address]).exits(1).says("g.db is private").says("NATS_TOKEN");
    scratch.run(&["gallery", "list", address]).exits(1).says("never been served");
    set_mode(0o644);
    workers(&scratch, address, &[("g.db", "1/1")])[0].wait_for("every user of this computer");

    let other = Scratch::new();
    let (_guarded, hosts) = servers(&other, 1, "authorization { token: made-up }");
    scratch.run(&["gallery", "detach", "g.db"]).exits(0);
    set_mode(0o600);
    let mut serve = scratch.command(&["serve", "g.db", &format!("nats://{hosts}")]);
    Process::start(&scratch, "worker", serve.env("NATS_TOKEN", "made-up"))
        .wait_for("serving shard");
}
