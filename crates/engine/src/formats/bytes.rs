use super::Error;

/// Reads big-endian numbers from the front of a slice. Running out of bytes is an error.
pub(super) struct Reader<'a> {
    format: &'static str,
    pub rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(format: &'static str, bytes: &'a [u8]) -> Self {
        Self { format, rest: bytes }
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        let taken = self.rest.split_off(..count);
        taken.ok_or_else(|| self.damaged("the data ends too soon"))
    }

    pub fn damaged(&self, detail: &str) -> Error {
        Error::damaged(self.format, detail)
    }

    fn number(&mut self, width: usize) -> Result<u32, Error> {
        Ok(self.take(width)?.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    pub fn u8(&mut self) -> Result<u8, Error> {
        Ok(self.number(1)? as u8)
    }

    pub fn u16(&mut self) -> Result<u16, Error> {
        Ok(self.number(2)? as u16)
    }

    pub fn u32(&mut self) -> Result<u32, Error> {
        self.number(4)
    }
}
