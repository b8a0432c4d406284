//! The Leiden algorithm (Traag, Waltman and van Eck, 2019), maximising modularity. A seed fixes its result, and each
//! community that it returns is connected.

use std::collections::VecDeque;

use fastrand::Rng;

use super::{Network, Tally};

/// Passes are spent until they have visited about this many edges, so a small graph gets many fresh starts.
const EFFORT: usize = 150_000;
const LEAST_PASSES: usize = 2;
const MOST_PASSES: usize = 60;

/// Each node's community, numbered from 0 in order of first appearance.
pub fn communities(network: &Network, seed: u32) -> Vec<u32> {
    let mut random = Rng::with_seed(seed.into());
    let mut passes = (EFFORT / network.pairs().max(1)).clamp(LEAST_PASSES, MOST_PASSES);
    let mut best = (f64::MIN, Vec::new());
    while passes > 0 {
        let (mut found, mut quality) = (alone(network.nodes()), f64::MIN);
        while passes > 0 {
            passes -= 1;
            pass(network, &mut found, &mut random);
            let before = std::mem::replace(&mut quality, network.modularity(&found));
            if quality <= before + 1e-9 {
                break;
            }
        }
        if quality > best.0 {
            best = (quality, found);
        }
    }
    best.1
}

fn alone(nodes: usize) -> Vec<u32> {
    (0..nodes as u32).collect()
}

/// Moves nodes, splits each community into well-knit parts, and repeats with those parts as nodes.
fn pass(network: &Network, found: &mut [u32], random: &mut Rng) {
    let mut coarse: Option<Network> = None;
    let mut community = found.to_vec();
    let mut node_of = alone(network.nodes());
    loop {
        let level = coarse.as_ref().unwrap_or(network);
        let mut order = alone(level.nodes());
        for at in 1..order.len() {
            // By `u32`, so that 32-bit and 64-bit builds draw the same numbers.
            order.swap(at, random.u32(..=at as u32) as usize);
        }
        move_nodes(level, &mut community, &order);
        renumber(&mut community);
        let mut parts = refine(level, &community, &order);
        let count = renumber(&mut parts);
        if count == level.nodes() {
            break;
        }
        let mut of_part = vec![0; count];
        for (&part, &home) in parts.iter().zip(&community) {
            of_part[part as usize] = home;
        }
        node_of
            .iter_mut()
            .for_each(|node| *node = parts[*node as usize]);
        community = of_part;
        coarse = Some(level.grouped(&parts, count));
    }
    // No two nodes of the last level gain by joining, so each is a community, and was built along edges.
    found.copy_from_slice(&node_of);
    renumber(found);
}

/// Moves each node to the community where it adds most, and looks again at the neighbours that it left behind.
fn move_nodes(network: &Network, community: &mut [u32], order: &[u32]) {
    let total = network
        .strength
        .iter()
        .map(|&strength| i64::from(strength))
        .sum::<i64>();
    let (mut sums, mut sizes) = (vec![0_i64; network.nodes()], vec![0_u32; network.nodes()]);
    for (&home, &strength) in community.iter().zip(&network.strength) {
        sums[home as usize] += i64::from(strength);
        sizes[home as usize] += 1;
    }
    let mut empty: Vec<u32> = (0..)
        .zip(&sizes)
        .filter(|(_, size)| **size == 0)
        .map(|(number, _)| number)
        .collect();
    let mut queue: VecDeque<u32> = order.to_vec().into();
    let mut is_queued = vec![true; network.nodes()];
    let mut tally = Tally::new(network.nodes());

    while let Some(node) = queue.pop_front() {
        let node = node as usize;
        is_queued[node] = false;
        let (home, strength) = (community[node], i64::from(network.strength[node]));
        for &(other, weight) in network.arcs(node) {
            tally.add(community[other as usize], weight);
        }
        sums[home as usize] -= strength;
        sizes[home as usize] -= 1;
        // Gains are scaled to whole numbers, so no rounding can make a node move for ever.
        let (mut most, mut best) = (
            i64::from(tally.get(home)) * total - strength * sums[home as usize],
            home,
        );
        while let Some((other, weight)) = tally.pop() {
            let gain = i64::from(weight) * total - strength * sums[other as usize];
            if gain > most {
                (most, best) = (gain, other);
            }
        }
        if most < 0 {
            best = empty.pop().unwrap_or(best);
        }
        sums[best as usize] += strength;
        sizes[best as usize] += 1;
        if best == home {
            continue;
        }
        community[node] = best;
        if sizes[home as usize] == 0 {
            empty.push(home);
        }
        for &(other, _) in network.arcs(node) {
            if !is_queued[other as usize] && community[other as usize] != best {
                is_queued[other as usize] = true;
                queue.push_back(other);
            }
        }
    }
}

/// Starts again from single nodes, and lets each that is still alone join its best part within its community.
fn refine(network: &Network, community: &[u32], order: &[u32]) -> Vec<u32> {
    let mut sums: Vec<i64> = network
        .strength
        .iter()
        .map(|&strength| strength.into())
        .collect();
    let total: i64 = sums.iter().sum();
    let mut part = alone(network.nodes());
    let mut is_alone = vec![true; network.nodes()];
    let mut tally = Tally::new(network.nodes());
    for &node in order {
        let node = node as usize;
        if !is_alone[node] {
            continue;
        }
        for &(other, weight) in network.arcs(node) {
            if community[other as usize] == community[node] {
                tally.add(part[other as usize], weight);
            }
        }
        let strength = sums[node];
        let (mut most, mut best) = (-1, node);
        while let Some((other, weight)) = tally.pop() {
            let gain = i64::from(weight) * total - strength * sums[other as usize];
            if gain > most {
                (most, best) = (gain, other as usize);
            }
        }
        if best != node {
            part[node] = best as u32;
            sums[best] += strength;
            is_alone[best] = false;
        }
    }
    part
}

/// Numbers the groups from 0 without gaps, and counts them.
fn renumber(groups: &mut [u32]) -> usize {
    let (mut numbers, mut count) = (vec![u32::MAX; groups.len()], 0);
    for group in groups {
        let number = &mut numbers[*group as usize];
        if *number == u32::MAX {
            *number = count;
            count += 1;
        }
        *group = *number;
    }
    count as usize
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn random_network(random: &mut Rng) -> Network {
        let nodes = random.u32(2..60);
        let pairs =
            (0..random.u32(0..nodes * 3)).map(|_| (random.u32(..nodes), random.u32(..nodes)));
        let pairs: BTreeSet<_> = pairs.filter(|(one, other)| one < other).collect();
        Network::new(nodes as usize, &Vec::from_iter(pairs))
    }

    #[test]
    fn finds_the_cliques_of_a_ring() {
        let clique = |first: u32| {
            (0..5).flat_map(move |one| (one + 1..5).map(move |other| (first + one, first + other)))
        };
        let pairs: Vec<_> = (0..6)
            .flat_map(|at| clique(at * 5).chain([(at * 5, (at * 5 + 6) % 30)]))
            .collect();
        let network = Network::new(30, &pairs);
        let found = communities(&network, 1);
        assert_eq!(found, (0..30).map(|node| node / 5).collect::<Vec<_>>());
        assert!((network.modularity(&found) - (10.0 / 11.0 - 1.0 / 6.0)).abs() < 1e-12);
    }

    #[test]
    fn every_community_is_connected_and_a_seed_fixes_them() {
        let mut random = Rng::with_seed(7);
        for seed in 0..60 {
            let network = random_network(&mut random);
            let found = communities(&network, seed);
            assert_eq!(found, communities(&network, seed));
            for start in 0..network.nodes() {
                let (mut reached, mut open) = (BTreeSet::from([start]), vec![start]);
                while let Some(node) = open.pop() {
                    open.extend(
                        network
                            .neighbours(node)
                            .filter(|&to| found[to] == found[start] && reached.insert(to)),
                    );
                }
                assert_eq!(
                    reached.len(),
                    found.iter().filter(|home| **home == found[start]).count()
                );
            }
        }
    }

    #[test]
    fn nodes_without_edges_stay_alone() {
        assert_eq!(communities(&Network::new(3, &[]), 1), [0, 1, 2]);
        assert!(communities(&Network::new(0, &[]), 1).is_empty());
    }
}
