//! The flag of every command that reads users' text files.

use damier_pdn::text::Encoding;

#[derive(clap::Args, Clone, Copy, Default)]
pub struct EncodingFlag {
    /// The encoding of the text files that are read, such as utf-8 or windows-1251 [default: guessed]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl EncodingFlag {
    pub fn get(self) -> Encoding {
        self.encoding.unwrap_or_default()
    }
}
