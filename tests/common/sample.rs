//! Shorter runs of exhaustive tests, for valgrind.

/// One case in how many to try: every one, unless `THRONG_SAMPLE` is set.
pub fn one_in(few: usize) -> usize {
    if std::env::var_os("THRONG_SAMPLE").is_some() { few } else { 1 }
}
