/// The stretches into which a [`ToneTable`] divides the tones.
const STRETCHES: usize = 4096;

/// A function of a tone from 0 to 1, tabulated, so that a pixel costs no logarithm or power.
pub struct ToneTable(Box<[[f32; 2]; STRETCHES]>);

impl ToneTable {
    pub fn of(function: impl Fn(f32) -> f32) -> Self {
        let at = |index: usize| function(index as f32 / STRETCHES as f32);
        Self(Box::new(std::array::from_fn(|index| [at(index), at(index + 1) - at(index)])))
    }

    /// Tones beyond the ends count as the ends.
    #[inline(always)]
    pub fn at(&self, tone: f32) -> f32 {
        let place = tone.clamp(0.0, 1.0) * STRETCHES as f32;
        let index = super::simd::nearest_bits(place - 0.5).clamp(0, STRETCHES as i32 - 1);
        let [start, rise] = self.0[index as usize];
        start + rise * (place - index as f32)
    }
}
