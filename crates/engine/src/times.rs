//! Times as the protocols write them.

use std::time::Duration;

use flipside_player::Clock;

/// Reads a number of seconds. A clock that has run out may be negative.
pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    // Longer than any game, and short enough for a `Duration`.
    const MAX_SECONDS: f64 = 1e8;
    let seconds = text.trim().parse::<f64>().ok().filter(|seconds| seconds.is_finite());
    let seconds = seconds.ok_or_else(|| format!("{text:?} is not a number of seconds"))?;
    Ok(Duration::from_secs_f64(seconds.clamp(0.0, MAX_SECONDS)))
}

/// Reads a GGF time: `90`, `1:30` or `0:01:30`, before any slash or comma.
pub(crate) fn ggf_time(text: &str) -> Option<Duration> {
    let mut parts = text.split(['/', ',']).next()?.split(':');
    parts.try_fold(Duration::ZERO, |total, part| {
        total.checked_mul(60)?.checked_add(seconds(part).ok()?)
    })
}

/// Reads a GGF clock: its time, and any increment after a slash. One of zero is no clock.
pub(crate) fn ggf_clock(text: &str) -> Option<Clock> {
    let left = ggf_time(text).filter(|time| !time.is_zero())?;
    let increment = text.split('/').nth(1).and_then(ggf_time);
    Some(Clock::with_increment(left, increment.unwrap_or_default()))
}

/// A time as an engine is told it: rounded down, to milliseconds or to the whole seconds that both
/// protocols ask for.
pub(crate) fn written(time: Duration, has_fractions: bool) -> String {
    match has_fractions {
        true => format!("{}.{:03}", time.as_secs(), time.subsec_millis()),
        false => time.as_secs().to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_ggf_times() {
        let read = |text| ggf_time(text).map(|time| time.as_secs_f64());
        assert_eq!(read("15:00//02:00"), Some(900.0));
        assert_eq!(read("1:00:01.5"), Some(3601.5));
        assert_eq!([read(""), read("soon"), read("NaN")], [None; 3]);
        let increment = |text| ggf_clock(text).map(|clock| clock.increment.as_millis());
        assert_eq!(
            ["5:00//2:00", "5:00,N0/0:02,N0/", "1/0.01", "0/5"].map(increment),
            [Some(0), Some(2000), Some(10), None]
        );
    }
}
