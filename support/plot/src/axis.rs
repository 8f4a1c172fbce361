//! A chart's axis: its range of values, and its ticks.

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    min: f64,
    max: f64,
    /// Ticks are no closer than this.
    min_step: f64,
}

impl Axis {
    /// An axis that spans all the finite `values`.
    pub fn over(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let bounds = finite.map(|value| (value, value)).reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)));
        let (min, max) = bounds.unwrap_or_default();
        Self { min, max: if max > min { max } else { min + 1.0 }, min_step: 0.0 }
    }

    /// The same axis with ticks at whole numbers only.
    pub fn whole(self) -> Self {
        Self { min_step: 1.0, ..self }
    }

    /// The same axis with some padding at both ends.
    pub fn padded(self) -> Self {
        let padding = (self.max - self.min) / 12.0;
        Self { min: self.min - padding, max: self.max + padding, ..self }
    }

    /// A value's position along the axis, from 0 to 1. Values outside the range are clamped.
    pub(crate) fn fraction(self, value: f64) -> f64 {
        (value.clamp(self.min, self.max) - self.min) / (self.max - self.min)
    }

    /// A handful of round values, each with its label.
    pub(crate) fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        let rough = ((self.max - self.min) / 6.0).max(self.min_step);
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= rough).unwrap_or(10.0) * power;
        let decimals = (-step.log10()).ceil() as usize;
        let multiples = (self.min / step).ceil() as i64..=(self.max / step).floor() as i64;
        multiples.map(move |tick| tick as f64 * step).map(move |value| (value, format!("{value:.decimals$}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_at_any_scale() {
        assert_eq!(labels(Axis::over([-35.0, 70.0, f64::INFINITY])), "-20 0 20 40 60");
        assert_eq!(labels(Axis::over([0.0301, 0.0345])), "0.031 0.032 0.033 0.034");
        assert_eq!(labels(Axis::over([1.0, 3.0]).whole()), "1 2 3");
        assert_eq!(labels(Axis::over([f64::NAN]).whole()), "0 1");
    }
}
