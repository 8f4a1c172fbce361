//! Growing an opening book.
