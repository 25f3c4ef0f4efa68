//! Whether a JPEG holds every block of its image. Where the data stops early or a piece is missing,
//! a decoder fills in grey and says nothing.

use super::huffman::{Code, LONGEST_CODE, marker, unstuffed, window};
use super::jpeg::{HUFFMAN, LOSSLESS_FRAME, RESTART_INTERVAL, SCAN, damaged, segments};
use super::pixels::check_size;
use crate::formats::Error;
use crate::formats::bytes::Reader;

const PROGRESSIVE_FRAME: u8 = 0xC2;
const RESTARTS: std::ops::RangeInclusive<u16> = 0xFFD0..=0xFFD7;

/// The Huffman tables for the first coefficient of a block, and then those for the rest.
type Tables<'a> = [Option<&'a [u8]>; 8];

struct Frame {
    size: [usize; 2],
    is_progressive: bool,
    channels: Vec<Channel>,
}

struct Channel {
    id: u8,
    /// Its blocks across and down in a unit of all the channels.
    sampling: [usize; 2],
    is_counted: bool,
}

/// The blocks of one channel in a unit of a scan, and their codes.
struct Blocks {
    count: usize,
    first: Code,
    /// A progressive JPEG leaves the rest to later scans.
    rest: Option<Code>,
}

fn cut_short() -> Error {
    damaged("a part of the image is missing from the file")
}

/// Counts the blocks in the first scan of each channel. Other faults are left for the decoder.
pub(super) fn check_filled(bytes: &[u8]) -> Result<(), Error> {
    let (mut frame, mut tables, mut interval) = (None, Tables::default(), 0);
    for (kind, place) in segments(bytes) {
        let mut content = Reader::new("JPEG", &bytes[place.clone()]);
        match (kind, &mut frame) {
            (0xC0..=PROGRESSIVE_FRAME, None) => frame = Some(Frame::read(kind, content)?),
            (LOSSLESS_FRAME, None) => return Ok(()),
            (HUFFMAN, _) => {
                while let [number, ref table @ ..] = *content.rest {
                    let symbols: usize = table.iter().take(LONGEST_CODE).map(|&n| n as usize).sum();
                    let Ok(table) = content.take(1 + LONGEST_CODE + symbols) else { break };
                    tables[usize::from((number >> 2 & 4) | (number & 3))] = Some(&table[1..]);
                }
            }
            (RESTART_INTERVAL, _) => interval = content.u16()?.into(),
            (SCAN, Some(frame)) => {
                if let Some((units, blocks)) = frame.first_scan(content, &tables)? {
                    let data = Reader::new("JPEG", &bytes[place.end..]);
                    check_units(data, &blocks, units, interval)?;
                }
                if frame.channels.iter().all(|channel| channel.is_counted) {
                    return Ok(());
                }
            }
            _ => {}
        }
    }
    frame.map_or(Ok(()), |_| Err(cut_short()))
}

impl Frame {
    fn read(kind: u8, mut header: Reader) -> Result<Self, Error> {
        let (_depth, height, width) = (header.u8()?, header.u16()?, header.u16()?);
        check_size(width.into(), height.into())?;
        let count = usize::from(header.u8()?.min(4));
        let channel = |&[id, both, _]: &[u8; 3]| Channel {
            id,
            sampling: [both >> 4, both & 15].map(|blocks| blocks.clamp(1, 4).into()),
            is_counted: false,
        };
        Ok(Self {
            size: [width, height].map(usize::from),
            is_progressive: kind == PROGRESSIVE_FRAME,
            channels: header.take(3 * count)?.as_chunks().0.iter().map(channel).collect(),
        })
    }

    /// The number of units in a scan and the blocks in each. `None` if it brings no new channel, or
    /// relies on the standard's own tables, as a frame of a video does.
    fn first_scan(
        &mut self,
        mut header: Reader,
        tables: &Tables,
    ) -> Result<Option<(usize, Vec<Blocks>)>, Error> {
        let count = usize::from(header.u8()?.min(4));
        let (members, first_coefficient) = (header.take(2 * count)?, header.u8()?);
        let is_new = |id| self.channels.iter().any(|own| own.id == id && !own.is_counted);
        if !members.chunks(2).any(|member| is_new(member[0]))
            || self.is_progressive && first_coefficient > 0
        {
            return Ok(None);
        }
        let most = |axis: usize| self.channels.iter().map(|own| own.sampling[axis]).max();
        let most = [0, 1].map(|axis| most(axis).unwrap_or(1));
        let code = |number: u8| {
            let table = tables[usize::from(number)];
            table.map(|table| Code::read(&mut Reader::new("JPEG", table))).transpose()
        };
        let (mut unit, mut alone) = (Vec::new(), [1, 1]);
        for &[id, numbers] in members.as_chunks().0 {
            let channel = self.channels.iter_mut().find(|own| own.id == id && !own.is_counted);
            let channel = channel.ok_or_else(|| damaged("a scan names a channel wrongly"))?;
            channel.is_counted = true;
            // A channel that has a scan to itself comes a block at a time.
            let mut blocks = channel.sampling;
            if count == 1 {
                std::mem::swap(&mut alone, &mut blocks);
            }
            let rest = if self.is_progressive { None } else { code(4 + numbers % 4)? };
            let first = code(numbers >> 4 & 3)?.filter(|_| self.is_progressive || rest.is_some());
            unit.push(first.map(|first| Blocks { count: blocks[0] * blocks[1], first, rest }));
        }
        let along = |axis: usize| (self.size[axis] * alone[axis]).div_ceil(8 * most[axis]);
        Ok(Some(along(0) * along(1)).zip(unit.into_iter().collect()))
    }
}

/// Fails unless `stream` has `units`, with a restart marker after each `interval` that is not 0.
fn check_units(
    mut stream: Reader,
    unit: &[Blocks],
    units: usize,
    interval: usize,
) -> Result<(), Error> {
    // Some cameras leave off the last bits, so the last unit is not asked for.
    let mut wanted = units - 1;
    while wanted > 0 {
        let mut data = unstuffed(&mut stream)?;
        let end = data.len() * 8;
        data.extend([0xFF; 8]);
        let (run, mut at) = (if interval == 0 { wanted } else { interval.min(wanted) }, 0);
        for blocks in (0..run).flat_map(|_| unit) {
            for _ in 0..blocks.count {
                at = blocks.after(&data, at).filter(|&at| at <= end).ok_or_else(cut_short)?;
            }
        }
        wanted -= run;
        if wanted > 0 && !marker(&mut stream).is_ok_and(|next| RESTARTS.contains(&next)) {
            return Err(cut_short());
        }
    }
    Ok(())
}

impl Blocks {
    /// Where the block that begins at the bit `at` ends.
    fn after(&self, data: &[u8], mut at: usize) -> Option<usize> {
        // A symbol's high half counts the zeros before a value, and its low half the value's bits.
        let mut next = |code: &Code| {
            let [symbol, length] = code.first_of(window(data, at));
            at += usize::from(length + (symbol & 15));
            (length > 0).then_some(symbol)
        };
        next(&self.first)?;
        let mut coefficients = 1;
        while let (Some(code), ..64) = (&self.rest, coefficients) {
            match next(code)? {
                symbol if symbol & 15 == 0 && symbol != 0xF0 => break,
                symbol => coefficients += 1 + (symbol >> 4),
            }
        }
        Some(at)
    }
}
