//! Disjoint sets.

/// Disjoint sets of numbers. Each set's root is its lowest member.
#[derive(Clone, Debug)]
pub(super) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub(super) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub(super) fn separate(&mut self) {
        self.0.iter_mut().zip(0..).for_each(|(parent, member)| *parent = member);
    }

    /// After [`Self::flatten`], the root. A number out of range is its own.
    #[inline]
    pub(super) fn parent(&self, member: u32) -> u32 {
        self.0.get(member as usize).copied().unwrap_or(member)
    }

    pub(super) fn root(&mut self, mut member: u32) -> u32 {
        while self.parent(member) != member {
            let grandparent = self.parent(self.parent(member));
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub(super) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Points every member straight at its root. One pass does, since parents come first.
    pub(super) fn flatten(&mut self) {
        for member in 0..self.0.len() {
            self.0[member] = self.parent(self.0[member]);
        }
    }
}
