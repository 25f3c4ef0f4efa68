use egui::Key;

use super::*;
use crate::gallery::cluster::rig;

#[test]
fn a_served_gallery_is_searched_browsed_and_extended() {
    let scratch = Scratch::new();
    drop(gallery_of(&scratch, 16..18));
    let (_servers, hosts) = rig::servers(&scratch, 1, "");
    let address = format!("nats://{hosts}/city");
    let _workers = rig::workers(&scratch, &address, &[("prints.gallery", "1/1")]);

    let mut window = Window::open(Some(&marked_latent(&scratch)));
    let connect = |window: &mut Window, address: &str| {
        window.click("Connect to a server…").fill("Address", address).press(Key::Enter);
    };
    connect(window.click("Search this mark"), &format!("nats://me:secret@{hosts}/city"));
    assert!(window.shows("No gallery is open") && !window.shows("secret"));
    connect(window.click("Dismiss"), &address);
    assert!(window.click("Reveal names").shows("Rank 1: finger-17"));
    assert_eq!(window.case().searches[0].1.gallery, address);

    window.click("Gallery").drop_files(&[rolled(&scratch, 18)]).click("Start enrolling");
    assert!(
        window.click("finger-18").shows("3 prints") && window.query_by_label("Print").is_some()
    );
}
