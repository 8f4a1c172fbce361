//! Normalises times: the `[%emt]` command in comments, and the clock tags.

use std::time::Duration;

/// A move's time as comment commands: the standard `%emt`, which has whole seconds, and the exact `%seconds`.
pub fn elapsed_move_time(time: Duration) -> String {
    let whole = time.saturating_add(Duration::from_millis(500)).as_secs();
    format!("[%emt {}:{:02}:{:02}] [%seconds {:.3}]", whole / 3600, whole / 60 % 60, whole % 60, time.as_secs_f64())
}

/// Rewrites each `[%emt 0.100]` in a comment to the standard's `H:MM:SS` form.
pub(super) fn with_standard_times(comment: &str) -> String {
    const OPENING: &str = "[%emt ";
    let normalise = |rest: &str| {
        let (seconds, after) = rest.split_once(']')?;
        Some(elapsed_move_time(Duration::try_from_secs_f64(seconds.trim().parse().ok()?).ok()?) + after)
    };
    let mut parts = comment.split(OPENING);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, rest| text + &normalise(rest).unwrap_or_else(|| [OPENING, rest].concat()))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Normalises a `WhiteTime` or `BlackTime` to `H:MM` or `H:MM:SS`. Dots are accepted for the colons.
pub(super) fn used_time(text: &str) -> Option<String> {
    let fields: Vec<&str> = text.split([':', '.']).collect();
    let lengths: Vec<usize> = fields.iter().map(|field| if is_number(field) { field.len() } else { 0 }).collect();
    matches!(lengths[..], [1 | 2, 2] | [1 | 2, 2, 2]).then(|| fields.join(":"))
}

/// Removes the spaces from a `TimeControl`. Returns `None` if it does not follow the standard's grammar.
pub(super) fn time_control(text: &str) -> Option<String> {
    let is_period = |period: &str| match period.split_once(['/', '+']) {
        Some((first, second)) => is_number(first.trim()) && is_number(second.trim()),
        None => is_number(period.trim().strip_prefix('*').unwrap_or(period.trim())),
    };
    (text == "-" || text.split(':').all(is_period)).then(|| text.split_whitespace().collect())
}
