//! Zones, as in timed automata. A *valuation* gives each variable a whole number. A *zone* is the set
//! of valuations that satisfy an upper bound on the difference of every two variables.

pub const UNBOUNDED: i64 = i64::MAX / 4;

fn sum(a: i64, b: i64) -> i64 {
    if a == UNBOUNDED || b == UNBOUNDED {
        UNBOUNDED
    } else {
        a + b
    }
}

/// A zone as a difference-bound matrix. Its bounds are always the tightest that hold.
#[derive(Clone, Debug)]
pub struct Zone {
    size: usize,
    /// Row by row: row `a`, column `b` has the most that `a - b` can be.
    bounds: Vec<i64>,
}

impl Zone {
    /// A zone of `size` variables that are all equal.
    pub fn new(size: usize) -> Self {
        Self {
            size,
            bounds: vec![0; size * size],
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The most that `a - b` can be.
    pub fn bound(&self, a: usize, b: usize) -> i64 {
        self.bounds[a * self.size + b]
    }

    /// Whether some valuation has `a - b <= most`.
    pub fn allows(&self, a: usize, b: usize, most: i64) -> bool {
        sum(self.bound(b, a), most) >= 0
    }

    /// Keeps the valuations with `a - b <= most`. If there are none, returns false and changes nothing.
    pub fn constrain(&mut self, a: usize, b: usize, most: i64) -> bool {
        if !self.allows(a, b, most) {
            return false;
        }
        if most >= self.bound(a, b) {
            return true;
        }
        for row in 0..self.size {
            let through = sum(self.bound(row, a), most);
            if through < self.bound(row, b) {
                for column in 0..self.size {
                    let candidate = sum(through, self.bound(b, column));
                    let cell = &mut self.bounds[row * self.size + column];
                    *cell = candidate.min(*cell);
                }
            }
        }
        true
    }

    /// Lets a variable take any later value too.
    pub fn allow_later(&mut self, variable: usize) {
        self.bounds[variable * self.size..][..self.size].fill(UNBOUNDED);
        self.bounds[variable * self.size + variable] = 0;
    }

    /// Lets a variable take any earlier value too.
    pub fn allow_earlier(&mut self, variable: usize) {
        for row in (0..self.size).filter(|row| *row != variable) {
            self.bounds[row * self.size + variable] = UNBOUNDED;
        }
    }

    /// Adds any amount from `least` to `most` to a variable.
    pub fn shift(&mut self, variable: usize, least: i64, most: i64) {
        for other in (0..self.size).filter(|other| *other != variable) {
            self.bounds[variable * self.size + other] = sum(self.bound(variable, other), most);
            self.bounds[other * self.size + variable] = sum(self.bound(other, variable), -least);
        }
    }

    /// The zone whose variables are copies of these, in this order.
    pub fn select(&self, variables: &[usize]) -> Self {
        let mut bounds = Vec::with_capacity(variables.len() * variables.len());
        for &row in variables {
            let row = &self.bounds[row * self.size..][..self.size];
            bounds.extend(variables.iter().map(|&column| row[column]));
        }
        Self {
            size: variables.len(),
            bounds,
        }
    }

    /// Adds a variable that is equal to `original`, and returns it.
    pub fn copy(&mut self, original: usize) -> usize {
        let mut bounds = Vec::with_capacity((self.size + 1) * (self.size + 1));
        for row in (0..self.size).chain([original]) {
            bounds.extend_from_slice(&self.bounds[row * self.size..][..self.size]);
            bounds.push(self.bound(row, original));
        }
        *self = Self {
            size: self.size + 1,
            bounds,
        };
        self.size - 1
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.bounds
            .iter()
            .zip(&other.bounds)
            .all(|(own, other)| own >= other)
    }

    /// The pairs of variables on which this zone has the tighter bound.
    fn tighter_than(&self, other: &Self) -> impl Iterator<Item = (usize, usize)> {
        let cells = self
            .bounds
            .iter()
            .zip(&other.bounds)
            .enumerate()
            .filter(|(_, (own, other))| own < other);
        cells.map(|(cell, _)| (cell / self.size, cell % self.size))
    }

    /// Takes in `other` if the two together are exactly a zone. Returns whether it did.
    pub fn absorb(&mut self, other: &Self) -> bool {
        if self.includes(other) {
            return true;
        }
        let hull = |a: usize, b: usize| self.bound(a, b).max(other.bound(a, b));
        // The hull is the smallest zone around both.
        // It holds a point outside both only if it can break a bound of each at once.
        for (a, b) in self.tighter_than(other) {
            let breaks_both =
                |(c, d)| self.bound(a, b) + other.bound(c, d) + 2 <= sum(hull(a, d), hull(c, b));
            if other.tighter_than(self).any(breaks_both) {
                return false;
            }
        }
        for (own, other) in self.bounds.iter_mut().zip(&other.bounds) {
            *own = (*own).max(*other);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::Zone;

    const REACH: i64 = 3;

    fn random_zone(random: &mut fastrand::Rng) -> Zone {
        let mut zone = Zone::new(4);
        for variable in 1..4 {
            zone.shift(variable, 0, REACH);
        }
        for _ in 0..random.usize(..4) {
            let a = random.usize(..4);
            let b = random.usize(..4);
            zone.constrain(a, b, random.i64(-REACH..=REACH));
        }
        zone
    }

    fn points(zone: &Zone) -> std::collections::BTreeSet<[i64; 4]> {
        let side = REACH + 1;
        let all = (0..side.pow(3)).map(|n| [0, n % side, n / side % side, n / side / side]);
        all.filter(|point| {
            (0..16).all(|cell| point[cell / 4] - point[cell % 4] <= zone.bound(cell / 4, cell % 4))
        })
        .collect()
    }

    #[test]
    fn zones_merge_exactly_when_no_point_is_gained() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut merged = 0;
        for _ in 0..3000 {
            let mut one = random_zone(&mut random);
            let other = random_zone(&mut random);
            let union = &points(&one) | &points(&other);
            let bounds = one
                .bounds
                .iter()
                .zip(&other.bounds)
                .map(|(a, b)| *a.max(b))
                .collect();
            let hull_is_union = points(&Zone { size: 4, bounds }) == union;
            assert_eq!(one.absorb(&other), hull_is_union);
            merged += usize::from(hull_is_union);
        }
        assert!(
            (300..2700).contains(&merged),
            "both results are common, merged {merged}"
        );
    }
}
