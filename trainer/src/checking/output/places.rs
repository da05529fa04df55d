//! Lines and columns, from offsets.

pub struct Places {
    /// In characters.
    line_starts: Vec<usize>,
}

impl Places {
    /// A line ends with LF, CRLF or CR.
    pub fn new(text: &str) -> Self {
        let ends_line = |&(_, (byte, char)): &(usize, (usize, char))| {
            char == '\n' || (char == '\r' && !text[byte..].starts_with("\r\n"))
        };
        let ends = text.char_indices().enumerate().filter(ends_line);
        Self {
            line_starts: [0].into_iter().chain(ends.map(|(position, _)| position + 1)).collect(),
        }
    }

    /// Both count from 1.
    pub fn of(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (line, offset - self.line_starts[line - 1] + 1)
    }
}
