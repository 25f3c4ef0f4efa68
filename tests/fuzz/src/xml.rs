use engine::formats;
use engine::formats::ansi_nist::Response;

use crate::xml_specimens::{candidate_list, card, hit, marked_request};
use crate::{Target, stripes, write_and_read_back};

pub const TARGET: Target = Target { name: "xml", seeds, check };

fn seeds() -> Vec<Vec<u8>> {
    let print = stripes("", 4, 4).pixels.to_luma8();
    let prints = [(2, &print), (3, &print)];
    let all = [marked_request(), hit("7", 1, "A", &prints), candidate_list(&prints), card(&print)];
    all.map(String::into_bytes).to_vec()
}

fn check(bytes: &[u8]) {
    if let Ok(Some(response)) = Response::read("file", bytes, None) {
        let mut prints = response.candidates.iter().flat_map(|candidate| &candidate.prints);
        assert!(prints.all(|&print| print < response.items.len()));
    }
    formats::decode("file", bytes, None).iter().flatten().for_each(write_and_read_back);
}
