//! An undirected graph of numbered nodes in flat arrays, which is all that the algorithms need to know.

pub mod leiden;

#[derive(Clone, Default)]
pub struct Network {
    /// A node's arcs are `arcs[starts[node]..starts[node + 1]]`.
    starts: Vec<u32>,
    /// The other end, and the weight.
    arcs: Vec<(u32, u32)>,
    /// The weight of a node's arcs, and of those inside it where it stands for a group.
    pub strength: Vec<u32>,
}

impl Network {
    /// Each pair is given once. Pairs in ascending order leave every node's neighbours in ascending order.
    pub fn new(nodes: usize, pairs: &[(u32, u32)]) -> Self {
        let mut strength = vec![0; nodes];
        for &(one, other) in pairs {
            strength[one as usize] += 1;
            strength[other as usize] += 1;
        }
        let mut starts = vec![0; nodes + 1];
        for node in 0..nodes {
            starts[node + 1] = starts[node] + strength[node];
        }
        let (mut next, mut arcs) = (starts.clone(), vec![(0, 1); pairs.len() * 2]);
        for &(one, other) in pairs {
            for (from, to) in [(one, other), (other, one)] {
                arcs[next[from as usize] as usize].0 = to;
                next[from as usize] += 1;
            }
        }
        Self {
            starts,
            arcs,
            strength,
        }
    }

    pub fn nodes(&self) -> usize {
        self.strength.len()
    }

    pub fn pairs(&self) -> usize {
        self.arcs.len() / 2
    }

    #[inline]
    pub fn arcs(&self, node: usize) -> &[(u32, u32)] {
        &self.arcs[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        self.arcs(node).iter().map(|&(other, _)| other as usize)
    }

    pub fn degree(&self, node: usize) -> usize {
        self.arcs(node).len()
    }

    pub fn joins(&self, one: usize, other: usize) -> bool {
        self.arcs(one)
            .binary_search_by_key(&(other as u32), |&(to, _)| to)
            .is_ok()
    }

    /// The network with a node for each of `count` groups.
    pub fn grouped(&self, group_of: &[u32], count: usize) -> Self {
        const END: u32 = u32::MAX;
        let (mut first, mut next) = (vec![END; count], vec![END; self.nodes()]);
        for (node, &group) in group_of.iter().enumerate() {
            next[node] = std::mem::replace(&mut first[group as usize], node as u32);
        }
        let mut grouped = Self {
            starts: vec![0],
            arcs: Vec::with_capacity(self.arcs.len()),
            strength: vec![0; count],
        };
        let mut tally = Tally::new(count);
        for (group, mut node) in first.into_iter().enumerate() {
            while node != END {
                grouped.strength[group] += self.strength[node as usize];
                for &(other, weight) in self.arcs(node as usize) {
                    tally.add(group_of[other as usize], weight);
                }
                node = next[node as usize];
            }
            while let Some(arc) = tally.pop() {
                if arc.0 as usize != group {
                    grouped.arcs.push(arc);
                }
            }
            grouped.starts.push(grouped.arcs.len() as u32);
        }
        grouped
    }

    /// Newman's modularity, at resolution 1. Groups are numbered below the number of nodes.
    pub fn modularity(&self, group_of: &[u32]) -> f64 {
        let (mut inside, mut totals) = (0_u32, vec![0.0; self.nodes()]);
        for (node, &group) in group_of.iter().enumerate() {
            totals[group as usize] += f64::from(self.strength[node]);
            for &(other, weight) in self.arcs(node) {
                inside += if group_of[other as usize] == group {
                    weight
                } else {
                    0
                };
            }
        }
        let total = totals.iter().sum::<f64>().max(1.0);
        f64::from(inside) / total - totals.iter().map(|sum| (sum / total).powi(2)).sum::<f64>()
    }
}

/// Sums weights by number. Emptying it costs as much as was put in.
pub struct Tally {
    weights: Vec<u32>,
    used: Vec<u32>,
    count: usize,
}

impl Tally {
    pub fn new(size: usize) -> Self {
        Self {
            weights: vec![0; size],
            used: vec![0; size + 1],
            count: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, key: u32, weight: u32) {
        // Written without a branch, which the processor could not predict.
        let sum = &mut self.weights[key as usize];
        self.used[self.count] = key;
        self.count += usize::from(*sum == 0);
        *sum += weight;
    }

    #[inline]
    pub fn get(&self, key: u32) -> u32 {
        self.weights[key as usize]
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(u32, u32)> {
        self.count = self.count.checked_sub(1)?;
        let key = self.used[self.count];
        Some((key, std::mem::take(&mut self.weights[key as usize])))
    }
}
