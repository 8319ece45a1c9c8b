//! The strongly connected components of a graph, by Tarjan's algorithm with a stack of its own.

/// Nodes are numbered from zero. Each component comes after all that it leads to.
pub fn components<'a>(count: usize, successors: impl Fn(u32) -> &'a [u32]) -> Vec<Vec<u32>> {
    const UNSEEN: u32 = 0;
    const FINISHED: u32 = u32::MAX;
    let (mut numbers, mut lowest) = (vec![UNSEEN; count], vec![UNSEEN; count]);
    let (mut seen, mut unfinished, mut components) = (0, Vec::new(), Vec::new());
    for root in 0..count {
        let mut path = Vec::from_iter((numbers[root] == UNSEEN).then_some((root, 0)));
        while let Some((node, edge)) = path.pop() {
            if numbers[node] == UNSEEN {
                seen += 1;
                (numbers[node], lowest[node]) = (seen, seen);
                unfinished.push(node as u32);
            }
            match successors(node as u32).get(edge).map(|&next| next as usize) {
                Some(next) if numbers[next] == UNSEEN => path.extend([(node, edge), (next, 0)]),
                Some(next) => {
                    lowest[node] = lowest[node].min(lowest[next]);
                    path.push((node, edge + 1));
                }
                None if lowest[node] == numbers[node] => {
                    let start = unfinished.iter().rposition(|&member| member as usize == node).unwrap_or(0);
                    let members = unfinished.split_off(start);
                    members.iter().for_each(|&member| lowest[member as usize] = FINISHED);
                    components.push(members);
                }
                None => {}
            }
        }
    }
    components
}
